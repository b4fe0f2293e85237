"""The tables that judge a fit: its parameters, its other methods and its statistics."""

from collections.abc import Iterator
from math import nan

from ...fitting.fit import LinearFit, LinearizedFit, LineFit
from ...models.methods.saturation import NormalDistances
from ...solvers.lines.fits import ComparisonLine
from ..content import Block, Cell, Figures, Grid, Paragraph, Place, Plots, Section
from ..equations import printed_equation
from ..estimates import Columns, estimate_columns, if_defined, p_column
from ..names import method_label
from ..phrases import joined, uncertainty_of
from ..rounding import interval_end, near_one, probability, shown, whole
from .figures import goodness
from .named import NamedFit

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
    is_linearized = any(isinstance(each, LinearizedFit) for each in fit.by_every_method)
    if is_linearized and len(fit.sample.predictors) == 1:
        plots = [Plots("transformed")]
        yield Section("transformed", lambda: plots, Place.FOLDED, "Transformed plots")


def statistics_sections(named: NamedFit) -> Iterator[Section]:
    yield Section("goodness", lambda: _statistics(named), sheet="Tests")


def _parameters(named: NamedFit) -> Iterator[Block]:
    fit, parameters = named.fit, named.fit.parameters
    columns: Columns = [
        ("Parameter", [named.label(each.name) for each in parameters]),
        *estimate_columns(parameters, named.level),
        (
            "z" if fit.sample.has_absolute_errors else "t",
            [if_defined(shown(each.t, 3)) for each in parameters],
        ),
        *p_column(parameters),
    ]
    hints = [fit.error_method, _CENTRED if named.equation.is_centred else ""]
    if len(fit.sample.predictors) > 1 and isinstance(fit, LinearFit):
        columns.append(("VIF", [if_defined(shown(each.vif, 3)) for each in parameters]))
        hints.append("VIF is how many times the other terms inflate a term’s variance.")
    if isinstance(fit, ComparisonLine):
        hints.append("α is tested against 0, and β against 1.")
    yield Grid.of_columns("Parameters", columns)
    if any(hints):
        yield Paragraph(joined(hints), "hint")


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
