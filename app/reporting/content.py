"""A result as plain data, from which the page, the workbook and the printed summary are made."""

import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import ClassVar, Literal, NamedTuple

from ..rounding import Rounded


@dataclass(frozen=True)
class Action:
    """What the page offers as a button. Elsewhere it is its label, or is left out."""

    label: str
    kind: Literal["set", "toggle_row", "move"]
    target: str = ""
    """The reading to exclude or restore, or the calculator to move to."""
    fields: Mapping[str, str] = field(default_factory=dict)
    description: str = ""
    """Screen readers say this in place of a label that means little out of its row."""


Cell = str | Rounded | Action


class Prose(str):
    """The heading of a column of phrases."""


class Joined(str):
    """The heading of a column that reads on from the one before it."""


TO, PLUS_MINUS = Joined("to"), Joined("±")
_WRAPPED_PHRASE = 16
"""The letters in a line of a column of phrases, where room is short."""


@dataclass(frozen=True)
class Paragraph:
    """Some sentences, with any buttons that act on them."""

    kind: ClassVar[str] = "paragraph"
    text: str
    tone: Literal["plain", "hint", "guide", "aside", "warning", "question"] = "plain"
    """A guide appears only on the page. A question stands above the page's result, not in it."""
    actions: Sequence[Action] = ()


@dataclass(frozen=True)
class Figure:
    """One named number, as a tile or in a list of statistics."""

    symbol: str
    value: Rounded
    meaning: str = ""
    error: Rounded | None = None


@dataclass(frozen=True)
class Figures:
    """A titled list of named numbers, which flow to fill the page's width."""

    kind: ClassVar[str] = "figures"
    title: str
    items: Sequence[Figure]


@dataclass(frozen=True)
class ResultTable:
    """A table of a result, which the page, the workbook and Python all show."""

    kind: ClassVar[str] = "table"
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    """The first cell of each is its heading."""
    is_sortable: bool = False
    struck: frozenset[int] = frozenset()
    """The indexes of rows that are excluded from the fit."""
    order: str | None = None
    """The chosen order, as "+heading" or "-heading". It is None if the request keeps no order."""
    download: str = ""
    """The value of `download` that gives this table as a file, if there is one."""

    @classmethod
    def of_columns(
        cls,
        title: str,
        columns: Iterable[tuple[str, Sequence[Cell]]],
        *,
        is_sortable: bool = False,
    ) -> "ResultTable":
        """Return a table of these headed columns, leaving out any that has nothing in it."""
        headings, cells = zip(*(each for each in columns if any(each[1])), strict=True)
        return cls(title, headings, list(zip(*cells, strict=True)), is_sortable)

    def letters(self, text_of: "Callable[[Cell], str]") -> int:
        """Return about how many letters wide the table is, where headings and phrases may wrap."""
        total = 0
        for heading, *cells in zip(self.headings, *self.rows[:100], self.rows[-1], strict=True):
            longest = max(map(len, [*map(text_of, cells), *str(heading).split()]))
            total += 3 + (min(longest, _WRAPPED_PHRASE) if isinstance(heading, Prose) else longest)
        return total

    def in_order(self, order: str) -> "ResultTable":
        """Return the table sorted by one column. Words follow numbers, and empty cells go last."""
        if order[1:] not in self.headings:
            return replace(self, order="")
        column = self.headings.index(order[1:])
        rows = sorted(self.rows, key=lambda row: _sort_key(row[column]), reverse=order[0] == "-")
        rows.sort(key=lambda row: _sort_key(row[column])[0])
        return replace(self, rows=rows, order=order)


@dataclass(frozen=True)
class Steps:
    """A titled calculation, set out line by line."""

    kind: ClassVar[str] = "steps"
    title: str
    lines: Sequence[str | list[str]]
    """Each is a sentence, or the MathML for the sides of a chain of equalities."""


@dataclass(frozen=True)
class Snippet:
    """Text to paste into another program."""

    kind: ClassVar[str] = "snippet"
    key: str
    title: str
    text: str
    hint: str = ""


@dataclass(frozen=True)
class Plots:
    """The place for a result's plots of one section, which `plotting.plots` declares."""

    kind: ClassVar[str] = "plots"
    name: str


class NewData(NamedTuple):
    """Fields that fill another calculator's form, and the buttons that lead to such calculators."""

    subject: str
    fields: Mapping[str, str]
    targets: Sequence[Action]


@dataclass(frozen=True)
class Handover:
    """An offer to take some of a result's values, as new data, to another calculator."""

    kind: ClassVar[str] = "handover"
    title: str
    choices: Sequence[NewData]


Element = Paragraph | Figures | ResultTable | Steps | Snippet | Plots | Handover


class Place(Enum):
    """Where a section stands on the page."""

    ABOVE_PLOT = auto()
    BELOW_PLOT = auto()
    WORKBOOK_ONLY = auto()
    UNFOLDED = auto()
    """The section stands among the folded ones, but is open."""
    FOLDED = auto()
    """The section is not made until it is opened."""


@dataclass(frozen=True)
class ResultSection:
    """A part of a result, which is made only if it is shown. Folds with one key become one."""

    key: str
    make: Callable[[], Iterable[Element]]
    place: Place = Place.BELOW_PLOT
    title: str = ""
    """This names its fold."""
    sheet: str = ""
    """This names its sheet in the workbook. A section with none is left out of that."""


FURTHER_PLOTS = ResultSection("beside", lambda: [Plots("beside")])
"""This shows whichever plots belong right after the main one."""


@dataclass(frozen=True)
class Description:
    """All that a reader is shown of a result, in order."""

    heading: str
    """This is the equation, or the model."""
    summary: str
    method: str
    headline: Sequence[Figure]
    notes: Sequence[Paragraph]
    sections: Sequence[ResultSection]
    sure_digits: int
    """The solver vouches for this many of a figure's digits."""


def _sort_key(cell: Cell) -> tuple[int, float, str]:
    """Return a key under which numbers come before words, and "Run 2" before "Run 10"."""
    if isinstance(cell, Rounded) and not math.isnan(cell.value):
        return 0, cell.value, ""
    words = re.sub(r"\d+", lambda digits: digits[0].zfill(20), words_of(cell).casefold())
    return 1 if words else 2, 0, words


def words_of(cell: Cell) -> str:
    """Return a cell's text as a reader sees it."""
    if isinstance(cell, str):
        return cell
    return cell.label if isinstance(cell, Action) else cell.typeset
