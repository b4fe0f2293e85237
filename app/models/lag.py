"""When the lag of a Gompertz curve means something: only if the growth starts from 0."""

from dataclasses import replace

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.refusals import attempt
from ..fitting.sample import Sample
from ..messages import Note, Remedy
from .declaration import DirectFit, Model

_BASELINE_LEVEL = 0.01
"""The warning must be rare on data that do start from 0."""
_FROM_A_BASELINE = Note(
    "baseline",
    "These values start from a level above 0, as log counts and optical densities do. This curve "
    "starts from 0, so its rate is too low and it has no lag. Use Microbial growth, which fits "
    "the starting level too.",
    "warning",
    remedies=(Remedy("Fit Microbial growth", {}, "microbial-growth"),),
)


def fit_from_zero(
    with_baseline: Model, model: Model, sample: Sample, options: Options, direct: DirectFit
) -> Fit:
    """Return the direct fit, with a warning if `with_baseline` finds a start above 0."""
    fit = direct(True)
    if not options.intervals:
        return fit
    fuller = attempt(with_baseline.fit, sample, Options(intervals=False))
    if isinstance(fuller, Fit):
        start = fuller.parameters[0]
        if start.value > 0 and start.p < _BASELINE_LEVEL:
            return replace(fit, notes=(_FROM_A_BASELINE, *fit.notes))
    return fit


def has_lag(fit: Fit) -> bool:
    """Return whether a Gompertz curve rises from 0, and does so after time has started."""
    rate, fastest = fit.values["r"], fit.values["x0"]
    start = min(0.0, fit.sample.predictors[0].min())
    return rate > 0 and fastest - 1 / rate >= start and _FROM_A_BASELINE not in fit.notes
