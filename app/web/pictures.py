"""Choose the picture for a report, with the user's labels."""

from dataclasses import replace

from ..messages import InputError
from ..models.catalogue import CALCULATORS
from ..models.methods.comparison import Omitted, Ranked
from ..plotting.fits import Scene, agreement_picture, curve_picture, surface_picture
from ..plotting.picture import Picture
from ..plotting.scales import Axis
from ..plotting.solid import best_azimuth
from ..reading.dataset import Column
from ..reporting.names import method_label
from ..reporting.report import Report
from ..typography import subscripted

DEFAULT_DRAWN = ("band", "residuals", "excluded")
_MODELS_DRAWN = 3


def has_surface(report: Report) -> bool:
    return "azimuth" in report.model.takes and len(report.dataset.predictors) == 2


def azimuth(report: Report) -> float:
    chosen = report.data.request.azimuth
    if chosen is None:
        return best_azimuth(report.fit.sample.predictors, report.fit.surface.values)
    return chosen % 360


def column_labels(report: Report) -> dict[str, str]:
    """By field."""
    count = len(report.dataset.predictors)
    x_labels = report.data.request.x_label.split(";", count - 1)
    typed = [*x_labels, *[""] * (count - len(x_labels)), report.data.request.y_label]
    usual = {c.field: subscripted(c.field) for c in report.columns} | dict(
        report.data.calculator.axis_labels
    )
    return {
        column.field: (label.strip() or column.heading or usual[column.field])[:200]
        for column, label in zip(report.columns, typed, strict=True)
    }


def model_title(model: Ranked | Omitted) -> str:
    if model.degree:
        return {2: "Quadratic", 3: "Cubic"}[model.degree]
    return "Line" if model.calculator == "linear" else CALCULATORS[model.calculator].title


def main_picture(report: Report, width: int) -> Picture:
    fit, labels = report.fit, column_labels(report)
    *predictor_axes, response_axis = (
        _axis(column, labels[column.field], report) for column in report.model_columns
    )
    excluded = [column.excluded_values for column in report.model_columns]
    scene = Scene(
        predictor_axes,
        response_axis,
        method_label(fit.method) if fit.alternatives else "Fit",
        report.data.request.title,
        width,
        {method_label(method): other for method, other in fit.alternatives.items()},
        excluded if report.dataset.excluded_rows.size else (),
        report.predictions,
        report.inversions,
        None if report.comparison else fit.values.get(report.model.asymptote),
        report.is_sideways,
    )
    if report.comparison:
        best, *others = report.comparison.entries[:_MODELS_DRAWN]
        drawn = {model_title(entry): entry.fit for entry in others}
        scene = replace(scene, label=model_title(best), others=drawn)
    if has_surface(report):
        return surface_picture(fit, replace(scene, azimuth=azimuth(report)))
    if len(predictor_axes) > 1:
        return agreement_picture(fit, scene)
    return curve_picture(fit, scene)


def _axis(column: Column, label: str, report: Report) -> Axis:
    scale = f"{column.field[0]}_scale"
    is_log = getattr(report.data.request, scale) == "log"
    if is_log and (lowest := column.values.min()) < 0:
        raise InputError(
            scale,
            f"A logarithmic axis cannot show {column.field} = {lowest:g}. Choose Linear.",
        )
    return Axis(label, is_log, column.date_origin, column.is_time_of_day)
