"""Single figures with their names: those that lead the page, and those that judge the fit."""

from collections.abc import Iterator

from ...inference.summary import Spread
from ...messages import counted
from ...typography import subscripted
from ..content import Figure
from ..estimates import error_of, value_of
from ..rounding import Rounded, near_one, probability, shown
from .findings import mean_difference
from .named import NamedFit

MOST_IN_HEADLINE = 6
_MOST_SPREADS = 4


def headline(named: NamedFit) -> list[Figure]:
    parameters = named.fit.parameters
    if len(parameters) > MOST_IN_HEADLINE:
        model = named.result.model
        quoted = tuple(each for each in parameters if each.name in model.quoted)
        parameters = parameters[:1] if model.is_classic else quoted
    figures = []
    for parameter in parameters:
        symbol = named.symbol(parameter.name)
        meaning = named.meaning(parameter.name)
        if named.has_named_terms and parameter.name in named.terms:
            symbol, meaning = f"β({named.terms[parameter.name]})", "coefficient"
        meaning = "fixed" if parameter.fixed else meaning
        if named.result.model.is_classic:
            figures.append(Figure(symbol, named.as_in_equation(parameter), meaning))
        else:
            error = error_of(parameter)
            known = error if isinstance(error, Rounded) else None
            unit, usual = (
                named.unit(parameter.name),
                "usual error" if known and named.result.sound else "",
            )
            meaning = "; ".join(filter(None, [meaning, usual]))
            figures.append(
                Figure(f"{symbol},{unit}" if unit else symbol, value_of(parameter), meaning, known)
            )
    if named.result.model.is_classic:
        return [*figures, *_classic_figures(named)]
    if agreement := named.fit.agreement:
        return [*figures, mean_difference(named, agreement)]
    r_squared = near_one(named.fit.statistics.r_squared, 4)
    return [*figures, Figure("R²", r_squared, "share of variance explained")]


def goodness(named: NamedFit) -> Iterator[Figure]:
    fit, statistics = named.fit, named.fit.statistics
    yield from _shares_explained(named)
    if not named.result.model.is_classic:
        yield from _classic_figures(named)
    if fit.is_robust:
        error = shown(statistics.standard_error)
        yield Figure("Standard error", error, "of the estimate, from all the points")
    weighted = ", with weights of mean 1" if fit.sample.weighting else ""
    yield Figure("SSE", shown(statistics.sum_of_squares), f"sum of squared residuals{weighted}")
    if test := named.result.chi_squared_test:
        freedom = f"on {counted(test.degrees_of_freedom, 'degree')} of freedom"
        yield Figure("χ²", shown(test.chi_squared), freedom)
        yield Figure("Reduced χ²", shown(test.reduced, 3), "near 1 if the error bars are right")
        yield Figure("p of χ²", probability(test.p), "the chance of so large a misfit")
    if fit.is_least_squares:
        yield Figure("AICc", shown(statistics.aicc), "lower is better")
    if distances := fit.normal_distances:
        meaning = "like η², from distances at right angles to the curve"
        yield Figure("η*²", near_one(distances.eta_star_squared), meaning)
        meaning = "units of x that count as one of y in those distances"
        yield Figure("Axes conversion factor", shown(distances.acf), meaning)
    spreads = _spreads(named)
    for field, spread in spreads.items():
        if len(spreads) > _MOST_SPREADS and field != "y":
            yield _sigma(named, field, spread.sample, "sample, n − 1")
        yield _sigma(named, field, spread.population, "population, n")


def _classic_figures(named: NamedFit) -> Iterator[Figure]:
    fit, spreads = named.fit, _spreads(named)
    of_r = "correlation" if fit.is_line else "√R²"
    if fit.is_line and any(parameter.fixed for parameter in fit.parameters):
        of_r = "of the data, not the line"
    yield Figure("r", near_one(fit.r), of_r)
    if fit.is_robust:
        yield Figure("Robust scatter", shown(fit.observation_deviation), "standard deviation")
    else:
        yield Figure("Standard error", shown(fit.statistics.standard_error), "of the estimate")
    for field, spread in spreads.items():
        if field == "y" or len(spreads) <= _MOST_SPREADS:
            yield _sigma(named, field, spread.sample, "sample, n − 1")


def _shares_explained(named: NamedFit) -> Iterator[Figure]:
    fit, statistics = named.fit, named.fit.statistics
    meaning = "weighted" if fit.sample.weighting else ""
    if named.result.passes_through_origin:
        yield Figure("R²", near_one(statistics.r_squared), "about the mean")
        about_zero = near_one(statistics.r_squared_about_zero)
        yield Figure("R² about zero", about_zero, "as in R and LINEST")
    elif fit.is_exact or fit.is_line:
        yield Figure("R²", near_one(statistics.r_squared), meaning)
    else:
        yield Figure("R²", near_one(statistics.r_squared), meaning or "for a curve, also called η²")
    yield Figure("Adjusted R²", near_one(statistics.adjusted_r_squared))
    if fit.linearized and not fit.is_least_squares:
        line = fit.linearized.line
        yield Figure("r", near_one(line.r), "of the transformed data")
        yield Figure("R²", near_one(line.statistics.r_squared), "transformed, as in spreadsheets")


def _spreads(named: NamedFit) -> dict[str, Spread]:
    """A category's codes have none that means anything."""
    categories = {column.field for column in named.columns if column.levels}
    return {field: each for field, each in named.result.spreads.items() if field not in categories}


def _sigma(named: NamedFit, field: str, value: float, kind: str) -> Figure:
    name = named.names[field]
    return Figure(f"σ{name}" if name == subscripted(field) else f"σ({name})", shown(value), kind)
