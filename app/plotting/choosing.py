"""Choose the picture for a report, with the user's labels."""

from dataclasses import replace

from ..analysis.grouped import GroupedFit
from ..analysis.ranking import Ranking
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..fitting.fit import LinearizedFit
from ..messages import InputError
from .diagnostics import diagnostic_pictures, transformed_picture
from .fits import Scene, agreement_picture, curve_picture, surface_picture
from .picture import Picture
from .scales import Axis
from .solid import best_azimuth
from ..reading.dataset import Column
from ..reporting.names import column_labels, method_label

_MODELS_DRAWN = 3


def _leading(result: Result) -> SingleFit:
    if isinstance(result, Ranking):
        return SingleFit(result.entries[0].model, result.data, result.entries[0].fit)
    return result.fitted[0].result if isinstance(result, GroupedFit) else result


def has_surface(result: Result) -> bool:
    return "azimuth" in result.data.calculator.takes and len(result.data.design.predictors) == 2


def azimuth(result: Result) -> float:
    chosen, fit = result.data.request.azimuth, _leading(result).fit
    if chosen is None:
        return best_azimuth(fit.sample.predictors, fit.surface.values)
    return chosen % 360


def other_pictures(result: Result, name: str) -> list[Picture]:
    single = _leading(result)
    if name == "diagnostics":
        return diagnostic_pictures(single.diagnostics)
    fits = [fit for fit in single.fit.by_every_method if isinstance(fit, LinearizedFit)]
    return [transformed_picture(method_label(fit.method), fit) for fit in fits]


def main_picture(result: Result, width: int) -> Picture:
    report = _leading(result)
    fit, labels = report.fit, column_labels(report.data)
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
        None if isinstance(result, Ranking) else fit.values.get(report.model.asymptote),
        report.model.is_sideways,
    )
    if isinstance(result, Ranking):
        best, *others = result.entries[:_MODELS_DRAWN]
        drawn = {entry.title: entry.fit for entry in others}
        scene = replace(scene, label=best.title, others=drawn)
    if has_surface(report):
        return surface_picture(fit, replace(scene, azimuth=azimuth(report)))
    if len(predictor_axes) > 1:
        return agreement_picture(fit, scene)
    return curve_picture(fit, scene)


def _axis(column: Column, label: str, report: SingleFit) -> Axis:
    scale = f"{column.field[0]}_scale"
    is_log = getattr(report.data.request, scale) == "log"
    if is_log and (lowest := column.values.min()) < 0:
        raise InputError(
            scale,
            f"A logarithmic axis cannot show {column.field} = {lowest:g}. Choose Linear.",
        )
    return Axis(label, is_log, column.date_origin, column.is_time_of_day)
