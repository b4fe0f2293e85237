"""Lines that minimise something other than the sum of squares."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...arrays import Floats
from ...fitting.fit import (
    Fit,
    RobustLine,
)
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...messages import InputError, Note
from .absolute import least_absolute, residuals_from
from .centred import CentredPoints, Line
from .descent import descend

Reweighting = Callable[[Floats], Floats]
"""From residuals, along the last axis, to the weights of the next least-squares step."""

DEFAULT_EXPONENT = 4.0
_RESAMPLES, _RESAMPLE_ROWS, _RESAMPLE_STEPS = 200, 200, 20
_TINY = 1e-300

_NOT_UNIQUE = Note("not_unique", "The minimum is not unique: other lines fit equally well.")
_ZERO_SCALE = Note("zero_scale", "Most of the points lie exactly on one line, which is given.")
_NOT_CONVERGED = Note(
    "not_converged",
    "The search did not settle, so the last digits may be wrong. Try least absolute deviations.",
    "warning",
)


def fit_robust(sample: Sample, options: Options) -> Fit:
    method = options.method or "absolute"
    if options.exponent is not None and method != "power":
        raise InputError("exponent", "An exponent applies only to the method “power”.")
    exponent = {"absolute": 1.0, "huber": 2.0}.get(method, options.exponent or DEFAULT_EXPONENT)
    points = CentredPoints(sample, options)
    reweighting = _huber_weights if method == "huber" else _power_weights(exponent)

    notes: tuple[Note, ...]
    if points.least_squares.statistics.sse == 0:
        line, notes = points.least_squares_line, ()
    elif method == "huber":
        line, notes = _huber(points)
    elif exponent == 1:
        line, notes = _absolute(points)
    else:
        line, notes = _power(points, exponent)

    covariance = _bootstrap(points, line, reweighting, step=1 / max(1, exponent - 1))
    error_method = (
        f"Standard errors are by a seeded bootstrap of the residuals ({_RESAMPLES} draws)."
    )
    return points.fit(method, line, covariance, error_method).as_kind(RobustLine, notes=notes)


def _huber_weights(residuals: Floats) -> Floats:
    sizes = np.abs(residuals) + _TINY
    corner = 1.345 * np.median(sizes, axis=-1, keepdims=True) / 0.6745
    return np.asarray(np.clip(corner / sizes, 1e-30, 1))


def _power_weights(exponent: float) -> Reweighting:
    def weights(residuals: Floats) -> Floats:
        sizes = np.abs(residuals) + _TINY
        return np.asarray((sizes / sizes.max(axis=-1, keepdims=True)).clip(1e-15) ** (exponent - 2))

    return weights


def _weighted_step(x: Floats, residuals: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The height and slope of the weighted least-squares line of the residuals."""
    weights = weights / weights.sum(axis=-1, keepdims=True)
    mean_x = weights @ x
    offsets = x - mean_x[..., None]
    pulls = weights * offsets
    slope = np.vecdot(pulls, residuals) / (np.vecdot(pulls, offsets) + _TINY)
    return np.vecdot(weights, residuals) - slope * mean_x, slope


def _absolute(points: CentredPoints) -> tuple[Line, tuple[Note, ...]]:
    nearest = int(np.argmin(np.abs(points.least_squares.residuals)))
    best = least_absolute(points.x.values, points.y.values, nearest)
    return points.line_through(*best.through), () if best.is_unique else (_NOT_UNIQUE,)


