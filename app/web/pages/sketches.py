"""A small picture of each calculator's curve, from the fit to its example."""

from functools import cache

import numpy as np

from ...analysis.decoding import decode
from ...analysis.grouped import GroupedFit
from ...analysis.ranking import Ranking
from ...analysis.run import analyse
from ...arrays import Floats
from ...fitting.fit import Fit
from ...models.catalogue import CALCULATORS
from ...reading import Limits

WIDTH, HEIGHT = 120, 80
_PLACES = 41
_CURVES = 3


@cache
def sketch(name: str) -> str:
    """As an SVG path in a box of WIDTH by HEIGHT."""
    calculator, limits = CALCULATORS[name], Limits()
    request = decode(calculator, calculator.example, limits)
    result = analyse(request, limits)
    if isinstance(result, Ranking):
        fits = [entry.fit for entry in result.entries[:: len(result.entries) // _CURVES or 1]]
    elif isinstance(result, GroupedFit):
        fits = [group.result.fit for group in result.fitted]
    else:
        fits = [result.fit]
    curves = np.array([each for fit in fits for each in _curves(fit, request.x_scale == "log")])
    low, high = np.nanmin(curves), np.nanmax(curves)
    heights = HEIGHT * (high - curves[:_CURVES]) / ((high - low) or 1)
    return "".join(map(_path, heights))


def _curves(fit: Fit, is_log: bool) -> list[Floats]:
    """With further predictors, one curve each for their least, middle and greatest values."""
    x, *others = fit.sample.predictors
    if is_log:
        places = np.geomspace(x[x > 0].min(), x.max(), _PLACES)
    else:
        places = np.linspace(x.min(), x.max(), _PLACES)
    return [
        fit.surface.values((places, *(np.full(_PLACES, np.quantile(o, level)) for o in others)))
        for level in ((0, 0.5, 1) if others else (0,))
    ]


def _path(heights: Floats) -> str:
    points = zip(np.linspace(0, WIDTH, _PLACES), heights, strict=True)
    return "M" + " ".join(f"{x:.0f},{y:.1f}" for x, y in points if np.isfinite(y))
