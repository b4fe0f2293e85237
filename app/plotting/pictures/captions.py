"""Words on a picture and about it."""

import math

from ...analysis.single import SingleFit
from ...fitting.fit import Fit
from ...reporting.single.named import NamedFit
from ...rounding import near_one
from ..drawing.chart import Chart
from ..drawing.legend import key_of
from ..drawing.lettering import with_scripts


def equation_of(result: SingleFit, name: str = "") -> str:
    """Return the fit's equation and R² as an entry for the legend."""
    named = NamedFit(result)
    equation = with_scripts(named.equation.in_names(named.variables))
    text = ", ".join(filter(None, [equation, r_squared_of(result.fit)]))
    return f"{name}: {text}" if name else text


def r_squared_of(fit: Fit) -> str:
    """Return R² as text, with spaces at which a line does not break."""
    value = fit.statistics.r_squared if fit.family.is_normal else math.nan
    return f"R²\u00a0=\u00a0{near_one(value, 4).typeset}" if math.isfinite(value) else ""


def described(chart: Chart, count: int) -> str:
    """Return a chart's description, for those who cannot see it."""
    main, *beneath = chart.panels
    words = f"Plot of {main.y_axis.label} against {chart.x_axis.label} for {count:,} points."
    if key := key_of(main.marks):
        words += f" It shows: {', '.join(key)}."
    return f"{words} The residuals are beneath." if beneath else words
