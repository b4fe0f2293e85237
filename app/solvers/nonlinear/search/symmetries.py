"""What a formula's structure and names say about sets of values that may give one curve."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations

import numpy as np

from ....arrays import Floats
from ....formula.derivatives import derivative
from ....formula.expression import Symbol
from ....formula.structure import factors, symbols, terms, variables
from ..model import PreparedModel

_OPPOSITES = (
    ("top", "bottom|bot|base|baseline"),
    ("max|maximum", "min|minimum"),
    ("upper", "lower"),
    ("high|hi", "low|lo"),
)
_RATES = (("fast", "slow"), ("a|abs", "e|el|elim"))
"""As the endings of rate constants: k_fast above k_slow, and ka above ke."""


@dataclass(frozen=True)
class Symmetries:
    """The ways in which a formula's values may change, and which of them a reader expects."""

    flips: list[Floats]
    """Signs to multiply by, with up to three in one term changed."""
    named_orders: list[tuple[int, int]]
    """Pairs whose names say that the first is the greater."""
    sign_costs: Floats
    """How much it matters that each is positive."""


@lru_cache(maxsize=64)
def symmetries_of(model: PreparedModel) -> Symmetries:
    """Return the changes of sign to try for a formula, and what its names say of order."""
    flips = {
        flipped: None
        for term, _ in terms(model.expression)
        for count in (1, 2, 3)
        for flipped in combinations([n for n in model.nonlinear_names if n in symbols(term)], count)
    }
    return Symmetries(
        [np.where(np.isin(model.names, flipped), -1.0, 1.0) for flipped in flips],
        [
            (first, second)
            for (first, greater), (second, lesser) in permutations(enumerate(model.names), 2)
            if _is_named_above(greater, lesser)
        ],
        np.array([_sign_cost(model, name) for name in model.names], float),
    )


def _sign_cost(model: PreparedModel, name: str) -> float:
    """Return how much a negative value would puzzle a reader. Only the order of the costs counts.

    A frequency, or a width that divides a height, comes first; then an amplitude; then a rate.
    """
    if name in model.phases:
        return 0
    if name not in model.nonlinear_names:
        return 1e4 if variables(derivative(model.expression, name)) else 1
    is_frequency = any(name in symbols(angle) for angle in model.angles)
    is_width = any(
        factor == Symbol(name) and power < 0
        for term, _ in terms(model.expression)
        for factor, power in factors(term)
    )
    return 1e6 if is_frequency or is_width else 100


def _is_named_above(greater: str, lesser: str) -> bool:
    """Return whether the names are opposites such as Top and Bottom, or y_max and y_min."""
    both = f"{greater} {lesser}".lower()
    patterns = [rf"(\w*)(?:{above})(\w*) \1(?:{below})\2" for above, below in _OPPOSITES]
    patterns += [rf"(k_?)(?:{above}) \1(?:{below})" for above, below in _RATES]
    return any(re.fullmatch(pattern, both) for pattern in patterns)
