"""The boxes that hold data: which a form has, and which are in use."""

import re

from ...models.declaration import Calculator, Predictors
from ..serving.submission import Fields

_PREDICTOR = re.compile(r"x([1-9]\d{0,5})?")


def has_text(value: str) -> bool:
    """Without the copy that `strip` would make of a million values."""
    return bool(value) and not value.isspace()


def is_filled(fields: Fields, name: str) -> bool:
    return any(map(has_text, fields.getlist(name)))


def predictor_lists(fields: Fields) -> dict[str, int]:
    """The number of each one that was sent, filled or not."""
    return {name: int(found[1] or 1) for name in fields if (found := _PREDICTOR.fullmatch(name))}


def filled_lists(fields: Fields) -> list[str]:
    return [name for name in (*predictor_lists(fields), "y") if is_filled(fields, name)]


def table_is_in_use(fields: Fields, *, has_file: bool) -> bool:
    """With its tab chosen, a missing table is asked for, and never made up for by the lists."""
    source = fields.get("source")
    has_table = has_file or is_filled(fields, "table")
    return source == "table" or (has_table and not (source == "lists" and filled_lists(fields)))


def predictor_names(calculator: Calculator, fields: Fields, needed: int, most: int) -> list[str]:
    """The lists to show. A formula's empty ones come and go with the number that it needs."""
    sent = predictor_lists(fields)
    if calculator.predictors is Predictors.ANY:
        count = max(2, *sent.values(), 0)
    else:
        filled = [number for name, number in sent.items() if is_filled(fields, name)]
        count = calculator.predictors.count or max([needed, *filled])
    return [f"x{number}" for number in range(1, min(count, most) + 1)] if count > 1 else ["x"]


def rename_first_list(fields: Fields, name: str) -> None:
    """From x to x1, or back."""
    other = "x1" if name == "x" else "x"
    if other in fields and not is_filled(fields, name):
        fields.setlist(name, fields.poplist(other))
