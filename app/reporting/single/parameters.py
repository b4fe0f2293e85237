"""The tables that judge a fit: its parameters, its other methods and its statistics."""

from collections.abc import Iterator
from dataclasses import replace
from math import nan

from ...fitting.fit import Estimate, Fit, LinearizedFit, LineFit
from ...formula.expression import Indicator
from ...models.methods.saturation import NormalDistances
from ...solvers.lines.fits import ComparisonLine
from ..content import Block, Cell, Figures, Grid, Paragraph, Place, Plots, Section
from ..equations import printed_equation
from ..estimates import Columns, columns_of_tests, estimate_columns, if_defined, p_column
from ..names import method_label
from ..phrases import joined, scaled, uncertainty_of
from ..rounding import interval_end, near_one, probability, shown, whole
from .figures import goodness
from .line_sentences import years_factor
from .named import NamedFit

_LACK_OF_FIT = "A small p means that the model misses by more than the replicates differ."
_CENTRED = (
    "Rounded, these values would not give back the fit, so the equation above is written about "
    "the middle of the data."
)


def parameter_sections(named: NamedFit) -> Iterator[Section]:
    yield Section("parameters", lambda: _parameters(named), sheet="Parameters")


def method_sections(named: NamedFit) -> Iterator[Section]:
    fit = named.fit
    if fit.alternatives:
        yield Section("methods", lambda: _methods(named), sheet="Methods")
    if fit.alternatives and len(fit.sample.predictors) == 1:
        together = [Plots("methods")]
        yield Section("methods-plot", lambda: together, Place.FOLDED, "The methods in one plot")
    is_linearized = any(isinstance(each, LinearizedFit) for each in fit.by_every_method)
    if is_linearized and len(fit.sample.predictors) == 1:
        plots = [Plots("transformed")]
        yield Section("transformed", lambda: plots, Place.FOLDED, "Transformed plots")


def statistics_sections(named: NamedFit) -> Iterator[Section]:
    yield Section("goodness", lambda: _statistics(named), sheet="Tests")


def _parameters(named: NamedFit) -> Iterator[Block]:
    fit, result = named.fit, named.result
    rows = _parameter_rows(named, fit)
    estimates = [*rows.values()]
    columns: Columns = [
        ("Parameter", [*rows]),
        *estimate_columns(estimates, named.level),
        (
            "z" if fit.sample.has_absolute_errors else "t",
            [if_defined(shown(each.t, 3)) for each in estimates],
        ),
        *p_column(estimates),
    ]
    hints = [fit.error_method, _CENTRED if named.equation.is_centred else ""]
    if len(fit.sample.predictors) > 1 and any(each.vif > 0 for each in estimates):
        columns.append(("VIF", [if_defined(shown(each.vif, 3)) for each in estimates]))
        hints.append("VIF is how many times the other terms inflate a term’s variance.")
    if isinstance(fit, ComparisonLine):
        hints.append("α is tested against 0, and β against 1.")
    hints += _references(named)
    yield Grid.of_columns("Parameters", columns)
    if any(hints):
        yield Paragraph(joined(hints), "hint")
    if derived := result.derived:
        columns = [
            ("Quantity", [each.symbol for each in derived]),
            *estimate_columns(derived, named.level),
            ("Meaning", [each.meaning for each in derived]),
        ]
        yield Grid.of_columns("Derived quantities", columns, prose=["Meaning"])
    if sound := result.sound:
        rows = _parameter_rows(named, sound.fit)
        estimates = [*rows.values(), *result.sound_derived]
        columns = [
            ("Parameter", [*rows, *(each.symbol for each in result.sound_derived)]),
            *estimate_columns(estimates, named.level),
            *p_column(estimates),
        ]
        yield Grid.of_columns(f"The same, {sound.label}", columns)


def _parameter_rows(named: NamedFit, fit: Fit) -> dict[str, Estimate]:
    rows = {named.label(each.name): each for each in fit.parameters}
    if isinstance(fit, LineFit) and (factor := years_factor(named)):
        rows["β, per year"] = replace(scaled(fit.slope, factor), t=nan, p=nan)
    return rows


def _references(named: NamedFit) -> Iterator[str]:
    """The level that each category's coefficients are differences from."""
    design = named.result.data.design
    coded = [each.expression for term in design.terms for each in term.coefficients]
    for index, column in enumerate(design.columns):
        used = {each.level for each in coded if isinstance(each, Indicator) and each.index == index}
        if used and (others := [level for level in column.levels if level not in used]):
            yield f"Each level of {named.names[column.field]} is compared with {others[0]}."


def _methods(named: NamedFit) -> Iterator[Block]:
    lead, fits, design = named.fit, named.fit.by_every_method, named.result.data.design
    columns: Columns = [("Method", [method_label(fit.method) for fit in fits])]
    if named.result.model.is_sideways:
        equations = [
            printed_equation(fit, design).in_names(
                [
                    named.names[fit.sample.predictor_fields[0]],
                    named.names[fit.sample.response_field],
                ]
            )
            for fit in fits
        ]
        columns.append(("Equation", equations))
    for index, parameter in enumerate(lead.parameters):
        # A digit more than the error calls for, to tell the methods apart.
        fineness = uncertainty_of(parameter) / 10
        values = [interval_end(fit.parameters[index].value, fineness) for fit in fits]
        columns.append((named.symbol(parameter.name), values))
    lines = [fit.line if isinstance(fit, LinearizedFit) else None for fit in fits]
    own = [if_defined(near_one(line.statistics.r_squared if line else nan, 4)) for line in lines]
    shares = [near_one(fit.statistics.r_squared, 4) for fit in fits]
    columns += [("r² of its line", own), ("R²" if isinstance(lead, LineFit) else "η²", shares)]
    if distances := [found for fit in fits if (found := fit.finding(NormalDistances))]:
        used = [whole((line or fit).sample.size) for line, fit in zip(lines, fits, strict=True)]
        columns.append(("η*²", [near_one(each.eta_star_squared, 4) for each in distances]))
        columns.append(("Rows used", used))
    else:
        columns.append(("SSE", [shown(fit.statistics.sum_of_squares, 4) for fit in fits]))
    yield Grid.of_columns("Methods side by side", columns)
    meaning = "" if isinstance(lead, LineFit) else "η² is R² for a curve, on the original axes."
    yield Paragraph(joined([meaning, named.result.model.about_methods]), "hint")


def _statistics(named: NamedFit) -> Iterator[Block]:
    yield Figures("Goodness of fit", list(goodness(named)))
    if anova := named.result.anova:
        sources = [anova.regression, anova.residual, anova.total]
        blank: list[Cell] = ["", ""]
        columns: Columns = [
            ("Source", ["Regression", "Residual", "Total"]),
            ("Degrees of freedom", [whole(each.degrees_of_freedom) for each in sources]),
            ("Sum of squares", [shown(each.sum_of_squares) for each in sources]),
            ("Mean square", [shown(each.mean_square) for each in sources]),
            ("F", [if_defined(shown(anova.f, 4)), *blank]),
            ("p", [if_defined(probability(anova.p)), *blank]),
        ]
        yield Grid.of_columns("Analysis of variance", columns)
    test, size = named.result.lack_of_fit, named.fit.sample.size
    # A few rows that share an x by chance are no replicates.
    if test and ((test.df2 or 0) >= size / 10 or named.has_note("lack_of_fit")):
        columns = [("Test", ["Misfit against replicates"]), *columns_of_tests([test])]
        yield Grid.of_columns("Lack of fit", columns)
        yield Paragraph(_LACK_OF_FIT, "hint")
