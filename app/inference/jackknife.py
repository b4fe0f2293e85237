"""How far a fit moves when each subject's rows are left out in turn.

For a linear model the moves are exact. For a curve or for counts they are those of the
linearization at the fit, which is the first step that a new search would take.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers
from ..fitting.fit import Fit
from ..messages import InputError

_LEAST_INFORMATION = 1e-8
"""If the other subjects hold less of the information in some direction, they hold none."""
_VALUES_IN_A_BATCH = 2**20
"""This keeps each array of a batch of subjects to 8 MB."""


@dataclass(frozen=True)
class Subjects:
    """Which data rows are of the same subject, and so are not independent."""

    heading: str
    names: Sequence[object]
    by_row: Integers
    """The index among `names` of each row's subject, by the row's number."""

    @classmethod
    def labelled(
        cls, heading: str, names: Sequence[object], rows: Integers, codes: Integers
    ) -> "Subjects":
        """Return the subjects that these codes give. A row with -1 is a subject of its own."""
        by_row = np.zeros(rows.max() + 1, np.int64)
        by_row[rows] = codes
        unnamed = np.flatnonzero(by_row < 0)
        by_row[unnamed] = len(names) + np.arange(len(unnamed))
        return cls(heading, [*names, *unnamed.tolist()], by_row)

    @classmethod
    def of_rows(cls, rows: Integers) -> "Subjects":
        """Return each data row as a subject, which its replicates share."""
        return cls("row", range(rows.max() + 1), np.arange(rows.max() + 1))

    def codes(self, *fits: Fit) -> Integers:
        """Return the subject of each observation of these fits."""
        return self.by_row.take(np.concatenate([fit.sample.rows for fit in fits]))

    def count(self, *fits: Fit) -> int:
        """Return the number of subjects that these fits have."""
        return int(np.count_nonzero(np.bincount(self.codes(*fits))))


def jackknife_mixings(fits: Sequence[Fit], subjects: Subjects, shared: int = 0) -> list[Floats]:
    """Return for each fit the mixing that turns its usual covariance into the jackknife's.

    The fits are the groups of one model. The first `shared` rows of each usual factor are errors
    that they have in common. Every row of the mixings is common to all groups, since one subject
    may be in several.
    """
    model, codes = _JointModel(fits, shared), subjects.codes(*fits)
    moves_squared = np.zeros((model.width, model.width))
    for rows in _rows_by_subject(codes, model.width):
        basis = model.basis(rows.ravel()).reshape(*rows.shape, model.width)
        _require_other_subjects(basis, subjects, codes[rows[:, 0]])
        moves = _moves(basis, model.residuals[rows])
        moves_squared += moves.T @ moves
    variances, directions = np.linalg.eigh(moves_squared)
    root = np.sqrt(variances.clip(0))[:, None] * directions.T
    return [root[:, columns] for columns in model.columns]


class _JointModel:
    """The rows of all the fits as one weighted linear model, whose columns are orthonormal."""

    def __init__(self, fits: Sequence[Fit], shared: int) -> None:
        self._fits = fits
        self._starts = np.cumsum([0, *(fit.sample.size for fit in fits)])
        self.columns: list[list[int]] = []
        self.width = shared
        for fit in fits:
            own = len(fit.covariance.surface_factor) - shared
            self.columns.append([*range(shared), *range(self.width, self.width + own)])
            self.width += own
        self.residuals = np.concatenate([pearson_residuals(fit) for fit in fits])

    def basis(self, rows: Integers) -> Floats:
        """Return these rows of the model's matrix."""
        basis = np.zeros((len(rows), self.width))
        for fit, start, columns in zip(self._fits, self._starts, self.columns, strict=False):
            places = np.flatnonzero((rows >= start) & (rows < start + fit.sample.size))
            own = rows[places] - start
            part = fit.basis([column[own] for column in fit.sample.predictors])
            if fit.weights is not None:
                part *= np.sqrt(fit.weights[own])
            basis[places[:, None], columns] = np.nan_to_num(part.T)
        return basis


def pearson_residuals(fit: Fit) -> Floats:
    """Return each residual over the standard deviation that the usual errors suppose it has."""
    weighted = fit.residuals if fit.weights is None else fit.residuals * np.sqrt(fit.weights)
    return np.nan_to_num(weighted / fit.covariance.scale)


def _rows_by_subject(codes: Integers, width: int) -> Iterator[Integers]:
    """Yield batches of subjects that have equally many rows, with a line of rows for each."""
    order, sizes = np.argsort(codes, kind="stable"), np.bincount(codes)
    starts = np.cumsum(sizes) - sizes
    for size in np.unique(sizes[sizes > 0]).tolist():
        firsts, batch = starts[sizes == size], max(_VALUES_IN_A_BATCH // (size * width), 1)
        for first in range(0, len(firsts), batch):
            yield order[firsts[first : first + batch, None] + np.arange(size)]


def _require_other_subjects(basis: Floats, subjects: Subjects, codes: Integers) -> None:
    leverages = np.square(basis).sum(axis=(1, 2))
    for index in np.flatnonzero(leverages > 1 - _LEAST_INFORMATION):
        if np.linalg.norm(basis[index], 2) ** 2 > 1 - _LEAST_INFORMATION:
            name = subjects.names[codes[index]]
            raise InputError(
                "standard_errors",
                f"Errors by {subjects.heading} leave out each one in turn, and without "
                f"“{name}” the others cannot be fitted. Every group and every level of a "
                "category needs at least two.",
            )


def _moves(basis: Floats, residuals: Floats) -> Floats:
    """Return (I − QᵀQ)⁻¹Qᵀr for each subject's rows Q and r, by the smaller of two systems."""
    _, size, width = basis.shape
    if size < width:
        inflated = np.linalg.solve(np.eye(size) - basis @ basis.mT, residuals[..., None])
        return np.asarray((basis.mT @ inflated)[..., 0])
    scores = basis.mT @ residuals[..., None]
    return np.asarray(np.linalg.solve(np.eye(width) - basis.mT @ basis, scores)[..., 0])
