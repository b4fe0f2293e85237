"""A potency that lies beyond the doses is known only as a limit."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ...fitting.fit import Estimate, Fit

POTENCY = "ec50"
"""The name of the dose for half the effect, in every model that has one."""
_LOG_POTENCY = "log_ec50"
"""A model with this parameter takes the logarithms of the doses as x."""


@dataclass(frozen=True)
class PotencyLimit:
    """A limit in place of a potency, such as "above 30", where 30 is the highest dose."""

    side: Literal["above", "below"]
    dose: float


@np.errstate(all="ignore")
def potency_limit(fit: Fit, estimates: Iterable[Estimate]) -> PotencyLimit | None:
    """Return the dose that the fitted potency lies beyond, or None if it is among the doses."""
    potency = next((each for each in estimates if each.name == POTENCY and not each.fixed), None)
    if potency is None:
        return None
    x = fit.sample.predictors[0]
    doses = 10.0**x if _LOG_POTENCY in fit.values else x
    highest, lowest = float(doses.max()), float(doses.min(where=doses > 0, initial=np.inf))
    if potency.value > highest:
        return PotencyLimit("above", highest)
    return PotencyLimit("below", lowest) if potency.value < lowest else None
