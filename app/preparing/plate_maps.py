"""Read a plate's map, which says what each well holds."""

import re
from collections.abc import Sequence

from ..messages import InputError, listing
from ..reading.values.cells import DATED, is_value, kind_of
from .plate_grids import WellGrid, bare_grid, find_grids

BLANK, DILUTION = "Blank", "Dilution"

_BLANK = re.compile(r"(?i)(?:blank|blk|blanco?) ?\d*")
_DILUTED = re.compile(r"(.*?\S)\s+\(?(?:1 ?[:/] ?(\d+(?:[.,]\d+)?)|(\d+(?:[.,]\d+)?) ?[x×])\)?")
_NAMES_THE_MAP = re.compile(r"(?i)(?:plate ?)?(?:map|layout|plate|samples?|)")


def map_grids(text: str, rows: tuple[str, ...], columns: tuple[int, ...]) -> list[WellGrid]:
    """Return the grids of the map of a plate with these rows and columns."""
    grids = find_grids(text, "plate_map") or [*filter(None, [bare_grid(text, rows, columns)])]
    if not grids:
        raise InputError(
            "plate_map",
            f"The map must be a grid like the plate: the numbers {columns[0]} to {columns[-1]} "
            f"across its top, and the letters {rows[0]} to {rows[-1]} down its side.",
        )
    wells = {f"{row}{column}" for row in rows for column in columns}
    labelled = (well for grid in grids for well, cell in grid.cells.items() if cell)
    if stray := [well for well in dict.fromkeys(labelled) if well not in wells]:
        message = f"The map labels {listing(stray)}, which the plate does not have."
        raise InputError("plate_map", message)
    return grids


def is_amount(cell: str) -> bool:
    return is_value(cell) and kind_of(cell) != DATED


def sample_columns(title: str, cells: Sequence[str]) -> list[tuple[str, Sequence[str]]]:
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
    columns = [(heading or "Concentration", x), ("Sample", names), (DILUTION, dilutions)]
    return [(name, column) for name, column in columns if any(column)]


def name_and_dilution(cell: str) -> tuple[str, str]:
    """Return "S7" and "10" for S7 1:10 or S7 10x. The dilution is empty if none is given."""
    if not (diluted := _DILUTED.fullmatch(re.sub(r"(?<=\d),(?=\d{3}\b)", "", cell))):
        return cell, ""
    return diluted[1], (diluted[2] or diluted[3]).replace(",", ".")
