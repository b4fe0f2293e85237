"""A line judged as a calibration: how well it reads its own standards, and its limits."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import nan, sqrt

import numpy as np

from ..arrays import Floats
from ..fitting.covariance import Distribution
from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.weighting import RULES, weight_by_rule
from ..messages import InputError
from ..solvers.exact.models import fit_line


@dataclass(frozen=True)
class Calibration:
    """Of a line whose slope is not zero."""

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
        """NaN for a blank."""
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
        """In percent, over the standards that are not blanks."""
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
        """By DIN 32645, which assumes equal scatter."""
        if self._is_weighted:
            return nan
        covariance = self.fit.covariance
        blank = covariance.surface_factor @ self.fit.surface.gradient([np.zeros(1)])[:, 0]
        spare, confidence = (
            covariance.distribution.degrees_of_freedom,
            self.fit.statistics.confidence,
        )
        if self.fit.sample.has_absolute_errors:
            spare = min(spare, self.fit.statistics.degrees_of_freedom)
        t = Distribution(spare, confidence).quantile(confidence)
        return t * self._noise * sqrt(1 / self.replicates + blank @ blank)

    @property
    def _is_weighted(self) -> bool:
        """One error bar for all rows leaves the fit as it was, and so its limits."""
        weighting = self.fit.sample.weighting
        return weighting is not None and not weighting.is_even

    @property
    def _noise(self) -> float:
        if self._is_weighted:
            deviation = self.fit.intercept.standard_error
        elif self.fit.sample.has_absolute_errors:
            deviation = self.fit.statistics.standard_error
        else:
            deviation = self.fit.observation_deviation
        return deviation / abs(self.slope)


def spans_decades(standards: Floats) -> bool:
    """As dilutions do: a third or more of the standards lie in the lowest tenth."""
    lowest_tenth = np.count_nonzero(standards <= standards.max() / 10)
    return bool(lowest_tenth > 0.33 * len(standards) and 0 <= standards.min() < standards.max())


def calibration_of(fit: Fit, replicates: int = 1) -> Calibration | None:
    return Calibration(fit, replicates) if fit.is_line and fit.slope.value else None


def by_each_weighting(fit: Fit, options: Options) -> dict[str, Calibration | None]:
    """None where a row cannot take the weight, or the line is flat."""
    sample = fit.sample
    calibrations = {"none": calibration_of(fit_line(replace(sample, weighting=None), options))}
    for rule in RULES:
        of_response = "y" in rule
        base = sample.response if of_response else sample.predictors[0]
        try:
            weighting = weight_by_rule(rule, base, sample.rows, of_response=of_response)
            calibrations[rule] = calibration_of(
                fit_line(replace(sample, weighting=weighting), options)
            )
        except InputError:
            calibrations[rule] = None
    return calibrations
