"""A line judged as a calibration: how well it reads its own standards, and its limits."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import hypot, nan, sqrt

import numpy as np

from ..arrays import Floats
from ..fitting.covariance import Distribution
from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.refusals import accepted
from ..fitting.reweighting import settle_weights
from ..fitting.sample import Sample
from ..fitting.weighting import FITTED_RULES, provisional_weights, weight_by_rule
from ..messages import InputError
from ..solvers.exact.models import fit_line


@dataclass(frozen=True)
class Calibration:
    """The figures of merit of a line whose slope is not zero."""

    fit: Fit
    replicates: int = 1
    """The readings averaged for a sample, which the decision limit allows for."""

    @property
    def standards(self) -> Floats:
        return self.fit.sample.predictors[0]

    @property
    def slope(self) -> float:
        return self.fit.slope.value

    @property
    def read_back(self) -> Floats:
        return self.standards + self.fit.residuals / self.slope

    @cached_property
    @np.errstate(all="ignore")
    def percent_errors(self) -> Floats:
        """The error of each standard as it reads back, in percent. It is NaN for a blank."""
        errors = self.fit.residuals * (100 / self.slope) / self.standards
        errors[self.standards == 0] = nan
        return errors

    @property
    def lowest(self) -> int:
        """The index of the smallest standard that is not a blank."""
        return int(np.argmin(np.where(self.standards == 0, np.inf, np.abs(self.standards))))

    @property
    def spans_decades(self) -> bool:
        return spans_decades(self.standards)

    @property
    @np.errstate(all="ignore")
    def relative_standard_error(self) -> float:
        """The root mean square of the percent errors, over the standards that are not blanks."""
        errors = self.percent_errors[self.standards != 0]
        spare = len(errors) - self.fit.statistics.free_parameters
        return sqrt(errors @ errors / spare) if spare > 0 else nan

    @property
    def lod(self) -> float:
        return 3.3 * self._noise

    @property
    def loq(self) -> float:
        return 10 * self._noise

    @property
    def decision_limit(self) -> float:
        """The least x that differs from a blank, by DIN 32645, which assumes equal scatter."""
        if self._is_weighted:
            return nan
        covariance = self.fit.covariance
        blank = covariance.surface_factor @ self.fit.surface.gradient([np.zeros(1)])[:, 0]
        spare = covariance.distribution.degrees_of_freedom
        confidence = self.fit.statistics.confidence
        if self.fit.sample.has_absolute_errors:
            spare = min(spare, self.fit.statistics.degrees_of_freedom)
        t = Distribution(spare, confidence).quantile(confidence)
        return t * self._noise * sqrt(1 / self.replicates + blank @ blank)

    @property
    def _is_weighted(self) -> bool:
        """Whether the weights differ. One error bar for all rows leaves the limits as they were."""
        weighting = self.fit.sample.weighting
        return weighting is not None and not weighting.is_even

    @property
    def _scatter_of_lowest(self) -> float:
        """The scatter of one observation of the lowest standard, by the weights or its replicates.

        Weights such as 1/x² suppose that the scatter vanishes at 0, where it really has a floor.
        """
        sample, sizes = self.fit.sample, np.abs(self.standards)
        is_lowest = sizes == sizes.min()
        by_weights = self.fit.observation_deviation / sqrt(sample.prior_weights[is_lowest].mean())
        replicates = self.fit.residuals[is_lowest]
        return max(by_weights, float(replicates.std(ddof=1)) if len(replicates) > 1 else 0)

    @property
    def _noise(self) -> float:
        """The standard deviation of a blank, in the units of x."""
        if self._is_weighted:
            deviation = hypot(self._scatter_of_lowest, self.fit.intercept.standard_error)
        elif self.fit.sample.has_absolute_errors:
            deviation = self.fit.statistics.standard_error
        else:
            deviation = self.fit.observation_deviation
        return deviation / abs(self.slope)


def spans_decades(standards: Floats) -> bool:
    """Return whether a third or more of the standards lie in the lowest tenth, as dilutions do."""
    lowest_tenth = np.count_nonzero(standards <= standards.max() / 10)
    return bool(lowest_tenth > 0.33 * len(standards) and 0 <= standards.min() < standards.max())


def calibration_of(line: Fit, replicates: int = 1) -> Calibration | None:
    """Return a line as a calibration, or None if it has no slope."""
    return Calibration(line, replicates) if line.slope.value else None


def by_each_weighting(fit: Fit, options: Options) -> dict[str, Calibration | None]:
    """Return the calibration under each rule worth advising, or None where a row cannot take it.

    Rules by the observed y pull a line low, so one of those is listed only if it is in use.
    """
    sample = fit.sample
    calibrations = {"none": calibration_of(fit_line(replace(sample, weighting=None), options))}
    for rule in ("1/x", "1/x2", *FITTED_RULES):
        try:
            calibrations[rule] = calibration_of(fit_line(_weighted(sample, rule, options), options))
        except InputError:
            calibrations[rule] = None
    if sample.weighting and sample.weighting.rule:
        calibrations.setdefault(sample.weighting.rule, calibration_of(fit))
    return calibrations


def _weighted(sample: Sample, rule: str, options: Options) -> Sample:
    if rule not in FITTED_RULES:
        weighting = weight_by_rule(rule, sample.predictors[0], sample.rows, of_response=False)
        return replace(sample, weighting=weighting)
    start = replace(sample, weighting=provisional_weights(rule, sample.response))
    [settled] = settle_weights(lambda samples: [fit_line(s, options) for s in samples], [start])
    return accepted(settled)
