"""Unfold a plate to a table with a row for each well, and label the wells from a map."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Mask
from ..messages import InputError, Note, Remedy, counted, listing
from ..reading import Choices, Table
from ..reading.values.cells import DATED, MISSING, is_value, kind_of
from .plate_grids import WellGrid, find_grids, may_hold_plate, split_lines

WELL, SAMPLE, DILUTION = "Well", "Sample", "Dilution"

_MOST_CHARACTERS = 2_000_000
_CHARACTERS_SEARCHED = 50_000
"""Unless there is a map, a plate must start this early, so that long tables pay little."""
_MOST_TABLE_ROWS = 5000
_FEWEST_DOSES = 3
"""A label with fewer doses than this is a control or a sample, and no compound."""
_BLANK = re.compile(r"(?i)(?:blank|blk|blanco?) ?\d*")
_DILUTED = re.compile(r"(.*?\S)\s+\(?(?:1 ?[:/] ?(\d+(?:\.\d+)?)|(\d+(?:\.\d+)?) ?[x×])\)?")
_NAMES_THE_MAP = re.compile(r"(?i)(?:plate ?)?(?:map|layout|plate|samples?)")
_AS_TABLE = (
    Remedy("It is a table of columns", {"layout": "columns"}),
    Remedy("It is a table of rows", {"layout": "rows"}),
)


@dataclass(frozen=True)
class Plate:
    """The shape of a plate, and what its wells hold. Wells are listed row by row."""

    rows: tuple[str, ...]
    columns: tuple[int, ...]
    labels: tuple[tuple[str, ...], ...] = ()
    """For each well, its cell in each grid of the map. Empty until there is a map."""
    titles: tuple[str, ...] = ()
    """The title of each of those grids."""

    @property
    def samples_grid(self) -> int | None:
        """Return the grid that holds standards and unknowns: the only one, or one with no title."""
        return 0 if len(self.titles) == 1 else self.titles.index("") if "" in self.titles else None

    @property
    def has_unknowns(self) -> bool:
        return self.samples_grid is not None

    @property
    def samples(self) -> list[tuple[str, float]]:
        """Return the name and the dilution of the sample in each well."""
        parts = (_name_and_dilution(labels[self.samples_grid or 0]) for labels in self.labels)
        return [(name, float(fold or 1)) for name, fold in parts]

    @property
    def wells(self) -> list[str]:
        return [f"{row}{column}" for row in self.rows for column in self.columns]

    @property
    def is_labelled(self) -> Mask:
        """Return whether each well is in use, as all are while there is no map."""
        labels = self.labels or [(well,) for well in self.wells]
        return np.array([any(kind_of(cell) > MISSING for cell in each) for each in labels])


@dataclass(frozen=True)
class PlateTable(Table):
    """A table whose rows are the wells of a plate."""

    plate: Plate = Plate((), ())
    grids: tuple[WellGrid, ...] = ()


def plate_of(table: Table | None) -> Plate | None:
    return table.plate if isinstance(table, PlateTable) else None


def unfolded(table: Table, choices: Choices, has_map: bool) -> Table:
    """Return a row for each well and a column for each grid, or the table if it is no plate."""
    if (choices.layout != "auto" and not has_map) or table.rows > _MOST_TABLE_ROWS:
        grids = []
    else:
        grids = _grids_in(table, has_map)
    if not grids:
        if has_map:
            message = "The data hold no plate, which has lettered rows and numbered columns."
            raise InputError("plate_map", message, [Remedy("Remove the map", {"plate_map": ""})])
        return table
    if not has_map and len(grids) == 1 and _names_own_columns(table, choices):
        message = "These data look like a plate, but are fitted as a table, as columns are chosen."
        remedies = Remedy("It is a plate", {"x_column": "", "y_column": ""}), _AS_TABLE[0]
        return table.with_notes(Note("question", message, "warning", remedies=remedies))
    largest = max(grids, key=lambda grid: len(grid.cells))
    plate = Plate(largest.rows, largest.columns)
    titles = _distinct([WELL, *(grid.title or "Signal" for grid in grids)])
    columns = [plate.wells, *(_in_wells(grid, plate) for grid in grids)]
    return replace(
        PlateTable.of(zip(titles, columns, strict=True), table.field),
        plate=plate,
        grids=tuple(grids),
        write=table.write or (lambda: table.as_text(_MOST_CHARACTERS) or ""),
        separator=table.separator,
        sheets=table.sheets,
        sheet=table.sheet,
    )


def labelled(table: Table, plate_map: str, choices: Choices) -> Table:
    """Return a plate's table with the map's columns, and with the roles that follow from them."""
    if not isinstance(table, PlateTable):
        return table
    grids = dict(enumerate(table.grids, 1))
    # An export may bring its own map, as further grids.
    own_maps = {index: grid for index, grid in grids.items() if _is_layout(grid)}
    own_maps = own_maps if len(own_maps) < len(grids) else {}
    readings = [index for index in grids if index not in own_maps]
    maps = _map_grids(plate_map, table.plate) if plate_map.strip() else [*own_maps.values()]
    if not maps:
        if len(grids) > 1 and choices.x_columns:
            return table
        raise InputError(
            "plate_map",
            f"This is a plate of {counted(table.rows, 'well')}. Say what each well holds: a "
            "standard’s concentration, Blank, or the name of an unknown.",
            _AS_TABLE,
        )
    cells = [_in_wells(grid, table.plate) for grid in maps]
    titles = tuple(grid.title for grid in maps)
    plate = replace(table.plate, labels=tuple(zip(*cells, strict=True)), titles=titles)
    from_map = [] if plate_map.strip() else [*own_maps]
    for place, (grid, column) in enumerate(zip(maps, cells, strict=True)):
        if place == plate.samples_grid:
            added = _samples(grid, column)
        else:
            added = [(grid.title or "Label", column)] if plate_map.strip() else []
        for heading, values in added:
            from_map.insert(0, len(table.columns))
            table = table.with_column(_distinct([*table.headings, heading])[-1], values)
    table = replace(table, plate=plate, roles=_roles(table, from_map, readings[0]))
    return table.dropping(~plate.is_labelled).with_notes(*_which_grid(table, readings, choices))


def require_doses(table: Table) -> None:
    """Refuse a plate whose map, so far, gives no values of x."""
    if (plate := plate_of(table)) and plate.labels and not table.roles:
        message = "The map has no standards or doses yet. Give their concentrations as numbers."
        raise InputError("plate_map", message)


def _which_grid(table: Table, readings: Sequence[int], choices: Choices) -> list[Note]:
    """Return a question if several grids hold readings, and the user has not chosen among them."""
    first, *others = (table.headings[index] for index in readings)
    remedies = tuple(Remedy(f"Fit {name}", {"y_column": name}) for name in (first, *others[:3]))
    message = f"Which grid is to be fitted? {first} is used, and not {listing(others)}."
    is_open = others and not choices.y_columns
    return [Note("question", message, "warning", remedies=remedies)] if is_open else []


def _grids_in(table: Table, has_map: bool) -> list[WellGrid]:
    if table.write is None and not (table.is_text(0) and table.rows <= 32):
        return []
    text = table.write() if table.write else table.as_text(_MOST_CHARACTERS) or ""
    if len(text) > _MOST_CHARACTERS or not (has_map or may_hold_plate(text[:_CHARACTERS_SEARCHED])):
        return []
    return [grid for grid in find_grids(text, table.field) if any(grid.cells.values())]


def _names_own_columns(table: Table, choices: Choices) -> bool:
    """Return whether x and y are chosen among the columns that the grid has as a plain table."""
    chosen = (*choices.x_columns, *choices.y_columns)
    return bool(choices.x_columns and choices.y_columns) and all(map(table.names.matches, chosen))


def _is_layout(grid: WellGrid) -> bool:
    """Return whether a grid labels the wells: labels and doses repeat, where readings hardly do."""
    cells = [cell for cell in grid.cells.values() if cell]
    return 2 * len(set(cells)) <= len(cells) or 2 * sum(map(is_value, cells)) < len(cells)


def _in_wells(grid: WellGrid, plate: Plate) -> list[str]:
    return [grid.cells.get(well, "") for well in plate.wells]


def _distinct(headings: Sequence[str]) -> list[str]:
    """Return the headings, with a number after each that repeats an earlier one."""
    seen: Counter[str] = Counter()
    numbered = []
    for heading in headings:
        seen[heading] += 1
        numbered.append(heading if seen[heading] == 1 else f"{heading} ({seen[heading]})")
    return numbered


def _map_grids(text: str, plate: Plate) -> list[WellGrid]:
    """Return the map's grids. One with no letters and numbers must have the plate's shape."""
    if grids := find_grids(text, "plate_map"):
        wells = set(plate.wells)
        for grid in grids:
            if stray := [well for well, cell in grid.cells.items() if cell and well not in wells]:
                message = f"The map labels {listing(stray)}, which the plate does not have."
                raise InputError("plate_map", message)
        return grids
    for separator in "\t;, ":
        lines = split_lines(text.strip("\r\n"), separator)
        if len(lines) == len(plate.rows) and max(map(len, lines)) == len(plate.columns):
            padded = [cell for line in lines for cell in [*line, *[""] * 48][: len(plate.columns)]]
            return [
                WellGrid("", plate.rows, plate.columns, dict(zip(plate.wells, padded, strict=True)))
            ]
    raise InputError(
        "plate_map",
        f"The map must be a grid like the plate: the numbers {plate.columns[0]} to "
        f"{plate.columns[-1]} across its top, and the letters {plate.rows[0]} to {plate.rows[-1]} "
        "down its side.",
    )


def _samples(grid: WellGrid, cells: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """Return the columns of a map that holds standards, blanks and unknowns in one grid."""
    is_named = grid.title and not _NAMES_THE_MAP.fullmatch(grid.title)

    def parts(cell: str) -> tuple[str, str, str]:
        if is_value(cell) and kind_of(cell) != DATED:
            return cell, "", ""
        if _BLANK.fullmatch(cell):
            return "" if is_named else "0", "Blank", ""
        return "", *_name_and_dilution(cell)

    x, names, dilutions = zip(*map(parts, cells), strict=True)
    columns = [
        (grid.title if is_named else "Concentration", x),
        (SAMPLE, names),
        (DILUTION, dilutions),
    ]
    return [(heading, column) for heading, column in columns if any(column)]


def _name_and_dilution(cell: str) -> tuple[str, str]:
    """Return "S7" and "10" for S7 1:10 or S7 10x. The dilution is empty if none is given."""
    diluted = _DILUTED.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", cell))
    return (diluted[1], diluted[2] or diluted[3]) if diluted else (cell, "")


def _roles(table: Table, from_map: Sequence[int], reading: int) -> dict[str, list[int]]:
    """Return the default roles: the map's numbers are x, and its compounds are the groups."""
    doses = [i for i in from_map if table.headings[i] != DILUTION and _holds_doses(table, i)]
    if not doses:
        return {}
    x = max(doses, key=lambda index: table.columns[index].text.n_unique())
    roles = {"x1": [x], "y": [reading]}
    roles |= {f"x{n}": [i] for n, i in enumerate((i for i in doses if i != x), 2)}
    for index in from_map:
        series = defaultdict(set)
        for label, dose in zip(table.columns[index].text, table.columns[x].text, strict=True):
            series[label].add(dose)
        if (
            index != x
            and sum(len(each) >= _FEWEST_DOSES for label, each in series.items() if label) > 1
        ):
            roles.setdefault("group", [index])
    return roles


def _holds_doses(table: Table, index: int) -> bool:
    return index in table.numeric and len({*table.columns[index].text} - {"", None}) > 1
