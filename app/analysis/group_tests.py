"""Whether groups differ, and by how much."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..fitting.covariance import Distribution
from ..fitting.fit import Estimate, Fit, wald_estimate
from ..fitting.nested import FTest
from ..fitting.pooling import PooledSamples
from ..fitting.solution import JointModel
from .grouped import GroupTests


@dataclass(frozen=True)
class Contrasts:
    """Tests and differences of groups that have one scatter. Groups are given by their index."""

    fits: Sequence[Fit]
    """The groups under the model as asked."""
    shared: Collection[str]
    fixed: Collection[str]

    @cached_property
    def own(self) -> list[str]:
        """The parameters that may differ between groups."""
        return [name for name in self.fits[0].values if name not in (*self.shared, *self.fixed)]

    @cached_property
    def pool(self) -> PooledSamples:
        return PooledSamples([fit.sample for fit in self.fits])

    @cached_property
    def degrees_of_freedom(self) -> int:
        """The residual degrees of freedom of all the groups together."""
        if joint := self.fits[0].error_scale[0].statistics.joint:
            return joint.degrees_of_freedom
        return sum(fit.statistics.degrees_of_freedom for fit in self.fits)

    @cached_property
    def deviance(self) -> Fraction:
        """The deviance of all the groups, on the scale where it was minimised."""
        return self.pool.total([fit.error_scale[0].statistics.deviance for fit in self.fits])

    @property
    def known_variance(self) -> Fraction | None:
        """The variance of a row of weight 1, where error bars or the family give it."""
        return self.pool.known_variance if self.fits[0].family.estimates_scale else Fraction(1)

    def tests(self, joint: JointModel) -> GroupTests:
        """Return the tests of the simpler models that share one more parameter, or all of them."""
        if not self.own:
            return GroupTests()
        added = [*dict.fromkeys([tuple(self.own), *((name,) for name in self.own)])]
        found = joint.deviances([(*self.shared, *names) for names in added])
        deviances = dict(zip(added, found, strict=True))
        others, freedom = len(self.fits) - 1, self.degrees_of_freedom

        def sharing(*names: str) -> FTest:
            return self._test(deviances[names], others * len(names), self.deviance, freedom)

        tests = GroupTests(sharing(*self.own), {name: sharing(name) for name in self.own})
        if not (self.fits[0].is_line and len(self.own) == 2):
            return tests
        one_line, parallel = deviances[tuple(self.own)], deviances[self.fits[0].slope.name,]
        return replace(tests, heights=self._test(one_line, others, parallel, freedom + others))

    def differences(self, first: int, second: int) -> dict[str, Estimate]:
        """Return the second group's value less the first's, for each parameter that may differ."""
        before, after = self._values[first], self._values[second]
        return self._contrasts(first, second, after - before, np.ones((2, len(self.own))))

    def ratios(self, first: int, second: int, names: Collection[str]) -> dict[str, Estimate]:
        """Return the second group's value over the first's, for those named that keep their sign.

        Each interval is that of the ratio's logarithm, so it stays positive.
        """
        values = self._values[[first, second]]
        logs = self._contrasts(first, second, np.zeros(len(self.own)), 1 / values)
        ratios = {}
        for log, (before, after) in zip(logs.values(), values.T.tolist(), strict=True):
            if log.name in names and np.sign(before) * np.sign(after) > 0:
                ratio = after / before
                low, high = (ratio * np.exp([log.low, log.high])).tolist()
                ratios[log.name] = Estimate(log.name, ratio, ratio * log.standard_error, low, high)
        return ratios

    def _test(
        self, simpler: Fraction | None, extra_count: int, fuller: Fraction | None, freedom: int
    ) -> FTest:
        if simpler is None or fuller is None:  # no one value suits every group
            return FTest(math.nan, extra_count, freedom, math.nan)
        extra = simpler - fuller
        return FTest.of_extra_squares(extra, extra_count, fuller, freedom, self.known_variance)

    def _contrasts(
        self, first: int, second: int, values: Floats, slopes: Floats
    ) -> dict[str, Estimate]:
        """Return the estimates of f(second) − f(first), given the slopes of f in the two groups."""
        before, after = slopes[0] * self._errors[first], slopes[1] * self._errors[second]
        common = len(self.shared)
        parts = np.concatenate([after[:common] - before[:common], before[common:], after[common:]])
        errors = np.hypot.reduce(parts, axis=0, initial=0).tolist()
        distributions = self._distributions(first, second, before, after)
        estimates = map(wald_estimate, self.own, values.tolist(), errors, distributions)
        return dict(zip(self.own, estimates, strict=True))

    @cached_property
    def _values(self) -> Floats:
        """The parameters that may differ, with a row for each group."""
        return np.array([[*map(fit.values.__getitem__, self.own)] for fit in self.fits])

    @cached_property
    def _errors(self) -> list[Floats]:
        """Each group's covariance factor for those parameters, with NaN where one has no error."""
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
        """Return the standard deviation of a row of weight 1 in each group."""
        freedom = self.degrees_of_freedom
        mean_square = self.deviance / freedom if freedom > 0 else None
        return self.pool.deviations(self.known_variance or mean_square)

    def _distributions(
        self, first: int, second: int, before: Floats, after: Floats
    ) -> list[Distribution]:
        """Return the distribution of each contrast, given the two groups' parts of its error."""
        return [self._pooled_distribution] * len(self.own)

    @cached_property
    def _pooled_distribution(self) -> Distribution:
        freedom = math.inf if self.known_variance else self.degrees_of_freedom
        return Distribution(freedom, self.fits[0].statistics.confidence)


class UnpooledContrasts(Contrasts):
    """The same where each group has errors of its own, as for unequal or dependent scatter."""

    def tests(self, joint: JointModel) -> GroupTests:
        """Return Wald tests, since F tests of deviances take the scatter to be one."""
        tests = {name: self._wald_test([name]) for name in self.own}
        return GroupTests(self._wald_test(self.own), tests)

    def _wald_test(self, names: Sequence[str]) -> FTest:
        columns, count = [*map(self.own.index, names)], len(names) * (len(self.fits) - 1)
        values = self._values[:, columns]
        freedom = sum(fit.covariance.distribution.degrees_of_freedom for fit in self.fits)
        roots = np.array([np.linalg.qr(errors[:, columns], "r") for errors in self._errors])
        df2 = round(min(freedom, self.degrees_of_freedom)) if freedom > 0 else 0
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

    def _distributions(
        self, first: int, second: int, before: Floats, after: Floats
    ) -> list[Distribution]:
        """Return t with Welch and Satterthwaite's degrees of freedom."""
        variances = np.square([before, after]).sum(axis=1)
        shares = variances / variances.sum(axis=0)
        own = [[self.fits[i].covariance.distribution.degrees_of_freedom] for i in (first, second)]
        confidence = self.fits[0].statistics.confidence
        return [Distribution(df, confidence) for df in (1 / (shares**2 / own).sum(0)).tolist()]
