"""Choose the picture for a report, with the user's labels."""

from dataclasses import replace

from ..calculators.calculator import Calculator
from ..calculators.catalogue import CALCULATORS
from ..calculators.forms import DataForm
from ..messages import InputError
from ..models.methods.comparison import Omitted, Ranked
from ..plotting.fits import Scene, agreement_picture, curve_picture, surface_picture
from ..plotting.picture import Picture
from ..plotting.scales import Axis
from ..plotting.solid import best_azimuth
from ..reading.dataset import Column
from ..reporting.names import method_label
from ..reporting.report import Report
from ..typography import subscripted

_MODELS_DRAWN = 3


def has_surface(report: Report, form: DataForm) -> bool:
    return "azimuth" in form and len(report.dataset.predictors) == 2


def azimuth(report: Report, form: DataForm) -> float:
    chosen = form.number("azimuth")
    if chosen is None:
        return best_azimuth(report.fit.sample.predictors, report.fit.surface.values)
    return chosen % 360


def column_labels(calculator: Calculator, report: Report, form: DataForm) -> dict[str, str]:
    """By field."""
    count = len(report.dataset.predictors)
    x_labels = form.entry("x_label").split(";", count - 1)
    typed = [*x_labels, *[""] * (count - len(x_labels)), form.entry("y_label")]
    usual = {c.field: subscripted(c.field) for c in report.columns} | dict(calculator.axis_labels)
    return {
        column.field: (label.strip() or column.heading or usual[column.field])[:200]
        for column, label in zip(report.columns, typed, strict=True)
    }


def model_title(model: Ranked | Omitted) -> str:
    if model.degree:
        return {2: "Quadratic", 3: "Cubic"}[model.degree]
    return "Line" if model.calculator == "linear" else CALCULATORS[model.calculator].title


def main_picture(calculator: Calculator, report: Report, form: DataForm, width: int) -> Picture:
    fit, labels = report.fit, column_labels(calculator, report, form)
    *predictor_axes, response_axis = (
        _axis(column, labels[column.field], form) for column in report.model_columns
    )
    excluded = [column.excluded_values for column in report.model_columns]
    scene = Scene(
        predictor_axes,
        response_axis,
        method_label(fit.method) if fit.alternatives else "Fit",
        form.entry("title"),
        width,
        {method_label(method): other for method, other in fit.alternatives.items()},
        excluded if report.dataset.excluded_rows.size else (),
        report.predictions,
        report.inversions,
        fit.values.get(calculator.asymptote),
        report.is_sideways,
    )
    if report.comparison:
        best, *others = report.comparison.ranking[:_MODELS_DRAWN]
        drawn = {model_title(entry): entry.fit for entry in others}
        scene = replace(scene, label=model_title(best), others=drawn)
    if has_surface(report, form):
        return surface_picture(fit, replace(scene, azimuth=azimuth(report, form)))
    if len(predictor_axes) > 1:
        return agreement_picture(fit, scene)
    return curve_picture(fit, scene)


def _axis(column: Column, label: str, form: DataForm) -> Axis:
    scale = form[f"{column.field[0]}_scale"]
    is_log = scale.data == "log"
    if is_log and (lowest := column.values.min()) < 0:
        raise InputError(
            scale.name,
            f"A logarithmic axis cannot show {column.field} = {lowest:g}. Choose Linear.",
        )
    return Axis(label, is_log, column.date_origin, column.is_time_of_day)
