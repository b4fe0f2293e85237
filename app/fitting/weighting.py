"""Weights for the squared residuals, from a rule or from error bars."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError, named_rows

RULES = ("1/x", "1/x2", "1/y", "1/y2")


@dataclass(frozen=True)
class Weighting:
    weights: Floats
    """Scaled to a mean of 1, so that sums of squares keep the response's units."""
    mean: float
    """The mean of the weights before that scaling."""
    rule: str = ""
    """As the user chose it, such as "1/x2". Empty for error bars."""
    of_response: bool = False
    """Whether the rule divides by the response, and not by the predictor."""
    errors: Floats | None = None
    absolute: bool = False

    @cached_property
    def log_sum(self) -> float:
        return float(np.log(self.weights).sum())

    @cached_property
    def is_even(self) -> bool:
        """As with one error bar for all rows, which weights none above another."""
        return bool(self.weights.min() == self.weights.max())


def weight_by_rule(rule: str, base: Floats, rows: Integers, *, of_response: bool) -> Weighting:
    raw = rule_weights(rule, base)
    unusable = rows[np.isnan(raw)]
    if unusable.size:
        need = "other than 0" if rule.endswith("2") else "above 0"
        raise InputError(
            "weights",
            f"The weight {rule} needs {rule[2]} {need}, which rules out {named_rows(unusable)}. "
            "Exclude that, or choose other weights.",
        )
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, rule, of_response)


def weight_by_errors(errors: Floats, rows: Integers, field: str, *, absolute: bool) -> Weighting:
    raw = np.where(errors > 0, rule_weights("1/y2", errors), np.nan)
    unusable = rows[np.isnan(raw)]
    if unusable.size:
        raise InputError(
            field,
            f"An uncertainty must be above 0, which rules out {named_rows(unusable)}. "
            "Correct or exclude that. An uncertainty in percent is 0 where the value is.",
        )
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, errors=errors, absolute=absolute)


def rule_weights(rule: str, base: Floats) -> Floats:
    """Unscaled; NaN where the rule gives none."""
    with np.errstate(all="ignore"):
        raw = 1 / (base * base if rule.endswith("2") else base)
    return np.where((raw > 0) & (raw < 1e300), raw, np.nan)
