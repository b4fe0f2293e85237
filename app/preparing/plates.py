"""Unfold a plate to a table with a row for each well."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Mask
from ..messages import InputError, Remedy, question
from ..reading import Choices, Table
from ..reading.values.cells import MISSING, kind_of
from .plate_grids import ROW_NAMES, WellGrid, bare_grid, find_grids, may_hold_plate

BLANK = "Blank"
AS_TABLE = (
    Remedy("It is a table of columns", {"layout": "columns"}),
    Remedy("It is a table of rows", {"layout": "rows"}),
)

_MOST_CHARACTERS, _MOST_TABLE_ROWS = 2_000_000, 5000
"""A longer source is no plate reader's export."""
_CHARACTERS_SEARCHED = 50_000
"""Unless there is a map, a plate must start this early, so that long tables pay little."""
_DILUTED = re.compile(r"(.*?\S)\s+\(?(?:1 ?[:/] ?(\d+(?:[.,]\d+)?)|(\d+(?:[.,]\d+)?) ?[x×])\)?")


@dataclass(frozen=True)
class Plate:
    """The shape of a plate, and what its wells hold. Wells are listed row by row."""

    rows: tuple[str, ...]
    columns: tuple[int, ...]
    labels: tuple[tuple[str, ...], ...] = ()
    """Each well's cell in each grid of the map. There are none until there is a map."""
    titles: tuple[str, ...] = ()
    """The title of each of those grids."""
    samples_grid: int | None = None
    """Which of them holds standards and unknowns together, if any does."""

    @property
    def has_unknowns(self) -> bool:
        return self.samples_grid is not None

    @property
    def samples(self) -> list[tuple[str, float]]:
        """The name and the dilution of the sample in each well."""
        parts = (name_and_dilution(labels[self.samples_grid or 0]) for labels in self.labels)
        return [(name, float(fold or 1)) for name, fold in parts]

    @property
    def wells(self) -> list[str]:
        return [f"{row}{column}" for row in self.rows for column in self.columns]

    @property
    def is_labelled(self) -> Mask:
        """Whether each well is in use, as all are while there is no map."""
        if not self.labels:
            return np.ones(len(self.wells), bool)
        return np.array([any(kind_of(cell) > MISSING for cell in each) for each in self.labels])

    def cells_of(self, grid: WellGrid) -> list[str]:
        """Return a grid's cell in each well. The grid may cover only part of the plate."""
        return [grid.cells.get(well, "") for well in self.wells]


@dataclass(frozen=True)
class PlateTable(Table):
    """A table whose rows are the wells of a plate."""

    plate: Plate = Plate((), ())
    grids: tuple[WellGrid, ...] = ()


def plate_of(table: Table | None) -> Plate | None:
    """Return the plate that a table was unfolded from, if it was."""
    return table.plate if isinstance(table, PlateTable) else None


def unfolded(table: Table, plate_map: str, choices: Choices) -> Table:
    """Return a row for each well and a column for each grid, or the table if it is no plate."""
    has_map = bool(plate_map.strip())
    grids = _grids_in(table, plate_map) if has_map or choices.layout == "auto" else []
    if not grids:
        if has_map:
            message = "The data hold no plate, which has lettered rows and numbered columns."
            raise InputError("plate_map", message, [Remedy("Remove the map", {"plate_map": ""})])
        return table
    if not has_map and len(grids) == 1 and _names_own_columns(table, choices):
        message = "These data look like a plate, but are fitted as a table, as columns are chosen."
        remedies = Remedy("It is a plate", {"x_column": "", "y_column": ""}), AS_TABLE[0]
        return table.with_notes(question(message, *remedies))
    largest = max(grids, key=lambda grid: len(grid.cells))
    plate = Plate(largest.rows, largest.columns)
    titles = distinct(["Well", *(grid.title or "Signal" for grid in grids)])
    columns = [plate.wells, *map(plate.cells_of, grids)]
    return replace(
        PlateTable.of(zip(titles, columns, strict=True), table.field),
        plate=plate,
        grids=tuple(grids),
        write=table.write or (lambda: table.as_text(_MOST_CHARACTERS) or ""),
        separator=table.separator,
        sheets=table.sheets,
        sheet=table.sheet,
    )


def name_and_dilution(cell: str) -> tuple[str, str]:
    """Return "S7" and "10" for S7 1:10 or S7 10x. The dilution is empty if none is given."""
    if not (diluted := _DILUTED.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", cell))):
        return cell, ""
    return diluted[1], (diluted[2] or diluted[3]).replace(",", ".")


def distinct(headings: Sequence[str]) -> list[str]:
    """Return the headings, with a number after each that repeats an earlier one."""
    seen: Counter[str] = Counter()
    numbered = []
    for heading in headings:
        seen[heading] += 1
        numbered.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return numbered


def _grids_in(table: Table, plate_map: str) -> list[WellGrid]:
    """Return the grids in the table's source. With a map, bare readings of its shape will do."""
    is_frame = table.write is None
    if table.rows > (len(ROW_NAMES) if is_frame else _MOST_TABLE_ROWS):
        return []
    has_map = bool(plate_map.strip())
    if is_frame and not (has_map or table.is_text(0)):
        return []
    text = table.write() if table.write else table.as_text(_MOST_CHARACTERS) or ""
    if len(text) > _MOST_CHARACTERS or not (has_map or may_hold_plate(text[:_CHARACTERS_SEARCHED])):
        return []
    grids = [grid for grid in find_grids(text, table.field) if any(grid.cells.values())]
    if grids or not (maps := find_grids(plate_map, "plate_map")):
        return grids
    bare = bare_grid(text, maps[0].rows, maps[0].columns)
    return [bare] if bare else []


def _names_own_columns(table: Table, choices: Choices) -> bool:
    """Return whether x and y are chosen among the columns that the grid has as a plain table."""
    chosen = (*choices.x_columns, *choices.y_columns)
    return bool(choices.x_columns and choices.y_columns) and all(map(table.names.matches, chosen))
