"""What the user is told about how the data were read."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Integers
from ..messages import Note, counted, named_rows
from .cells import DATED, STYLED
from .dataset import Column
from .dates import ZONED
from .numbers import matches
from .text import quoted
from .values import Values

_STYLES = {
    "percent": (r".*%\)?", "percentages are read as fractions"),
    "negatives": (r"[^^*]*\(.*|- .*", "brackets and dashes are read as minus signs"),
    "digit_groups": (r".*[0-9][ {group}][0-9]{{3}}.*", "digits are read as grouped"),
}


def skipped_note(rows: Integers, lacking: str) -> Note:
    return Note("rows_skipped", f"Skipped, with no {lacking}: {named_rows(rows)}.")


def summary(used: int, given: int, missing: int, lacking: str, excluded: int) -> str:
    parts = [f"{used:,} of {counted(given, 'row')} used"]
    if missing:
        parts.append(f"{missing:,} {'has' if missing == 1 else 'have'} no {lacking}")
    if excluded:
        parts.append(f"{excluded:,} excluded")
    return "; ".join(parts) + "."


def date_note(column: Column, values: Values) -> Iterator[Note]:
    origin = column.date_origin
    if origin is None:
        return
    clock = origin.time().isoformat("auto" if origin.second or origin.microsecond else "minutes")
    cells = values.source.cells
    zone = " UTC" if matches(cells.tidy(cells.kinds == DATED), ZONED).any() else ""
    if column.is_time_of_day:
        since = f"{clock}{zone}, reading each time as hours and minutes of one day"
    else:
        since = f"{origin.date()}{'' if clock == '00:00' else ' ' + clock}{zone}"
    if column.date_order != "auto":
        since += f", reading dates with the {column.date_order.replace('-', ' ')}"
    yield Note("dates", f"{values.source.name} is counted in days since {since}.")


def style_notes(columns: Sequence[Values]) -> Iterator[Note]:
    """One note for each way of writing numbers that could have been meant otherwise."""
    found: dict[str, Note] = {}
    for values in columns:
        for code, message in _styles(values):
            found.setdefault(code, Note(code, message))
    yield from found.values()


def _styles(values: Values) -> Iterator[tuple[str, str]]:
    cells = values.source.cells
    if values.moments is not None or (values.decimal != "comma" and not cells.count(STYLED)):
        return
    readable = ~np.isnan(values.numbers)
    rows, text = np.flatnonzero(readable), cells.tidy(readable)
    styles = dict(_STYLES)
    if values.decimal == "comma":
        styles["decimal_comma"] = (".*,.*", "the comma is read as the decimal mark")
    for code, (pattern, rule) in styles.items():
        shown = matches(text, pattern.format(group="." if values.decimal == "comma" else ","))
        if shown.any():
            row = rows[shown.argmax()]
            example = f"{quoted(cells.at(row))} is {values.numbers[row]:.15g}"
            yield code, f"{rule.capitalize()}: {example}."
