"""Advise weights for curves that are usually fitted in logarithms, such as Arrhenius's."""

from dataclasses import replace

from ...fitting.fit import Fit
from ...messages import Note, Remedy
from ..declaration import FitTask

_WIDE = 100
"""Over this ratio, the smallest y is less than a 1% error in the largest, and so has no say."""
_LARGEST_DECIDE = Note(
    "wide_range",
    f"y spans more than a factor of {_WIDE}, so its few largest values decide this fit. If each is "
    "known to about the same percent, weight by 1/fit², which is much like a line through ln y.",
    remedies=(Remedy("Weight by 1/fit²", {"weights": "1/fit2"}),),
)


def fit_wide_range(task: FitTask) -> Fit:
    """Return the direct fit, with an offer of weights if y spans decades and has none."""
    fit, y = task.direct_fit(), task.sample.response
    if task.sample.weighting or not 0 < _WIDE * y.min() < y.max():
        return fit
    return replace(fit, notes=(*fit.notes, _LARGEST_DECIDE))
