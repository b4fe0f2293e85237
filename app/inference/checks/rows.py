"""Single readings that lie apart from the rest, or that decide the fit alone."""

from functools import lru_cache
from math import log

import numpy as np
from scipy import special

from ...fitting.fit import Fit
from ...messages import Note, Remedy, listing
from ..diagnostics import WILD_SHARE, Diagnostics
from ..survey import Survey
from .findings import Finding, Setting, evidence_of

_OUTLIER_LEVEL = 0.01
UNMISTAKABLE_SHARE = 0.97


@lru_cache(maxsize=64)
def significant_share(degrees_of_freedom: int, level: float) -> float:
    """The part of SSE that one more parameter must remove to pass a two-sided t test."""
    others = degrees_of_freedom - 1
    t = float(special.stdtrit(others, level / 2))
    return t * t / (t * t + others)


def outliers(diagnostics: Diagnostics, survey: Survey, setting: Setting) -> Finding | None:
    fit, residuals = diagnostics.fit, diagnostics.scaled_residuals
    size, spare = fit.sample.size, fit.statistics.degrees_of_freedom
    least = max(significant_share(spare, _OUTLIER_LEVEL / size), WILD_SHARE)
    if max(residuals.max(), -residuals.min()) ** 2 < least * (1 - diagnostics.largest_leverage):
        return None
    shares = diagnostics.shares
    found = np.flatnonzero(shares > least)
    # A miss in the fourth digit of the data's range is rounding, however even the other rows are.
    if not found.size or shares[found].max() * (1 - fit.statistics.r_squared) < 1e-8:
        return None
    # So is a miss of a unit or two in the last digit typed.
    misses = np.abs(fit.residuals[found]) / (1 - diagnostics.leverages[found])
    if misses.max() < 2.5 * survey.last_digit:
        return None
    found = found[np.argsort(-shares[found])]
    note = outlier_note(fit, found.tolist(), setting)
    share = float(shares[found].sum())
    if share >= 1:
        found, share = found[:1], float(shares[found[0]])
    evidence = evidence_of(share, len(found), spare) - len(found) * log(size)
    return Finding(note, evidence, is_unmistakable=share > UNMISTAKABLE_SHARE)


def outlier_note(fit: Fit, indexes: list[int], setting: Setting) -> Note:
    names, readings, rows = _named(fit, indexes, setting)
    lies, it = ("lie", "them") if len(names) > 1 else ("lies", "it")
    message = (
        f"{_capitalized(listing(names))} {lies} far from the pattern of the others. "
        f"Check {it} for a typing slip, and exclude {it} only if you find a cause."
    )
    return Note("outlier", message, "warning", rows, readings, _without(names, readings, setting))


def influence(diagnostics: Diagnostics, setting: Setting) -> Note | None:
    fit, statistics = diagnostics.fit, diagnostics.fit.statistics
    if statistics.degrees_of_freedom < 2:
        return None
    mean = statistics.free_parameters / statistics.size
    # Of a handful of rows, one usually lies well out.
    if not diagnostics.largest_leverage > max(0.8, 2 * mean, min(4 * mean, 0.98)):
        return None
    index = int(diagnostics.leverages.argmax())
    if (leverage := diagnostics.leverages[index]) < 1:
        if not _is_flat(fit) or (fit.sample.weighting and not fit.sample.weighting.is_even):
            return None
        # Alone, it decides when the other rows contradict, or cannot confirm, a clear effect there.
        effect = abs(fit.fitted[index] - fit.sample.response.mean())
        odds = leverage / (1 - leverage)
        doubt = max(abs(fit.residuals[index]) * odds, statistics.standard_error * np.sqrt(odds))
        if not (doubt > effect / 2 and effect > 2 * statistics.standard_error):
            return None
    names, readings, rows = _named(fit, [index], setting)
    what = "the slope" if fit.is_line else "part of this fit"
    message = (
        f"{_capitalized(names[0])} alone decides {what}: the other rows do not bear it out. "
        "Check it, and add measurements between it and the rest."
    )
    # Without a row of leverage 1 the model could not be fitted at all.
    remedies = _without(names, readings, setting) if leverage < 1 else ()
    return Note("influential", message, "warning", rows, readings, remedies)


def _is_flat(fit: Fit) -> bool:
    """A line or a plane. A curve's end points always weigh heavily."""
    if not fit.is_linear or len(fit.sample.predictors) == 1:
        return fit.is_line
    return all(len(set(term)) == len(term) for term in fit.terms)


def _named(
    fit: Fit, indexes: list[int], setting: Setting
) -> tuple[list[str], tuple[str, ...], tuple[int, ...]]:
    """The readings' names, what excludes each, and their rows."""
    dataset, rows = setting.dataset, tuple(dict.fromkeys(fit.sample.rows[indexes].tolist()))
    if fit.sample.size < len(dataset.rows):  # A linearization had to leave some out.
        return [f"row {row}" for row in rows], tuple(map(str, rows)), rows
    return list(map(dataset.reading_name, indexes)), tuple(map(dataset.exclusion, indexes)), rows


def _without(names: list[str], readings: tuple[str, ...], setting: Setting) -> tuple[Remedy, ...]:
    entries = ", ".join(filter(None, [setting.excluded, *readings]))
    return (Remedy(f"Exclude {listing(names, 3)}", {"exclude": entries}),)


def _capitalized(text: str) -> str:
    return text[0].upper() + text[1:]
