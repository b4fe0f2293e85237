"""The working: its table of sums and its steps, with enough digits to check by hand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import prod
from typing import ClassVar

from ...fitting.fit import Fit, Linearized
from ...fitting.parts import NormalEquations
from ...formula.expression import Symbol
from ...messages import listing
from ...rounding import LongDecimal, Rounded, in_full, to_digits, whole
from ...solvers.exact.rationals import fraction, rationals
from ...typography import subscripted
from ..content import Cell, Element, Paragraph, Place, ResultSection, ResultTable, Steps
from ..phrases import joined
from ..rows import first_and_last
from .steps import Calculation
from .topic import Topic

_MOST_PARAMETERS = 6
"""Nobody solves more normal equations than this by hand."""
_DIGITS_TRIED = (10, 12, 14, 17, 20, 25, 30, 40, 60)
"""The fewest that serve are printed. Far from the origin sums cancel, and need more."""
_MOST_ROWS = 20
"""A longer table of sums shows only its first and last rows."""
_ABOUT_SPREADS = (
    "S is a sum of squares or products about the means. SSE sums the squared residuals e."
)


@dataclass(frozen=True)
class Working(Topic):
    """The working of a linear fit by least squares."""

    line: Fit
    """The fit that was solved from sums, which for a linearized curve is its straight line."""
    equations: NormalEquations

    title_of_equations: ClassVar[str] = "The normal equations"
    of_which_columns: ClassVar[str] = ""

    def sections(self) -> Iterator[ResultSection]:
        if self._is_in_plain_columns():
            yield ResultSection("working", self._elements, Place.FOLDED, "Show the working")

    def letters(self) -> list[str]:
        """Return the letter of each predictor, and then that of the response."""
        return self._fields

    def symbols(self) -> list[str]:
        """Return the symbol of each of the line's parameters."""
        return [self.named.symbol(parameter.name) for parameter in self.line.parameters]

    def rows_solved(self) -> list[int]:
        """Return the places of the normal equations that give the solution."""
        return [i for i, parameter in enumerate(self.line.parameters) if not parameter.fixed]

    def before(self) -> list[Paragraph]:
        """Return what must be done before the sums are taken."""
        return []

    def afterwards(self) -> list[str]:
        """Return what must be done to the solution."""
        return []

    @property
    def _fields(self) -> list[str]:
        sample = self.line.sample
        return [*map(subscripted, [*sample.predictor_fields, sample.response_field])]

    def _is_in_plain_columns(self) -> bool:
        """Return whether the terms are a constant, each predictor, and products of predictors."""
        terms, count = self.equations.terms, len(self.line.sample.predictors)
        return (
            terms[0] == ()
            and all((index,) in terms for index in range(count))
            and all(index < count for term in terms for index in term)
            and not any(column.levels for column in self.named.result.data.design.columns)
        )

    def _elements(self) -> Iterator[Element]:
        line, equations = self.line, self.equations
        if len(line.parameters) > _MOST_PARAMETERS:
            yield Paragraph(
                f"The working is set out for up to {_MOST_PARAMETERS} parameters. This model "
                f"solves {len(line.parameters)} normal equations in the same way."
            )
            return
        names = zip(self._fields, self.named.variables, strict=True)
        if key := [f"{field} is {name}" for field, name in names if field != name]:
            yield Paragraph(f"Here {listing(key)}.")
        yield from self.before()

        enough = (digits for digits in _DIGITS_TRIED if _reproduces(line, equations, digits))
        digits = next(enough, _DIGITS_TRIED[-1])
        steps = Calculation(line, equations, self.letters(), [*map(Symbol, self.symbols())], digits)
        yield _sums(steps)
        weights = "The weights w are scaled to a mean of 1." if line.sample.weighting else ""
        about_digits = "Long numbers have the digits that checking these steps needs."
        yield Paragraph(joined([f"n = {line.sample.size:,}.", weights, about_digits]), "hint")
        in_symbols, in_numbers = zip(*steps.equations_to_solve(self.rows_solved()), strict=True)
        yield Steps(
            f"2. {self.title_of_equations}", [*in_symbols, "With the numbers in:", *in_numbers]
        )
        yield Steps("3. The solution", [*steps.solution(), *self.afterwards()])
        yield Steps(
            f"4. r, the standard error s, and σ{self.of_which_columns}",
            [_ABOUT_SPREADS, *steps.spreads(), *steps.figures()],
        )


