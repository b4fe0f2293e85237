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
from ..formula.evaluation import evaluate, value_of
from ..formula.expression import (
    Call,
    Equation,
    Expression,
    Negation,
    Number,
    Operation,
    Symbol,
    Variable,
)
from ..formula.notation import PROSE, Notation
from ..rounding import ALL_DIGITS, DIGITS, digits_to_resolve
from .dates import python_imports, python_time, spreadsheet_time
from .inverses import inverted
from .notations import LATEX, PYTHON, SPREADSHEET, TEXT, with_decimal_commas

_MOST_DIGITS_BEFORE_CENTRING = 13
"""With more, a spreadsheet's own rounding would spoil a copy of the plain form."""
_PROBE_ROWS = 200
"""A rounded equation is tried at about this many rows, and at the ends of the data."""
# 2·x is written 2x.
_BEFORE_LETTER = re.compile(r"(?<![\w.^/])([\d.]+)·(?=[xy](?![A-Za-z\d_. ]| \w)|[xy] [+−])")


@dataclass(frozen=True)
class PrintedEquation:
    """A fit's equation in each notation. The copies take the predictors in their original units."""

    fit: Fit
    design: Design
    equation: Equation
    digits: int
    is_centred: bool
    """Whether it is written about the middle of the data, and not in its own parameters."""

    @property
    def text(self) -> str:
        return self._in_fields(TEXT)

    @property
    def latex(self) -> str:
        return self._in_fields(LATEX)

    @property
    def python(self) -> str:
        """The equation as Python code, with the imports that it needs."""
        sample, columns = self.fit.sample, self.design.columns
        names = [*map(python_time, sample.predictor_fields, columns)]
        left = sample.response_field if self.gives_response else "transformed"
        code = f"{left} = {PYTHON.write(self._runnable, names)}"
        imports = ["import math"] if "math." in code else []
        return "\n".join([*imports, *python_imports(sample.predictor_fields, columns), code])

    @cached_property
    def spreadsheet(self) -> str:
        """The equation as a spreadsheet's formula."""
        cells = [*map(spreadsheet_time, self.cells, self.design.columns)]
        return "=" + SPREADSHEET.write(self._runnable, cells)

    @property
    def comma_spreadsheet(self) -> str:
        return with_decimal_commas(self.spreadsheet)

    @property
    def cells(self) -> list[str]:
        """Return the cell in which the spreadsheet formula looks for each predictor."""
        firsts = ["", *ascii_uppercase]
        count = len(self.fit.sample.predictors)
        return [f"{firsts[i // 26]}{ascii_uppercase[i % 26]}2" for i in range(count)]

    @property
    def gives_response(self) -> bool:
        """Return whether the copies undo the response's transform, as they do if it is simple."""
        return inverted(self.design.response.expression, Variable(0)) is not None

    def in_names(self, names: Sequence[str]) -> str:
        """Return the equation for reading, given names for its predictors and then its response."""
        return prose_equation(self._rounded, names)

    def with_values(self, expression: Expression) -> Expression:
        """Return another formula in the same parameters, with their values rounded as here."""
        return _substituted(_rounded(Equation(expression, self.fit.values), self.digits))

    def solved_for_predictor(self, names: Sequence[str]) -> str:
        """Return a sloping line's equation, rearranged to give its predictor."""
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
        return inverted(self.design.response.expression, fitted) or fitted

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
    """Return the first form, with the fewest digits, that gives back the fitted values."""
    if design.response.column.field != fit.sample.response_field:  # y on x, beside x on y
        design = Design((design.response,), design.predictors[0])
    points, size = fit.sample.predictors, fit.sample.size
    if size > _PROBE_ROWS:
        ends = [find(column) for column in points[:3] for find in (np.argmin, np.argmax)]
        rows = np.append(ends, np.arange(0, size, 1 + size // _PROBE_ROWS))
        points = tuple(column[rows] for column in points)
    wanted = fit.surface.values(points) if size > _PROBE_ROWS else fit.fitted
    low, high = wanted.min(), wanted.max()
    tolerance = 1e-5 * (high - low or abs(high))
    if fit.statistics.standard_error > 0:
        tolerance = min(tolerance, max(1e-2 * fit.statistics.standard_error, 1e-5 * tolerance))
    tolerance += 1e-15 * max(high, -low)

    for place, equation in enumerate(map(_with_sums_worked_out, fit.equations)):
        most = _MOST_DIGITS_BEFORE_CENTRING if fit.equations[place + 1 :] else ALL_DIGITS
        for digits in range(DIGITS, most + 1):
            if np.abs(evaluate(_rounded(equation, digits), points) - wanted).max() <= tolerance:
                return PrintedEquation(fit, design, equation, digits, place > 0)
    return PrintedEquation(fit, design, equation, ALL_DIGITS, place > 0)


def prose_equation(
    right: Expression, names: Sequence[str], symbols: Mapping[str, str] | None = None
) -> str:
    """Return text such as "mpg = 37.2 − 3.88·wt". The last of `names` is the response's."""
    *predictors, response = names
    if symbols:
        right = substitute(right, {name: Symbol(symbol) for name, symbol in symbols.items()})
    text = PROSE.write(right, [*map(_as_factor, predictors)])
    return response + " = " + _BEFORE_LETTER.sub(r"\1", text)


def _as_factor(name: str) -> str:
    """Return the name, in brackets if it is one such as 1/T or L²."""
    is_whole = (
        re.fullmatch(r"[^\W\d][\w. ]*(\([^()]*\))?|\[[^][]*\]", name) and name[-1] not in "²³⁴"
    )
    return name if is_whole else f"({name})"


def _with_sums_worked_out(equation: Equation) -> Equation:
    """Return the equation with one number for each sum of constants, such as top − bottom."""
    values = dict(equation.values)

    def worked_out(node: Expression) -> Expression:
        match node:
            case Operation("+" | "-", Symbol() | Number(), Symbol() | Number()):
                name = f"sum {len(values)}"
                values[name] = float(value_of(node, values, ()))
                return Symbol(name)
            case Operation(operator, left, right):
                return Operation(operator, worked_out(left), worked_out(right))
            case Call(function, argument):
                return Call(function, worked_out(argument))
        return Negation(worked_out(node.operand)) if isinstance(node, Negation) else node

    return Equation(worked_out(equation.expression), values)


def _rounded(equation: Equation, digits: int) -> Equation:
    values = {name: float(f"{value:.{digits}g}") for name, value in equation.values.items()}
    return Equation(equation.expression, values)


def _substituted(equation: Equation) -> Expression:
    numbers = {name: Number(value) for name, value in equation.values.items()}
    return substitute(equation.expression, numbers)
