"""The working: its table of sums and its steps, with enough digits to check by hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import prod

from ...fitting.fit import Fit
from ...formula.expression import Symbol
from ...messages import listing
from ...rounding import LongDecimal, Rounded, in_full, shown, whole
from ...solvers.exact.rationals import fraction, rationals
from ...typography import subscripted
from ..content import Cell, Element, Paragraph, Place, ResultSection, ResultTable, Steps
from ..phrases import joined
from ..rows import first_and_last
from ..single.named import NamedFit
from .steps import Working
from .topic import Topic

_MOST_PARAMETERS = 6
_DIGITS_TRIED = (10, 12, 14, 17, 20, 25, 30, 40, 60)
_MOST_ROWS = 20


def _sections(named: NamedFit) -> Iterator[ResultSection]:
    line = named.fit.linearized.line if named.fit.linearized else named.fit
    if line.is_exact and _is_in_plain_columns(named, line):
        yield ResultSection(
            "working", lambda: _elements(named, line), Place.FOLDED, "Show the working"
        )


def _is_in_plain_columns(named: NamedFit, line: Fit) -> bool:
    """Return whether the terms are a constant, each predictor, and their powers and products."""
    assert line.normal_equations
    terms, count = line.normal_equations.terms, len(line.sample.predictors)
    return (
        terms[0] == ()
        and all((index,) in terms for index in range(count))
        and all(index < count for term in terms for index in term)
        and not any(column.levels for column in named.result.data.design.columns)
    )


def _elements(named: NamedFit, line: Fit) -> Iterator[Element]:
    if len(line.parameters) > _MOST_PARAMETERS:
        yield Paragraph(
            f"The working is set out for up to {_MOST_PARAMETERS} parameters. This model solves "
            f"{len(line.parameters)} normal equations in the same way."
        )
        return
    fit, fields = named.fit, [*line.sample.predictor_fields, line.sample.response_field]
    letters = [*map(subscripted, fields)]
    symbols = [named.symbol(parameter.name) for parameter in line.parameters]
    if key := [f"{a} is {b}" for a, b in zip(letters, named.variables, strict=True) if a != b]:
        yield Paragraph(f"Here {listing(key)}.")
    afterwards = []
    if linearized := fit.linearized:
        numbers = ["", *"₁₂"][slice(1, None) if fields[2:] else slice(1)]
        letters = [*(f"X{number}" for number in numbers), "Y"]
        symbols = ["α", *(f"β{number}" for number in numbers)]
        labels = zip(
            letters, [*linearized.predictor_labels, linearized.response_label], strict=True
        )
        columns = listing([f"{letter} = {label}" for letter, label in labels])
        yield Paragraph(f"Fit a straight line to the transformed columns {columns}.")
        values = [f"{named.symbol(p.name)} = {shown(p.value).typeset}" for p in fit.parameters]
        back = " and ".join(linearized.back_substitution)
        afterwards = [f"Back on the original scale, {back}: {', '.join(values)}."]

    working = Working(line, letters, [*map(Symbol, symbols)], _digits_to_check(line))
    yield _sums(working)
    weights = "The weights w are scaled to a mean of 1." if line.sample.weighting else ""
    digits = "Long numbers have the digits that checking these steps needs."
    yield Paragraph(joined([f"n = {line.sample.size:,}.", weights, digits]), "hint")
    in_symbols, in_numbers = zip(*working.normal_equations(), strict=True)
    title = "Make the residuals sum to zero" if fit.method == "balanced" else "The normal equations"
    yield Steps(f"2. {title}", [*in_symbols, "With the numbers in:", *in_numbers])
    yield Steps("3. The solution", [*working.solution(), *afterwards])
    yield Steps(
        f"4. r, the standard error s, and σ{', of the transformed columns' if afterwards else ''}",
        [
            "S is a sum of squares or products about the means. SSE sums the squared residuals e.",
            *working.spreads(),
            *working.figures(),
        ],
    )


def _sums(working: Working) -> ResultTable:
    def number(value: Fraction) -> Rounded:
        long = LongDecimal.of(value, working.digits)
        return Rounded(long, in_full(long))

    sample = working.fit.sample
    chosen = first_and_last(sample.size, _MOST_ROWS // 2 if sample.size <= _MOST_ROWS else 5)
    weights = [1.0] * len(chosen) if sample.weights is None else sample.weights[chosen].tolist()
    columns = [column[chosen].tolist() for column in (*sample.predictors, sample.response)]
    rows: list[Sequence[Cell]] = []
    for row, *values in zip(sample.rows[chosen].tolist(), *columns, weights, strict=True):
        *typed, weight = (Fraction(repr(value)) for value in values)
        products = [prod((typed[i] for i in term), start=weight) for term in working.sums]
        rows.append([whole(row), *map(number, products)])
    if len(chosen) < sample.size:
        rows.insert(len(chosen) // 2, ["⋮"] * len(rows[0]))
    rows.append(["Σ", *map(number, working.sums.values())])
    return ResultTable("1. The sums", ["Row", *working.headings], rows)


def _digits_to_check(line: Fit) -> int:
    """Return the fewest digits that serve. Far from the origin sums cancel, and need more."""
    return next(
        (digits for digits in _DIGITS_TRIED if _reproduces(line, digits)), _DIGITS_TRIED[-1]
    )


def _reproduces(line: Fit, digits: int) -> bool:
    """Return whether the sums as printed give the spreads, SSE and the solution as printed."""

    def printed(values: Sequence[Fraction]) -> list[Fraction]:
        return [Fraction(LongDecimal.of(value, digits).decimal) for value in values]

    def agrees(found: Fraction, wanted: Fraction, scale: Fraction) -> bool:
        return abs(found - wanted) * 10**7 <= (abs(wanted) or scale)

    assert line.normal_equations
    equations, statistics = line.normal_equations, line.statistics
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


WORKING = Topic(sections=_sections)
