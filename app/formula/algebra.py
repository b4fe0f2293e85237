"""Build expressions, leaving out the zeros and ones that would only cost time."""

from collections.abc import Mapping, Sequence
from functools import partial

from .expression import Call, Expression, Negation, Number, Operation, Symbol, Variable
from .structure import with_children

ZERO, ONE = Number(0), Number(1)


def negate(operand: Expression) -> Expression:
    """Return −operand, folded into a number or an earlier negation."""
    if isinstance(operand, Number):
        return Number(-operand.value)
    return operand.operand if isinstance(operand, Negation) else Negation(operand)


def add(left: Expression, right: Expression) -> Expression:
    """Return left + right, without a term that is 0."""
    if ZERO in (left, right):
        return right if left == ZERO else left
    return Operation("+", left, right)


def subtract(left: Expression, right: Expression) -> Expression:
    """Return left − right, without a term that is 0."""
    if ZERO in (left, right):
        return negate(right) if left == ZERO else left
    return Operation("-", left, right)


def multiply(left: Expression, right: Expression) -> Expression:
    """Return left · right, which is simplified if a factor is 0 or 1."""
    if ZERO in (left, right):
        return ZERO
    if ONE in (left, right):
        return right if left == ONE else left
    return Operation("*", left, right)


def divide(left: Expression, right: Expression) -> Expression:
    """Return left / right, or just left if that is 0 or the divisor is 1."""
    return left if left == ZERO or right == ONE else Operation("/", left, right)


def power(base: Expression, exponent: Expression) -> Expression:
    """Return base ^ exponent, or just the base if the exponent is 1."""
    return base if exponent == ONE else Operation("^", base, exponent)


_BUILDERS = {"+": add, "-": subtract, "*": multiply, "/": divide, "^": power}


def substitute(
    node: Expression, values: Mapping[str, Expression], variables: Sequence[Expression] = ()
) -> Expression:
    """Return the node with `values` for its parameters, and any `variables` for its variables."""
    match node:
        case Variable(index) if variables:
            return variables[index]
        case Symbol(name) if name in values:
            return values[name]
        case Negation(operand):
            return negate(substitute(operand, values, variables))
        case Operation(operator, left, right):
            build = _BUILDERS.get(operator) or partial(Operation, operator)
            return build(substitute(left, values, variables), substitute(right, values, variables))
        case Call(function, argument):
            return Call(function, substitute(argument, values, variables))
    return node


def replaced(node: Expression, parts: Mapping[Expression, Expression]) -> Expression:
    """Return the node with whole subtrees exchanged, and nothing simplified."""
    return parts[node] if node in parts else with_children(node, lambda each: replaced(each, parts))
