"""Which of a table's columns are x, y and their errors: as chosen, or else by default."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from itertools import takewhile

import numpy as np

from ..messages import InputError, counted, listing
from .cells import DATED, TEXT
from .dataset import Choices, Limits
from .pairing import ERROR_FIELDS
from .tables import Table
from .text import quoted
from .words import heading_of, without_unit

_COUNTER = re.compile(
    r"|#|№|(?:\w+[ _])?id|index|idx|row ?(?:names?|number)?|n[or]\.?|n[°º]|s[.l]? ?no\.?|s/n"
    r"|obs\.?|observation|(?:sample|subject|case)(?: no\.?| #)?|unnamed: 0|\.\.\.1"
)


def assign_roles(
    table: Table, choices: Choices, limits: Limits, typed: Collection[str]
) -> dict[str, list[int]]:
    """The columns of each field, from 0. `typed` names the errors that were given as lists."""
    exported = _exported_roles(table)
    errors = {field: exported[field] for field in ERROR_FIELDS if field in exported.keys() - typed}
    errors |= _chosen_errors(table, choices, typed)
    roles = _chosen(table, choices, limits)
    taken = {index for indexes in (*roles.values(), *errors.values()) for index in indexes}

    fields = choices.predictor_fields or tuple(field for field in roles if field != "y")
    named = exported or _named_roles(table)
    if not fields and "y" in named:
        fields = tuple(field for field in named if re.fullmatch(r"x\d+", field))
    for field in (*fields, "y"):
        default = named.get("x1" if exported and field == "x" else field)
        if field not in roles and default and default[0] not in taken:
            roles[field] = default
            taken.update(default)

    open_fields = [field for field in (*fields, "y") if field not in roles]
    spare = _spare_columns(table, taken, len(open_fields) + (not fields))
    if "y" not in roles:
        roles["y"] = [spare.pop(len(open_fields) - 1 if fields == ("x",) else -1)]
    fields = fields or _numbered(len(spare))
    if len(fields) > limits.predictors:
        raise InputError(
            "x_column",
            f"The table has {len(fields)} columns for x, and the limit is {limits.predictors} "
            "predictors. Choose the ones to use.",
        )
    return {field: roles.get(field) or [spare.pop(0)] for field in (*fields, "y")} | errors


def _numbered(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def _chosen(table: Table, choices: Choices, limits: Limits) -> dict[str, list[int]]:
    xs = [name for name in choices.x_columns if name.strip()]
    ys = [name for name in choices.y_columns if name.strip()]
    fields = choices.predictor_fields or _numbered(limits.predictors)
    most_ys = min(limits.predictors, limits.rows // table.rows)
    for letter, names, most in (("x", xs, len(fields)), ("y", ys, most_ys)):
        if len(names) > most:
            message = f"Choose at most {counted(most, 'column')} for {letter}."
            raise InputError(f"{letter}_column", message)
    if choices.predictor_fields and len(choices.x_columns) <= len(fields):
        xs = list(choices.x_columns)  # An empty choice keeps its place, and gets the default.
    pairs = zip(fields, xs, strict=False)
    roles = {field: [_find(table, name, "x_column")] for field, name in pairs if name.strip()}
    if ys:
        roles["y"] = list(dict.fromkeys(_find(table, name, "y_column") for name in ys))
    return roles


def _chosen_errors(table: Table, choices: Choices, typed: Collection[str]) -> dict[str, list[int]]:
    names = zip(ERROR_FIELDS, (choices.x_error_column, choices.y_error_column), strict=True)
    roles = {
        field: [_find(table, name, f"{field}_column")] for field, name in names if name.strip()
    }
    for field in roles.keys() & typed:
        raise InputError(field, "Give these uncertainties as a list or as a column, not both.")
    return roles


def _exported_roles(table: Table) -> dict[str, list[int]]:
    """Our own CSV: row, the predictors, the response, any errors, fitted, residual."""
    headings = table.headings
    if headings[-2:] != ("fitted", "residual"):
        return {}
    indexes = list(range(headings[0] == "row", len(headings) - 2))
    roles = {}
    for field in reversed(ERROR_FIELDS):
        if len(indexes) > 2 and headings[indexes[-1]] == field:
            roles[field] = [indexes.pop()]
    fields = (*_numbered(len(indexes) - 1), "y")
    return roles | {field: [index] for field, index in zip(fields, indexes, strict=False)}


def _named_roles(table: Table) -> dict[str, list[int]]:
    """Columns headed x, y, x1, x2 and so on, with or without a unit."""
    roles: dict[str, list[int]] = {}
    for index, heading in enumerate(table.headings):
        name = re.sub(r"[ _]?values?$|[ _]", "", _folded(without_unit(heading)))
        if re.fullmatch(r"x\d*|y", name):
            roles.setdefault(name, [index])
    numbered = takewhile(roles.__contains__, _numbered(len(roles)))
    return {name: roles[name] for name in ("x", "y", *numbered) if name in roles}


def _spare_columns(table: Table, taken: set[int], needed: int) -> list[int]:
    """The columns that defaults are drawn from, at least as many as needed."""
    spare = [index for index in table.numeric if index not in taken]
    for index in list(spare):
        if len(spare) > needed and _is_poor_default(table, index):
            spare.remove(index)
    if len(spare) < needed:  # Reading a column of text will show what is wrong with it.
        others = set(range(len(table.columns))) - taken - set(spare)
        wordy = sorted(index for index in others if table.columns[index].count(TEXT))
        spare = sorted(spare + wordy[::-1][: needed - len(spare)])
    if len(spare) < needed:
        raise InputError(
            table.field,
            f"The table has {counted(len(table.numeric), 'column')} of numbers, and this "
            f"calculator needs {len(taken) + needed}.",
        )
    return spare


def _is_poor_default(table: Table, index: int) -> bool:
    """Row counters, uncertainties, and the column of times beside a column of dates."""
    pair = table.columns[max(index - 1, 0) : index + 1]
    is_second_date = index > 0 and all(cells[:99].count(DATED) for cells in pair)
    return is_second_date or table.headings[index] in ERROR_FIELDS or _is_counter(table, index)


def _is_counter(table: Table, index: int) -> bool:
    if index != table.numeric[0] or not any(table.headings):
        return False
    if not _COUNTER.fullmatch(_folded(table.headings[index])):
        return False
    numbers = table.columns[index].plain[:1000]
    return bool((numbers == np.round(numbers)).mean() > 0.5)


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _find(table: Table, wanted: str, field: str) -> int:
    for found in _matches(table, wanted.strip()[:300]):
        if len(found) == 1:
            return found[0]
        if found:
            raise InputError(
                field,
                f"Columns {listing([index + 1 for index in found])} are all headed "
                f"{quoted(wanted)}. Choose one by its number.",
            )
    names = [quoted(name) if name else f"column {i}" for i, name in enumerate(table.headings, 1)]
    raise InputError(
        field, f"There is no column {quoted(wanted)}. The table has {listing(names, 20)}."
    )


def _matches(table: Table, wanted: str) -> Iterator[list[int]]:
    """The columns that a name could mean, by ever looser rules. #2 is always the second."""
    headings, name = table.headings, _folded(heading_of(wanted))
    position = [i for i in range(len(headings)) if str(i + 1) == wanted.removeprefix("#")]
    if wanted.startswith("#"):
        yield position
    yield [i for i, heading in enumerate(headings) if heading == wanted]
    yield [i for i, heading in enumerate(headings) if _folded(heading) == name]
    yield position
    for row in reversed(table.heading_rows):
        yield [i for i in range(len(headings)) if _folded(heading_of(row[i])) == name]
    yield [i for i, heading in enumerate(headings) if _folded(without_unit(heading)) == name]
