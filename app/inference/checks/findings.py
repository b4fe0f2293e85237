"""What a check is given, and what it may find."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import inf, log

from ...fitting.fit import Fit
from ...messages import Note, Remedy
from ...reading import Dataset
from ..significance import Bounds
from ..standard_errors import Estimator


@dataclass(frozen=True)
class Setting:
    """The user's names for things, and the choices that are open to them."""

    dataset: Dataset
    predictor_names: Sequence[str]
    response_name: str
    label: Callable[[str], str]
    """Of a parameter."""
    bounds: Bounds
    takes: Collection[str]
    """The fields that this calculator and method honour."""
    excluded: str = ""

    def remedies(self, label: str, **fields: str) -> tuple[Remedy, ...]:
        """One, or none where it would be refused."""
        return (Remedy(label, fields),) if all(name in self.takes for name in fields) else ()


@dataclass(frozen=True)
class Finding:
    note: Note
    evidence: float
    """The log of how much more likely it makes the residuals. Rival findings compare by this."""
    estimator: Estimator | None = None
    """That which stays sound in spite of it."""
    allowed_for_by: tuple[Estimator, ...] = ()
    is_unmistakable: bool = False


@dataclass(frozen=True)
class SoundErrors:
    """The same values as the usual fit, with errors that allow for what a check found."""

    code: str
    """Of the note that tells of it."""
    label: str
    fit: Fit

    @property
    def estimator(self) -> str:
        return self.fit.covariance.estimator


def evidence_of(share: float, terms: int, degrees_of_freedom: int) -> float:
    """For further terms that remove this share of SSE, if their sizes are normal at random."""
    if share >= 1:
        return inf
    f = max(share / terms / (1 - share) * (degrees_of_freedom - terms), 1)
    return -(terms * log(f) + degrees_of_freedom * log(1 - share + share / f)) / 2
