"""An expression made ready for fitting: its linear parameters found, its derivatives taken."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import Mask
from ...formula.algebra import ZERO, substitute
from ...formula.derivatives import derivative
from ...formula.evaluation import Program
from ...formula.expression import Call, Expression, Number, Operation
from ...formula.structure import factors, nodes, symbols, terms, variables
from .edges import Edge, edges_of
from .scaling import Scaling, scaling_of

PERIODIC = ("sin", "cos", "tan")


@dataclass(frozen=True, eq=False)
class PreparedModel:
    """A formula compiled for the search, with all that its structure tells."""

    expression: Expression
    names: tuple[str, ...]
    """The free parameters, linear ones first. Arrays of values are in this order."""
    linear: int
    """How many can be solved for in closed form, given the others."""
    linear_parts: Program
    """What each linear parameter multiplies, then the part that none does."""
    gradient: Program
    """The derivative by each parameter, then the value."""
    value: Program
    terms: Program | None
    """What is added together, then the sum, where a search could make that cancel."""
    angles: tuple[Expression, ...]
    """The arguments of periodic functions whose frequency or phase is free."""
    phases: Mapping[str, Expression]
    """The parameters that only shift an angle, each with how fast it does."""
    divisors: Program | None
    """The sums whose zeros are poles that move with the parameters."""
    edges: tuple[Edge, ...]
    has_kinks: bool
    scaling: Scaling | None
    scaled_parts: Program
    """As `linear_parts` would be, with the scale for a parameter."""

    @property
    def nonlinear_names(self) -> tuple[str, ...]:
        return self.names[self.linear :]

    @cached_property
    def is_linear(self) -> Mask:
        return np.arange(len(self.names)) < self.linear

    @cached_property
    def is_phase(self) -> Mask:
        return np.array([name in self.phases for name in self.names])


def prepare_with_fixed(
    expression: Expression, free: tuple[str, ...], fixed: Mapping[str, float]
) -> PreparedModel:
    """Return the formula prepared with the fixed parameters replaced by their values."""
    constants = {name: Number(value) for name, value in fixed.items()}
    return prepare(substitute(expression, constants), free)


@lru_cache(maxsize=256)
def prepare(expression: Expression, free: tuple[str, ...]) -> PreparedModel:
    """Return the formula prepared for a search for the `free` parameters."""
    slopes = {name: derivative(expression, name) for name in free}
    linear = _linear_names(expression, slopes)
    names = (*linear, *(name for name in free if name not in linear))
    angles = {
        node.argument: None
        for node in nodes(expression)
        if isinstance(node, Call) and node.function in PERIODIC and _is_adjustable(node)
    }
    rates = [(name, derivative(angle, name)) for angle in angles for name in symbols(angle)]
    divisors = {
        factor: None
        for node in nodes(expression)
        for factor, power in factors(node)
        if power < 0 and len(terms(factor)) > 1 and _is_adjustable(factor)
    }
    added = [term for term, _ in terms(expression)]
    gradient = Program([*(slopes[name] for name in names), expression], names)
    predictors = 1 + max(variables(expression), default=0)
    return PreparedModel(
        expression,
        names,
        len(linear),
        Program([*(slopes[name] for name in linear), _without(expression, linear)], names),
        gradient,
        Program([expression], names),
        Program([*added, expression], names)
        if added[1:] and 0 < len(linear) < len(names)
        else None,
        tuple(angles),
        {name: rate for name, rate in rates if not variables(rate) and name not in symbols(rate)},
        Program(list(divisors), names) if divisors else None,
        edges_of(expression),
        any(map(_is_kink, nodes(expression))),
        None if linear else scaling_of(gradient, len(names), predictors),
        Program([expression, ZERO], names),
    )


def _linear_names(expression: Expression, slopes: dict[str, Expression]) -> list[str]:
    """Return parameters that are linear together, preferring a set that carries y's scale.

    In a(x + b) either is linear, but not both.
    """
    involved = {name: set(symbols(slope)) for name, slope in slopes.items()}
    jumps = [n for n in nodes(expression) if isinstance(n, Call) and n.function in ("sign", "step")]
    placing = {name for jump in jumps for name in symbols(jump)}  # these have no slope to show it
    singly = [name for name in slopes if name not in involved[name] | placing]
    choices: list[list[str]] = [[]]
    for first in singly:
        chosen = {first}
        for name in singly:
            if not involved[name] & chosen:
                chosen.add(name)
        choices.append([name for name in singly if name in chosen])
    unique = {tuple(choice): choice for choice in choices}.values()
    return max(unique, key=lambda names: (_without(expression, names) == ZERO, len(names)))


def _is_kink(node: Expression) -> bool:
    match node:
        case Operation("min" | "max") | Call("abs" | "sign" | "step"):
            return _is_adjustable(node)
    return False


def _is_adjustable(node: Expression) -> bool:
    return bool(symbols(node) and variables(node))


def _without(expression: Expression, names: list[str]) -> Expression:
    return substitute(expression, dict.fromkeys(names, ZERO))
