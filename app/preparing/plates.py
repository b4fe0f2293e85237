"""Unfold a plate to a table with a row for each well, and label the wells from a map."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Mask
from ..messages import InputError, Note, Remedy, counted, listing
from ..reading import Choices, Table
from ..reading.values.cells import MISSING, kind_of
from .plate_grids import ROW_NAMES, WellGrid, bare_grid, find_grids, may_hold_plate
from .plate_maps import DILUTION, is_amount, map_grids, name_and_dilution, sample_columns

_MOST_CHARACTERS = 2_000_000
_CHARACTERS_SEARCHED = 50_000
"""Unless there is a map, a plate must start this early, so that long tables pay little."""
_MOST_TABLE_ROWS = 5000
_FEWEST_DOSES = 3
"""A label with fewer doses than this is a control or a sample, and no compound."""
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
    samples_grid: int | None = None
    """Which of them holds standards and unknowns together, if any does."""

    @property
    def has_unknowns(self) -> bool:
        return self.samples_grid is not None

    @property
    def samples(self) -> list[tuple[str, float]]:
        """Return the name and the dilution of the sample in each well."""
        parts = (name_and_dilution(labels[self.samples_grid or 0]) for labels in self.labels)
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
        remedies = Remedy("It is a plate", {"x_column": "", "y_column": ""}), _AS_TABLE[0]
        return table.with_notes(Note("question", message, "warning", remedies=remedies))
    largest = max(grids, key=lambda grid: len(grid.cells))
    plate = Plate(largest.rows, largest.columns)
    titles = _distinct(["Well", *(grid.title or "Signal" for grid in grids)])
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
    typed = map_grids(plate_map, table.plate.rows, table.plate.columns) if plate_map.strip() else []
    own = _maps_among(table.grids, typed)
    if not (maps := [*own.values(), *typed]):
        if len(table.grids) > 1 and choices.x_columns:
            return table
        raise InputError(
            "plate_map",
            f"This is a plate of {counted(table.rows, 'well')}. Say what each well holds: a "
            "standard’s concentration, Blank, or the name of an unknown.",
            _AS_TABLE,
        )
    cells = [_in_wells(grid, table.plate) for grid in maps]
    plate = replace(
        table.plate,
        labels=tuple(zip(*cells, strict=True)),
        titles=tuple(grid.title for grid in maps),
        samples_grid=_samples_grid(maps),
    )
    from_map = [*own]
    for place, (grid, column) in enumerate(zip(maps, cells, strict=True)):
        added = [(grid.title or "Label", column)] if place >= len(own) else []
        for heading, values in (
            sample_columns(grid.title, column) if place == plate.samples_grid else added
        ):
            from_map.insert(0, len(table.columns))
            table = table.with_column(_distinct([*table.headings, heading])[-1], values)
    grids = enumerate(table.grids, 1)
    readings = [i for i, grid in grids if i not in own and 2 * _values(grid) >= _filled(grid)] or [
        1
    ]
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
    for shape in [] if grids else find_grids(plate_map, "plate_map")[:1]:
        grids = [*filter(None, [bare_grid(text, shape.rows, shape.columns)])]
    return grids


def _names_own_columns(table: Table, choices: Choices) -> bool:
    """Return whether x and y are chosen among the columns that the grid has as a plain table."""
    chosen = (*choices.x_columns, *choices.y_columns)
    return bool(choices.x_columns and choices.y_columns) and all(map(table.names.matches, chosen))


def _maps_among(grids: Sequence[WellGrid], typed: Sequence[WellGrid]) -> dict[int, WellGrid]:
    """Return the grids of an export that label its wells, by their column in the table.

    Doses repeat, but so may the readings at a reference wavelength. So a grid of numbers is taken
    for doses only beside one of names. A typed map that has doses overrides them all.
    """
    worded = {i: grid for i, grid in enumerate(grids, 1) if 2 * _values(grid) < _filled(grid)}
    repeating = {
        i: grid
        for i, grid in enumerate(grids, 1)
        if 2 * len({*grid.cells.values()} - {""}) <= _filled(grid)
    }
    found = dict(sorted((worded | repeating).items())) if worded or typed else {}
    return {} if any(map(_values, typed)) or len(found) == len(grids) else found


def _samples_grid(maps: Sequence[WellGrid]) -> int | None:
    """Return the grid of standards and unknowns: one with no title, or a lone one with both."""
    is_mixed = len(maps) == 1 and 0 < _values(maps[0]) < _filled(maps[0])
    return 0 if is_mixed else next((i for i, grid in enumerate(maps) if not grid.title), None)


def _values(grid: WellGrid) -> int:
    return sum(map(is_amount, grid.cells.values()))


def _filled(grid: WellGrid) -> int:
    return sum(map(bool, grid.cells.values()))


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
