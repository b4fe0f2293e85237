"""Read the x and y fields of a form."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ..messages import InputError, Note
from .cells import TEXT
from .conventions import Conventions
from .dataset import Choices, Dataset, Limits
from .list_lengths import list_sources
from .numbers import matches
from .pairing import ERROR_FIELDS, pair_rows
from .selection import read_table
from .separators import MOST_POINT_CHARACTERS
from .summaries import SUMMARY, left_out_note
from .tables import open_text
from .values import Source

_BARE_PAIRS = re.compile(r"(?:[^\s,;]++, ?[^\s,;]++(?:; ?| |\Z)){2,}+")


def read_lists(lists: Mapping[str, str], choices: Choices, limits: Limits) -> Dataset:
    given = {field: text for field, text in lists.items() if text and not text.isspace()}
    predictors = choices.predictor_fields or _numbered_fields(given, limits)
    empty = [field for field in (*predictors, "y") if field not in given]
    if empty == [*predictors[1:], "y"] and (points := _read_points(given, choices, limits)):
        return points
    if empty:
        raise InputError(empty[0], f"Enter the values of {empty[0]}.")
    fields = [field for field in (*predictors, "y", *ERROR_FIELDS) if field in given]
    sources = list_sources({field: given[field] for field in fields}, choices, limits)
    sources, notes = _without_summary(sources)
    conventions = Conventions(choices, [source.cells for source in sources.values()])
    return pair_rows({field: [source] for field, source in sources.items()}, conventions, notes)


def _numbered_fields(given: Mapping[str, str], limits: Limits) -> tuple[str, ...]:
    numbers = [int(field[1:]) for field in given if re.fullmatch("x[1-9][0-9]{0,8}", field)]
    count = max(numbers, default=1)
    if count > limits.predictors:
        raise InputError("x1", f"There are more than {limits.predictors} predictors, the limit.")
    return tuple(f"x{number}" for number in range(1, count + 1))


def _read_points(given: Mapping[str, str], choices: Choices, limits: Limits) -> Dataset | None:
    """Whole points in the first list, such as (1, 2), (3, 4); None if it holds something else."""
    field = choices.predictor_fields[0] if choices.predictor_fields else "x1"
    text = given[field].strip()
    if (
        choices.decimal != "comma"
        and len(text) < MOST_POINT_CHARACTERS
        and _BARE_PAIRS.fullmatch(text)
    ):
        text = re.sub(r"; ?|(?<!,) ", "\n", text)
    try:
        table = open_text(text, limits, field)
    except InputError:
        return None
    width = len(choices.predictor_fields or table.numeric[1:]) + 1
    if table.rows < 2 or not 2 <= len(table.numeric) == width:
        return None
    columns = replace(choices, x_columns=(), y_columns=(), x_error_column="", y_error_column="")
    dataset = read_table(table, columns, limits, given)
    note = Note("pairs", f"As y is empty, {field} is read as whole points, each with its y.")
    return replace(dataset, notes=(note, *dataset.notes))


def _without_summary(sources: dict[str, Source]) -> tuple[dict[str, Source], list[Note]]:
    """Columns copied from a sheet may bring the total beneath them."""
    labels: list[str] = []
    while len(sources["y"].cells) > 1 and len(labels) < 9:
        lasts = [each.cells[-1:] for each in sources.values() if each.cells.kinds[-1] == TEXT]
        label = next((last.at(0) for last in lasts if matches(last.text, SUMMARY)[0]), None)
        if label is None:
            break
        labels.insert(0, label)
        sources = {field: replace(each, cells=each.cells[:-1]) for field, each in sources.items()}
    return sources, [left_out_note(labels, len(labels))] if labels else []
