"""Say why a figure is undefined or an answer is missing."""

import math
from collections.abc import Iterator, Sequence

from ..fitting.fit import (
    Fit,
)
from ..messages import Note, listing
from .inversion import Inversion


def remarks(fit: Fit, inversions: Sequence[Inversion]) -> Iterator[Note]:
    statistics, sample = fit.statistics, fit.sample
    x, y = sample.predictor_fields[0], sample.response_field
    if statistics.degrees_of_freedom == 0:
        yield Note(
            "no_spare_points",
            "With only as many points as parameters, the fit leaves no scatter to measure, so the "
            "standard error is undefined. Add a point to get it.",
        )
    if statistics.about_mean == 0:
        yield Note("constant_response", f"Every {y} is the same, so r and R² are undefined.")
    elif statistics.r_squared < 0:
        yield Note("worse_than_mean", f"R² is below 0: the mean of {y} is closer than this fit.")
    if missed := [f"{each.reading:.15g}" for each in inversions if math.isnan(each.root)]:
        yield Note("no_root", f"No single {x} gives {y} = {listing(missed)} on this fit.")
