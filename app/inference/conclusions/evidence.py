"""What the test of a claim is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...design.design import Design
from ...design.term_tests import TermTest
from ...fitting.fit import Fit


@dataclass(frozen=True)
class Evidence:
    """One fit, with the standard errors that its checks found could be trusted."""

    fit: Fit
    design: Design
    term_tests: Sequence[TermTest]
    """One for each of the design's terms that has a free coefficient, under the same errors."""

    @property
    def significance(self) -> float:
        """The p-value below which a test agrees with an interval that leaves out 0."""
        return 1 - self.fit.statistics.confidence

    @property
    def leaves_no_scatter(self) -> bool:
        """Whether the fit passes through every point, although it had points to spare."""
        return self.fit.covariance.scale == 0 and self.fit.statistics.degrees_of_freedom > 0
