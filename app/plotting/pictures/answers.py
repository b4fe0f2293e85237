"""The marks for what was read off a fit: y from x, and x from y."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...arrays import Floats
from ...inference.inversion import Inversion
from ...inference.prediction import Band
from ..drawing.canvas import Pen
from ..drawing.marks import Mark, Marker
from ..drawing.styles import GREEN, PLAIN, PURPLE
from .series import Series

_FEW = 8
"""More are drawn small and without intervals, so that they do not bury the observations."""
DIAMOND, _SMALL_DIAMOND = Marker("D", 3.4), Marker("D", 2)


def answer_marks(series: Series) -> list[Mark]:
    """Return the marks for a series's predictions, inverse predictions and unknowns."""
    if (result := series.result) is None:
        return []
    own = None if series.style is PLAIN else series.style.colour
    marks = []
    if predicted := result.fitted_predictions:
        level = series.level
        shown = level.holds(predicted.points[level.held]) if level else slice(None)
        limits = Band(*(values[shown] for values in vars(predicted.band).values()))
        if result.fit.agreement:
            # What is asked there is the bias, whose interval is that of the line.
            limits = replace(limits, low=limits.mean_low, high=limits.mean_high)
        marks += prediction_marks(predicted.points[series.along][shown], limits, own)
    marks += _inversions(result.fitted_inversions, own, "Read off the fit")
    marks += _inversions([each.as_fitted for each in result.unknowns], own, "Unknowns")
    return [mark.transposed() for mark in marks] if result.model.x_is_response else marks


def prediction_marks(x: Floats, limits: Band, colour: str | None = None) -> list[Mark]:
    """Return a diamond for each prediction, with its interval if there are few."""
    pen = Pen(colour or GREEN, 1.2)
    if len(x) > _FEW:
        return [Mark("points", x, limits.values, pen, "Prediction", marker=_SMALL_DIAMOND)]
    ends = np.column_stack([limits.low, limits.high])
    # A probability or a rate has only the interval of the mean.
    ends = np.where(np.isnan(ends), np.column_stack([limits.mean_low, limits.mean_high]), ends)
    points = Mark("points", x, limits.values, pen, "Prediction", marker=DIAMOND)
    return [Mark("bars", x[:, None], ends, pen), points] if len(x) else []


def _inversions(found: Sequence[Inversion], colour: str | None, label: str) -> list[Mark]:
    solved = [each for each in found if np.isfinite(each.root)]
    if not solved:
        return []
    table = np.array([(each.root, each.reading, each.low, each.high) for each in solved])
    x, y, pen = table[:, 0], table[:, 1], Pen(colour or PURPLE, 1.2)
    if len(solved) > _FEW:
        return [Mark("points", x, y, pen, label, sets_limits=False, marker=_SMALL_DIAMOND)]
    return [
        Mark("bars", table[:, 2:], y[:, None], pen, sets_limits=False),
        Mark("points", x, y, pen, label, marker=DIAMOND),
    ]
