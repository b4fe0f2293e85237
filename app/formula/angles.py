"""Find angles that go into sin, cos or tan as they are, and turn degrees into radians."""

import re
from typing import TypeGuard

import numpy as np

from ..arrays import Floats
from ..messages import Note
from .algebra import ZERO, replaced
from .derivatives import derivative
from .evaluation import value_of
from .expression import Call, Expression, Number, Operation, Pi, Variable
from .structure import nodes, symbols, terms, variables

_HALF_TURN = Number(180)
_CIRCULAR = ("sin", "cos", "tan")
_INVERSES = ("asin", "acos", "atan")
_DEGREES = re.compile(r"(?:[°º]|(?<![a-z])deg(?:rees?|s)?(?![a-z]))(?![\s_]*[cfk])", re.IGNORECASE)
_RADIANS = re.compile(r"(?<![a-z])rad(?:ians?)?(?![a-z])", re.IGNORECASE)


def with_radians(
    expression: Expression, index: int, label: str, values: Floats
) -> tuple[Expression, tuple[Note, ...]]:
    """Return the expression with a variable labelled as degrees converted, and notes on it."""
    calls = [node for node in nodes(expression) if _takes_angle(node, index)]
    if calls and _DEGREES.search(label):
        message = (
            f"“{label}” is in degrees, so it was converted for {calls[0].function}. "
            "Any angle added to it is in degrees too."
        )
        converted: dict[Expression, Expression] = {
            call: Call(call.function, _scaled(call.argument, Pi(), _HALF_TURN)) for call in calls
        }
        return replaced(expression, converted), (Note("degrees", message),)
    if calls and not _RADIANS.search(label) and _looks_like_degrees(values):
        function = calls[0].function
        message = (
            f"{function} takes radians, and the values of {label} look like degrees. "
            f"If they are, write {function}(radians(…))."
        )
        return expression, (Note("degrees", message, "warning"),)
    scaled = [node for node in nodes(expression) if _is_scaled_by_parameter(node, index)]
    if scaled and _DEGREES.search(label):
        function = scaled[0].function
        message = (
            f"“{label}” is in degrees and {function} takes radians, so its factor is in radians "
            f"for each degree. To work in degrees throughout, write {function}(radians(…))."
        )
        return expression, (Note("degrees", message, "warning"),)
    return expression, ()


def in_degrees(expression: Expression, label: str) -> tuple[Expression, tuple[Note, ...]]:
    """Return the model with an inverse sine or the like converted, if y is labelled as degrees."""
    for term, _ in terms(expression):
        if isinstance(term, Call) and term.function in _INVERSES and _DEGREES.search(label):
            message = f"“{label}” is in degrees, so {term.function} was converted to degrees."
            converted = _scaled(term, _HALF_TURN, Pi())
            return replaced(expression, {term: converted}), (Note("degrees", message),)
    return expression, ()


def _scaled(angle: Expression, times: Expression, over: Expression) -> Expression:
    return Operation("/", Operation("*", angle, times), over)


def _angle_slope(node: Expression, index: int) -> Expression:
    """Return the angle's slope in the variable, or 0 if there is no angle or π converts it."""
    if isinstance(node, Call) and node.function in _CIRCULAR and Pi() not in nodes(node.argument):
        return derivative(node.argument, Variable(index))
    return ZERO


@np.errstate(all="ignore")
def _takes_angle(node: Expression, index: int) -> TypeGuard[Call]:
    """Return whether the angle is a simple multiple of the variable, and not such as x/57.3."""
    slope = _angle_slope(node, index)
    if symbols(slope) or variables(slope):
        return False
    quarters = 4 * abs(float(value_of(slope, {}, ())))
    return quarters > 0 and quarters.is_integer()


def _is_scaled_by_parameter(node: Expression, index: int) -> TypeGuard[Call]:
    return bool(symbols(_angle_slope(node, index)))


def _looks_like_degrees(values: Floats) -> bool:
    """Return whether the values would be many turns in radians, and at most two in degrees.

    Below 90 they must also lie 2 or more apart, which in radians is too coarse to trace a wave.
    """
    largest = np.abs(values).max()
    if not 15 <= largest <= 720:
        return False
    return bool(largest >= 90 or np.ptp(values) >= 2 * (len(np.unique(values)) - 1))
