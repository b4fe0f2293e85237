"""One model of outcomes or counts for several groups, in which any parameters may be shared."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from ...arrays import Floats, Mask
from ...fitting.fit import Fit
from ...fitting.glm import Dispersion
from ...fitting.options import Options
from ...fitting.pooling import PooledSamples
from ...fitting.refusals import Fault
from ...fitting.sample import Sample
from ...fitting.solution import make_fit, with_one_scatter
from ...messages import InputError
from .newton import Minima, minimize
from .problem import Likelihood, Quadratic
from .solver import METHOD, NATURAL, LinearPredictor, Maximum, first_guess, fit_glm, is_long_step

_JOINT_ERRORS = "All groups were fitted together, by maximum likelihood. Intervals are Wald’s."
_RIDGE = 1e-14
"""This keeps a step finite where a group that is fitted perfectly leaves no information."""


@dataclass(frozen=True)
class JointGlm:
    """A `JointModel`. All groups have the basis of the pooled rows, so one may have few doses."""

    model: LinearPredictor
    samples: Sequence[Sample]
    are_separated: Sequence[bool]
    """Whether each group needed Firth's penalty when it was fitted alone."""
    options: Options

    @np.errstate(all="ignore")
    def deviances(self, hypotheses: Sequence[Collection[str]]) -> list[Fraction | None]:
        found = (self._problem(shared).solved(self._pooled.point) for shared in hypotheses)
        return [Fraction(max(f.deviances[0], 0)) if f.converged[0] else None for f in found]

    @np.errstate(all="ignore")
    def fits(self, shared: Collection[str]) -> list[Fit]:
        problem = self._problem(shared)
        found = problem.solved(self._pooled.point)
        is_penalized = problem.runs_away(found) and any(self.are_separated)
        if is_penalized:
            pairs = zip(problem.likelihoods, self.are_separated, strict=True)
            likelihoods = [replace(each, is_penalized=needs_it) for each, needs_it in pairs]
            problem = replace(problem, likelihoods=likelihoods)
            found = problem.solved(self._pooled.point)
        if not found.converged[0]:
            message = "No estimates could be found with these parameters shared."
            raise InputError(Fault.SHARING, message)
        fits = self._members(problem, found, shared)
        if is_penalized or not problem.is_shared.all():
            return fits
        # With everything shared this is the pooled fit, which has profile intervals.
        one = fit_glm(self.model, self._pooled.sample, self.options)
        return [replace(f, parameters=one.parameters, error_method=one.error_method) for f in fits]

    def _members(self, problem: "_Problem", found: Minima, shared: Collection[str]) -> list[Fit]:
        """Return each group's part of the joint maximum, with the dispersion of all groups."""
        groups = zip(self.samples, problem.likelihoods, problem.by_group(found.points), strict=True)
        maxima = [Maximum(self.model, self._pooled.basis, *group) for group in groups]
        pairs = zip(maxima, problem.factors(found), strict=True)
        solutions = [maximum.solution(factor, self.options.confidence) for maximum, factor in pairs]
        solutions = with_one_scatter(solutions, shared)
        dispersion = replace(
            Dispersion.of_all([each.dispersion for each in maxima]),
            degrees_of_freedom=solutions[0].statistics.degrees_of_freedom,
        )
        method = self.options.method or METHOD
        return [
            make_fit(each, method, glm=maximum.glm_part(dispersion), error_method=_JOINT_ERRORS)
            for each, maximum in zip(solutions, maxima, strict=True)
        ]

    @cached_property
    def _pooled(self) -> Maximum:
        """The first guess of one curve for all rows, which is a start that every sharing allows."""
        sample = PooledSamples(self.samples).together
        basis, likelihood = self.model.prepared(sample, self.options.fixed)
        return Maximum(self.model, basis, sample, likelihood, first_guess(likelihood)[0])

    def _problem(self, shared: Collection[str]) -> "_Problem":
        pooled, likelihoods = self._pooled, []
        for sample in self.samples:
            natural = self.options.fixed.get(NATURAL)
            controls = sample.response[sample.predictors[0] == 0]
            if natural is None and NATURAL not in shared and not controls.any():
                natural = 0.0  # As when the group is fitted alone.
            likelihoods.append(self.model.likelihood(sample, pooled.basis, natural))
        is_shared = np.array([name in shared for name in pooled.names])
        return _Problem(likelihoods, np.asarray(np.linalg.inv(pooled.to_parameters)), is_shared)


