"""Codes such as -999 that stand for no value."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ...arrays import Floats
from ...messages import InputError, Note, Remedy, counted, listing
from .cells import PLAIN, Source
from .labels import typed_numbers
from .patterns import matches

_DECLARATION = re.compile(
    r"(?:missing|no[ _-]?data|fill[ _]?value|null[ _]?value|fehlwert|manquant)"
    r"[^\n\d]{0,50}?(?<!\w)(-\d{1,9}(?:[.,]\d+)?(?:e\+?\d+)?|9{2,}(?:\.9+)?)(?![\d%]|[-.]\d| %)"
    r"|(-?9{2,}(?:\.9+)?)[^\n\d]{1,25}?(?:missing|no[ _-]?data)",
    re.IGNORECASE,
)
_LIKELY_CODE = re.compile(r"-?9{2,}(?:\.9+)?|-9\.9{2,}|-999\.25|-3276[78]|-8{3,}|-?9\.9\d*e\+3[67]")
_MOST_CODES = 20
"""Each code is matched against every cell that is no plain number."""
_SAMPLE_ROWS = 1000
"""So many values show whether an extreme lies far from the rest."""


def declared_codes(lines: Iterable[str]) -> tuple[str, ...]:
    """Return the codes that lines such as "Missing: -999" name."""
    codes: list[str] = []
    for line in (line.replace("−", "-") for line in lines):
        if found := [code[1] or code[2] for code in _DECLARATION.finditer(line)]:
            codes += found + re.findall(r"(?<![\w.])-9[9.]*9(?![\w.]\d|\d)", line)
    return tuple(dict.fromkeys(codes))


@dataclass(frozen=True)
class MissingCodes:
    """The codes that the user or the source has declared."""

    codes: tuple[str, ...] = ()
    is_settled: bool = False
    """The user has said which codes there are, so no other value is questioned."""

    @classmethod
    def of(cls, chosen: str, declared: tuple[str, ...]) -> "MissingCodes":
        """Return the codes in the field `missing`, and those that the source declares."""
        if not chosen.strip():
            return cls(declared[:_MOST_CODES])
        if chosen.strip().casefold() == "none":
            return cls((), is_settled=True)
        codes = re.findall(r"-?\d+,\d{1,2}(?![\d.])|[^\s,;]+", chosen[:2000].replace("−", "-"))
        if len(codes) > _MOST_CODES:
            raise InputError("missing", f"Give at most {_MOST_CODES} codes.")
        return cls((*codes, *declared[:_MOST_CODES]), is_settled=True)

    def blanked(self, source: Source) -> tuple[Source, tuple[Note, ...]]:
        """Return the source with a gap for each code, and a note if there is any."""
        if not self.codes:
            return source, ()
        cells = source.cells
        found = np.isin(cells.plain, typed_numbers(self.codes))
        if cells.is_typed and (odd := cells.kinds != PLAIN).any():
            spellings = "|".join(map(_spellings, self.codes))
            found[odd] = matches(cells.tidy(odd), f"(?i:{spellings})")
        if not found.any():
            return source, ()
        shown = listing(list(dict.fromkeys(cells.at(row) for row in np.flatnonzero(found)[:99])))
        count = counted(int(found.sum()), "cell")
        note = Note("missing_code", f"{shown} is read as no value: {count} of {source.name}.")
        return replace(source, cells=cells.blanked(found)), (note,)

    def may_hide_in(self, numbers: Floats, low: float, high: float) -> bool:
        """Return whether an extreme such as 999 may be a code. A long column is sampled."""
        codes = [] if self.is_settled else filter(_is_likely_code, (low, high))
        if len(numbers) < _SAMPLE_ROWS:
            return any(codes)
        return any(_is_far(code, numbers[:: len(numbers) // _SAMPLE_ROWS]) for code in codes)


def _spellings(code: str) -> str:
    """Return the pattern of a code, by which -999 is also -999,00."""
    if number := re.fullmatch(r"(-?\d+)(?:[.,](\d*?)0*)?", code):
        return rf"{number[1]}[.,]{number[2]}0*" if number[2] else rf"{number[1]}(?:[.,]0*)?"
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: rf"\x{ord(mark[0]):02x}", code)


def _is_likely_code(number: float) -> bool:
    # 99 is more often measured, or the last of a series, than a code.
    return not -9 < number < 900 and _LIKELY_CODE.fullmatch(f"{number:.10g}") is not None


def _is_far(code: float, numbers: Floats) -> bool:
    """Return whether a code lies too far from the other numbers to be one of them."""
    others = numbers[(numbers != code) & ~np.isnan(numbers)]
    if len(others) < 2 or (len(others) > 3 and code < 0 <= others.min()):
        return True
    return bool(np.abs(others - code).min() > (1 if code < 0 else 3) * np.ptp(others))


def question_codes(source: Source, numbers: Floats) -> list[Note]:
    """Refuse a likely code. A lone 999 may as well be a wild value, and only gets a warning."""
    present, notes = numbers[~np.isnan(numbers)], []
    for code in filter(_is_likely_code, (present.min(initial=0), present.max(initial=0))):
        count = np.count_nonzero(present == code)
        if len(present) > count + 1 and _is_far(code, present):
            row = int(np.argmax(numbers == code))
            question = (
                f"{source.place(row)} is far from the other values, and may be a code for a "
                f"missing one. If so, enter {code:.10g} as the missing-value code; if it was "
                "measured, enter “none”."
            )
            answers = (
                Remedy("Treat as missing", {"missing": f"{code:.10g}"}),
                Remedy("Keep as a value", {"missing": "none"}),
            )
            if code < 0 or code > 1e30 or count > 1:
                raise InputError("missing", question, answers)
            notes.append(Note("missing_code", question, "warning", (row + 1,), remedies=answers))
    return notes
