"""Whether groups differ, and by how much."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import ClassVar, TypeVar

import numpy as np
from scipy import special

from ...arrays import Floats, Mask
from ...fitting.covariance import Distribution
from ...fitting.fit import Fit
from ...fitting.nested import FTest
from ...fitting.pooling import PooledSamples
from ...fitting.solution import JointModel
from ...fitting.statistics import rounded
from ...inference.conclusions.differs import GroupEstimates, corrected_test
from ...inference.derived import Quantity, value_and_slopes
from .result import HEIGHT, Contrast, GroupTests

_SECOND_LESS_FIRST = np.array([-1, 1])[:, None, None]
_NOISY_LEVEL = 0.05
"""The chance that some group is called noisy where all have one scatter."""
_LEAST_VARIANCE_RATIO = 1.5
"""On large data anything is significant. Less than this hardly changes a test."""


@dataclass(frozen=True)
class Contrasts:
    """Tests and differences of groups that have one scatter. Groups are given by their index."""

    fits: Sequence[Fit]
    """The groups under the model as asked."""
    shared: Collection[str]
    fixed: Collection[str]
    derived: Sequence[Quantity]
    """The positive quantities that are compared by their ratio too, such as a derived LD50."""
    are_lines: bool

    has_own_scatters: ClassVar[bool] = False

    def with_errors_of(self, fits: Sequence[Fit], kind: type["Kind"]) -> "Kind":
        """Return the contrasts of the same groups, whose `fits` have other errors."""
        return kind(fits, self.shared, self.fixed, self.derived, self.are_lines, self)

    @cached_property
    def own(self) -> list[str]:
        """The parameters that may differ between groups."""
        return [name for name in self.fits[0].values if name not in (*self.shared, *self.fixed)]

    @property
    def _has_heights(self) -> bool:
        """Whether the groups are lines that may differ both in slope and in height."""
        return self.are_lines and len(self.own) == 2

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
        known = self.fits[0].error_scale[0].statistics.known_variance
        return known and known * self.pool.shares[0]

    @cached_property
    def noisy_groups(self) -> Mask:
        """Whether each group scatters clearly more than all the others, by an F test."""
        shares, freedoms = self._scatter
        others = freedoms.sum() - freedoms
        with np.errstate(all="ignore"):
            f = shares / freedoms / ((1 - shares) / others)
        is_noisy = special.fdtrc(freedoms, others, f) < _NOISY_LEVEL / len(self.fits)
        return np.asarray(is_noisy & (f > _LEAST_VARIANCE_RATIO) & (self.known_variance is None))

    @cached_property
    def relative_scatters(self) -> Floats:
        """The scatter of each noisy group, and that of the rest together, over the pooled one."""
        (shares, freedoms), is_noisy = self._scatter, self.noisy_groups
        rest = shares[~is_noisy].sum() / freedoms[~is_noisy].sum()
        variances = np.where(is_noisy, shares / freedoms.clip(1), rest)
        return np.asarray(np.sqrt(variances * freedoms.sum()))

    @cached_property
    def _scatter(self) -> tuple[Floats, Floats]:
        """Each group's share of the deviance, and its own degrees of freedom."""
        statistics = [fit.error_scale[0].statistics for fit in self.fits]
        pairs = zip(statistics, self.pool.shares, strict=True)
        shares = [rounded(each.deviance * share / (self.deviance or 1)) for each, share in pairs]
        return np.array(shares), np.array([s.size - s.free_parameters for s in statistics], float)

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
        if not self._has_heights:
            return tests
        one_line, parallel = deviances[tuple(self.own)], deviances[self.fits[0].slope.name,]
        return replace(tests, heights=self._test(one_line, others, parallel, freedom + others))

    def differences(self, first: int, second: int) -> dict[str, Contrast]:
        """Return the second group's value less the first's, for each parameter that may differ."""
        own = slice(len(self.own))
        gaps = self._values[second, own] - self._values[first, own]
        moves = self._errors[[first, second], :, own] * _SECOND_LESS_FIRST
        return dict(
            zip(self.own, self._contrasts(self.own, gaps, [first, second], moves), strict=True)
        )

    def ratios(self, first: int, second: int, names: Collection[str]) -> dict[str, Contrast]:
        """Return the second group's value over the first's, for those named that keep their sign.

        Each interval is that of the ratio's logarithm, so it stays positive.
        """
        pair, every = [first, second], [*self.own, *(each.name for each in self.derived)]
        values = self._values[pair]
        moves = self._errors[pair] * _SECOND_LESS_FIRST / values[:, None]
        logs = self._contrasts(every, np.log(values[1] / values[0]), pair, moves)
        return {
            log.name: log.as_ratio(ratio)
            for log, ratio in zip(logs, (values[1] / values[0]).tolist(), strict=True)
            if log.name in names and math.isfinite(log.value)
        }

    def height(self, first: int, second: int, slopes: FTest) -> Contrast:
        """Return how far the second line lies above the first, if all had one slope.

        This is the adjusted difference of the analysis of covariance. `slopes` is their test.
        """
        shares, middles = self._shares_of_slope, self._middles
        # The lines turn about their middles to take the common slope.
        weights = np.outer(shares, [0, middles[first] - middles[second]])
        weights[first] -= 1, middles[first]
        weights[second] += 1, middles[second]
        gap, moves = np.vdot(weights, self._values), np.matvec(self._errors, weights)[..., None]
        (height,) = self._contrasts([HEIGHT], np.array([gap]), range(len(self.fits)), moves)
        return self._with_one_slope(height, slopes)

    def _with_one_slope(self, height: Contrast, slopes: FTest) -> Contrast:
        """Return a difference with the scatter about parallel lines, as its test has."""
        if not slopes.df2:
            return height
        freedom = slopes.df2 + slopes.df1
        growth = math.sqrt((slopes.df2 + slopes.df1 * slopes.f) / freedom)
        distribution = Distribution(freedom, self.fits[0].statistics.confidence)
        return Contrast.of(HEIGHT, height.value, height.standard_error * growth, distribution)

    @cached_property
    def _middles(self) -> Floats:
        """The weighted mean of each group's x."""
        return np.array([np.average(f.sample.predictors[0], weights=f.weights) for f in self.fits])

    @cached_property
    def _shares_of_slope(self) -> Floats:
        """The weight of each line's own slope in the slope of parallel lines."""
        spreads = np.array(
            [
                float(share) * fit.sample.prior_weights @ (fit.sample.predictors[0] - middle) ** 2
                for fit, middle, share in zip(
                    self.fits, self._middles, self.pool.shares, strict=True
                )
            ]
        )
        return np.asarray(spreads / spreads.sum())

    def _test(
        self, simpler: Fraction | None, extra_count: int, fuller: Fraction | None, freedom: int
    ) -> FTest:
        if simpler is None or fuller is None:  # no one value suits every group
            return FTest(math.nan, extra_count, freedom, math.nan)
        extra = simpler - fuller
        return FTest.of_extra_squares(extra, extra_count, fuller, freedom, self.known_variance)

    def _contrasts(
        self, names: Sequence[str], values: Floats, groups: Sequence[int], moves: Floats
    ) -> list[Contrast]:
        """Return the estimates of sums over these groups, given each one's part of their errors."""
        common, own = moves[:, : self._common_rows], moves[:, self._common_rows :]
        parts = np.concatenate([common.sum(axis=0), own.reshape(-1, len(names))])
        errors = np.hypot.reduce(parts, axis=0, initial=0).tolist()
        return [
            *map(Contrast.of, names, values.tolist(), errors, self._distributions(groups, moves))
        ]

    @property
    def _common_rows(self) -> int:
        """The number of rows, at the top of each factor, that are the same error in all groups."""
        return len(self.shared)

    @cached_property
    def _values(self) -> Floats:
        """The parameters that may differ and then the derived quantities, with a row a group."""
        return np.array(
            [
                [*map(fit.values.__getitem__, self.own), *(value for value, _ in derived)]
                for fit, derived in zip(self.fits, self._linearized, strict=True)
            ]
        )

    @cached_property
    def _linearized(self) -> list[list[tuple[float, dict[str, float]]]]:
        """Each group's derived quantities, as their values and their slopes by the parameters."""
        return [[value_and_slopes(each, fit) for each in self.derived] for fit in self.fits]

    @property
    def _errors(self) -> Floats:
        """Each group's covariance factor for its `_values`, with NaN where one has no error."""
        return self._factors

    @cached_property
    def _factors(self) -> Floats:
        """The same from each group's own covariance, scaled by `_deviations`."""
        # Of groups of counts, only some may have a natural response, and an error of it.
        factors, height = [], max(len(fit.covariance.parameter_factor) for fit in self.fits)
        for fit, deviation, derived in zip(
            self.fits, self._deviations(), self._linearized, strict=True
        ):
            covariance, estimates = fit.covariance, {each.name: each for each in fit.parameters}
            factor = np.full((len(covariance.parameter_factor), self._values.shape[1]), np.nan)
            for column, name in enumerate(self.own):
                # With no spare points a group has no errors alone, but has them among the others.
                is_known = estimates[name].standard_error >= 0 or math.isnan(covariance.scale)
                if is_known and name in covariance.names:
                    factor[:, column] = covariance.parameter_factor[:, covariance.names.index(name)]
            for column, (_, slopes) in enumerate(derived, len(self.own)):
                gradient = [slopes.get(name, 0.0) for name in covariance.names]
                factor[:, column] = covariance.parameter_factor @ gradient
            factors.append(deviation * np.pad(factor, [(0, height - len(factor)), (0, 0)]))
        return np.array(factors)

    def _deviations(self) -> list[float]:
        """Return the standard deviation of a row of weight 1 in each group."""
        freedom = self.degrees_of_freedom
        mean_square = self.deviance / freedom if freedom > 0 else None
        return self.pool.deviations(self.known_variance or mean_square)

    def _distributions(self, groups: Sequence[int], moves: Floats) -> list[Distribution]:
        """Return the distribution of each contrast, given the groups' parts of its error."""
        return [self._pooled_distribution] * moves.shape[2]

    @cached_property
    def _pooled_distribution(self) -> Distribution:
        freedom = math.inf if self.known_variance else self.degrees_of_freedom
        return Distribution(freedom, self.fits[0].statistics.confidence)


