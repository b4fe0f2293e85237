"""Where in the data something is left to explain: at which rows, and at which frequencies."""

from functools import cached_property

import numpy as np

from ...arrays import Floats, Integers
from ...formula.evaluation import value_of
from .problem import Problem

_MAX_BINS = 1 << 17


class Clues:
    """Drawn from the residuals of the best values so far, or from y itself before any."""

    def __init__(self, problem: Problem, best: Floats | None, random: np.random.Generator) -> None:
        self.problem = problem
        self.random = random
        self._best = best
        self._spectra: dict[int, tuple[Floats, Floats]] = {}

    def rows(self, count: int) -> Integers:
        """As a column. Half are drawn evenly, and half where the residuals are large."""
        return _drawn(self._row_ladder, self.random.random((count, 1)))

    def cycles(self, predictor: int, count: int) -> Floats:
        """Numbers of cycles across the data, mostly at the peaks of the periodogram."""
        if predictor not in self._spectra:
            self._spectra[predictor] = self._spectrum(self.problem.points[predictor])
        cycles, ladder = self._spectra[predictor]
        peak, other = cycles[_drawn(ladder, self.random.random((2, count, 1)))]
        jitter, kind, share = self.random.random((3, count, 1))
        # A product of two waves shows the sum and the difference of their frequencies, and
        # the square of one shows twice its frequency.
        mixed = np.abs(peak + np.rint(2.6 * share - 1.3) * other) / 2
        as_seen = 0.55 if len(self.problem.model.angles) == 1 else 0.35
        at_peaks = np.where(kind < as_seen, peak, mixed) + (jitter - 0.5) * cycles[0]
        anywhere: Floats = 0.2 * (cycles[-1] / 0.2) ** share
        return np.where(kind < 0.8, at_peaks, anywhere)

    @cached_property
    def _residuals(self) -> Floats:
        problem = self.problem
        if self._best is None:
            fitted = problem.response.mean()
        else:
            fitted = value_of(problem.model.expression, problem.named(self._best), problem.points)
        residuals = np.ravel((problem.response - fitted) * problem.scales)
        return np.where(np.isfinite(residuals), residuals, 0)

    @cached_property
    def _row_ladder(self) -> Floats:
        return _ladder(np.square(self._residuals), evenly=1)

    def _spectrum(self, x: Floats) -> tuple[Floats, Floats]:
        """Up to the frequency that the typical gap between rows can show."""
        places = np.unique(x)
        span = places[-1] - places[0] or 1.0
        gaps = span / np.quantile(np.diff(places), 0.25) if len(places) > 1 else 1.0
        per_axis = self.problem.size ** (1 / len(self.problem.points))
        highest = max(1.0, min(gaps / 2, 2 * per_axis, _MAX_BINS / 4))
        bins = 1 << int(4 * highest).bit_length()
        binned = np.bincount(np.rint((x - places[0]) / span * bins).astype(int), self._residuals)
        # Padding to four spans gives four frequencies across each peak.
        power = np.abs(np.fft.rfft(binned, 4 * bins)[1 : int(4 * highest) + 1]) ** 2
        return np.arange(1, len(power) + 1) / 4, _ladder(power**1.5, evenly=0.1)


def _ladder(strengths: Floats, evenly: float) -> Floats:
    """Cumulative chances in proportion to the strengths, plus a share for all alike."""
    return np.cumsum(strengths + (evenly * strengths.mean() or 1.0))


def _drawn(ladder: Floats, uniform: Floats) -> Integers:
    return np.asarray(ladder[:-1].searchsorted(uniform * ladder[-1]))
