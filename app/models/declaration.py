"""What it takes to declare a model. Its form, page, API entry and tests follow from this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from enum import Enum, auto
from functools import cache, cached_property, partial
from typing import Any, TypeVar

import numpy as np

from ..fitting.fit import Fit
from ..fitting.glm import GlmFamily
from ..fitting.options import Options
from ..fitting.refusals import Fault, accepted, attempt
from ..fitting.requirements import free_names, require_spread
from ..fitting.reweighting import settle_weights
from ..fitting.sample import Sample
from ..fitting.solution import POSITIVE, UNBOUNDED, Interval
from ..formula.expression import Equation
from ..formula.parser import parse
from ..messages import InputError, listing
from ..solvers.likelihood.solver import LinearPredictor
from ..solvers.nonlinear.curve import Curve, Order
from ..solvers.nonlinear.solver import CurveFitter, fit_curves
from ..typography import subscripted
from .batch import Outcomes, fit_remaining
from .domain import Domain

# The request's fields that only some calculators can honour.
Y_ERRORS = frozenset({"y_error", "y_error_column", "errors"})
X_ERRORS = frozenset({"x_error", "x_error_column", "errors"})
WEIGHTS = Y_ERRORS | {"weights"}
_UNKNOWN_ROLES = frozenset({"unknown_name_column", "unknown_columns", "dilution_column"})
INVERSE = _UNKNOWN_ROLES | {"predict_y", "replicates", "unknowns", "unknown_rows"}
GROUPS = frozenset({"group", "group_column"})
TRANSFORMS = frozenset({"x_transform", "y_transform"})
ANY_FIT = frozenset({"predict_x", "derive"})
ONE_PREDICTOR = ANY_FIT | INVERSE | GROUPS | TRANSFORMS
SUBJECTS = frozenset({"subject", "subject_column"})
OTHER_ERRORS = SUBJECTS | {"standard_errors"}
_LEAST_SQUARES = WEIGHTS | OTHER_ERRORS | {"fixed"}
LINEAR = ONE_PREDICTOR | _LEAST_SQUARES | {"share", "reference"}
CURVE = LINEAR | {"bounds"}
SURFACE = ANY_FIT | _LEAST_SQUARES | {"y_transform", "azimuth"}

Item = TypeVar("Item")
Special = TypeVar("Special", bound="Model")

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
    bounds: Interval = UNBOUNDED
    is_scale: bool = False
    """Whether it is positive in any sound fit, though the search does not bound it."""
    is_factor: bool = False
    """Whether it multiplies the whole curve, and may have either sign."""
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
    """Return a parameter that the search keeps at 0 or above."""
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
    """The unit, written as for a `Parameter`."""
    requires: Callable[[Fit], bool] | None = None
    """This returns whether a fit gives the quantity its meaning. If not, it has no value."""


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
    """The first is the default."""
    parameters: tuple[Parameter, ...] = ()
    defaults: Mapping[str, object] = field(default_factory=dict)
    """The defaults of the fields whose usual ones do not suit."""
    leading: tuple[str, ...] = ()
    """Fields that belong on the first screen."""
    hints: Mapping[str, str] = field(default_factory=dict)
    """The hints of the fields about which this calculator has more to say."""
    axis_labels: Mapping[str, str] = field(default_factory=dict)
    """The label of each field's axis, for data with no headings."""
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
        """Return whether the calculator honours a field when it fits by this method."""
        return field in method.adds or (field in self.takes and field not in method.refuses)


@dataclass(frozen=True, kw_only=True)
class Comparison(Calculator):
    """A calculator that ranks several models."""

    models: tuple[str, ...] = ()
    """The names of those that it always compares. Empty where the user chooses."""


@dataclass(frozen=True)
class FitTask:
    """What a model's procedure is given: one sample, and the curve to fit to it."""

    model: "Model"
    curve: Curve
    sample: Sample
    options: Options
    batch: Callable[[bool], Sequence[Fit | InputError]]
    """Gives the direct fits of all the samples of its batch, with profile intervals or without."""
    index: int

    def direct_fit(self, *, intervals: bool = True) -> Fit:
        """Return the curve's least-squares fit in y, or raise the reason why it has none."""
        return accepted(self.batch(intervals and self.options.intervals)[self.index])


