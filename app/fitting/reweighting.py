"""Weights from the fitted values: refit and reweight until the two agree.

Weights from the observed y give the low readings the most say, and so pull a fit low. The fitted
values have no such link to a row's own error.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..messages import InputError
from .fit import Fit
from .refusals import Fault, attempt
from .sample import Sample
from .weighting import weight_by_rule

FitEach = Callable[[Sequence[Sample]], Sequence[Fit | InputError]]

_PATIENCE = 6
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


@dataclass
class _Iteration:
    """One sample's progress towards weights that agree with its fit."""

    sample: Sample
    logs: Floats
    """The logarithms of the values that the sample's weights were made from."""
    last_step: Floats
    step_share: float = 1.0
    has_settled: bool = False
    change_to_beat: float = np.inf
    idle_rounds: int = 0

    def advance(self, fit: Fit) -> None:
        """Move the weights towards those of this fit, or refuse if they are getting no nearer."""
        sizes = np.abs(fit.fitted)
        if not sizes.all():
            _weighted_by(self.sample, fit.fitted)  # which refuses those rows
        step = np.log(sizes) - self.logs
        change, last_change = np.abs(step).max(), np.abs(self.last_step).max()
        is_stalled = self.has_settled or 0 < last_change <= change
        self.has_settled = change < (_SEARCH_NOISE if is_stalled else _SETTLED)
        if self.has_settled:
            self.sample, self.logs = _weighted_by(self.sample, fit.fitted), np.log(sizes)
            return
        if change < self.change_to_beat / _GAIN:
            self.change_to_beat, self.idle_rounds = change, 0
        elif (idle_rounds := self.idle_rounds + 1) < _PATIENCE:
            self.idle_rounds = idle_rounds
        else:
            raise InputError(Fault.WEIGHTS, _UNSETTLED)
        # A low value can swing to and fro, as its weight draws the fit to it and lets it go again.
        if step @ self.last_step < 0 and change > last_change / 2:
            self.step_share /= 2
        self.logs, self.last_step = self.logs + self.step_share * step, step
        self.sample = _weighted_by(self.sample, np.exp(self.logs))


def settle_weights(
    fit_each: FitEach, samples: Sequence[Sample], *, are_joined: bool = False
) -> list[Sample | InputError]:
    """Return each sample with the weights that its own fitted values give, or else a refusal.

    `fit_each` fits samples with the weights that they hold. If they `are_joined` in one fit, it
    is given all of them in every round, and a refusal of any one is raised.
    """
    iterations = dict(enumerate(map(_begun, samples)))
    outcomes: dict[int, Sample | InputError] = {}
    while len(outcomes) < len(samples):
        if are_joined:
            outcomes.clear()
        iterations = {index: each for index, each in iterations.items() if index not in outcomes}
        fits = fit_each([each.sample for each in iterations.values()])
        for (index, iteration), fit in zip(iterations.items(), fits, strict=True):
            refusal = fit if isinstance(fit, InputError) else attempt(iteration.advance, fit)
            if refusal and are_joined:
                raise refusal
            if refusal or iteration.has_settled:
                outcomes[index] = refusal or iteration.sample
    return [outcomes[index] for index in range(len(samples))]


def _begun(sample: Sample) -> _Iteration:
    assert sample.weighting
    weighting = sample.weighting
    logs = np.log(weighting.weights * weighting.mean) / -weighting.power
    held = replace(sample, weighting=replace(weighting, is_provisional=False))
    return _Iteration(held, logs, np.zeros(sample.size))


def _weighted_by(sample: Sample, fitted: Floats) -> Sample:
    assert sample.weighting
    weighting = weight_by_rule(sample.weighting.rule, fitted, sample.rows, of_response=True)
    return replace(sample, weighting=weighting)
