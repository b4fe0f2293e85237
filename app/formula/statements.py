"""What users say about parameters: starting values, bounds and quantities derived from them."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise

import numpy as np

from ..messages import InputError, listing
from .evaluation import value_of
from .expression import Expression, Symbol
from .parser import closest, parse_over
from .structure import symbols

MAX_DERIVED = 20
"""Each quantity is a row of the result, in every group."""

_COMPARISON = re.compile(r"(<=?|>=?|=<|=>|≤|≥)")
_NAME = re.compile(r"[^\W\d]\w*(?:\[.*\])?")
_INFINITY = re.compile(r"([-−+]?)\s*(?:∞|(?:np\.)?inf(?:inity)?)", re.IGNORECASE)
_R_LIST = re.compile(r"\s*(?:start\s*=\s*)?(?:list|c|dict)\((.*)\)\s*", re.DOTALL)
# A space ends an entry only where another "name =" follows.
_BETWEEN_STARTS = re.compile(r"[,;\n]|\s(?=[^\W\d]\w*\s*[=:])")


def parse_start(text: str, free: Collection[str]) -> dict[str, float]:
    """Return the starting values in text such as "a=2, b=0.1"."""
    wrapped = _R_LIST.fullmatch(text)
    start: dict[str, float] = {}
    for entry in _entries(wrapped[1] if wrapped else text, _BETWEEN_STARTS):
        typed, *values = re.split("[=:]", entry)
        if len(values) != 1 or not _NAME.fullmatch(typed.strip()):
            message = f"“{entry[:40]}” is not a starting value. Write them as a=2, b=0.1."
            raise InputError("start", message)
        name = _parameter(typed.strip(), free, "start", {})
        if name in start:
            raise InputError("start", f"{name} has two starting values.")
        start[name] = _constant(values[0], "start")
    return start


def parse_bounds(
    text: str, free: Collection[str], printed: Mapping[str, str] | None = None
) -> dict[str, tuple[float, float]]:
    """Return the limits in "c >= 0, 0 < k < 5". An open side is infinite, and < means <=.

    `printed` gives the parameters' names by their symbols, which may be typed too.
    """
    bounds: dict[str, tuple[float, float]] = {}
    for entry in _entries(text, re.compile(r"[,;\n]|\band\b")):
        parts = [part.strip() for part in _COMPARISON.split(entry)]
        sides, signs = parts[::2], parts[1::2]
        named = [side for side in sides if _is_name(side)]
        if len(named) != 1 or not signs or (len(signs) > 1 and sides[1:-1] != named):
            message = f"“{entry[:40]}” is not a bound. Write them as c >= 0, 0 < k < 5."
            raise InputError("bounds", message)
        name = _parameter(named[0], free, "bounds", printed or {})
        low, high = bounds.get(name, (-math.inf, math.inf))
        for pair, sign in zip(pairwise(sides), signs, strict=True):
            smaller, larger = pair if "<" in sign or sign == "≤" else pair[::-1]
            if smaller in named:
                high = min(high, _limit(larger))
            else:
                low = max(low, _limit(smaller))
        if low >= high:
            message = f"The bounds leave {name} no room: at least {low:g}, and at most {high:g}."
            raise InputError("bounds", message)
        bounds[name] = low, high
    return bounds


def parse_derived(text: str, parameters: Collection[str]) -> dict[str, Expression]:
    """Return the quantities in lines such as "g = 4*pi^2/beta", which may use those above."""
    names: dict[str, Expression] = {name: Symbol(name) for name in parameters}
    derived: dict[str, Expression] = {}
    lines = list(_entries(re.sub("#.*", "", text), re.compile("[;\n]")))
    if len(lines) > MAX_DERIVED:
        raise InputError("derive", f"At most {MAX_DERIVED} quantities can be derived.")
    for line in lines:
        left, equals, right = line.partition("=")
        name = left.strip()
        if not name or (equals and name in names):
            message = f"“{line[:40]}” needs a name of its own, as in g = 4*pi^2/beta."
            raise InputError("derive", message)
        expression = parse_over(right if equals else line, names, "derive")
        if symbols(expression):
            derived[name] = expression
        names[name] = expression  # a constant serves the lines below it
    if lines and not derived:
        message = f"Use at least one of the parameters: {listing(list(parameters), 20)}."
        raise InputError("derive", message)
    return derived


def parameter_named(typed: str, names: Collection[str], printed: Mapping[str, str]) -> str | None:
    """Return the parameter that has this name, or else the one that is printed as this symbol."""
    named = printed.get(closest(typed, printed) or "")
    if typed in printed and typed not in names and named in names:
        return named
    return closest(typed, names) or (named if named in names else None)


def _entries(text: str, separator: re.Pattern[str]) -> Iterator[str]:
    return filter(None, map(str.strip, separator.split(text)))


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text not in ("pi", "π") and not _INFINITY.fullmatch(text)


def _parameter(typed: str, free: Collection[str], field: str, printed: Mapping[str, str]) -> str:
    if name := parameter_named(typed, free, printed):
        return name
    message = f"{typed[:40]} is not one of the parameters to fit: {listing(list(free), 20)}."
    raise InputError(field, message)


def _limit(text: str) -> float:
    if infinity := _INFINITY.fullmatch(text):
        return math.inf if infinity[1] in "+" else -math.inf
    return _constant(text, "bounds")


@np.errstate(all="ignore")
def _constant(text: str, field: str) -> float:
    value = float(value_of(parse_over(text, {}, field), {}, ()))
    if not math.isfinite(value):
        raise InputError(field, f"“{text.strip()[:40]}” is not a number.")
    return value
