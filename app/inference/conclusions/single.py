"""Put one fit to every test that applies to it."""

from collections.abc import Callable, Iterable

import numpy as np

from ..claims import Claim, Claims
from .effect import effect_claims
from .evidence import Evidence
from .lines import bias_claims, trend_claims
from .optimum import optimum_claims

_TESTS: tuple[Callable[[Evidence], Iterable[Claim]], ...] = (
    trend_claims,
    bias_claims,
    effect_claims,
    optimum_claims,
)
"""A new kind of claim is one more function here. Each yields nothing where it does not apply."""


@np.errstate(all="ignore")
def claims_of(evidence: Evidence) -> Claims:
    """Return every claim that was tested, whether or not it holds."""
    tested = tuple(claim for test in _TESTS for claim in test(evidence))
    return Claims(tested, evidence.significance)
