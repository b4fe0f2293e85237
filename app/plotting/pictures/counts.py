"""Pictures for checking a fit of yes/no outcomes or counts."""

import numpy as np

from ...analysis.single import SingleFit
from ...reporting.names import column_labels
from ...rounding import shown
from ..drawing.canvas import Pen
from ..drawing.marks import Mark, Marker, room_for
from ..drawing.styles import GUIDE, PENS, VERMILION
from ..picture import Picture
from .checks import dots, plain_picture
from .observations import level_line
from .outcomes import share_marks
from .series import Series

_UNIT = np.array([0.0, 1.0])
_MOST_CORNERS = 500


def roc_picture(result: SingleFit) -> Picture:
    """Return the ROC curve, with the point of the chosen cut-off."""
    classifier, request = result.classifier, result.data.request
    assert classifier
    chosen = classifier.at(request.cutoff)
    place = np.array([[1 - chosen.specificity], [chosen.sensitivity]])
    label = f"Area = {shown(classifier.area, 3).typeset}"
    marks = [
        Mark("line", _UNIT, _UNIT, GUIDE, "Chance"),
        Mark("line", *classifier.roc_curve(_MOST_CORNERS), PENS[0], label),
        Mark(
            "points",
            place[0],
            place[1],
            Pen(VERMILION),
            f"Cut-off {request.cutoff:g}",
            marker=Marker("D"),
        ),
    ]
    return plain_picture("1 − specificity", "Sensitivity", marks, request.title)


def calibration_picture(result: SingleFit) -> Picture:
    """Return the observed shares against the fitted probabilities."""
    data, fitted = result.data, result.fit.fitted
    series = Series(data, result)
    marks = share_marks(series, fitted, data.options.confidence)
    if marks[-1].kind != "points":
        marks.append(dots(fitted, series.y.values))
    marks.insert(0, Mark("line", _UNIT, _UNIT, GUIDE, "Perfect calibration"))
    return plain_picture("Fitted probability", "Observed share", marks, data.request.title)


def residuals_picture(result: SingleFit) -> Picture:
    """Return the deviance residuals against the fitted values."""
    fit, label = result.fit, column_labels(result.data)["y"]
    marks = [level_line(0, GUIDE), dots(fit.fitted, fit.family.residuals(fit.sample, fit.fitted))]
    return plain_picture(f"Fitted {label}", "Deviance residual", marks, result.data.request.title)


def leverage_picture(result: SingleFit) -> Picture:
    """Return the deviance residuals against the leverages."""
    fit, origin = result.fit, room_for(np.zeros(1), np.zeros(1))
    points = dots(result.diagnostics.leverages, fit.family.residuals(fit.sample, fit.fitted))
    marks = [origin, level_line(0, GUIDE), points]
    return plain_picture("Leverage", "Deviance residual", marks, result.data.request.title)
