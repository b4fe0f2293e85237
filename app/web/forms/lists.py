"""The boxes that hold data: which a form has, and which are in use."""

import re

from ...models.declaration import Calculator, Predictors
from ..serving.submission import Fields

_PREDICTOR = re.compile(r"x([1-9]\d{0,5})?")


def is_filled(fields: Fields, name: str) -> bool:
    """Return whether a field holds more than space, without copying a million values to see."""
    return any(value and not value.isspace() for value in fields.getlist(name))


def predictor_lists(fields: Fields) -> dict[str, int]:
    """Return the number of each predictor's list that was sent, filled or not, by its name."""
    return {name: int(found[1] or 1) for name in fields if (found := _PREDICTOR.fullmatch(name))}


def filled_lists(fields: Fields) -> list[str]:
    """Return the names of the lists that hold values, with y last."""
    return [name for name in (*predictor_lists(fields), "y") if is_filled(fields, name)]


def table_is_in_use(fields: Fields, *, has_file: bool) -> bool:
    """Return whether to fit the table. With its tab chosen, the lists never stand in for it."""
    source = fields.get("source")
    has_table = has_file or is_filled(fields, "table")
    return source == "table" or (has_table and not (source == "lists" and filled_lists(fields)))


def predictor_names(calculator: Calculator, fields: Fields, needed: int, most: int) -> list[str]:
    """Return the predictors' lists to show. Empty ones come and go as a formula needs them."""
    sent = predictor_lists(fields)
    if calculator.predictors is Predictors.ANY:
        count = max(usual_count(calculator), *sent.values(), 0)
    else:
        filled = [number for name, number in sent.items() if is_filled(fields, name)]
        count = calculator.predictors.count or max([needed, *filled])
    return [f"x{number}" for number in range(1, min(count, most) + 1)] if count > 1 else ["x"]


def usual_count(calculator: Calculator) -> int:
    """Return the number of lists that a calculator of any number of predictors starts with."""
    return 2 if "x2" in calculator.example else 1


def rename_first_list(fields: Fields, name: str) -> None:
    """Give the first list this name, which is x where it is alone and x1 among others."""
    other = "x1" if name == "x" else "x"
    if other in fields and not is_filled(fields, name):
        fields.setlist(name, fields.poplist(other))


def grouping_of(fields: Fields) -> str:
    """Return what sorts the rows into groups: a column, a list or the y columns; else nothing."""
    if is_filled(fields, "group_column"):
        return fields["group_column"]
    if is_filled(fields, "group"):
        return "list"
    return "y columns" if fields.get("y_as") == "groups" else ""
