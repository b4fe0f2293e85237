"""A model's other methods, beside the chosen one."""

from collections.abc import Iterator
from math import nan

from ..content import Element, Paragraph, Place, Plots, ResultSection, ResultTable
from ..equations import printed_equation
from ..estimates import Columns, if_defined
from ..names import method_label
from ..phrases import joined, uncertainty_of
from ..rounding import interval_end, near_one, shown, whole
from .named import NamedFit


def method_sections(named: NamedFit) -> Iterator[ResultSection]:
    fit = named.fit
    if fit.alternatives:
        yield ResultSection("methods", lambda: _methods(named), sheet="Methods")
    if fit.alternatives and len(fit.sample.predictors) == 1:
        together = [Plots("methods")]
        yield ResultSection(
            "methods-plot", lambda: together, Place.FOLDED, "The methods in one plot"
        )
    is_linearized = any(each.linearized for each in fit.by_every_method)
    if is_linearized and len(fit.sample.predictors) == 1:
        plots = [Plots("transformed")]
        yield ResultSection("transformed", lambda: plots, Place.FOLDED, "Transformed plots")


def _methods(named: NamedFit) -> Iterator[Element]:
    lead, fits, design = named.fit, named.fit.by_every_method, named.result.data.design
    columns: Columns = [("Method", [method_label(fit.method) for fit in fits])]
    if named.result.model.is_sideways:
        names = [named.predictor, named.response]
        # The other line is of y on x.
        equations = [
            printed_equation(fit, design).in_names(names if fit is lead else names[::-1])
            for fit in fits
        ]
        columns.append(("Equation", equations))
    for index, parameter in enumerate(lead.parameters):
        # A digit more than the error calls for, to tell the methods apart.
        fineness = uncertainty_of(parameter) / 10
        values = [interval_end(fit.parameters[index].value, fineness) for fit in fits]
        columns.append((named.symbol(parameter.name), values))
    lines = [fit.linearized.line if fit.linearized else None for fit in fits]
    own = [if_defined(near_one(line.statistics.r_squared if line else nan, 4)) for line in lines]
    shares = [near_one(fit.statistics.r_squared, 4) for fit in fits]
    columns += [("r² of its line", own), ("R²" if lead.is_line else "η²", shares)]
    if distances := [found for fit in fits if (found := fit.normal_distances)]:
        used = [whole((line or fit).sample.size) for line, fit in zip(lines, fits, strict=True)]
        columns.append(("η*²", [near_one(each.eta_star_squared, 4) for each in distances]))
        columns.append(("Rows used", used))
    else:
        columns.append(("SSE", [shown(fit.statistics.sum_of_squares, 4) for fit in fits]))
    yield ResultTable.of_columns("Methods side by side", columns)
    meaning = "" if lead.is_line else "η² is R² for a curve, on the original axes."
    if distances:
        meaning += " η*² is the same from distances at right angles to it."
    yield Paragraph(joined([meaning, named.result.model.about_methods]), "hint")
