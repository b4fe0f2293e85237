"""The walk from an estimate to one end of its profile interval."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from math import inf, nan

from ....arrays import Floats

# A height is a rise in SSE as a share of the rise allowed, so an end lies where it is 1.
_MOST_STRIDES = 80
"""Strides that grow in ratio cross the whole range of doubles, and close in, in fewer."""
_NEGLIGIBLE = 1e-6
"""Ends are found to about six digits, so a smaller share of a value counts for nothing."""
_LONGEST = 20
"""The logarithm of the greatest ratio that one stride may span, so that the others can follow."""
_GROWTH = 4
"""How many times as long as the last a stride may be. A longer one could leave the valley."""
_IN_RATIO = 3
"""Once a stride has multiplied the value by this, strides grow in ratio and not in length."""
_ON_A_SLOPE = 1e-3
"""A parabola whose centre is off by this share of its width starts from a bound, not a minimum."""
_FORESEEN = 0.2
"""A stride across zero is trusted if Newton would move it by less than this share of the margin."""
_AT_THE_END, _NEAR_THE_END = 1e-4, 0.02
"""Heights this near to 1 settle an end: the first by itself, the second with Newton's step."""
_LAST_STEP = 3e-4
"""The square of this, 1e-7, is the relative error that Newton's last step leaves."""
_TOO_HIGH = 30
"""From above this height, Gauss-Newton's parabola says little about where the end lies."""
_RETRY_EVERY = 3
"""A stride that failed is tried again from nearer after this many points inside."""
_GENTLE_RISE = 0.5
"""Over less of a rise than this, a profile is straight enough for a secant."""
_LEAST_CUT = 0.1
"""A secant cuts at least this share off the bracket, or it could creep along one end."""
_LEVEL = 1e-3
"""A stride that climbs less than this share of the height that is left finds the profile level."""
_FAR, _VERY_FAR = 30, 1e4
"""Ratios to the estimate. Beyond the first a formula may run out of digits, and a profile that is
level beyond the second has reached its asymptote."""
_OUT_OF_SIGHT = 1e3
"""An end that Newton puts this many times further out than the walk has come is no end."""
_JUMP, _CLEARLY_INSIDE, _ABRUPT = 0.3, 0.95, 0.01
"""No smooth profile rises by the first, from below the second, over the third share of a value."""


@dataclass(frozen=True)
class Point:
    """A point of a profile, with the parabola that Gauss-Newton sees from there."""

    values: Floats
    tangent: Floats
    """How all the values move with the profiled one."""
    value: float
    height: float
    """The rise in SSE, as a share of the rise allowed."""
    centre: float
    margin: float
    """The parabola reaches the threshold at centre ± margin. NaN if it stays above."""
    is_adrift: bool = False
    """Whether the other parameters can undo almost any change in this one."""

    def end(self, side: int) -> float:
        """Return where the parabola reaches the threshold on this side."""
        return self.centre + side * self.margin


Walk = Generator[tuple[Point, float], Point, float]
"""A walk yields a point and the value to move to, is sent the result, and returns the end."""


def walk(origin: Point, side: int, bound: float) -> Walk:
    """Yield the strides of Newton's method, never far from a point inside, and return the end."""
    bracket = _Bracket(origin, side, bound)
    first = origin.value + side * origin.margin
    if _ON_A_SLOPE * origin.margin < side * (origin.end(side) - origin.value) < origin.margin:
        first = origin.end(side)  # from a bound, where the profile starts on a slope
    point = yield origin, bracket.within(first)
    if not _is_on_branch(origin, point, side):
        bracket.outside = point if point.value and point.height >= 1 else None
        point = yield origin, _short_of_zero(origin, origin, first)
    for _ in range(_MOST_STRIDES):
        if (end := bracket.add(point)) is not None:
            return end
        start, target = bracket.next_move(point)
        if target == bound == 0:
            return bound
        point = yield start, target
    return nan


class _Bracket:
    """The last points found inside the interval and, if any, outside it."""

    def __init__(self, origin: Point, side: int, bound: float) -> None:
        self.origin, self.side, self.bound = origin, side, bound
        self.before = self.inside = origin
        self.outside: Point | None = None
        self.stalls = 0

    def within(self, target: float) -> float:
        """Return the target, or the bound if it lies beyond that."""
        return self.side * min(self.side * target, self.side * self.bound)

    def add(self, point: Point) -> float | None:
        """Record a point, and return the end if this point settles it."""
        origin, side, bound = self.origin, self.side, self.bound
        if _has_arrived(origin, point, point.end(side)):
            return self.within(point.end(side))
        if self.outside and abs(point.height - 1) < _AT_THE_END:
            return point.value
        if point.height < 1:
            self.before, self.inside = self.inside, point
            if point.value == bound or _is_open(origin, self.before, point, side, bound):
                return bound
        else:
            self.outside = point
        inside, outside = self.inside, self.outside
        if outside is None or side * outside.value <= side * inside.value:
            self.outside = None
        elif _is_breakdown(origin, inside, outside):
            return self.within(0.0) if side * inside.value < 0 and outside.height < inf else bound
        elif _are_together(origin, inside.value, outside.value, 10 * _NEGLIGIBLE):
            wall = 0.0 if _differ_in_sign(inside.value, outside.value) else outside.value
            return wall if outside.height < inf else bound
        return None

    def next_move(self, point: Point) -> tuple[Point, float]:
        """Return the point to stride from, and the value to stride to."""
        origin, side, inside, outside = self.origin, self.side, self.inside, self.outside
        if outside is None:
            target = _onwards(self.before, inside, side)
            return inside, self.within(_short_of_zero(origin, inside, target))
        newton, is_inside = point.end(side), point is inside
        is_sound = not _is_level(self.before, point) if is_inside else point.height < _TOO_HIGH
        if is_sound and side * inside.value < side * newton < side * outside.value:
            return point, _short_of_zero(origin, point, newton) if is_inside else newton
        self.stalls += is_inside
        if is_inside and self.stalls % _RETRY_EVERY == 1:
            # A long stride can fail for want of a good start, so it is tried again from nearer.
            again = _short_of_zero(origin, inside, outside.value)
            return inside, again or _between(inside, outside)
        return inside, _between(inside, outside)


