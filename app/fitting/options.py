"""The user's choices for a fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Options:
    """The choices that a model's solver needs. The analysis makes them from the request."""

    method: str = ""
    """The method's name, which is empty for the model's default."""
    confidence: float = 0.95
    fixed: Mapping[str, float] = field(default_factory=dict)
    degree: int = 2
    exponent: float | None = None
    variance_ratio: float | None = None
    acf: float | None = None
    start: Mapping[str, float] = field(default_factory=dict)
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    squares: bool = False
    intervals: bool = True
    """False where Wald's will do, as for a model that is only ranked."""

    def for_method(self, method: str, chosen: str) -> "Options":
        """Return the options for one of a model's methods. Only the chosen one needs intervals."""
        return self if method == chosen else replace(self, intervals=False)
