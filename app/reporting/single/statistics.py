"""The figures and tests that judge a fit as a whole."""

from collections.abc import Iterator

from ..content import Cell, Element, Figures, Paragraph, ResultSection, ResultTable
from ..estimates import Columns, columns_of_tests, if_defined
from ..rounding import probability, shown, statistic, whole
from .figures import goodness
from .named import NamedFit

MOST_ROWS_SORTED = 20_000
"""Finding replicates takes a sort, which beyond this waits until Diagnostics is opened."""
_LACK_OF_FIT = "A small p means that the model misses by more than the replicates differ."


def statistics_sections(named: NamedFit) -> Iterator[ResultSection]:
    yield ResultSection("goodness", lambda: _statistics(named), sheet="Tests")


def _statistics(named: NamedFit) -> Iterator[Element]:
    yield Figures("Goodness of fit", list(goodness(named)))
    if anova := named.result.anova:
        sources = [anova.regression, anova.residual, anova.total]
        blank: list[Cell] = ["", ""]
        columns: Columns = [
            ("Source", ["Regression", "Residual", "Total"]),
            ("Degrees of freedom", [whole(each.degrees_of_freedom) for each in sources]),
            ("Sum of squares", [shown(each.sum_of_squares) for each in sources]),
            ("Mean square", [shown(each.mean_square) for each in sources]),
            ("F", [if_defined(statistic(anova.f)), *blank]),
            ("p", [if_defined(probability(anova.p)), *blank]),
        ]
        yield ResultTable.of_columns("Analysis of variance", columns)
    if named.fit.sample.size <= MOST_ROWS_SORTED:
        yield from lack_of_fit(named)


def lack_of_fit(named: NamedFit) -> Iterator[Element]:
    test, size = named.result.lack_of_fit, named.fit.sample.size
    # A few rows that share an x by chance are no replicates.
    if test and ((test.df2 or 0) >= size / 10 or named.has_note("lack_of_fit")):
        columns = [("Test", ["Misfit against replicates"]), *columns_of_tests([test])]
        yield ResultTable.of_columns("Lack of fit", columns)
        yield Paragraph(_LACK_OF_FIT, "hint")
