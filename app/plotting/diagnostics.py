"""Pictures for checking a fit: normality, leverage, and the lines behind linearized curves."""

import numpy as np
from scipy import special

from ..fitting.fit import (
    LeastSquaresFit,
    LinearizedFit,
)
from ..inference.diagnostics import Diagnostics
from .canvas import MUTED, Pen
from .chart import Chart, Panel
from .marks import PENS, Mark
from .picture import NARROW, Picture
from .scales import Axis


def small_picture(title: str, x_label: str, y_label: str, marks: list[Mark]) -> Picture:
    chart = Chart(Axis(x_label), [Panel(Axis(y_label), marks, 190)])
    return Picture([chart], f"{title}: {y_label} against {x_label}.", title, NARROW)


def diagnostic_pictures(diagnostics: Diagnostics) -> list[Picture]:
    standardised = diagnostics.scaled_residuals * diagnostics.fit.statistics.degrees_of_freedom**0.5
    if not np.isfinite(standardised).all():
        return []
    count = len(standardised)
    expected = special.ndtri((np.arange(count) + 0.625) / (count + 0.25))
    ends = expected[[0, -1]]
    marks = [Mark("points", expected, np.sort(standardised)), Mark("line", ends, ends, PENS[0])]
    pictures = [small_picture("Normal Q-Q plot", "Normal quantile", "Residual / s", marks)]
    if isinstance(diagnostics.fit, LeastSquaresFit):
        leverages = diagnostics.leverages
        level = Mark("line", np.array([0, leverages.max()]), np.zeros(2), Pen(MUTED, 1, (3, 3)))
        marks = [level, Mark("points", leverages, diagnostics.studentized)]
        pictures.append(small_picture("Leverage plot", "Leverage", "Studentized residual", marks))
    return pictures


def transformed_picture(title: str, fit: LinearizedFit) -> Picture:
    line = fit.line
    x = line.sample.predictors[0]
    ends = np.array([x.min(), x.max()])
    marks = [
        Mark("line", ends, line.surface.values([ends]), PENS[0]),
        Mark("points", x, line.sample.response),
    ]
    return small_picture(title, fit.predictor_labels[0], fit.response_label, marks)
