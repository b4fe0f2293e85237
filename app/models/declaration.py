"""What it takes to declare a model. Its form, page, API entry and tests follow from this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from ..fitting.discrete import DiscreteFamily
from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.refusals import accepted, attempt
from ..fitting.requirements import free_names, require_spread
from ..fitting.reweighting import settle_weights
from ..fitting.sample import Sample
from ..formula.expression import Equation
from ..formula.parser import parse
from ..messages import InputError, listing
from ..solvers.likelihood.solver import LinearPredictor
from ..solvers.nonlinear.curve import POSITIVE, UNBOUNDED, Curve, Order
from ..solvers.nonlinear.solver import fit_curves
from ..typography import subscripted
from .batch import BatchedFits, CurveFitter
from .domain import Domain

# The request's fields that only some calculators can honour.
Y_ERRORS = frozenset({"y_error", "y_error_column", "errors"})
X_ERRORS = frozenset({"x_error", "x_error_column", "errors"})
WEIGHTS = Y_ERRORS | {"weights"}
UNKNOWN_ROLES = frozenset({"unknown_name_column", "unknown_columns", "dilution_column"})
INVERSE = UNKNOWN_ROLES | {"predict_y", "replicates", "unknowns", "unknown_rows"}
GROUPS = frozenset({"group", "group_column"})
TRANSFORMS = frozenset({"x_transform", "y_transform"})
ANY_FIT = frozenset({"predict_x", "derive"})
ONE_PREDICTOR = ANY_FIT | INVERSE | GROUPS | TRANSFORMS
SUBJECTS = frozenset({"subject", "subject_column"})
OTHER_ERRORS = SUBJECTS | {"standard_errors"}
LEAST_SQUARES = WEIGHTS | OTHER_ERRORS | {"fixed"}
LINEAR = ONE_PREDICTOR | LEAST_SQUARES | {"share", "reference"}
CURVE = LINEAR | {"bounds"}
SURFACE = ANY_FIT | LEAST_SQUARES | {"y_transform", "azimuth"}

Item = TypeVar("Item")

_GREEK = {"alpha": "α", "beta": "β"}


class Predictors(Enum):
    """How many predictors a calculator takes."""

    ONE = auto()
    TWO = auto()
    ANY = auto()
    AS_IN_FORMULA = auto()

    @property
    def count(self) -> int | None:
        """The number of predictors, or None where the user decides."""
        return {Predictors.ONE: 1, Predictors.TWO: 2}.get(self)


@dataclass(frozen=True)
class Parameter:
    """A model's parameter, with its meaning and what values it can have."""

    name: str
    symbol: str
    meaning: str = ""
    bounds: tuple[float, float] = UNBOUNDED
    is_scale: bool = False
    """Positive in any sound fit, though not bounded."""
    is_factor: bool = False
    """It multiplies the whole curve, and may have either sign."""
    unit: str = ""
    """Its unit, if the formula does not show it. {x}, {x2} and {y} stand for the columns' units."""

    @property
    def is_positive(self) -> bool:
        return self.is_scale or self.bounds[0] >= 0

    @property
    def has_ratio(self) -> bool:
        """Whether groups are compared by its ratio as well as its difference."""
        return self.is_positive or self.is_factor


def positive(name: str, symbol: str, meaning: str, unit: str = "") -> Parameter:
    return Parameter(name, symbol, meaning, POSITIVE, unit=unit)


@dataclass(frozen=True)
class Derived:
    """A quantity that people quote, as a formula in the parameters."""

    name: str
    formula: str
    symbol: str
    meaning: str = ""
    is_positive: bool = False
    unit: str = ""
    """As for a `Parameter`."""
    requires: Callable[[Fit], bool] | None = None
    """Returns whether a fit gives the quantity its meaning. If not, it has no value."""


@dataclass(frozen=True)
class Method:
    """One of the ways in which a calculator can fit its model."""

    name: str
    label: str
    adds: frozenset[str] = frozenset()
    """Fields that this method takes, and the calculator's others may not."""
    refuses: frozenset[str] = frozenset()
    """Fields of the calculator that this method cannot honour."""


