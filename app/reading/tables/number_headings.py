"""Tell a row of headings that holds numbers, such as "country, 2019, 2020", from a row of data."""

import re
from itertools import compress

import numpy as np

from ..values.cells import BLANK, DATED, STYLED, TEXT
from ..values.words import are_years, in_order, is_name
from .grid import Grid
from .rows import Rows

_LABELS_HEADING = re.compile(
    r"name|label|id|sample|subject|group|item|country|state|region|city|site|well|trial|run",
    re.IGNORECASE,
)


def has_numbers_for_names(grid: Grid, rows: Rows, row: int) -> bool:
    following = np.flatnonzero(rows.values[row + 1 : row + 200])
    if not rows.values[row] or not len(following):
        return False
    below = row + 1 + following[0]
    cells, kinds = grid.row(row), grid.kinds[:, row]
    words = list(compress(cells, rows.numeric & (kinds == TEXT)))
    columns = rows.numeric & (kinds >= STYLED)
    numbers = grid.plain[columns, row].tolist()
    if 2 * sum(map(is_name, words)) < len(words):
        return False
    if not numbers:
        under_dates = grid.kinds[rows.numeric & (kinds == DATED), below]
        return len(under_dates) > 1 and bool((under_dates >= STYLED).all())

    has_labels = not rows.numeric[0] and grid.kinds[0, below] == TEXT
    if are_years(numbers) and len(numbers) + len(words) > 1:
        # Numbers near 2000 are data if those below them are of the same sort.
        low, high = (1800, 2100) if has_labels else (400, 5000)
        next_numbers = grid.plain[columns, below]
        return bool(words) or not ((low <= next_numbers) & (next_numbers <= high)).any()
    is_series = len(numbers) > 1 and in_order(numbers)
    if kinds[rows.numeric][0] == TEXT:
        is_wavelength = numbers[0] >= 100 and numbers[0].is_integer()
        return is_series or is_wavelength or len(words) > 1
    if kinds[0] == BLANK:  # pandas numbers its columns from 0.
        return is_series and (has_labels or numbers == [*range(len(numbers))])
    is_unique = cells[0] != grid.column(0).at(below)
    return is_series and has_labels and is_unique and bool(_LABELS_HEADING.fullmatch(cells[0]))
