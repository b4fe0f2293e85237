"""Observations that lie apart from the rest, judged against a fit that they cannot pull."""

from dataclasses import dataclass
from math import comb, log

import numpy as np

from ...arrays import Floats
from ...fitting.fit import Fit
from ...messages import Note, Remedy, listing
from ..diagnostics import WILD_SHARE, Diagnostics
from ..residual_sample import ResidualSample
from .findings import UNMISTAKABLE_SHARE, CheckContext, Finding, evidence_of, significant_share

_LEVEL = 0.01
"""The chance that any row of a sound sample is called an outlier by itself."""
_LEVEL_OF_SEVERAL = 0.001
"""The same for each further outlier. It is smaller, since their company was chosen to suit them."""
_MOST_ROWS_SEARCHED = 200
"""Among more rows than this, a few outliers add too little to the scatter to hide each other."""
_MOST_HIDDEN, _ROWS_FOR_EACH = 8, 5
"""More than one row in five is a second population, or a model of the wrong shape."""
_FEWEST_LEFT = 4
"""The degrees of freedom that the other rows need, to show what the scatter is."""
_LEAST_SHARE_OF_VARIANCE = 1e-8
"""A miss in the fourth digit of the data's range is rounding, however even the other rows are."""
_LEAST_LAST_DIGITS = 2.5
"""So is a miss of a unit or two in the last digit typed."""
_SINGULAR = 1e-9
"""Rows that keep less than this of their errors as residuals cannot be judged by the others."""


@dataclass(frozen=True)
class _Suspects:
    rows: list[int]
    """Their indexes in the sample, the worst first."""
    share: float
    """The part of SSE that goes when they are left out."""
    miss: float
    """How far the other rows' fit misses them, in the units of y."""


def outliers(
    diagnostics: Diagnostics, tested: ResidualSample, context: CheckContext
) -> Finding | None:
    """Return the rows whose externally studentized residuals pass a Bonferroni test."""
    fit, statistics = diagnostics.fit, diagnostics.fit.statistics
    for suspects in filter(None, [_together(diagnostics, tested), _one_by_one(diagnostics)]):
        share, count = suspects.share, len(suspects.rows)
        is_large = share * (1 - statistics.r_squared) >= _LEAST_SHARE_OF_VARIANCE
        if is_large and suspects.miss >= _LEAST_LAST_DIGITS * tested.last_digit:
            # A choice among many sets of rows is less evidence than a choice among few.
            choices = log(comb(statistics.size, count))
            evidence = evidence_of(share, count, statistics.degrees_of_freedom) - choices
            note = outlier_note(fit, suspects.rows, context)
            return Finding(note, evidence, is_unmistakable=share > UNMISTAKABLE_SHARE)
    return None


def _one_by_one(diagnostics: Diagnostics) -> _Suspects | None:
    """Return the rows that stand out when each alone is left out."""
    fit, residuals = diagnostics.fit, diagnostics.scaled_residuals
    spare = fit.statistics.degrees_of_freedom
    least = max(significant_share(spare, _LEVEL / fit.sample.size), WILD_SHARE)
    if max(residuals.max(), -residuals.min()) ** 2 < least * (1 - diagnostics.largest_leverage):
        return None
    shares = diagnostics.shares
    found = np.flatnonzero(shares > least)
    if not found.size:
        return None
    found = found[np.argsort(-shares[found])]
    miss = (np.abs(fit.residuals[found]) / (1 - diagnostics.leverages[found])).max()
    total = float(shares[found].sum())
    return _Suspects(found.tolist(), total if total < 1 else float(shares[found[0]]), miss)


