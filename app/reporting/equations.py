"""The fitted equation, with the digits that it needs to work when copied."""

from dataclasses import dataclass, replace
from string import ascii_uppercase

import numpy as np

from ..fitting.fit import (
    Fit,
)
from ..formula.algebra import substitute
from ..formula.evaluation import evaluate
from ..formula.expression import Equation, Expression, Number
from .notation import LATEX, PYTHON, SPREADSHEET, TEXT
from .numbers import DIGITS, digits_to_resolve

_MOST_DIGITS_BEFORE_CENTRING = 13
_PROBE_ROWS = 200


@dataclass(frozen=True)
class PrintedEquation:
    fit: Fit
    equation: Equation
    digits: int

    @property
    def is_centred(self) -> bool:
        return self.equation is not self.fit.equations[0]

    @property
    def text(self) -> str:
        return self._with_response(TEXT.write(self._rounded, self.fit.sample.predictor_fields))

    @property
    def latex(self) -> str:
        return self._with_response(LATEX.write(self._rounded, self.fit.sample.predictor_fields))

    @property
    def python(self) -> str:
        code = self._with_response(PYTHON.write(self._full, self.fit.sample.predictor_fields))
        return f"import math\n{code}" if "math." in code else code

    @property
    def spreadsheet(self) -> str:
        return "=" + SPREADSHEET.write(self._full, self.cells)

    @property
    def cells(self) -> list[str]:
        """Where the spreadsheet formula looks for each predictor."""
        firsts = ["", *ascii_uppercase]
        count = len(self.fit.sample.predictors)
        return [f"{firsts[i // 26]}{ascii_uppercase[i % 26]}2" for i in range(count)]

    @property
    def _rounded(self) -> Expression:
        return _substituted(_rounded(self.equation, self.digits))

    @property
    def _full(self) -> Expression:
        return _substituted(self.equation)

    def _with_response(self, right_side: str) -> str:
        return f"{self.fit.sample.response_field} = {right_side}"


def printed_equation(fit: Fit) -> PrintedEquation:
    """The first form, with the fewest digits, that gives back the fitted values."""
    data = fit.sample.predictors
    ends = [find(column) for column in data[:3] for find in (np.argmin, np.argmax)]
    rows = np.append(ends, np.arange(0, fit.sample.size, 1 + fit.sample.size // _PROBE_ROWS))
    points = [column[rows] for column in data]
    wanted = fit.surface.values(points)
    tolerance = 1e-5 * (np.ptp(wanted) or abs(wanted[0]))
    if fit.statistics.standard_error > 0:
        tolerance = min(tolerance, max(1e-2 * fit.statistics.standard_error, 1e-5 * tolerance))
    tolerance += 1e-15 * np.abs(wanted).max()

    for equation in fit.equations:
        most = 17 if equation is fit.equations[-1] else _MOST_DIGITS_BEFORE_CENTRING
        for digits in range(DIGITS, most + 1):
            if (np.abs(evaluate(_rounded(equation, digits), points) - wanted) <= tolerance).all():
                return PrintedEquation(fit, equation, digits)
    return PrintedEquation(fit, fit.equations[-1], 17)


def solved_for_predictor(printed: PrintedEquation) -> str:
    """Of a line that is not flat."""
    line = printed.fit
    alpha, beta = line.values.values()
    x, y = line.sample.predictor_fields[0], line.sample.response_field
    turned = replace(line.equations[0], values={"alpha": -alpha / beta, "beta": 1 / beta})
    digits = max(printed.digits, digits_to_resolve(alpha, np.ptp(line.fitted) / 1e4))
    return f"{x} = {TEXT.write(_substituted(_rounded(turned, digits)), [y])}"


def _rounded(equation: Equation, digits: int) -> Equation:
    values = {name: float(f"{value:.{digits}g}") for name, value in equation.values.items()}
    return replace(equation, values=values)


def _substituted(equation: Equation) -> Expression:
    numbers = {name: Number(value) for name, value in equation.values.items()}
    return substitute(equation.expression, numbers)
