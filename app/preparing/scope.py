"""What the names in a computed column or a condition stand for."""

import dataclasses
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ..arrays import Floats, Mask
from ..formula.evaluation import value_of
from ..formula.expression import Expression, Variable
from ..formula.tokens import Token
from ..headings import short_name
from ..messages import Note, listing, named_rows
from ..reading import Choices, Column, Table
from ..reading.entries import on_scale_of
from ..reading.values.cells import BLANK, MISSING, TEXT, Cells, cells_of
from ..reading.values.column import Values
from ..reading.values.labels import label_codes
from ..reading.values.missing import question_codes

EMPTY = -1
"""The code of an empty cell among labels."""
LABELS_SEEN = 1000
"""So many of a column's labels are searched for one that is meant. More are the rows' names."""


@dataclass
class Scope:
    """The names that an expression may use, and the columns that it has used so far."""

    table: Table
    choices: Choices
    field: str
    """The field beside which a message about the expression belongs."""
    constants: Mapping[str, float] = dataclasses.field(default_factory=dict)
    roles: Mapping[str, int] = dataclasses.field(default_factory=dict)
    """The columns that x, x1, … and y stand for, where no heading answers to those names."""
    used: dict[int, Values] = dataclasses.field(default_factory=dict)
    used_constants: set[str] = dataclasses.field(default_factory=set)
    notes: list[Note] = dataclasses.field(default_factory=list)
    origin: datetime | None = None
    """The moment from which all dates are counted: the earliest of the first such column used."""
    arrays: dict[Hashable, Floats] = dataclasses.field(default_factory=dict)
    """The values of the expression's variables, in order."""
    _labels: dict[int, tuple[Floats, tuple[str, ...]]] = dataclasses.field(default_factory=dict)

    def column(self, token: Token) -> int | None:
        """Return the column that a token names, if it names one."""
        if token.kind != "name" or token.text in self.constants:
            return None
        if token.is_whole and token.text.startswith("#"):
            return next(iter(self.table.names.matches(token.text)), None)
        index = self.table.names.in_formula(token.text, self.field)
        return self.roles.get(token.text.lower()) if index is None else index

    def values(self, index: int) -> Values:
        """Return a column of numbers or dates, which is read once."""
        if index not in self.used:
            values = self.used[index] = self.table.values(index, self.choices)
            if values.may_hide_codes:
                self.notes += question_codes(values.source, values.numbers)
            if values.moments is not None and self.origin is None:
                known = values.moments[~np.isnan(values.numbers)]
                self.origin = known.min().item() if len(known) else None
        return self.used[index]

    def variable(self, key: Hashable, make: Callable[[], Floats]) -> Variable:
        """Return the variable for an array, which is made once however often the text uses it."""
        if key not in self.arrays:
            self.arrays[key] = make()
        return Variable([*self.arrays].index(key))

    def numbers(self, index: int) -> Variable:
        """Return the variable for a column of numbers, or of dates counted from the origin."""
        values, unit = self.values(index), self.choices.time_unit
        return self.variable(index, lambda: values.counted_from(self.origin, unit))

    def labels(self, index: int) -> tuple[Floats, tuple[str, ...]]:
        """Return each row's label as a code, and the labels. NA is NaN, but an empty cell is EMPTY.

        So `Flag != bad` keeps the rows that have no flag, as it does in R.
        """
        if index not in self._labels:
            cells = self.table.columns[index]
            values = self.table.values(index, self.choices, as_labels=True)
            # One label alone is a flag on its row, and not the title of all the rows below it.
            codes = values.numbers if len(values.labels) > 1 else label_codes(cells).codes
            is_empty = np.isnan(codes) & (cells.kinds == BLANK)
            self._labels[index] = np.where(is_empty, EMPTY, codes), values.labels
        return self._labels[index]

    def value_of(self, expression: Expression) -> Floats:
        """Return the value in each row of an expression in this scope's variables."""
        return np.asarray(value_of(expression, {}, [*self.arrays.values()]), np.float64)

    def no_such_column(self, name: str) -> str:
        """Return the message about a name that is no column, with what may be meant."""
        if self.table.lists:
            names = [*self.table.lists, *filter(None, self.table.headings), *self.constants]
            return f"There is no column “{name[:40]}”. Use {listing(names, 20)}."
        return self.table.names.no_such_column(name, self.field).message

    def on_scale(self, index: int, text: str) -> float:
        """Return a typed date, percentage or quantity as a number on a column's scale."""
        values, nothing = self.values(index), np.empty(0)
        like = Column(
            self.field,
            "",
            nothing,
            nothing,
            date_origin=None if values.moments is None else self.origin,
            is_time_of_day=values.is_time_of_day,
            decimal=values.decimal,
            date_order=values.date_order,
            time_unit=self.choices.time_unit,
            unit=values.any_unit,
            is_percent=values.is_percent,
            is_in_minutes=values.is_in_minutes,
        )
        return float(on_scale_of(like, cells_of([text]), self.field, self.choices)[0])

    def gaps(self) -> Mask:
        """Return the rows in which one of the columns used has no value."""
        empty = [values.source.cells.kinds <= MISSING for values in self.used.values()]
        return in_any(self.table.rows, empty)

    def mistyped_cells(self) -> Iterator[Note]:
        """Yield a warning for each column used that has a mistyped number, such as 1o.5."""
        for values in (each for each in self.used.values() if not each.is_clean):
            cells = values.source.cells
            rows = np.flatnonzero(np.isnan(values.numbers) & (cells.kinds >= TEXT))
            if len(rows := rows[cells[rows].text.str.contains(r"^\W*\d").to_numpy()]):
                message = (
                    f"The condition cannot be tested in {named_rows(rows + 1)}, where "
                    f"{values.source.name} cannot be read: “{cells.at(rows[0])[:40]}”."
                )
                yield Note("condition_untested", message, "warning")

    def spellings_in(self, text: str) -> set[str]:
        """Return the stretches of the text that are headings, in whatever letter case."""
        headings = self.table.headings
        names = {*headings, *map(short_name, headings), *self.constants}
        lowered = text.lower()
        return {
            found[0]
            for name in names
            if name.lower() in lowered and re.search(r"[^\W\d]", name)
            for found in re.finditer(re.escape(name), text, re.IGNORECASE * (len(name) > 1))
            if found[0] not in ("and", "or", "not")
        }


def rows_labelled(cells: Cells, label: str) -> Mask:
    """Return the rows in which a column's cell is this text, in any letter case."""
    text = cells.text.str.strip_chars().str.to_lowercase()
    return np.asarray((text == label.strip().lower()).fill_null(False).to_numpy())


def words_in(cells: Cells) -> list[str]:
    """Return the different texts among a column's cells, in order of first appearance."""
    if not cells.has(TEXT):
        return []
    return cells.tidy(cells.kinds == TEXT).unique(maintain_order=True)[:LABELS_SEEN].to_list()


def in_any(count: int, masks: Iterable[Mask | None]) -> Mask:
    """Return which of so many rows are marked by any of the masks. None marks no row."""
    marked = np.zeros(count, bool)
    for mask in masks:
        if mask is not None:
            marked |= mask
    return marked
