"""Weights for the squared residuals, from a rule or from error bars."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Integers, Points
from ..messages import InputError, listing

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

    def of_new_observation(self, data: Points, points: Points, response: Floats) -> Floats:
        """The weight of a reading at each point; NaN where the rule gives none."""
        if self.errors is not None:
            return _interpolated(self.errors, data, points) ** -2 / self.mean
        base = response if self.of_response else points[0]
        return _by_rule(self.rule, base) / self.mean


def weight_by_rule(rule: str, base: Floats, rows: Integers, *, of_response: bool) -> Weighting:
    raw = _by_rule(rule, base)
    unusable = rows[np.isnan(raw)]
    if unusable.size:
        need = "other than 0" if rule.endswith("2") else "above 0"
        raise InputError(
            "weights",
            f"The weight {rule} needs {rule[2]} {need}, which rules out {_rows(unusable)}. "
            "Exclude that, or choose other weights.",
        )
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, rule, of_response)


def weight_by_errors(errors: Floats, rows: Integers, field: str, *, absolute: bool) -> Weighting:
    raw = np.where(errors > 0, _by_rule("1/y2", errors), np.nan)
    unusable = rows[np.isnan(raw)]
    if unusable.size:
        raise InputError(
            field,
            f"An uncertainty must be above 0, which rules out {_rows(unusable)}. "
            "Correct or exclude that.",
        )
    mean = float(raw.mean())
    return Weighting(raw / mean, mean, errors=errors, absolute=absolute)


def _by_rule(rule: str, base: Floats) -> Floats:
    with np.errstate(all="ignore"):
        raw = 1 / (base * base if rule.endswith("2") else base)
    return np.where((raw > 0) & (raw < 1e300), raw, np.nan)


def _interpolated(errors: Floats, data: Points, points: Points) -> Floats:
    """Error bars between the rows; with several predictors, that of the nearest row."""
    if len(data) == 1:
        places, place_of_row = np.unique(data[0], return_inverse=True)
        means = np.bincount(place_of_row, errors) / np.bincount(place_of_row)
        return np.asarray(np.interp(points[0], places, means))
    spans = [np.ptp(column) or 1.0 for column in data]
    nearest = [
        np.argmin(sum(((c - v) / s) ** 2 for c, v, s in zip(data, point, spans, strict=True)))
        for point in zip(*points, strict=True)
    ]
    return errors[np.array(nearest, dtype=np.int64)]


def _rows(rows: Integers) -> str:
    return f"row{'s' if rows.size > 1 else ''} {listing(rows.tolist())}"
