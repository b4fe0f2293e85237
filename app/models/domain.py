"""The values of a predictor for which a model means something."""

from dataclasses import dataclass
from math import inf, nextafter

from ..arrays import Mask
from ..fitting.sample import Sample
from ..messages import InputError, named_rows

ABOVE_ZERO = nextafter(0, 1)
BELOW_ONE = nextafter(1, 0)


@dataclass(frozen=True)
class Domain:
    need: str
    """The start of a sentence, such as "A dose must be 0 or more"."""
    low: float = 0.0
    high: float = inf
    remedy: str = ""

    def check(self, sample: Sample) -> None:
        for field, column in zip(sample.predictor_fields, sample.predictors, strict=True):
            outside = (column < self.low) | (column > self.high)
            refuse_rows(sample, outside, field, self.need, self.remedy)


@dataclass(frozen=True)
class Kelvins(Domain):
    """Degrees Celsius would fit about as well, and give a wrong energy."""

    need: str = "A temperature must be in kelvins, and so above 0"
    low: float = ABOVE_ZERO
    remedy: str = "For degrees Celsius, transform x by x + 273.15."
    warmest_above: float = 200.0

    def check(self, sample: Sample) -> None:
        super().check(sample)
        if sample.size and (warmest := sample.predictors[0].max()) <= self.warmest_above:
            raise InputError(
                sample.predictor_fields[0],
                f"Temperatures must be in kelvins, and these go no higher than {warmest:g}. "
                f"{self.remedy} If they really are that cold, use the Arrhenius preset of the "
                "formula calculator.",
            )


CONCENTRATIONS = Domain("A concentration must be 0 or more")
TIMES = Domain("Time is counted from the start, so it must be 0 or more")


def refuse_rows(sample: Sample, unusable: Mask, field: str, need: str, remedy: str = "") -> None:
    if unusable.any():
        message = f"{need}, which rules out {named_rows(sample.rows[unusable])}. {remedy}"
        raise InputError(field, message.rstrip())
