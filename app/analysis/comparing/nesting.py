"""F tests of the ranked models that contain one another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from ...fitting.fit import Fit
from ...fitting.nested import FTest
from ...fitting.refusals import accepted
from ...fitting.sample import Sample
from ...fitting.weighting import FITTED_RULES
from ...formula.linearity import linear_parts
from ...models.catalogue import CALCULATORS
from ...models.declaration import Model
from ...models.mechanisms import nested_test
from .evidence import RankedModel, pooled_statistics

_REPRODUCED = 1e-18
"""The share of a curve's own sum of squares that a model containing it may leave, by rounding."""
_MOST_POINTS = 100
"""A curve that another model passes through at this many points is one of that model's."""
_MOST_SEARCHES = 60
"""Each trial of a formula against another model costs a search, so the lowest ranked go untried."""


@dataclass(frozen=True)
class NestedTest:
    simpler: RankedModel
    fuller: RankedModel
    test: FTest


def nested_tests(entries: Sequence[RankedModel]) -> list[NestedTest]:
    """Return a test for each pair of distinct curves of which one contains the other."""
    distinct = [entry for entry in entries if not entry.same_as]
    notations = {
        entry.title: [each for each in entries if entry.title in (each.title, each.same_as)]
        for entry in distinct
    }
    tests, searches = [], 0
    for fuller in distinct:
        count = fuller.statistics.free_parameters
        possible = [each for each in distinct if each.statistics.free_parameters < count]
        found = [
            each
            for each in possible
            if _is_declared(notations[fuller.title], notations[each.title])
        ]
        if _is_linear(fuller.fit):
            found += [
                each for each in possible if _is_linear(each.fit) and _spans(fuller.fit, each.fit)
            ]
        else:
            tried = [
                each for each in possible if fuller.candidate.is_typed or each.candidate.is_typed
            ]
            tried = tried[: max(_MOST_SEARCHES - searches, 0)]
            searches += len(tried)
            found += _reproduced(fuller, tried)
        for simpler in {each.title: each for each in found}.values():
            tests.append(NestedTest(simpler, fuller, _test(simpler, fuller)))
    return tests


def _test(simpler: RankedModel, fuller: RankedModel) -> FTest:
    """Return the F test. Weights that follow the fitted values are the fuller model's for both."""
    statistics, weighting = simpler.statistics, fuller.fit.sample.weighting
    if weighting and weighting.rule in FITTED_RULES:
        samples = [each.fit.sample for each in fuller.results.values()]
        refits = simpler.candidate.model.fit_each(samples, simpler.candidate.data.options)
        statistics = pooled_statistics([*map(accepted, refits)])
    return nested_test(statistics, fuller.statistics)


@cache
def special_cases(name: str) -> frozenset[str]:
    """Return the library's models that this one contains, directly or through another."""
    model = CALCULATORS[name]
    direct = model.contains if isinstance(model, Model) else ()
    return frozenset(direct).union(*map(special_cases, direct))


def _is_declared(fuller: Sequence[RankedModel], simpler: Sequence[RankedModel]) -> bool:
    """Return whether any notation of the one curve is declared to contain any of the other."""
    return any(b.calculator in special_cases(a.calculator) for a in fuller for b in simpler)


def _is_linear(fit: Fit) -> bool:
    return fit.is_linear or linear_parts(fit.equations[0].expression) is not None


def _spans(fuller: Fit, simpler: Fit) -> bool:
    """Return whether the simpler fit's values are a combination of the linear model's terms."""
    roots = np.sqrt(1.0 if fuller.weights is None else fuller.weights)
    basis, values = fuller.basis(fuller.sample.predictors) * roots, simpler.fitted * roots
    for _ in range(2):  # The second pass removes what the rounding of the first one left.
        values = values - basis @ values @ basis
    return bool(values @ values <= _REPRODUCED * fuller.statistics.about_zero)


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
        if (
            isinstance(fit, Fit)
            and fit.statistics.deviance <= _REPRODUCED * fit.statistics.about_zero
        ):
            yield other
