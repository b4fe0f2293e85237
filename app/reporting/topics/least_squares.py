"""The figures and tests that rest on sums of squares, and so suit only a measured response."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

from ...messages import counted
from ...rounding import near_one, probability, statistic, to_digits, whole
from ...typography import subscripted
from ..content import Cell, Element, Figure, Paragraph, Place, ResultSection, ResultTable
from ..estimates import Columns, columns_of_tests, if_defined
from ..single.named import NamedFit
from .topic import Keys, RowFigure, Shape, Statistic, Topic

_MOST_SIGMA_TILES = 4
"""With more columns than this, only the response's standard deviation has a tile."""
_LEAST_SHARE_REPLICATED = 0.1
"""Fewer rows than this that share an x may do so by chance, and so are not replicates."""


@dataclass(frozen=True)
class SumsOfSquares(Topic):
    """R², the standard error of the estimate, each σ and the analysis of variance."""

    shape: Shape
    robust_scatter: float | None
    aicc: float | None

    def statistics(self) -> Iterator[Statistic]:
        fit, figures = self.named.fit, self.named.fit.statistics
        meaning = "weighted" if fit.sample.weighting else self.shape.about_r_squared
        if fit.passes_through_origin:
            about_zero, key = near_one(figures.r_squared_about_zero), "r_squared_about_zero"
            yield Statistic("r_squared", "R²", near_one(figures.r_squared), "about the mean")
            yield Statistic(key, "R² about zero", about_zero, "as in R and LINEST")
        else:
            yield Statistic("r_squared", "R²", near_one(figures.r_squared), meaning)
        yield Statistic("adjusted_r_squared", "Adjusted R²", near_one(figures.adjusted_r_squared))
        yield from self._correlation_and_scatter()
        weights = ", with weights of mean 1" if fit.sample.weighting else ""
        meaning = f"sum of squared residuals{weights}"
        yield Statistic("sse", "SSE", to_digits(figures.sum_of_squares), meaning)
        yield from self._chi_squared()
        if self.aicc is not None:
            yield Statistic("aicc", "AICc", to_digits(self.aicc), "lower is better")
        meaning = "near 2 if neighbouring residuals are independent"
        durbin_watson = to_digits(self.named.result.diagnostics.durbin_watson, 3)
        yield Statistic("durbin_watson", "Durbin-Watson", durbin_watson, meaning)
        yield from sigmas(self.named)

    def in_brief(self) -> Iterator[Statistic]:
        r_squared = near_one(self.named.fit.statistics.r_squared, 4)
        yield Statistic("r_squared", "R²", r_squared, "share of variance explained")

    def leading(self) -> list[Statistic]:
        """Return the statistics that get a tile."""
        if not self.named.is_classic:
            reduced = [each for each in self._chi_squared() if each.key == "reduced_chi_squared"]
            return [*self.in_brief(), *reduced]
        r, scatter, *_ = self._correlation_and_scatter()
        of_samples = [s for s in sigmas(self.named) if s.symbol and s.key.startswith("sigma")]
        return [r, scatter, *(of_samples[-1:] if of_samples[_MOST_SIGMA_TILES:] else of_samples)]

    def tiles(self) -> list[Figure]:
        return [each.figure for each in self.leading()]

    def row_figures(self) -> Iterator[RowFigure]:
        fit, uncertainty = self.named.fit, self.named.fit.statistics.standard_error / 10
        yield RowFigure("fitted", "Fitted", fit.fitted, uncertainty)
        yield RowFigure("residual", "Residual", fit.residuals, uncertainty)

    def sections(self) -> Iterator[ResultSection]:
        yield ResultSection("goodness", self._tests, Place.FOLDED, sheet="Tests")

    def keys(self) -> Keys:
        anova, lack_of_fit = self.named.result.anova, self.named.result.lack_of_fit
        return {"anova": anova, "f": anova.f if anova else nan, "lack_of_fit": lack_of_fit}

    def _correlation_and_scatter(self) -> Iterator[Statistic]:
        fit, shape = self.named.fit, self.shape
        has_fixed = any(parameter.fixed for parameter in fit.parameters)
        meaning = shape.about_r_if_fixed if has_fixed else shape.about_r
        yield Statistic("r", "r", near_one(fit.r), meaning)
        if self.robust_scatter is not None:
            scatter = to_digits(self.robust_scatter)
            yield Statistic("robust_deviation", "Robust scatter", scatter, "standard deviation")
        error = to_digits(fit.statistics.standard_error)
        yield Statistic("standard_error", "Standard error", error, "of the estimate")

    def _chi_squared(self) -> Iterator[Statistic]:
        named = self.named
        if (test := named.result.chi_squared_test) is None:
            yield Statistic("chi_squared", "", to_digits(named.fit.chi_squared))
            return
        freedom = f"on {counted(test.degrees_of_freedom, 'degree')} of freedom"
        meaning = (
            "of this group; the test is of them all" if named.fit.statistics.joint else freedom
        )
        yield Statistic("chi_squared", "χ²", to_digits(named.fit.chi_squared), meaning)
        meaning = "near 1 if the error bars are right"
        yield Statistic("reduced_chi_squared", "Reduced χ²", to_digits(test.reduced, 3), meaning)
        meaning = "the chance of so large a misfit"
        yield Statistic("chi_squared_p", "p of χ²", probability(test.p), meaning)

    def _tests(self) -> Iterator[Element]:
        named = self.named
        if anova := named.result.anova:
            sources = [anova.regression, anova.residual, anova.total]
            blank: list[Cell] = ["", ""]
            columns: Columns = [
                ("Source", ["Regression", "Residual", "Total"]),
                ("Degrees of freedom", [whole(each.degrees_of_freedom) for each in sources]),
                ("Sum of squares", [to_digits(each.sum_of_squares) for each in sources]),
                ("Mean square", [to_digits(each.mean_square) for each in sources]),
                ("F", [if_defined(statistic(anova.f)), *blank]),
                ("p", [if_defined(probability(anova.p)), *blank]),
            ]
            yield ResultTable.of_columns("Analysis of variance", columns)
        test, least = named.result.lack_of_fit, _LEAST_SHARE_REPLICATED * named.fit.sample.size
        if test and ((test.df2 or 0) >= least or named.has_note("lack_of_fit")):
            columns = [("Test", ["Misfit against replicates"]), *columns_of_tests([test])]
            yield ResultTable.of_columns("Lack of fit", columns)
            meaning = "A small p means that the model misses by more than the replicates differ."
            yield Paragraph(meaning, "hint")


def sigmas(named: NamedFit) -> Iterator[Statistic]:
    """Yield each column's standard deviations. Those of a category's codes are not shown."""
    categories = {column.field for column in named.columns if column.levels}
    for field, spread in named.result.spreads.items():
        name = named.names[field]
        symbol = f"σ{name}" if name == subscripted(field) else f"σ({name})"
        symbol = "" if field in categories else symbol
        yield Statistic(f"sigma_{field}", symbol, to_digits(spread.sample), "sample, n − 1")
        population = to_digits(spread.population)
        yield Statistic(f"population_sigma_{field}", symbol, population, "population, n")
