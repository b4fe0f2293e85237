"""The tree in which every model, computed column and condition is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Comparison = Literal["<", "<=", ">", ">=", "==", "!="]
Operator = Literal["+", "-", "*", "/", "^", "min", "max", "and", "or", "when"] | Comparison
"""Comparisons, "and", "or" and "when" occur only in computed columns and conditions on rows."""


@dataclass(frozen=True)
class Number:
    """A constant."""

    value: float


@dataclass(frozen=True)
class Pi:
    """The constant π, which is kept apart so that each notation can write it by name."""


@dataclass(frozen=True)
class Variable:
    """A predictor or a column, by its index from 0."""

    index: int


@dataclass(frozen=True)
class Indicator:
    """A value that is 1 where a categorical predictor is at this level, and 0 elsewhere."""

    index: int
    code: int
    """The predictor's value at that level."""
    level: str


@dataclass(frozen=True)
class Symbol:
    """A parameter."""

    name: str


@dataclass(frozen=True)
class Negation:
    """An expression with a minus sign before it."""

    operand: "Expression"


@dataclass(frozen=True)
class Operation:
    """Two expressions that an operator joins."""

    operator: Operator
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Call:
    """A function of one argument."""

    function: str
    """A key of `evaluation.FUNCTIONS`, such as exp, ln, abs, step or asinh."""
    argument: "Expression"


Expression = Number | Pi | Variable | Indicator | Symbol | Negation | Operation | Call


@dataclass(frozen=True)
class Equation:
    """A model with a value for each of its symbols."""

    expression: Expression
    values: Mapping[str, float]
