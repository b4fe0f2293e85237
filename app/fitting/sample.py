"""The rows that a model is fitted to."""

from dataclasses import dataclass

from ..arrays import Floats, Integers
from .weighting import Weighting


@dataclass(frozen=True)
class Sample:
    """Finite values only, with no magnitude above 1e150."""

    predictors: tuple[Floats, ...]
    response: Floats
    rows: Integers
    """The data row of each value, from 1. Replicates share theirs."""
    predictor_fields: tuple[str, ...] = ("x",)
    """The form field of each predictor, which also names it in messages."""
    response_field: str = "y"
    weighting: Weighting | None = None
    x_errors: Floats | None = None

    @property
    def size(self) -> int:
        return len(self.response)

    @property
    def weights(self) -> Floats | None:
        return self.weighting.weights if self.weighting else None

    @property
    def has_absolute_errors(self) -> bool:
        return self.weighting is not None and self.weighting.absolute
