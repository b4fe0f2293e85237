"""The deviance of yes/no outcomes or counts, with its derivatives, at many points at once."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ...arrays import BLOCK_ROWS, Floats, Integers, Mask, blocks
from ...fitting.glm import GlmFamily
from .surface import with_natural

_MOST_CELLS = 400_000
"""With no more cells than this, the largest temporary array stays in the processor's cache."""
_FEW_ROWS = 32_000
"""So many rows, drawn at random, give a start from which Newton's method needs few steps."""


class Quadratic(NamedTuple):
    """The deviance near each of several points, the first axis of every array."""

    deviance: Floats
    score: Floats
    """The gradient of the log-likelihood."""
    information: Floats


@dataclass(frozen=True)
class Likelihood:
    """The coefficients are those of `columns`, and then the natural response if there is one."""

    family: GlmFamily
    columns: Floats
    response: Floats
    """Each row's count over its size."""
    sizes: Floats | None = None
    offsets: Floats | None = None
    controls: Mask | None = None
    """The rows that had no dose. With them, a share of every row responds whatever the dose."""
    known_natural: float | None = None
    """The natural response, where it is not estimated."""
    is_penalized: bool = False
    """Whether Firth's penalty, −ln det(information), is added to the deviance."""

    @property
    def rows(self) -> int:
        return len(self.response)

    @property
    def estimates_natural(self) -> bool:
        return self.controls is not None and self.known_natural is None

    @property
    def is_large(self) -> bool:
        """Whether it pays to work with a few of the rows first."""
        return self.rows > 3 * _FEW_ROWS

    def thinned(self) -> "Likelihood":
        """Return the likelihood of a few rows, the same ones every time."""
        return self.take(np.sort(np.random.default_rng(0).integers(self.rows, size=_FEW_ROWS)))

    def take(self, rows: slice | Mask | Integers) -> "Likelihood":
        """Return the likelihood of some of the rows."""
        return replace(
            self,
            columns=self.columns[:, rows],
            response=self.response[rows],
            sizes=None if self.sizes is None else self.sizes[rows],
            offsets=None if self.offsets is None else self.offsets[rows],
            controls=None if self.controls is None else self.controls[rows],
        )

    def linear_predictor(self, points: Floats) -> Floats:
        """Return each row's linear predictor, for each set of coefficients."""
        values = points[..., : len(self.columns)] @ self.columns
        return values if self.offsets is None else values + self.offsets

    def at(self, points: Floats, *, expected: bool = False) -> Quadratic:
        """Return the deviance and its derivatives at each row of `points`.

        Unless the `expected` information is asked for, it is that which gives the best steps: the
        observed one where that is positive, or an approximation to the penalized one.
        """
        length = min(BLOCK_ROWS, max(_MOST_CELLS // points.size, 64))
        parts = [self] if self.rows <= length else [*map(self.take, blocks(self.rows, length))]
        found = _added([part._summed(points, expected or self.is_penalized) for part in parts])
        if self.is_penalized:
            return self._penalized(points, found, parts, expected)
        if self.controls is not None and not expected:
            is_curved = np.linalg.eigvalsh(np.nan_to_num(found.information))[:, 0] > 0
            if not is_curved.all():
                found.information[~is_curved] = self.at(points[~is_curved], expected=True)[2]
        return found

    def misfit(self, point: Floats) -> tuple[float, float]:
        """Return the deviance, without any penalty, and Pearson's χ²."""
        deviance = pearson = 0.0
        for part in map(self.take, blocks(self.rows)):
            _, mean, complement, slope = part._means(point[None])
            curve = mean, complement, slope
            deviance += self.family.total_deviance(part.response, part.sizes, curve).item()
            squares = np.square(part.response - mean) / (mean * complement)
            pearson += float(part._sized(squares).sum())
        return deviance, pearson

    @property
    def null_deviance(self) -> float:
        """Return the deviance of one probability or rate for all rows."""
        mean = np.atleast_1d(np.average(self.response, weights=self.sizes))
        parts, curve = map(self.take, blocks(self.rows)), (mean, 1 - mean, mean)
        return sum(self.family.total_deviance(p.response, p.sizes, curve).item() for p in parts)

    def _sized(self, values: Floats) -> Floats:
        return values if self.sizes is None else self.sizes * values

    def _means(self, points: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return the linear predictor, the mean, its complement and its slope, for each row."""
        linear = self.linear_predictor(points)
        curve = self.family.curve(linear)
        if self.controls is not None:
            curve = with_natural(curve, self._natural(points), self.controls)
        return linear, *curve

    def weights(self, points: Floats) -> Floats:
        """Return the expected information that each row holds about its linear predictor."""
        _, mean, complement, slope = self._means(points)
        return self._sized(slope / (mean * complement) * slope)

    def _natural(self, points: Floats) -> Floats | float:
        return points[:, -1:] if self.known_natural is None else self.known_natural

    def _summed(self, points: Floats, expected: bool) -> Quadratic:
        """Return what `at` does, for few enough rows to take at once, and with no penalty."""
        family, columns = self.family, self.columns
        linear, mean, complement, slope = self._means(points)
        deviance = family.total_deviance(self.response, self.sizes, (mean, complement, slope))
        misses = self._sized(self.response - mean)
        if family.link is family.canonical_link and self.controls is None:
            # The slope is then the variance.
            information = (self._sized(slope)[:, None] * columns) @ columns.T
            return Quadratic(deviance, misses @ columns.T, information)
        # These two are the log-likelihood's first derivative by the mean, and minus its second.
        precision = 1 / (mean * complement)
        pull, curvature = precision * misses, self._sized(precision)
        if not expected:
            curvature = curvature + pull * family.variance_growth(mean, complement)
        scores, weights = pull * slope, curvature * slope * slope
        if not expected:
            weights -= scores * family.link.bend(linear)
        found = Quadratic(deviance, scores @ columns.T, (weights[:, None] * columns) @ columns.T)
        if not self.estimates_natural:
            return found
        spared = 1 - self._natural(points)
        by_natural = complement / spared
        crossed = curvature * slope * by_natural + (not expected) * scores / spared
        information = _bordered(found.information)
        information[:, -1, :-1] = information[:, :-1, -1] = crossed @ columns.T
        information[:, -1, -1] = np.vecdot(curvature * by_natural, by_natural)
        score = np.column_stack([found.score, np.vecdot(pull, by_natural)])
        return Quadratic(found.deviance, score, information)

    def _penalized(
        self, points: Floats, plain: Quadratic, parts: list["Likelihood"], expected: bool
    ) -> Quadratic:
        """Return the deviance with Firth's penalty on the linear predictor's coefficients."""
        count = len(self.columns)
        strengths, directions = np.linalg.eigh(np.nan_to_num(plain.information[:, :count, :count]))
        whiteners = directions.mT / np.sqrt(strengths)[..., None]
        _, score, information = _added([part._penalty(points, whiteners) for part in parts])
        return Quadratic(
            plain.deviance - np.log(strengths).sum(axis=1),
            plain.score + score,
            plain.information if expected else plain.information + information,
        )

    def _penalty(self, points: Floats, whiteners: Floats) -> Quadratic:
        """Return the gradient of ½ ln det(information), which is ½ Σ leverage · ∇ ln(weight).

        The penalty acts as if each row had as many more trials as its leverage, which gives about
        the information that it adds. A mean with no upper limit has no trials, and gains none.
        """
        family, columns = self.family, self.columns
        linear, mean, complement, slope = self._means(points)
        weights, growth = self.weights(points), family.variance_growth(mean, complement)
        leverages = weights * np.square(whiteners @ columns).sum(axis=1)
        score = (leverages * (family.link.bend(linear) - slope * growth / 2)) @ columns.T
        added = leverages / family.largest_mean * slope / (mean * complement) * slope
        information = (added[:, None] * columns) @ columns.T
        if self.estimates_natural:
            by_natural = -np.vecdot(leverages, 1 + complement * growth / 2) / (1 - points[:, -1])
            score, information = np.column_stack([score, by_natural]), _bordered(information)
        return Quadratic(np.zeros(len(points)), score, information)


def _added(parts: list[Quadratic]) -> Quadratic:
    return Quadratic(*(sum(each[1:], each[0]) for each in zip(*parts, strict=True)))


def _bordered(matrices: Floats) -> Floats:
    """Return the matrices with a last row and column of zeros."""
    count, size, _ = matrices.shape
    bordered = np.zeros((count, size + 1, size + 1))
    bordered[:, :size, :size] = matrices
    return bordered
