"""What a sheet says of its cells besides their values, which is all that calamine gives."""

import io
import re
from dataclasses import dataclass, field

Place = tuple[int, int]
"""A row and a column, from 0."""


@dataclass
class Marks:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merged: list[tuple[Place, Place]] = field(default_factory=list)
    """The first and the last cell of each range."""
    unstored: list[Place] = field(default_factory=list)
    """Formulas whose values were never worked out."""
    percentages: list[Place] = field(default_factory=list)
    """Cells that show 0.02 as 2%."""


def shows_percent(number_format: str) -> bool:
    """Return whether a format shows a percentage. A quoted or escaped sign is only a label."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def xls_marks(content: bytes, position: int) -> Marks:
    import xlrd  # Only xls files pay for loading it.

    quiet = io.StringIO()
    with xlrd.open_workbook(
        file_contents=content, formatting_info=True, on_demand=True, ragged_rows=True, logfile=quiet
    ) as book:
        sheet = book.sheet_by_index(position)
    formats = (book.format_map[style.format_key].format_str or "" for style in book.xf_list)
    styles = {index for index, each in enumerate(formats) if shows_percent(each)}
    places = ((row, column) for row in range(sheet.nrows) for column in range(sheet.row_len(row)))
    return Marks(
        [range(row, row + 1) for row, style in sheet.rowinfo_map.items() if style.hidden],
        [range(place, place + 1) for place, style in sheet.colinfo_map.items() if style.hidden],
        [((top, left), (end - 1, right - 1)) for top, end, left, right in sheet.merged_cells],
        percentages=[at for at in places if sheet.cell_xf_index(*at) in styles] if styles else [],
    )
