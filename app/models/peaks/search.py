"""Find overlapping peaks by adding one at a time, and refitting them all after each.

A new peak is tried where the residuals stand highest, and as half of each peak that is there
already, since two that overlap are first fitted as one. Each arrangement is also tried with one
peak taken away, which frees a peak that an earlier step put in the wrong place. The descents are
those of the general solver; only the starting values are particular to peaks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf, log

import numpy as np

from ...arrays import Floats
from ...fitting.sample import Sample
from ...fitting.solution import POSITIVE, UNBOUNDED
from ...formula.evaluation import value_of
from ...solvers.nonlinear.curve import Bounds
from ...solvers.nonlinear.descent import descend
from ...solvers.nonlinear.model import prepare
from ...solvers.nonlinear.problem import Problem, problem_of
from ...solvers.nonlinear.thinning import condensed
from ...solvers.nonlinear.trials import Starts
from .shapes import BASELINES, MOST_PEAKS, SHAPES, Layout

_POSITION, _HEIGHT, _WIDTH = range(3)
"""The columns of an array of peaks. A pseudo-Voigt peak has its η in a fourth."""

_NEW_PLACES = 3
"""How many of the highest stretches of the residuals are tried as the next peak."""
_HEATS = ((None, 4), (3, 10))
"""Pairs of how many of the best starts go on, and how many steps they then take."""
_LAST_STEPS = 40
"""Only the best start takes this longer descent."""
_DAMPING = 1e-2
"""Undamped first steps throw a poor start's peaks out of the data."""
_CLOSE_ENOUGH = 0.02
"""A descent ends when a step promises less than this many variances, which BIC cannot notice."""
_MEANS_IN_A_WIDTH = 5
"""Starts are compared on means of neighbouring rows, with this many across the narrowest peak."""
_FEWEST_MEANS = 120
"""However broad the peaks are, starts are compared on at least this many means."""
_MOST_ROWS = 8000
"""More rows than this are searched as this many means."""
_PATIENCE = 2
"""How many peaks past the least BIC are tried, since two may help where one did not."""
_EXACT = 1e-22
"""A fit that leaves this share of the squares has only the rounding of doubles left to fit."""


@dataclass(frozen=True)
class Arrangement:
    """The best values that were found for one number of peaks."""

    layout: Layout
    peaks: Floats
    """A row for each peak, from the left."""
    baseline: Floats
    bic: float

    @property
    def are_dips(self) -> bool:
        return bool(self.peaks[:, _HEIGHT].sum() < 0)

    @property
    def has_hidden_peak(self) -> bool:
        """Whether a peak reaches over the centre of another, or is far wider than the rest."""
        positions, widths = self.peaks[:, _POSITION], self.peaks[:, _WIDTH]
        covers = np.abs(positions[:, None] - positions) < widths / 2
        return bool(covers.sum() > len(positions) or widths.max() > 4 * np.median(widths))

    @property
    def values(self) -> dict[str, float]:
        figures = [*self.peaks.ravel().tolist(), *self.baseline.tolist()]
        return dict(zip(self.layout.names, figures, strict=True))


def peak_bounds(layout: Layout, sample: Sample, *, are_dips: bool) -> Bounds:
    """Return bounds that keep each peak near the data, and wider than the gap between points."""
    places = np.unique(sample.predictors[0])
    span, gap = float(places[-1] - places[0]), float(np.quantile(np.diff(places), 0.25))
    by_kind = {
        "position": (places[0] - span / 4, places[-1] + span / 4),
        "height": (-inf, 0.0) if are_dips else POSITIVE,
        "fwhm": (gap, 2 * span),
        "eta": (0.0, 1.0),
    }
    return {name: by_kind.get(name.rstrip("0123456789"), UNBOUNDED) for name in layout.names}


def arrangements(
    sample: Sample, shape: str, baseline: str, count: int | None, most: int = MOST_PEAKS
) -> list[Arrangement]:
    """Return the best arrangement of no peak, of one, and so on.

    The list reaches `count` or, if that is None, goes some way past the least BIC, up to `most`.
    """
    searches = [_Search(sample, shape, baseline, dips) for dips in _directions(sample, baseline)]
    with np.errstate(all="ignore"):
        found = [search.run(count, most) for search in searches]
    return min(found, key=lambda tried: tried[count].bic if count else least_bic(tried).bic)


