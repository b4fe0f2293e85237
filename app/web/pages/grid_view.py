"""A table's first rows, with each column's role above it. Only a few columns are ever shown."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ...analysis.inputs import choices_of, choose, fields_of
from ...messages import InputError, counted
from ...models.declaration import Calculator, Predictors
from ...preparing.plates import Plate, plate_of
from ...reading import Choices, PreviewColumn, Skipped, Table, preview, unknown_roles
from ...reporting.plates import PlatePicture, plate_picture
from ...typography import subscripted
from ..forms.draft import Draft
from ..forms.fields import COLUMN_ROLES, UNKNOWN_ROLES, x_names

_COLUMNS_SHOWN = 12
"""Each column has a menu, so a wider table is shown a part at a time."""
_OTHERS_NAMED = 6
"""So many columns that are in use, but out of sight, are named under the grid."""
_UNKNOWNS_SHOWN = 4
"""These few rows show what each column of the unknowns holds."""
_MOST_CHARACTERS = 60
"""A longer cell is cut, so that it does not widen its column beyond the screen."""


class GridColumn(NamedTuple):
    """A column of a grid, with the role that its menu shows."""

    position: int
    """The column's place in the table, from 0."""
    label: str
    role: str


class GridRow(NamedTuple):
    """A row of data with its number and cells, or a run of skipped lines with their text."""

    reason: str
    """Why it is not used, if so."""
    number: int = 0
    cells: Sequence[str] = ()
    text: str = ""


class UnknownsGrid(NamedTuple):
    """The first rows of the table of unknowns, with the roles that its columns can have."""

    columns: Sequence[GridColumn]
    offered: Mapping[str, str]
    rows: Sequence[GridRow]
    extent: str


class DataGrid:
    """The grid of the data, from the column that the field `first_column` names."""

    def __init__(self, draft: Draft, table: Table) -> None:
        self._draft, self._table, choices = draft, table, _choices(draft)
        width, self.wanted = len(table.headings), draft.fields.get("first_column", "")
        self.is_wide = width > _COLUMNS_SHOWN
        found = table.names.matches(self.wanted) if self.is_wide and self.wanted.strip() else [0]
        first = found[0] + 1 if found else 1
        seen = preview(table, choices, draft.limits, first, _COLUMNS_SHOWN)
        self.offered = _offered_roles(draft.calculator, choices)
        self._chosen = {
            index: role
            for role in COLUMN_ROLES
            for index in table.names.matches(draft.fields.get(f"{role}_column", ""))[:1]
        }
        self.columns = [*map(self._column, seen.columns)]
        self.rows = [*map(self._row, seen.rows)]
        others = [each for each in map(self._column, seen.columns_elsewhere) if each.role]
        self.roles = {each.position: each.role for each in (*self.columns, *others) if each.role}
        self.elsewhere = sorted(others, key=lambda each: each.role != "y")[:_OTHERS_NAMED]
        """The first of the columns that are in use, but not shown."""

        last = first + len(self.columns) - 1
        self.earlier = f"#{max(1, first - _COLUMNS_SHOWN)}" if first > 1 else ""
        self.later = f"#{last + 1}" if last < width else ""
        self.extent = "" if found else f"No column is called “{self.wanted[:40]}”. "
        self.extent += f"{counted(table.rows, 'row')}, {counted(width, 'column')}"
        self.extent += f"; columns {first:,} to {last:,} shown." if self.is_wide else "."
        self.plate = plate_of(table)

    def picture(self, plate: Plate) -> PlatePicture:
        """Return the plate with the values that were fitted, or else with its first grid's."""
        table, result = self._table, self._draft.result
        wells = result.data.preparation.wells if result else None
        values = wells.readings if wells else table.columns[1].plain
        column = result.data.dataset.response.positions[0] - 1 if result else 1
        cells = [*map(partial(_cell, table, column), range(table.rows))]
        return plate_picture("The plate as it is read", plate, values, cells, wells)

    def _column(self, column: PreviewColumn) -> GridColumn:
        index, memory = column.position - 1, self._draft.memory.columns
        role = self._chosen.get(index) or _role(self._draft.calculator, column)
        if memory.vacant_role:  # The reader would fill it with a default.
            role = memory.roles.get(index, "")
        return GridColumn(
            index, self._table.names.label(index), role if role in self.offered else ""
        )

    def _row(self, row: int | Skipped) -> GridRow:
        if isinstance(row, Skipped):
            lines = "" if row.count == 1 else f" {row.count:,} lines"
            return GridRow(f"Skipped{lines}, {row.reason}:", text=" ⏎ ".join(row.lines))
        cells = [_cell(self._table, column.position, row - 1) for column in self.columns]
        return GridRow(_reason(row, self._draft), row, cells)


