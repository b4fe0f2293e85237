"""What the request asks of a figure: its contents, its size and its axes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..analysis.inputs import FitInput
from ..messages import InputError
from ..models.catalogue import CALCULATORS
from ..models.declaration import Model
from ..reading import Column, read_values
from ..reporting.names import column_labels, column_names, original_name
from .drawing.lettering import with_scripts
from .drawing.scales import Axis, Calendar


class PlotOptions(NamedTuple):
    """The request's fields of these names."""

    title: str
    size: str
    points: str
    cutoff: float
    azimuth: float | None
    wants_surface: bool
    """Whether an angle or a film was asked for, which only a surface has."""


def options_of(data: FitInput) -> PlotOptions:
    """Return the choices that the request makes for every plot."""
    request = data.request
    wants_surface = request.azimuth is not None or request.download == "gif"
    return PlotOptions(
        request.title, request.size, request.points, request.cutoff, request.azimuth, wants_surface
    )


def default_drawn(calculator: str) -> tuple[str, ...]:
    """Return what is drawn unless the user says. The residuals of counts are folded away."""
    model = CALCULATORS[calculator]
    is_counted = isinstance(model, Model) and model.families
    return ("band", "excluded") if is_counted else ("band", "residuals", "excluded")


def layers_asked(data: FitInput) -> frozenset[str]:
    """Return the names of the things to draw besides the points and the curve."""
    asked = frozenset(data.request.draw or default_drawn(data.request.calculator))
    if "nothing" in asked and len(asked) > 1:
        raise InputError("draw", "Choose either “nothing” or some things to draw.")
    return asked


def short_name(data: FitInput, column: Column) -> str:
    """Return a predictor's name for a legend: the calculator's, unless the user gave one."""
    usual = data.calculator.axis_labels.get(column.field)
    is_named = column.heading or ";" in data.request.x_label
    return usual if usual and not is_named else column_names(data)[column.field]


def axes_of(data: FitInput, *other_groups: FitInput) -> list[Axis]:
    """Return an axis for each predictor as it was fitted, and then y's with its limits."""
    labels, request, design = column_labels(data), data.request, data.design
    for transform in (*design.predictors, design.response):
        column = transform.column
        typed = request.y_label if transform is design.response else request.x_label
        # A logarithm has no unit, but its values depend on that of the original column.
        if column.unit and not typed and labels.get(column.field) == transform.label:
            labels[column.field] += f" ({original_name(column)} in {column.unit})"
    x_scale = request.x_scale
    # A calculator's own logarithmic axis is meant for its doses, and not for a transform of them.
    if request.x_transform and x_scale == data.calculator.defaults.get("x_scale"):
        x_scale = "linear"
    datasets = [each.as_fitted for each in (data, *other_groups)]
    predictors = zip(*(each.predictors for each in datasets), strict=True)
    x_axes = [_axis(columns, labels, "x", x_scale) for columns in predictors]
    y_axis = _axis([each.response for each in datasets], labels, "y", request.y_scale)
    return [*x_axes, _limited(y_axis, "y", request.y_min, request.y_max)]


def with_x_limits(axis: Axis, column: Column, data: FitInput) -> Axis:
    """Return the bottom axis with the request's limits, which are read like `column`."""

    def limit(text: str, field: str) -> float | None:
        if not text.strip():
            return None
        if column.levels:
            raise InputError(field, "An axis of categories takes no limits.")
        values = read_values(text, field, column, data.choices)
        if len(values) != 1:
            raise InputError(field, "Give one value.")
        return float(values[0])

    request = data.request
    return _limited(axis, "x", limit(request.x_min, "x_min"), limit(request.x_max, "x_max"))


def _axis(columns: Sequence[Column], labels: Mapping[str, str], letter: str, scale: str) -> Axis:
    """Return the axis for one column, given that column in each group."""
    column = columns[0]
    label, origin = labels[column.field], column.date_origin
    if is_log := scale == "log" and not column.levels:
        lowest = min(each.values.min() for each in columns)
        if lowest < 0 or not any(each.values.any() for each in columns):
            message = f"A logarithmic axis cannot show {label} = {lowest:g}. Choose Linear."
            raise InputError(f"{letter}_scale", message)
    step, unit = column.time_step, column.time_unit
    calendar = Calendar(origin, step, unit, column.is_time_of_day) if origin else None
    return Axis(with_scripts(label), is_log, calendar, column.levels)


def _limited(axis: Axis, letter: str, low: float | None, high: float | None) -> Axis:
    if low is not None and high is not None and low >= high:
        raise InputError(f"{letter}_max", f"The {letter} axis must end above its start.")
    for field, end in ((f"{letter}_min", low), (f"{letter}_max", high)):
        if axis.is_log and end is not None and end <= 0:
            raise InputError(field, "The limits of a logarithmic axis must be above zero.")
    return replace(axis, low=low, high=high)
