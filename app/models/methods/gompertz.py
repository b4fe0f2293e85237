"""Find a Gompertz curve with a baseline, and tell whether one without it has a lag."""

from collections.abc import Sequence
from dataclasses import replace
from math import e

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import attempt
from ...fitting.sample import Sample
from ...fitting.solution import POSITIVE
from ...formula.parser import parse
from ...messages import InputError, Note, Remedy
from ...solvers.nonlinear.curve import FROM_START, Curve
from ...solvers.nonlinear.solver import fit_curves
from ..batch import Outcomes, starting_from
from ..declaration import FitTask, Model

SEPARABLE = Curve(
    parse("y0 + a*exp(-exp(-r*(x - x0)))"),
    ("y0", "a", "r", "x0"),
    bounds={"a": POSITIVE, "r": POSITIVE},
)
"""Microbial growth, written so that y0 and a are linear and need no search."""
_BASELINE_LEVEL = 0.01
"""The p-value below which a baseline is warned of. That must be rare on data that start from 0."""
_FROM_A_BASELINE = Note(
    "baseline",
    "These values start from a level above 0, as log counts and optical densities do. This curve "
    "starts from 0, so its rate is too low and it has no lag. Use Microbial growth, which fits "
    "the starting level too.",
    "warning",
    remedies=(Remedy("Fit Microbial growth", {}, "microbial-growth"),),
)


def fit_microbial_growth(curve: Curve, samples: Sequence[Sample], options: Options) -> Outcomes:
    """Return each sample's fit, started from the minimum of the same curve in another notation.

    In terms of μmax and the lag, a appears twice, and the search misses a third of the minima.
    """
    fits: Outcomes = []
    separable = fit_curves(SEPARABLE, samples, Options(intervals=False))
    for sample, found in zip(samples, separable, strict=True):
        if isinstance(found, InputError) or not found.values["a"] * found.values["r"]:
            fits += fit_curves(curve, [sample], options)
            continue
        y0, a, rate, fastest = found.values.values()
        values = {"y0": y0, "a": a, "mu_max": a * rate / e, "lag": fastest - 1 / rate}
        # What is fixed or bounded may move the minimum far from there, so it is searched for too.
        searched = curve if options.fixed or options.bounds else replace(curve, effort=FROM_START)
        fits += fit_curves(searched, [sample], starting_from(values, options))
    return fits


def fit_from_zero(with_baseline: Model, task: FitTask) -> Fit:
    """Return the direct fit, with a warning if `with_baseline` finds a start above 0."""
    fit = task.direct_fit()
    if not task.options.intervals:
        return fit
    fuller = attempt(with_baseline.fit, task.sample, Options(intervals=False))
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
