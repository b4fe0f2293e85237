"""Is the misfit more than the error bars, or the replicates, can account for?"""

from dataclasses import dataclass
from math import isnan, nan

from scipy import special

from ..fitting.fit import Fit
from ..fitting.nested import FTest
from ..fitting.statistics import rounded
from .diagnostics import Diagnostics
from .residual_sample import places_of, replicate_test


@dataclass(frozen=True)
class ChiSquaredTest:
    """The misfit in units of the error bars, and the chance of one so large."""

    chi_squared: float
    degrees_of_freedom: int
    reduced: float
    p: float


def chi_squared_test(fit: Fit) -> ChiSquaredTest | None:
    """Return the test of the residuals against their error bars, or None without any."""
    statistics, chi_squared = fit.statistics, fit.chi_squared
    spare = statistics.degrees_of_freedom
    if isnan(chi_squared):
        return None
    if statistics.mean_square is None:
        return ChiSquaredTest(chi_squared, spare, nan, nan)
    if statistics.joint and (weighting := fit.sample.weighting):
        # A group that shares parameters has the scatter, and so the test, of the joint fit.
        chi_squared = rounded(statistics.joint.deviance) * weighting.mean
    p = float(special.chdtrc(spare, chi_squared))
    return ChiSquaredTest(chi_squared, spare, chi_squared / spare, p)


def lack_of_fit(diagnostics: Diagnostics) -> FTest | None:
    """Return the lack-of-fit test, if x repeats and has more values than there are parameters."""
    fit, sample = diagnostics.fit, diagnostics.fit.sample
    if (tested := diagnostics.residual_sample) is None:
        return None
    if not tested.is_thinned:
        return tested.lack_of_fit
    # Among very many rows some x coincide by chance, and they are not worth a sort.
    if not tested.has_replicates:
        return None
    residuals, free = diagnostics.scaled_residuals, fit.statistics.free_parameters
    return replicate_test(places_of(sample.predictors), residuals, sample.weights, free)
