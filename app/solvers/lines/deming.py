"""Deming's line, plain and with Linnet's weights, with jackknife errors.

Throughout, `ratio` is the variance of y's errors over that of x's.
"""

from fractions import Fraction

import numpy as np

from ...arrays import Floats, blocks
from ...fitting.fit import Fit
from ...fitting.refusals import Fault
from ...fitting.statistics import square_root
from ...messages import InputError, named_rows
from .centred import CentredPoints

VERTICAL = "The best line through these points is vertical or has no one direction."
_BY_JACKKNIFE = "Standard errors are by the jackknife."
_FULL_STEPS, _MOST_REWEIGHTINGS = 10, 200
"""Weights usually settle within the first number of steps. Half steps then end the swing between
two lines that a stray low value can set up, and weights that outlast the second never settle."""
_ROUNDING = 1e-12
"""A step or a sum of squares below this share of its whole is only rounding."""
_MOST_ROWS_REFITTED = 500
"""Refitting without each row takes n² steps. Past this, one Newton step agrees to about 1/n."""


def fit_deming(points: CentredPoints, variance_ratio: float) -> Fit:
    """Return Deming's line, solved from exact sums, with jackknife errors."""
    system, ratio = points.system, Fraction(repr(variance_ratio))
    xx, xy, yy = system.about_means(1, 1), system.about_means(1, -1), system.about_means(-1, -1)
    gap = yy - ratio * xx
    if xy == 0 and gap >= 0:
        raise InputError(points.sample.predictor_fields[0], VERTICAL)
    if points.are_collinear or xy == 0:
        beta = xy / xx
    else:
        # Of the two ways to write the root, take the one with no cancellation.
        hypotenuse = Fraction(square_root(1 + (gap / xy) ** 2 / (4 * ratio))) * 2 * abs(xy)
        total = abs(gap) + hypotenuse * Fraction(square_root(ratio))
        beta = total / (2 * xy) if gap > 0 else 2 * ratio * xy / total
    left_out = _Deming(points, variance_ratio).without_each(np.ones(points.sample.size))
    covariance = _jackknife(points, left_out)
    return points.fit("deming", points.through_means(beta), covariance, _BY_JACKKNIFE)


@np.errstate(all="ignore")
def fit_weighted_deming(points: CentredPoints, variance_ratio: float) -> Fit:
    """Return Deming's line for errors in proportion to the level measured (Linnet, 1990)."""
    sample = points.sample
    columns = zip(sample.predictor_fields, sample.predictors, strict=True)
    for field, values in (*columns, (sample.response_field, sample.response)):
        if (unusable := sample.rows[values <= 0]).size:
            raise InputError(
                field,
                f"Weighted Deming needs values above 0, which rules out {named_rows(unusable)}. "
                "Exclude that, or choose another method.",
            )
    deming = _Deming(points, variance_ratio)
    found = deming.reweighted(deming.lines(np.ones(sample.size)), kept=1.0)
    if not np.isfinite(found).all():
        raise InputError(
            Fault.METHOD,
            "Weighted Deming does not settle on a line: the two methods agree too little for "
            "each sample's level to be known. Choose another method.",
        )
    line = points.least_squares_line if points.are_collinear else points.line(*found)
    covariance = _jackknife(points, deming.reweighted_without_each(found))
    return points.fit("weighted-deming", line, covariance, _BY_JACKKNIFE)


@np.errstate(all="ignore")
def _jackknife(points: CentredPoints, left_out: Floats) -> Floats:
    """Return the covariance of the height and the slope, from the lines without each row."""
    if points.are_collinear:
        return np.zeros((2, 2))
    return np.asarray(np.cov(left_out, bias=True) * (left_out.shape[1] - 1))


class _Deming:
    """The finder of many lines at once, as a row of centred heights above a row of slopes."""

    def __init__(self, points: CentredPoints, variance_ratio: float) -> None:
        self._x, self._y = points.x.values, points.y.values
        self._sample, self._variance_ratio = points.sample, variance_ratio
        self._scales = points.x.centre.scale, points.y.centre.scale
        scales = self._scales[0] / self._scales[1]
        self._ratio = variance_ratio * scales * scales

    def lines(self, weights: Floats) -> Floats:
        """Return one line for each row of weights."""
        total = weights.sum(axis=-1)
        mean_x, mean_y = weights @ self._x / total, weights @ self._y / total
        dx, dy = self._x - mean_x[..., None], self._y - mean_y[..., None]
        pulls = weights * dx
        xx, xy, yy = np.vecdot(pulls, dx), np.vecdot(pulls, dy), np.vecdot(weights * dy, dy)
        slopes = self._slopes(xx, xy, yy)
        return np.array([mean_y - slopes * mean_x, slopes])

    @np.errstate(all="ignore")
    def without_each(self, weights: Floats) -> Floats:
        """Return the lines that leave out each point, while the others keep their weights."""
        mean_x, mean_y = np.average([self._x, self._y], axis=1, weights=weights)
        dx, dy = self._x - mean_x, self._y - mean_y
        shares = weights / (weights.sum() - weights)
        xx, xy, yy = (
            weights @ products - products * shares * weights.sum()
            for products in (dx * dx, dx * dy, dy * dy)
        )
        slopes = np.where(xx < _ROUNDING * (weights @ dx**2), np.nan, self._slopes(xx, xy, yy))
        return np.array([mean_y - shares * dy - slopes * (mean_x - shares * dx), slopes])

    def reweighted(self, lines: Floats, kept: Floats | float) -> Floats:
        """Return the lines once their weights settle, or NaN. `kept` is 0 for a point left out."""
        for count in range(_MOST_REWEIGHTINGS):
            steps = self.lines(self._weights(lines) * kept) - lines
            if not (np.abs(steps) > _ROUNDING * (1 + np.abs(lines))).any():
                return np.asarray(lines + steps)
            lines = lines + (steps if count < _FULL_STEPS else steps / 2)
        return np.full_like(lines, np.nan)

    def reweighted_without_each(self, line: Floats) -> Floats:
        """Return the lines that leave out each point, with weights that settle anew."""
        nudge, centre = 1e-6, line[:, None]
        feedback = (self.lines(self._weights(centre + nudge * np.eye(2))) - centre) / nudge
        moves = self.without_each(self._weights(line)) - centre
        lines = centre + np.linalg.solve(np.eye(2) - feedback, moves)
        size = len(self._x)
        if size <= _MOST_ROWS_REFITTED:
            kept = 1 - np.eye(size)
            for block in blocks(size, 32):
                lines[:, block] = self.reweighted(lines[:, block], kept[block])
        return np.asarray(lines)

    def _weights(self, lines: Floats) -> Floats:
        """Return the weights from each point's level, once it has been moved onto the line."""
        heights, slopes = lines[..., None]
        shifts = (self._y - heights - slopes * self._x) / (self._ratio + slopes**2)
        x = self._sample.predictors[0] + self._scales[0] * slopes * shifts
        y = self._sample.response - self._scales[1] * self._ratio * shifts
        levels = self._variance_ratio * x + y
        return np.asarray((levels.max(axis=-1, keepdims=True) / levels) ** 2)

    def _slopes(self, xx: Floats, xy: Floats, yy: Floats) -> Floats:
        gap = yy - self._ratio * xx
        total = np.abs(gap) + np.hypot(gap, 2 * np.sqrt(self._ratio) * xy)
        return np.asarray(np.where(gap > 0, total / (2 * xy), 2 * self._ratio * xy / total))
