"""The walk from an estimate to one end of its profile interval."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from math import inf, nan

from ...arrays import Floats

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
    is_adrift: bool


Walk = Generator[tuple[Point, float], Point, float]
"""Yields a point and the value to move to from it; is sent the result; returns the end."""


def walk(origin: Point, side: int, bound: float) -> Walk:
    """Newton's method for one end, never far from the last point known to be inside."""

    def within(target: float) -> float:
        return side * min(side * target, side * bound)

    inside, limit = origin, side * inf
    usual = origin.centre + side * origin.margin
    first = (
        usual
        if side * (usual - origin.value) > 1e-3 * origin.margin
        else origin.value + side * origin.margin
    )
    point = yield origin, within(first)
    # The usual end may lie across zero. Trust that only if the profile there is as foreseen.
    is_as_foreseen = abs(point.centre + side * point.margin - point.value) < origin.margin / 5
    is_across = _differ_in_sign(point.value, origin.value) and not is_as_foreseen
    if is_across or (point.value == 0 and not point.height < 1):
        point = yield origin, _short_of_zero(origin, origin, first)
    for _ in range(MAX_STRIDES):
        newton = point.centre + side * point.margin
        if _has_arrived(origin, point, newton):
            return within(newton)
        if point.height < 1:
            if point.value == bound or _is_open(origin, point, newton):
                return bound
            # A long stride can fail for want of a good start, so a limit is tried again from near.
            limit = limit if side * limit > side * point.value else side * inf
            onwards = _onwards(inside.value, point.value, newton, side)
            inside, target = point, side * min(side * onwards, side * limit)
            target = within(_short_of_zero(origin, inside, target))
            if target == bound == 0:
                return bound
            point = yield inside, target
            continue
        limit = point.value
        if inside.is_adrift and 1 / 3 < limit / inside.value < 3:
            # So flat a profile cannot rise so soon. It is rounding that has spoiled the curve.
            return bound if side * inside.value > 0 else within(0.0)
        if _are_together(origin, inside.value, limit):
            wall = 0.0 if _differ_in_sign(inside.value, limit) else limit
            return wall if point.height < inf else bound
        is_near = point.height < 30 and side * inside.value < side * newton < side * limit
        point = yield (point, newton) if is_near else (inside, _midway(inside.value, limit))
    return nan


def _onwards(before: float, here: float, newton: float, side: int) -> float:
    """Towards Newton's guess, by strides that grow: in length at first, and then in ratio."""
    distance = side * (newton - here) if side * newton > side * here else inf
    if before and here / before > 3:
        return here * math.exp(min(distance / abs(here), 2 * math.log(here / before), _LONGEST))
    return here + side * min(distance, 4 * max(abs(here - before), _NEGLIGIBLE * abs(here)))


def _short_of_zero(origin: Point, inside: Point, target: float) -> float:
    """Zero may be a wall or lead to another branch, so near it as a logarithm would, then cross."""
    is_there = abs(inside.value) <= _NEGLIGIBLE * min(abs(origin.value), abs(target))
    if is_there or not _differ_in_sign(inside.value, target):
        return target
    return inside.value * math.exp(max(target / inside.value - 1, -_LONGEST))


def _has_arrived(origin: Point, point: Point, newton: float) -> bool:
    """Newton's error is about the square of its last step, on the scale of the interval."""
    step = abs(newton - point.value)
    scale = min(abs(point.value - origin.value), point.margin)
    allowed = 3e-4 * math.sqrt(scale) * math.sqrt(abs(point.value))
    return abs(point.height - 1) < 0.02 and step <= allowed


def _is_open(origin: Point, point: Point, newton: float) -> bool:
    """Far out, and flat there."""
    is_far = _NEGLIGIBLE * abs(point.value) > abs(origin.value) + origin.margin
    return is_far and not abs(newton) < 1e3 * abs(point.value)


def _are_together(origin: Point, inside: float, limit: float) -> bool:
    size = origin.value if _differ_in_sign(inside, limit) else limit
    return abs(limit - inside) <= _NEGLIGIBLE * min(abs(size), abs(limit - origin.value))


def _midway(inside: float, limit: float) -> float:
    """Halve the bracket: in ratio where it can be, and straight across zero when next to it."""
    if _differ_in_sign(inside, limit) and abs(limit) > 1e3 * abs(inside):
        return -inside
    if _differ_in_sign(inside, limit) or 0 in (inside, limit):
        return (inside + limit) / 2
    return math.copysign(math.sqrt(abs(inside)) * math.sqrt(abs(limit)), limit)


def _differ_in_sign(first: float, second: float) -> bool:
    return first < 0 < second or second < 0 < first
