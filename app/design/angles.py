"""Find angles that go into sin, cos or tan as they are, and turn degrees into radians."""

import re
from collections.abc import Mapping
from typing import TypeGuard

import numpy as np

from ..arrays import Floats
from ..formula.algebra import ZERO, replaced
from ..formula.derivatives import derivative
from ..formula.evaluation import value_of
from ..formula.expression import Call, Expression, Number, Operation, Pi, Variable
from ..formula.structure import nodes, symbols, terms, variables
from ..messages import Note
from ..reading import Column
from .design import Design

_HALF_TURN = Number(180)
_CIRCULAR = ("sin", "cos", "tan")
_INVERSES = ("asin", "acos", "atan")
_DEGREES = re.compile(r"(?:[°º]|(?<![a-z])deg(?:rees?|s)?(?![a-z]))(?![\s_]*[cfk])", re.IGNORECASE)
_RADIANS = re.compile(r"(?<![a-z])rad(?:ians?)?(?![a-z])", re.IGNORECASE)


def with_angles(expression: Expression, design: Design) -> tuple[Expression, list[Note]]:
    """Return a typed model with degrees converted on the way in and on the way out, and notes."""
    unchanged = {i: each.column for i, each in enumerate(design.predictors) if each.is_identity}
    expression, notes = in_radians(expression, unchanged)
    label = label_with_unit(design.response.column) if design.response.is_identity else ""
    for term, _ in terms(expression):
        if isinstance(term, Call) and term.function in _INVERSES and _DEGREES.search(label):
            message = f"“{label}” is in degrees, so {term.function} was converted to degrees."
            in_degrees = replaced(expression, {term: _scaled(term, _HALF_TURN, Pi())})
            return in_degrees, [*notes, Note("degrees", message)]
    return expression, notes


def in_radians(
    expression: Expression, columns: Mapping[int, Column]
) -> tuple[Expression, list[Note]]:
    """Return the expression with the columns that are in degrees converted, and notes on that."""
    notes = []
    for index, column in columns.items():
        label = label_with_unit(column)
        calls = [node for node in nodes(expression) if _takes_angle(node, index)]
        scaled = [node for node in nodes(expression) if _is_scaled_by_parameter(node, index)]
        if calls and _DEGREES.search(label):
            converted: dict[Expression, Expression] = {
                call: Call(call.function, _scaled(call.argument, Pi(), _HALF_TURN))
                for call in calls
            }
            expression = replaced(expression, converted)
            message = f"“{label}” is in degrees, so it was converted for {calls[0].function}."
            notes.append(Note("degrees", f"{message} Any angle added to it is in degrees too."))
        elif calls and not _RADIANS.search(label) and _looks_like_degrees(column.values):
            function = calls[0].function
            message = (
                f"{function} takes radians, and the values of {label} look like degrees. "
                f"If they are, write {function}(radians(…))."
            )
            notes.append(Note("degrees", message, "warning"))
        elif scaled and _DEGREES.search(label):
            function = scaled[0].function
            message = (
                f"“{label}” is in degrees and {function} takes radians, so its factor is in "
                "radians for each degree. To work in degrees throughout, write "
                f"{function}(radians(…))."
            )
            notes.append(Note("degrees", message, "warning"))
    return expression, notes


def label_with_unit(column: Column) -> str:
    """Return the column's heading, with its unit even if that was typed after the values."""
    label = column.heading or column.field
    return label if column.unit in label else f"{label} ({column.unit})"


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
