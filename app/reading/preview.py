"""The first rows of a table and each column's role, for the user to check."""

from dataclasses import dataclass

from ..limits import Limits
from ..messages import InputError
from .choices import EXTRA, Choices, is_predictor, numbered
from .layout.skipped import Skipped
from .roles.assignment import Columns, assign_roles
from .table import Table

_MOST_SKIPPED = 12
"""More runs of skipped lines than these would crowd the data out of the preview."""
_MOST_SKIPPED_LINES = 3
"""The first lines of a run show what it is."""


@dataclass(frozen=True)
class PreviewColumn:
    """A column's role, as the page shows it."""

    position: int
    """The column's place in the table, from 1."""
    role: str
    """It is "x", "y", "replicate" for a later y, "term", "unused", or the name of another role."""
    field: str
    """For a predictor, this is x, x1, x2, …"""
    is_category: bool


@dataclass(frozen=True)
class Preview:
    """A window on a table."""

    columns: tuple[PreviewColumn, ...]
    columns_elsewhere: tuple[PreviewColumn, ...]
    """The columns outside the window that have a role."""
    rows: tuple[int | Skipped, ...]
    """The numbers of the first rows of data, and the skipped lines, in the source's order."""


def preview(
    table: Table,
    choices: Choices,
    limits: Limits,
    first_column: int = 1,
    most_columns: int = 12,
    most_rows: int = 6,
) -> Preview:
    """Return a window on the table. Where the choices are refused, it shows those that it can."""
    try:
        roles = assign_roles(table, choices, limits, ())
        columns, categories = roles.columns, roles.categories
    except InputError:
        columns, categories = _as_chosen(table, choices), frozenset()
    fields = {index: field for field in reversed(columns) for index in columns[field]}

    def shown(index: int) -> PreviewColumn:
        field = fields.get(index, "unused")
        role = "x" if is_predictor(field) else "term" if field.startswith(EXTRA) else field
        role = "replicate" if role == "y" and index != columns["y"][0] else role
        return PreviewColumn(index + 1, role, field, index in categories)

    window = range(len(table.columns))[min(max(first_column, 1), len(table.columns)) - 1 :]
    window = window[:most_columns]
    rows: list[int | Skipped] = [*range(1, min(table.rows, most_rows) + 1)]
    if table.skipped:
        rows += table.skipped.runs(_MOST_SKIPPED, _MOST_SKIPPED_LINES)
        rows.sort(key=lambda row: row.after + 0.5 if isinstance(row, Skipped) else row)
    elsewhere = tuple(shown(index) for index in sorted(fields) if index not in window)
    return Preview(tuple(map(shown, window)), elsewhere, tuple(rows))


def _as_chosen(table: Table, choices: Choices) -> Columns:
    fields = choices.predictor_fields or numbered(len(choices.x_columns))
    names = dict(zip(fields, choices.x_columns, strict=False)) | choices.columns_aside
    ys = [index for name in choices.y_columns for index in table.names.matches(name)]
    return {"y": ys} | {field: table.names.matches(name)[:1] for field, name in names.items()}
