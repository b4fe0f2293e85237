"""A table's first rows, with each column's role above it. Only a few columns are ever shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...messages import counted
from ...models.declaration import Calculator, Predictors
from ...preparing.plates import Plate, plate_of
from ...reading import Limits, PreviewColumn, PreviewRow, Skipped, Table, preview, unknown_roles
from ...reporting.plates import PlatePicture, plate_picture
from ..forms.controls import COLUMN_ROLES
from ..forms.draft import Draft
from ..forms.roles import Roles, offered_roles, x_roles
from ..forms.unknowns import ROLE_FIELDS
from .outcome import Outcome

_COLUMNS_SHOWN = 12
_OTHERS_NAMED = 6
_UNKNOWNS_SHOWN = 4
_MOST_CHARACTERS = 60


@dataclass(frozen=True)
class GridColumn:
    index: int
    label: str
    role: str


@dataclass(frozen=True)
class GridRow:
    """A row of data with its number and cells, or a run of skipped lines with their text."""

    reason: str
    """Why it is not used, if so."""
    number: int = 0
    cells: Sequence[str] = ()
    text: str = ""


@dataclass(frozen=True)
class UnknownsGrid:
    columns: Sequence[GridColumn]
    offered: Mapping[str, str]
    rows: Sequence[GridRow]
    extent: str


@dataclass(frozen=True)
class GridView:
    columns: Sequence[GridColumn]
    elsewhere: Sequence[GridColumn]
    """The first of those that are in use, but not shown."""
    roles: Roles
    offered: Mapping[str, str]
    rows: Sequence[GridRow]
    extent: str
    is_wide: bool
    wanted: str
    earlier: str
    later: str
    """The first column of the runs before and after this one, if there are any."""
    plate: PlatePicture | None
    map_titles: Sequence[str]


def data_grid(draft: Draft, outcome: Outcome, limits: Limits) -> GridView | None:
    """Return the grid of the data, from the column that the field `first_column` names."""
    calculator, fields, table = draft.calculator, draft.fields, outcome.table
    if table is None or not outcome.has_table:
        return None
    choices, wanted = outcome.choices, fields.get("first_column", "")
    width = len(table.headings)
    is_wide = width > _COLUMNS_SHOWN
    found = table.names.matches(wanted) if is_wide and wanted.strip() else [0]
    first = found[0] + 1 if found else 1
    if calculator.predictors is Predictors.AS_IN_FORMULA and choices.predictor_fields is None:
        choices = replace(choices, predictor_fields=x_roles(len(choices.x_columns)))  # None yet.
    seen = preview(table, choices, limits, first_column=first, most_columns=_COLUMNS_SHOWN)
    count = 0 if calculator.predictors is Predictors.ANY else len(choices.predictor_fields or ())
    offered = offered_roles(calculator, count, choices.y_as)
    chosen = {
        index: role.name
        for role in COLUMN_ROLES
        for index in table.names.matches(fields.get(role.field, ""))[:1]
    }

    def column(each: PreviewColumn) -> GridColumn:
        index = each.position - 1
        role = chosen.get(index) or _role(calculator, each)
        if draft.memory.columns.vacant_role:  # The reader would fill it with a default.
            role = draft.memory.columns.roles.get(index, "")
        return GridColumn(index, table.names.label(index), role if role in offered else "")

    columns = [*map(column, seen.columns)]
    elsewhere = [each for each in map(column, seen.columns_elsewhere) if each.role]
    last, plate = first + len(columns) - 1, plate_of(table)
    extent = f"{counted(table.rows, 'row')}, {counted(width, 'column')}"
    extent += f"; columns {first:,} to {last:,} shown." if is_wide else "."
    return GridView(
        columns,
        sorted(elsewhere, key=lambda each: each.role != "y")[:_OTHERS_NAMED],
        {each.index: each.role for each in (*columns, *elsewhere) if each.role},
        offered,
        [_row(row, outcome, columns) for row in seen.rows],
        extent if found else f"No column is called “{wanted[:40]}”. {extent}",
        is_wide,
        wanted,
        f"#{max(1, first - _COLUMNS_SHOWN)}" if first > 1 else "",
        f"#{last + 1}" if last < width else "",
        _plate_picture(plate, table, outcome) if plate else None,
        plate.titles if plate else (),
    )


def unknowns_grid(draft: Draft, outcome: Outcome) -> UnknownsGrid | None:
    """Return the grid of the table of unknowns, and note the roles that it shows."""
    table, dataset = draft.unknowns, outcome.dataset
    if table is None or table.width < 2:
        return None
    found = unknown_roles(table, dataset.response if dataset else None, outcome.choices)
    roles = dict.fromkeys(found.signals, "signal")
    for index, role in ((found.name, "name"), (found.dilution, "dilution")):
        if index is not None:
            roles[index] = role
    draft.memory.unknown_roles, indexes = roles, range(table.width)
    rows = range(min(table.rows, _UNKNOWNS_SHOWN))
    return UnknownsGrid(
        [GridColumn(index, table.names.label(index), roles.get(index, "")) for index in indexes],
        {role: role.capitalize() for role in ROLE_FIELDS} | {"": "Unused"},
        [GridRow("", row + 1, [_cell(table, index, row) for index in indexes]) for row in rows],
        f"{counted(table.rows, 'row')}. Signals in one row are averaged.",
    )


def _plate_picture(plate: Plate, table: Table, outcome: Outcome) -> PlatePicture:
    """Return the plate with the readings that were fitted, or else with those of its first grid."""
    wells = outcome.result.data.preparation.wells if outcome.result else None
    readings = wells.readings if wells else table.columns[1].plain
    column = outcome.dataset.response.positions[0] - 1 if outcome.dataset else 1
    cells = [*map(partial(_cell, table, column), range(table.rows))]
    return plate_picture("The plate as it is read", plate, readings, cells, wells)


def _role(calculator: Calculator, column: PreviewColumn) -> str:
    if column.role in ("term", "unused"):
        return ""
    if column.role != "x":
        return column.role
    if calculator.predictors is Predictors.ANY:
        return "category" if column.is_category and "categorical" in calculator.takes else "x"
    return column.field


def _row(row: PreviewRow | Skipped, outcome: Outcome, columns: Sequence[GridColumn]) -> GridRow:
    if isinstance(row, Skipped):
        lines = "" if row.count == 1 else f" {row.count:,} lines"
        return GridRow(f"Skipped{lines}, {row.reason}:", text=" ⏎ ".join(row.lines))
    assert outcome.table
    cells = [_cell(outcome.table, column.index, row.number - 1) for column in columns]
    return GridRow(_reason(row.number, outcome), row.number, cells)


def _cell(table: Table, column: int, row: int) -> str:
    """Return a cell as it was typed, or rounded if it was computed."""
    cells = table.columns[column]
    is_computed = not cells.is_typed and np.isfinite(cells.plain[row])
    return f"{cells.plain[row]:.6g}" if is_computed else cells.at(row)[:_MOST_CHARACTERS]


def _reason(number: int, outcome: Outcome) -> str:
    """Return why a row is not fitted, or "" if it is."""
    if outcome.result is None or number in (dataset := outcome.result.data.dataset).rows:
        return ""
    if (is_row := dataset.excluded_rows == number).any():
        return "outside" if dataset.is_outside[is_row].any() else "excluded"
    preparation = outcome.result.data.preparation
    marked = [
        each for each in preparation.references if each.rows is not None and each.rows[number - 1]
    ]
    return marked[0].field if marked else "unknown" if preparation.unknowns else "incomplete"
