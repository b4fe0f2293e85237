"""Tables of text: predictions, methods side by side, and a calibration's standards."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isnan, nan

import numpy as np

from ..fitting.fit import LinearizedFit, LineFit
from ..inference.calibration import Calibration, by_each_weighting
from ..inference.inversion import Inversion
from ..inference.prediction import Predictions
from ..models.methods.saturation import NormalDistances
from ..reading.dataset import Column
from .equations import printed_equation
from .figures import parameter_digits
from .names import WEIGHTS, method_label
from .numbers import UNDEFINED, cell, digits_to_resolve, figure, near_one, span
from .report import Report
from .row_table import MOST_ROWS_SHOWN

_OUTSIDE = "Extrapolated"


@dataclass(frozen=True)
class Grid:
    title: str
    headings: list[str]
    rows: list[list[str]]


def answer_tables(report: Report, labels: Mapping[str, str]) -> Iterator[Grid]:
    *predictors, response = report.model_columns
    given, sought = ", ".join(labels[each.field] for each in predictors), labels[response.field]
    if report.predictions:
        intervals = [
            f"{report.level} interval for {what}" for what in ("the mean", "a new reading")
        ]
        rows = list(_predictions(report.predictions, predictors, response))
        yield _remarked(Grid(f"Predicted {response.field}", [given, sought, *intervals], rows))
    if report.inversions:
        headings = [sought, given, "Its standard error", f"{report.level} interval"]
        rows = [_inversion(each, predictors[0], response) for each in report.inversions]
        yield _remarked(Grid(f"{predictors[0].field} from {response.field}", headings, rows))


def _remarked(grid: Grid) -> Grid:
    """Each row ends in a remark, which gets a column only if there is any."""
    if any(row[-1] for row in grid.rows):
        return Grid(grid.title, [*grid.headings, "Remark"], grid.rows)
    return Grid(grid.title, grid.headings, [row[:-1] for row in grid.rows])


def _predictions(
    predictions: Predictions, predictors: list[Column], response: Column
) -> Iterator[list[str]]:
    for index, figures in enumerate(zip(*vars(predictions.band).values(), strict=True)):
        digits = digits_to_resolve(
            figures[0], figures[2] - figures[1] or 1e-4 * np.ptp(response.values)
        )
        value, *ends = (cell(each, response, digits) for each in figures)
        point = (
            cell(x[index], column) for x, column in zip(predictions.points, predictors, strict=True)
        )
        remark = _OUTSIDE * bool(predictions.extrapolated[index])
        if isnan(figures[0]):
            remark = "The model has no value here"
        yield [", ".join(point), value, span(*ends[:2]), span(*ends[2:]), remark]


def _inversion(inversion: Inversion, predictor: Column, response: Column) -> list[str]:
    reading = cell(inversion.reading, response)
    if isnan(inversion.root):
        return [reading, "none", UNDEFINED, UNDEFINED, "The fit never gives this value"]
    digits = digits_to_resolve(
        inversion.root, inversion.standard_error or 1e-4 * np.ptp(predictor.values)
    )
    figures = inversion.root, inversion.low, inversion.high, *inversion.other_roots
    root, low, high, *others = (cell(each, predictor, digits) for each in figures)
    remarks = [
        _OUTSIDE * inversion.extrapolated,
        "The data do not bound it" * (inversion.high - inversion.low == np.inf),
        f"Also at {', '.join(others)}" * bool(others),
    ]
    error = figure(inversion.standard_error) + " days" * bool(predictor.date_origin)
    return [reading, root, error, span(low, high), ". ".join(filter(None, remarks))]


def method_table(report: Report) -> Grid:
    lead = report.fit
    fits = lead.by_every_method
    columns = {"Method": [method_label(fit.method) for fit in fits]}
    if report.is_sideways:
        columns["Equation"] = [printed_equation(fit).text for fit in fits]
    for index, parameter in enumerate(lead.parameters):
        digits = parameter_digits(report, parameter)
        values = [figure(fit.parameters[index].value, digits) for fit in fits]
        columns[report.symbol(parameter.name)] = values
    if any(isinstance(fit, LinearizedFit) for fit in fits):
        own = [
            fit.line.statistics.r_squared if isinstance(fit, LinearizedFit) else nan for fit in fits
        ]
        columns["r² of its line"] = [*map(near_one, own)]
    columns["R²" if isinstance(lead, LineFit) else "η²"] = [
        near_one(fit.statistics.r_squared) for fit in fits
    ]
    if not lead.finding(NormalDistances):
        columns["SSE"] = [figure(fit.statistics.sum_of_squares) for fit in fits]
    else:
        columns["η*²"] = [
            near_one(found.eta_star_squared)
            for fit in fits
            if (found := fit.finding(NormalDistances))
        ]
        used = [(fit.line if isinstance(fit, LinearizedFit) else fit).sample.size for fit in fits]
        columns["Rows used"] = [f"{count} of {lead.sample.size}" for count in used]
    return _of_columns("Methods side by side", columns)


def calibration_tables(report: Report, calibration: Calibration) -> list[Grid]:
    chosen = np.argsort(np.abs(calibration.standards), kind="stable")[:MOST_ROWS_SHOWN]
    weighted = {
        WEIGHTS[rule]: each
        for rule, each in by_each_weighting(report.fit, report.data.options).items()
    }
    summary = [
        [name, *(_weighting_figures(each) if each else [UNDEFINED] * 5)]
        for name, each in weighted.items()
    ]
    headings = ["Weights", "α", "β", "R²", "Relative standard error, %", "Lowest standard, % off"]

    columns = {
        "Row": [*map(str, report.fit.sample.rows[chosen])],
        "Standard": [figure(value, 17) for value in calibration.standards[chosen]],
        "Calculated back": [*map(figure, calibration.read_back[chosen])],
        "% off": [*map(_percent, calibration.percent_errors[chosen])],
    }
    for name, each in weighted.items():
        if each:
            heading = "% off, " + name.replace("None", "unweighted")
            columns[heading] = [*map(_percent, each.percent_errors[chosen])]
    which = (
        "Each standard"
        if len(chosen) == report.fit.sample.size
        else f"The lowest {len(chosen)} standards"
    )
    return [
        Grid("Weightings side by side", headings, summary),
        _of_columns(f"{which} calculated back", columns),
    ]


def _weighting_figures(calibration: Calibration) -> list[str]:
    return [
        *(figure(parameter.value) for parameter in calibration.fit.parameters),
        near_one(calibration.fit.statistics.r_squared),
        figure(calibration.relative_standard_error, 3),
        _percent(calibration.percent_errors[calibration.lowest]),
    ]


def _percent(value: float) -> str:
    return f"{value:+z.1f}" if abs(value) < 1e6 else figure(value, 3)


def _of_columns(title: str, columns: dict[str, list[str]]) -> Grid:
    return Grid(title, list(columns), [list(row) for row in zip(*columns.values(), strict=True)])
