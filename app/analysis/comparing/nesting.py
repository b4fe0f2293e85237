"""Find the ranked models that contain one another, and make their F tests."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np

from ...fitting.fit import Fit
from ...fitting.nested import FTest, nested_test
from ...fitting.refusals import accepted
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...fitting.weighting import FITTED_RULES
from ...formula.derivatives import linear_parts
from ...models.catalogue import CALCULATORS
from ...models.declaration import Model
from .evidence import RankedModel, pooled_statistics

_OF_VARIATION, _OF_SQUARES = Fraction(1e-18), Fraction(1e-27)
"""What rounding may leave when a model is fitted to a curve that it contains, as shares of the
squares about the mean and about 0. The second matters only where y lies very far from 0."""
_AS_GOOD = Fraction(1.0001)
"""A search may stop this far above a simpler model that lies at the limit of a parameter."""
_MOST_POINTS = 100
"""A curve that another model passes through at this many points is one of that model's."""
_MOST_SEARCHES = 60
"""Each trial of a formula against another model costs a search, so the lowest ranked go untried."""


@dataclass(frozen=True)
class NestedTest:
    """The test of one ranked model against another that contains it."""

    simpler: RankedModel
    fuller: RankedModel
    test: FTest


def nested_tests(entries: Sequence[RankedModel], *, are_few: bool) -> list[NestedTest]:
    """Return a test for each pair of distinct curves of which one contains the other.

    The library declares which of its models do. A pair with a typed formula, or any pair if the
    models `are_few`, is put to a trial: one contains the other if it can be fitted exactly to the
    other's fitted values.
    """
    distinct = [entry for entry in entries if not entry.same_as]
    notations: dict[str, set[str]] = {entry.title: set() for entry in distinct}
    for entry in entries:
        notations[entry.same_as or entry.title].add(entry.calculator)
    tests, searches = [], _MOST_SEARCHES
    for fuller in distinct:
        possible = [each for each in distinct if _may_contain(fuller, each)]
        declared = frozenset().union(*map(_special_cases, notations[fuller.title]))
        found = [each for each in possible if notations[each.title] & declared]
        others = [each for each in possible if not notations[each.title] & declared]
        if _is_linear(fuller):
            # Curves are not tried, since one that has run away may be as straight as a line.
            found += [each for each in others if _is_linear(each) and _spans(fuller.fit, each.fit)]
        else:
            if not (are_few or fuller.candidate.is_typed):
                others = [each for each in others if each.candidate.is_typed]
            found += _reproduced(fuller, others[:searches])
            searches -= len(others[:searches])
        tests += [NestedTest(simpler, fuller, _test(simpler, fuller)) for simpler in found]
    return tests


def _may_contain(fuller: RankedModel, simpler: RankedModel) -> bool:
    """Return whether it has more parameters and fits no worse, as a model that contains another."""
    more, fewer = fuller.statistics, simpler.statistics
    fits_no_worse = _has_own_weights(fuller) or more.deviance < fewer.deviance * _AS_GOOD
    return (
        more.free_parameters > fewer.free_parameters and fits_no_worse and not simpler.fits_exactly
    )


def _has_own_weights(entry: RankedModel) -> bool:
    """Return whether its weights follow its own fitted values."""
    weighting = entry.fit.sample.weighting
    return weighting is not None and weighting.rule in FITTED_RULES


def _test(simpler: RankedModel, fuller: RankedModel) -> FTest:
    """Return the F test. Weights that follow the fitted values are the fuller model's for both."""
    statistics = simpler.statistics
    if _has_own_weights(fuller):
        samples = [each.fit.sample for each in fuller.results.values()]
        refits = simpler.candidate.model.fit_each(samples, simpler.candidate.data.options)
        statistics = pooled_statistics([*map(accepted, refits)])
    return nested_test(statistics, fuller.statistics)


@cache
def _special_cases(name: str) -> frozenset[str]:
    """Return the library's models that this one contains, directly or through another."""
    model = CALCULATORS[name]
    direct = model.contains if isinstance(model, Model) else ()
    return frozenset(direct).union(*map(_special_cases, direct))


def _rounding(statistics: FitStatistics) -> Fraction:
    """Return the deviance that a fit which is exact may still show."""
    return _OF_VARIATION * statistics.null_deviance + _OF_SQUARES * statistics.about_zero


def _is_linear(entry: RankedModel) -> bool:
    """Return whether the model is linear in its parameters."""
    model = entry.candidate.model
    return model.solver is not None or linear_parts(model.curve.expression) is not None


def _spans(fuller: Fit, simpler: Fit) -> bool:
    """Return whether the simpler fit's values are a combination of the linear model's terms."""
    roots = np.sqrt(1.0 if fuller.weights is None else fuller.weights)
    basis, values = fuller.basis(fuller.sample.predictors) * roots, simpler.fitted * roots
    for _ in range(2):  # The second pass removes what the rounding of the first one left.
        values = values - basis @ values @ basis
    return float(values @ values) <= _rounding(fuller.statistics)


def _reproduced(fuller: RankedModel, others: Sequence[RankedModel]) -> Iterator[RankedModel]:
    """Yield the models whose fitted values the fuller one can be fitted to exactly."""
    sample, options = fuller.fit.sample, fuller.candidate.data.options
    rows = np.linspace(0, sample.size - 1, min(sample.size, _MOST_POINTS)).astype(int)
    points = tuple(column[rows] for column in sample.predictors)
    curves = [
        Sample(points, each.fit.fitted[rows], sample.rows[rows], sample.predictor_fields)
        for each in others
    ]
    fits = fuller.candidate.model.fit_each(curves, options) if curves else []
    for other, fit in zip(others, fits, strict=True):
        if isinstance(fit, Fit) and fit.statistics.deviance <= _rounding(fit.statistics):
            yield other