def _is_on_branch(origin: Point, point: Point, side: int) -> bool:
    """Return whether the first stride can be trusted, though it may have met or crossed zero."""
    if _differ_in_sign(point.value, origin.value):
        return abs(point.end(side) - point.value) < _FORESEEN * origin.margin
    return point.value != 0 or point.height < 1 or origin.value == 0


def _onwards(before: Point, here: Point, side: int) -> float:
    """Return the next value towards Newton's guess. Strides grow in length, and then in ratio."""
    distance = side * (here.end(side) - here.value)
    if not distance > 0 or _is_level(before, here):
        distance = inf
    if before.value and (ratio := here.value / before.value) > _IN_RATIO:
        return here.value * math.exp(min(distance / abs(here.value), 2 * math.log(ratio), _LONGEST))
    stride = max(abs(here.value - before.value), _NEGLIGIBLE * abs(here.value))
    return here.value + side * min(distance, _GROWTH * stride)


def _short_of_zero(origin: Point, inside: Point, target: float) -> float:
    """Return the target, or if it is across zero, a value that nears zero as a logarithm would.

    Zero may be a wall or lead to another branch, so it is crossed only from close by.
    """
    is_there = abs(inside.value) <= _NEGLIGIBLE * min(abs(origin.value), abs(target))
    if is_there or not _differ_in_sign(inside.value, target):
        return target
    return inside.value * math.exp(max(target / inside.value - 1, -_LONGEST))


def _between(inside: Point, outside: Point) -> float:
    """Return a value in the bracket: by the secant if the profile is gentle, else by halving."""
    near, far, rise = inside.value, outside.value, outside.height - inside.height
    if rise < _GENTLE_RISE and 0.5 < far / (near or inf) < 2:
        share = min(max((1 - inside.height) / rise, _LEAST_CUT), 1 - _LEAST_CUT)
        return near + share * (far - near)
    if _differ_in_sign(near, far) and abs(far) > _OUT_OF_SIGHT * abs(near):
        return -near
    if _differ_in_sign(near, far) or 0 in (near, far):
        return (near + far) / 2
    return math.copysign(math.sqrt(abs(near)) * math.sqrt(abs(far)), far)


def _has_arrived(origin: Point, point: Point, newton: float) -> bool:
    """Return whether Newton's error, about the square of its last step, is negligible."""
    step = abs(newton - point.value)
    scale = min(abs(point.value - origin.value), point.margin)
    allowed = _LAST_STEP * math.sqrt(scale) * math.sqrt(abs(point.value))
    return abs(point.height - 1) < _NEAR_THE_END and step <= allowed


def _is_level(before: Point, here: Point) -> bool:
    return here.height - before.height < _LEVEL * (1 - here.height)


def _is_open(origin: Point, before: Point, point: Point, side: int, bound: float) -> bool:
    """Return whether the profile is flat far out, or nearly at a bound of 0."""
    if bound == 0 and point.is_adrift and not origin.is_adrift:
        return abs(point.value) < abs(origin.value) / _VERY_FAR
    distance = abs(point.value) / (abs(origin.value) + origin.margin or inf)
    if distance > 1 / _NEGLIGIBLE and not abs(point.end(side)) < _OUT_OF_SIGHT * abs(point.value):
        return True
    return distance > _VERY_FAR and _is_level(before, point) and before.value / point.value > 0


def _is_breakdown(origin: Point, inside: Point, outside: Point) -> bool:
    """Return whether it is the formula that fails between the two, and not the fit."""
    ratio = outside.value / (inside.value or inf)
    is_far = origin.value != 0 and not 1 / _FAR < abs(inside.value / origin.value) < _FAR
    if is_far and inside.is_adrift and 1 / _IN_RATIO < ratio < _IN_RATIO:
        return True  # so flat a profile cannot rise so soon
    is_jump = outside.height - inside.height > _JUMP and inside.height < _CLEARLY_INSIDE
    is_suspect = outside.height == inf or (is_far and ratio > 0)
    return is_suspect and is_jump and _are_together(origin, inside.value, outside.value, _ABRUPT)


def _are_together(origin: Point, inside: float, outside: float, share: float) -> bool:
    size = origin.value if _differ_in_sign(inside, outside) else outside
    return abs(outside - inside) <= share * min(abs(size), abs(outside - origin.value))


def _differ_in_sign(first: float, second: float) -> bool:
    return first < 0 < second or second < 0 < first
