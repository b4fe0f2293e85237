"""The first rows of a table as they were read, with each column's role, for the user to check."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ...limits import Limits
from ...messages import InputError
from ..choices import EXTRA, Choices, is_predictor
from ..values.arrays import Entry
from .columns.roles import assign_roles
from .layout.skipped import Skipped
from .reader import NO_LISTS, typed_beside
from .table import Table

Role = Literal["x", "y", "replicate", "x_error", "y_error", "group", "term", "further", "unused"]

_MOST_CHARACTERS = 60
_MOST_SKIPPED = 12
_MOST_SKIPPED_LINES = 3


@dataclass(frozen=True)
class PreviewColumn:
    position: int
    """From 1."""
    heading: str
    """Empty where it has none."""
    value: str
    """What chooses it in x_column, y_column and the like."""
    role: Role
    """The first y column is "y", and the others are "replicate"."""
    field: str
    """For a predictor x, x1, x2, …; for a further role its name; otherwise empty."""
    is_text: bool
    is_category: bool


@dataclass(frozen=True)
class PreviewRow:
    number: int
    """As `exclude` counts."""
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Preview:
    columns: tuple[PreviewColumn, ...]
    """Those of the window."""
    columns_elsewhere: tuple[PreviewColumn, ...]
    """Those outside it that have a role."""
    rows: tuple[PreviewRow | Skipped, ...]
    """In the source's order: the first rows of data, and the skipped lines, below them too."""


def preview(
    table: Table,
    choices: Choices,
    limits: Limits,
    lists: Mapping[str, Entry] = NO_LISTS,
    first_column: int = 1,
    most_columns: int = 12,
    most_rows: int = 6,
) -> Preview:
    """Never refuses: where the choices cannot be followed, it shows those that name a column."""
    try:
        roles = assign_roles(table, choices, limits, typed_beside(lists, choices).keys())
        columns, categories = roles.columns, roles.categories
    except InputError:
        columns, categories = _as_chosen(table, choices), frozenset()
    fields: dict[int, tuple[Role, str]] = {}
    for field, indexes in columns.items():
        for place, index in enumerate(indexes):
            fields.setdefault(index, _role(field, place))

    def shown(index: int) -> PreviewColumn:
        role, field = fields.get(index, ("unused", ""))
        heading, value = table.headings[index], table.names.value(index)
        is_text = table.is_text(index)
        return PreviewColumn(index + 1, heading, value, role, field, is_text, index in categories)

    count = len(table.columns)
    start = min(max(first_column, 1), count) - 1
    window = range(start, min(start + most_columns, count))
    rows: list[PreviewRow | Skipped] = [
        PreviewRow(row + 1, tuple(table.columns[i].at(row)[:_MOST_CHARACTERS] for i in window))
        for row in range(min(most_rows, table.rows))
    ]
    if table.skipped:
        rows += table.skipped.runs(_MOST_SKIPPED, _MOST_SKIPPED_LINES)
        rows.sort(key=lambda row: row.after + 0.5 if isinstance(row, Skipped) else row.number)
    elsewhere = tuple(shown(index) for index in sorted(fields) if index not in window)
    return Preview(tuple(map(shown, window)), elsewhere, tuple(rows))


def _role(field: str, place: int) -> tuple[Role, str]:
    match field:
        case "y":
            return "replicate" if place else "y", ""
        case "x_error" | "y_error" | "group":
            return field, ""
    if is_predictor(field):
        return "x", field
    return ("term", "") if field.startswith(EXTRA) else ("further", field)


def _as_chosen(table: Table, choices: Choices) -> dict[str, list[int]]:
    fields = choices.predictor_fields or [f"x{n + 1}" for n in range(len(choices.x_columns))]
    names = {
        "y": choices.y_columns,
        **{field: (name,) for field, name in zip(fields, choices.x_columns, strict=False)},
        **{role: (name,) for role, name in choices.columns_aside.items()},
    }
    return {
        field: [index for name in each if name.strip() for index in table.names.matches(name)[:1]]
        for field, each in names.items()
    }
