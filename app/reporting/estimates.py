"""The columns that every table of estimates or of tests has."""

from collections.abc import Sequence
from math import isnan, nan

from ..analysis.single import SingleFit
from ..fitting.fit import Estimate
from ..fitting.nested import FTest
from ..inference.conclusions.potency import POTENCY
from ..rounding import (
    RELIABLE_DIGITS,
    Rounded,
    interval_end,
    probability,
    statistic,
    to_digits,
    to_uncertainty,
    whole,
)
from .content import TO, Cell
from .phrases import end_of, is_determined, uncertainty_of

Columns = list[tuple[str, Sequence[Cell]]]


def value_of(estimate: Estimate) -> Rounded:
    """Return an estimate's value, rounded to its uncertainty unless it was fixed."""
    if estimate.fixed:
        return to_digits(estimate.value, RELIABLE_DIGITS)
    return interval_end(estimate.value, uncertainty_of(estimate))


def quotable(result: SingleFit, estimate: Estimate) -> tuple[Rounded, Rounded | None]:
    """Return a value and its error, or words in its place where the data do not give it."""
    if estimate.name == POTENCY and (limit := result.potency_limit):
        sign = ">" if limit.side == "above" else "<"
        return Rounded(nan, f"{sign} {to_digits(limit.dose).text}"), None
    if not is_determined(estimate):
        return Rounded(nan, "undetermined"), None
    error = error_of(estimate)
    return value_of(estimate), error if isinstance(error, Rounded) else None


def error_of(estimate: Estimate) -> Cell:
    """Return an estimate's standard error, or "fixed", or nothing if it has none."""
    error = estimate.standard_error
    return "fixed" if estimate.fixed else if_defined(to_uncertainty(error, error))


def if_defined(figure: Rounded) -> Cell:
    """Return the figure, or an empty cell in place of NaN."""
    return "" if isnan(figure.value) else figure


def interval_columns(estimates: Sequence[Estimate], heading: str) -> Columns:
    """Return the two columns that hold the ends of each confidence interval."""
    return [
        (f"{heading} from", [if_defined(end_of(each, each.low)) for each in estimates]),
        (TO, [if_defined(end_of(each, each.high)) for each in estimates]),
    ]


def estimate_columns(estimates: Sequence[Estimate], level: str, heading: str = "Value") -> Columns:
    """Return the columns of values, standard errors and confidence intervals."""
    return [
        (heading, [*map(value_of, estimates)]),
        ("Standard error", [*map(error_of, estimates)]),
        *interval_columns(estimates, f"{level} interval"),
    ]


def p_column(estimates: Sequence[Estimate]) -> Columns:
    """Return the column of p-values."""
    return [("p", [if_defined(probability(each.p)) for each in estimates])]


def columns_of_tests(tests: Sequence[FTest]) -> Columns:
    """Return the columns for F tests, or for χ² tests where the variance is known."""
    if tests[0].df2 is None:
        columns: Columns = [
            ("χ²", [statistic(test.f * test.df1) for test in tests]),
            ("df", [whole(test.df1) for test in tests]),
        ]
    else:
        columns = [
            ("F", [statistic(test.f) for test in tests]),
            ("df", [whole(test.df1) for test in tests]),
            ("Residual df", [whole(test.df2 or 0) for test in tests]),
        ]
    return [*columns, ("p", [probability(test.p) for test in tests])]
