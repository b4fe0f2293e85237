"""The inverse square root of a positive definite integer matrix, however ill-conditioned.

An exact inverse is slow when wide. Here each pass takes a Cholesky factor in doubles and applies
it in exact integers, which removes about 13 digits of ill-conditioning and adds no error.
"""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from ...arrays import Floats

_STEP_BITS = 60
"""Each pass's factor is made whole at this many bits, which keeps all of a double's 53."""
_RIDGE = 4e-15
"""This lets the factorisation through where doubles cannot see the smallest eigenvalue."""
_WHITE = 1e-12
"""A matrix this near to the identity gives 24 digits after the step in `inverse_diagonal`."""


@dataclass(frozen=True)
class Whitening:
    """A W = factor/2^bits, for which W·matrix·Wᵀ = whitened/4^bits is the identity to 12 digits."""

    factor: fmpz_mat
    whitened: fmpz_mat
    bits: int

    def inverse_diagonal(self) -> list[Fraction]:
        """Return the inverse's diagonal from Wᵀ(2I − W·matrix·Wᵀ)W, which doubles the digits."""
        step = self.factor * (2 << 2 * self.bits) - self.whitened * self.factor
        size = range(self.factor.nrows())
        return [
            Fraction(int(sum(self.factor[i, j] * step[i, j] for i in size)), 1 << 4 * self.bits)
            for j in size
        ]


def whiten(matrix: fmpz_mat) -> Whitening:
    """Return the whitening of a positive definite matrix."""
    identity = np.eye(matrix.nrows())
    factor = fmpz_mat(identity.astype(int).tolist())
    while True:
        shifts = [matrix[i, i].bit_length() // 2 for i in range(len(identity))]
        ridge = _RIDGE * len(identity) ** 0.5 * identity
        inverse = np.linalg.inv(np.linalg.cholesky(_scaled(matrix, shifts) + ridge))
        widest = max(shifts)
        step = fmpz_mat(
            [
                [int(entry) << widest - shift for entry, shift in zip(row, shifts, strict=True)]
                for row in np.ldexp(inverse, _STEP_BITS).tolist()
            ]
        )
        matrix, factor = step * matrix * step.transpose(), step * factor
        bits = widest + _STEP_BITS
        if np.abs(_scaled(matrix, [bits] * len(shifts)) - identity).max() < _WHITE:
            return Whitening(factor, matrix, bits)


def _scaled(matrix: fmpz_mat, shifts: list[int]) -> Floats:
    return np.array(
        [
            [int(entry) / (1 << a + b) for entry, b in zip(row, shifts, strict=True)]
            for row, a in zip(matrix.tolist(), shifts, strict=True)
        ]
    )
