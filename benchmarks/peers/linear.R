# A warm R process. For each path on standard input: read two lists, fit, summarise and plot.
input <- file("stdin", open = "r")
while (length(path <- readLines(input, n = 1))) {
  lists <- file(path, open = "r")
  x <- scan(lists, sep = ",", nlines = 1, quiet = TRUE)
  y <- scan(lists, sep = ",", nlines = 1, quiet = TRUE)
  close(lists)
  fit <- lm(y ~ x)
  figures <- summary(fit)
  grid <- seq(min(x), max(x), length.out = 40)
  band <- predict(fit, data.frame(x = grid), interval = "confidence")
  # Single pixels are R's fastest marks.
  mark <- if (length(x) > 1000) "." else 1
  png(paste0(path, ".png"), 800, 600)
  layout(matrix(1:2), heights = c(3, 1.3))
  par(mar = c(4, 4, 1, 1))
  plot(x, y, pch = mark)
  polygon(c(grid, rev(grid)), c(band[, 2], rev(band[, 3])), col = "#0072b226", border = NA)
  abline(fit)
  plot(x, residuals(fit), pch = mark)
  dev.off()
  cat(figures$sigma, "\n")
  flush(stdout())
}
