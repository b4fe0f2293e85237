"""Whether groups differ, and by how much."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property

import numpy as np

from ..arrays import Floats
from ..fitting.covariance import Distribution
from ..fitting.fit import Estimate, Fit, wald_estimate
from ..fitting.nested import FTest
from ..messages import InputError
from ..solvers.joint.pooling import JointModel, PooledSamples
from .grouped import GroupTests


@dataclass(frozen=True)
class Contrasts:
    """Groups under the model as asked, on the scale where their squares were minimised."""

    fits: Sequence[Fit]
    shared: Collection[str]
    fixed: Collection[str]

    @cached_property
    def own(self) -> list[str]:
        """The parameters that may differ."""
        return [name for name in self.fits[0].values if name not in (*self.shared, *self.fixed)]

    @cached_property
    def pool(self) -> PooledSamples:
        return PooledSamples([fit.sample for fit in self.fits])

    @property
    def freedom(self) -> int:
        return self.pool.size - len(self.shared) - len(self.own) * len(self.fits)

    @cached_property
    def sse(self) -> Fraction:
        return self.pool.total([fit.error_scale[0].statistics.deviance for fit in self.fits])

    def tests(self, joint: JointModel) -> GroupTests:
        others, known = len(self.fits) - 1, self.pool.known_variance
        sse_sharing = cache(lambda *names: joint.sse([*self.shared, *names]))

        def sharing(*names: str) -> FTest:
            count = others * len(names)
            try:
                extra = sse_sharing(*names) - self.sse
            except InputError:  # no one value suits every group
                return FTest(math.nan, count, self.freedom, math.nan)
            return FTest.of_extra_squares(extra, count, self.sse, self.freedom, known)

        if not self.own:
            return GroupTests()
        tests = GroupTests(sharing(*self.own), {name: sharing(name) for name in self.own})
        if not (self.fits[0].is_line and len(self.own) == 2):
            return tests
        parallel = sse_sharing(self.fits[0].slope.name)
        extra, freedom = sse_sharing(*self.own) - parallel, self.freedom + others
        return replace(
            tests, heights=FTest.of_extra_squares(extra, others, parallel, freedom, known)
        )

    def differences(self, index: int) -> dict[str, Estimate]:
        """Of that group from the first."""
        first, other = self.fits[0].values, self.fits[index].values
        return {
            name: self._contrast(index, name, other[name] - first[name], 1, 1) for name in self.own
        }

    def ratios(self, index: int, scales: Collection[str]) -> dict[str, Estimate]:
        """Each interval is that of the ratio's logarithm, so it stays positive."""
        first, other, ratios = self.fits[0].values, self.fits[index].values, {}
        for name in self.own:
            if name in scales and np.sign(first[name]) * np.sign(other[name]) > 0:
                ratio = other[name] / first[name]
                log = self._contrast(index, name, 0, 1 / first[name], 1 / other[name])
                low, high = (ratio * np.exp([log.low, log.high])).tolist()
                ratios[name] = Estimate(name, ratio, ratio * log.standard_error, low, high)
        return ratios

    def _contrast(
        self, index: int, name: str, value: float, first: float, other: float
    ) -> Estimate:
        """`first` and `other` are its slopes by the two groups' parameters, the first negated."""
        column, common = self.own.index(name), len(self.shared)
        a, b = first * self._errors[0][:, column], other * self._errors[index][:, column]
        error = math.hypot(*(b[:common] - a[:common]), *a[common:], *b[common:])
        return wald_estimate(name, value, error, self._distribution(index, a, b))

    @cached_property
    def _errors(self) -> list[Floats]:
        """Each group's covariance factor for its own parameters, with the scatter of all."""
        factors = []
        for fit, deviation in zip(self.fits, self._deviations(), strict=True):
            covariance, estimates = fit.covariance, {each.name: each for each in fit.parameters}
            factor = np.full((len(covariance.parameter_factor), len(self.own)), np.nan)
            for column, name in enumerate(self.own):
                # With no spare points a group has no errors alone, but has them among the others.
                is_known = estimates[name].standard_error >= 0 or math.isnan(covariance.scale)
                if is_known and name in covariance.names:
                    factor[:, column] = covariance.parameter_factor[:, covariance.names.index(name)]
            factors.append(deviation * factor)
        return factors

    def _deviations(self) -> list[float]:
        return self.pool.deviations(self.sse, self.freedom)

    def _distribution(self, index: int, first: Floats, other: Floats) -> Distribution:
        return self._pooled_distribution

    @cached_property
    def _pooled_distribution(self) -> Distribution:
        freedom = math.inf if self.pool.known_variance else self.freedom
        return Distribution(freedom, self.fits[0].statistics.confidence)


class UnpooledContrasts(Contrasts):
    """Where each group's errors allow for unequal or dependent scatter, which F tests do not."""

    def tests(self, joint: JointModel) -> GroupTests:
        tests = {name: self._wald_test([name]) for name in self.own}
        return GroupTests(self._wald_test(self.own), tests)

    def _wald_test(self, names: Sequence[str]) -> FTest:
        columns, count = [*map(self.own.index, names)], len(names) * (len(self.fits) - 1)
        values = np.array([[fit.values[name] for name in names] for fit in self.fits])
        freedom = sum(fit.covariance.distribution.degrees_of_freedom for fit in self.fits)
        roots = np.array([np.linalg.qr(errors[:, columns], "r") for errors in self._errors])
        df2 = round(min(freedom, self.freedom)) if freedom > 0 else 0
        if not (np.abs(roots.diagonal(0, 1, 2)) > 0).all():
            return FTest(math.nan, count, df2, math.nan)
        # The common values that the groups' estimates lie nearest to, in units of their errors.
        whiteners = np.linalg.inv(roots.mT)
        gaps = np.matvec(whiteners, values - values[0]).ravel()
        directions = np.linalg.qr(whiteners.reshape(-1, len(names)))[0]
        misses = gaps - directions @ (gaps @ directions)
        return FTest.of_extra_squares(Fraction(misses @ misses), count, Fraction(df2), df2, None)

    def _deviations(self) -> list[float]:
        return [fit.covariance.scale for fit in self.fits]

    def _distribution(self, index: int, first: Floats, other: Floats) -> Distribution:
        """With Welch and Satterthwaite's degrees of freedom."""
        variances = np.array([first @ first, other @ other])
        shares = variances / variances.sum()
        own = [self.fits[i].covariance.distribution.degrees_of_freedom for i in (0, index)]
        return Distribution(float(1 / (shares**2 / own).sum()), self.fits[0].statistics.confidence)
