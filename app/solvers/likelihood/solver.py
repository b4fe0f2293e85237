"""Fit yes/no outcomes or counts by maximum likelihood, or by Firth's method where that has none."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial, reduce

import numpy as np

from ...arrays import Floats, Points
from ...fitting.fit import Estimate, Fit, Glm
from ...fitting.glm import Dispersion, GlmFamily
from ...fitting.options import Options
from ...fitting.requirements import free_names
from ...fitting.sample import Sample
from ...fitting.solution import Solution, make_fit
from ...fitting.statistics import FitStatistics
from ...formula.algebra import ONE, multiply
from ...formula.expression import Equation, Expression, Operation, Symbol
from ...messages import InputError
from .basis import Basis
from .newton import CONVERGED, Minima, minimize
from .problem import Likelihood
from .profiles import Profiles
from .surface import LinkSurface, MeanSurface

NATURAL = "natural"
"""The parameter for the share that responds with no dose."""
METHOD = "maximum-likelihood"
"""The method's name where there is no choice of link."""

_RUNAWAY_STEP = 0.01
"""A last step that moves a linear predictor this far, and the deviance not at all, is on its way
to infinity: a sound fit's is at most 1e-5 standard errors."""
_ROUGH = 1e-3
"""Among very many rows, a last step that moves no linear predictor farther leaves an error of its
square, which is not worth another pass over them."""
_GUESSED = 0.1
"""A fit to a few of the rows is off by a standard error or so, so a third of one is enough."""
_FLAT = 1e-6
"""Information below this leaves the linear predictor uncertain by more than 1,000."""
_POLISHED = 1e-20
"""The tolerance for Firth's estimates, whose last step does not square the error."""
_MOST_PENALIZED_STEPS = 2000
"""Where rows are few for the terms, the penalized likelihood can have a long, flat ridge."""
_MOST_WORK = 2e9
"""Rows × parameters³, which takes a few seconds. Larger models are not refitted for intervals."""

_PROFILE = "Intervals are profile likelihood, with likelihood-ratio tests."
_WALD = "Intervals are Wald’s, which so many rows make the same as the profile likelihood’s."
_TOO_LARGE = "Intervals and tests are Wald’s, since the model is too large to refit for each."
_SCALED = "Intervals and tests are Wald’s, with t and the scale from the deviance."
_FIRTH = "Estimates, intervals and tests are from Firth’s penalized likelihood."


@dataclass(frozen=True)
class LinearPredictor:
    """A generalized linear model: the family's link of the mean is a sum of terms."""

    family: GlmFamily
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
        """The formula of the linear predictor."""
        products = (multiply(Symbol(name), term) for name, term in self.terms.items())
        return reduce(partial(Operation, "+"), products)

    @property
    def mean_expression(self) -> Expression:
        """The formula of the mean, including any natural response."""
        mean = self.family.link.mean_formula(self.expression)
        if not self.has_natural:
            return mean
        rest = Operation("*", Operation("-", ONE, Symbol(NATURAL)), mean)
        return Operation("+", Symbol(NATURAL), rest)

    def prepared(self, sample: Sample, fixed: Mapping[str, float]) -> tuple[Basis, Likelihood]:
        """Return the basis that suits a sample, and the sample's likelihood in it."""
        basis, columns = Basis.of(self.terms, fixed, self._dosed(sample))
        return basis, self.likelihood(sample, basis, fixed.get(NATURAL), columns)

    def likelihood(
        self, sample: Sample, basis: Basis, natural: float | None, columns: Floats | None = None
    ) -> Likelihood:
        """Return the sample's likelihood. `natural` is the natural response, where it is known."""
        points = self._dosed(sample)
        columns = basis.columns(points) if columns is None else columns
        offsets = basis.offsets(points)
        plain = Likelihood(self.family, columns, sample.response, sample.sizes, offsets)
        if not self.is_dose:
            return plain
        controls = sample.predictors[0] == 0
        if self.has_natural and natural != 0:
            return replace(plain, controls=controls, known_natural=natural)
        return plain.take(~controls)  # Controls that cannot respond say nothing about the line.

    def _dosed(self, sample: Sample) -> Points:
        """Return the predictors, with some dose in place of none, whose logarithm is not finite."""
        doses = sample.predictors[0]
        return [np.where(doses == 0, doses.max(), doses)] if self.is_dose else sample.predictors


