"""Fit the five-parameter logistic, whose shape has two halves, one for each sign of B."""

from collections.abc import Sequence
from dataclasses import replace
from math import inf, log

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.solution import POSITIVE, UNBOUNDED
from ...formula.expression import Equation
from ...formula.parser import parse
from ...messages import InputError
from ...solvers.nonlinear.curve import Curve
from ...solvers.nonlinear.solver import fit_curves
from ..batch import Outcomes
from ..declaration import FitTask

_WITH_NEGATIVE_B = parse("d + (a - d)*((x/c)^-b/(1 + (x/c)^-b))^g")
_NEGATIVE = (-inf, 0.0)
_TIE = 2
"""A gain in twice the log-likelihood below this tells the halves apart no better than such a gap
in AIC does two models, and leaves the customary positive sign."""
_CLEAR_GAIN = 10
"""The gain for which a group leaves the others' sign: odds of about 150 to 1."""


def fit_five_parameters(task: FitTask) -> Fit:
    """Return the direct fit, written so that a spreadsheet can take a dose of 0."""
    fit = task.direct_fit()
    if fit.values["b"] > 0 or task.sample.predictors[0].all():
        return fit
    return replace(fit, equations=(Equation(_WITH_NEGATIVE_B, fit.values),))


def fit_either_sign(curve: Curve, samples: Sequence[Sample], options: Options) -> Outcomes:
    """Return each sample's fit, with the sign of B that fits better.

    No descent can cross from one sign to the other, so each half has a search of its own. The
    other parameters change their meaning with the sign, so groups keep to one sign, and can be
    compared, unless a group's own data clearly call for the other.
    """
    low, high = options.bounds.get("b", UNBOUNDED)
    if "b" in options.fixed or "b" in options.start or not low < 0 < high:
        return fit_curves(curve, samples, options)
    halves = [replace(curve, bounds={**curve.bounds, "b": each}) for each in (POSITIVE, _NEGATIVE)]
    fits = [fit_curves(half, samples, replace(options, intervals=False)) for half in halves]
    gains = [*map(_gain, *fits)]
    is_usually_negative = sum(gains) > _TIE
    signs = [gain > 0 if abs(gain) > _CLEAR_GAIN else is_usually_negative for gain in gains]
    if options.intervals:
        for is_negative in set(signs):
            indices = [index for index, sign in enumerate(signs) if sign == is_negative]
            refits = fit_curves(halves[is_negative], [samples[i] for i in indices], options)
            for index, refit in zip(indices, refits, strict=True):
                fits[is_negative][index] = refit
    return [fits[is_negative][index] for index, is_negative in enumerate(signs)]


def _gain(first: Fit | InputError, second: Fit | InputError) -> float:
    """Return twice the log-likelihood by which the second fit beats the first."""
    if isinstance(first, InputError) or isinstance(second, InputError):
        return 0.0
    # The floor makes two exact fits a tie.
    floor = first.statistics.about_zero / 10**24
    before, after = (max(fit.statistics.deviance, floor) for fit in (first, second))
    return first.sample.size * log(before / after) if floor else 0.0
