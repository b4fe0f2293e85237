"""What a result may assert. Every sentence of a summary is written from these."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan

from ..design.design import Design
from ..design.term_tests import TermTest
from ..fitting.fit import Estimate, Fit
from ..fitting.nested import FTest

WHOLE = "whole"
"""The subject of a claim that is about the whole curve, and not about one parameter."""


@dataclass(frozen=True)
class Claim:
    """A statement that was put to a test, such as "y has a trend" or "the slopes differ"."""

    kind: str
    """The kind is `trend`, `effect`, `term`, `optimum`, `saddle`, `bias`, `differs`, `pair` or
    `mechanism`."""
    subject: str
    """A parameter's name, or `WHOLE`."""
    p: float
    """The p-value, allowing for all that was tried. It is NaN where no test was possible."""
    estimate: Estimate | None = None
    """The figure that a sentence may quote. Its interval agrees with `p`."""
    test: FTest | None = None
    """The test statistic that a sentence may quote."""


@dataclass(frozen=True)
class Claims:
    """All the claims that were tested for one result. Iterating gives those that hold."""

    tested: tuple[Claim, ...] = ()
    significance: float = 0.05
    """The p-value below which a claim holds: 1 less the confidence level."""

    def __iter__(self) -> Iterator[Claim]:
        return (claim for claim in self.tested if claim.p < self.significance)

    def find(self, kind: str, subject: str = WHOLE) -> Claim | None:
        """Return the claim, whether or not it holds, or None if it does not apply."""
        wanted = kind, subject
        return next((each for each in self.tested if (each.kind, each.subject) == wanted), None)

    def holds(self, kind: str, subject: str = WHOLE) -> bool:
        """Return whether the data support the claim."""
        claim = self.find(kind, subject)
        return claim is not None and claim.p < self.significance

    def fails(self, kind: str, subject: str = WHOLE) -> bool:
        """Return whether the claim could be tested, and the data do not support it."""
        claim = self.find(kind, subject)
        return claim is not None and not (isnan(claim.p) or claim.p < self.significance)


@dataclass(frozen=True)
class Evidence:
    """What the test of a claim is given: a fit, with the standard errors that can be trusted."""

    fit: Fit
    design: Design
    term_tests: Sequence[TermTest]
    """The test of each term that has a free coefficient, under the same errors."""

    @property
    def significance(self) -> float:
        """The p-value below which a test agrees with an interval that leaves out 0."""
        return 1 - self.fit.statistics.confidence

    @property
    def leaves_no_scatter(self) -> bool:
        """Whether the fit passes through every point, although it had points to spare."""
        return self.fit.covariance.scale == 0 and self.fit.statistics.degrees_of_freedom > 0
