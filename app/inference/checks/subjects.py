"""Do the residuals agree within the labels of a column that the fit does not use?"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np
from scipy import special

from ...fitting.fit import Fit
from ...messages import Note, Remedy
from ...reading import Dataset
from ...rounding import p_is, statistic
from ..diagnostics import Diagnostics
from ..jackknife import Subjects, pearson_residuals
from ..residual_sample import ResidualSample
from ..standard_errors import CLUSTER, by_subject
from .findings import SMOOTH_SHARE, CheckContext, Finding, evidence_of

CODE = "dependent_rows"
_LEVEL = 0.002
"""This check's share of the 3% or so of sound samples that may get some warning."""
_LEAST_F, _LEAST_SHARE = 1.5, 0.01
"""F is about how many times too small the usual variances are. On large data anything is
significant, so that must be enough to matter, and the labels must hold this part of SSE."""
_FEWEST_SUBJECTS = 3
"""Two leave one degree of freedom, and intervals so wide that they say nothing."""
_MOST_AS_GROUPS = 4
"""So few labels are more likely to be treatments, which the user wants to compare."""


@dataclass(frozen=True)
class _Agreement:
    """A one-way analysis of variance of the residuals by their labels."""

    subjects: Subjects
    column: str
    """The column as `subject_column` takes it. It is empty for the rows of replicates."""
    count: int
    share: float
    f: float
    p: float
    evidence: float


def dependent_rows(groups: Sequence[Diagnostics], context: CheckContext) -> Finding | None:
    """Return the labels that best explain the residuals of one fit or of several groups' fits."""
    fits = [each.fit for each in groups]
    has_subjects = fits[0].covariance.estimator == CLUSTER
    tests = [_agreement(fits, *each) for each in _candidates(context.dataset, has_subjects)]
    found = [
        each
        for each in tests
        if each and each.p < _LEVEL / len(tests) and each.f > _LEAST_F and each.share > _LEAST_SHARE
    ]
    if not found:
        return None
    best = max(found, key=lambda each: each.evidence)
    samples = (each.residual_sample for each in groups)
    if sum(_has_other_cause(each, best.share) for each in samples if each) > len(groups) / 2:
        return None
    estimator = by_subject(best.subjects)
    sound = estimator if best.count >= _FEWEST_SUBJECTS else None
    return Finding(_warning(best, context), best.evidence, sound, (estimator,))


def _has_other_cause(tested: ResidualSample, share: float) -> bool:
    """Return whether rounding, or a curve of the wrong shape, explains as much as the labels."""
    is_smooth = len(tested.predictors) == 1 and tested.smooth_share > SMOOTH_SHARE * share
    return is_smooth or tested.is_only_rounding


def _candidates(dataset: Dataset, has_subjects: bool) -> Iterator[tuple[Subjects, str]]:
    """Yield the labels to try. Given subjects, this test would blame any label that they share."""
    if dataset.replicates and not dataset.groups:
        yield Subjects.of_rows(dataset.rows), ""
    for column in () if has_subjects else dataset.unused.labels:
        labels = dataset.labels(column)
        yield Subjects.labelled(column, labels.names, dataset.rows, labels.codes), column


def _agreement(fits: Sequence[Fit], subjects: Subjects, column: str) -> _Agreement | None:
    codes, residuals = subjects.codes(*fits), np.concatenate([*map(pearson_residuals, fits)])
    weights = (np.ones(fit.sample.size) if fit.weights is None else fit.weights for fit in fits)
    roots = np.sqrt(np.concatenate([*weights]))
    totals, sums = np.bincount(codes, roots * roots), np.bincount(codes, roots * residuals)
    count = int(np.count_nonzero(totals))
    spare = len(codes) - sum(fit.statistics.free_parameters for fit in fits)
    between, within = count - 1, spare - (count - 1)
    share = float(np.nansum(sums * sums / totals) / (residuals @ residuals))
    if between < 1 or within < 1 or isnan(share):
        return None
    f = float(np.divide(share / between, max(1 - share, 0) / within))
    p = float(special.fdtrc(between, within, f))
    return _Agreement(subjects, column, count, share, f, p, evidence_of(share, between, spare))


def _warning(found: _Agreement, context: CheckContext) -> Note:
    """Return the warning, with the likelier of its remedies first."""
    column, remedies = found.column, list[Remedy]()
    if column:
        who = f"Rows with the same {column}"
        if found.count >= _FEWEST_SUBJECTS:
            remedies += context.remedies(f"Allow for {column}", subject_column=column)
        if context.dataset.unused.may_group:
            grouping = context.remedies(f"Fit each {column} apart", group_column=column)
            is_few = found.count <= _MOST_AS_GROUPS
            remedies = [*grouping, *remedies] if is_few else [*remedies, *grouping]
    else:
        who = "The replicates in a row"
        remedies += context.remedies("Allow for the rows", standard_errors=CLUSTER)
    message = (
        f"{who} miss the fit together (F = {statistic(found.f, 3).typeset}, {p_is(found.p)}), "
        "so they are not independent, and the usual errors mislead."
    )
    return Note(CODE, message, "warning", remedies=tuple(remedies))
