"""The main picture of a fit: data, curves and band, with the residuals beneath."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ..arrays import Floats, Points
from ..fitting.fit import (
    ExactFit,
    Fit,
    LineFit,
)
from ..inference.inversion import Inversion
from ..inference.prediction import Predictions, band
from .canvas import FRAME, MUTED, Pen
from .chart import Chart, Panel
from .marks import BLUE, DATA, FEW_POINTS, GREEN, PENS, Mark
from .picture import WIDE, Picture
from .scales import Axis, Scale
from .solid import SurfaceChart

_BAND, _GUIDE, _FOUND = Pen(BLUE + "26"), Pen(MUTED, 1, (3, 3)), Pen(GREEN, 1.4)
_MOST_ERROR_BARS = 500


@dataclass(frozen=True)
class Scene:
    """What a picture shows besides the fit."""

    predictor_axes: Sequence[Axis]
    response_axis: Axis
    label: str = "Fit"
    title: str = ""
    width: int = WIDE
    others: Mapping[str, Fit] = field(default_factory=dict)
    """By label."""
    excluded: Points = ()
    """The predictors, then the response."""
    predictions: Predictions | None = None
    inversions: Sequence[Inversion] = ()
    asymptote: float | None = None
    is_sideways: bool = False
    """With the response along the bottom."""
    azimuth: float = 0


def curve_picture(fit: Fit, scene: Scene) -> Picture:
    x, y = fit.sample.predictors[0], fit.sample.response
    found = _found(scene)
    data = [*_error_bars(fit), Mark("points", x, y), *_excluded(scene.excluded)]
    anchors = [] if scene.asymptote is None else [np.zeros(1)]
    grid = _grid(fit, scene.predictor_axes[0], [*anchors, *(m.x for m in (*data, *found))])
    reach = Scale.spanning(Axis(""), [m.y for m in (*data, *found)], 0.3)

    limits = band(fit, [grid])
    shade = _band(grid, limits.mean_low, limits.mean_high, fit.statistics.confidence)
    curves = [_curve(grid, limits.values, reach, PENS[0], scene.label)]
    for pen, (label, other) in zip(PENS[1:], scene.others.items(), strict=False):
        if other.sample.response_field == fit.sample.response_field:
            curves.append(_curve(grid, other.surface.values([grid]), reach, pen, label))
        else:
            ends = np.array([y.min(), y.max()])
            curves.append(Mark("line", other.surface.values([ends]), ends, pen, label, False))
    spread = np.array([limits.mean_low, limits.values, limits.mean_high])
    floor = y.min(where=y > 0, initial=np.inf) / 3 if scene.response_axis.is_log else reach.low
    curves.append(Mark("room", grid, spread[(spread > floor) & (spread < reach.high)]))
    if (level := scene.asymptote) is not None and abs(level) < 3 * np.abs(y).max():
        curves.append(Mark("line", grid[[0, -1]], np.full(2, level), _GUIDE, "Asymptote"))

    # Many points would bury the lines, and few points matter more than the lines do.
    marks = [*data, *curves, shade] if len(x) > FEW_POINTS else [*curves, shade, *data]
    marks += found
    axes = scene.predictor_axes[0], scene.response_axis
    if scene.is_sideways:
        marks, axes, x = [replace(m, x=m.y, y=m.x) for m in marks], axes[::-1], fit.fitted
    panels = [Panel(axes[1], marks, min(260, 0.65 * scene.width)), residual_panel(fit, x)]
    drawn = ", ".join(mark.label for mark in marks if mark.label and mark.x.size)
    description = (
        f"Plot of {axes[1].label} against {axes[0].label} for {len(y):,} points. It shows: "
        f"{drawn}. The residuals are beneath."
    )
    return Picture([Chart(axes[0], panels)], description, scene.title, scene.width)


def surface_picture(fit: Fit, scene: Scene) -> Picture:
    first, second = scene.predictor_axes
    predicted = scene.predictions
    solid = SurfaceChart(
        (first, second, scene.response_axis),
        [*fit.sample.predictors, fit.sample.response],
        fit.fitted,
        fit.surface.values,
        scene.excluded,
        [*predicted.points, predicted.band.values] if predicted else (),
        azimuth=scene.azimuth,
    )
    residuals = Chart(_fitted_axis(scene), [residual_panel(fit, fit.fitted)])
    description = (
        f"Three-dimensional plot of {scene.response_axis.label} against {first.label} and "
        f"{second.label}: {fit.sample.size:,} points and the fitted surface. The residuals are "
        "beneath."
    )
    return Picture([solid, residuals], description, scene.title, scene.width)


def agreement_picture(fit: Fit, scene: Scene) -> Picture:
    """Observed against fitted, which serves any number of predictors."""
    fitted, axis = fit.fitted, scene.response_axis
    ends = np.array([fitted.min(), fitted.max()])
    marks = [*_error_bars(fit, fitted), Mark("points", fitted, fit.sample.response)]
    marks.insert(
        len(marks) * (len(fitted) > FEW_POINTS), Mark("line", ends, ends, PENS[0], "Perfect fit")
    )
    if scene.excluded:
        marks += _excluded([fit.surface.values(scene.excluded[:-1]), scene.excluded[-1]])
    if predicted := scene.predictions:
        marks += _intervals(predicted.band.values, predicted)
    panels = [
        Panel(replace(axis, label=f"Observed {axis.label}"), marks),
        residual_panel(fit, fitted),
    ]
    description = (
        f"Plot of observed against fitted {axis.label} for {len(fitted):,} points, with the line "
        "on which they would agree. The residuals are beneath."
    )
    return Picture([Chart(_fitted_axis(scene), panels)], description, scene.title, scene.width)


def residual_panel(fit: Fit, places: Floats) -> Panel:
    largest = max(fit.residuals.max(), -fit.residuals.min())
    ends = np.array([places.min(), places.max()])
    marks = [
        Mark("room", ends, np.array([-largest, largest])),
        Mark("points", places, fit.residuals),
    ]
    marks.insert(2 * (len(places) > FEW_POINTS), Mark("line", ends, np.zeros(2), Pen(BLUE)))
    return Panel(Axis("Residual"), marks, 76)


def _fitted_axis(scene: Scene) -> Axis:
    return replace(scene.response_axis, label=f"Fitted {scene.response_axis.label}")


def _grid(fit: Fit, axis: Axis, columns: list[Floats]) -> Floats:
    scale = Scale.spanning(axis, columns, 0)
    count = (
        40
        if isinstance(fit, LineFit)
        else 120
        if isinstance(fit, ExactFit) or fit.alternatives
        else 400
    )
    places = np.linspace(scale.low, scale.high, count)
    if not axis.is_log:
        # Curves turn fastest near their start.
        return np.union1d(
            places, np.linspace(places[0], places[3], 3 if isinstance(fit, LineFit) else 16)
        )
    if np.isnan(scale.zero):
        return np.asarray(10**places)
    return np.append([0, np.nan], 10 ** places[count // 13 :])


def _curve(grid: Floats, heights: Floats, reach: Scale, pen: Pen, label: str) -> Mark:
    # A leap from above the picture to below it is a pole, and no part of the curve.
    sides = (heights > reach.high).astype(int) - (heights < reach.low)
    leaps = np.flatnonzero(sides[:-1] * sides[1:] < 0) + 1
    if leaps.size:
        grid, heights = np.insert(grid, leaps, np.nan), np.insert(heights, leaps, np.nan)
    return Mark("line", grid, heights, pen, label, sets_limits=False)


def _band(grid: Floats, low: Floats, high: Floats, confidence: float) -> Mark:
    known = (low < high) & (grid > (0 if np.isnan(grid).any() else -np.inf))
    x, y = np.append(grid[known], grid[known][::-1]), np.append(low[known], high[known][::-1])
    return Mark("area", x, y, _BAND, f"{100 * confidence:g}% confidence band", sets_limits=False)


def _excluded(points: Points) -> list[Mark]:
    if not points:
        return []
    known = np.isfinite(points[0]) & np.isfinite(points[1])
    return [Mark("hollow", points[0][known], points[1][known], DATA, "Excluded")]


def _error_bars(fit: Fit, places: Floats | None = None) -> list[Mark]:
    sample, sides, bars = fit.sample, np.array([-1, 1]), []
    shown = slice(None, None, 1 + sample.size // _MOST_ERROR_BARS)
    x, y = (sample.predictors[0] if places is None else places)[shown], sample.response[shown]
    if sample.weighting and sample.weighting.errors is not None:
        ends = y[:, None] + sides * sample.weighting.errors[shown, None]
        bars.append(Mark("strokes", x[:, None], ends, Pen(FRAME, 1.3)))
    if sample.x_errors is not None:
        ends = x[:, None] + sides * sample.x_errors[shown, None]
        bars.append(Mark("strokes", ends, y[:, None], Pen(FRAME, 1.3)))
    return bars


def _intervals(places: Floats, predicted: Predictions) -> list[Mark]:
    ends = np.column_stack([predicted.band.low, predicted.band.high])
    return [
        Mark("strokes", places[:, None], ends, _FOUND),
        Mark("diamonds", places, predicted.band.values, _FOUND, "Prediction"),
    ]


def _found(scene: Scene) -> list[Mark]:
    marks = _intervals(scene.predictions.points[0], scene.predictions) if scene.predictions else []
    solved = [(i.root, i.reading, i.low, i.high) for i in scene.inversions if np.isfinite(i.root)]
    if solved:
        table, pen = np.array(solved), Pen("#8e44ad", 1.4)
        marks.append(Mark("strokes", table[:, 2:], table[:, 1:2], pen, sets_limits=False))
        marks.append(Mark("diamonds", table[:, 0], table[:, 1], pen, "Read off the fit"))
    return marks
