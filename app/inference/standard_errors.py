"""Covariances that stay sound when the scatter is unequal, or the rows are not independent.

Each estimator recombines the independent errors of the usual covariance, so whatever is drawn
from a covariance follows by itself, and leverage is untouched.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import inf, isinf, isnan, sqrt

import numpy as np

from ..arrays import Floats, Integers, blocks
from ..fitting.covariance import Covariance, Distribution
from ..fitting.fit import Estimate, Fit, Linearized, wald_estimate
from ..fitting.parts import MannKendall
from ..fitting.solution import UNBOUNDED
from ..formula.structure import symbols
from ..messages import InputError, named_rows
from ..solvers.lines.pairwise.estimators import theil_sen
from ..solvers.lines.pairwise.slopes import PairwiseSlopes
from .derived import carried_interval
from .diagnostics import Diagnostics, capped_residuals, in_series
from .jackknife import Subjects, jackknife_mixings
from .significance import Bounds

FIELD = "standard_errors"
_FEWEST_INDEPENDENT = 1
"""With fewer degrees of freedom than this, t runs into the millions and beyond."""
_NEWEY_WEST_LEAST_SHARE = 0.88
"""Errors that take in this much of the true variance give 95% intervals that cover over 93%."""


@dataclass(frozen=True)
class Errors:
    """How to turn a fit's usual covariance into another."""

    mixing: Floats
    """Recombines the rows of the usual covariance's factor."""
    scale: float
    degrees_of_freedom: float


@dataclass(frozen=True)
class Allowance:
    """What a set of standard errors other than the usual ones is called."""

    name: str
    """The name that `standard_errors` and the JSON have for it."""
    purpose: str
    """Completes "the interval, …, is"."""
    method: str
    """A sentence on how the errors were made, or nothing to keep the fit's own."""


@dataclass(frozen=True)
class Estimator(Allowance):
    """One choice of `standard_errors`."""

    errors: Callable[[Fit, Diagnostics], Errors]
    subjects: Subjects | None = None
    """The subjects that the errors allow for, which the groups of one result may have in common."""


def widened(fit: Fit, growth: float, degrees_of_freedom: float) -> Errors:
    """Return the fit's own errors, all multiplied by one factor."""
    unmixed = np.eye(len(fit.covariance.surface_factor))
    return Errors(unmixed, fit.covariance.scale * growth, degrees_of_freedom)


def _hc3(fit: Fit, diagnostics: Diagnostics) -> Errors:
    if (alone := fit.sample.rows[diagnostics.leverages == 1]).size:
        raise InputError(
            FIELD,
            f"HC3 judges each row by the others, and no other row bears on {named_rows(alone)}. "
            "Add a replicate there, or use the usual errors.",
        )
    residuals = diagnostics.scaled_residuals / (1 - diagnostics.leverages)
    rows = np.arange(fit.sample.size)
    scores = (_scores(fit, residuals, rows[block]) for block in blocks(len(rows)))
    return _sandwich(fit, scores, fit.statistics.degrees_of_freedom)


def _newey_west(fit: Fit, diagnostics: Diagnostics) -> Errors:
    size, order = fit.sample.size, in_series(fit.sample)
    lags = _newey_west_lags(size)

    def moving_sums() -> Iterator[Floats]:
        """Yield the sums over every run of lags + 1 rows, whose squares give Bartlett's weights."""
        for block in blocks(size + lags):
            ends = np.arange(block.start, min(block.stop, size + lags))
            first = max(block.start - lags, 0)
            scores = _scores(fit, diagnostics.scaled_residuals, order[first : block.stop])
            totals = np.pad(scores.cumsum(axis=1), ((0, 0), (1, 0)))
            after, before = np.minimum(ends + 1, size), np.maximum(ends - lags, 0)
            yield totals[:, after - first] - totals[:, before - first]

    return _sandwich(fit, moving_sums(), size / (lags + 1))


def _newey_west_lags(size: int) -> int:
    return int(4 * (size / 100) ** (2 / 9))


