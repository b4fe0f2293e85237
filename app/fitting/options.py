"""The user's choices for a fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Options:
    method: str = ""
    """Empty for the model's default."""
    confidence: float = 0.95
    fixed: Mapping[str, float] = field(default_factory=dict)
    degree: int = 2
    interactions: bool = False
    exponent: float | None = None
    variance_ratio: float | None = None
    acf: float | None = None
    formula: str = ""
    start: str = ""
