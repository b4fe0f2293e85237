"""Find where in the data something is left to explain: at which rows, and at which frequencies."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ....arrays import Floats, Integers, Mask
from ..problem import Problem
from ..trials import Trials

_MOST_CYCLES = 1 << 15
"""This keeps a periodogram to some milliseconds."""
_STANDS_OUT = 7
"""So many median residuals are 4.7 standard deviations, which noise passes twice in a million."""
_MOST_CORRELATION = 0.2
"""Neighbouring residuals that correlate more than this are doubted, however few they are."""


def look_like_noise(problem: Problem, trials: Trials) -> Mask:
    """Return whether no residual stands out, and no neighbouring residuals go together."""
    residuals = problem.residuals(trials.samples, trials.values)
    sizes = np.abs(residuals)
    is_noise = sizes.max(axis=1) < _STANDS_OUT * np.median(sizes, axis=1)
    by_chance = min(2 / np.sqrt(problem.size), _MOST_CORRELATION)
    for x in problem.points:
        ordered = np.take_along_axis(residuals, x[trials.samples].argsort(axis=1), axis=1)
        is_noise &= np.vecdot(ordered[:, 1:], ordered[:, :-1]) < by_chance * trials.sse
    return np.asarray(is_noise)


@dataclass
class ResidualFeatures:
    """The rows and frequencies at which the `best` values so far, or the mean, miss the data.

    All samples use the same random numbers, so that none depends on what it is fitted beside. What
    is drawn is shaped (samples, count, 1). The chances only spread the draws, and were tuned.
    """

    problem: Problem
    samples: Integers
    random: np.random.Generator = field(default_factory=lambda: np.random.default_rng(0))
    best: Floats | None = None
    _spectra: dict[int, list[tuple[Floats, Floats]]] = field(default_factory=dict)

    @cached_property
    def outline(self) -> list[Floats]:
        return [x[self.samples, None] for x in self.problem.outline]

    def rows(self, count: int) -> Integers:
        """Return rows as flat indices. Half are even, and half where residuals are large."""
        uniform = (self.random.permutation(count)[:, None] + self.random.random()) / count
        rows: Integers = np.array([ladder.searchsorted(uniform) for ladder in self._row_ladders])
        return rows + self.problem.size * self.samples[:, None, None]

    def cycles(self, predictor: int, count: int) -> Floats:
        """Return numbers of cycles across the data, mostly at the peaks of the periodogram."""
        if predictor not in self._spectra:
            x = self.problem.points[predictor][self.samples]
            self._spectra[predictor] = list(map(self._spectrum, x, self._residuals))
        uniform = self.random.random((5, count, 1))
        return np.array([self._cycles(*spectrum, uniform) for spectrum in self._spectra[predictor]])

    def _cycles(self, cycles: Floats, ladder: Floats, uniform: Floats) -> Floats:
        peak, other = cycles[ladder.searchsorted(uniform[:2])]
        jitter, kind, share = uniform[2:]
        # A product of two waves shows the sum and the difference of their frequencies, and
        # the square of one shows twice its frequency.
        mixed = np.abs(peak + np.rint(2.6 * share - 1.3) * other) / 2
        as_seen = 0.55 if len(self.problem.model.angles) == 1 else 0.35
        at_peaks = np.where(kind < as_seen, peak, mixed) + (jitter - 0.5) * cycles[0]
        anywhere: Floats = 0.2 * (cycles[-1] / 0.2) ** share
        return np.where(kind < 0.8, at_peaks, anywhere)

    @cached_property
    def _residuals(self) -> Floats:
        if self.best is None:
            y = self.problem.response[self.samples]
            residuals = (y - y.mean(axis=1, keepdims=True)) * self.problem.scales[self.samples]
        else:
            residuals = self.problem.residuals(self.samples, self.best)
        return np.where(np.isfinite(residuals), residuals, 0)

    @cached_property
    def _row_ladders(self) -> Floats:
        return _ladder(np.square(self._residuals), evenly=1)

    def _spectrum(self, x: Floats, residuals: Floats) -> tuple[Floats, Floats]:
        """Return the frequencies that the typical gap between rows can show, and their chances."""
        places = np.unique(x)
        span = places[-1] - places[0] or 1.0
        gaps = span / np.sort(np.diff(places))[(len(places) - 1) // 4] if len(places) > 1 else 1.0
        per_axis = self.problem.size ** (1 / len(self.problem.points))
        highest = max(1.0, min(gaps / 2, 2 * per_axis, _MOST_CYCLES))
        bins = 1 << int(4 * highest).bit_length()
        binned = np.bincount(np.rint((x - places[0]) / span * bins).astype(int), residuals)
        # Padding to four spans gives four frequencies across each peak.
        power = np.abs(np.fft.rfft(binned, 4 * bins)[1 : int(4 * highest) + 1]) ** 2
        return np.arange(1, len(power) + 1) / 4, _ladder(power**1.5, evenly=0.1)


def _ladder(strengths: Floats, evenly: float) -> Floats:
    """Return cumulative chances in proportion to the strengths, plus a share for all alike."""
    share = evenly * strengths.mean(axis=-1, keepdims=True)
    ladder = np.cumsum(strengths + np.where(share > 0, share, 1), axis=-1)
    return ladder[..., :-1] / ladder[..., -1:]