def least_bic(tried: Sequence[Arrangement]) -> Arrangement:
    """Return the arrangement of peaks that has the least BIC."""
    return min(tried, key=lambda arrangement: arrangement.bic)


def _directions(sample: Sample, baseline: str) -> set[bool]:
    """Return whether the peaks may be dips: {False}, {True}, or both where the signs disagree.

    Peaks lift the mean above the line between the two ends of the data, and skew y upwards.
    """
    x, y = sample.predictors[0], sample.response / (np.abs(sample.response).max() or 1)
    if baseline == "none":
        return {bool(y.sum() < 0)}
    low, high = np.quantile(x, [0.05, 0.95])
    left, right = x <= low, x >= high
    above = y - np.interp(x, [x[left].mean(), x[right].mean()], [y[left].mean(), y[right].mean()])
    deviations = above if baseline == "linear" else y
    return {bool(above.sum() < 0), bool(np.sum((deviations - deviations.mean()) ** 3) < 0)}


@dataclass(frozen=True)
class _Search:
    sample: Sample
    shape: str
    baseline: str
    are_dips: bool

    def run(self, count: int | None, most: int) -> list[Arrangement]:
        kinds = len(SHAPES[self.shape].parameters)
        spare = len(np.unique(self.sample.predictors[0])) - len(BASELINES[self.baseline])
        most = max(count or 1, min(most, (spare - 1) // (kinds + 1)))
        found = [self._without_peaks(kinds)]
        while len(found) <= most:
            found.append(self._best_of(self._with_one_more(found[-1])))
            is_past = len(found) - 1 - (count or least_bic(found).layout.count)
            if len(found) > 2 and (is_past > 0 or len(found) > most):
                self._try_with_fewer(found)
                is_past = len(found) - 1 - (count or least_bic(found).layout.count)
            if is_past >= (1 if count else _PATIENCE):
                break
        return found

    def _try_with_fewer(self, found: list[Arrangement]) -> None:
        """Replace each arrangement that is beaten by the next one less a peak, from the last."""
        for count in range(len(found) - 2, 0, -1):
            peaks = found[count + 1].peaks
            fewer = self._best_of([np.delete(peaks, index, 0) for index in range(count + 1)])
            if not fewer.bic < found[count].bic - 1:
                return
            found[count] = fewer

    def _with_one_more(self, before: Arrangement) -> list[Floats]:
        peaks = before.peaks
        starts = [np.vstack([peaks, new[: peaks.shape[1]]]) for new in self._new_peaks(before)]
        for index, peak in enumerate(peaks):
            halves = np.array([peak, peak])
            halves[:, _POSITION] += peak[_WIDTH] * np.array([-0.25, 0.25])
            halves[:, _WIDTH] *= 0.7
            starts.append(np.vstack([np.delete(peaks, index, 0), halves]))
        return starts

    def _new_peaks(self, before: Arrangement) -> Iterator[Floats]:
        """Yield peaks over the stretches of rows, of any length, whose residuals stand highest."""
        x, y, weights = self._rows
        fitted = value_of(before.layout.expression, before.values, [x]) if before.values else 0
        residuals = (fitted - y if self.are_dips else y - fitted) * weights
        sums, totals = (np.append(0, column.cumsum()) for column in (residuals, weights))
        lengths = np.unique(np.geomspace(2, max(len(x) // 2, 2), 16).astype(int))
        firsts = np.concatenate([np.arange(0, len(x) - n + 1, n // 4 + 1) for n in lengths])
        ends = np.concatenate([np.arange(n, len(x) + 1, n // 4 + 1) for n in lengths])
        scores = (sums[ends] - sums[firsts]) / np.sqrt(totals[ends] - totals[firsts])
        scores = np.nan_to_num(scores, nan=-inf, posinf=-inf)
        for _ in range(_NEW_PLACES):
            best = scores.argmax()
            left, right = x[firsts[best]], x[ends[best] - 1]
            yield np.array([(left + right) / 2, 0, right - left, 0.5])
            shared = np.minimum(ends, ends[best]) - np.maximum(firsts, firsts[best])
            scores[3 * shared > np.maximum(ends - firsts, ends[best] - firsts[best])] = -inf

    def _best_of(self, starts: list[Floats]) -> Arrangement:
        """Return the best arrangement that descents from these peaks reach."""
        layout = Layout(len(starts[0]), self.shape, self.baseline)
        problem = self._problem(layout)
        columns = [problem.model.names.index(name) for name in layout.names]
        values = np.zeros((len(starts), len(columns)))
        values[:, columns[: starts[0].size]] = np.reshape(starts, (len(starts), -1))
        trials = Starts(np.zeros(len(starts), np.int64), values)
        review = condensed(problem, _MOST_ROWS)
        means = condensed(review, self._means_needed(np.vstack(starts)))
        tolerance = _CLOSE_ENOUGH / review.size
        for kept, steps in _HEATS:
            heat = descend(means, trials[:kept], steps, tolerance=tolerance, damping=_DAMPING)
            trials = heat[np.argsort(heat.sse)]
        best = descend(review, trials[:1], _LAST_STEPS, tolerance=tolerance)
        sse = best.sse if review is problem else problem.sse(best.samples, best.values)
        peaks, baseline = np.split(best.values[0, columns], [starts[0].size])
        peaks = peaks.reshape(starts[0].shape)
        return self._judged(layout, peaks[peaks[:, _POSITION].argsort()], baseline, float(sse[0]))

    def _means_needed(self, peaks: Floats) -> int:
        x, reach = self._rows[0], peaks[:, _WIDTH] / 2
        ends = x.searchsorted([peaks[:, _POSITION] - reach, peaks[:, _POSITION] + reach])
        narrowest = max(int((ends[1] - ends[0]).min()), 1)
        return max(_FEWEST_MEANS, _MEANS_IN_A_WIDTH * len(x) // narrowest)

    def _without_peaks(self, kinds: int) -> Arrangement:
        layout, peaks = Layout(0, self.shape, self.baseline), np.zeros((0, kinds))
        if not layout.names:
            return self._judged(layout, peaks, np.zeros(0), self._about_zero)
        start = Starts(np.zeros(1, np.int64), np.zeros((1, len(layout.names))))
        best = descend(self._problem(layout), start, 0)
        return self._judged(layout, peaks, best.values[0], float(best.sse[0]))

    def _judged(self, layout: Layout, peaks: Floats, baseline: Floats, sse: float) -> Arrangement:
        size, weighting, used = self.sample.size, self.sample.weighting, len(layout.names)
        penalty = used * log(size)
        if weighting and weighting.absolute:
            misfit = sse * float(self._any_problem.units[0]) ** 2 * float(weighting.mean)
        else:
            misfit = size * log(max(sse, _EXACT * self._about_zero) or 1)
            # AICc's factor. Without it, few points are given peaks until no scatter is left.
            penalty *= size / max(size - used - 2, 1)
        return Arrangement(layout, peaks, baseline, misfit + penalty)

    def _problem(self, layout: Layout) -> Problem:
        bounds = {name: self._bounds[name] for name in layout.names}
        return problem_of(prepare(layout.expression, layout.names), bounds, [self.sample])

    @cached_property
    def _bounds(self) -> Bounds:
        fullest = Layout(MOST_PEAKS, self.shape, self.baseline)
        return peak_bounds(fullest, self.sample, are_dips=self.are_dips)

    @cached_property
    def _any_problem(self) -> Problem:
        return self._problem(Layout(1, self.shape, self.baseline))

    @cached_property
    def _about_zero(self) -> float:
        return float(np.square(self._any_problem.response * self._any_problem.scales).sum())

    @cached_property
    def _rows(self) -> tuple[Floats, Floats, Floats]:
        """The x, y and weight of each row that is searched, in the order of x."""
        review = condensed(self._any_problem, _MOST_ROWS)
        order = review.points[0][0].argsort()
        scales = review.scales[0] / review.scales.max()
        return review.points[0][0][order], review.response[0][order], np.square(scales[order])
