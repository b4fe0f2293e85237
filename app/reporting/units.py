"""The units of a built-in curve's parameters, from how its formula scales with x and y."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from ..arrays import Floats
from ..formula.derivatives import derivative
from ..formula.evaluation import evaluate
from ..formula.expression import Equation, Expression, Number, Symbol, Variable
from ..formula.parser import parse_over
from ..formula.structure import nodes
from ..models.catalogue import CALCULATORS
from ..models.declaration import Derived, Model, Parameter, Predictors
from ..reading import Column

Dimension = tuple[int, int]
"""The powers of x's unit and of y's."""


def unit_of(column: Column) -> str:
    """Return a column's unit. Cells such as 45% were fitted as fractions, which have none."""
    if column.date_origin:
        return column.time_unit
    return "" if column.is_percent else column.unit


def parameter_unit(model: Model, name: str, columns: Sequence[Column]) -> str:
    """Return the declared unit, or else that of x, that of y or a rate. Empty if not known."""
    x, of_x, of_y = columns[0], unit_of(columns[0]), unit_of(columns[-1])
    quantities: tuple[Parameter | Derived, ...] = (*model.parameters, *model.derived)
    if declared := next((each.unit for each in quantities if each.name == name), ""):
        known = {"x": of_x, "x2": unit_of(columns[1]), "y": of_y}
        is_known = all(unit or f"{{{column}}}" not in declared for column, unit in known.items())
        return declared.format_map(known) if is_known else ""
    if "log" in f"{x.label} {model.axis_labels.get('x')}".lower():
        of_x = ""  # It is that of the number whose logarithm was taken.
    if not (of_x or of_y):
        return ""
    per_x = f"per {of_x.removesuffix('s') if x.date_origin else of_x}" if of_x else ""
    units = {(1, 0): of_x, (0, 1): of_y, (-1, 0): per_x}
    return units.get(_dimensions(model.name).get(name, (0, 0)), "")


@cache
def _dimensions(calculator: str) -> dict[str, Dimension]:
    """Return the powers of x's unit and of y's that each parameter has, where they are whole.

    A change of units leaves the curve as it was, so by Euler's theorem on homogeneous functions the
    parameters' powers a and b have Σ a·p·∂f/∂p = −x·∂f/∂x and Σ b·p·∂f/∂p = f.
    """
    model = CALCULATORS[calculator]
    if not (isinstance(model, Model) and model.typical and model.predictors is Predictors.ONE):
        return {}
    curve, values = model.curve.expression, model.typical
    if any(isinstance(node, Number) and node.value % 1 for node in nodes(curve)):
        return {}  # A physical constant, which has units of its own.
    example = np.array(model.example["x"].split(","), dtype=np.float64)
    x = np.linspace(example.min(), example.max(), 30)[1:]
    x_moves = x * evaluate(Equation(derivative(curve, Variable(0)), values), [x])
    wanted = np.array([-x_moves, evaluate(Equation(curve, values), [x])]).T
    moves = _moves(curve, values, x)
    powers = np.linalg.lstsq(moves, wanted)[0]
    if not np.allclose(moves @ powers, wanted, rtol=0, atol=1e-9 * np.abs(wanted).max()):
        return {}
    found = dict(zip(values, powers, strict=True))
    names: dict[str, Expression] = {name: Symbol(name) for name in values}
    for each in model.derived:
        formula = names[each.name] = parse_over(each.formula, names, "derive")
        size = evaluate(Equation(formula, values), [x[:1]])
        found[each.name] = (_moves(formula, values, x[:1]) @ powers)[0] / size
    return {
        name: (round(pair[0]), round(pair[1]))
        for name, pair in found.items()
        if np.abs(pair - pair.round()).max() < 1e-6
    }


def _moves(formula: Expression, values: Mapping[str, float], x: Floats) -> Floats:
    """Return p·∂f/∂p at each x, with a column for each parameter."""
    slopes = [evaluate(Equation(derivative(formula, name), values), [x]) for name in values]
    return np.array(slopes).T * [*values.values()]
