# The median seconds of lm on a data frame, alone and with what Leastwise also reports; and a slope.
data <- read.csv(commandArgs(trailingOnly = TRUE)[1], stringsAsFactors = TRUE)
seconds <- function(work) median(replicate(7, system.time(work())[["elapsed"]]))
fit <- function() lm(y ~ dose + site, data)
report <- function() {
  model <- fit()
  list(summary(model), car::Anova(model), cooks.distance(model))
}
cat(seconds(fit), seconds(report), sprintf("%.12f", coef(fit())[["dose"]]))
