"""The models that can be ranked on one set of data, and how a request names them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ..fitting.options import Options
from ..messages import InputError, listing
from .catalogue import CALCULATORS, FAMILIES
from .declaration import Calculator, Model, Predictors

DEFAULT = (
    "linear",
    "polynomial",
    "power",
    "exponential",
    "logarithmic",
    "hyperbolic",
    "michaelis-menten",
    "dose-response",
)
_DEGREES = {2: "Quadratic", 3: "Cubic"}
_IN_Y = ("direct", "v-nlls")
"""The methods that are least squares in y, for models that have others."""


@dataclass(frozen=True, kw_only=True)
class Entrant:
    model: Model
    title: str
    degree: int | None = None
    formula: str = ""
    """As typed. Empty for a built-in model."""

    @property
    def calculator(self) -> str:
        return self.model.name

    @property
    def method(self) -> str:
        """What to ask that calculator for, to get the same numbers. Empty for its default."""
        return next((each.name for each in self.model.methods if each.name in _IN_Y), "")

    @property
    def fields(self) -> dict[str, str]:
        """Those that open this fit in its own calculator."""
        given = {"method": self.method, "degree": self.degree, "formula": self.formula}
        return {name: str(value) for name, value in given.items() if value}

    @property
    def parameter_count(self) -> int:
        return self.degree + 1 if self.degree else len(self.model.parameters)

    def options(self, confidence: float) -> Options:
        return Options(self.method, confidence, degree=self.degree or 1, intervals=False)


def _is_comparable(calculator: Calculator) -> bool:
    """Least squares in y, on one predictor."""
    is_least_squares = isinstance(calculator, Model) and "y_error" in calculator.takes
    is_vertical = "x_error" not in calculator.takes
    return (
        is_least_squares
        and is_vertical
        and "count" not in calculator.takes
        and calculator.predictors is Predictors.ONE
    )


COMPARABLE = tuple(
    replace(family, members=members)
    for family in FAMILIES
    if (members := tuple(filter(_is_comparable, family.members)))
)


def _entrants(model: Calculator) -> list[Entrant]:
    assert isinstance(model, Model)
    if "degree" in model.takes:
        return [Entrant(model=model, title=title, degree=k) for k, title in _DEGREES.items()]
    return [Entrant(model=model, title="Line" if model.name == "linear" else model.title)]


def _as_name(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())


def _by_name() -> dict[str, list[Entrant]]:
    models = {each.name: _entrants(each) for family in COMPARABLE for each in family.members}
    families = {
        family.name: [entrant for each in family.members for entrant in models[each.name]]
        for family in COMPARABLE
    }
    everything = [entrant for entrants in models.values() for entrant in entrants]
    # Of two models with one other name, the first in the catalogue has it.
    aliases = {
        _as_name(alias): [each]
        for each in reversed(everything)
        for alias in (each.title, *each.model.aliases)
    }
    return {**aliases, **models, **families, "all": everything, "none": []}


_NAMED = _by_name()


def entrants_named(names: Sequence[str]) -> list[Entrant]:
    """Models, families, all or none. Each entrant comes once, in the order first named."""
    found: dict[str, Entrant] = {}
    for typed in names or DEFAULT:
        name = _as_name(typed)
        if name not in _NAMED:
            raise InputError("models", _unknown(name))
        found |= {entrant.title: entrant for entrant in _NAMED[name]}
    return [*found.values()]


def _unknown(name: str) -> str:
    if name in CALCULATORS:
        return f"{name} cannot be ranked: only least-squares fits of y to one x can."
    close = get_close_matches(name[:40], _NAMED, 1)
    guess = f" Did you mean {close[0]}?" if close else ""
    families = listing([family.name for family in COMPARABLE], most=20)
    return f"There is no model or family called {name[:40]}.{guess} The families are {families}."
