"""Recognise a formula that is linear in its parameters."""

from .algebra import ZERO, substitute
from .derivatives import derivative
from .expression import Expression, Negation, Operation, Symbol
from .structure import symbols


def linear_parts(expression: Expression) -> tuple[dict[str, Expression], Expression] | None:
    """Return what each parameter multiplies and what is left, or None if it is not linear."""
    if not _is_linear(expression):
        return None
    names = symbols(expression)
    zeros = dict.fromkeys(names, ZERO)
    slopes = {name: substitute(derivative(expression, name), zeros) for name in names}
    return slopes, substitute(expression, zeros)


def _is_linear(node: Expression) -> bool:
    match node:
        case Negation(operand):
            return _is_linear(operand)
        case Operation("+" | "-", left, right):
            return _is_linear(left) and _is_linear(right)
        case Operation("*" | "/", left, right) if not symbols(right):
            return _is_linear(left)
        case Operation("*", left, right) if not symbols(left):
            return _is_linear(right)
    return isinstance(node, Symbol) or not symbols(node)
