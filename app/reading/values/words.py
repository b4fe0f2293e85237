"""The words in headings, and the marks that tell one replicate from another.

The values decide how a table is read. These lists only break ties, so each may be a word short.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from ...headings import is_known_unit, split_unit

NAME = r"(?is)(?:[^\W\d]|[(\[°%#*]|1/\D|2[θt]).*"
"""Text that starts as a name does."""
LABELS_HEADING = re.compile(
    r"(?i)(?:name|label|sample|subject|group|item|country|region|site|well|tube|trial|run|standard)"
    r"(?: ?(?:no\.?|#))?|(?:\w+[ _])?id|no\.?"
)
ROW_NAMES_HEADING = re.compile(
    r"|#|№|(?:\w+[ _])?id|index|row ?(?:names?)?|n[or°º]\.?|unnamed: 0|\.\.\.1"
)
"""What programs write above the names of rows, which may be nothing."""
TIME_HEADING = re.compile(r"t|time|(?:second|minute|hour|day|week|month|year)s?|age")
_SPREAD = r"s\.?d\.?|sem?|std\.? ?(?:dev|err)\w*|err(?:or)?|unc(?:ertainty)?|%? ?cv|rsd|±|σ"
ERRORS_HEADING = re.compile(rf"(?:.*[ _])?(?:{_SPREAD})|(?:{_SPREAD})[ _(].*")
DATE_HEADING = re.compile(
    r"(?i)date|datum|fecha|\bdata\b|day|month|monat|mois|\bmes|maand|period|yyyy|jjjj|\bym\b|yrmo"
)
SERIAL_DATE_HEADING = re.compile(r"(?i)(?:date|datum|fecha)(?:[ /_]?time)?")
MINUTES_HEADING = re.compile(
    r"(?i)(?<![a-z:])(?:mm?|mins?|minutes?) ?: ?(?:ss?|secs?|seconds?)\b"
    r"|[(\[/] ?min(?:utes?|s)?\b(?!:)"
)
RATIO_HEADING = re.compile(r"(?i)dilu|verdünn|\bratio\b|\btit(?:er|re)")
DILUTION_HEADING = re.compile(r"(?i)dilu|verdünn|^(?:dil|df)\b")
PERCENT_HEADING = re.compile(r"(?i)%|\bper ?cent\b")
REPLICATE_WORD = re.compile(
    r"(?i)[ _.,(-]*(?<![^\W\d_])(?:rep(?:l|licate|eat)?|trial|run|reading)(?![^\W\d_])[ _.#-]*\)?"
)
"""With it, the user has said that columns are replicates."""

_TYPE = r"<(?:dbl|int|chr|fct|date|dttm|lgl)>|[fiu](?:32|64)|str"
"""What R and polars print where a unit would be."""
_UNIT_CELL = re.compile(rf"{_TYPE}|[(\[].*[)\]]|[-–1]")
_SERIES = (
    "i ii iii iv v vi vii viii",
    *map(" ".join, ("abcdefgh", "абвгде", "αβγδ", "一二三四五六")),
)
_ORDINALS = {mark: place for each in _SERIES for place, mark in enumerate(each.split(), 1)}
_MARK = re.compile(
    r"(?i)[ _.#-]*\(?(?:(?<![\d^⁻])(\d{1,2})(?!\d)(?:st|nd|rd|th)?"
    rf"|(?<![^\W\d_])({'|'.join(_ORDINALS)})(?![^\W\d_])|([一二三四五六])|['′]+$)\)?"
)
_MOST_CHARACTERS = 200
"""A longer heading is cut, since it recurs in sentences and on axes."""


def is_unit(text: str) -> bool:
    """Return whether a cell under a heading is surely its unit."""
    return is_known_unit(text) or _UNIT_CELL.fullmatch(text) is not None


def is_name(text: str) -> bool:
    """Return whether text starts as a name does, unlike a mistyped number such as 1o.5 or <0.05."""
    return re.match(NAME, text) is not None and text.lower() not in ("inf", "infinity")


def heading_of(text: str, unit: str = "") -> str:
    """Return a cell's text without markup or a comment sign, and with the unit in brackets."""
    name = " ".join(text[:_MOST_CHARACTERS].split())
    name = re.sub(r"^'(?=['=+\-@])|^(?:#+|//) ?(?!of )(?=[^#])", "", name)
    name = re.sub(r'^(\*\*|"|`)(.+)\1$', r"\2", name)
    if re.fullmatch(f"[-–1]?|{_TYPE}", unit):
        return name
    return f"{name} {unit if unit[0] in '([' else f'({unit})'}" if name else unit


def stems(headings: Sequence[str]) -> list[str]:
    """Return each heading less the mark that counts it among its like: OD for OD1, OD2 and OD3.

    Marks are small numbers, letters and numerals that follow on, so A260 and A280 have none.
    """
    families: dict[str, dict[int, int]] = {}
    counts = Counter(headings)
    for index, heading in enumerate(headings):
        for stem, ordinal in _without_each_mark(heading) if counts[heading] == 1 else ():
            families.setdefault(stem, {})[index] = ordinal
    found = list(headings)
    # A later mark wins, so that the 2 of "Drug A 2" goes and the A stays.
    for stem, members in sorted(families.items(), key=lambda family: family[0].index("\0")):
        ordinals, stem = set(members.values()), stem.replace("\0", "").strip(" _:-")
        if max(ordinals) - min(ordinals) <= len(ordinals) and (len(ordinals) > 1 or stem in counts):
            for index in members:
                found[index] = stem
    # Beside A' and A'', A is the stem and no mark.
    shared = set(found)
    return [own if own in shared else stem for own, stem in zip(headings, found, strict=True)]


def _without_each_mark(heading: str) -> Iterator[tuple[str, int]]:
    """Yield the heading with a null character in place of each mark, and the mark's number."""
    heading = re.sub("[₀-₉Ⅰ-Ⅷ①-⑨０-９]", lambda m: unicodedata.normalize("NFKC", m[0]), heading)
    for mark in _MARK.finditer(heading):
        ordinal = int(mark[1]) if mark[1] else _ORDINALS.get((mark[2] or mark[3] or "").lower(), 0)
        ordinal += len(re.findall("['′]", mark[0]))
        yield f"{heading[: mark.start()]}\0{heading[mark.end() :]}", ordinal


def shared_stem(headings: Sequence[str]) -> str:
    """Return what headings share, such as "OD (nm)" for "OD 1 (nm)" and "OD 2 (nm)"."""
    bare = [REPLICATE_WORD.sub("", stem).strip(" _:-") for stem in stems(headings) if stem]
    parts = [
        ("", each[1:-1]) if is_unit(each) and each[0] in "([" else split_unit(each) for each in bare
    ]
    places = zip(*(name.split() for name, _ in parts), strict=False)
    name = " ".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, places))
    if not name or (len(set(headings)) > 1 and LABELS_HEADING.fullmatch(name)):
        return ""
    units = {unit for _, unit in parts}
    return heading_of(name.strip(" _:-,"), units.pop() if len(units) == 1 else "")


def are_years(numbers: Sequence[float]) -> bool:
    """Return whether the numbers could be a series of years."""
    are_close = all(abs(later - earlier) <= 25 for earlier, later in pairwise(numbers))
    in_range = all(1800 <= number <= 2100 and number.is_integer() for number in numbers)
    return are_close and in_range and in_order(numbers)


def in_order(numbers: Sequence[float]) -> bool:
    """Return whether the numbers only rise, or only fall."""
    return list(numbers) in (sorted(set(numbers)), sorted(set(numbers), reverse=True))
