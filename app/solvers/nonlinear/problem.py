"""A model and its samples, evaluated for a batch of parameter values at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...arrays import BLOCK_ROWS, TINY, Floats, Integers, Mask, blocks
from ...fitting.sample import Sample
from ...formula.evaluation import Program, value_of
from ...formula.expression import Expression
from .curve import Bounds
from .model import PreparedModel
from .r_factors import factorize, squared_lengths
from .trials import Starts, Trials

_ROUNDING = 1e-15
"""The share of y by which the rounding of a formula typically misses it."""
_CANCELLING = 1e11
"""Terms that are this many times their sum leave it five digits, which is too few to fit with."""
_TIED = 1e-8
"""Descents to one minimum end within this share of each other's SSE."""
_TIED_EXACTLY = 1e3
"""Residuals of up to this many roundings of y all tie with an exact fit."""
_NO_EFFECT = 1e-8
"""A parameter is idle if a change of its own size moves the curve by this share of the misses."""
_ROW_STEPS = 100_000
"""The rows times steps that one descent may take beyond its first four: some milliseconds."""
_BLOCK = 2 * BLOCK_ROWS
"""The rows times trials that are evaluated together, which stay in the processor's cache."""
_OUTLINE_POINTS = 8
"""So many rows, besides the ends, tell one curve from another."""
_LEAST_EXPONENT = -900
"""A unit is at least 2 to this power, so that a weight's root over it is still a double."""
_CUSP = 100
"""An infinite slope counts as this many times the steepest finite one, which holds it still."""


