"""Label a plate's wells from its map, which says what each well holds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from ..messages import InputError, Remedy, counted, listing, question
from ..reading import Choices, Table
from .plate_grids import WellGrid, bare_grid, find_grids, is_amount
from .plates import AS_TABLE, BLANK, Plate, PlateTable, distinct, name_and_dilution, plate_of

_DILUTION = "Dilution"
_BLANK = re.compile(r"(?i)(?:blank|blk|blanco?) ?\d*")
_NAMES_THE_MAP = re.compile(r"(?i)(?:plate ?)?(?:map|layout|plate|samples?|)")
_FEWEST_DOSES = 3
"""A label with fewer doses than this is a control or a sample, and no compound."""


def labelled(table: Table, plate_map: str, choices: Choices) -> Table:
    """Return a plate's table with the map's columns, and with the roles that follow from them."""
    if not isinstance(table, PlateTable):
        return table
    typed = _typed_grids(plate_map, table.plate) if plate_map.strip() else []
    exported = _maps_among(table.grids, typed)
    if not (maps := [*exported.values(), *typed]):
        if len(table.grids) > 1 and choices.x_columns:
            return table
        message = (
            f"This is a plate of {counted(table.rows, 'well')}. Say what each well holds: a "
            "standard’s concentration, Blank, or the name of an unknown."
        )
        raise InputError("plate_map", message, AS_TABLE)
    plate = replace(
        table.plate,
        labels=tuple(zip(*map(table.plate.cells_of, maps), strict=True)),
        titles=tuple(grid.title for grid in maps),
        samples_grid=_samples_grid(maps),
    )
    added = []
    for place, grid in enumerate(maps):
        if place == plate.samples_grid:
            added += _sample_columns(grid.title, plate.cells_of(grid))
        elif place >= len(exported):  # The export's own grids are columns already.
            added.append((grid.title or "Label", plate.cells_of(grid)))
    from_map = [*exported]
    for heading, cells in added:
        from_map.insert(0, len(table.columns))
        table = table.with_column(distinct([*table.headings, heading])[-1], cells)

    grids = enumerate(table.grids, 1)
    y, *others = [i for i, grid in grids if i not in exported and not grid.is_worded] or [1]
    if others and not choices.y_columns:
        used, *unused = (table.headings[index] for index in (y, *others))
        message = f"Which grid is to be fitted? {used} is used, and not {listing(unused)}."
        remedies = (Remedy(f"Fit {name}", {"y_column": name}) for name in (used, *unused[:3]))
        table = table.with_notes(question(message, *remedies))
    return replace(table, plate=plate, roles=_roles(table, from_map, y)).dropping(
        ~plate.is_labelled
    )


def require_doses(table: Table) -> None:
    """Refuse a plate whose map, so far, gives no values of x."""
    if (plate := plate_of(table)) and plate.labels and not table.roles:
        message = "The map has no standards or doses yet. Give their concentrations as numbers."
        raise InputError("plate_map", message)


def _typed_grids(text: str, plate: Plate) -> list[WellGrid]:
    """Return the grids of a typed map, or refuse one that does not suit the plate."""
    rows, columns, wells = plate.rows, plate.columns, set(plate.wells)
    grids = find_grids(text, "plate_map") or [*filter(None, [bare_grid(text, rows, columns)])]
    if not grids:
        raise InputError(
            "plate_map",
            f"The map must be a grid like the plate: the numbers {columns[0]} to {columns[-1]} "
            f"across its top, and the letters {rows[0]} to {rows[-1]} down its side.",
        )
    in_use = (well for grid in grids for well, cell in grid.cells.items() if cell)
    if stray := [well for well in dict.fromkeys(in_use) if well not in wells]:
        message = f"The map labels {listing(stray)}, which the plate does not have."
        raise InputError("plate_map", message)
    return grids


def _maps_among(grids: Sequence[WellGrid], typed: Sequence[WellGrid]) -> dict[int, WellGrid]:
    """Return the grids of an export that label its wells, by their column in the table.

    Doses repeat, but so may the signals at a reference wavelength. So a grid of numbers is taken
    for doses only beside one of names. A typed map that has doses overrides them all.
    """
    has_names = typed or any(grid.is_worded for grid in grids)
    if not has_names or any(grid.amounts for grid in typed):
        return {}
    found = {
        index: grid
        for index, grid in enumerate(grids, 1)
        if grid.is_worded or 2 * len({*grid.cells.values()} - {""}) <= grid.filled
    }
    return found if len(found) < len(grids) else {}


def _samples_grid(maps: Sequence[WellGrid]) -> int | None:
    """Return the grid of standards and unknowns: one with no title, or a lone one with both."""
    is_mixed = len(maps) == 1 and 0 < maps[0].amounts < maps[0].filled
    return 0 if is_mixed else next((i for i, grid in enumerate(maps) if not grid.title), None)


def _sample_columns(title: str, cells: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
    """Return the columns of x, name and dilution, for a grid of standards, blanks and unknowns.

    A title that names x heads that column. Blank is then only a label, and otherwise also 0.
    """
    heading = "" if _NAMES_THE_MAP.fullmatch(title) else title

    def parts(cell: str) -> tuple[str, str, str]:
        if is_amount(cell):
            return cell, "", ""
        if _BLANK.fullmatch(cell):
            return "" if heading else "0", BLANK, ""
        return "", *name_and_dilution(cell)

    x, names, dilutions = zip(*map(parts, cells), strict=True)
    columns = [(heading or "Concentration", x), ("Sample", names), (_DILUTION, dilutions)]
    return [(name, column) for name, column in columns if any(column)]


def _roles(table: Table, from_map: Sequence[int], y: int) -> dict[str, list[int]]:
    """Return the default roles: the map's numbers are x, and its compounds are the groups."""
    texts = {index: table.columns[index].text for index in from_map}
    doses = [
        index
        for index in from_map
        if table.headings[index] != _DILUTION and index in table.numeric
        if len({*texts[index]} - {"", None}) > 1
    ]
    if not doses:
        return {}
    x = max(doses, key=lambda index: texts[index].n_unique())
    roles = {"x1": [x], "y": [y]}
    roles |= {f"x{n}": [i] for n, i in enumerate((i for i in doses if i != x), 2)}
    for index in from_map:
        dose_counts = Counter(
            label for label, _ in {*zip(texts[index], texts[x], strict=True)} if label
        )
        if sum(count >= _FEWEST_DOSES for count in dose_counts.values()) > 1:
            roles.setdefault("group", [index])
    return roles
