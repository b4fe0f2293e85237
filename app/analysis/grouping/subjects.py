"""Tests and differences of groups whose rows are of repeated subjects."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.covariance import Distribution
from ...fitting.nested import FTest
from ...inference.jackknife import Subjects, jackknife_mixings
from ...inference.standard_errors import Errors, by_subject, restated, solved_fit
from ...messages import InputError
from .contrasts import Contrasts, UnpooledContrasts

_MOST_GROUPS = 100
"""The jackknife takes all the groups as one model, whose size grows with their number squared."""


@dataclass(frozen=True)
class SubjectContrasts(UnpooledContrasts):
    """The groups' errors come from one jackknife, so a subject may be in one group or in all."""

    has_own_scatters: ClassVar[bool] = False

    @classmethod
    def of(cls, pooled: Contrasts, subjects: Subjects) -> "SubjectContrasts":
        """Return the contrasts of the same groups, with errors that allow for the subjects."""
        if len(pooled.fits) > _MOST_GROUPS:
            message = f"Errors by subject are for up to {_MOST_GROUPS} groups at once."
            raise InputError("standard_errors", message)
        solved = [*map(solved_fit, pooled.fits)]
        mixings = jackknife_mixings(solved, subjects, len(pooled.shared))
        freedom, estimator = subjects.count(*solved) - 1, by_subject(subjects)
        fits = [
            restated(fit, Errors(mixing, each.covariance.scale, freedom), estimator, {})
            for fit, each, mixing in zip(pooled.fits, solved, mixings, strict=True)
        ]
        return pooled.with_errors_of(fits, cls)

    @property
    def _common_rows(self) -> int:
        return len(self.fits[0].covariance.parameter_factor)

    @property
    def _errors(self) -> Floats:
        return self._factors

    def _corrected(self, combinations: Floats, among: Mask, usual: FTest | None) -> FTest:
        """Return Hotelling's test that each combination of the parameters is the same in all."""
        if among.sum() < 2:  # All the other groups are flat.
            return FTest(math.nan, combinations.shape[1] * (len(among) - 1), 0, math.nan)
        used = combinations.any(axis=1)
        values = self._values[among][:, used] @ combinations[used]
        errors = self._errors[among][..., used] @ combinations[used]
        gaps, moves = (values[1:] - values[:1]).ravel(), np.hstack([*(errors[1:] - errors[:1])])
        count, freedom = len(gaps), self._distribution.degrees_of_freedom
        spare = freedom - count + 1
        sizes = np.linalg.norm(moves, axis=0)
        if spare < 1 or not (sizes > 0).all():
            return FTest(math.nan, count, max(spare, 0), math.nan)
        standardized = np.linalg.lstsq((moves / sizes).T, gaps / sizes)[0]
        f = float(standardized @ standardized) * spare / (count * freedom)
        return FTest.of(f, count, spare)

    @property
    def _distribution(self) -> Distribution:
        return self.fits[0].covariance.distribution

    def _distributions(self, groups: Sequence[int], moves: Floats) -> list[Distribution]:
        return [self._distribution] * moves.shape[2]
