"""The pictures of the page on least squares, drawn from real fits."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Points
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...models.catalogue import CALCULATORS
from ...models.declaration import Model
from ...solvers.exact.models import fit_line
from ..drawing.canvas import Picture, Size
from ..drawing.charts import Chart, Panel
from ..drawing.marks import Mark
from ..drawing.scales import Axis
from ..drawing.styles import PENS, VERMILION, Pen
from ..drawing.surface import SurfaceChart
from .captions import labelled
from .observations import dots
from .transformed import linearization

LARGE, SMALL = Size(400, 270, 12), Size(270, 150)


def sample_of(x: Floats, y: Floats) -> Sample:
    """Return the sample of these points, with equal weights."""
    return Sample((x,), y, np.arange(1, len(y) + 1))


def _line(fit: Fit, pen: Pen = PENS[0], label: str = "") -> Mark:
    x = fit.sample.predictors[0]
    grid = np.linspace(min(0, x.min()), x.max(), 60)
    return Mark("line", grid, fit.surface.values([grid]), pen, label)


def squares_picture(fit: Fit) -> Picture:
    """Return a line with a square drawn on each of its residuals."""
    x, y = fit.sample.predictors[0], fit.sample.response
    axis, marks = Axis("x"), [_line(fit), Mark("points", x, y)]
    (left,), bottom = Chart(axis, [Panel(Axis("y"), marks)]).sides(LARGE)
    across, up = ((side.scale.high - side.scale.low) / side.length for side in (bottom, left))
    # Each square stands on the side of its residual that the line leaves free.
    corners_x = x[:, None] - np.outer(fit.residuals * across / up, [0, 1, 1, 0, 0])
    corners_y = fit.fitted[:, None] + np.outer(fit.residuals, [0, 0, 1, 1, 0])
    squares = [
        Mark("area", corners_x, corners_y, Pen(VERMILION + "40"), "Squared residual"),
        Mark("line", corners_x, corners_y, Pen(VERMILION)),
    ]
    squares = [mark._replace(sets_limits=False) for mark in squares]
    chart = Chart(axis, [Panel(Axis("y"), squares + marks)])
    description = "Eight points and their line, with a square drawn on each vertical residual."
    return Picture([chart], description)


def bowl_picture(fit: Fit) -> Picture:
    """Return the sum of squares as a surface over the intercept and the slope."""
    x, y = fit.sample.predictors[0], fit.sample.response

    def sse(lines: Points) -> Floats:
        return np.asarray(((y - lines[0][:, None] - lines[1][:, None] * x) ** 2).sum(axis=1))

    alpha, beta = (np.array([parameter.value]) for parameter in fit.parameters)
    corners = [alpha + np.array([-2, 2]), beta + np.array([-0.25, 0.25])]
    solid = SurfaceChart(
        (Axis("Intercept α"), Axis("Slope β"), Axis("SSE")),
        sse,
        "SSE of every other line",
        azimuth=28,
        marked=[alpha, beta, sse([alpha, beta])],
        room=[*corners, sse(corners)],
        marked_label="The least-squares line",
    )
    description = "The sum of squares over intercept and slope: a long bowl with one lowest point."
    return Picture([solid], description)


def correlation_pictures() -> list[Picture]:
    """Return four samples whose correlations run from strong to weak."""
    x, noise = np.random.default_rng(3).normal(size=(2, 60))
    noise = fit_line(sample_of(x, noise), Options()).residuals
    x, noise = (x - x.mean()) / x.std(), noise / noise.std()
    pictures = []
    for r in (0.99, 0.9, 0.6, 0.2):
        fit = fit_line(sample_of(x, r * x + (1 - r * r) ** 0.5 * noise), Options())
        marks = [_line(fit), dots(x, fit.sample.response)]
        pictures.append(replace(labelled("x", "y", marks), title=f"r = {fit.r:.2f}"))
    return pictures


def linearization_pictures() -> list[Picture]:
    """Return two pictures of Vmax = 100 and Km = 2, with the same small scatter at every S."""
    substrate = np.array([0.25, 0.5, 1, 2, 4, 8, 16])
    rates = 100 * substrate / (2 + substrate) + np.array([-2.5, 2, 1.5, -2, 2, -1.5, 1])
    model = CALCULATORS["michaelis-menten"]
    assert isinstance(model, Model)
    fit = model.fit(sample_of(substrate, rates), Options())
    reciprocal = fit.alternatives["lineweaver-burk"]
    marks = [
        _line(fit, PENS[0], "Direct"),
        _line(reciprocal, PENS[1], "From the reciprocals"),
        Mark("points", substrate, rates),
    ]
    assert reciprocal.linearized
    straight = linearization(reciprocal.linearized, None, has_intercepts=True)
    return [
        replace(straight, title="The reciprocals look straight"),
        replace(labelled("S", "v", marks), title="On the original axes"),
    ]
