"""What the user is told about how the values were read."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ...messages import Note
from ..choices import Choices
from ..dataset import Column
from ..text import quoted
from ..values.cells import DATED, STYLED
from ..values.column import Values
from ..values.grammar import PERCENTAGE, ZONED
from ..values.patterns import matches

_STYLES = {
    "percent": (PERCENTAGE, "percentages are read as fractions"),
    "negatives": (r"[^^*]*\(.*|- .*", "brackets and dashes are read as minus signs"),
    "digit_groups": (r"[^/]*[0-9][ {group}][0-9]{{3}}[^/]*", "digits are read as grouped"),
    "fractions": (r".*/.*", "a slash is read as a fraction"),
}


def notes_on_values(
    read: Mapping[str, Sequence[Values]], columns: Mapping[str, Column], choices: Choices
) -> Iterator[Note]:
    """Yield the notes on the columns that were read, each only once."""
    every = [values for group in read.values() for values in group]
    yield from dict.fromkeys(note for values in every for note in values.notes)
    # One note for each way of writing numbers that could have been meant otherwise.
    styles: dict[str, str] = {}
    for values in every:
        for code, message in _styles(values):
            styles.setdefault(code, message)
    yield from (Note(code, message) for code, message in styles.items())
    dated = [role for role, column in columns.items() if column.date_origin]
    yield from (_date_note(columns[role], read[role][0]) for role in dated)
    if choices.time_unit != "days" and not dated:
        yield Note("option_unused", "The unit of time is not used: no column holds dates or times.")
    if choices.y_as == "groups" and len(read["y"]) == 1:
        yield Note("option_unused", "There is one y column, so the y columns make no groups.")


def _date_note(column: Column, values: Values) -> Note:
    origin, cells = column.date_origin, values.source.cells
    assert origin is not None
    clock = origin.time().isoformat("auto" if origin.second or origin.microsecond else "minutes")
    is_zoned = cells.is_typed and matches(cells.tidy(cells.kinds == DATED), ZONED).any()
    zone = " UTC" if is_zoned else ""
    if values.is_in_minutes:
        since = f"{origin.hour * 60 + origin.minute}:{origin.second:02}"
        since += ", reading each time as minutes and seconds"
    elif column.is_time_of_day:
        since = f"{clock}{zone}, reading each time as hours and minutes"
    else:
        since = f"{origin.date()}{'' if clock == '00:00' else ' ' + clock}{zone}"
    if column.date_order != "auto":
        since += f", reading dates with the {column.date_order.replace('-', ' ')}"
    return Note("dates", f"{values.source.name} is counted in {column.time_unit} since {since}.")


def _styles(values: Values) -> Iterator[tuple[str, str]]:
    """Yield the code and message of each doubtful style in a column, with its first example."""
    cells = values.source.cells
    if values.moments is not None or values.source.is_label or not cells.is_typed:
        return
    if values.decimal != "comma" and not cells.has(STYLED):
        return
    readable = ~np.isnan(values.numbers)
    rows, text = np.flatnonzero(readable), cells.tidy(readable)
    styles = dict(_STYLES)
    if values.decimal == "comma":
        styles["decimal_comma"] = (".*,.*", "the comma is read as the decimal mark")
    if not values.is_percent:
        del styles["percent"]
    for code, (pattern, rule) in styles.items():
        shown = matches(text, pattern.format(group="." if values.decimal == "comma" else ","))
        if shown.any():
            row = rows[shown.argmax()]
            example = f"{quoted(cells.at(row))} is {values.numbers[row]:.15g}"
            yield code, f"{rule.capitalize()}: {example}."
