"""Work out expressions on arrays. Only the numpy functions listed here are ever called."""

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
_OPERATORS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "min": np.minimum,
    "max": np.maximum,
}


def evaluate(equation: Equation, points: Points) -> Floats:
    """The equation at each point, in plain doubles: NaN outside its domain, and no warning."""
    with np.errstate(all="ignore"):
        values = value_of(equation.expression, equation.values, points)
    return np.array(np.broadcast_to(values, np.shape(points[0])), dtype=np.float64)


def value_of(node: Expression, values: Mapping[str, Floats | float], points: Points) -> Floats:
    """Estimate values and points may be arrays of any shapes that broadcast together."""
    if isinstance(node, Operation | Negation | Call):
        return _function(node)(*[value_of(child, values, points) for child in children(node)])
    if isinstance(node, Variable):
        return points[node.index]
    if isinstance(node, Indicator):
        return np.asarray(points[node.index] == node.code, dtype=np.float64)
    return np.asarray(values[node.name]) if isinstance(node, Symbol) else _constant(node)


class Program:
    """Several expressions as one list of steps, so that what they share is worked out once."""

    def __init__(self, expressions: Sequence[Expression], names: Sequence[str]) -> None:
        self._slots: dict[object, int] = {Symbol(name): i for i, name in enumerate(names)}
        self._constants: dict[int, Floats] = {}
        self._variables: dict[int, int] = {}
        self._steps: list[tuple[int, Callable[..., Floats], tuple[int, ...]]] = []
        visited: dict[int, int] = {}
        self._outputs = [self._slot(expression, visited) for expression in expressions]

    def __call__(self, values: Sequence[Floats] | Floats, points: Points) -> list[Floats]:
        slots = self._constants | dict(enumerate(values))
        for slot, index in self._variables.items():
            slots[slot] = points[index]
        for slot, function, inputs in self._steps:
            slots[slot] = function(*map(slots.__getitem__, inputs))
        return [slots[slot] for slot in self._outputs]

    def _slot(self, node: Expression, visited: dict[int, int]) -> int:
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