@dataclass(frozen=True, kw_only=True)
class Calculator:
    """The declaration of anything that has a form and an address."""

    name: str
    title: str
    printed: str
    """The model as its field writes it."""
    purpose: str
    example: Mapping[str, str]
    takes: frozenset[str]
    predictors: Predictors = Predictors.ONE
    methods: tuple[Method, ...] = ()
    """The default first."""
    parameters: tuple[Parameter, ...] = ()
    defaults: Mapping[str, object] = field(default_factory=dict)
    """For fields whose usual default does not suit."""
    leading: tuple[str, ...] = ()
    """Fields that belong on the first screen."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """By field, where this calculator has more to say than the field itself."""
    axis_labels: Mapping[str, str] = field(default_factory=dict)
    """By field, for data with no headings."""
    aliases: tuple[str, ...] = ()
    """Other names that people search for."""
    source: str = ""
    x_is_response: bool = False

    def in_model_order(self, items: Sequence[Item]) -> list[Item]:
        """Return things that go with x and then y as predictors and then response, or back."""
        return list(reversed(items) if self.x_is_response else items)

    def method_label(self, name: str) -> str:
        return next(method.label for method in self.methods if method.name == name)

    def method_takes(self, method: Method, field: str) -> bool:
        return field in method.adds or (field in self.takes and field not in method.refuses)


@dataclass(frozen=True, kw_only=True)
class Comparison(Calculator):
    """A calculator that ranks several models."""

    models: tuple[str, ...] = ()
    """The names of those that it always compares. Empty where the user chooses."""


DirectFit = Callable[[bool], Fit]
"""Gives the curve's least-squares fit, with profile intervals or without."""
Special = TypeVar("Special", bound="Model")
Procedure = Callable[["Model", Sample, Options, DirectFit], Fit]


