"""Find angles that go into sin, cos or tan as they are, and turn degrees into radians."""

import re
from collections.abc import Collection
from typing import TypeGuard

import numpy as np

from ..arrays import Floats
from ..messages import Note
from .derivatives import derivative
from .evaluation import value_of
from .expression import Call, Expression, Negation, Number, Operation, Pi, Variable
from .structure import nodes, symbols, variables

_CIRCULAR = ("sin", "cos", "tan")
_DEGREES = re.compile(r"(?:[°º]|(?<![a-z])deg(?:rees?|s)?(?![a-z]))(?![\s_]*[cfk])", re.IGNORECASE)
_RADIANS = re.compile(r"(?<![a-z])rad(?:ians?)?(?![a-z])", re.IGNORECASE)


def with_radians(
    expression: Expression, index: int, label: str, values: Floats
) -> tuple[Expression, tuple[Note, ...]]:
    """Convert a variable whose label says degrees, and warn of one that only looks so."""
    calls = [node for node in nodes(expression) if _takes_angle(node, index)]
    if calls and _DEGREES.search(label):
        message = (
            f"“{label}” is in degrees, so it was converted for {calls[0].function}. "
            "Any angle added to it is in degrees too."
        )
        return _converted(expression, calls), (Note("degrees", message),)
    if calls and not _RADIANS.search(label) and _looks_like_degrees(values):
        function = calls[0].function
        message = (
            f"{function} takes radians, and the values of {label} look like degrees. "
            f"If they are, write {function}(radians(…))."
        )
        return expression, (Note("degrees", message, "warning"),)
    return expression, ()


def _takes_angle(node: Expression, index: int) -> TypeGuard[Call]:
    """Not where a parameter scales the angle, or where the user has converted it."""
    if not (isinstance(node, Call) and node.function in _CIRCULAR):
        return False
    slope = derivative(node.argument, Variable(index))
    if symbols(slope) or variables(slope) or Pi() in nodes(node.argument):
        return False
    with np.errstate(all="ignore"):
        quarters = 4 * abs(float(value_of(slope, {}, ())))
    return quarters > 0 and quarters.is_integer()


def _looks_like_degrees(values: Floats) -> bool:
    largest = np.abs(values).max()
    if not 15 <= largest <= 720:
        return False
    return bool(largest >= 90 or np.ptp(values) >= 2 * (len(np.unique(values)) - 1))


def _converted(node: Expression, calls: Collection[Expression]) -> Expression:
    match node:
        case Call(function, argument) if node in calls:
            return Call(function, Operation("/", Operation("*", argument, Pi()), Number(180)))
        case Call(function, argument):
            return Call(function, _converted(argument, calls))
        case Negation(operand):
            return Negation(_converted(operand, calls))
        case Operation(operator, left, right):
            return Operation(operator, _converted(left, calls), _converted(right, calls))
    return node
