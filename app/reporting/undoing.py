"""Solve a simple transform for its variable, so that a copied equation gives y itself."""

from ..formula.expression import Call, Expression, Negation, Number, Operation, Variable
from ..formula.structure import variables


def undone(transform: Expression, value: Expression) -> Expression | None:
    """What transforms to `value`. None where there may be two answers, or no formula."""
    match transform:
        case Variable():
            return value
        case Negation(inner):
            return undone(inner, Negation(value))
        case Call(function, inner) if before := _before_call(function, value):
            return undone(inner, before)
        case Operation(operator, inner, other) if not variables(other):
            before = _left_operand(operator, other, value)
            return before and undone(inner, before)
        case Operation(operator, other, inner) if not variables(other):
            before = _right_operand(operator, other, value)
            return before and undone(inner, before)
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


def _left_operand(operator: str, right: Expression, value: Expression) -> Expression | None:
    inverses: dict[str, Expression] = {
        "+": Operation("-", value, right),
        "-": Operation("+", value, right),
        "*": Operation("/", value, right),
        "/": Operation("*", value, right),
    }
    return inverses.get(operator)


def _right_operand(operator: str, left: Expression, value: Expression) -> Expression | None:
    inverses: dict[str, Expression] = {
        "+": Operation("-", value, left),
        "-": Operation("-", left, value),
        "*": Operation("/", value, left),
        "/": Operation("/", left, value),
    }
    return inverses.get(operator)
