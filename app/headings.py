"""Column headings: the unit that one holds, and the column that a typed name means."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

from .messages import InputError, listing

UNIT = (
    r"(?:[%‰]|°[^\s\d]?|℃|deg ?[CF]?|a\.?u\.?|AU|pp[mbt]|rpm|mph|psi|atm|NTU|R[FL]U|mmHg|[Tt]orr"
    r"|in|inch(?:es)?|ft|feet|lbs?|oz|mins?|hr?s?|secs?|d|yrs?|wks?|Å|dBm?|IU|cps|cpm"
    r"|(?:day|week|month|year|second|minute|hour|count|unit|degree|volt|gram|met(?:er|re))s?"
    r"|[pnµμumcdhkMG]?(?:[mgslLMVAWJNKCFTSΩ]|mol|Pa|Hz|eV|bar|rad|Wh|cal|Da|Bq|Gy|[oO]hm))"
    r"(?:\^-?[0-9]|-[0-9]|[23²³]|⁻[¹²³])?(?:[/·*][^\s,;]{1,12})?"
)
"""The units that need no brackets or space to be taken for one."""
SCALE = r"[$€£¥]?['’ ,]?000(?:[ ,]000)*['’]?s?|[x×*]? ?10(?:\^-?[0-9]+|[⁻⁰¹²³⁴-⁹]+)"
"""A power of ten that stands for a unit or before one, as $000 and 10^6 do."""

_MOST_CHARACTERS = 200
"""Only so much of a heading is matched, so that a very long one costs no more time."""
_MOST_UNIT_WORDS = 4
"""These are enough for "mg per kg soil". A longer bracket is a remark."""
_KNOWN_UNIT = re.compile(rf"(?:in )?(?:[$€£]|USD|EUR|1/{UNIT}|{UNIT})")
_BRACKET = re.compile(r"(.*?\S)(\s*)[(\[（]((?:[^()\[\]]|\([^()]*\))+)[)\]）]")
_AFTER_SEPARATOR = re.compile(r"(.*?\S)(?: / |, | in )(\S+)")
_TAKES_ARGUMENT = re.compile(
    r"(?i)(?:.*[\W_])?(?:ln|lg|log(?:it|[0-9₀-₉]*)|sqrt|exp|a?(?:sin|cos|tan)h?)|.*[-+*/^√]"
)
"""What stands before a bracket that is part of a formula: ln(k), log[M], 1/[S]."""
_REMARK = re.compile(rf"(?!1 ?/|{SCALE}|10+ ?[^\W\d]{{3}})[0-9].*|.*(?:=|:(?![a-z]{{1,3}}\b)).*")
"""A bracket that holds an amount or a statement: (595 nm), (2019), (n = 3)."""
_AFTER_NAME = re.compile(r"(?<=\S)(?:\s+[(（].*[)）]|\s*\[.*\]|\s+/\s*\S.*|,\s.*|\s+in\s+\S+)$")
_SYMBOL = re.compile(r"([^\W\d][\w. ]*?)(?:\(.*\)|/[^\W\d].*)")
_HOLDS_X = re.compile(r"\b[xX]\d*\b")
_LEAST_LIKENESS = 0.7
"""This ratio of difflib's lets one slip pass in a name of three letters or more."""
_Index = dict[str, list[int]]
_Spelling = Callable[[str], str]


def is_known_unit(text: str) -> bool:
    """Return whether the text is a unit wherever it stands, as mg/L is and "knots" is not."""
    return len(text) < _MOST_CHARACTERS and _KNOWN_UNIT.fullmatch(text) is not None


def split_unit(heading: str) -> tuple[str, str]:
    """Return the name and the unit of "Mass (g)", "Mass [g]", "Mass / g" or "Mass, g".

    A bracket is a unit only if it reads as one. With no unit, as in "ln(k)" or
    "Absorbance (595 nm)", the name is the whole heading.
    """
    heading = heading.strip()[:_MOST_CHARACTERS]
    if bracket := _BRACKET.fullmatch(heading):
        name, space, inside = bracket[1], bracket[2], bracket[3].strip()
        if _TAKES_ARGUMENT.fullmatch(name):
            return heading, ""
        if _REMARK.fullmatch(inside) or len(inside.split()) > _MOST_UNIT_WORDS:
            name, unit = split_unit(name)
            return (name, unit) if unit else (heading, "")
        # One letter close before a bracket is a function, as in v(t), unless the unit is known.
        if space or len(name) > 1 or is_known_unit(inside):
            return name, inside
    elif (separated := _AFTER_SEPARATOR.fullmatch(heading)) and is_known_unit(separated[2]):
        return separated[1], separated[2]
    return heading, ""


def without_unit(heading: str) -> str:
    """Return the heading less its unit, if it has one."""
    return split_unit(heading)[0]


def short_name(heading: str) -> str:
    """Return what a user would type for the heading: it lacks any unit or remark at the end."""
    heading = heading.strip()[:_MOST_CHARACTERS]
    name = _AFTER_NAME.sub("", heading)
    return heading if _TAKES_ARGUMENT.fullmatch(name) else name


