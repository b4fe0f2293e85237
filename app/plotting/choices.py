"""What the request asks of a figure: what it holds, and its axes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ..analysis.inputs import FitInput, Request
from ..messages import InputError
from ..models.catalogue import CALCULATORS
from ..models.declaration import Model
from ..reading import Column, read_values
from ..reporting.names import column_labels, original_name
from .drawing.lettering import with_scripts
from .drawing.scales import Axis, Calendar


def default_drawn(calculator: str) -> tuple[str, ...]:
    """Return what is drawn unless the user says. The residuals of counts are folded away."""
    model = CALCULATORS[calculator]
    is_counted = isinstance(model, Model) and model.families
    return ("band", "excluded") if is_counted else ("band", "residuals", "excluded")


def drawn(request: Request) -> frozenset[str]:
    """Return the names of the things that the request asks to have drawn."""
    if "nothing" in request.draw and len(set(request.draw)) > 1:
        raise InputError("draw", "Choose either “nothing” or some things to draw.")
    return frozenset(request.draw or default_drawn(request.calculator))


def axes_of(data: FitInput, *other_groups: FitInput) -> list[Axis]:
    """Return an axis for each predictor as it was fitted, and then y's with its limits."""
    labels, request = column_labels(data), data.request
    for transform, typed in (
        *((each, request.x_label) for each in data.design.predictors),
        (data.design.response, request.y_label),
    ):
        column = transform.column
        # A logarithm has no unit, but its values depend on that of the original column.
        if column.unit and not typed and labels.get(column.field) == transform.label:
            labels[column.field] += f" ({original_name(column)} in {column.unit})"
    x_scale = request.x_scale
    # A calculator's own logarithmic axis is meant for its doses, and not for a transform of them.
    if request.x_transform and x_scale == data.calculator.defaults.get("x_scale"):
        x_scale = "linear"
    datasets = [each.as_fitted for each in (data, *other_groups)]
    *x_axes, y_axis = (
        _axis(columns, labels, request.y_scale if columns[0].field == "y" else x_scale)
        for columns in zip(*((*each.predictors, each.response) for each in datasets), strict=True)
    )
    return [*x_axes, _limited(y_axis, "y", request.y_min, request.y_max)]


def with_x_limits(axis: Axis, column: Column, data: FitInput) -> Axis:
    """Return the bottom axis with the request's limits, which are read like `column`."""
    request = data.request
    low = _limit(request.x_min, "x_min", column, data)
    return _limited(axis, "x", low, _limit(request.x_max, "x_max", column, data))


def _axis(columns: Sequence[Column], labels: Mapping[str, str], scale: str) -> Axis:
    """Return the axis for one column, given that column in each group."""
    column = columns[0]
    if is_log := scale == "log" and not column.levels:
        lowest = min(each.values.min() for each in columns)
        if lowest < 0 or not any(each.values.any() for each in columns):
            field = "y_scale" if column.field == "y" else "x_scale"
            value = f"{labels[column.field]} = {lowest:g}"
            raise InputError(field, f"A logarithmic axis cannot show {value}. Choose Linear.")
    origin = column.date_origin
    calendar = Calendar(origin, column.time_step, column.is_time_of_day) if origin else None
    return Axis(with_scripts(labels[column.field]), is_log, calendar, column.levels)


def _limit(text: str, field: str, column: Column, data: FitInput) -> float | None:
    if not text.strip():
        return None
    if column.levels:
        raise InputError(field, "An axis of categories takes no limits.")
    values = read_values(text, field, column, data.choices)
    if len(values) != 1:
        raise InputError(field, "Give one value.")
    return float(values[0])


def _limited(axis: Axis, letter: str, low: float | None, high: float | None) -> Axis:
    if low is None and high is None:
        return axis
    if low is not None and high is not None and low >= high:
        raise InputError(f"{letter}_max", f"The {letter} axis must end above its start.")
    for field, end in ((f"{letter}_min", low), (f"{letter}_max", high)):
        if axis.is_log and end is not None and end <= 0:
            raise InputError(field, "The limits of a logarithmic axis must be above zero.")
    return replace(axis, low=low, high=high)
