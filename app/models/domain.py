"""The values of a predictor for which a model means something."""

import re
from dataclasses import dataclass
from math import inf, nextafter

import numpy as np

from ..arrays import Mask
from ..fitting.sample import Sample
from ..messages import InputError, Remedy, named_rows

ABOVE_ZERO = nextafter(0, 1)
BELOW_ONE = nextafter(1, 0)
_LIQUID_NITROGEN, _WARMEST_AT_LEAST = 77, 200
"""Rates are seldom measured below the first in kelvins, or only below the second."""
_MOST_SPANS = 200
"""A decay that is traced back over this many times the range of its data overflows."""
_FROM_CELSIUS = [Remedy("Convert °C to kelvins", {"x_transform": "x + 273.15"})]
_FAHRENHEIT = re.compile(r"(?i:fahrenheit|deg[\s._]?f\b)|℉|F\b")
_DEGREES = re.compile(r"(?i:celsius|fahrenheit|deg[\s._]?[cf]\b)|[℃℉]|[°º] ?[CF]|[(\[/_] ?[CF]\b")


@dataclass(frozen=True)
class Domain:
    """The range that every predictor of a model must lie in."""

    need: str
    """The start of a sentence, such as "A dose must be 0 or more"."""
    low: float = 0.0
    high: float = inf
    remedy: str = ""

    def check(self, sample: Sample) -> None:
        """Refuse the rows that lie outside the range."""
        for field, column in zip(sample.predictor_fields, sample.predictors, strict=True):
            outside = (column < self.low) | (column > self.high)
            refuse_rows(sample, outside, field, self.need, self.remedy)

    def check_label(self, field: str, label: str) -> None:
        """Refuse a column whose heading or unit shows a fault that its values cannot."""


@dataclass(frozen=True)
class Kelvins(Domain):
    """Absolute temperatures. Degrees Celsius would fit about as well, and give a wrong energy."""

    need: str = "A temperature must be in kelvins, and so above 0"
    low: float = ABOVE_ZERO
    remedy: str = "For degrees Celsius, transform x by x + 273.15."

    def check(self, sample: Sample) -> None:
        super().check(sample)
        x = sample.predictors[0]
        if x.size and (x.min() < _LIQUID_NITROGEN or x.max() <= _WARMEST_AT_LEAST):
            raise InputError(
                sample.predictor_fields[0],
                f"Temperatures must be in kelvins, and these run from {x.min():g} to {x.max():g}. "
                f"{self.remedy} If they really are that cold, use the Arrhenius preset of the "
                "formula calculator.",
                _FROM_CELSIUS,
            )

    def check_label(self, field: str, label: str) -> None:
        if _DEGREES.search(label):
            message = f"Temperatures must be in kelvins, and this column is “{label.strip()[:40]}”."
            raise InputError(
                field,
                f"{message} {self.remedy}",
                () if _FAHRENHEIT.search(label) else _FROM_CELSIUS,
            )


@dataclass(frozen=True)
class NearZero(Domain):
    """Times that start near 0, for a decay whose size is given at time 0."""

    need: str = "Time must be counted from near the data"
    low: float = -inf

    def check(self, sample: Sample) -> None:
        x = sample.predictors[0]
        if x.size and abs(first := x.min()) > _MOST_SPANS * np.ptp(x) > 0:
            raise InputError(
                sample.predictor_fields[0],
                f"{self.need}, since the model gives its size at time 0. Transform x by "
                f"x {'-' if first > 0 else '+'} {abs(first):.15g}.",
            )


CONCENTRATIONS = Domain("A concentration must be 0 or more")
TIMES = Domain("Time is counted from the start, so it must be 0 or more")


def refuse_rows(sample: Sample, unusable: Mask, field: str, need: str, remedy: str = "") -> None:
    """Raise a refusal that names the unusable rows, if there are any."""
    if unusable.any():
        message = f"{need}, which rules out {named_rows(sample.rows[unusable])}. {remedy}"
        raise InputError(field, message.rstrip())
