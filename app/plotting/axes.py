"""The main plot on a user's own matplotlib axes."""

from collections.abc import Callable
from datetime import timedelta

import numpy as np
from matplotlib import dates
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon

from ..analysis.run import Result
from ..arrays import Floats
from .choices import options_of
from .drawing.charts import Chart
from .drawing.lettering import printable, runs, with_scripts
from .drawing.marks import Mark, legend_of, with_gaps, x_scale_of, y_scale_of
from .drawing.painting import CAP
from .drawing.scales import Scale
from .drawing.styles import PAPER
from .pictures.series import series_of
from .plots import on_one_plot


@np.errstate(all="ignore")
def draw_on_axes(result: Result, ax: Axes | None = None) -> Axes:
    """Add the main plot to the axes, widen their limits to suit, and return them."""
    (chart,) = on_one_plot(result, series_of(result)).parts
    assert isinstance(chart, Chart)
    panel = chart.panels[0]
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    x_scale = x_scale_of(chart.x_axis, panel.marks)
    y_scale = y_scale_of(panel.y_axis, panel.marks)
    across = _set_up_axis(ax.xaxis, x_scale, ax.set_xscale)
    up = _set_up_axis(ax.yaxis, y_scale, ax.set_yscale)
    for mark in panel.marks:
        if mark.kind != "room" and mark.x.size:
            ax.add_artist(_artist(mark._replace(x=across(mark.x), y=up(mark.y))))

    x_ends, y_ends = across(_ends(x_scale)), up(_ends(y_scale))
    ax.update_datalim(np.column_stack([x_ends, y_ends]))
    ax.autoscale_view()
    for scale, ends, limit in ((x_scale, x_ends, ax.set_xlim), (y_scale, y_ends, ax.set_ylim)):
        low, high = scale.axis.low, scale.axis.high
        if low is not None or high is not None:
            limit(None if low is None else ends[0], None if high is None else ends[1])
    if title := options_of(result.data).title:
        ax.set_title(_as_text(with_scripts(title)))
    if legend := legend_of(panel.marks):
        handles = [tuple(map(_artist, members)) for members in legend.values()]
        ax.legend(handles, [*map(_as_text, legend)], frameon=False, fontsize="small")
    return ax


def _set_up_axis(
    side: MatplotlibAxis, scale: Scale, set_scale: Callable[..., None]
) -> Callable[[Floats], Floats]:
    """Label and scale one axis, and return the function that converts values to its units."""
    axis = scale.axis
    side.set_label_text(_as_text(axis.label))
    if scale.zero is not None:
        first_decade = np.floor(np.log10(scale.values_at(np.array(0.2))))
        set_scale("symlog", linthresh=10**first_decade, linscale=0.6)
    elif axis.is_log:
        set_scale("log")
    if axis.levels:
        side.set_ticks(range(len(axis.levels)), [*map(_as_text, axis.levels)])
    start, step = 0.0, 1.0
    if axis.calendar and not axis.is_log:
        start, step = dates.date2num(axis.calendar.origin), axis.calendar.step / timedelta(days=1)
        side.axis_date()
        locator = dates.AutoDateLocator()
        side.set_major_locator(locator)
        shows_day = not axis.calendar.is_time_of_day
        side.set_major_formatter(dates.ConciseDateFormatter(locator, show_offset=shows_day))
    # What runs off the plot ends a little beyond it.
    low, high = scale.values_at(np.array([-2.0, 3]))
    low = low if scale.zero is None else 0
    return lambda values: start + step * np.nan_to_num(values, nan=np.nan, posinf=high, neginf=low)


def _ends(scale: Scale) -> Floats:
    ends = scale.values_at(np.array([0.0, 1]))
    return ends if scale.zero is None else np.array([0, ends[1]])


def _artist(mark: Mark) -> Artist:
    x, y = (with_gaps(np.atleast_2d(values)) for values in np.broadcast_arrays(mark.x, mark.y))
    colour, width, dashes = mark.pen
    if mark.kind == "area":
        corners = np.column_stack([x, y]) if x.size else np.zeros((3, 2))
        return Polygon(corners, closed=False, facecolor=colour, linewidth=0)
    line = Line2D(x, y, color=colour, linewidth=width, linestyle="-", marker="none")
    if mark.kind == "points":
        shape, radius, is_hollow = mark.marker
        face = PAPER if is_hollow else colour
        line.set(linestyle="none", marker=shape, markersize=1.7 * radius, markerfacecolor=face)
    elif mark.kind == "bars":
        is_level = mark.x.ndim == 2 and mark.x.shape[1] == 2
        line.set(marker="|" if is_level else "_", markersize=2 * CAP)
        if mark.x.ndim == 1:
            line.set(linestyle="none", marker="|")
    elif dashes:
        line.set_dashes([length / width for length in dashes])
    return line


def _as_text(label: str) -> str:
    """Return a label for matplotlib, in which only raised and lowered parts are mathematics."""
    return "".join(
        rf"${'^' if rise > 0 else '_'}{{\text{{{run}}}}}$" if rise else run.replace("$", r"\$")
        for run, rise in runs(printable(label))
    )
