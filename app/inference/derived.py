"""Functions of the parameters, with errors by the delta method."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import inf, isfinite, isinf, isnan, nan

import numpy as np

from ..arrays import Floats, Mask
from ..bisection import boundaries
from ..fitting.fit import Estimate, Fit
from ..formula.derivatives import derivative
from ..formula.evaluation import Program
from ..formula.expression import Call, Expression, Number, Operation, Pi, Symbol
from ..formula.structure import symbols

IntervalMethod = Callable[[Expression, Fit], tuple[float, float] | None]
"""Gives the interval of a formula in several parameters, or None for the delta method's."""

_STEPS = np.linspace(0, 1, 65)
"""The shares of an interval at which a function is checked for turns and poles."""
_OPEN_STEPS = np.concatenate([[0], np.geomspace(1e-6, 1e30, 63), [inf]])
"""The same for an interval with no end, in multiples of the estimate."""
_ROUNDING = 1e-9
"""A step back by less than this share of a function's value is rounding, and not a pole."""
_NEAR_EDGE, _ARRIVED = 1e-10, 0.01
"""A function has a limit at the edge of its domain if, over the last so small a share of a step,
it moves by less than this share of its whole way."""


@dataclass(frozen=True)
class Quantity:
    """A formula in the parameters, such as a half-life."""

    name: str
    expression: Expression
    symbol: str
    meaning: str = ""
    is_positive: bool = False
    is_declared: bool = False
    """Whether the model declares it. If not, the user typed it."""


@dataclass(frozen=True, kw_only=True)
class DerivedQuantity(Estimate):
    """A quantity's estimate, with the words that describe it."""

    symbol: str
    meaning: str
    is_declared: bool


@np.errstate(all="ignore")
def derive(quantity: Quantity, fit: Fit, interval: IntervalMethod | None) -> DerivedQuantity:
    """Return the quantity's value, standard error and interval under this fit."""
    figures = _figures(quantity, fit, interval)
    return DerivedQuantity(
        quantity.name,
        *figures,
        symbol=quantity.symbol,
        meaning=quantity.meaning,
        is_declared=quantity.is_declared,
    )


def value_and_slopes(quantity: Quantity, fit: Fit) -> tuple[float, dict[str, float]]:
    """Return the quantity's value, and its derivative by each parameter that it depends on."""
    (names, program), values = _compiled(quantity.expression), fit.values
    *slopes, value = map(float, program(np.array([values[name] for name in names]), ()))
    return value, dict(zip(names, slopes, strict=True))


def _figures(
    quantity: Quantity, fit: Fit, interval: IntervalMethod | None
) -> tuple[float, float, float, float]:
    """Return the value, its standard error, and the ends of its interval."""
    values, (value, slopes) = fit.values, value_and_slopes(quantity, fit)
    has_underflowed = quantity.is_positive and value == 0 and all(map(values.get, slopes))
    if has_underflowed or not isfinite(value):
        return nan, nan, nan, nan
    used = [each for each in fit.parameters if each.name in slopes]
    free = [each for each in used if _varies(each, fit)]
    unmeasured = [each for each in used if isnan(each.standard_error)]
    if any(
        isinf(each.high - each.low) and each.low < each.value < each.high for each in unmeasured
    ):
        # The search stopped at an arbitrary value of a parameter that has no limit.
        return value, nan, 0.0 if quantity.is_positive else -inf, inf
    if not free:
        return value, nan, nan, nan
    error = fit.covariance.standard_error(slopes)
    if len(free) == 1 and (ends := carried_interval(quantity.expression, values, free[0])):
        return value, nan if isnan(free[0].standard_error) else error, *ends
    if interval and (ends := interval(quantity.expression, fit)):
        return value, error, *ends
    margin = fit.covariance.distribution.critical_value * error
    least, low, high = -inf, value - margin, value + margin
    if quantity.is_positive and value > 0:
        factor = float(np.exp(margin / value))
        least, low, high = 0.0, value / factor, value * factor
    # Where a parameter has no limit, neither has what follows it that way.
    pulls = [
        slopes[each.name] * np.sign(end)
        for each in free
        for end in (each.low, each.high)
        if isinf(end)
    ]
    return (
        value,
        error,
        least if min(pulls, default=0) < 0 else low,
        inf if max(pulls, default=0) > 0 else high,
    )


