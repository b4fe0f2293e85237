"""Fit yes/no outcomes or counts by maximum likelihood, or by Firth's method where that has none."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial, reduce

import numpy as np

from ...arrays import Floats
from ...fitting.covariance import Covariance, Distribution
from ...fitting.discrete import DiscreteFamily, Dispersion
from ...fitting.fit import Counts, Estimate, Fit, wald_estimate
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...formula.algebra import ONE, multiply
from ...formula.expression import Equation, Expression, Operation, Symbol
from ...messages import InputError
from .basis import Basis
from .newton import Minima, minimize
from .problem import Likelihood
from .profiles import Profiles
from .surface import LinkSurface, MeanSurface

NATURAL = "natural"
"""The parameter for the share that responds with no dose."""

_RUNAWAY_STEP = 0.01
"""A last step that moves a linear predictor this far, and the deviance not at all, is on its way
to infinity: a sound fit's is at most 1e-5 standard errors."""
_FLAT = 1e-6
"""Information below this leaves the linear predictor uncertain by more than 1,000."""
_POLISHED = 1e-20
"""The tolerance for Fisher's scoring, whose last step does not square the error."""
_MOST_WORK = 2e9
"""Rows × parameters³, which takes a few seconds. Larger models are not refitted for intervals."""

_PROFILE = "Intervals are profile likelihood, with likelihood-ratio tests."
_WALD = "Intervals are Wald’s, which so many rows make the same as the profile likelihood’s."
_TOO_LARGE = "Intervals and tests are Wald’s, since the model is too large to refit for each."
_FIRTH = "Estimates, intervals and tests are from Firth’s penalized likelihood."


@dataclass(frozen=True)
class LinearPredictor:
    """A generalized linear model: the family's link of the mean is a sum of terms."""

    family: DiscreteFamily
    terms: Mapping[str, Expression]
    """What each parameter multiplies, with the intercept first."""
    is_dose: bool = False
    """Whether the one predictor is a dose, so that the rows where it is 0 are controls."""
    has_natural: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.terms, *([NATURAL] if self.has_natural else []))

    @property
    def expression(self) -> Expression:
        products = (multiply(Symbol(name), term) for name, term in self.terms.items())
        return reduce(partial(Operation, "+"), products)

    @property
    def mean_expression(self) -> Expression:
        mean = self.family.mean_formula(self.expression)
        if not self.has_natural:
            return mean
        rest = Operation("*", Operation("-", ONE, Symbol(NATURAL)), mean)
        return Operation("+", Symbol(NATURAL), rest)

    def likelihood(self, sample: Sample, fixed: Mapping[str, float]) -> tuple[Basis, Likelihood]:
        """Return the sample's likelihood, and the basis whose coefficients it takes."""
        points, controls = sample.predictors, None
        if self.is_dose and (controls := points[0] == 0).any():
            points = (np.where(controls, points[0].max(), points[0]),)
        basis, columns = Basis.of(self.terms, fixed, points)
        plain = Likelihood(
            self.family, columns, sample.response, sample.sizes, basis.offsets(points)
        )
        if self.has_natural and fixed.get(NATURAL) != 0:
            return basis, replace(plain, controls=controls, known_natural=fixed.get(NATURAL))
        # Controls that cannot respond say nothing about the line.
        return basis, plain if controls is None else plain.take(~controls)


@np.errstate(all="ignore")
def fit_counts(model: LinearPredictor, sample: Sample, options: Options) -> Fit:
    """Return the fit. Raises `DependentTermsError` if the terms cannot be told apart."""
    free = free_names(model.names, sample, options.fixed)
    basis, likelihood = model.likelihood(sample, options.fixed)
    likelihood, point = _maximum(likelihood, sample.response_field)
    [deviance], _, [information] = likelihood.at(point[None], expected=True)
    factor = np.linalg.inv(np.linalg.cholesky(information))
    profiles = Profiles(likelihood, point, deviance, factor, to_parameters(basis, likelihood))

    distribution = Distribution(np.inf, options.confidence)
    covariance = Covariance(free, factor @ profiles.to_parameters.T, factor, 1.0, distribution)
    estimates = _wald_estimates(profiles.to_parameters @ point, covariance)
    can_refit = options.intervals and likelihood.rows * len(free) ** 3 <= _MOST_WORK
    places = np.flatnonzero(~profiles.are_parabolas())
    if can_refit:
        estimates = _with_profiles(estimates, profiles, places.tolist(), distribution)
    method = (_PROFILE if len(places) else _WALD) if can_refit else _TOO_LARGE
    fit = assembled(model, sample, options, basis, likelihood, point, estimates, covariance)
    assert fit.counts
    rises = partial(_rises, profiles, free) if can_refit else None
    return replace(
        fit,
        error_method=_FIRTH if likelihood.is_penalized and can_refit else method,
        whitener=factor,
        counts=replace(fit.counts, deviance_rises=rises),
    )


def to_parameters(basis: Basis, likelihood: Likelihood) -> Floats:
    """Return the matrix that turns the likelihood's coefficients into the free parameters."""
    matrix = np.eye(len(basis.names) + likelihood.estimates_natural)
    matrix[: len(basis.names), : len(basis.names)] = basis.to_parameters
    return matrix


