"""A model's other methods beside the chosen one, and the figures that are particular to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

from ...analysis.comparing.ranking import Ranking
from ...analysis.grouping.result import GroupedFit
from ...analysis.run import Result
from ...fitting.fit import Fit
from ...models.declaration import Model
from ...rounding import interval_end, near_one, to_digits, whole
from ..content import Element, Paragraph, Place, Plots, ResultSection, ResultTable
from ..equations import printed_equation
from ..estimates import Columns, if_defined
from ..names import method_label
from ..phrases import joined, uncertainty_of
from .topic import Keys, Shape, Statistic, Topic

_MOST_LINES = 48
"""More groups than this would make a plot of their lines solid."""


RECIPROCAL_PLOT = ResultSection(
    "transformed", lambda: [Plots("transformed")], Place.FOLDED, "Lineweaver-Burk plot"
)


@dataclass(frozen=True)
class Methods(Topic):
    """The table of methods side by side, and the plots of their straight lines."""

    shape: Shape

    def statistics(self) -> Iterator[Statistic]:
        return _statistics(self.named.fit)

    def sections(self) -> Iterator[ResultSection]:
        named = self.named
        fit = named.fit
        is_drawable = len(fit.sample.predictors) == 1
        if fit.alternatives:
            place = Place.BELOW_PLOT if named.is_classic else Place.FOLDED
            title = "The methods in one plot" if named.is_classic else "The methods side by side"
            yield ResultSection("methods-plot", self._side_by_side, place, title, "Methods")
            if is_drawable:
                yield ResultSection("methods-plot", lambda: [Plots("methods")], Place.FOLDED, title)
        if is_drawable and any(each.linearized for each in fit.by_every_method):
            title = "Transformed plots"
            yield ResultSection("transformed", lambda: [Plots("transformed")], Place.FOLDED, title)
        elif has_reciprocal_plot(named.result):
            yield RECIPROCAL_PLOT

    def keys(self) -> Keys:
        named = self.named
        alternatives = {
            name: {
                "equation": printed_equation(fit, named.result.data.design).text,
                "parameters": {each.name: each for each in fit.parameters},
                "transformed": _transformed(fit),
                **_sums(fit),
                **{each.key: each.value.value for each in _statistics(fit)},
            }
            for name, fit in named.fit.alternatives.items()
        }
        return {"alternatives": alternatives, "transformed": _transformed(named.fit)}

    def _side_by_side(self) -> Iterator[Element]:
        named = self.named
        lead, fits, design = named.fit, named.fit.by_every_method, named.result.data.design
        columns: Columns = [("Method", [method_label(fit.method) for fit in fits])]
        if named.result.model.x_is_response:
            names = [named.predictor, named.response]
            # The other line is of y on x.
            equations = [
                printed_equation(fit, design).in_names(names if fit is lead else names[::-1])
                for fit in fits
            ]
            columns.append(("Equation", equations))
        for index, row in enumerate(named.parameters):
            # A digit more than the error calls for, to tell the methods apart.
            fineness = uncertainty_of(row) / 10
            values = [interval_end(fit.parameters[index].value, fineness) for fit in fits]
            columns.append((row.heading, values))
        lines = [fit.linearized.line if fit.linearized else None for fit in fits]
        own = [
            if_defined(near_one(line.statistics.r_squared if line else nan, 4)) for line in lines
        ]
        shares = [near_one(fit.statistics.r_squared, 4) for fit in fits]
        columns += [("r² of its line", own), (self.shape.r_squared, shares)]
        meaning = self.shape.about_symbol
        if distances := [fit.normal_distances for fit in fits if fit.normal_distances]:
            used = [whole((line or fit).sample.size) for line, fit in zip(lines, fits, strict=True)]
            columns.append(("η*²", [near_one(each.eta_star_squared, 4) for each in distances]))
            columns.append(("Rows used", used))
            meaning += " η*² is the same from distances at right angles to it."
        else:
            columns.append(("SSE", [to_digits(fit.statistics.sum_of_squares, 4) for fit in fits]))
        yield ResultTable.of_columns("Methods side by side", columns)
        yield Paragraph(joined([meaning, named.result.model.about_methods]), "hint")


def has_reciprocal_plot(result: Result) -> bool:
    """Return whether the result has several saturation curves, for a Lineweaver-Burk plot."""
    model = result.leader.result.model if isinstance(result, Ranking) else result.data.calculator
    if isinstance(result, GroupedFit):
        has_method = any(each.name == "lineweaver-burk" for each in model.methods)
        return has_method and len(result.groups) <= _MOST_LINES
    return isinstance(model, Model) and model.is_drawn_by_level


def _statistics(fit: Fit) -> Iterator[Statistic]:
    if fit.linearized and not fit.is_least_squares:
        line = fit.linearized.line
        yield Statistic("", "r", near_one(line.r), "of the transformed data")
        r_squared = near_one(line.statistics.r_squared)
        yield Statistic("", "R²", r_squared, "transformed, as in spreadsheets")
    if distances := fit.normal_distances:
        meaning = "like η², from distances at right angles to the curve"
        yield Statistic("eta_star_squared", "η*²", near_one(distances.eta_star_squared), meaning)
        meaning = "units of x that count as one of y in those distances"
        yield Statistic("acf", "Axes conversion factor", to_digits(distances.acf), meaning)


def _transformed(fit: Fit) -> Keys | None:
    if fit.linearized is None:
        return None
    line = fit.linearized.line
    return {"n": line.sample.size, "r": line.r, **_sums(line)}


def _sums(fit: Fit) -> Keys:
    statistics = fit.statistics
    return {
        "r_squared": statistics.r_squared,
        "sse": statistics.sum_of_squares,
        "standard_error": statistics.standard_error,
    }
