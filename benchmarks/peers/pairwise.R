# Prints the seconds that mcr's Passing-Bablok takes on a CSV file of x and y, then its slope.
suppressMessages(library(mcr))
points <- read.csv(commandArgs(trailingOnly = TRUE)[1], header = FALSE)
seconds <- system.time(
  fit <- mcreg(points[[1]], points[[2]], method.reg = "PaBa", method.ci = "analytical")
)[["elapsed"]]
cat(seconds, format(fit@para["Slope", "EST"], digits = 15))