@dataclass(frozen=True, kw_only=True)
class Model(Calculator):
    """A calculator that fits one model."""

    takes: frozenset[str] = CURVE
    formula: str = ""
    """It is in x, or x1 and x2, and the parameters' names, and is enough to fit a curve."""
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
    procedure: Callable[[FitTask], Fit] | None = None
    """Fits a curve that needs more than its direct fit, such as other methods beside it."""
    solver: Callable[[Sample, Options], Fit] | None = None
    """Fits a model that is not found by a search for its formula's parameters."""
    families: Mapping[str, GlmFamily] = field(default_factory=dict)
    """The response's family under each method, if it is a yes/no outcome or a count."""
    linear_predictor: LinearPredictor | None = None
    """The terms that the data and the options give such a model."""
    derived: tuple[Derived, ...] = ()
    quoted: tuple[str, ...] = ()
    """The parameters and derived quantities that sum up a fit. Empty for all the parameters."""
    potency: str = ""
    """The dose whose ratio between groups is their relative potency, in a dose-response model."""
    is_drawn_by_level: bool = False
    """Whether it is drawn as a curve in x1 for each value of x2."""
    has_open_terms: bool = False
    """Whether the data or the options add parameters to those declared."""
    is_classic: bool = False
    """Whether its page leads with α and β or their like, r, the standard error and the σ."""
    calibrates: bool = False
    """Whether its results include the limits of detection and quantitation."""
    averages_replicates: bool = False
    """Whether the replicates of a row count as one observation."""
    asymptote: str = ""
    """The parameter to draw as a level that the curve approaches."""
    about_methods: str = ""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Formulas to start from, by name."""

    @cached_property
    def curve(self) -> Curve:
        """The formula and what is known of its parameters, as the solver takes them."""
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
        parameters = (*self.parameters, *self.worded_for().parameters)
        return {each.symbol: each.name for each in parameters}

    def worded_for(self, *fits: Fit) -> "Model":
        """Return the declaration with the symbols that suit these fits: IC50, if all fall."""
        return self._inhibitory if self.potency == "ec50" and all(map(_falls, fits)) else self

    @cached_property
    def _inhibitory(self) -> "Model":
        return replace(
            self,
            printed=as_inhibitory(self.printed),
            parameters=tuple(replace(p, symbol=as_inhibitory(p.symbol)) for p in self.parameters),
            derived=tuple(replace(d, symbol=as_inhibitory(d.symbol)) for d in self.derived),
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

    def fit_each(self, samples: Sequence[Sample], options: Options) -> Outcomes:
        """Return each sample's fit, or the reason why it has none, which stops no other."""
        if not any(sample.weighting and sample.weighting.is_provisional for sample in samples):
            return self.fit_as_weighted(samples, options)
        roughly = partial(self.fit_as_weighted, options=replace(options, intervals=False))
        settled = settle_weights(roughly, samples)
        return fit_remaining(partial(self.fit_as_weighted, options=options), settled)

    def fit_as_weighted(self, samples: Sequence[Sample], options: Options) -> Outcomes:
        """Return what `fit_each` does, with the weights that the samples hold now."""
        checked = [attempt(self._checked, sample, options) for sample in samples]
        return fit_remaining(partial(self._solve_each, options=options), checked)

    def tasks(self, curve: Curve, samples: Sequence[Sample], options: Options) -> list[FitTask]:
        """Return a task for each sample. All their direct fits are made when one is asked for."""

        @cache
        def batch(intervals: bool) -> Sequence[Fit | InputError]:
            return self.fitter(curve, samples, replace(options, intervals=intervals))

        return [FitTask(self, curve, each, options, batch, i) for i, each in enumerate(samples)]

    def _checked(self, sample: Sample, options: Options) -> Sample:
        """Return the sample, or refuse it or the method if this model cannot take them."""
        names = [method.name for method in self.methods]
        if options.method and options.method not in names:
            raise InputError(Fault.METHOD, f"The methods here are {listing(names or ['one'], 9)}.")
        if self.domain:
            self.domain.check(sample)
        if not self.solver:
            free = len(free_names(self.curve.names, sample, options.fixed))
            # With two predictors, what is fixed may stand in for the spread of one.
            several = 1 if options.fixed else 2
            require_spread(sample, free if len(sample.predictors) == 1 else several)
        return sample

    def _solve_each(self, samples: Sequence[Sample], options: Options) -> Outcomes:
        if self.solver:
            return [attempt(self.solver, sample, options) for sample in samples]
        if self.procedure is None:
            return list(self.fitter(self.curve, samples, options))
        return [attempt(self.procedure, task) for task in self.tasks(self.curve, samples, options)]


def as_inhibitory(text: str) -> str:
    """Return the text in the words for a response that falls with the dose: IC50 for EC50."""
    return text.replace("EC", "IC")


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