@dataclass(frozen=True)
class UnpooledContrasts(Contrasts):
    """The same where each group has errors of its own, as for unequal or dependent scatter."""

    pooled: Contrasts
    """The same groups with the usual errors."""

    has_own_scatters: ClassVar[bool] = True

    def tests(self, joint: JointModel) -> GroupTests:
        """Return Wald tests, which agree with the intervals of the differences."""
        return self.corrected(GroupTests(), np.ones(len(self.fits), dtype=bool))

    def corrected(self, usual: GroupTests, has_effect: Mask) -> GroupTests:
        """Return the `usual` tests corrected for these errors, or Wald tests where none is given.

        A parameter is compared only among the groups in which the curve has an effect.
        """
        if not self.own:
            return GroupTests()
        singly, every = np.eye(self._values.shape[1], len(self.own)), np.ones_like(has_effect)
        given = usual.parameters if has_effect.all() else {}
        tests = GroupTests(
            self._corrected(singly, every, usual.whole),
            {
                name: self._corrected(singly[:, [column]], has_effect, given.get(name))
                for column, name in enumerate(self.own)
            },
            with_effect=None if has_effect.all() else self._corrected(singly, has_effect, None),
        )
        if not self._has_heights:
            return tests
        middle = np.mean([fit.sample.predictors[0].mean() for fit in self.fits])
        at_middle = np.array([[1], [middle]])
        return replace(tests, heights=self._corrected(at_middle, every, usual.heights))

    @np.errstate(all="ignore")
    def _corrected(self, combinations: Floats, among: Mask, usual: FTest | None) -> FTest:
        """Return the test that each column's combination of the parameters is the same in all."""
        used, common = combinations.any(axis=1), len(self.shared)
        values, own, pooled = (
            each[..., used] @ combinations[used]
            for each in (self._values, self._errors, self.pooled._errors)
        )
        # A parameter that the data do not determine has no error, but a test of deviances holds.
        has_errors = among & np.all(np.linalg.norm(pooled, axis=1) > 0, axis=1)
        if has_errors.sum() < 2 or (usual and not np.isfinite(usual.f)):
            return usual or FTest(math.nan, combinations.shape[1] * (len(among) - 1), 0, math.nan)
        weighing = pooled[:, common:]
        # Among more than two groups, a noisy one would hide the differences of the others.
        has_noisy = among.sum() > 2 and self.pooled.noisy_groups[among].any()
        if is_reweighted := has_noisy and np.array_equal(has_errors, among):
            weighing, usual = weighing * self.pooled.relative_scatters[:, None, None], None
        parts = values, weighing, own[:, common:], pooled[:, :common], self._freedoms
        test = corrected_test(GroupEstimates(*(each[has_errors] for each in parts)), usual)
        # The data chose between two sets of weights, which is a second chance to find a difference.
        return _doubled(test) if is_reweighted else test

    @cached_property
    def _errors(self) -> Floats:
        errors, common = self._factors.copy(), len(self.shared)
        for own, pooled, fit in zip(errors, self.pooled._errors, self.fits, strict=True):
            # A group with no points to spare has no scatter of its own.
            rows = slice(None) if fit.statistics.degrees_of_freedom == 0 else slice(common)
            own[rows] = pooled[rows]
        return errors

    @cached_property
    def _freedoms(self) -> Floats:
        """The degrees of freedom of each group's errors."""
        own = np.array([fit.covariance.distribution.degrees_of_freedom for fit in self.fits], float)
        return np.where(own > 0, own, self.pooled.degrees_of_freedom)

    def _deviations(self) -> list[float]:
        return [fit.covariance.scale for fit in self.fits]

    def _with_one_slope(self, height: Contrast, slopes: FTest) -> Contrast:
        return height

    def _distributions(self, groups: Sequence[int], moves: Floats) -> list[Distribution]:
        """Return t with Welch and Satterthwaite's degrees of freedom."""
        variances = np.square(moves).sum(axis=1)
        shares = variances / variances.sum(axis=0)
        own, confidence = self._freedoms[[*groups], None], self.fits[0].statistics.confidence
        return [Distribution(df, confidence) for df in (1 / (shares**2 / own).sum(0)).tolist()]


