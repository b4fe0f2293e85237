"""Groups of a linear model that share parameters, solved from each group's exact sums.

Each group's own parameters are eliminated first. What is left of the groups adds up to one small
system for the shared ones, so the work is linear in the number of groups.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq_mat

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.pooling import PooledSamples, shortened
from ...fitting.refusals import Fault, attempt
from ...fitting.solution import Solution, with_one_scatter
from ...fitting.statistics import rounded
from ...messages import InputError
from ..exact.decimals import typed_decimal
from ..exact.rationals import fraction, rational, rationals
from ..exact.system import LinearSystem
from ..exact.whitening import whiten
from .curves import JOINT_ERRORS


@dataclass(frozen=True)
class _Reduced:
    """A group with its own terms fitted away. Combinations are rows, over the terms and then y."""

    own: fmpq_mat
    remainders: fmpq_mat
    """What the own terms leave of each shared term, and last of y."""
    sums: fmpq_mat
    """The sums of the remainders' products."""


class JointLinear:
    """A `JointModel` for a model that is linear in its parameters."""

    def __init__(self, systems: Sequence[LinearSystem], options: Options) -> None:
        self._systems, self._options = systems, options
        self._pool = PooledSamples([system.sample for system in systems])
        self._names = systems[0].names
        kept = [*range(len(self._names)), -1]
        self._sums = [rationals([[s.sums[i][j] for j in kept] for i in kept]) for s in systems]
        self._free = [name for name in self._names if name not in options.fixed]

    def deviances(self, hypotheses: Sequence[Collection[str]]) -> list[Fraction | None]:
        found = (attempt(self._deviance, shared) for shared in hypotheses)
        return [each if isinstance(each, Fraction) else None for each in found]

    def fits(self, shared: Collection[str]) -> list[Fit]:
        groups = self._reduced(shared)
        common = self._common_sums(groups)
        residual, of_shared = _residual(common), _rows(range(len(shared)), len(shared) + 1)
        common_errors = _whitened(of_shared, common)
        solutions = [
            self._solution(index, group, residual, common_errors)
            for index, group in enumerate(groups)
        ]
        members = zip(self._systems, with_one_scatter(solutions, shared), strict=True)
        return [own.fit(each, "least-squares", error_method=JOINT_ERRORS) for own, each in members]

    def _deviance(self, shared: Collection[str]) -> Fraction:
        groups = self._reduced(shared)
        residual = _residual(self._common_sums(groups))
        return self._pool.total([fraction(_products(residual, g.sums)[0, 0]) for g in groups])

    def _reduced(self, shared: Collection[str]) -> list[_Reduced]:
        """Return each group with its own terms fitted away, and the fixed ones taken from y."""
        width, index = len(self._names) + 1, self._names.index
        own = _rows([index(name) for name in self._free if name not in shared], width)
        others = _rows([*(index(name) for name in self._free if name in shared), width - 1], width)
        for name, value in self._options.fixed.items():
            others[len(shared), index(name)] = -rational(typed_decimal(value))
        remainders = [_fitted_away(own, others, sums) for sums in self._sums]
        return [
            _Reduced(own, left, _products(left, sums))
            for left, sums in zip(remainders, self._sums, strict=True)
        ]

    def _common_sums(self, groups: Sequence[_Reduced]) -> fmpq_mat:
        """Return the total of the groups' sums, which is exact for as long as that is cheap."""
        total = fmpq_mat(groups[0].sums.nrows(), groups[0].sums.ncols())
        # Elimination cancels about as many digits as the sums hold.
        bits = 256 + 4 * max(entry.p.bit_length() for entry in self._sums[0].entries())
        for group, share in zip(groups, self._pool.shares, strict=True):
            total += group.sums * rational(share)
            if total.numer_denom()[1].bit_length() > 8 * bits:
                rows = total.tolist()
                total = rationals([[shortened(fraction(e), bits) for e in row] for row in rows])
        return total

    def _solution(
        self, index: int, group: _Reduced, residual: fmpq_mat, common_errors: fmpq_mat
    ) -> Solution:
        """Return one group's solution, with factors for weights on the pooled scale."""
        system, share = self._systems[index], self._pool.shares[index]
        rows = (common_errors * group.remainders).tolist()
        if group.own.nrows():
            rows += _whitened(group.own, self._sums[index] * rational(share)).tolist()
        errors = fmpq_mat([row[:-1] for row in rows])
        free = {name: self._names.index(name) for name in self._free}
        variances = errors.transpose() * errors
        return system.solution(
            [-fraction(entry) for entry in (residual * group.remainders).entries()[:-1]],
            self._free,
            self._options.confidence,
            parameter_factor=_floats(errors)[:, [*free.values()]],
            surface_factor=_floats(errors * system.centring[1]),
            variance_factors={name: fraction(variances[i, i]) for name, i in free.items()},
        )


def _rows(indexes: Sequence[int], width: int) -> fmpq_mat:
    """Return those rows of the identity matrix."""
    entries = [int(column == index) for index in indexes for column in range(width)]
    return fmpq_mat(len(indexes), width, entries)


def _products(combinations: fmpq_mat, sums: fmpq_mat) -> fmpq_mat:
    """Return the sums of the combinations' products, given those of the terms' products."""
    return combinations * sums * combinations.transpose()


def _fitted_away(fitted: fmpq_mat, others: fmpq_mat, sums: fmpq_mat) -> fmpq_mat:
    """Return what least squares on the `fitted` combinations leaves of the others."""
    if not fitted.nrows():
        return others
    coefficients = _products(fitted, sums).solve(fitted * sums * others.transpose())
    return others - coefficients.transpose() * fitted


def _residual(common: fmpq_mat) -> fmpq_mat:
    """Return the combination of the remainders with the least squares, in which y counts once."""
    width = common.nrows()
    try:
        return _fitted_away(_rows(range(width - 1), width), _rows([width - 1], width), common)
    except ZeroDivisionError:
        message = "Even together, the groups do not determine what is shared. Add different x."
        raise InputError(Fault.SHARING, message) from None


def _whitened(combinations: fmpq_mat, sums: fmpq_mat) -> fmpq_mat:
    """Return orthonormal combinations that span the same as these."""
    integers, denominator = _products(combinations, sums).numer_denom()
    # Multiplied by its denominator once more, the matrix is scaled by a square.
    whitening = whiten(integers * denominator)
    return fmpq_mat(whitening.factor * denominator) / (1 << whitening.bits) * combinations


def _floats(matrix: fmpq_mat) -> Floats:
    return np.array([[rounded(fraction(entry)) for entry in row] for row in matrix.tolist()])