def unknowns_grid(draft: Draft) -> UnknownsGrid | None:
    """Return the grid of the table of unknowns, and note the roles that it shows."""
    table, dataset = draft.unknowns, draft.dataset
    if table is None or table.width < 2:
        return None
    found = unknown_roles(table, dataset.response if dataset else None, _choices(draft))
    roles = dict.fromkeys(found.signals, "signal")
    for index, role in ((found.name, "name"), (found.dilution, "dilution")):
        if index is not None:
            roles[index] = role
    draft.memory.unknown_roles, indexes = roles, range(table.width)
    rows = range(min(table.rows, _UNKNOWNS_SHOWN))
    return UnknownsGrid(
        [GridColumn(index, table.names.label(index), roles.get(index, "")) for index in indexes],
        {role: role.capitalize() for role in UNKNOWN_ROLES} | {"": "Unused"},
        [GridRow("", row + 1, [_cell(table, index, row) for index in indexes]) for row in rows],
        f"{counted(table.rows, 'row')}. Signals in one row are averaged.",
    )


def _choices(draft: Draft) -> Choices:
    """Return what the reader was asked for, or would have been if the fit had come that far."""
    if draft.result:
        choices = draft.result.data.choices
    elif draft.request is None:
        choices = Choices()
    else:
        try:
            choices = choose(draft.request, draft.table, draft.limits)[0]
        except InputError:
            choices = choices_of(draft.request)
    if draft.calculator.predictors is Predictors.AS_IN_FORMULA and choices.predictor_fields is None:
        return replace(choices, predictor_fields=x_names(len(choices.x_columns)))  # No formula yet.
    return choices


def _offered_roles(calculator: Calculator, choices: Choices) -> dict[str, str]:
    """Return the label of each role that a column can be given."""
    taken = fields_of(calculator.name)
    count = 0 if calculator.predictors is Predictors.ANY else len(choices.predictor_fields or ())
    if count and choices.y_as == "x2":  # The headings stand in for the second.
        count += 1
    offered = {role: subscripted(role) for role in x_names(count)}
    if "categorical" in taken:
        offered["category"] = "Category"
    offered |= {"y": "y", "replicate": "Replicate" if choices.y_as == "replicates" else "Another y"}
    offered |= {role: label for role, label in COLUMN_ROLES.items() if f"{role}_column" in taken}
    return offered | {"": "Unused"}


def _role(calculator: Calculator, column: PreviewColumn) -> str:
    """Return the name that the grid's menus have for the role that the reader gave."""
    if column.role != "x":
        return column.role
    if calculator.predictors is Predictors.ANY:
        return "category" if column.is_category and "categorical" in calculator.takes else "x"
    return column.field


def _cell(table: Table, column: int, row: int) -> str:
    """Return a cell as it was typed, or rounded if it was computed."""
    cells = table.columns[column]
    is_computed = not cells.is_typed and np.isfinite(cells.plain[row])
    return f"{cells.plain[row]:.6g}" if is_computed else cells.at(row)[:_MOST_CHARACTERS]


def _reason(number: int, draft: Draft) -> str:
    """Return why a row is not fitted, or "" if it is."""
    if draft.result is None or number in (dataset := draft.result.data.dataset).rows:
        return ""
    if (is_row := dataset.excluded_rows == number).any():
        return "outside" if dataset.is_outside[is_row].any() else "excluded"
    preparation = draft.result.data.preparation
    marked = [
        each for each in preparation.references if each.rows is not None and each.rows[number - 1]
    ]
    return marked[0].field if marked else "unknown" if preparation.unknowns else "incomplete"
