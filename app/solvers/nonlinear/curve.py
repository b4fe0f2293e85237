"""What the solver is told about a curve."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import inf

from ...formula.expression import Expression

POSITIVE = (0.0, inf)
UNBOUNDED = (-inf, inf)


@dataclass(frozen=True)
class Effort:
    draws: int
    """Candidates screened for each nonlinear parameter."""
    starts: int
    """How many of those are descended from."""
    patience: int
    """Rounds of redrawing that may pass without gain."""


QUICK = Effort(draws=80, starts=3, patience=0)
THOROUGH = Effort(draws=400, starts=48, patience=4)


@dataclass(frozen=True)
class Order:
    """Of two sets of values that give one curve, the one with `greater` above `lesser`.

    The other set has those two exchanged, each pair in `swap` too, and `negate` changed in sign.
    """

    greater: str
    lesser: str
    swap: tuple[tuple[str, str], ...] = ()
    negate: tuple[str, ...] = ()

    def holds(self, values: Mapping[str, float]) -> bool:
        return values[self.greater] >= values[self.lesser]

    def mirrored(self, values: Mapping[str, float]) -> dict[str, float]:
        other = {**values, **{name: -values[name] for name in self.negate}}
        for first, second in ((self.greater, self.lesser), *self.swap):
            other[first], other[second] = other[second], other[first]
        return other


@dataclass(frozen=True)
class Curve:
    expression: Expression
    names: tuple[str, ...]
    """The parameters, in the order to report them."""
    advice: str = "Measure over a wider range of x, or fix a parameter that you know."
    """What to do when the data do not bound a parameter."""
    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The model's own. The user's narrow them further."""
    order: Order | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """What messages call a parameter, where that is not its name."""
    effort: Effort = QUICK

    def label(self, name: str) -> str:
        return self.labels.get(name, name)
