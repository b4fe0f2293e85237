"""The fitted equation, with the digits that it needs to work when copied."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_uppercase

import numpy as np

from ..design.design import Design
from ..fitting.fit import Fit
from ..formula.algebra import substitute
from ..formula.evaluation import evaluate
from ..formula.expression import Equation, Expression, Number, Symbol, Variable
from ..typography import superscript
from .dates import python_imports, python_time, spreadsheet_time
from .notation import Notation
from .notations import LATEX, PROSE, PYTHON, SPREADSHEET, TEXT, with_decimal_commas
from .numbers import DIGITS, digits_to_resolve
from .undoing import undone

_MOST_DIGITS_BEFORE_CENTRING = 13
_PROBE_ROWS = 200
_WHOLE_POWER = re.compile(r"\^(?:(\d+)(?![\d.×])|\((−\d+)\))")
# 2·x is written 2x.
_BEFORE_LETTER = re.compile(r"(?<![\w.^/])([\d.]+)·(?=[xy](?![A-Za-z\d_. ]| \w)|[xy] [+−])")


@dataclass(frozen=True)
class PrintedEquation:
    """Its copies take each predictor in its original units."""

    fit: Fit
    design: Design
    equation: Equation
    digits: int

    @property
    def is_centred(self) -> bool:
        return self.equation is not self.fit.equations[0]

    @property
    def text(self) -> str:
        return self._in_fields(TEXT)

    @property
    def latex(self) -> str:
        return self._in_fields(LATEX)

    @property
    def python(self) -> str:
        sample, columns = self.fit.sample, self.design.columns
        names = [*map(python_time, sample.predictor_fields, columns)]
        left = sample.response_field if self.gives_response else "transformed"
        code = f"{left} = {PYTHON.write(self._runnable, names)}"
        imports = ["import math"] if "math." in code else []
        return "\n".join([*imports, *python_imports(sample.predictor_fields, columns), code])

    @cached_property
    def spreadsheet(self) -> str:
        cells = [*map(spreadsheet_time, self.cells, self.design.columns)]
        return "=" + SPREADSHEET.write(self._runnable, cells)

    @property
    def comma_spreadsheet(self) -> str:
        return with_decimal_commas(self.spreadsheet)

    @property
    def cells(self) -> list[str]:
        """Where the spreadsheet formula looks for each predictor."""
        firsts = ["", *ascii_uppercase]
        count = len(self.fit.sample.predictors)
        return [f"{firsts[i // 26]}{ascii_uppercase[i % 26]}2" for i in range(count)]

    @property
    def gives_response(self) -> bool:
        """Whether the copies undo the response's transform, as they do if it is simple."""
        return undone(self.design.response.expression, Variable(0)) is not None

    def in_names(self, names: Sequence[str]) -> str:
        """`names` are those of the fit's predictors, then of its response."""
        return prose_equation(self._rounded, names)

    def solved_for_predictor(self, names: Sequence[str]) -> str:
        """Of a line that is not flat."""
        line = self.fit
        alpha, beta = line.values.values()
        turned = replace(line.equations[0], values={"alpha": -alpha / beta, "beta": 1 / beta})
        digits = max(self.digits, digits_to_resolve(alpha, np.ptp(line.fitted) / 1e4))
        return prose_equation(_substituted(_rounded(turned, digits)), names[::-1])

    @cached_property
    def _rounded(self) -> Expression:
        return _substituted(_rounded(self.equation, self.digits))

    @cached_property
    def _runnable(self) -> Expression:
        fitted = self._in_original_units(_substituted(self.equation))
        return undone(self.design.response.expression, fitted) or fitted

    def _in_original_units(self, expression: Expression) -> Expression:
        if not self.design.is_transformed:
            return expression
        transformed = [
            substitute(transform.expression, {}, [Variable(index)])
            for index, transform in enumerate(self.design.predictors)
        ]
        return substitute(expression, {}, transformed)

    def _in_fields(self, notation: Notation) -> str:
        sample = self.fit.sample
        left = notation.write(self.design.response.expression, [sample.response_field])
        right = notation.write(self._in_original_units(self._rounded), sample.predictor_fields)
        return f"{left} = {right}"


def printed_equation(fit: Fit, design: Design) -> PrintedEquation:
    """The first form, with the fewest digits, that gives back the fitted values."""
    if design.response.column.field != fit.sample.response_field:  # y on x, beside x on y
        design = Design((design.response,), design.predictors[0])
    points, size = fit.sample.predictors, fit.sample.size
    if size > _PROBE_ROWS:
        ends = [find(column) for column in points[:3] for find in (np.argmin, np.argmax)]
        rows = np.append(ends, np.arange(0, size, 1 + size // _PROBE_ROWS))
        points = tuple(column[rows] for column in points)
    wanted = fit.surface.values(points)
    low, high = wanted.min(), wanted.max()
    tolerance = 1e-5 * (high - low or abs(high))
    if fit.statistics.standard_error > 0:
        tolerance = min(tolerance, max(1e-2 * fit.statistics.standard_error, 1e-5 * tolerance))
    tolerance += 1e-15 * max(high, -low)

    for equation in fit.equations:
        most = 17 if equation is fit.equations[-1] else _MOST_DIGITS_BEFORE_CENTRING
        for digits in range(DIGITS, most + 1):
            if np.abs(evaluate(_rounded(equation, digits), points) - wanted).max() <= tolerance:
                return PrintedEquation(fit, design, equation, digits)
    return PrintedEquation(fit, design, fit.equations[-1], 17)


def prose_equation(
    right: Expression, names: Sequence[str], symbols: Mapping[str, str] | None = None
) -> str:
    """Such as "mpg = 37.2 − 3.88·wt". `names` end with the response's."""
    *predictors, response = names
    if symbols:
        right = substitute(right, {name: Symbol(symbol) for name, symbol in symbols.items()})
    text = PROSE.write(right, [*map(_as_factor, predictors)])
    text = _WHOLE_POWER.sub(lambda p: superscript(int((p[1] or p[2]).replace("−", "-"))), text)
    return response + " = " + _BEFORE_LETTER.sub(r"\1", text)


def _as_factor(name: str) -> str:
    """A name such as 1/T or L² must be bracketed, where ln(L) need not."""
    is_whole = (
        re.fullmatch(r"[^\W\d][\w. ]*(\([^()]*\))?|\[[^][]*\]", name) and name[-1] not in "²³⁴"
    )
    return name if is_whole else f"({name})"


def _rounded(equation: Equation, digits: int) -> Equation:
    values = {name: float(f"{value:.{digits}g}") for name, value in equation.values.items()}
    return Equation(equation.expression, values)


def _substituted(equation: Equation) -> Expression:
    numbers = {name: Number(value) for name, value in equation.values.items()}
    return substitute(equation.expression, numbers)
