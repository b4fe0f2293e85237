"""y from x, with intervals for the mean and for a new observation."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Mask, Points
from ..fitting.fit import Fit
from ..fitting.links import Link
from ..fitting.weighting import rule_weights


@dataclass(frozen=True)
class Band:
    """The fit at some points, with the ends of its confidence and its prediction interval.

    A figure is NaN where it is undefined, and infinite where an interval is open.
    """

    values: Floats
    mean_low: Floats
    mean_high: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class Predictions:
    """The band at the points that the user asked for."""

    points: Points
    band: Band
    extrapolated: Mask


@dataclass(frozen=True)
class IntervalScale:
    """A fit seen on the scale where its errors are taken to be normal."""

    fit: Fit
    link: Link

    def points(self, points: Points) -> Points:
        """Return the points with their x transformed to this scale."""
        with np.errstate(all="ignore"):
            return [self.link.predictor(column) for column in points]

    def values(self, points: Points) -> Floats:
        """Return the fitted value on this scale at each point."""
        return self.fit.surface.values(self.points(points))

    def mean_variances(self, points: Points) -> Floats:
        """Return the variance of each of those values."""
        return self.fit.mean_variances(self.points(points))

    @property
    def scatter_follows_x(self) -> bool:
        """Whether the scatter of a new observation depends on where it is taken."""
        sample = self.fit.sample
        if (weighting := sample.weighting) is not None:
            return not (weighting.of_response or (weighting.is_even and not weighting.rule))
        ends = [np.array([column.min(), column.max()]) for column in sample.predictors]
        return bool(np.ptp(self.fit.observation_deviations(ends)) > 0)

    @np.errstate(all="ignore")
    def observation_variances(self, points: Points, responses: Floats) -> Floats:
        """Return the variance of a new observation at each point, if it had this value of y.

        With one predictor, the points and the values may be any shapes that broadcast.
        """
        deviations = self.fit.observation_deviations([column.ravel() for column in points])
        weighting, variance = self.fit.sample.weighting, deviations.reshape(points[0].shape) ** 2
        if weighting is None:
            return variance
        if (errors := weighting.errors) is not None:
            return variance * weighting.mean * self._error_bars(errors, points) ** 2
        base = responses if weighting.of_response else points[0]
        return variance * weighting.mean / rule_weights(weighting.rule, base)

    def _error_bars(self, errors: Floats, points: Points) -> Floats:
        """Return error bars interpolated between the rows, or the nearest row's on a surface."""
        data = self.fit.sample.predictors
        if len(data) == 1:
            return np.asarray(np.interp(self.points(points)[0], *self._mean_error_bars))
        spans = [np.ptp(column) or 1.0 for column in data]
        nearest = [
            np.argmin(sum(((c - v) / s) ** 2 for c, v, s in zip(data, point, spans, strict=True)))
            for point in zip(*points, strict=True)
        ]
        return errors[np.array(nearest, dtype=np.int64)]

    @cached_property
    def _mean_error_bars(self) -> tuple[Floats, Floats]:
        """Each different x, and the mean of the error bars there."""
        sample = self.fit.sample
        assert sample.weighting
        places, place_of_row = np.unique(sample.predictors[0], return_inverse=True)
        totals = np.bincount(place_of_row, sample.weighting.errors)
        return places, totals / np.bincount(place_of_row)


@np.errstate(all="ignore")
def band(fit: Fit, points: Points) -> Band:
    """Return the fitted values and both their intervals, on the response's own scale."""
    scale = IntervalScale(*fit.interval_scale)
    middles = scale.values(points)
    values = scale.link.response_back(middles)

    def interval(variances: Floats) -> tuple[Floats, Floats]:
        margins = scale.fit.covariance.distribution.critical_value * np.sqrt(variances)
        ends = scale.link.response_back(np.array([middles - margins, middles + margins]))
        # A reciprocal swaps the ends, and opens one where the interval passes through zero.
        low = np.where(ends > values, -np.inf, ends).max(axis=0)
        return low, np.where(ends < values, np.inf, ends).min(axis=0)

    of_mean = scale.mean_variances(points)
    of_observation = of_mean + scale.observation_variances(points, middles)
    return Band(values, *interval(of_mean), *interval(of_observation))


def predict(fit: Fit, points: Points) -> Predictions:
    """Return the band at each point, and whether the point lies outside the data."""
    return Predictions(points, band(fit, points), is_extrapolation(fit, points))


def is_extrapolation(fit: Fit, points: Points) -> Mask:
    """Return whether each point is beyond the range of x, or has more leverage than any row."""
    data, scale = fit.sample.predictors, IntervalScale(*fit.interval_scale)
    largest = scale.fit.leverages(scale.points(data)).max() if len(data) > 1 else np.nan
    if np.isnan(largest):
        outside = [(at < x.min()) | (at > x.max()) for at, x in zip(points, data, strict=True)]
        return np.asarray(np.any(outside, axis=0))
    return np.asarray(scale.fit.leverages(scale.points(points)) > largest * (1 + 1e-9))