def newey_west_suffices(size: int, correlation: float) -> bool:
    """Return whether Newey and West's few lags take in nearly all of such an autocorrelation."""
    lags = np.arange(1, _newey_west_lags(size) + 1)
    taken_in = 1 + 2 * float((1 - lags / (len(lags) + 1)) @ correlation**lags)
    # The fit itself follows a little of the wandering, which the residuals then lack.
    taken_in *= 1 - 2 * len(lags) / size
    return taken_in * (1 - correlation) > _NEWEY_WEST_LEAST_SHARE * (1 + correlation)


def _ar1(fit: Fit, diagnostics: Diagnostics) -> Errors:
    statistics, residuals = fit.statistics, diagnostics.scaled_residuals[in_series(fit.sample)]
    if fit.is_robust:
        residuals = capped_residuals(fit)[in_series(fit.sample)]
    correlation = max(float(residuals[1:] @ residuals[:-1] / (residuals @ residuals)), 0)
    worth = statistics.size * (1 - correlation) / (1 + correlation)
    if (spare := worth - statistics.free_parameters) < _FEWEST_INDEPENDENT:
        raise InputError(
            FIELD,
            f"With an autocorrelation of {correlation:.2f}, these rows are worth only {worth:.1f} "
            "independent ones, too few for any interval. Try a curve of another shape, or fit the "
            "changes from row to row.",
        )
    own_freedom = statistics.size - statistics.free_parameters  # not that of a whole joint fit
    return widened(fit, sqrt(own_freedom / spare), spare)


def _scores(fit: Fit, residuals: Floats, rows: Integers) -> Floats:
    """Return how far each of these rows moves the fit, a column each."""
    sample = fit.sample
    roots = 1.0 if fit.weights is None else np.sqrt(fit.weights[rows])
    return fit.basis([column[rows] for column in sample.predictors]) * (residuals[rows] * roots)


def _sandwich(fit: Fit, scores: Iterator[Floats], factor: float) -> Errors:
    products = factor * sum(part @ part.T for part in scores)
    if fit.shared:
        # The other groups of a joint fit keep their usual part in the shared errors.
        own = _scores(fit, np.ones(fit.sample.size), np.arange(fit.sample.size))
        products = products + np.eye(len(own)) - own @ own.T
    strengths, directions = np.linalg.eigh(products)
    mixing = np.sqrt(strengths.clip(0))[:, None] * directions.T
    return Errors(mixing, fit.statistics.standard_error, fit.statistics.degrees_of_freedom)


HC3 = Estimator(
    "hc3",
    "allowing for unequal scatter",
    "Standard errors are HC3, which allow for unequal scatter, and intervals use t.",
    _hc3,
)
NEWEY_WEST = Estimator(
    "newey-west",
    "allowing for autocorrelation",
    "Standard errors are Newey and West’s, which allow for autocorrelation, and intervals use t.",
    _newey_west,
)
AR1 = Estimator(
    "ar1",
    "allowing for autocorrelation",
    "Standard errors and t allow for first-order autocorrelation, by the effective sample size.",
    _ar1,
)
ESTIMATORS = {estimator.name: estimator for estimator in (HC3, NEWEY_WEST, AR1)}
CLUSTER = "cluster"


def by_subject(subjects: Subjects) -> Estimator:
    """Return the jackknife that leaves out one subject at a time, with t on their number less 1."""

    def errors(fit: Fit, _: Diagnostics) -> Errors:
        (mixing,) = jackknife_mixings([fit], subjects)
        return Errors(mixing, fit.covariance.scale, subjects.count(fit) - 1)

    method = (
        f"Standard errors come from leaving out each {subjects.heading} in turn, and intervals "
        "use t on their number less 1."
    )
    return Estimator(CLUSTER, f"allowing for each {subjects.heading}", method, errors, subjects)