class BalancedWorking(Working):
    """The working of a line whose one free parameter makes the residuals sum to zero."""

    title_of_equations = "Make the residuals sum to zero"

    def rows_solved(self) -> list[int]:
        return [0]


@dataclass(frozen=True)
class LinearizedWorking(Working):
    """The working of a straight line through transformed data, and the way back from it."""

    linearized: Linearized

    of_which_columns = ", of the transformed columns"

    def letters(self) -> list[str]:
        return [*(f"X{number}" for number in self._subscripts), "Y"]

    def symbols(self) -> list[str]:
        return ["α", *(f"β{number}" for number in self._subscripts)]

    def before(self) -> list[Paragraph]:
        labels = [*self.linearized.predictor_labels, self.linearized.response_label]
        columns = listing([*map("{} = {}".format, self.letters(), labels)])
        return [Paragraph(f"Fit a straight line to the transformed columns {columns}.")]

    def afterwards(self) -> list[str]:
        named, back = self.named, " and ".join(self.linearized.back_substitution)
        values = [
            f"{named.symbol(p.name)} = {to_digits(p.value).typeset}" for p in named.parameters
        ]
        return [f"Back on the original scale, {back}: {', '.join(values)}."]

    @property
    def _subscripts(self) -> list[str]:
        return ["₁", "₂"] if self.line.sample.predictors[1:] else [""]


def _sums(calculation: Calculation) -> ResultTable:
    """Return the table of each row's products, with their sums at the foot."""

    def number(value: Fraction) -> Rounded:
        long = LongDecimal.of(value, calculation.digits)
        return Rounded(long, in_full(long))

    sample = calculation.fit.sample
    chosen = first_and_last(sample.size, _MOST_ROWS // 2 if sample.size <= _MOST_ROWS else 5)
    weights = [1.0] * len(chosen) if sample.weights is None else sample.weights[chosen].tolist()
    columns = [column[chosen].tolist() for column in (*sample.predictors, sample.response)]
    rows: list[Sequence[Cell]] = []
    for row, *values in zip(sample.rows[chosen].tolist(), *columns, weights, strict=True):
        *typed, weight = (Fraction(repr(value)) for value in values)
        products = [prod((typed[i] for i in term), start=weight) for term in calculation.sums]
        rows.append([whole(row), *map(number, products)])
    if len(chosen) < sample.size:
        rows.insert(len(chosen) // 2, ["⋮"] * len(rows[0]))
    rows.append(["Σ", *map(number, calculation.sums.values())])
    return ResultTable("1. The sums", ["Row", *calculation.headings], rows)


def _reproduces(line: Fit, equations: NormalEquations, digits: int) -> bool:
    """Return whether the sums as printed give the spreads, SSE and the solution as printed."""

    def printed(values: Sequence[Fraction]) -> list[Fraction]:
        return [Fraction(LongDecimal.of(value, digits).decimal) for value in values]

    def agrees(found: Fraction, wanted: Fraction, scale: Fraction) -> bool:
        return abs(found - wanted) * 10**7 <= (abs(wanted) or scale)

    statistics = line.statistics
    exact, sums = equations.sums, [*map(printed, equations.sums)]
    for i in range(1, len(sums)):
        found, wanted = (s[i][i] - s[0][i] ** 2 / s[0][0] for s in (sums, exact))
        if not agrees(found, wanted, exact[i][i]):
            return False
    if any(parameter.fixed for parameter in line.parameters):
        return True
    *totals, squares = sums[-1]
    sse = squares - sum(b * t for b, t in zip(printed(equations.solution), totals, strict=True))
    try:
        left = rationals([row[:-1] for row in sums[:-1]])
        solved = left.solve(rationals([row[-1:] for row in sums[:-1]])).entries()
    except ZeroDivisionError:
        return False
    pairs = zip(map(fraction, solved), equations.solution, strict=True)
    return agrees(sse, statistics.deviance, statistics.null_deviance or squares) and all(
        agrees(found, wanted, Fraction(1)) for found, wanted in pairs
    )
