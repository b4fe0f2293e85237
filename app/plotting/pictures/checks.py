"""Pictures for checking a fit: its residuals, its calls of yes or no, or two methods' agreement."""

import numpy as np
from scipy import special

from ...analysis.single import SingleFit
from ...arrays import Floats
from ...fitting.glm import GlmFamily
from ...fitting.parts import Agreement
from ...inference.classification import Classifier
from ...inference.diagnostics import Diagnostics
from ...inference.percent_differences import PercentDifferences
from ...reporting.names import column_labels, column_names, confidence_level
from ...reporting.phrases import bracketed
from ...reporting.single.named import NamedFit
from ...reporting.units import unit_of
from ...rounding import to_digits, to_uncertainty
from ..drawing.canvas import Picture
from ..drawing.marks import Mark, level_line, room_for
from ..drawing.styles import BLUE, FRAME, GUIDE, PENS, VERMILION, Marker, Pen, tint
from .captions import labelled
from .observations import dots, share_marks, with_lines
from .series import Series

_UNIT = np.array([0.0, 1.0])
_MOST_CORNERS = 500
"""An ROC curve with more steps than this looks no different."""


def quantiles(diagnostics: Diagnostics) -> Picture:
    """Return the standardised residuals against the quantiles that normal ones would have."""
    standardised = diagnostics.scaled_residuals * diagnostics.fit.statistics.degrees_of_freedom**0.5
    count = len(standardised)
    expected = special.ndtri((np.arange(count) + 0.625) / (count + 0.25))  # Blom's positions
    ends = expected[[0, -1]]
    marks = [Mark("line", ends, ends, PENS[0]), dots(expected, np.sort(standardised))]
    return labelled("Normal quantile", "Standardised residual", marks)


def leverage(diagnostics: Diagnostics) -> Picture:
    """Return each row's studentized residual against its leverage."""
    return _against_leverage(diagnostics, diagnostics.studentized, "Studentized residual")


def deviance_leverage(result: SingleFit) -> Picture:
    """Return each row's deviance residual against its leverage."""
    return _against_leverage(result.diagnostics, result.fit.deviance_residuals, "Deviance residual")


def residuals(result: SingleFit) -> Picture:
    """Return each row's deviance residual against its fitted value."""
    marks = [level_line(0, GUIDE), dots(result.fit.fitted, result.fit.deviance_residuals)]
    return labelled(f"Fitted {column_labels(result.data)['y']}", "Deviance residual", marks)


def roc_curve(classifier: Classifier, cutoff: float) -> Picture:
    """Return the ROC curve, with the point of the chosen cut-off."""
    chosen, area = classifier.at(cutoff), to_digits(classifier.area, 3).typeset
    x, y = np.array([[1 - chosen.specificity], [chosen.sensitivity]])
    marks = [
        Mark("line", _UNIT, _UNIT, GUIDE, "Chance"),
        Mark("line", *classifier.roc_curve(_MOST_CORNERS), PENS[0], f"Area = {area}"),
        Mark("points", x, y, Pen(VERMILION), f"Cut-off {cutoff:g}", Marker("D")),
    ]
    return labelled("1 − specificity", "Sensitivity", marks)


def calibration(result: SingleFit, family: GlmFamily) -> Picture:
    """Return the observed shares against the fitted probabilities."""
    series, fitted = Series(result.data, result), result.fit.fitted
    marks = [Mark("line", _UNIT, _UNIT, GUIDE, "Perfect calibration")]
    marks += share_marks(series, fitted, family)
    if marks[-1].kind != "points":
        marks.append(dots(fitted, series.y.values))
    return labelled("Fitted probability", "Observed share", marks)


def differences(result: SingleFit, agreement: Agreement) -> Picture:
    """Return Bland and Altman's plot of each pair's difference against its mean."""
    ends = np.repeat([agreement.mean_low, agreement.mean_high], 2)
    interval = Mark(
        "area", np.inf * np.array([-1, 1, 1, -1]), ends, tint(BLUE, 0.15), sets_limits=False
    )
    values = result.fit.sample.response - result.fit.sample.predictors[0]
    return _against_means(result, values, agreement, _common_unit(result), interval)


def percent_differences(result: SingleFit, percents: PercentDifferences) -> Picture:
    """Return the same plot with each difference as a percentage of its pair's mean."""
    return _against_means(result, percents.values, percents, "% of the mean")


def _against_leverage(diagnostics: Diagnostics, values: Floats, label: str) -> Picture:
    origin = room_for(np.zeros(1), np.zeros(1))
    marks = [origin, level_line(0, GUIDE), dots(diagnostics.leverages, values)]
    return labelled("Leverage", label, marks)


def _against_means(
    result: SingleFit,
    values: Floats,
    agreement: Agreement | PercentDifferences,
    unit: str,
    *beneath: Mark,
) -> Picture:
    series, data = Series(result.data, result), result.data
    names, usual = column_names(data), data.calculator.axis_labels
    x_name, y_name = (usual[field] if names[field] == field else names[field] for field in "xy")
    mean, low, high = (
        to_uncertainty(level, agreement.standard_deviation).typeset
        for level in (agreement.mean_difference, agreement.low_limit, agreement.high_limit)
    )
    limits = f"{confidence_level(data)} limits of agreement: {low} to {high}"
    lines = [
        room_for(y=np.array([0, agreement.low_limit, agreement.high_limit])),
        level_line(0, Pen(FRAME)),
        *beneath,
        level_line(agreement.mean_difference, PENS[0], f"Mean difference: {mean}"),
        level_line(agreement.low_limit, PENS[1], limits),
        level_line(agreement.high_limit, PENS[1], limits),
    ]
    means = (series.x.values + series.y.values) / 2
    points = dots(means, values)._replace(tags=lambda: series.tags)
    x_label = f"Mean of the two methods{bracketed(_common_unit(result))}"
    y_label = f"{y_name} − {x_name}{bracketed(unit)}"
    return labelled(x_label, y_label, with_lines([points], lines, len(values)))


def _common_unit(result: SingleFit) -> str:
    units = {unit_of(column) for column in NamedFit(result).columns} - {""}
    return units.pop() if len(units) == 1 else ""