@dataclass(frozen=True)
class Problem:
    """Samples of one size, each to be fitted alone. Data are shaped (samples, rows).

    Values are shaped (batch, parameters), and `samples` says which sample each set is for.
    An SSE is infinite where the model is undefined.
    """

    model: PreparedModel
    points: tuple[Floats, ...]
    response: Floats
    scales: Floats
    """What each residual is multiplied by: the root of its weight, over the unit."""
    units: Floats
    """Each sample has a power of two near its y, which keeps the squared residuals in range."""
    low: Floats
    high: Floats
    """The bounds, shaped (samples, parameters)."""
    order: list[int] | None = None
    """Two parameters that change places between mirror images of one curve."""
    keeps_order: bool = False
    """Whether the first of those must be the greater all through the search."""
    branch: Mask | None = None
    """The `sides` that each sample's values must keep to."""

    @property
    def count(self) -> int:
        return len(self.response)

    @property
    def size(self) -> int:
        return int(self.response.shape[1])

    @cached_property
    def resolution(self) -> Floats:
        """The length of each sample's residuals that rounding alone leaves."""
        return _ROUNDING * np.sqrt(squared_lengths(self.response * self.scales))

    @cached_property
    def largest_term(self) -> Floats:
        """The size beyond which a formula's terms would cancel to rounding, for each sample."""
        return np.asarray(_CANCELLING * np.abs(self.response).max(axis=1))

    @cached_property
    def end_rows(self) -> Integers:
        """The rows with the least and the greatest value of each predictor."""
        return np.column_stack([end for x in self.points for end in (x.argmin(1), x.argmax(1))])

    @cached_property
    def outline(self) -> list[Floats]:
        """A few points that span each sample, with the `end_rows` first."""
        step = self.size // _OUTLINE_POINTS + 1
        return [np.c_[np.take_along_axis(x, self.end_rows, 1), x[:, ::step]] for x in self.points]

    def sse_rounding(self, samples: Integers, sse: Floats) -> Floats:
        """Return the change in each SSE that is too small to be told from rounding."""
        resolution = self.resolution[samples]
        return resolution * (resolution + np.sqrt(sse / self.size))

    def ties(self, samples: Integers, sse: Floats, best: Floats | float) -> Mask:
        """Return whether each SSE is as low as `best`, but for rounding and tolerance."""
        return sse <= best * (1 + _TIED) + (_TIED_EXACTLY * self.resolution[samples]) ** 2

    def named(self, values: Floats) -> dict[str, Floats]:
        """Return each parameter as a column, ready to broadcast against rows."""
        return dict(zip(self.model.names, values.T[:, :, None], strict=True))

    def residuals(self, samples: Integers, values: Floats) -> Floats:
        """Return the weighted residuals that each set of values leaves."""
        points = [x[samples] for x in self.points]
        fitted = value_of(self.model.expression, self.named(values), points)
        return (self.response[samples] - fitted) * self.scales[samples]

    def on_outline(self, part: Expression, starts: Starts) -> Floats:
        """Return the value of a part of the formula along the `outline`, a row for each start."""
        outline = [x[starts.samples] for x in self.outline]
        return value_of(part, self.named(starts.values), outline) + np.zeros_like(outline[0])

    def within(self, samples: Integers, values: Floats) -> Mask:
        """Return whether each set of values keeps its sample's bounds."""
        return np.asarray(((self.low[samples] <= values) & (values <= self.high[samples])).all(1))

    def on_bounds(self, starts: Starts) -> Mask:
        """Return which values lie exactly on a bound."""
        values, samples = starts.values, starts.samples
        return np.asarray((values == self.low[samples]) | (values == self.high[samples]))

    def idle(self, trials: Trials) -> Mask:
        """Return the nonlinear parameters whose slope has died away, as a rate's does at a step."""
        effects = np.abs(trials.values) * trials.effects
        is_faint = effects < _NO_EFFECT * np.sqrt(trials.sse)[:, None]
        return np.asarray(is_faint & (trials.values != 0) & ~self.model.is_linear)

    def affordable_steps(self, steps: int) -> int:
        """Return this number of steps, or fewer where each is a pass over very many rows."""
        return min(steps, 4 + _ROW_STEPS // self.size)

    def clipped(self, samples: Integers, values: Floats) -> Floats:
        """Return the values moved within their samples' bounds."""
        return np.minimum(np.maximum(values, self.low[samples]), self.high[samples])

    def sides(self, samples: Integers, values: Floats) -> Mask:
        """Return the side of each pole that the data's ends are on, and the mirror image."""
        signed = [np.diff(values[:, self.order])] if self.order else []
        if self.model.divisors:
            ends = [x[samples, : 2 * len(self.points)] for x in self.outline]
            signed += self.model.divisors(values.T[:, :, None], ends)
        return np.concatenate(signed, axis=1) > 0

    def linearize(self, samples: Integers, values: Floats) -> tuple[Floats, Floats]:
        """Return the R factor of [Jacobian, residuals] at each of the values, and their SSE."""
        r_factors = self.r_factors(self.model.gradient, values.shape[1], samples, values)
        return r_factors, self.allowed_sse(samples, values, r_factors[:, :, -1])

    def trials_at(self, samples: Integers, values: Floats) -> Trials:
        """Return the trials that have these values, and have taken no step."""
        settled, pinned = np.zeros(len(samples), np.bool_), np.zeros(values.shape, np.bool_)
        return Trials(samples, values, *self.linearize(samples, values), settled, pinned)

    def sse(self, samples: Integers, values: Floats) -> Floats:
        """Return the SSE alone, which costs a fraction of an R factor."""
        return squared_lengths(self.r_factors(self.model.value, 0, samples, values)[:, 0])

    def allowed_sse(self, samples: Integers, values: Floats, residuals: Floats) -> Floats:
        """Return the SSE of these residuals, or infinity for values that are not allowed."""
        sse = squared_lengths(residuals)
        finite = np.isfinite(values)
        if not finite.all():
            sse[~finite.all(axis=1)] = np.inf
        if self.model.terms:
            sse[self._cancelling(self.model.terms, samples, values)] = np.inf
        if self.order and self.keeps_order:
            sse[values[:, self.order[0]] < values[:, self.order[1]]] = np.inf
        if self.branch is not None:
            sse[(self.sides(samples, values) != self.branch[samples]).any(axis=1)] = np.inf
        return sse

    def _cancelling(self, terms: Program, samples: Integers, values: Floats) -> Integers:
        """Return the values whose terms so outweigh their sum that it would fit y with rounding."""
        limits = self.largest_term[samples, None]
        is_huge = np.abs(values[:, : self.model.linear]) > limits
        if not is_huge.any():
            return samples[:0]
        some = np.flatnonzero(is_huge.any(axis=1))
        parts = terms(values[some].T[:, :, None], [x[samples[some]] for x in self.outline])
        *parts, total = np.abs(np.broadcast_arrays(*parts))
        is_lost: Mask = sum(parts) > np.maximum(limits[some], _CANCELLING * total)
        return some.compress(is_lost.any(axis=1))

    def r_factors(self, program: Program, width: int, samples: Integers, values: Floats) -> Floats:
        """Return the R factors of a program's first `width` outputs and its last's residuals."""
        if len(values) * self.size <= _BLOCK:
            return self._block(program, width, samples, values, slice(None))
        r_factors = np.empty((len(values), width + 1, width + 1))
        for batch in blocks(len(values), max(1, _BLOCK // self.size)):
            parts = [
                self._block(program, width, samples[batch], values[batch], rows)
                for rows in blocks(self.size, _BLOCK)
            ]
            r_factors[batch] = factorize(np.hstack(parts).mT) if len(parts) > 1 else parts[0]
        return r_factors

    def _block(
        self, program: Program, width: int, samples: Integers, values: Floats, rows: slice
    ) -> Floats:
        """Return what `r_factors` does, for some of the rows."""
        cells = (0 if self.count == 1 else samples), rows
        response, scales = self.response[cells], self.scales[cells]
        *slopes, fitted = program(values.T[:, :, None], [x[cells] for x in self.points])
        columns = np.empty((len(values), width + 1, response.shape[-1]))
        for index, column in enumerate([*slopes, response - fitted]):
            np.multiply(column, scales, out=columns[:, index])
        if not width:
            return np.sqrt(squared_lengths(columns))[:, :, None]
        if program is self.model.gradient:
            flatten_undefined(columns[:, :-1])
        if response.shape[-1] <= width:
            columns = np.pad(columns, ((0, 0), (0, 0), (0, width + 1)))
        return factorize(columns)


def stepped(values: Floats, steps: Floats, low: Floats, high: Floats) -> Floats:
    """Return the values after the steps. One that reaches a bound lands exactly on it."""
    return np.where(
        steps <= low - values, low, np.where(steps >= high - values, high, values + steps)
    )


def flatten_undefined(slopes: Floats) -> None:
    """Replace, in place, the slopes that are not finite where the model has a value.

    A slope such as 0·ln 0 or ∞/∞ marks a plateau, and becomes 0. An infinite one marks a cusp, as
    at the edge of a root's domain, and becomes steep.
    """
    finite = np.isfinite(slopes)
    if not finite.all():
        cusps = np.where(np.isinf(slopes), np.sign(slopes), 0)
        slopes[~finite] = 0
        if cusps.any():
            slopes += cusps * np.fmin(_CUSP * np.abs(slopes).max(axis=-1, keepdims=True), 1 / TINY)


def problem_of(model: PreparedModel, bounds: Bounds, samples: Sequence[Sample]) -> Problem:
    """Return the problem of fitting the model to each of the samples.

    A sample with fewer rows than the largest repeats some. Each copy has its share of the row's
    weight, so that the SSE stays the same.
    """
    size = max(sample.size for sample in samples)

    def stacked(columns: Sequence[Floats]) -> Floats:
        if len(columns) == 1:
            return np.ascontiguousarray(columns[0])[None]
        return np.array([each if len(each) == size else np.resize(each, size) for each in columns])

    points = tuple(map(stacked, zip(*(sample.predictors for sample in samples), strict=True)))
    response = stacked([sample.response for sample in samples])
    exponents = np.frexp(np.abs(response).max(axis=1))[1]
    units = np.ldexp(1.0, np.maximum(exponents, _LEAST_EXPONENT))
    scales = np.broadcast_to(1 / units[:, None], response.shape)
    if any(sample.weighting or sample.size < size for sample in samples):
        weights = [s.prior_weights / np.bincount(np.arange(size) % s.size) for s in samples]
        scales = scales * np.sqrt(stacked(weights))
    low, high = np.transpose([bounds[name] for name in model.names])
    least, most = model.domain(points)
    low, high = np.maximum(low, least), np.minimum(high, most)
    return Problem(model, points, response, scales, units, low, high)
