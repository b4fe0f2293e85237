"""The parabola that Gauss-Newton sees for a profile, from any point on it or near it."""

from dataclasses import dataclass

import numpy as np

from ....arrays import Floats, Integers, Mask
from ..model import PreparedModel
from ..r_factors import regularized
from ..trials import Batch, Trials
from .walk import Point

_ADRIFT = 1e4
"""A parameter is adrift if its parabola is this many times as wide as its value."""


@dataclass
class Ends(Batch):
    """The ends of intervals that are sought."""

    profiled: Integers
    """The index of the parameter."""
    sides: Integers
    """The side is −1 for a low end, and 1 for a high one."""
    bounds: Floats
    floor: Floats
    """The least SSE."""
    rise: Floats
    """The amount by which SSE is above its least at the end."""
    redundant: Mask
    """The parameters that earlier ones can stand in for, and which so stay as they are."""

    @property
    def held(self) -> Mask:
        """The profiled parameter, among all of them."""
        return np.asarray(np.arange(self.redundant.shape[1]) == self.profiled[:, None])


@dataclass
class Parabolas(Batch):
    """The parabolas of many profiles. All but the last two fields are as in a `Point`."""

    values: Floats
    tangent: Floats
    value: Floats
    height: Floats
    centre: Floats
    margin: Floats
    is_adrift: Mask
    leap: Floats
    """The change in all the values that takes them to the parabola's end."""
    pinned: Mask

    def points(self) -> list[Point]:
        """Return each parabola as a `Point`, for a walk."""
        figures = self.value, self.height, self.centre, self.margin, self.is_adrift
        return list(map(Point, self.values, self.tangent, *(each.tolist() for each in figures)))


def parabolas_at(model: PreparedModel, trials: Trials, ends: Ends, pinned: Mask) -> Parabolas:
    """Return the parabola at each trial. A `pinned` parameter stays put unless it is profiled."""
    own = np.arange(len(ends)), ends.profiled
    solvable, sizes = regularized(trials.r_factors, (ends.redundant | pinned) & ~ends.held)
    inverses = np.linalg.inv(solvable[:, :-1, :-1])
    variances = np.vecdot(inverses[own], inverses[own])
    tangents = np.matvec(inverses, inverses[own]) / variances[:, None]
    tangents *= sizes[own][:, None] / sizes
    steps = np.matvec(inverses, solvable[:, :-1, -1]) / sizes
    room = ends.floor + ends.rise - solvable[:, -1, -1] ** 2
    margins = np.sqrt(room * variances) / sizes[own]
    # Adrift: it matters alone, and yet the others can undo almost any change in it.
    magnitudes = np.abs(trials.values[own])
    matters = (magnitudes * sizes[own] > np.sqrt(ends.rise)) & ~model.is_phase[ends.profiled]
    is_adrift = matters & (np.sqrt(ends.rise * variances) > _ADRIFT * magnitudes * sizes[own])
    value, height = trials.values[own], (trials.sse - ends.floor) / ends.rise
    figures = value, height, value + steps[own], margins, is_adrift
    leaps = steps + tangents * (ends.sides * margins)[:, None]
    return Parabolas(ends.samples, trials.values, tangents, *figures, leaps, pinned)