def assembled(
    model: LinearPredictor,
    sample: Sample,
    options: Options,
    basis: Basis,
    likelihood: Likelihood,
    point: Floats,
    estimates: Sequence[Estimate],
    covariance: Covariance,
) -> Fit:
    """Return the `Fit` that has these estimates of the free parameters."""
    by_name = {name: Estimate(name, value, fixed=True) for name, value in options.fixed.items()}
    by_name |= {each.name: each for each in estimates}
    values = {name: by_name[name].value for name in model.names}
    surface = MeanSurface(
        model.family,
        basis,
        point[: len(basis.names)],
        values.get(NATURAL, 0.0) if model.is_dose else None,
        likelihood.estimates_natural,
    )
    deviance, pearson = likelihood.misfit(point)
    statistics = FitStatistics(
        size=likelihood.rows,
        free_parameters=len(estimates),
        deviance=Fraction(max(deviance, 0)),
        null_deviance=Fraction(max(likelihood.null_deviance, 0)),
        about_zero=Fraction(0),
        confidence=options.confidence,
        known_variance=Fraction(1),
        family=model.family,
    )
    is_single = model.family.is_binomial and (sample.sizes is None or sample.sizes.max() == 1)
    dispersion = Dispersion(pearson, statistics.degrees_of_freedom, not is_single)
    return Fit(
        method=options.method or "maximum-likelihood",
        sample=sample,
        parameters=tuple(by_name[name] for name in model.names),
        surface=surface,
        covariance=covariance,
        equations=(Equation(model.mean_expression, values),),
        statistics=statistics,
        counts=Counts(
            model.family,
            model.expression,
            LinkSurface(surface),
            dispersion,
            likelihood.is_penalized,
        ),
    )


def _maximum(likelihood: Likelihood, field: str) -> tuple[Likelihood, Floats]:
    """Return the likelihood that has a maximum, the plain one or Firth's, and where that lies."""
    start = _start(likelihood)
    found = minimize(likelihood.at, start)
    if _runs_away(likelihood, found):
        likelihood = replace(likelihood, is_penalized=True)
        found = minimize(likelihood.at, start)
    if not found.converged[0]:
        raise InputError(field, "No estimates could be found for these data. Try fewer terms.")
    return likelihood, _polished(likelihood, found).points[0]


def _runs_away(likelihood: Likelihood, found: Minima) -> bool:
    """Return whether the estimates were still growing when the deviance had stopped falling."""
    moves = found.last_steps[0, : len(likelihood.columns)] @ likelihood.columns
    if not found.converged[0] or np.abs(moves).max(initial=0) > _RUNAWAY_STEP:
        return True
    # A natural response can account for every row, and leave the line with no slope to follow.
    is_dosed = likelihood.controls is not None
    return is_dosed and np.linalg.eigvalsh(likelihood.at(found.points).information)[0, 0] < _FLAT


def _polished(likelihood: Likelihood, found: Minima) -> Minima:
    if likelihood.is_penalized or likelihood.controls is not None:
        return minimize(likelihood.at, found.points, tolerance=_POLISHED)
    return found


def _start(likelihood: Likelihood) -> Floats:
    """Return a least-squares fit to the link of the data, moved half a count from its limits."""
    if likelihood.is_large:
        few = likelihood.thinned()
        return minimize(few.at, _start(few), tolerance=0.1).points
    family, controls, response = likelihood.family, likelihood.controls, likelihood.response
    sizes = np.ones(likelihood.rows) if likelihood.sizes is None else likelihood.sizes
    natural, dosed = likelihood.known_natural or 0.0, np.ones(likelihood.rows, bool)
    if controls is not None:
        dosed = ~controls
        if likelihood.estimates_natural:
            natural = (response @ (sizes * controls) + 0.5) / (sizes @ controls + 1)
    counts = sizes * ((response - natural) / (1 - natural)).clip(0)  # Abbott's correction
    means = (counts + 0.5) / (sizes + family.is_binomial)
    targets = family.link.response(means) - (
        0 if likelihood.offsets is None else likelihood.offsets
    )
    roots = dosed * np.sqrt(sizes / family.variance(means)) / family.link_slope(means)
    start = np.linalg.lstsq((likelihood.columns * roots).T, targets * roots)[0]
    return np.append(start, [natural] * likelihood.estimates_natural)[None]


def _wald_estimates(values: Floats, covariance: Covariance) -> list[Estimate]:
    errors = np.hypot.reduce(covariance.parameter_factor, axis=0)
    estimates = [
        wald_estimate(name, value, error, covariance.distribution)
        for name, value, error in zip(
            covariance.names, values.tolist(), errors.tolist(), strict=True
        )
    ]
    if len(estimates) > 2 and covariance.names[0] == "alpha" and NATURAL not in covariance.names:
        slopes = covariance.parameter_factor[:, 1:] / errors[1:]
        inflations = np.square(np.linalg.pinv(slopes)).sum(axis=1).tolist()
        estimates[1:] = [replace(e, vif=v) for e, v in zip(estimates[1:], inflations, strict=True)]
    return estimates


def _with_profiles(
    estimates: list[Estimate], profiles: Profiles, places: list[int], distribution: Distribution
) -> list[Estimate]:
    """Return the estimates, with profile intervals and likelihood-ratio tests at these places."""
    estimates = estimates.copy()
    if not places:
        return estimates
    ends = profiles.intervals(np.array(places), distribution.critical_value).tolist()
    # The natural response is estimated only where some controls responded, so it cannot be 0.
    tested = [place for place in places if estimates[place].name != NATURAL]
    roots = dict(zip(tested, np.sqrt(profiles.rises([[place] for place in tested])), strict=True))
    for place, (low, high) in zip(places, ends, strict=True):
        root = float(np.copysign(roots.get(place, np.nan), estimates[place].value))
        figures = {"low": low, "high": high, "t": root, "p": distribution.p_value(root)}
        estimates[place] = replace(estimates[place], **figures)
    return estimates


@np.errstate(all="ignore")
def _rises(profiles: Profiles, free: Sequence[str], held: Sequence[Collection[str]]) -> Floats:
    return profiles.rises([[*map(free.index, names)] for names in held])
