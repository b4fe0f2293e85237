"""Ways to take an expression apart."""

from collections import Counter
from collections.abc import Callable, Iterator

from .expression import Call, Expression, Indicator, Negation, Number, Operation, Symbol, Variable

MOST_POWER = 20
"""This is the highest degree of a polynomial. A higher power is taken as one factor."""


def children(node: Expression) -> tuple[Expression, ...]:
    """Return the operands of a node, which a number or a name does not have."""
    if isinstance(node, Operation):
        return node.left, node.right
    if isinstance(node, Negation):
        return (node.operand,)
    return (node.argument,) if isinstance(node, Call) else ()


def with_children(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """Return the node with each of its operands changed, and nothing simplified."""
    match node:
        case Negation(operand):
            return Negation(change(operand))
        case Operation(operator, left, right):
            return Operation(operator, change(left), change(right))
        case Call(function, argument):
            return Call(function, change(argument))
    return node


def nodes(expression: Expression) -> Iterator[Expression]:
    """Yield the nodes from left to right. A subtree that is shared is visited once."""
    waiting, seen = [expression], set()
    while waiting:
        node = waiting.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            waiting += children(node)[::-1]


def symbols(expression: Expression) -> tuple[str, ...]:
    """Return the names of the parameters, in order of first appearance."""
    return tuple({node.name: None for node in nodes(expression) if isinstance(node, Symbol)})


def variables(expression: Expression) -> set[int]:
    """Return the indexes of the predictors that the expression uses."""
    return {node.index for node in nodes(expression) if isinstance(node, Variable | Indicator)}


def terms(node: Expression, sign: float = 1) -> list[tuple[Expression, float]]:
    """Return the terms of a sum, each with its sign."""
    match node:
        case Operation("+" | "-" as operator, left, right):
            return terms(left, sign) + terms(right, sign if operator == "+" else -sign)
        case Negation(operand):
            return terms(operand, -sign)
    return [(node, sign)]


def factors(node: Expression, power: float = 1) -> list[tuple[Expression, float]]:
    """Return the factors of a product, each with the constant power that it is raised to."""
    match node:
        case Operation("*" | "/" as operator, left, right):
            return factors(left, power) + factors(right, power if operator == "*" else -power)
        case Negation(operand) if power % 1 == 0:
            return [(Number(-1), power), *factors(operand, power)]
        case Operation("^", base, Number(exponent)) if exponent:
            return factors(base, power * exponent)
        case Call("sqrt", argument):
            return factors(argument, power / 2)
    return [(node, power)]


def whole_powers(node: Expression) -> Counter[Expression]:
    """Return how often each factor occurs. Unlike `factors`, this splits no root or divisor."""
    match node:
        case Operation("*", left, right):
            return whole_powers(left) + whole_powers(right)
        case Operation("/", left, right) if variables(left) and not variables(right):
            return whole_powers(left) + Counter([Operation("/", Number(1), right)])
        case Negation(operand):
            return whole_powers(operand) + Counter([Number(-1)])
        case Operation("^", base, Number(exponent)) if exponent in range(1, MOST_POWER + 1):
            return Counter({part: n * int(exponent) for part, n in whole_powers(base).items()})
    return Counter([node])
