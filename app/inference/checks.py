"""The few warnings that should change what the user does next."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..arrays import blocks
from ..fitting.fit import (
    Fit,
    LeastSquaresFit,
    LinearFit,
    LineFit,
    RobustLine,
)
from ..messages import Note, listing
from ..solvers.exact.decimals import as_integers
from .diagnostics import Diagnostics

# The two tests together flag about 3 sound samples in 100.
_OUTLIER_LEVEL, _CURVATURE_LEVEL = 0.02, 0.01
# On large data anything is significant, so an effect must also hold this part of SSE.
_OUTLIER_SHARE, _CURVATURE_SHARE = 0.02, 0.05
_UNMISTAKABLE_SHARE = 0.97
_HIGH_VIF = 10


@dataclass(frozen=True)
class _Finding:
    note: Note
    share: float
    """The part of SSE that it explains."""


def warnings_for(fit: Fit, diagnostics: Diagnostics) -> list[Note]:
    if isinstance(fit, RobustLine):
        return []
    direct = next(
        (other for other in fit.alternatives.values() if isinstance(other, LeastSquaresFit)), None
    )
    if direct and not isinstance(diagnostics.fit, LeastSquaresFit):
        # A method with no diagnostics is judged by least squares on the same data.
        fit, diagnostics = direct, Diagnostics.of(direct)
    misfit = _misfit(diagnostics)
    if misfit and direct and diagnostics.fit is not fit and misfit.share < _UNMISTAKABLE_SHARE:
        # Logarithms magnify the scatter of small values, so the direct fit must see it too.
        misfit = _misfit(Diagnostics.of(direct))
    notes = [
        misfit.note if misfit else None,
        _influence(diagnostics),
        _collinearity(diagnostics.fit),
    ]
    return [note for note in notes if note]


def _can_be_tested(fit: Fit) -> bool:
    return isinstance(fit, LeastSquaresFit) and fit.statistics.degrees_of_freedom >= 2


def _misfit(diagnostics: Diagnostics) -> _Finding | None:
    """A slip at one end looks like a bend, and a bend like a slip: this is the better account."""
    if not (_can_be_tested(diagnostics.fit) and 1 - diagnostics.fit.statistics.r_squared > 1e-12):
        return None
    findings = filter(None, [_outliers(diagnostics), _curvature(diagnostics)])
    return max(findings, key=lambda finding: finding.share, default=None)


def _is_flat(fit: Fit) -> bool:
    """A line or a plane. A curve's end points always weigh heavily, and it may bend."""
    return isinstance(fit, LinearFit) and (0, 0) not in fit.normal_equations.terms


def _significant_share(fit: Fit, level: float) -> float:
    """The part of SSE that one more parameter must remove to pass a two-sided t test."""
    others = fit.statistics.degrees_of_freedom - 1
    t = float(special.stdtrit(others, level / 2))
    return t * t / (t * t + others)


def _outliers(diagnostics: Diagnostics) -> _Finding | None:
    fit, shares = diagnostics.fit, diagnostics.shares
    least = max(_significant_share(fit, _OUTLIER_LEVEL / fit.sample.size), _OUTLIER_SHARE)
    found = np.flatnonzero(shares > least)
    # A miss in the fourth digit of the data's range is rounding, however even the other rows are.
    if not found.size or shares[found].max() * (1 - fit.statistics.r_squared) < 1e-8:
        return None
    # So is a miss of a unit or two in the last digit typed.
    misses = np.abs(fit.residuals[found]) / (1 - diagnostics.leverages[found])
    if misses.max() < 2.5 * as_integers(fit.sample.response, most_digits=36).unit:
        return None
    rows = tuple(dict.fromkeys(fit.sample.rows[found[np.argsort(-shares[found])]].tolist()))
    subject, it = (
        (f"Rows {listing(rows)} lie", "them") if rows[1:] else (f"Row {rows[0]} lies", "it")
    )
    message = (
        f"{subject} far from the pattern of the others. Check {it} for a typing slip, "
        f"and exclude {it} only if you find a cause."
    )
    return _Finding(Note("outlier", message, "warning", rows), float(shares[found].sum()))


