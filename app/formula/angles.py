"""Find angles that go into sin, cos or tan as they are, and turn degrees into radians."""

import re
from typing import TypeGuard

import numpy as np

from ..arrays import Floats
from ..messages import Note
from .algebra import replaced
from .derivatives import derivative
from .evaluation import value_of
from .expression import Call, Expression, Number, Operation, Pi, Variable
from .structure import nodes, symbols, terms, variables

_CIRCULAR = ("sin", "cos", "tan")
_INVERSES = ("asin", "acos", "atan")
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
        converted: dict[Expression, Expression] = {
            call: Call(
                call.function, Operation("/", Operation("*", call.argument, Pi()), Number(180))
            )
            for call in calls
        }
        return replaced(expression, converted), (Note("degrees", message),)
    if calls and not _RADIANS.search(label) and _looks_like_degrees(values):
        function = calls[0].function
        message = (
            f"{function} takes radians, and the values of {label} look like degrees. "
            f"If they are, write {function}(radians(…))."
        )
        return expression, (Note("degrees", message, "warning"),)
    return expression, ()


def in_degrees(expression: Expression, label: str) -> tuple[Expression, tuple[Note, ...]]:
    """Convert a model that is an inverse sine or the like, if the response's label says degrees."""
    for term, _ in terms(expression):
        if isinstance(term, Call) and term.function in _INVERSES and _DEGREES.search(label):
            message = f"“{label}” is in degrees, so {term.function} was converted to degrees."
            converted = Operation("/", Operation("*", term, Number(180)), Pi())
            return replaced(expression, {term: converted}), (Note("degrees", message),)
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
