"""Single figures with their names: those that lead the page, and those that judge the fit."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isnan

from ..fitting.fit import (
    Estimate,
    ExactFit,
    LeastSquaresFit,
    LinearizedFit,
    LineFit,
)
from ..models.methods.saturation import NormalDistances
from ..typography import subscripted
from .numbers import digits_to_resolve, figure, near_one
from .report import Report

_MOST_PARAMETERS = 6


@dataclass(frozen=True)
class Figure:
    symbol: str
    text: str
    meaning: str = ""


def parameter_digits(report: Report, parameter: Estimate) -> int:
    """No fewer than the equation needs. An iterated fit is good to about ten."""
    most = 15 if isinstance(report.fit, ExactFit) else 10
    resolved = digits_to_resolve(parameter.value, parameter.standard_error, most)
    return 15 if parameter.fixed else max(resolved, min(most, report.equation.digits))


def headline(report: Report) -> list[Figure]:
    fit, figures = report.fit, []
    meanings = ("intercept", "slope") if isinstance(fit, LineFit) else ()
    for index, parameter in enumerate(fit.parameters[:_MOST_PARAMETERS]):
        if index == 0 or len(fit.parameters) <= _MOST_PARAMETERS:
            meaning = "fixed" if parameter.fixed else "".join(meanings[index : index + 1])
            text = figure(parameter.value, parameter_digits(report, parameter))
            figures.append(Figure(report.symbol(parameter.name), text, meaning))

    of_r = "correlation" if isinstance(fit, LineFit) else "√R²"
    if isinstance(fit, LineFit) and any(parameter.fixed for parameter in fit.parameters):
        of_r = "of the data, not the line"
    figures.append(Figure("r", near_one(fit.r), of_r))
    figures.append(
        Figure("Standard error", figure(fit.statistics.standard_error), "of the estimate")
    )
    for field, spread in report.spreads.items():
        if field == "y" or len(report.spreads) <= 4:
            figures.append(Figure(f"σ{subscripted(field)}", figure(spread.sample), "sample, n − 1"))
    return figures


def goodness(report: Report) -> Iterator[Figure]:
    fit, statistics = report.fit, report.fit.statistics
    is_curve = not isinstance(fit, ExactFit | LineFit)
    weighted = "weighted" if fit.sample.weighting else ""
    meaning = "also called η²" if is_curve else "about the mean" * report.passes_through_origin
    yield Figure("R²", near_one(statistics.r_squared), meaning or weighted)
    if report.passes_through_origin:
        yield Figure(
            "R² about zero", near_one(statistics.r_squared_about_zero), "as in R and LINEST"
        )
    yield Figure("Adjusted R²", near_one(statistics.adjusted_r_squared))
    if isinstance(fit, LinearizedFit) and not isinstance(fit, LeastSquaresFit):
        line = fit.line
        yield Figure("r", near_one(line.r), "of the transformed data")
        yield Figure("R²", near_one(line.statistics.r_squared), "transformed, as in spreadsheets")
    yield Figure("SSE", figure(statistics.sum_of_squares), weighted)
    if not isnan(fit.chi_squared):
        yield Figure(
            "χ²",
            figure(fit.chi_squared),
            f"on {statistics.degrees_of_freedom} degrees of freedom",
        )
    if isinstance(fit, LeastSquaresFit):
        yield Figure("AICc", figure(statistics.aicc))
    if distances := fit.finding(NormalDistances):
        yield Figure("η*²", near_one(distances.eta_star_squared), "from normal distances")
        yield Figure("Axes conversion factor", figure(distances.acf))
    for field, spread in report.spreads.items():
        symbol = f"σ{subscripted(field)}"
        if len(report.spreads) > 4 and field != "y":
            yield Figure(symbol, figure(spread.sample), "sample, n − 1")
        yield Figure(symbol, figure(spread.population), "population, n")
