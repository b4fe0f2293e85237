"""The message about a cell that cannot be used as it stands."""

import re

import numpy as np

from ...arrays import Mask
from ...messages import InputError, counted, named_rows
from ..exclusions import excluding
from .cells import DATED, QUANTITY, TEXT, UNSTORED
from .column import Values
from .numbers import LARGEST

_MOST_ROWS_OFFERED = 20


def refuse_faults(values: Values, excluded: Mask, exclude: str) -> None:
    """Refuse the first unreadable cell in use. `exclude` is what has been excluded so far."""
    source = values.source
    if source.is_label:
        return
    faults = np.isnan(values.numbers) & (source.cells.kinds >= TEXT) & ~excluded
    if faults.any():
        row, count = int(faults.argmax()), int(faults.sum())
        if source.cells.at(row) == UNSTORED:
            raise unstored_formula(source.field, f"Row {row + 1} of {source.name} is a formula")
        advice = "Correct it, or exclude the row."
        if source.position and np.isnan(values.numbers).all():
            advice = "No cell there can be read: correct them, or choose another column."
        elif count > 1:
            advice += f" {counted(count - 1, 'more cell')} there cannot be read either."
        rows = np.flatnonzero(faults) + 1
        is_few = count <= _MOST_ROWS_OFFERED and count < len(faults) / 2
        remedies = excluding(f"Exclude {named_rows(rows)}", rows, exclude) if is_few else ()
        message = f"{source.place(row)} {fault(values, row)}. {advice}"
        raise InputError(source.field, message, remedies)


def unstored_formula(field: str, subject: str) -> InputError:
    return InputError(
        field,
        f"{subject} with no stored value. To store the values, open the workbook in a spreadsheet "
        "program, let it calculate, and save it again.",
    )


def fault(values: Values, row: int) -> str:
    """Return what is wrong with a cell, as the end of a sentence about it."""
    cells = values.source.cells
    text, kind = cells.at(row), cells.kinds[row]
    if values.moments is not None:
        order = f" ({values.date_order.replace('-', ' ')})" if values.date_order != "auto" else ""
        return "is not a time" if values.is_time_of_day else f"is not a date{order}"
    if kind == DATED:
        return "is a date or a time among numbers"
    if kind == QUANTITY and values.unit:
        return f"is not in {values.unit}, as the other values are: mixed units are not converted"
    if kind == QUANTITY:
        return "is not a number like the others there"
    if kind <= TEXT:
        is_limit = text.startswith(("<", ">", "≤", "≥"))
        return "is a limit, not a measured number" if is_limit else "is not a number"
    return _number_fault(text, values.decimal == "comma")


def _number_fault(text: str, has_decimal_comma: bool) -> str:
    if re.fullmatch("[-+]?inf(inity)?", text, re.IGNORECASE):
        return "is not a finite number"
    if has_decimal_comma and "." in text:
        return "is not a number where the decimal mark is a comma"
    if not has_decimal_comma and "," in text:
        return "is not a number where the decimal mark is a point"
    return f"is too large or too small: sizes may run from {1 / LARGEST:g} to {LARGEST:g}"