def _iterated(
    points: CentredPoints, start: Line, step: Callable[[Floats], tuple[Floats, Floats]]
) -> tuple[Line, Floats, bool]:
    """Step until the line stops moving. Gives the line, its residuals, and whether it stopped."""
    x, y = points.x.values, points.y.values
    height, slope = points.centred(start)
    for _ in range(max(100, min(2000, 20_000_000 // len(x)))):
        residuals = y - height - slope * x
        rise, turn = map(float, step(residuals))
        height, slope = height + rise, slope + turn
        if abs(rise) + abs(turn) <= 1e-14 * (abs(height) + abs(slope)) + 1e-16:
            return points.line(height, slope), residuals, True
    return points.line(height, slope), residuals, False


def _huber(points: CentredPoints) -> tuple[Line, tuple[Note, ...]]:
    line, residuals, has_settled = _iterated(
        points,
        points.least_squares_line,
        lambda residuals: _weighted_step(points.x.values, residuals, _huber_weights(residuals)),
    )
    x, sizes = points.x.values, np.abs(residuals)
    scale = np.median(sizes)
    if not has_settled or scale < 1e-9:
        # A scale that dwindles to zero never arrives, so try the line that it was heading for.
        closest = np.flatnonzero(sizes <= scale)
        ends = int(closest[np.argmin(x[closest])]), int(closest[np.argmax(x[closest])])
        if x[ends[0]] < x[ends[1]] and residuals_from(x, points.y.values, *ends)[1].mean() > 0.5:
            return points.line_through(*ends), (_ZERO_SCALE,)
    return line, () if has_settled else (_NOT_CONVERGED,)


def _power(points: CentredPoints, exponent: float) -> tuple[Line, tuple[Note, ...]]:
    x = points.x.values

    def newton_step(rounding: float, residuals: Floats) -> tuple[Floats, Floats]:
        largest = np.abs(residuals).max() + _TINY

        def pulls(scaled: Floats) -> Floats:
            return np.asarray(scaled * (scaled**2 + rounding**2) ** (exponent / 2 - 1))

        scaled = residuals / largest
        squares = scaled**2 + rounding**2
        stiffness = squares ** (exponent / 2 - 2) * (squares + (exponent - 2) * scaled**2)
        rise, turn = _weighted_step(x, pulls(scaled) / stiffness, stiffness)
        shifts = rise + turn * x

        def derivative(share: float) -> float:
            return float(-pulls(scaled - share * shifts) @ shifts)

        length = largest * descend(derivative, 0, 1.5, tolerance=1e-3)
        return length * rise, length * turn

    # Below 2 the loss has a corner at each point, so it is rounded off, less and less.
    line = points.least_squares_line
    for rounding in (1e-3, 1e-6, 1e-10, 1e-15) if exponent < 2 else (1e-15,):
        line, _, has_settled = _iterated(points, line, partial(newton_step, rounding))
    return line, () if has_settled else (_NOT_CONVERGED,)


def _bootstrap(points: CentredPoints, line: Line, reweighting: Reweighting, step: float) -> Floats:
    """The covariance is τ²(XᵀX)⁻¹ for some τ, which short resamples show as well as long ones."""
    x = points.x.values
    height, slope = points.centred(line)
    pool = points.y.values - height - slope * x
    if points.least_squares.statistics.sse == 0:
        return np.zeros((2, 2))
    # The fit has drawn the two nearest points onto the line, and they would understate τ.
    pool = np.delete(pool, np.argpartition(np.abs(pool), 1)[:2])
    design = x if len(x) <= _RESAMPLE_ROWS else np.linspace(-1, 1, _RESAMPLE_ROWS)
    random = np.random.default_rng(0)
    draws = random.choice(pool, (_RESAMPLES, len(design)))
    residuals = draws = draws * random.choice([-1, 1], draws.shape)
    weights = np.ones_like(draws)
    for share in (1, *[step] * _RESAMPLE_STEPS):
        rises, turns = _weighted_step(design, residuals, weights)
        residuals = residuals - share * (rises[:, None] + turns[:, None] * design)
        weights = reweighting(residuals)
    # The median of χ² on two degrees of freedom is ln 4; a mean would follow the wildest draws.
    tau_squared = np.median(((draws - residuals) ** 2).sum(axis=1)) / np.log(4)
    mean, squares = x.mean(), x.var() * len(x)
    return np.asarray(
        tau_squared * np.array([[squares / len(x) + mean**2, -mean], [-mean, 1]]) / squares
    )
