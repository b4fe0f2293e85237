"""The page on how least squares works, which is the same for everyone."""

from functools import cache

import numpy as np

from ..fitting.options import Options
from ..models.families.lines import EIGHT_POINTS
from ..plotting import lessons
from ..plotting.picture import draw
from ..solvers.exact.models import fit_line
from .rendering import render


@cache
def method_page() -> bytes:
    x, y = (np.array(EIGHT_POINTS[name].split(","), dtype=np.float64) for name in "xy")
    fit = fit_line(lessons.sample_of(x, y), Options())
    return render(
        "method.html",
        squares=draw(lessons.squares_picture(fit)),
        bowl=draw(lessons.bowl_picture(fit)),
        correlations=[*map(draw, lessons.correlation_pictures())],
        linearizations=[*map(draw, lessons.linearization_pictures())],
    )