@np.errstate(all="ignore")
def _influence(diagnostics: Diagnostics) -> Note | None:
    fit, statistics = diagnostics.fit, diagnostics.fit.statistics
    if not _can_be_tested(fit):
        return None
    index = int(np.argmax(diagnostics.leverages))
    leverage = diagnostics.leverages[index]
    if not leverage > max(0.8, 2 * statistics.free_parameters / statistics.size):
        return None
    if leverage < 1:
        if not _is_flat(fit) or fit.sample.weighting:
            return None
        # Alone, it decides when the other rows contradict, or cannot confirm, a clear effect there.
        effect = abs(fit.fitted[index] - fit.sample.response.mean())
        odds = leverage / (1 - leverage)
        doubt = max(abs(fit.residuals[index]) * odds, statistics.standard_error * np.sqrt(odds))
        if not (doubt > effect / 2 and effect > 2 * statistics.standard_error):
            return None
    row = int(fit.sample.rows[index])
    what = "the slope" if isinstance(fit, LineFit) else "part of this fit"
    message = (
        f"Row {row} alone decides {what}: the other "
        "rows do not bear it out. Check it, and add measurements between it and the rest."
    )
    return Note("influential", message, "warning", (row,))


@np.errstate(all="ignore")
def _curvature(diagnostics: Diagnostics) -> _Finding | None:
    """Test the square of each predictor as one more term of a line or a plane."""
    fit, sample = diagnostics.fit, diagnostics.fit.sample
    if not (isinstance(fit, LinearFit) and _is_flat(fit)):
        return None
    if any(parameter.fixed for parameter in fit.parameters[1:]):
        return None
    probes = np.array([column[:: 1 + sample.size // 1000] for column in sample.predictors])
    origins = probes.mean(axis=1, keepdims=True) * (not fit.parameters[0].fixed)
    spans = np.array([[np.ptp(column)] for column in sample.predictors])

    explained = np.zeros((fit.statistics.free_parameters, len(origins)))
    lengths, overlaps = np.zeros((2, len(origins)))
    for block in blocks(sample.size):
        points = [column[block] for column in sample.predictors]
        squares, basis = ((points - origins) / spans) ** 2, fit.basis(points)
        if sample.weights is not None:
            roots = np.sqrt(sample.weights[block])
            squares, basis = squares * roots, basis * roots
        explained += basis @ squares.T
        lengths += np.vecdot(squares, squares)
        overlaps += squares @ diagnostics.scaled_residuals[block]
    new_lengths = lengths - (explained**2).sum(axis=0)
    shares = np.where(new_lengths > 1e-9 * lengths, overlaps**2 / new_lengths, 0)

    worst = int(np.argmax(shares))
    least = max(_significant_share(fit, _CURVATURE_LEVEL / len(shares)), _CURVATURE_SHARE)
    if not shares[worst] > least:
        return None
    if isinstance(fit, LineFit):
        message = (
            "The points bend away from the fit: see the residuals. Try a polynomial or another "
            "curve, or let “Compare models” choose."
        )
    else:
        name = sample.predictor_fields[worst]
        message = f"The points bend away from the fit along {name}. Add {name}² as a predictor."
    return _Finding(Note("curvature", message, "warning"), float(shares[worst]))


@np.errstate(all="ignore")
def _collinearity(fit: Fit) -> Note | None:
    sample = fit.sample
    if len(sample.predictors) < 2 or not isinstance(fit, LinearFit):
        return None
    vifs = np.array([parameter.vif for parameter in fit.parameters[1:]])
    if len(vifs) > len(sample.predictors) or np.isnan(vifs).any():
        # Products share their factors' means, which inflates their VIFs and harms nothing.
        correlations = np.nan_to_num(np.corrcoef(sample.predictors)) * (1 - 1e-12)
        np.fill_diagonal(correlations, 1)
        vifs = np.diag(np.linalg.inv(correlations))
    names = [sample.predictor_fields[index] for index in np.flatnonzero(vifs > _HIGH_VIF)]
    if not names:
        return None
    message = (
        f"The predictors are nearly dependent, so the separate effects of {listing(names)} are "
        "unreliable. Remove one of them, or add rows in which they vary apart."
    )
    return Note("collinear", message, "warning")
