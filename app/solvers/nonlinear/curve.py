"""What the solver is told about a curve: its formula, its bounds and how hard to search."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from math import inf

from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.solution import UNBOUNDED
from ...formula.expression import Expression
from ...messages import InputError, listing

Bounds = Mapping[str, tuple[float, float]]
MOST_NAMED = 20
"""A message lists up to this many parameters, which is all that a typed formula may have."""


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
    bounds: Bounds = field(default_factory=dict)
    """The model's own. The user's narrow them further."""
    order: Order | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    """What messages call a parameter, where that is not its name."""
    effort: Effort = QUICK

    def label(self, name: str) -> str:
        """Return what messages call a parameter."""
        return self.labels.get(name, name)


def stated_bounds(curve: Curve, options: Options) -> Bounds:
    """Return the bounds of every parameter: the model's, narrowed by the user's.

    Bounds that leave no room, or that rule out a fixed or a starting value, are refused.
    """
    for fault, given in ((Fault.BOUNDS, options.bounds), (Fault.START, options.start)):
        for name in given.keys() - curve.names:
            known = listing([curve.label(each) for each in curve.names], MOST_NAMED)
            raise InputError(fault, f"{name[:40]} is not one of the parameters: {known}.")
    bounds = {}
    for name in curve.names:
        label, own = curve.label(name), _own_bounds(curve, name, options)
        asked = options.bounds.get(name, UNBOUNDED)
        low, high = bounds[name] = max(own[0], asked[0]), min(own[1], asked[1])
        if not asked[0] < asked[1]:
            message = f"The bounds leave {label} no room. To hold it at one value, fix it."
            raise InputError(Fault.BOUNDS, message)
        if not low < high:
            fault = Fault.BOUNDS if options.bounds else Fault.fixing(next(iter(options.fixed)))
            message = f"That leaves {label} no room: in this model it must be {_span(*own)}."
            raise InputError(fault, message)
        for fault, values in ((Fault.fixing(name), options.fixed), (Fault.START, options.start)):
            if name in values and not low <= values[name] <= high:
                rule = f"{label} must be {_span(low, high)}"
                raise InputError(fault, f"{rule}, so it cannot be {values[name]:.15g}.")
    return bounds


def _own_bounds(curve: Curve, name: str, options: Options) -> tuple[float, float]:
    """Return the model's bounds, where an ordered pair limit each other as top limits bottom."""
    low, high = curve.bounds.get(name, UNBOUNDED)
    ranges = {**options.bounds, **{each: (value, value) for each, value in options.fixed.items()}}
    if curve.order and name == curve.order.greater:
        low = max(low, ranges.get(curve.order.lesser, UNBOUNDED)[0])
    if curve.order and name == curve.order.lesser:
        high = min(high, ranges.get(curve.order.greater, UNBOUNDED)[1])
    return low, high


def _span(low: float, high: float) -> str:
    if high == inf:
        return f"{low:.15g} or more"
    return f"{high:.15g} or less" if low == -inf else f"from {low:.15g} to {high:.15g}"