@dataclass(frozen=True)
class DispersedContrasts(UnpooledContrasts):
    """The same for counts, where all groups have the errors of one dispersion."""

    has_own_scatters: ClassVar[bool] = False

    def _corrected(self, combinations: Floats, among: Mask, usual: FTest | None) -> FTest:
        test = usual or super()._corrected(combinations, among, None)
        if (freedom := self._freedoms[0]) == math.inf:
            return test
        f = test.f / self.fits[0].covariance.scale ** 2 if usual else test.f
        return FTest.of(f, test.df1, float(freedom))

    @cached_property
    def _errors(self) -> Floats:
        return self._factors

    def _distributions(self, groups: Sequence[int], moves: Floats) -> list[Distribution]:
        return [self.fits[0].covariance.distribution] * moves.shape[2]


def _doubled(test: FTest) -> FTest:
    """Return the test with twice its p-value, and the F that has that p-value."""
    p = min(2 * test.p, 1.0)
    if not (test.df2 and p > 0):
        return replace(test, p=p)
    unexplained = special.betaincinv(test.df2 / 2, test.df1 / 2, p)
    return replace(test, f=float(test.df2 / test.df1 * (1 / unexplained - 1)), p=p)


Kind = TypeVar("Kind", bound=UnpooledContrasts)
