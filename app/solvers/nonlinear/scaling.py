"""A scale that is hidden in a formula's parameters, where none of them is linear.

In k·q²·x/(1 + k·q·x), q times s with k over s makes the curve s times as high. So does adding
ln s to a in exp(a + b·x). The best s then has a closed form, as a linear parameter has.
"""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...formula.evaluation import Program

_PROBES = 400
"""Enough random places that many lie in the domain of any formula."""
_ROUNDING = 1e-9
"""A power or a miss below this is 0 but for the rounding of the least squares."""


@dataclass(frozen=True)
class Scaling:
    """The change in each parameter that makes the whole curve s times as high."""

    powers: Floats
    shifts: Floats

    def applied(self, values: Floats, scales: Floats) -> Floats:
        """Return the values times s to their powers, plus their shifts times ln s."""
        return values * scales**self.powers + self.shifts * np.log(scales)


@np.errstate(all="ignore")
def scaling_of(gradient: Program, parameters: int, predictors: int) -> Scaling | None:
    """Return the formula's hidden scale, or None if it has none.

    By Euler's theorem, Σ (power·θ + shift)·∂f/∂θ = f everywhere. That is solved at random places.
    """
    random = np.random.default_rng(0)
    values, points = (
        random.uniform(0.2, 2, (count, _PROBES)) for count in (parameters, predictors)
    )
    *slopes, fitted = np.broadcast_arrays(*gradient(values, list(points)), values[0])[:-1]
    terms = (np.vstack([values * slopes, slopes]) / fitted).T
    terms = terms[(np.abs(terms) < 1e3).all(axis=1)]
    if len(terms) < 4 * parameters:
        return None
    solution = np.linalg.lstsq(terms, np.ones(len(terms)), rcond=1e-10)[0]
    powers, shifts = np.where(np.abs(solution) > _ROUNDING, solution, 0).reshape(2, -1)
    if np.abs(terms @ solution - 1).max() > _ROUNDING or (powers * shifts).any():
        return None
    return Scaling(powers, shifts)
