"""Where in the data something is left to explain: at which rows, and at which frequencies."""

from functools import cached_property

import numpy as np

from ....arrays import Floats, Integers
from ....formula.evaluation import value_of
from ..problem import Problem

_MAX_BINS = 1 << 17
"""This keeps a periodogram to some milliseconds, and still shows 30,000 cycles."""


class ResidualFeatures:
    """The rows and frequencies at which the best values so far, or the mean, miss the data.

    All samples use the same random numbers, so that none depends on what it is fitted beside. What
    is drawn is shaped (samples, count, 1).
    """

    def __init__(
        self, problem: Problem, samples: Integers, best: Floats | None, random: np.random.Generator
    ) -> None:
        self.problem = problem
        self.samples = samples
        self.random = random
        self.outline = [x[samples, None] for x in problem.outline]
        self._best = best
        self._spectra: dict[int, list[tuple[Floats, Floats]]] = {}

    def rows(self, count: int) -> Integers:
        """Return rows as flat indices. Half are even, and half where residuals are large."""
        uniform = (self.random.permutation(count)[:, None] + self.random.random()) / count
        rows = np.array([_drawn(ladder, uniform) for ladder in self._row_ladders])
        return rows + self.problem.size * self.samples[:, None, None]

    def cycles(self, predictor: int, count: int) -> Floats:
        """Return numbers of cycles across the data, mostly at the peaks of the periodogram."""
        if predictor not in self._spectra:
            x = self.problem.points[predictor][self.samples]
            self._spectra[predictor] = list(map(self._spectrum, x, self._residuals))
        uniform = self.random.random((5, count, 1))
        return np.array([self._cycles(*spectrum, uniform) for spectrum in self._spectra[predictor]])

    def _cycles(self, cycles: Floats, ladder: Floats, uniform: Floats) -> Floats:
        peak, other = cycles[_drawn(ladder, uniform[:2])]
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
        problem, samples = self.problem, self.samples
        response = problem.response[samples]
        if self._best is None:
            fitted = response.mean(axis=1, keepdims=True)
        else:
            points = [x[samples] for x in problem.points]
            fitted = value_of(problem.model.expression, problem.named(self._best), points)
        residuals = (response - fitted) * problem.scales[samples]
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
        highest = max(1.0, min(gaps / 2, 2 * per_axis, _MAX_BINS / 4))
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


def _drawn(ladder: Floats, uniform: Floats) -> Integers:
    return ladder.searchsorted(uniform)