@dataclass(frozen=True)
class Maximum:
    """The coefficients that suit one sample best, alone or as one of several groups."""

    model: LinearPredictor
    basis: Basis
    sample: Sample
    likelihood: Likelihood
    point: Floats

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the free parameters."""
        return (*self.basis.names, *([NATURAL] if self.likelihood.estimates_natural else []))

    @cached_property
    def to_parameters(self) -> Floats:
        """The matrix that turns the coefficients into the free parameters."""
        matrix, count = np.eye(len(self.point)), len(self.basis.names)
        matrix[:count, :count] = self.basis.to_parameters
        return matrix

    @cached_property
    def dispersion(self) -> Dispersion:
        """Pearson's χ² with its degrees of freedom."""
        can_exceed = self.model.family.can_be_overdispersed(self.sample.sizes)
        return Dispersion(self._misfit[1], self.likelihood.rows - len(self.point), can_exceed)

    @cached_property
    def _misfit(self) -> tuple[float, float]:
        return self.likelihood.misfit(self.point)

    @cached_property
    def _values(self) -> dict[str, float]:
        free = zip(self.names, (self.to_parameters @ self.point).tolist(), strict=True)
        return {NATURAL: 0.0, **self.basis.fixed, **dict(free)}

    @cached_property
    def _surface(self) -> MeanSurface:
        natural = self._values[NATURAL] if self.model.is_dose else None
        coefficients = self.point[: len(self.basis.names)]
        is_free = self.likelihood.estimates_natural
        return MeanSurface(self.model.family, self.basis, coefficients, natural, is_free)

    def solution(self, factor: Floats, confidence: float) -> Solution:
        """Return the solution whose coefficients have the covariance factor.T @ factor."""
        model, likelihood = self.model, self.likelihood
        values = {name: self._values[name] for name in model.names}
        statistics = FitStatistics(
            size=likelihood.rows,
            free_parameters=len(self.point),
            deviance=Fraction(max(self._misfit[0], 0)),
            null_deviance=Fraction(max(likelihood.null_deviance, 0)),
            about_zero=Fraction(0),
            confidence=confidence,
            known_variance=None if model.family.estimates_scale else Fraction(1),
            family=model.family,
        )
        return Solution(
            sample=self.sample,
            values=values,
            names=self.names,
            surface=self._surface,
            equations=(Equation(model.mean_expression, values),),
            statistics=statistics,
            parameter_factor=factor @ self.to_parameters.T,
            surface_factor=factor,
            bounds={NATURAL: (0.0, 1.0)},
        )

    def glm_part(self, dispersion: Dispersion) -> Glm:
        """Return the part that only a fit by maximum likelihood has."""
        model, is_separated = self.model, self.likelihood.is_penalized
        on_link_scale = LinkSurface(self._surface)
        return Glm(model.family, model.expression, on_link_scale, dispersion, is_separated)


@np.errstate(all="ignore")
def fit_glm(model: LinearPredictor, sample: Sample, options: Options) -> Fit:
    """Return the fit. Raises `DependentTermsError` if the terms cannot be told apart."""
    free = free_names(model.names, sample, options.fixed)
    basis, likelihood = model.prepared(sample, options.fixed)
    likelihood, point = _maximum(likelihood, sample.response_field)
    maximum = Maximum(model, basis, sample, likelihood, point)
    [deviance], _, [information] = likelihood.at(point[None], expected=True)
    factor = np.linalg.inv(np.linalg.cholesky(information))
    solution = maximum.solution(factor, options.confidence)
    glm = maximum.glm_part(maximum.dispersion)
    fit = make_fit(solution, options.method or METHOD, glm=glm, error_method=_TOO_LARGE)
    fit = _with_inflation(fit)
    if model.family.estimates_scale:
        return replace(fit, error_method=_SCALED)
    if not options.intervals or likelihood.rows * len(free) ** 3 > _MOST_WORK:
        return fit
    profiles = Profiles(likelihood, point, deviance, factor, maximum.to_parameters)
    places = np.flatnonzero(~profiles.are_parabolas()).tolist()
    profiled = _profiled(fit, profiles, places)
    return replace(
        fit,
        parameters=tuple(profiled.get(each.name, each) for each in fit.parameters),
        error_method=_FIRTH if likelihood.is_penalized else _PROFILE if places else _WALD,
        glm=replace(glm, deviance_rises=partial(_rises, profiles, free)),
    )


