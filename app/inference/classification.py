"""How well fitted probabilities sort yes from no, and how true they are as probabilities."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np

from ..arrays import Floats
from ..fitting.fit import Fit

_LEADING_BITS = ~0xFFF
"""This mask keeps about twelve digits of a double."""


@dataclass(frozen=True)
class Confusion:
    """The outcomes, by what they were and what a cut-off calls them."""

    true_yes: float
    false_yes: float
    true_no: float
    false_no: float

    @property
    def sensitivity(self) -> float:
        return _share(self.true_yes, self.false_no)

    @property
    def specificity(self) -> float:
        return _share(self.true_no, self.false_yes)

    @property
    def positive_predictive_value(self) -> float:
        return _share(self.true_yes, self.false_yes)

    @property
    def negative_predictive_value(self) -> float:
        return _share(self.true_no, self.false_no)

    @property
    def accuracy(self) -> float:
        return _share(self.true_yes + self.true_no, self.false_yes + self.false_no)


@dataclass(frozen=True)
class _Side:
    """The fitted probabilities of the outcomes of one kind, in rising order."""

    probabilities: Floats
    running: Floats
    """The number of outcomes before each one, and then the number of all."""

    @classmethod
    def of(cls, probabilities: Floats, counts: Floats) -> "_Side":
        """Return the side that has so many outcomes in each row."""
        rows = np.flatnonzero(counts > 0)
        probabilities, counts = probabilities[rows], counts[rows]
        if counts.max(initial=1) == 1:  # Sorting values alone is several times as fast.
            return cls(np.sort(probabilities), np.arange(len(counts) + 1.0))
        order = np.argsort(probabilities)
        return cls(probabilities[order], np.append(0, counts[order].cumsum()))

    @property
    def total(self) -> float:
        return float(self.running[-1])

    def below(self, cutoffs: Floats | float) -> Floats:
        """Return the number of outcomes whose probability is below each cut-off."""
        return np.asarray(self.running[np.searchsorted(self.probabilities, cutoffs)])


@dataclass(frozen=True)
class Classifier:
    """A binomial fit, used to call an outcome yes where its probability reaches a cut-off."""

    yes: _Side
    no: _Side

    @classmethod
    def of(cls, fit: Fit) -> "Classifier":
        """Return the classifier of a fit to single outcomes, or to counts out of totals."""
        trials = fit.sample.prior_weights
        events = np.rint(fit.sample.response * trials)
        # Rows with the same predictors must tie, though rounding may differ between blocks of rows.
        fitted = (fit.fitted.view(np.int64) & _LEADING_BITS).view(np.float64)
        return cls(_Side.of(fitted, events), _Side.of(fitted, trials - events))

    @cached_property
    def area(self) -> float:
        """The area under the ROC curve: the chance that a yes is ranked above a no."""
        yes, no = self.yes, self.no
        beaten = no.below(yes.probabilities) + no.below(np.nextafter(yes.probabilities, 2))
        pairs = yes.total * no.total
        return float(np.diff(yes.running) @ beaten / 2 / pairs) if pairs else nan

    def roc_curve(self, most_points: int) -> tuple[Floats, Floats]:
        """Return 1 − specificity and the sensitivity, as the cut-off falls from above all rows."""
        sides = self.no, self.yes
        some = [side.probabilities[:: len(side.probabilities) // most_points + 1] for side in sides]
        cutoffs = np.unique(np.concatenate([[0, 2], *some]))[::-1]
        false_rates, true_rates = (1 - side.below(cutoffs) / side.total for side in sides)
        return false_rates, true_rates

    def at(self, cutoff: float) -> Confusion:
        """Return how many calls of each kind are right and wrong at this cut-off."""
        false_no, true_no = float(self.yes.below(cutoff)), float(self.no.below(cutoff))
        return Confusion(self.yes.total - false_no, self.no.total - true_no, true_no, false_no)


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part + rest else nan