def _together(diagnostics: Diagnostics, tested: ResidualSample) -> _Suspects | None:
    """Return two or more rows that stand out when all of them are left out.

    As in Rosner's test, the worst are set aside first, and then taken back one at a time until
    all that are still out stand apart. A curve is refitted to first order.
    """
    size, spare = tested.size, tested.degrees_of_freedom
    most = min(max(size // _ROWS_FOR_EACH, 2), _MOST_HIDDEN, spare - _FEWEST_LEFT)
    if most < 2 or size > _MOST_ROWS_SEARCHED:
        return None
    covariance = np.eye(size) - tested.basis.T @ tested.basis
    rows = _set_aside(covariance, tested.residuals, spare, most)
    while len(rows) > 1:
        inverse = np.linalg.inv(covariance[np.ix_(rows, rows)])
        misses = inverse @ tested.residuals[rows]
        share, own = float(misses @ tested.residuals[rows]), misses**2 / inverse.diagonal()
        weakest = int(own.argmin())
        if _stands_apart(own[weakest], 1 - share, spare - len(rows), size):
            statistics = diagnostics.fit.statistics
            misses *= statistics.standard_error * np.sqrt(statistics.degrees_of_freedom)
            if tested.weights is not None:
                misses /= np.sqrt(tested.weights[rows])
            worst_first = [rows[place] for place in np.argsort(-own)]
            return _Suspects(worst_first, min(share, 1), float(np.abs(misses).min()))
        del rows[weakest]
    return None


def _set_aside(covariance: Floats, residuals: Floats, spare: int, most: int) -> list[int]:
    """Return the worst pair and then the worst of the rest, up to the last that stands apart."""
    variances = covariance.diagonal()
    # What each row holds of SSE once each other row is out. Singly, a wild pair at one end of a
    # line would pull it so far as to put the blame on their neighbour.
    pulls = covariance / np.fmax(variances, _SINGULAR)[:, None]
    left = variances - pulls * covariance
    pairs = np.square(residuals - pulls * residuals[:, None]) / np.fmax(left, _SINGULAR)
    pairs += (residuals**2 / np.fmax(variances, _SINGULAR))[:, None]
    pairs[(left < _SINGULAR) | (variances < _SINGULAR)[:, None]] = 0
    rows, count = [int(pairs.argmax()) // len(pairs)], 0
    while True:
        row = covariance[rows[-1]]
        pull = row / max(row[rows[-1]], _SINGULAR)
        residuals = residuals - pull * residuals[rows[-1]]
        covariance = covariance - np.outer(pull, row)
        variances = covariance.diagonal()
        shares = np.where(variances > _SINGULAR, residuals**2 / variances, 0)
        if len(rows) == most or not shares.max() > _SINGULAR:
            return rows[:count]
        rows.append(int(shares.argmax()))
        rest = float(residuals @ residuals - shares.max())
        if _stands_apart(shares.max(), rest, spare - len(rows), len(residuals)):
            count = len(rows)


def _stands_apart(share: float, rest: float, spare: int, size: int) -> bool:
    """Return whether one of several rows passes the test against the scatter of the `rest`."""
    least = significant_share(spare + 1, _LEVEL_OF_SEVERAL / size)
    return share > max(least * (share + rest), WILD_SHARE)


def outlier_note(fit: Fit, indexes: list[int], context: CheckContext) -> Note:
    """Return the warning that these observations lie apart."""
    lies, it = ("lie", "them") if len(indexes) > 1 else ("lies", "it")
    predicate = (
        f"{lies} far from the pattern of the others. Check {it} for a typing slip, and exclude "
        f"{it} only if you find a cause."
    )
    return note_on_rows("outlier", predicate, fit, indexes, context)


def note_on_rows(
    code: str,
    predicate: str,
    fit: Fit,
    indexes: list[int],
    context: CheckContext,
    *,
    can_exclude: bool = True,
) -> Note:
    """Return a warning that names some observations and offers to exclude them."""
    dataset, rows = context.dataset, tuple(dict.fromkeys(fit.sample.rows[indexes].tolist()))
    if fit.sample.size < len(dataset.rows):  # A linearization had to leave some out.
        names, entries = [f"row {row}" for row in rows], tuple(map(str, rows))
    else:
        names = [*map(dataset.observation_name, indexes)]
        entries = tuple(map(dataset.exclusion, indexes))
    exclude = ", ".join(filter(None, [context.excluded, *entries]))
    remedies = (Remedy(f"Exclude {listing(names, 3)}", {"exclude": exclude}),)
    message = f"{listing(names)} {predicate}"
    message = message[0].upper() + message[1:]
    return Note(code, message, "warning", rows, entries, remedies if can_exclude else ())
