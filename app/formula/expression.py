"""The tree in which every model is written, whether built in or typed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Pi:
    pass


@dataclass(frozen=True)
class Variable:
    index: int
    """Which of the sample's predictors, from 0."""


@dataclass(frozen=True)
class Indicator:
    """1 where a categorical predictor is at this level, and 0 elsewhere."""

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
    operand: "Expression"


@dataclass(frozen=True)
class Operation:
    operator: Literal["+", "-", "*", "/", "^", "min", "max"]
    left: "Expression"
    right: "Expression"


@dataclass(frozen=True)
class Call:
    function: str
    """A key of `evaluation.FUNCTIONS`, such as exp, ln, abs, step or asinh."""
    argument: "Expression"


Expression = Number | Pi | Variable | Indicator | Symbol | Negation | Operation | Call


@dataclass(frozen=True)
class Equation:
    """A model with a value for each of its symbols."""

    expression: Expression
    values: Mapping[str, float]
