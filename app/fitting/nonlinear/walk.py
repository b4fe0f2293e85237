"""The walk from an estimate to one end of its profile interval."""

import math
from collections.abc import Generator
from dataclasses import dataclass
from math import inf, nan

from ...arrays import Floats

MAX_STRIDES = 80
_NEGLIGIBLE = 1e-6


@dataclass(frozen=True)
class Point:
    """A point of a profile, with the parabola that Gauss-Newton sees from there."""

    values: Floats
    value: float
    tangent: Floats
    """How all the values move with the profiled one."""
    height: float
    """The rise in SSE, as a share of the rise allowed."""
    centre: float
    margin: float
    """The parabola reaches the threshold at centre ± margin. NaN if it stays above."""


Walk = Generator[tuple[Point, float], Point, float]
"""Yields a point and the value to move to from it; is sent the result; returns the end."""


def walk(origin: Point, side: int) -> Walk:
    """Newton's method for one end, never far from the last point known to be inside."""
    inside, limit = origin, side * inf
    point = yield origin, origin.value + side * origin.margin
    is_as_foreseen = abs(point.centre + side * point.margin - point.value) < origin.margin / 5
    if _differ_in_sign(point.value, origin.value) and not is_as_foreseen:
        point = yield origin, _short_of_zero(origin, origin, point.value)
    for stride in range(MAX_STRIDES):
        newton = point.centre + side * point.margin
        if _has_arrived(origin, point, newton):
            return newton
        if point.height < 1:
            if _is_open(origin, point, newton):
                return side * inf
            # A long stride can fail for want of a good start, so a limit is tried again from near.
            limit = limit if side * limit > side * point.value else side * inf
            last = max(abs(point.value - inside.value), _NEGLIGIBLE * abs(point.value))
            reach = point.value + side * last * (4 if stride < 3 else 30)
            ahead = [side * goal for goal in (newton, limit) if side * goal > side * point.value]
            inside, target = point, side * min([side * reach, *ahead])
            point = yield inside, _short_of_zero(origin, inside, target)
            continue
        limit = point.value
        if _are_together(origin, inside.value, limit):
            wall = 0.0 if _differ_in_sign(inside.value, limit) else limit
            return wall if point.height < inf else side * inf
        is_near = point.height < 30 and side * inside.value < side * newton < side * limit
        point = yield (point, newton) if is_near else (inside, _midway(inside.value, limit))
    return nan


def _short_of_zero(origin: Point, inside: Point, target: float) -> float:
    """Zero may be a wall or lead to another branch, so near it as a logarithm would, then cross."""
    is_there = abs(inside.value) <= _NEGLIGIBLE * min(abs(origin.value), abs(target))
    if is_there or not _differ_in_sign(inside.value, target):
        return target
    return inside.value * math.exp(max(target / inside.value - 1, -20))


def _has_arrived(origin: Point, point: Point, newton: float) -> bool:
    """Newton's error is about the square of its last step, on the scale of the interval."""
    step = abs(newton - point.value)
    scale = min(abs(point.value - origin.value), point.margin)
    return abs(point.height - 1) < 0.02 and step <= 3e-4 * math.sqrt(scale) * math.sqrt(
        abs(point.value)
    )


def _is_open(origin: Point, point: Point, newton: float) -> bool:
    """Far out, and flat there."""
    is_far = _NEGLIGIBLE * abs(point.value) > abs(origin.value) + origin.margin
    return is_far and not abs(newton) < 1e3 * abs(point.value)


def _are_together(origin: Point, inside: float, limit: float) -> bool:
    size = origin.value if _differ_in_sign(inside, limit) else limit
    return abs(limit - inside) <= _NEGLIGIBLE * min(abs(size), abs(limit - origin.value))


def _midway(inside: float, limit: float) -> float:
    if _differ_in_sign(inside, limit) and abs(limit) > 1e3 * abs(inside):
        return -inside
    if _differ_in_sign(inside, limit) or 0 in (inside, limit):
        return (inside + limit) / 2
    return math.copysign(math.sqrt(abs(inside)) * math.sqrt(abs(limit)), limit)


def _differ_in_sign(first: float, second: float) -> bool:
    return first < 0 < second or second < 0 < first