@np.errstate(all="ignore")
def with_standard_errors(fit: Fit, estimator: Estimator, bounds: Bounds) -> Fit:
    """Return the fit with these standard errors, or refuse if its residuals cannot give them."""
    solved = solved_fit(fit)
    # Autocorrelation widens all the errors alike, so it can be allowed for by any method.
    if not (solved.is_least_squares or estimator is AR1):
        raise InputError(
            FIELD, "These standard errors are for least squares. Choose that, or the usual errors."
        )
    if solved.statistics.degrees_of_freedom == 0:
        raise InputError(
            FIELD, "These standard errors come from the residuals, and this fit leaves none."
        )
    if solved.statistics.deviance == 0:
        errors = widened(solved, 0.0, solved.statistics.degrees_of_freedom)
    else:
        errors = estimator.errors(solved, Diagnostics(solved))
    return restated(fit, errors, estimator, bounds)


def solved_fit(fit: Fit) -> Fit:
    """Return the fit whose deviance was minimised, which for a linearized curve is its line."""
    return fit.linearized.line if fit.linearized else fit.error_scale[0]


def restated(fit: Fit, errors: Errors, allowance: Allowance, bounds: Bounds) -> Fit:
    """Return the fit with the same values and these errors."""
    distribution = Distribution(errors.degrees_of_freedom, fit.statistics.confidence)
    covariance = replace(
        fit.covariance.mixed(errors.mixing),
        scale=errors.scale,
        distribution=distribution,
        estimator=allowance.name,
        allowance=allowance.purpose,
    )
    parameters = tuple(_estimate(each, covariance, bounds) for each in fit.parameters)
    usual, method = fit, allowance.method or fit.error_method
    fit = replace(fit, parameters=parameters, covariance=covariance, error_method=method)
    if fit.glm:  # The likelihood ratio allows for nothing.
        return replace(fit, glm=replace(fit.glm, deviance_rises=None))
    if fit.mann_kendall:
        return _by_ranks(fit, fit.mann_kendall, errors.scale / usual.covariance.scale)
    if fit.linked:
        linked, link = fit.linked
        return replace(fit, linked=(restated(linked, errors, allowance, bounds), link))
    if linearized := fit.linearized:
        line = restated(linearized.line, errors, allowance, {})
        return _from_line(fit, replace(linearized, line=line))
    return fit


def _estimate(usual: Estimate, covariance: Covariance, bounds: Bounds) -> Estimate:
    if isnan(usual.standard_error):
        return usual
    error = covariance.standard_error({usual.name: 1})
    new = wald_estimate(usual.name, usual.value, error, covariance.distribution)
    low, high = bounds.get(usual.name, UNBOUNDED)
    # Where the data set no limit, other errors find none.
    low = usual.low if isinf(usual.low) else max(new.low, low)
    high = usual.high if isinf(usual.high) else min(new.high, high)
    return replace(new, low=low, high=high, vif=usual.vif)


def _by_ranks(fit: Fit, test: MannKendall, growth: float) -> Fit:
    """Return a Theil-Sen line whose Mann-Kendall test and interval have grown errors too."""
    distribution = fit.covariance.distribution
    fit = replace(fit, mann_kendall=replace(test, p=distribution.p_value(test.z / growth)))
    if isnan(growth):
        return fit
    slopes = PairwiseSlopes(fit.sample.predictors[0], fit.sample.response)
    growth *= (
        distribution.critical_value / Distribution(inf, distribution.confidence).critical_value
    )
    low, high = theil_sen(slopes, distribution.confidence, growth).limits
    slope = Estimate(fit.slope.name, fit.slope.value, fit.slope.standard_error, low, high)
    return replace(fit, parameters=(fit.intercept, slope)) if low < high else fit


def _from_line(fit: Fit, linearized: Linearized) -> Fit:
    """Return a linearized fit with its intervals transformed back from those of this line."""
    line = linearized.line

    def transformed_back(parameter: Estimate) -> Estimate:
        if (formula := linearized.from_coefficient.get(parameter.name)) is None:
            return parameter
        (source,) = (each for each in line.parameters if each.name in symbols(formula))
        low, high = carried_interval(formula, line.values, source) or (-inf, inf)
        return replace(parameter, low=low, high=high)

    return replace(
        fit, linearized=linearized, parameters=tuple(map(transformed_back, fit.parameters))
    )
