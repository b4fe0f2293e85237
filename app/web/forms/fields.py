"""The names of a form's fields, and what can be told from their text before it is decoded."""

import re

from ...analysis.inputs import FIELDS
from ..submission import Fields

COLUMN_ROLES = {
    "x_error": "± x",
    "y_error": "± y",
    "group": "Group",
    "subject": "Subject",
    "trials": "Out of",
    "exposure": "Exposure",
}
"""The label of each role, other than x and y, that one column can have. ROLE_column names it."""
COLUMN_FIELDS = ("x_column", "y_column", "categorical", *(f"{r}_column" for r in COLUMN_ROLES))
"""The fields whose values name columns of the table."""
UNKNOWN_ROLES = {
    "name": "unknown_name_column",
    "signal": "unknown_columns",
    "dilution": "dilution_column",
}
"""The field for each role in the table of unknowns."""
PART_FIELDS = ("sheet", "block", "layout")
"""The fields that say which of a source's tables is meant."""
FIXED_PREFIX = "fix_"

_PREDICTOR = re.compile(r"x([1-9]\d{0,5})?")


def is_filled(fields: Fields, *names: str) -> bool:
    """Return whether any of these holds more than space, without copying a million values."""
    return any(value and not value.isspace() for name in names for value in fields.getlist(name))


def is_chosen(fields: Fields, name: str) -> bool:
    """Return whether a field holds anything but its default."""
    is_default = name in FIELDS and fields.getlist(name) == [str(FIELDS[name].default)]
    return is_filled(fields, name) and not is_default


def clear(fields: Fields, *names: str) -> None:
    """Remove these fields, with all their values."""
    for name in names:
        fields.poplist(name)


def label_of(name: str) -> str:
    """Return what a note calls a field."""
    if name in ("x_column", "y_column", "categorical"):
        return "the columns’ roles"
    if name in UNKNOWN_ROLES.values():
        return "the roles of the unknowns’ columns"
    return f"“{FIELDS[name].label}”" if name in FIELDS else name.replace(FIXED_PREFIX, "the fixed ")


def index_of(value: str) -> int | None:
    """Return the position from 0 that a value such as "#3" names, or None for a heading."""
    found = re.fullmatch(r"#([1-9]\d{0,6})", value)
    return int(found[1]) - 1 if found else None


def x_names(count: int) -> tuple[str, ...]:
    """Return the names of so many predictors' lists or roles: x alone, or x1, x2 and so on."""
    return tuple(f"x{number}" for number in range(1, count + 1)) if count > 1 else ("x",)


def predictor_lists(fields: Fields) -> dict[str, int]:
    """Return the number of each predictor's list that was sent, filled or not, by its name."""
    return {name: int(found[1] or 1) for name in fields if (found := _PREDICTOR.fullmatch(name))}


def filled_lists(fields: Fields) -> list[str]:
    """Return the names of the lists that hold values, with y last."""
    return [name for name in (*predictor_lists(fields), "y") if is_filled(fields, name)]
