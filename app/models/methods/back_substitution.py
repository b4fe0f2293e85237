"""From a straight line's coefficients to a curve's parameters."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...formula.algebra import ONE, divide, negate
from ...formula.expression import Call, Expression, Symbol
from ...typography import subscripted


class Rule(Protocol):
    """How one of a curve's parameters follows from the line's coefficients."""

    @property
    def text(self) -> str: ...

    @property
    def expression(self) -> Expression: ...

    def value(self, line: Mapping[str, float]) -> float: ...

    def slopes(self, line: Mapping[str, float]) -> dict[str, float]:
        """Return the parameter's derivative by each coefficient involved."""
        ...

    def constraint(self, value: float) -> tuple[str, float]:
        """Return what fixing the parameter fixes, a coefficient or the "root", and its value."""
        ...


@dataclass(frozen=True)
class Ratio:
    """A coefficient, its reciprocal, or the ratio of two. "one" stands for 1."""

    top: str
    bottom: str = "one"
    sign: int = 1

    @property
    def text(self) -> str:
        text = subscripted(f"{self.top}/{self.bottom}".removesuffix("/one"))
        text = text.replace("one", "1").replace("alpha", "α").replace("beta", "β")
        return text if self.sign > 0 else f"−{text}"

    @property
    def expression(self) -> Expression:
        top, bottom = (ONE if name == "one" else Symbol(name) for name in (self.top, self.bottom))
        return divide(top if self.sign > 0 else negate(top), bottom)

    def value(self, line: Mapping[str, float]) -> float:
        return float(np.divide(self.sign * line.get(self.top, 1), line.get(self.bottom, 1)))

    def slopes(self, line: Mapping[str, float]) -> dict[str, float]:
        bottom = line.get(self.bottom, 1)
        slopes = {self.top: self.sign / bottom, self.bottom: -self.value(line) / bottom}
        return {name: slope for name, slope in slopes.items() if name in line}

    def constraint(self, value: float) -> tuple[str, float]:
        ratio, inverse = self.sign * value, float(np.divide(self.sign, value))
        if "one" in (self.top, self.bottom):
            return (self.top, ratio) if self.bottom == "one" else (self.bottom, inverse)
        return "root", -ratio if self.top == "alpha" else -inverse


class ExpOfIntercept:
    """The rule for a factor, whose logarithm is the line's intercept."""

    text = "exp(α)"
    expression = Call("exp", Symbol("alpha"))

    def value(self, line: Mapping[str, float]) -> float:
        return float(np.exp(line["alpha"]))

    def slopes(self, line: Mapping[str, float]) -> dict[str, float]:
        return {"alpha": self.value(line)}

    def constraint(self, value: float) -> tuple[str, float]:
        return "alpha", float(np.log(value))
