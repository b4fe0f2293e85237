"""Solve a simple transform for its variable, so that a copied equation gives y itself."""

from typing import Literal

from ..formula.expression import Call, Expression, Negation, Number, Operation, Variable
from ..formula.structure import variables

_OPPOSITES: dict[str, Literal["+", "-", "*", "/"]] = {"+": "-", "-": "+", "*": "/", "/": "*"}


def inverted(transform: Expression, value: Expression) -> Expression | None:
    """Return what transforms to `value`, or None if there is no single formula for it."""
    match transform:
        case Variable():
            return value
        case Negation(inner):
            return inverted(inner, Negation(value))
        case Call(function, inner) if before := _before_call(function, value):
            return inverted(inner, before)
        case Operation(operator, inner, other) if operator in _OPPOSITES and not variables(other):
            return inverted(inner, Operation(_OPPOSITES[operator], value, other))
        case Operation("+" | "*" as operator, other, inner) if not variables(other):
            return inverted(inner, Operation(_OPPOSITES[operator], value, other))
        case Operation("-" | "/" as operator, other, inner) if not variables(other):
            return inverted(inner, Operation(operator, other, value))
    return None


def _before_call(function: str, value: Expression) -> Expression | None:
    inverses: dict[str, Expression] = {
        "ln": Call("exp", value),
        "exp": Call("ln", value),
        "log10": Operation("^", Number(10), value),
        "log2": Operation("^", Number(2), value),
        "sqrt": Operation("^", value, Number(2)),
    }
    return inverses.get(function)
