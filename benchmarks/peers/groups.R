# The seconds that drc takes to fit each well of a plate, with intervals.
suppressMessages(library(drc))
wells <- split(read.csv(commandArgs(TRUE)[1]), ~well)
fit <- function(well) try(confint(drm(response ~ dose, data = well, fct = LL.4())), silent = TRUE)
invisible(fit(wells[[1]]))
cat(system.time(lapply(wells, fit))[["elapsed"]], "\n")
