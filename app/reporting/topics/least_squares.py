"""The figures and tests that rest on sums of squares, and so suit only a measured response."""

from collections.abc import Iterator
from math import nan

from ...messages import counted
from ...rounding import near_one, probability, shown, statistic, whole
from ...typography import subscripted
from ..content import Cell, Element, Figure, Paragraph, Place, ResultSection, ResultTable
from ..estimates import Columns, columns_of_tests, if_defined
from ..single.named import NamedFit
from .topic import Keys, RowFigure, Statistic, Topic

_MOST_SIGMA_TILES = 4
"""With more columns than this, only the response's standard deviation has a tile."""
_LEAST_SHARE_REPLICATED = 0.1
"""Fewer rows than this that share an x may do so by chance, and so are not replicates."""


def _statistics(named: NamedFit) -> Iterator[Statistic]:
    fit, statistics = named.fit, named.fit.statistics
    weighted = "weighted" if fit.sample.weighting else ""
    meaning = weighted or ("" if fit.is_exact or fit.is_line else "for a curve, also called η²")
    if is_through_origin := named.result.passes_through_origin:
        meaning = "about the mean"
    yield Statistic("r_squared", "R²", near_one(statistics.r_squared), meaning)
    if is_through_origin:
        about_zero = near_one(statistics.r_squared_about_zero)
        yield Statistic("r_squared_about_zero", "R² about zero", about_zero, "as in R and LINEST")
    yield Statistic("adjusted_r_squared", "Adjusted R²", near_one(statistics.adjusted_r_squared))
    yield from _correlation_and_scatter(named)
    meaning = f"sum of squared residuals{weighted and ', with weights of mean 1'}"
    yield Statistic("sse", "SSE", shown(statistics.sum_of_squares), meaning)
    yield from _chi_squared(named)
    if fit.is_least_squares:
        yield Statistic("aicc", "AICc", shown(statistics.aicc), "lower is better")
    meaning = "near 2 if neighbouring residuals are independent"
    durbin_watson = shown(named.result.diagnostics.durbin_watson, 3)
    yield Statistic("durbin_watson", "Durbin-Watson", durbin_watson, meaning)
    yield from sigmas(named)


def _correlation_and_scatter(named: NamedFit) -> Iterator[Statistic]:
    fit = named.fit
    meaning = "correlation" if fit.is_line else "√R²"
    if fit.is_line and any(parameter.fixed for parameter in fit.parameters):
        meaning = "of the data, not the line"
    yield Statistic("r", "r", near_one(fit.r), meaning)
    if fit.is_robust:
        scatter = shown(fit.observation_deviation)
        yield Statistic("robust_deviation", "Robust scatter", scatter, "standard deviation")
    error = shown(fit.statistics.standard_error)
    yield Statistic("standard_error", "Standard error", error, "of the estimate")


def _chi_squared(named: NamedFit) -> Iterator[Statistic]:
    if (test := named.result.chi_squared_test) is None:
        yield Statistic("chi_squared", "", shown(named.fit.chi_squared))
        return
    freedom = f"on {counted(test.degrees_of_freedom, 'degree')} of freedom"
    meaning = "of this group; the test is of them all" if named.fit.statistics.joint else freedom
    yield Statistic("chi_squared", "χ²", shown(named.fit.chi_squared), meaning)
    meaning = "near 1 if the error bars are right"
    yield Statistic("reduced_chi_squared", "Reduced χ²", shown(test.reduced, 3), meaning)
    meaning = "the chance of so large a misfit"
    yield Statistic("chi_squared_p", "p of χ²", probability(test.p), meaning)


def sigmas(named: NamedFit) -> Iterator[Statistic]:
    """Yield each column's standard deviations. Those of a category's codes are not shown."""
    categories = {column.field for column in named.columns if column.levels}
    for field, spread in named.result.spreads.items():
        name = named.names[field]
        symbol = f"σ{name}" if name == subscripted(field) else f"σ({name})"
        symbol = "" if field in categories else symbol
        yield Statistic(f"sigma_{field}", symbol, shown(spread.sample), "sample, n − 1")
        population = shown(spread.population)
        yield Statistic(f"population_sigma_{field}", symbol, population, "population, n")


def _in_brief(named: NamedFit) -> Iterator[Statistic]:
    r_squared = near_one(named.fit.statistics.r_squared, 4)
    yield Statistic("r_squared", "R²", r_squared, "share of variance explained")


def _tiles(named: NamedFit) -> list[Figure]:
    if named.is_classic:
        r, scatter, *_ = _correlation_and_scatter(named)
        of_samples = [each for each in sigmas(named) if each.symbol and each.key[:5] == "sigma"]
        chosen = [r, scatter, *(of_samples[-1:] if of_samples[_MOST_SIGMA_TILES:] else of_samples)]
    else:
        # R² says nothing of whether two methods agree.
        chosen = [] if named.fit.agreement else [*_in_brief(named)]
        chosen += [each for each in _chi_squared(named) if each.key == "reduced_chi_squared"]
    return [each.figure for each in chosen]


def _row_figures(named: NamedFit) -> Iterator[RowFigure]:
    fit, uncertainty = named.fit, named.fit.statistics.standard_error / 10
    yield RowFigure("fitted", "Fitted", fit.fitted, uncertainty)
    yield RowFigure("residual", "Residual", fit.residuals, uncertainty)


def _tests(named: NamedFit) -> Iterator[Element]:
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
    test, least = named.result.lack_of_fit, _LEAST_SHARE_REPLICATED * named.fit.sample.size
    if test and ((test.df2 or 0) >= least or named.has_note("lack_of_fit")):
        columns = [("Test", ["Misfit against replicates"]), *columns_of_tests([test])]
        yield ResultTable.of_columns("Lack of fit", columns)
        meaning = "A small p means that the model misses by more than the replicates differ."
        yield Paragraph(meaning, "hint")


def _sections(named: NamedFit) -> Iterator[ResultSection]:
    yield ResultSection("goodness", lambda: _tests(named), Place.FOLDED, sheet="Tests")


def _keys(named: NamedFit) -> Keys:
    anova = named.result.anova
    return {"anova": anova, "f": anova.f if anova else nan, "lack_of_fit": named.result.lack_of_fit}


LEAST_SQUARES = Topic(
    applies=lambda named: named.fit.family.is_normal,
    statistics=_statistics,
    in_brief=_in_brief,
    row_figures=_row_figures,
    tiles=_tiles,
    sections=_sections,
    keys=_keys,
)
