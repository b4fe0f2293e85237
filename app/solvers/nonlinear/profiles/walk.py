"""The walk from an estimate to one end of its profile interval."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from math import inf, nan

from ....arrays import Floats

MAX_STRIDES = 80
_NEGLIGIBLE = 1e-6
_LONGEST = 20
"""The logarithm of the greatest ratio that one stride may span."""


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
        return self.centre + side * self.margin


Walk = Generator[tuple[Point, float], Point, float]
"""Yields a point and the value to move to from it; is sent the result; returns the end."""


def walk(origin: Point, side: int, bound: float) -> Walk:
    """Newton's method for one end, never far from the last point known to be inside."""
    bracket = _Bracket(origin, side, bound)
    first = origin.value + side * origin.margin
    if 1e-3 * origin.margin < side * (origin.end(side) - origin.value) < origin.margin:
        first = origin.end(side)  # from a bound, where the profile starts on a slope
    point = yield origin, bracket.within(first)
    if not _is_on_branch(origin, point, side):
        bracket.outside = point if point.value and point.height >= 1 else None
        point = yield origin, _short_of_zero(origin, origin, first)
    for _ in range(MAX_STRIDES):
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
        return self.side * min(self.side * target, self.side * self.bound)

    def add(self, point: Point) -> float | None:
        """Returns the end, if this point settles it."""
        origin, side, bound = self.origin, self.side, self.bound
        if _has_arrived(origin, point, point.end(side)):
            return self.within(point.end(side))
        if self.outside and abs(point.height - 1) < 1e-4:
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
        origin, side, inside, outside = self.origin, self.side, self.inside, self.outside
        if outside is None:
            target = _onwards(self.before, inside, side)
            return inside, self.within(_short_of_zero(origin, inside, target))
        is_sound = not _is_level(self.before, point) if point is inside else point.height < 30
        if (
            is_sound
            and side * inside.value < side * (newton := point.end(side)) < side * outside.value
        ):
            return point, _short_of_zero(origin, point, newton) if point is inside else newton
        self.stalls += point is inside
        if point is inside and self.stalls % 3 == 1:
            # A long stride can fail for want of a good start, so it is tried again from nearer.
            return inside, _short_of_zero(origin, inside, outside.value) or _between(
                inside, outside
            )
        return inside, _between(inside, outside)


def _is_on_branch(origin: Point, point: Point, side: int) -> bool:
    """The usual end may lie at or across zero. Trust that only if the profile is as foreseen."""
    if _differ_in_sign(point.value, origin.value):
        return abs(point.end(side) - point.value) < origin.margin / 5
    return point.value != 0 or point.height < 1 or origin.value == 0


def _onwards(before: Point, here: Point, side: int) -> float:
    """Towards Newton's guess, by strides that grow: in length at first, and then in ratio."""
    distance = side * (here.end(side) - here.value)
    if not distance > 0 or _is_level(before, here):
        distance = inf
    if before.value and (ratio := here.value / before.value) > 3:
        return here.value * math.exp(min(distance / abs(here.value), 2 * math.log(ratio), _LONGEST))
    stride = max(abs(here.value - before.value), _NEGLIGIBLE * abs(here.value))
    return here.value + side * min(distance, 4 * stride)


def _short_of_zero(origin: Point, inside: Point, target: float) -> float:
    """Zero may be a wall or lead to another branch, so near it as a logarithm would, then cross."""
    is_there = abs(inside.value) <= _NEGLIGIBLE * min(abs(origin.value), abs(target))
    if is_there or not _differ_in_sign(inside.value, target):
        return target
    return inside.value * math.exp(max(target / inside.value - 1, -_LONGEST))


def _between(inside: Point, outside: Point) -> float:
    """By the secant where the profile is gentle. Else halve the bracket, in ratio if it can be."""
    near, far, rise = inside.value, outside.value, outside.height - inside.height
    if rise < 0.5 and 0.5 < far / (near or inf) < 2:
        return near + min(max((1 - inside.height) / rise, 0.1), 0.9) * (far - near)
    if _differ_in_sign(near, far) and abs(far) > 1e3 * abs(near):
        return -near
    if _differ_in_sign(near, far) or 0 in (near, far):
        return (near + far) / 2
    return math.copysign(math.sqrt(abs(near)) * math.sqrt(abs(far)), far)


def _has_arrived(origin: Point, point: Point, newton: float) -> bool:
    """Newton's error is about the square of its last step, on the scale of the interval."""
    step = abs(newton - point.value)
    scale = min(abs(point.value - origin.value), point.margin)
    allowed = 3e-4 * math.sqrt(scale) * math.sqrt(abs(point.value))
    return abs(point.height - 1) < 0.02 and step <= allowed


def _is_level(before: Point, here: Point) -> bool:
    return here.height - before.height < 1e-3 * (1 - here.height)


def _is_open(origin: Point, before: Point, point: Point, side: int, bound: float) -> bool:
    """Far out or nearly at a bound of 0, and flat there."""
    if bound == 0 and point.is_adrift and not origin.is_adrift:
        return abs(point.value) < 1e-4 * abs(origin.value)
    distance = abs(point.value) / (abs(origin.value) + origin.margin or inf)
    if distance > 1 / _NEGLIGIBLE and not abs(point.end(side)) < 1e3 * abs(point.value):
        return True
    return distance > 1e4 and _is_level(before, point) and before.value / point.value > 0


def _is_breakdown(origin: Point, inside: Point, outside: Point) -> bool:
    """Whether it is the formula that fails between the two, and not the fit that worsens."""
    ratio = outside.value / (inside.value or inf)
    is_far = origin.value != 0 and not 1 / 30 < abs(inside.value / origin.value) < 30
    if is_far and inside.is_adrift and 1 / 3 < ratio < 3:
        return True  # so flat a profile cannot rise so soon
    is_jump = outside.height - inside.height > 0.3 and inside.height < 0.95
    is_suspect = outside.height == inf or (is_far and ratio > 0)
    return is_suspect and is_jump and _are_together(origin, inside.value, outside.value, 0.01)


def _are_together(origin: Point, inside: float, outside: float, share: float) -> bool:
    size = origin.value if _differ_in_sign(inside, outside) else outside
    return abs(outside - inside) <= share * min(abs(size), abs(outside - origin.value))


def _differ_in_sign(first: float, second: float) -> bool:
    return first < 0 < second or second < 0 < first
