"""What a check is given, and what it may find."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf, log

from scipy import special

from ...fitting.fit import Fit
from ...messages import Note, Remedy
from ...reading import Dataset
from ..significance import Bounds, with_sound_tests
from ..standard_errors import Allowance, Errors, Estimator, restated

SMOOTH_SHARE = 0.8
"""Residuals that are this much a slow wave come from a curve of the wrong shape."""
UNMISTAKABLE_SHARE = 0.97
"""A fault that holds this much of SSE cannot be blamed on a transform of the data."""


@dataclass(frozen=True)
class CheckContext:
    """The user's names for things, and the choices that are open to them."""

    dataset: Dataset
    predictor_names: Sequence[str]
    response_name: str
    bounds: Bounds
    takes: Collection[str]
    """The fields that this calculator and method honour."""
    excluded: str = ""

    def remedies(self, label: str, **fields: str) -> tuple[Remedy, ...]:
        """Return one remedy that sets these fields, or none if they would be refused."""
        return (Remedy(label, fields),) if all(name in self.takes for name in fields) else ()


@dataclass(frozen=True)
class Finding:
    """A pattern in the residuals."""

    note: Note
    evidence: float
    """The log of how much more likely it makes the residuals. Rival findings compare by this."""
    estimator: Estimator | None = None
    """The standard errors that stay sound in spite of it, if any do."""
    allowed_for_by: tuple[Estimator, ...] = ()
    """A fit that has any of these standard errors needs no warning of it."""
    is_unmistakable: bool = False


@dataclass(frozen=True)
class SoundErrors:
    """The same values as the usual fit, with errors that allow for what a check found."""

    code: str
    """The code of the note that tells of it."""
    fit: Fit

    @classmethod
    def scaled(
        cls, code: str, fit: Fit, errors: Errors, allowance: Allowance, bounds: Bounds
    ) -> "SoundErrors":
        """Return the fit with these errors, and with only the tests that agree with them."""
        return cls(code, with_sound_tests(restated(fit, errors, allowance, bounds), bounds))

    @property
    def estimator(self) -> str:
        return self.fit.covariance.estimator

    @property
    def label(self) -> str:
        """What the errors allow for, such as "allowing for unequal scatter"."""
        return self.fit.covariance.allowance


@dataclass(frozen=True)
class Verdict:
    """The warnings on a fit, and the errors to trust if its own mislead."""

    notes: tuple[Note, ...] = ()
    sound: SoundErrors | None = None


@lru_cache(maxsize=256)
def significant_share(degrees_of_freedom: int, level: float) -> float:
    """Return the part of SSE that one more parameter must remove to pass a two-sided t test."""
    others = degrees_of_freedom - 1
    t = float(special.stdtrit(others, level / 2))
    return t * t / (t * t + others)


def evidence_of(share: float, terms: float, degrees_of_freedom: int) -> float:
    """Return the log likelihood ratio for further terms that remove this share of SSE.

    Their coefficients are taken to be drawn from a normal distribution of the likeliest width.
    """
    if share >= 1:
        return inf
    f = max(share / terms / (1 - share) * (degrees_of_freedom - terms), 1)
    return -(terms * log(f) + degrees_of_freedom * log(1 - share + share / f)) / 2