@dataclass(frozen=True)
class _Problem:
    """The groups' coefficients, end to end. A group that lacks a natural response keeps its place.

    Each group's own parameters are eliminated from every step, so the work grows only as the
    number of groups does.
    """

    likelihoods: Sequence[Likelihood]
    to_coefficients: Floats
    is_shared: Mask

    def solved(self, start: Floats) -> Minima:
        starts = np.tile(start, (1, len(self.likelihoods)))
        return minimize(self._at, starts, newton_steps=self._steps)

    def by_group(self, points: Floats) -> list[Floats]:
        """Return the coefficients that each group has."""
        rows = zip(points.reshape(len(self.likelihoods), -1), self.likelihoods, strict=True)
        return [row[: len(each.columns) + each.estimates_natural] for row, each in rows]

    def runs_away(self, found: Minima) -> bool:
        steps = self.by_group(found.last_steps)
        return not found.converged[0] or any(map(is_long_step, self.likelihoods, steps))

    def factors(self, found: Minima) -> list[Floats]:
        """Return each group's covariance factor, with the rows of the shared parameters first."""
        own, follows, common = self._eliminated(self._at(found.points, expected=True).information)
        count, is_shared = int(self.is_shared.sum()), self.is_shared
        factors = np.zeros((len(own), len(is_shared), len(is_shared)))
        factors[:, :count, is_shared] = of_shared = np.linalg.inv(np.linalg.cholesky(common))
        factors[:, :count, ~is_shared] = of_shared @ follows.mT
        factors[:, count:, ~is_shared] = np.linalg.inv(np.linalg.cholesky(own))
        pairs = zip(factors @ self.to_coefficients.T, self.by_group(found.points), strict=True)
        return [factor[: len(point), : len(point)] for factor, point in pairs]

    def _at(self, points: Floats, *, expected: bool = False) -> Quadratic:
        """Return the whole deviance, with the groups' information matrices one below another."""
        count, size = len(self.likelihoods), len(self.is_shared)
        deviance, scores = np.zeros(1), np.zeros((count, size))
        information = np.tile(np.eye(size), (count, 1, 1))
        for group, point in enumerate(self.by_group(points)):
            found, used = self.likelihoods[group].at(point[None], expected=expected), len(point)
            deviance += found.deviance
            scores[group, :used], information[group, :used, :used] = found.score, found.information
        return Quadratic(deviance, scores.reshape(1, -1), information.reshape(1, -1, size))

    def _eliminated(self, information: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the own parameters' information, how they follow the shared, and the shared's."""
        shared, size = self.is_shared, len(self.is_shared)
        matrices = information.reshape(-1, size, size)
        matrices = matrices + _RIDGE * matrices.max(axis=(1, 2), keepdims=True) * np.eye(size)
        matrices = self.to_coefficients.T @ matrices @ self.to_coefficients
        own, crossed = matrices[:, ~shared][..., ~shared], matrices[:, ~shared][..., shared]
        follows = -np.linalg.solve(own, crossed)
        return own, follows, (matrices[:, shared][..., shared] + crossed.mT @ follows).sum(axis=0)

    def _steps(self, score: Floats, information: Floats, _: Floats) -> tuple[Floats, Floats]:
        no_pulls = np.empty((len(score), 0))
        if not len(score):  # The last step was refused.
            return score, no_pulls
        own, follows, common = self._eliminated(information)
        shared, scores = self.is_shared, score.reshape(len(own), -1) @ self.to_coefficients
        own_scores, steps = scores[:, ~shared], np.empty_like(scores)
        pull = (scores[:, shared] + np.vecmat(own_scores, follows)).sum(axis=0)
        steps[:, shared] = of_shared = np.linalg.solve(common, pull)
        with_shared_held = np.linalg.solve(own, own_scores[..., None])[..., 0]
        steps[:, ~shared] = with_shared_held + follows @ of_shared
        return (steps @ self.to_coefficients.T).reshape(1, -1), no_pulls
