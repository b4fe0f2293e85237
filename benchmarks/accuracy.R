# One fit for benchmarks/accuracy.py. Arguments: a CSV file, a formula, and for a nonlinear fit
# its starts as name=value. Prints the estimates, then their standard errors.
arguments <- commandArgs(trailingOnly = TRUE)
data <- read.csv(arguments[1])
model <- as.formula(arguments[2])
pairs <- strsplit(arguments[-(1:2)], "=")
start <- setNames(lapply(pairs, function(pair) as.numeric(pair[2])), sapply(pairs, `[`, 1))
fit <- if (length(start)) minpack.lm::nlsLM(model, data, start) else lm(model, data)
errors <- tryCatch(sqrt(diag(vcov(fit))), error = function(condition) NaN * coef(fit))
cat(sprintf("%.17g", c(coef(fit), errors)))
