"""Weights from the fitted values: refit and reweight until the two agree.

Weights from the observed y give the low readings the most say, and so pull a fit low. The fitted
values have no such link to a row's own error.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..messages import InputError
from .fit import Fit
from .refusals import Fault, attempt
from .sample import Sample
from .weighting import weight_by_rule

FitEach = Callable[[Sequence[Sample]], Sequence[Fit | InputError]]

_PATIENCE = 10
"""The rounds that may pass without a `_GAIN`. A single round usually gains a digit."""
_GAIN = 4
"""The factor by which the change in the weights must shrink, to count as progress."""
_SETTLED = 1e-10
"""The change in the logarithm of any fitted value below which no printed digit would move."""
_SEARCH_NOISE = 1e-4
"""A search along a flat valley repeats its fitted values only to about this share."""
_UNSETTLED = (
    "Weights from the fitted values do not settle, as happens where the fit comes near 0. "
    "Exclude the rows there, or choose other weights."
)


class _Iteration:
    """The progress of samples that are fitted as one, towards weights that agree with their fit."""

    def __init__(self, samples: Sequence[Sample]) -> None:
        self.samples = [*map(_with_weights_held, samples)]
        self.logs = np.concatenate([*map(_logs_behind_weights, samples)])
        self.last_step = np.zeros_like(self.logs)
        self.step_share = 1.0
        self.has_settled = False
        self.change_to_beat = np.inf
        self.idle_rounds = 0

    def advance(self, *fits: Fit) -> None:
        """Move the weights towards those of these fits, or refuse if they are getting no nearer."""
        sizes = np.abs(np.concatenate([fit.fitted for fit in fits]))
        if not sizes.all():
            self._weight_by(sizes)  # which refuses those rows
        step = np.log(sizes) - self.logs
        change = np.abs(step).max()
        if change < self.change_to_beat / _GAIN:
            self.change_to_beat, self.idle_rounds = change, 0
        else:
            self.idle_rounds += 1
        is_stalled = self.idle_rounds >= _PATIENCE
        self.has_settled = change < (_SEARCH_NOISE if is_stalled else _SETTLED)
        if self.has_settled:
            self._weight_by(sizes)
            return
        if is_stalled:
            raise InputError(Fault.WEIGHTS, _UNSETTLED)
        # A low value can swing to and fro, as its weight draws the fit to it and lets it go again.
        # The secant through the last two steps gives the share of a step that ends the swing.
        turn = self.last_step - step
        closed = self.last_step @ turn
        self.step_share = min(1.0, self.step_share * closed / (turn @ turn)) if closed > 0 else 1.0
        self.logs, self.last_step = self.logs + self.step_share * step, step
        self._weight_by(np.exp(self.logs))

    def _weight_by(self, fitted: Floats) -> None:
        ends = np.cumsum([sample.size for sample in self.samples])
        self.samples = [*map(_weighted_by, self.samples, np.split(fitted, ends[:-1]))]


def settle_weights(fit_each: FitEach, samples: Sequence[Sample]) -> list[Sample | InputError]:
    """Return each sample with the weights that its own fitted values give, or else a refusal.

    `fit_each` fits samples with the weights that they hold.
    """
    iterations = {index: _Iteration([sample]) for index, sample in enumerate(samples)}
    outcomes: dict[int, Sample | InputError] = {}
    while iterations:
        fits = fit_each([each.samples[0] for each in iterations.values()])
        for (index, iteration), fit in zip(iterations.items(), fits, strict=True):
            refusal = fit if isinstance(fit, InputError) else attempt(iteration.advance, fit)
            if refusal or iteration.has_settled:
                outcomes[index] = refusal or iteration.samples[0]
        iterations = {index: each for index, each in iterations.items() if index not in outcomes}
    return [outcomes[index] for index in range(len(samples))]


def settle_joint_weights(
    fit_together: Callable[[Sequence[Sample]], Sequence[Fit]], samples: Sequence[Sample]
) -> list[Sample]:
    """Return the samples with the weights that their joint fit gives, or raise a refusal.

    Progress is judged over all the rows, since a shared parameter moves every group at once.
    """
    iteration = _Iteration(samples)
    while not iteration.has_settled:
        iteration.advance(*fit_together(iteration.samples))
    return iteration.samples


def _with_weights_held(sample: Sample) -> Sample:
    assert sample.weighting
    return replace(sample, weighting=replace(sample.weighting, is_provisional=False))


def _logs_behind_weights(sample: Sample) -> Floats:
    """Return the logarithms of the values that the sample's weights were made from."""
    assert sample.weighting
    return np.log(sample.weighting.weights * sample.weighting.mean) / -sample.weighting.power


def _weighted_by(sample: Sample, fitted: Floats) -> Sample:
    assert sample.weighting
    weighting = weight_by_rule(sample.weighting.rule, fitted, sample.rows, of_response=True)
    return replace(sample, weighting=weighting)
