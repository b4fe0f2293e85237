"""What the page's script needs to turn a drag across the plot into a condition on x."""

from datetime import UTC, timedelta

from ..analysis.inputs import FitInput
from ..headings import short_name
from ..plotting.drawing.canvas import DrawnAxis
from ..reading import Table

_MILLISECOND = timedelta(milliseconds=1)


def draggable_axis(
    data: FitInput, axis: DrawnAxis | None, table: Table | None
) -> dict[str, object]:
    """Return the axis's place, scale and name, or nothing if it does not show x as it was given."""
    x, *others = data.dataset.predictors
    if axis is None or others or x.levels or data.request.x_transform or data.dataset.extras:
        return {}
    scale, calendar = axis.scale, axis.scale.axis.calendar
    return {
        "name": _name_in_conditions(table, x.positions[0] - 1) if table and x.heading else "x",
        "left": axis.left,
        "right": axis.right,
        "low": float(scale.low),
        "high": float(scale.high),
        "cut": float(scale.cut),
        "is_log": scale.axis.is_log,
        "origin": calendar and 1000 * calendar.origin.replace(tzinfo=UTC).timestamp(),
        "step": calendar and calendar.step / _MILLISECOND,
        "is_time_of_day": calendar and calendar.is_time_of_day,
    }


def _name_in_conditions(table: Table, index: int) -> str:
    name = short_name(table.headings[index])
    is_plain = name in table.names.spellings and table.names.matches(name) == [index]
    return name if is_plain else f"`{table.names.value(index)}`"
