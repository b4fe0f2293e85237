"""The page on how least squares works, which is the same for everyone."""

from functools import cache

import numpy as np

from ...fitting.options import Options
from ...models.families.lines import EIGHT_POINTS
from ...plotting.formats import for_page
from ...plotting.pictures import lessons
from ...solvers.exact.models import fit_line
from ..rendering import render


@cache
def method_page() -> bytes:
    """Return the page, with its figures drawn from the eight-point example."""
    x, y = (np.array(EIGHT_POINTS[name].split(","), dtype=np.float64) for name in "xy")
    fit = fit_line(lessons.sample_of(x, y), Options())
    return render(
        "method.html",
        squares=for_page(lessons.squares_picture(fit), lessons.LARGE),
        bowl=for_page(lessons.bowl_picture(fit), lessons.LARGE),
        correlations=[for_page(each, lessons.SMALL) for each in lessons.correlation_pictures()],
        linearizations=[for_page(each, lessons.SMALL) for each in lessons.linearization_pictures()],
    )
