"""The marks for yes/no outcomes and counts: observed shares with intervals, and single outcomes."""

import numpy as np

from ...analysis.inputs import sizes_of
from ...arrays import Floats
from ...fitting.discrete import DiscreteFamily
from ...inference.observed import Observed
from ...models.declaration import Model
from ..drawing.canvas import Pen
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.styles import PLAIN, VERMILION
from .series import Series

_GOLDEN_SHARE = 0.6180339887
"""Its multiples fill the unit interval evenly, so that neighbours get unlike offsets."""
_FARTHEST = 0.09
"""How far beyond 0 or 1 a single outcome is drawn, where no share or curve can lie."""
_MOST_BARS = 60
"""With more rows than this, their intervals would hide the curve, and bins of them are shown."""
_MOST_SORTED = 20_000
_SHARE_MARKER = Marker("s", 2.4)


def family_of(series: Series) -> DiscreteFamily | None:
    """Return the family of a series of outcomes or counts, or None for one of measurements."""
    model = series.data.calculator
    return (
        model.linear_predictor.family
        if isinstance(model, Model) and model.linear_predictor
        else None
    )


def are_single_outcomes(series: Series) -> bool:
    family = family_of(series)
    return bool(family and family.is_binomial and not sizes_of(series.plotted))


def spread_out(x: Floats, outcomes: Floats) -> Floats:
    """Return heights just beyond 0 and 1, so that outcomes at one x do not hide each other."""
    order = np.arange(len(x))
    if len(x) <= _MOST_SORTED:
        order[np.lexsort((x, outcomes))] = order.copy()
    return np.asarray(outcomes + (2 * outcomes - 1) * _FARTHEST * (order * _GOLDEN_SHARE % 1))


def share_marks(series: Series, x: Floats, confidence: float) -> list[Mark]:
    """Return the interval of each row's share, or the shares of bins of rows with theirs."""
    family, sizes = family_of(series), sizes_of(series.plotted)
    if not (family and family.is_binomial):
        return []
    observed = Observed(family, x, series.y.values, sizes.values if sizes else np.ones(len(x)))
    is_plain = series.style is PLAIN
    label = f"Observed share, with its {100 * confidence:g}% interval" if is_plain else ""
    marks = [room_for(y=np.array([0.0, 1.0]))]
    if sizes and len(x) <= _MOST_BARS:
        pen = Pen(series.style.colour, 0.9)
        return [*marks, Mark("bars", x[:, None], observed.intervals(confidence), pen, label)]
    bins, pen = observed.binned(), Pen(VERMILION if is_plain else series.style.colour, 1.1)
    return [
        *marks,
        Mark("bars", bins.places[:, None], bins.intervals(confidence), pen, label),
        Mark("points", bins.places, bins.values, pen, label, marker=_SHARE_MARKER),
    ]