def _maximum(likelihood: Likelihood, field: str) -> tuple[Likelihood, Floats]:
    """Return the likelihood that has a maximum, the plain one or Firth's, and where that lies."""
    start = first_guess(likelihood)
    found = minimize(likelihood.at, start, tolerance=_ROUGH if likelihood.is_large else CONVERGED)
    if likelihood.is_large and _longest_move(likelihood, found.last_steps[0]) > _ROUGH:
        found = minimize(likelihood.at, found.points)
    if _runs_away(likelihood, found):
        likelihood = replace(likelihood, is_penalized=True)
        found = minimize(likelihood.at, start, most_steps=_MOST_PENALIZED_STEPS)
    if not found.converged[0]:
        raise InputError(field, "No estimates could be found for these data. Try fewer terms.")
    if likelihood.is_penalized:
        found = minimize(likelihood.at, found.points, tolerance=_POLISHED)
    return likelihood, found.points[0]


def _runs_away(likelihood: Likelihood, found: Minima) -> bool:
    """Return whether the estimates were still growing when the deviance had stopped falling."""
    if not found.converged[0] or is_long_step(likelihood, found.last_steps[0]):
        return True
    # A natural response can account for every row, and leave the line with no slope to follow.
    is_dosed = likelihood.controls is not None
    return is_dosed and np.linalg.eigvalsh(likelihood.at(found.points).information)[0, 0] < _FLAT


def is_long_step(likelihood: Likelihood, step: Floats) -> bool:
    """Return whether the last step of a search was too long for one that has found a maximum."""
    return _longest_move(likelihood, step) > _RUNAWAY_STEP


def _longest_move(likelihood: Likelihood, step: Floats) -> float:
    """Return the most that a step changes any row's linear predictor."""
    return float(np.abs(step[: len(likelihood.columns)] @ likelihood.columns).max(initial=0))


def first_guess(likelihood: Likelihood) -> Floats:
    """Return a least-squares fit to the link of the data, moved half a count from its limits."""
    if likelihood.is_large:
        few = likelihood.thinned()
        return minimize(few.at, first_guess(few), tolerance=_GUESSED).points
    family, controls, response = likelihood.family, likelihood.controls, likelihood.response
    sizes = np.ones(likelihood.rows) if likelihood.sizes is None else likelihood.sizes
    natural, dosed = likelihood.known_natural or 0.0, np.ones(likelihood.rows, bool)
    if controls is not None:
        dosed = ~controls
        if likelihood.estimates_natural:
            natural = float((response @ (sizes * controls) + 0.5) / (sizes @ controls + 1))
    counts = sizes * ((response - natural) / (1 - natural)).clip(0)  # Abbott's correction
    means = (counts + 0.5) / (sizes + 1 / family.largest_mean)
    linear = family.link.response(means)
    targets = linear if likelihood.offsets is None else linear - likelihood.offsets
    roots = dosed * np.sqrt(sizes / family.variance(means)) * family.curve(linear)[2]
    start = np.linalg.lstsq((likelihood.columns * roots).T, targets * roots)[0]
    return np.append(start, [natural] * likelihood.estimates_natural)[None]


def _with_inflation(fit: Fit) -> Fit:
    """Return the fit with the variance inflation factor of each of several slopes."""
    (first, *slopes), factor = fit.covariance.names, fit.covariance.parameter_factor[:, 1:]
    if first != "alpha" or len(slopes) < 2 or NATURAL in slopes:
        return fit
    inverse = np.linalg.pinv(factor / np.hypot.reduce(factor, axis=0))
    vifs = dict(zip(slopes, np.square(inverse).sum(axis=1).tolist(), strict=True))
    parameters = (replace(each, vif=vifs.get(each.name, np.nan)) for each in fit.parameters)
    return replace(fit, parameters=tuple(parameters))


def _profiled(fit: Fit, profiles: Profiles, places: list[int]) -> dict[str, Estimate]:
    """Return the free parameters at these places, with profile intervals and tests that agree."""
    free = [each for each in fit.parameters if not each.fixed]
    distribution = fit.covariance.distribution
    ends = profiles.intervals(np.array(places, np.int64), distribution.critical_value).tolist()
    # The natural response is estimated only where some controls responded, so it cannot be 0.
    tested = [place for place in places if free[place].name != NATURAL]
    roots = dict(zip(tested, np.sqrt(profiles.rises([[place] for place in tested])), strict=True))
    estimates = {}
    for place, (low, high) in zip(places, ends, strict=True):
        wald = free[place]
        root = float(np.copysign(roots.get(place, np.nan), wald.value))
        p = distribution.p_value(root)
        estimates[wald.name] = replace(wald, low=low, high=high, t=root, p=p, is_profiled=True)
    return estimates


@np.errstate(all="ignore")
def _rises(profiles: Profiles, free: Sequence[str], held: Sequence[Collection[str]]) -> Floats:
    return profiles.rises([[*map(free.index, names)] for names in held])
