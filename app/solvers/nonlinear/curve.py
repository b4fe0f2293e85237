"""What the solver is told about a curve."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from ...fitting.solution import POSITIVE as POSITIVE
from ...fitting.solution import UNBOUNDED as UNBOUNDED
from ...formula.expression import Expression


@dataclass(frozen=True)
class Effort:
    """How hard to search. The first four figures are for each nonlinear parameter."""

    draws: int
    """How many candidates are screened."""
    first_starts: int
    """How many of those are descended from."""
    starts: int
    """How many are descended from in a round of redrawing."""
    patience: float
    """How many rounds may pass without gain."""
    depth: float
    """How far down the order of the candidates the starts reach."""
    majority: float
    """The share of the first starts that must come to one minimum, for the search to end there."""
    gain: float
    """The share of the SSE that a round must save, to count as a gain."""
    rounds: int
    steps: int
    """The most steps of the last descent. The leaders of a round take a sixth as many."""
    is_unknown_formula: bool
    """Whether the user typed it, so that it may hide a faint term or have equal minima."""


# These figures were tuned on the seeded problems of benchmarks/library.py and accuracy.py.
QUICK = Effort(
    draws=80,
    first_starts=2,
    starts=6,
    patience=0.35,
    depth=0.1,
    majority=0.7,
    gain=0.1,
    rounds=4,
    steps=90,
    is_unknown_formula=False,
)
THOROUGH = Effort(
    draws=300,
    first_starts=12,
    starts=16,
    patience=1,
    depth=0.5,
    majority=0.5,
    gain=0.001,
    rounds=25,
    steps=300,
    is_unknown_formula=True,
)
FROM_START = replace(QUICK, draws=1)
"""No search at all, for a caller whose starting values are known to be near the minimum."""


@dataclass(frozen=True)
class Order:
    """The choice between two sets of values that give one curve: `greater` above `lesser`.

    The other set has those two exchanged, each pair in `swap` too, and `negate` changed in sign.
    """

    greater: str
    lesser: str
    swap: tuple[tuple[str, str], ...] = ()
    negate: tuple[str, ...] = ()

    @property
    def names(self) -> set[str]:
        """The parameters that differ between the two sets."""
        return {self.greater, self.lesser, *self.negate}.union(*self.swap)

    def holds(self, values: Mapping[str, float]) -> bool:
        """Return whether these values are the set that is in order."""
        return values[self.greater] >= values[self.lesser]

    def mirrored(self, values: Mapping[str, float]) -> dict[str, float]:
        """Return the other set of values that gives the same curve."""
        other = {**values, **{name: -values[name] for name in self.negate}}
        for first, second in ((self.greater, self.lesser), *self.swap):
            other[first], other[second] = other[second], other[first]
        return other


@dataclass(frozen=True)
class Curve:
    """A formula to fit, with what is known of its parameters."""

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
        """Return what messages call a parameter."""
        return self.labels.get(name, name)