@dataclass(frozen=True, kw_only=True)
class Model(Calculator):
    """A calculator that fits one model."""

    takes: frozenset[str] = CURVE
    formula: str = ""
    """In x, or x1 and x2, and the parameters' names. Enough by itself to fit a curve."""
    order: Order | None = None
    domain: Domain | None = None
    advice: str = Curve.advice
    """What to do when the data do not bound a parameter."""
    contains: tuple[str, ...] = ()
    """The names of the simpler models that are special cases of it, for F tests."""
    typical: Mapping[str, float] = field(default_factory=dict)
    """Values that give a curve like the example's."""
    fitter: CurveFitter = fit_curves
    """Finds the direct fits. A curve may know better than the general search where to look."""
    procedure: Procedure | None = None
    """For a curve that needs more than its direct fit, such as other methods beside it."""
    solver: Callable[[Sample, Options], Fit] | None = None
    """For a model that is not found by a search for its formula's parameters."""
    families: Mapping[str, DiscreteFamily] = field(default_factory=dict)
    """For yes/no outcomes or counts, the response's family under each method."""
    linear_predictor: LinearPredictor | None = None
    """For those, the terms that the data and the options give the model."""
    derived: tuple[Derived, ...] = ()
    quoted: tuple[str, ...] = ()
    """The parameters and derived quantities that sum up a fit. Empty for all the parameters."""
    potency: str = ""
    """For a dose-response model: the dose whose ratio between groups is their relative potency."""
    when_falling: Mapping[str, str] = field(default_factory=dict)
    """Words to replace in the symbols of a curve that falls."""
    is_drawn_by_level: bool = False
    """As a curve in x1 for each value of x2."""
    has_open_terms: bool = False
    """The data or the options add parameters to those declared."""
    is_classic: bool = False
    """Its page leads with α and β or their like, r, the standard error and the σ."""
    calibrates: bool = False
    averages_replicates: bool = False
    """Each row is one sample, however many readings it has."""
    asymptote: str = ""
    """The parameter to draw as one."""
    about_methods: str = ""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Formulas to start from, by name."""

    @cached_property
    def curve(self) -> Curve:
        names = tuple(parameter.name for parameter in self.parameters)
        bounds = {each.name: each.bounds for each in self.parameters if each.bounds != UNBOUNDED}
        labels = {each.name: each.symbol for each in self.parameters}
        expression = parse(self.formula, self.predictors.count or 1)
        return Curve(expression, names, self.advice, bounds, self.order, labels)

    def specialised(self, kind: type[Special], **changes: Any) -> Special:
        """Return this declaration as a subclass, for a model that the request or the data shape."""
        return kind(**{each.name: getattr(self, each.name) for each in fields(self)} | changes)

    @property
    def spellings(self) -> dict[str, str]:
        """Each parameter's name, by any symbol that it may be printed as."""
        falling = self._falling.parameters if self.when_falling else ()
        return {each.symbol: each.name for each in (*self.parameters, *falling)}

    def worded_for(self, *fits: Fit) -> "Model":
        """Return the declaration with the symbols that suit these fits: IC50, if all fall."""
        return self._falling if self.when_falling and all(map(_falls, fits)) else self

    def worded_if_falling(self, text: str) -> str:
        """Return the text with the words for a curve that falls."""
        for usual, falling in self.when_falling.items():
            text = text.replace(usual, falling)
        return text

    @cached_property
    def _falling(self) -> "Model":
        worded = self.worded_if_falling
        return replace(
            self,
            printed=worded(self.printed),
            parameters=tuple(replace(p, symbol=worded(p.symbol)) for p in self.parameters),
            derived=tuple(replace(each, symbol=worded(each.symbol)) for each in self.derived),
        )

    def components(self, fit: Fit) -> dict[str, Equation]:
        """Return the parts of the fitted curve that are drawn beside it, by their names."""
        return {}

    def symbol(self, name: str) -> str:
        """Return the printed symbol of a parameter or a derived quantity."""
        for quantities in (self.parameters, self.derived):
            for quantity in quantities:
                if quantity.name == name:
                    return quantity.symbol
        numbered = re.fullmatch(r"(alpha|beta)([\d_]*)", name)
        if numbered and self.predictors is not Predictors.AS_IN_FORMULA:
            return _GREEK[numbered[1]] + subscripted(numbered[2]).replace("_", "ˌ")
        return name

    def fit(self, sample: Sample, options: Options) -> Fit:
        """Return the fit to one sample, or raise the reason why it has none."""
        return accepted(self.fit_each([sample], options)[0])

    def fit_each(self, samples: Sequence[Sample], options: Options) -> list[Fit | InputError]:
        """Return each sample's fit, or the reason why it has none, which stops no other."""
        if not any(sample.weighting and sample.weighting.is_provisional for sample in samples):
            return self.fit_as_weighted(samples, options)
        roughly = partial(self.fit_as_weighted, options=replace(options, intervals=False))
        settled = settle_weights(roughly, samples)
        usable = [each for each in settled if isinstance(each, Sample)]
        fits = iter(self.fit_as_weighted(usable, options))
        return [next(fits) if isinstance(each, Sample) else each for each in settled]

    def fit_as_weighted(
        self, samples: Sequence[Sample], options: Options
    ) -> list[Fit | InputError]:
        """Return what `fit_each` does, with the weights that the samples hold now."""
        refusals = [attempt(self._check, sample, options) for sample in samples]
        usable = [each for each, refusal in zip(samples, refusals, strict=True) if not refusal]
        fits = iter(self._solve_each(usable, options))
        return [refusal or next(fits) for refusal in refusals]

    def _check(self, sample: Sample, options: Options) -> None:
        """Refuse a sample or a method that this model cannot take."""
        names = [method.name for method in self.methods]
        if options.method and options.method not in names:
            raise InputError("method", f"The methods here are {listing(names or ['one'], 9)}.")
        if self.domain:
            self.domain.check(sample)
        if not self.solver:
            free = len(free_names(self.curve.names, sample, options.fixed))
            # With two predictors, what is fixed may stand in for the spread of one.
            several = 1 if options.fixed else 2
            require_spread(sample, free if len(sample.predictors) == 1 else several)

    def _solve_each(self, samples: Sequence[Sample], options: Options) -> list[Fit | InputError]:
        if not samples:
            return []
        if self.solver:
            return [attempt(self.solver, sample, options) for sample in samples]
        batch = BatchedFits(self.fitter, self.curve, samples, options)
        if self.procedure is None:
            return list(batch.fits(intervals=True))
        return [
            attempt(self.procedure, self, sample, options, partial(batch.fit, index))
            for index, sample in enumerate(samples)
        ]


def _falls(fit: Fit) -> bool:
    x = fit.sample.predictors[0]
    first, last = fit.surface.values([np.array([x.min(), x.max()])])
    return bool(last < first)


@dataclass(frozen=True)
class Family:
    """The calculators that are listed together under one title."""

    name: str
    title: str
    members: tuple[Calculator, ...]
