"""Evaluate expressions on arrays. Only the numpy functions listed here are ever called."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy import special

from ..arrays import Floats, Points
from .expression import (
    Call,
    Equation,
    Expression,
    Indicator,
    Negation,
    Number,
    Operation,
    Symbol,
    Variable,
)
from .structure import children

FUNCTIONS: dict[str, Callable[..., Floats]] = {
    "exp": np.exp,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sign": np.sign,
    "step": lambda u: np.heaviside(u, 1.0),
    "erf": special.erf,
    "erfc": special.erfc,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
}


def _comparing(compare: np.ufunc) -> Callable[[Floats, Floats], Floats]:
    """Return a comparison that gives 1 or 0, and NaN where either side is missing."""

    def compared(left: Floats, right: Floats) -> Floats:
        holds = np.asarray(compare(left, right), np.float64)
        for side in (left, right):
            if (gaps := np.isnan(side)).any():
                holds = np.where(gaps, np.nan, holds)
        return holds

    return compared


def _both(left: Floats, right: Floats) -> Floats:
    """Return 0 where either test fails, even if the other is missing, as R and SQL do."""
    holds = left * right
    return np.where((left == 0) | (right == 0), 0.0, holds) if np.isnan(holds).any() else holds


_OPERATORS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
    "<": _comparing(np.less),
    "<=": _comparing(np.less_equal),
    ">": _comparing(np.greater),
    ">=": _comparing(np.greater_equal),
    "==": _comparing(np.equal),
    "!=": _comparing(np.not_equal),
    "and": _both,
    "or": lambda left, right: 1 - _both(1 - left, 1 - right),
    "when": lambda test, value: np.where(test == 0, 0.0, test * value),
}


def evaluate(equation: Equation, points: Points) -> Floats:
    """Return the equation's value at each point, with NaN outside its domain and no warning."""
    with np.errstate(all="ignore"):
        values = value_of(equation.expression, equation.values, points)
    return np.array(np.broadcast_to(values, np.shape(points[0])), dtype=np.float64)


def value_of(node: Expression, values: Mapping[str, Floats | float], points: Points) -> Floats:
    """Return the node's value. Parameters and points may have any shapes that broadcast."""
    if isinstance(node, Operation | Negation | Call):
        return _function(node)(*[value_of(child, values, points) for child in children(node)])
    if isinstance(node, Variable):
        return points[node.index]
    if isinstance(node, Indicator):
        return np.asarray(points[node.index] == node.code, dtype=np.float64)
    return np.asarray(values[node.name]) if isinstance(node, Symbol) else _constant(node)


class Program:
    """Several expressions as one list of steps, so that what they share is evaluated once."""

    def __init__(self, expressions: Sequence[Expression], names: Sequence[str]) -> None:
        self._slots: dict[object, int] = {Symbol(name): i for i, name in enumerate(names)}
        self._constants: dict[int, Floats] = {}
        self._variables: dict[int, int] = {}
        self._steps: list[tuple[int, Callable[..., Floats], tuple[int, ...]]] = []
        visited: dict[int, int] = {}
        self._outputs = [self._slot(expression, visited) for expression in expressions]

    def __call__(self, values: Sequence[Floats] | Floats, points: Points) -> list[Floats]:
        """Return each expression's value, for the parameters' values in the order of `names`."""
        slots = self._constants | dict(enumerate(values))
        for slot, index in self._variables.items():
            slots[slot] = points[index]
        for slot, function, inputs in self._steps:
            slots[slot] = function(*map(slots.__getitem__, inputs))
        return [slots[slot] for slot in self._outputs]

    def _slot(self, node: Expression, visited: dict[int, int]) -> int:
        """Return where the node's value is kept. Equal nodes share a slot, and so a step."""
        if id(node) not in visited:
            inputs = tuple(self._slot(child, visited) for child in children(node))
            key = (_function(node), inputs) if inputs else node
            if key not in self._slots:
                slot = self._slots[key] = len(self._slots)
                if inputs:
                    self._steps.append((slot, _function(node), inputs))
                elif isinstance(node, Variable):
                    self._variables[slot] = node.index
                else:
                    self._constants[slot] = _constant(node)
            visited[id(node)] = self._slots[key]
        return visited[id(node)]


def _function(node: Expression) -> Callable[..., Floats]:
    if isinstance(node, Operation):
        return _OPERATORS[node.operator]
    return FUNCTIONS[node.function] if isinstance(node, Call) else np.negative


def _constant(node: Expression) -> Floats:
    return np.asarray(node.value if isinstance(node, Number) else np.pi, dtype=np.float64)