def _varies(parameter: Estimate, fit: Fit) -> bool:
    """Return whether the parameter is neither fixed nor held at a bound."""
    names, factor = fit.covariance.names, fit.covariance.parameter_factor
    if parameter.name not in names:
        return False
    if not isnan(parameter.standard_error):
        return True
    return bool(factor[:, names.index(parameter.name)].any())


@np.errstate(all="ignore")
def carried_interval(
    expression: Expression, values: Mapping[str, float], source: Estimate
) -> tuple[float, float] | None:
    """Return the interval of a function of one estimate, or None if it turns there.

    An end is open where the estimate's interval holds a pole, as 1/β does when β may be 0.
    """
    if isnan(source.low) or isnan(source.high):
        return nan, nan
    names, program = _compiled(expression)

    def at(places: Floats) -> tuple[Floats, Floats]:
        given = [places if name == source.name else np.float64(values[name]) for name in names]
        results = program(given, ())  # type: ignore[arg-type]
        return results[-1], results[names.index(source.name)]

    ways = np.array([_way(source, source.low), _way(source, source.high)])
    heights, slopes = at(ways)
    is_undefined = np.logical_or.accumulate(np.isnan(heights), axis=1)
    slopes = np.where(is_undefined, 0, slopes)
    rises, falls = (slopes > 0).any(), (slopes < 0).any()
    if rises == falls:
        return None

    def is_defined(places: Floats) -> Mask:
        return ~np.isnan(at(places)[0])

    ends = []
    outwards = (-1, 1) if rises else (1, -1)
    for way, along, undefined, outward in zip(ways, heights, is_undefined, outwards, strict=True):
        reached = along[~undefined]
        end = reached[-1]
        if (outward * (reached[1:] - reached[:-1]) < -_ROUNDING * np.abs(reached[1:])).any():
            end = outward * inf
        elif undefined[-1] and isfinite(way[len(reached)]):
            inside, outside = way[len(reached) - 1 : len(reached) + 1, None]
            edge = boundaries(is_defined, inside, outside)
            end, nearly = at(np.append(edge, edge + _NEAR_EDGE * (inside - edge)))[0]
            # At the edge of its domain a root has arrived, where a logarithm is still falling.
            if not abs(end - nearly) < _ARRIVED * abs(end - along[0]):
                end = outward * inf
            elif abs(end) < abs(end - nearly):
                end = 0.0
        ends.append(float(end))
    return min(ends), max(ends)


def _way(source: Estimate, end: float) -> Floats:
    """Return places that lead from the estimate to one end of its interval."""
    if isinf(end):
        return np.asarray(source.value + np.copysign(_OPEN_STEPS * (abs(source.value) or 1), end))
    return source.value * (1 - _STEPS) + end * _STEPS


def must_be_positive(node: Expression, positive: Collection[str]) -> bool:
    """Return whether the formula is positive by its form alone, given the `positive` parameters."""
    match node:
        case Number(value):
            return value > 0
        case Symbol(name):
            return name in positive
        case Pi() | Call("exp" | "sqrt"):
            return True
        case Operation("^", base, _):
            return must_be_positive(base, positive)
        case Operation("+" | "*" | "/" | "min" | "max", left, right):
            return must_be_positive(left, positive) and must_be_positive(right, positive)
    return False


@lru_cache(maxsize=128)
def _compiled(expression: Expression) -> tuple[tuple[str, ...], Program]:
    """Return the formula's parameters, and a program for each derivative and then the value."""
    names = symbols(expression)
    return names, Program([*(derivative(expression, name) for name in names), expression], names)
