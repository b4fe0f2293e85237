"""The library's models that can be ranked: their names, and which of their fits count."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches

import numpy as np

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..formula.evaluation import value_of
from ..formula.expression import Operation
from ..formula.structure import nodes
from ..messages import InputError, listing
from .catalogue import CALCULATORS, FAMILIES
from .declaration import Calculator, Model, Predictors

_EVERYDAY = (
    *("linear", "polynomial", "power", "exponential", "logarithmic", "hyperbolic"),
    *("michaelis-menten", "dose-response", "exponential-plateau", "logistic-growth"),
    *("gaussian", "sine"),
)
"""What is tried on one predictor, if no models are named."""

_VARIANTS: Mapping[str, Mapping[str, Mapping[str, str]]] = {
    "linear": {"Line": {}},
    "polynomial": {"Quadratic": {"degree": "2"}, "Cubic": {"degree": "3"}},
    "multiple": {
        "Main-effects model": {},
        "Interaction model": {"interactions": "on"},
        "Second-order model": {"interactions": "on", "squares": "on"},
    },
}
"""The titles and the fields of the calculators that are not ranked under their own title."""
_LEAST_SQUARES_IN_Y = ("direct", "v-nlls")
"""The method to rank, for a model that has several."""
_RANKED_AS_ANOTHER = ("plane", "peaks", "formula")
"""A plane is `multiple`, one or two peaks have their own models, and formulas their own field."""


@dataclass(frozen=True)
class CandidateModel:
    """One of the models to be compared."""

    model: Model
    title: str
    fields: Mapping[str, str]
    """The fields with which the model's own calculator gives the same fit."""

    @property
    def parameter_count(self) -> int:
        """The number of the model's parameters, which for a polynomial follows from its degree."""
        degree = self.fields.get("degree")
        return int(degree) + 1 if degree else len(self.model.parameters)

    def options(self, common: Options) -> Options:
        """Return the options that fit this candidate. A fit that is ranked needs no intervals."""
        method, degree = self.fields.get("method", ""), int(self.fields.get("degree", 1))
        squares = "squares" in self.fields
        return replace(common, method=method, degree=degree, squares=squares, intervals=False)

    def suits(self, predictors: int) -> bool:
        """Return whether the model takes that many predictors."""
        count = self.model.predictors.count
        return predictors == count if count else predictors > 1


def _is_comparable(calculator: Calculator) -> bool:
    """Return whether the calculator fits one model by least squares in y."""
    is_least_squares = isinstance(calculator, Model) and "y_error" in calculator.takes
    is_vertical = "x_error" not in calculator.takes
    return is_least_squares and is_vertical and calculator.name not in _RANKED_AS_ANOTHER


COMPARABLE = tuple(
    replace(family, members=members)
    for family in FAMILIES
    if (members := tuple(filter(_is_comparable, family.members)))
)


def _variants(model: Calculator) -> list[CandidateModel]:
    assert isinstance(model, Model)
    method = next((each.name for each in model.methods if each.name in _LEAST_SQUARES_IN_Y), "")
    variants = _VARIANTS.get(model.name, {model.title: {"method": method} if method else {}})
    return [CandidateModel(model, title, fields) for title, fields in variants.items()]


def _as_name(typed: str) -> str:
    return "-".join(typed.lower().replace("_", " ").split())


def _by_name() -> dict[str, list[CandidateModel]]:
    """Return the candidates that each name of a model or of a family stands for."""
    models = {each.name: _variants(each) for family in COMPARABLE for each in family.members}
    families = {
        family.name: [candidate for each in family.members for candidate in models[each.name]]
        for family in COMPARABLE
    }
    everything = [candidate for variants in models.values() for candidate in variants]
    # Of two models with one other name, the first in the catalogue has it.
    aliases = {
        _as_name(alias): [each]
        for each in reversed(everything)
        for alias in (each.title, *each.model.aliases)
    }
    others = {"plane": models["multiple"], "all": everything, "none": []}
    return aliases | models | families | others


_NAMED = _by_name()


def candidates_named(names: Sequence[str], predictors: int) -> list[CandidateModel]:
    """Return the models of these names and families, each once, in the order first named.

    With no names, return the usual ones for that many predictors. `all` keeps to those too.
    """
    found: dict[str, CandidateModel] = {}
    for typed in names or (_EVERYDAY if predictors == 1 else ["several"]):
        name = _as_name(typed)
        if name not in _NAMED:
            raise InputError("models", _unknown(name))
        is_wanted = bool(names) and name != "all"
        found |= {each.title: each for each in _NAMED[name] if is_wanted or each.suits(predictors)}
    return [*found.values()]


def predictors_needed(names: Sequence[str]) -> int:
    """Return the fewest predictors with which any of the named models can be fitted."""
    kinds = {each.model.predictors for each in candidates_named(names, 1)}
    return 2 if kinds and Predictors.ONE not in kinds else 1


def names_everything(names: Sequence[str]) -> bool:
    """Return whether the names ask for the whole library."""
    return "all" in map(_as_name, names)


def _unknown(name: str) -> str:
    """Return the refusal of a name that no candidate has."""
    if name in CALCULATORS:
        return f"{name} cannot be ranked: only least-squares fits of y itself can."
    close = get_close_matches(name[:40], _NAMED, 1)
    guess = f" Did you mean {close[0]}?" if close else ""
    families = listing([family.name for family in COMPARABLE], most=20)
    return f"There is no model or family called {name[:40]}.{guess} The families are {families}."


def broken_meaning(model: Model, fit: Fit) -> str:
    """Return why a library model's best fit is no longer that model, or nothing if it still is."""
    values = fit.values
    negative = [each.symbol for each in model.parameters if each.is_scale and values[each.name] < 0]
    if negative:
        return f"Its best fit has a negative {listing(negative)}, which has no meaning here."
    if lost := [each.symbol for each in model.parameters if values[each.name] in each.bounds]:
        return f"Its best fit has a vanishing {listing(lost)}, and so is no longer this model."
    if model.formula and len(fit.sample.predictors) == 1 and _has_pole(fit):
        return "Its best fit passes through infinity between the points."
    return next((note.message for note in fit.notes if note.code == "out_of_order"), "")


@np.errstate(all="ignore")
def _has_pole(fit: Fit) -> bool:
    """Return whether a divisor changes its sign from one end of the data to the other."""
    x, equation = fit.sample.predictors[0], fit.equations[0]
    ends = [np.array([x.min(), x.max()])]
    divisors = (
        value_of(node.right, equation.values, ends)
        for node in nodes(equation.expression)
        if isinstance(node, Operation) and node.operator == "/"
    )
    return any(divisor.min() < 0 < divisor.max() for divisor in divisors)
