"""A column as names: of groups, or of a category's levels."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...arrays import Floats
from ...headings import folded
from ...messages import Note, listing
from .cells import BLANK, PLAIN, QUANTITY, TEXT, Cells, cells_of
from .patterns import distinct
from .words import LABELS_HEADING, is_unit

_NO_LABEL = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", "<NA>", "NaT"}
"""These are fewer than for numbers, since "none" and "-" are good names for a control."""
_MOST_CHARACTERS = 200
"""A longer label is cut, since it recurs in tables and legends."""
_SAMPLE_ROWS = 100
"""The first cells show whether the words after the numbers are units."""
_CASE_MATTERS = re.compile(r"\w|(?:([a-z])/?\1[ /]?)+|.*\d ?m(?:[jnvwω]|ev|hz|ohm|pa)\b.*")
"""A single letter, a genotype such as AaBb, and milli against mega."""


@dataclass(frozen=True)
class CodedLabels:
    """A column's labels, as an index for each cell."""

    codes: Floats
    """Each cell's index among `names`; NaN where it has no label."""
    names: tuple[str, ...]
    joined: tuple[tuple[str, ...], ...] = ()
    """Sets of spellings that were read as one label."""
    kept_apart: tuple[tuple[str, ...], ...] = ()
    """Sets of labels that differ only in letter case."""
    is_filled: bool = False

    def notes(self, column: str) -> Iterator[Note]:
        """Yield the notes on labels that were joined, kept apart or carried down."""
        if self.joined:
            names = listing([f"“{name}”" for name in self.joined[0]])
            more = ", and likewise for other labels" if self.joined[1:] else ""
            yield Note("labels_joined", f"In {column}, {names} are read as one label{more}.")
        if self.kept_apart:
            names = listing([f"“{name}”" for name in self.kept_apart[0]])
            advice = "If they are one, spell them alike."
            yield Note("labels_alike", f"In {column}, {names} are different labels. {advice}")
        if self.is_filled:
            yield Note("labels_filled", f"Each label in {column} holds until the next one.")


@dataclass(frozen=True)
class LabelColumn:
    """A column of labels, which is read only if something asks for them."""

    cells: Cells

    @cached_property
    def coded(self) -> CodedLabels:
        return label_codes(self.cells, may_fill=True)


def holds_text(cells: Cells, heading: str = "") -> bool:
    """Return whether a column is of text, and not of numbers with some faulty cells."""
    words = cells.count(TEXT)
    if cells.has(QUANTITY) and _are_names(cells, heading):
        words += cells.count(QUANTITY)
    return words > 0 and words >= 3 * (int(np.count_nonzero(cells.kinds >= TEXT)) - words)


def _are_names(cells: Cells, heading: str) -> bool:
    """Return whether cells such as 1A and "2 low" are names, and not numbers with units."""
    if LABELS_HEADING.fullmatch(heading) or 2 * cells.count(TEXT) >= cells.count(QUANTITY):
        return True
    sample = cells[:_SAMPLE_ROWS]
    endings = {cell.lstrip("-+0123456789., ") for cell in sample.tidy(sample.kinds == QUANTITY)}
    return len({word.rstrip("s") for word in endings if word.isalpha() and not is_unit(word)}) > 1


def label_codes(cells: Cells, *, may_fill: bool = False) -> CodedLabels:
    """Return each cell's label. If `may_fill`, one that is written once holds for those below."""
    labels, is_written = _by_value(cells) or _by_spelling(cells), cells.kinds != BLANK
    if not (may_fill and is_written[0] and 2 * cells.count(BLANK) >= len(cells)):
        return labels
    codes = labels.codes[is_written]
    filled = replace(labels, codes=codes[np.cumsum(is_written) - 1], is_filled=True)
    return filled if len(np.unique(codes)) == len(codes) else labels


def _by_value(cells: Cells) -> CodedLabels | None:
    """Return numbers as labels, so that 4 and 4.0 are one. Clones 1.1 and 1.10 are two."""
    if cells.count(PLAIN) + cells.count(BLANK) < len(cells):
        return None
    rows = np.flatnonzero(cells.kinds != BLANK)
    numbers, firsts, inverse = np.unique(cells.plain[rows], return_index=True, return_inverse=True)
    codes = np.full(len(cells), np.nan)
    codes[rows] = inverse
    if not cells.is_typed:
        return CodedLabels(codes, tuple(f"{number:.15g}" for number in numbers.tolist()))
    is_dotted = (numbers > 1) & (numbers != np.round(numbers))
    if is_dotted.any() and cells[rows[is_dotted[inverse]]].tidy().n_unique() > is_dotted.sum():
        return None
    return CodedLabels(codes, tuple(map(cells.at, rows[firsts])))


def _by_spelling(cells: Cells) -> CodedLabels:
    """Return text as labels. Those that differ only in case take the commonest spelling."""
    spellings, indexes = distinct(cells.text)
    names = [" ".join(each[:_MOST_CHARACTERS].split()) for each in spellings.to_list()]
    counts: Counter[str] = Counter()
    for name, count in zip(names, np.bincount(indexes).tolist(), strict=True):
        if name not in _NO_LABEL:
            counts[name] += count
    by_key: dict[str, list[str]] = {}
    for name, _ in counts.most_common():
        by_key.setdefault(folded(name).removesuffix("."), []).append(name)
    look_alikes = {key: tuple(alike) for key, alike in by_key.items() if alike[1:]}
    joined = [alike for key, alike in look_alikes.items() if not _CASE_MATTERS.fullmatch(key)]
    kept_apart = [alike for key, alike in look_alikes.items() if _CASE_MATTERS.fullmatch(key)]
    usual = {name: alike[0] for alike in joined for name in alike[1:]}
    places = {name: place for place, name in enumerate(n for n in counts if n not in usual)}
    codes = np.array([places.get(usual.get(name, name), np.nan) for name in names], float)
    return CodedLabels(codes[indexes], tuple(places), tuple(joined), tuple(kept_apart))


def typed_numbers(texts: Iterable[str]) -> Floats:
    """Return the values of plain numbers with either decimal mark, and NaN for other text."""
    return cells_of([text.replace(",", ".") for text in texts]).plain