def folded(name: str) -> str:
    """Return the name in one letter case and one spacing, for comparing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def unstyled(name: str) -> str:
    """Return what is left of a name without its style, so that k_m is Km and β₁ is beta1."""
    spelled = re.sub("[α-ω]", lambda greek: unicodedata.name(greek[0]).split()[-1], folded(name))
    return re.sub(r"[\s_.()]", "", spelled.lower().replace("lamda", "lambda"))


@dataclass(frozen=True)
class Headings:
    """The headings of a table's columns, which find a column for fields and formulas alike."""

    all: Sequence[str]
    """Each column's heading, which is empty where it has none."""
    aliases: tuple[Sequence[str], ...] = ()
    """Rows of other names for the columns, such as each of several rows of headings."""

    def matches(self, name: str, *, loosely: bool = True, by_position: bool = True) -> list[int]:
        """Return the columns that a name means, from 0, by the strictest rule that finds any.

        The rules are: the heading itself; positions, as in 2, #2 or #2,#3; the heading without its
        unit; its symbol, as S for [S]; and, if `loosely`, any of these in another case or style.
        """
        name = name.strip()[: 2 * _MOST_CHARACTERS]
        # #2 is the second column even where another is headed so.
        if by_position and (name.startswith("#") or name not in self._exact):
            numbers = name.removeprefix("#").split(",#")
            if all(each.isdecimal() and 0 < int(each) <= len(self.all) for each in numbers):
                return [int(each) - 1 for each in numbers]
        if name in self._exact:
            return self._exact[name]
        for spelling in (str, folded, unstyled) if loosely else (str,):
            if found := self._columns_by(spelling).get(spelling(name)):
                return found
        return []

    def has(self, name: str) -> bool:
        """Return whether a heading, and not just a position, answers to the name."""
        return bool(self.matches(name, by_position=False))

    def nearest(self, name: str) -> str | None:
        """Return the heading of which the name may be a slip, or None if none is near."""
        names = {unstyled(each): i for row in (self.all, self._short) for i, each in enumerate(row)}
        near = get_close_matches(unstyled(name[:_MOST_CHARACTERS]), names, 1, _LEAST_LIKENESS)
        return self.all[names[near[0]]] if near and near[0] else None

    def no_such_column(self, name: str, field: str) -> InputError:
        """Return the refusal of a name that means no column, with the nearest heading."""
        nearest = self.nearest(name)
        hint = f" Did you mean “{nearest}”?" if nearest else ""
        names = [f"“{each[:40]}”" if each else f"column {i}" for i, each in enumerate(self.all, 1)]
        message = f"There is no column “{name[:40]}”.{hint} The table has {listing(names, 20)}."
        return InputError(field, message)

    def find_all(self, name: str, field: str) -> list[int]:
        """Return the columns that a field's value means, and refuse it if there are none."""
        if found := self.matches(name):
            return found
        raise self.no_such_column(name, field)

    def find(self, name: str, field: str) -> int:
        """Return the one column that a field's value means, or else refuse it."""
        first, *others = self.find_all(name, field)
        if others:
            raise InputError(
                field,
                f"Columns {listing([index + 1 for index in (first, *others)])} are all headed "
                f"“{name[:40]}”. Choose one by its number.",
            )
        return first

    def in_formula(self, name: str, field: str = "formula", *, loosely: bool = True) -> int | None:
        """Return the column that a name in a formula stands for, or None if it is no column.

        In a single letter the case always matters there: t is not T.
        """
        found = self.matches(name, loosely=loosely and len(name) > 1, by_position=False)
        if len({self.all[index] for index in found}) > 1:
            columns = listing([f"`{self.all[index]}`" for index in found])
            message = f"{name} could be any of {columns}. Write the whole heading, or rename one."
            raise InputError(field, message)
        return found[0] if found else None

    def value(self, index: int) -> str:
        """Return what chooses this column and no other: its heading if that will do, else #3."""
        heading = self.all[index]
        return heading if heading and self.matches(heading) == [index] else f"#{index + 1}"

    def label(self, index: int) -> str:
        """Return what to call the column in a message."""
        return self.all[index] or f"column {index + 1}"

    @cached_property
    def spellings(self) -> set[str]:
        """Return the headings that a formula may hold unquoted, each as one name."""
        return {
            name
            for name in (*self.all, *self._short)
            if (name[:1].isalpha() or name.startswith("[")) and not _HOLDS_X.search(name)
        }

    @cached_property
    def _exact(self) -> _Index:
        return _indexed(self.all, str)

    @cached_property
    def _short(self) -> list[str]:
        return [short_name(heading) for heading in self.all]

    def _columns_by(self, spelling: _Spelling) -> _Index:
        """Return the columns under each name, as spelled so. A heading outranks its other names."""
        if spelling not in self._indexes:
            rows = [self.all, self._short]
            if spelling is not unstyled:
                rows += [*reversed(self.aliases), [_symbol(name) for name in self._short]]
            indexes = [_indexed(names, spelling) for names in reversed(rows)]
            self._indexes[spelling] = {key: each[key] for each in indexes for key in each}
        return self._indexes[spelling]

    @cached_property
    def _indexes(self) -> dict[_Spelling, _Index]:
        return {}


def _indexed(names: Sequence[str], spelling: _Spelling) -> _Index:
    index: _Index = {}
    for place, name in enumerate(names):
        if key := spelling(name):
            index.setdefault(key, []).append(place)
    return index


def _symbol(name: str) -> str:
    """Return the T of "T(s)" or "T/s", and the S of "[S]"."""
    tight = _SYMBOL.fullmatch(name)
    return tight[1] if tight and not _TAKES_ARGUMENT.fullmatch(tight[1]) else name.strip("[]")
