"""Weights for the squared residuals, from a rule or from error bars."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from ..messages import InputError, named_rows
from .refusals import Fault

FITTED_RULES = ("1/fit", "1/fit2")
"""The rules whose weights follow from the fitted values, and so are found by `reweighting`."""

_LEAST_START = 0.01
"""The share of the median size of y that a smaller one counts as, in the first weights."""


@dataclass(frozen=True)
class Weighting:
    """The weight of each row's squared residual, and where the weights came from."""

    weights: Floats
    """Scaled to a mean of 1, so that sums of squares keep the response's units."""
    mean: float
    """The mean of the weights before that scaling."""
    rule: str = ""
    """The rule as the user chose it, such as "1/x2". It is empty for error bars."""
    of_response: bool = False
    """Whether the rule divides by the response or its fitted value, and not by the predictor."""
    errors: Floats | None = None
    absolute: bool = False
    """Whether the error bars are taken as given, and not scaled to the scatter."""
    is_provisional: bool = False
    """Whether these weights only stand in for those of a fit that has yet to be made."""

    @property
    def power(self) -> int:
        """The power of its base that a rule divides by."""
        return 2 if self.rule.endswith("2") else 1

    @cached_property
    def log_sum(self) -> float:
        return float(np.log(self.weights).sum())

    @cached_property
    def is_even(self) -> bool:
        """Whether all rows have one weight, as they do with one error bar for all."""
        return bool(self.weights.min() == self.weights.max())


def weight_by_rule(rule: str, base: Floats, rows: Integers, *, of_response: bool) -> Weighting:
    """Return the weights that the rule gives to `base`, or refuse the rows that have none."""
    raw = rule_weights(rule, base)
    unusable = rows[np.isnan(raw)]
    if unusable.size:
        what = "fitted values" if rule in FITTED_RULES else rule[2]
        need = "other than 0" if rule.endswith("2") else "above 0"
        raise InputError(
            Fault.WEIGHTS,
            f"The weight {rule} needs {what} {need}, which rules out {named_rows(unusable)}. "
            "Exclude that, or choose other weights.",
        )
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, rule, of_response)


def provisional_weights(rule: str, response: Floats) -> Weighting:
    """Return the weights to start from under one of the `FITTED_RULES`: those of the observed y."""
    sizes = np.abs(response)
    least = _LEAST_START * (np.median(sizes) or sizes.max() or 1)
    raw = np.nan_to_num(rule_weights(rule, np.maximum(sizes, least)), nan=1)
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, rule, of_response=True, is_provisional=True)


def weight_by_errors(errors: Floats, rows: Integers, field: str, *, absolute: bool) -> Weighting:
    """Return the weights 1/error², or refuse the rows whose error bar is not above 0."""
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
    """Return the rule's weights before any scaling, with NaN where it gives none."""
    with np.errstate(all="ignore"):
        raw = 1 / (base * base if rule.endswith("2") else base)
    return np.where((raw > 0) & (raw < 1e300), raw, np.nan)
