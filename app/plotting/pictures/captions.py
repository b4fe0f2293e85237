"""The words on a picture and about it: equations, axis labels and descriptions."""

import math

from ...analysis.single import SingleFit
from ...fitting.fit import Fit
from ...reporting.single.named import NamedFit
from ...reporting.topics.catalogue import narrative_of
from ...rounding import near_one
from ..drawing.canvas import Picture
from ..drawing.charts import Chart, Panel
from ..drawing.lettering import with_scripts
from ..drawing.marks import Mark, legend_of
from ..drawing.scales import Axis


def equation_of(result: SingleFit, name: str = "") -> str:
    """Return the fit's equation and R² as an entry for the legend."""
    equation = with_scripts(narrative_of(NamedFit(result)).equation())
    text = ", ".join(filter(None, [equation, r_squared_of(result.fit)]))
    return f"{name}: {text}" if name else text


def r_squared_of(fit: Fit) -> str:
    """Return R² as text, with spaces at which a line does not break."""
    value = fit.statistics.r_squared
    return f"R²\u00a0=\u00a0{near_one(value, 4).typeset}" if math.isfinite(value) else ""


def described(chart: Chart, count: int) -> Picture:
    """Return the picture of a chart of `count` points, described by its axes and its legend."""
    main, *beneath = chart.panels
    words = f"Plot of {main.y_axis.label} against {chart.x_axis.label} for {count:,} points."
    if legend := legend_of(main.marks):
        words += f" It shows: {', '.join(legend)}."
    return Picture([chart], f"{words} The residuals are beneath." if beneath else words)


def labelled(x_label: str, y_label: str, marks: list[Mark]) -> Picture:
    """Return the picture of one panel with these marks, on plain axes."""
    chart = Chart(Axis(with_scripts(x_label)), [Panel(Axis(with_scripts(y_label)), marks)])
    return described(chart, max(len(mark.x) for mark in marks if mark.kind == "points"))
