# The median seconds of glm on a data frame that is in memory already; and the first slope.
data <- read.csv(commandArgs(trailingOnly = TRUE)[1])
seconds <- median(replicate(3, system.time(fit <<- glm(y ~ ., binomial, data))[["elapsed"]]))
cat(seconds, sprintf("%.12f", coef(fit)[["x1"]]))
