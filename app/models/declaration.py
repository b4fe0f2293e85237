"""What it takes to declare a model. Its form, page, API entry and tests follow from this."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from math import inf

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.sample import Sample
from ..formula.parser import parse
from ..messages import InputError, listing
from ..solvers.nonlinear.curve import Curve
from ..solvers.nonlinear.solver import fit_curve
from ..typography import subscripted

# The request's fields that only some calculators can honour.
Y_ERRORS = frozenset({"y_error", "y_error_column", "errors"})
X_ERRORS = frozenset({"x_error", "x_error_column", "errors"})
WEIGHTS = Y_ERRORS | {"weights"}
INVERSE = frozenset({"predict_y", "replicates", "unknowns"})
GROUPS = frozenset({"group", "group_column", "y_as"})
TRANSFORMS = frozenset({"x_transform", "y_transform"})
ANY_FIT = frozenset({"predict_x", "derive"})
ONE_PREDICTOR = ANY_FIT | INVERSE | GROUPS | TRANSFORMS
LEAST_SQUARES = WEIGHTS | {"fixed", "standard_errors"}
LINEAR = ONE_PREDICTOR | LEAST_SQUARES | {"share"}
CURVE = LINEAR | {"bounds"}
SURFACE = ANY_FIT | LEAST_SQUARES | {"y_transform", "azimuth"}

_GREEK = {"alpha": "α", "beta": "β"}


class Predictors(Enum):
    ONE = auto()
    TWO = auto()
    ANY = auto()
    AS_IN_FORMULA = auto()

    @property
    def count(self) -> int | None:
        """None where the user decides."""
        return {Predictors.ONE: 1, Predictors.TWO: 2}.get(self)


@dataclass(frozen=True)
class Parameter:
    name: str
    symbol: str
    meaning: str = ""
    bounds: tuple[float, float] = (-inf, inf)
    is_scale: bool = False
    """Positive in any sound fit, though not bounded."""

    @property
    def has_ratio(self) -> bool:
        """Whether groups are compared by its ratio as well as its difference."""
        return self.is_scale or self.bounds[0] >= 0


@dataclass(frozen=True)
class Derived:
    """A quantity that people quote, as a formula in the parameters."""

    name: str
    formula: str
    symbol: str
    meaning: str = ""
    is_positive: bool = False


@dataclass(frozen=True)
class Method:
    name: str
    label: str
    adds: frozenset[str] = frozenset()
    """Fields that this method takes, and the calculator's others may not."""
    refuses: frozenset[str] = frozenset()
    """Fields of the calculator that this method cannot honour."""


@dataclass(frozen=True, kw_only=True)
class Calculator:
    """Anything with a form and an address."""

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

    def method_takes(self, method: Method, field: str) -> bool:
        return field in method.adds or (field in self.takes and field not in method.refuses)


@dataclass(frozen=True, kw_only=True)
class Model(Calculator):
    takes: frozenset[str] = CURVE
    formula: str = ""
    """In x, or x1 and x2, and the parameters' names. Enough by itself to fit a curve."""
    solver: Callable[[Sample, Options], Fit] | None = None
    """For a model with methods of its own."""
    derived: tuple[Derived, ...] = ()
    has_open_terms: bool = False
    """The data or the options add parameters to those declared."""
    is_classic: bool = False
    """Its page leads with α and β or their like, r, the standard error and the σ."""
    is_sideways: bool = False
    """With x as the response."""
    calibrates: bool = False
    asymptote: str = ""
    """The parameter to draw as one."""
    about_methods: str = ""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Formulas to start from, by name."""

    @cached_property
    def curve(self) -> Curve:
        names = tuple(parameter.name for parameter in self.parameters)
        return Curve(parse(self.formula, self.predictors.count or 1), names)

    def symbol(self, name: str) -> str:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter.symbol
        numbered = re.fullmatch(r"(alpha|beta)([\d_]*)", name)
        if numbered and self.predictors is not Predictors.AS_IN_FORMULA:
            return _GREEK[numbered[1]] + subscripted(numbered[2]).replace("_", "ˌ")
        return name

    def fit(self, sample: Sample, options: Options) -> Fit:
        names = [method.name for method in self.methods]
        if options.method and options.method not in names:
            raise InputError("method", f"The methods here are {listing(names or ['one'], 9)}.")
        if self.solver:
            return self.solver(sample, options)
        return fit_curve(self.curve, sample, options)

    def fit_each(self, samples: Sequence[Sample], options: Options) -> list[Fit | InputError]:
        """A sample that cannot be fitted gives its reason, and stops no other."""
        fits: list[Fit | InputError] = []
        for sample in samples:
            try:
                fits.append(self.fit(sample, options))
            except InputError as refusal:
                fits.append(refusal)
        return fits


@dataclass(frozen=True)
class Family:
    name: str
    title: str
    members: tuple[Calculator, ...]
