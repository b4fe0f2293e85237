"""The words that name data: headings and units."""

import re
from collections.abc import Sequence
from itertools import pairwise, takewhile

from ...headings import is_known_unit, split_unit

_TYPE = r"<(?:dbl|int|chr|fct|date|dttm|lgl)>|[fiu](?:32|64)|str"
"""What R and polars print where a unit would be."""
_UNIT_CELL = re.compile(rf"{_TYPE}|[(\[].*[)\]]|[-–1]")
NAME = r"(?is)(?:[^\W\d]|[(\[°%#*]|1/\D|2[θt]).*"
_NAME = re.compile(NAME)
_TRAILING_BRACKETS = re.compile(r"(?:^|\s)[(\[][^()\[\]]*[)\]]$| / \S+$")
LABELS_HEADING = re.compile(
    r"name|label|id|sample|subject|group|item|country|state|region|city|site|well|tube|trial|run"
    r"|standard|no\.?",
    re.IGNORECASE,
)
_REPLICATE_MARK = re.compile(
    r"(?:^|[ _.,(-]+)(?:(?:rep(?:l|licate|eat|licat)?|trial|run|reading|measurement|versuch|messung"
    r"|essai|ensayo)[ _.#-]*(?:\d{1,3}|[ _][a-z])|(?:1st|2nd|3rd|\dth) (?:trial|run|reading))\)?"
    r"(?![^\W_])|(?:^|(?<=[^\W\d])[ _])r[1-9]$",
    re.IGNORECASE,
)
_NUMBERED_READING = re.compile(
    r"^(y|od|abs|absorbance|fluorescence|signal|response|rate|activity|area|value|result)"
    r"[ _#]*\(?[1-9]\)?(?=$| [(\[])",
    re.IGNORECASE,
)
"""Unlike Day 1 and Day 2, or A260 and A280, these measure one thing again."""
_MOST_CHARACTERS = 200


def is_unit(text: str) -> bool:
    return is_known_unit(text) or _UNIT_CELL.fullmatch(text) is not None


def is_name(text: str) -> bool:
    """Whether text starts as a name does, and not as a mistyped number such as 1o.5 or <0.05."""
    return _NAME.match(text) is not None and text.lower() not in ("inf", "infinity")


def heading_of(text: str, unit: str = "") -> str:
    name = " ".join(text[:_MOST_CHARACTERS].split())
    name = re.sub(r"^'(?=['=+\-@])|^(?:#+|//) ?(?!of )(?=[^#])", "", name)
    name = re.sub(r'^(\*\*|"|`)(.+)\1$', r"\2", name)
    if re.fullmatch(f"[-–1]?|{_TYPE}", unit):
        return name
    return f"{name} {unit if unit[0] in '([' else f'({unit})'}" if name else unit


def marked_as_replicate(heading: str, mark: str = "*") -> str:
    """With the mark in place of "Rep 2" or the like. pandas calls a second Abs "Abs.1"."""
    heading = re.sub(r"(?<=[^\W\d]{2})\.\d$", "", heading)
    return _REPLICATE_MARK.sub(mark, _NUMBERED_READING.sub(rf"\1{mark}", heading))


def shared_stem(headings: Sequence[str]) -> str:
    """Such as "OD (nm)" for "OD 1 (nm)" and "OD 2 (nm)"; empty if they share no name."""
    bare = [marked_as_replicate(heading, "").strip(" _:-") for heading in headings]
    units = {split_unit(heading)[1] for heading in bare}
    names = [_TRAILING_BRACKETS.sub("", each).split() for each in bare]
    places = zip(*names, strict=False)
    name = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
    if len({*map(tuple, names)}) > 1 and LABELS_HEADING.fullmatch(name):  # Sample 1, Sample 2.
        return ""
    unit = units.pop() if len(units) == 1 else ""
    return heading_of(name.strip(" _:-,"), unit) if name else ""


def are_years(numbers: Sequence[float]) -> bool:
    are_close = all(abs(later - earlier) <= 25 for earlier, later in pairwise(numbers))
    in_range = all(1800 <= number <= 2100 and number.is_integer() for number in numbers)
    return are_close and in_range and in_order(numbers)


def in_order(numbers: Sequence[float]) -> bool:
    return list(numbers) in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
