"""Read the x and y fields of a form."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ...limits import Limits
from ...messages import InputError, Note, listing
from ..choices import ERROR_FIELDS, Choices
from ..dataset import Dataset
from ..pairing.columns import EXTRA, GROUP, pair_rows
from ..tables.delimited.separators import MOST_POINT_CHARACTERS
from ..tables.layout.summaries import SUMMARY, left_out_note
from ..tables.opening import open_table
from ..tables.reader import read_table
from ..text import quoted
from ..values.arrays import Entry, is_given, is_nested
from ..values.cells import TEXT
from ..values.conventions import Conventions
from ..values.patterns import matches
from ..values.source import Source
from ..values.words import folded, without_unit
from .lengths import list_sources

_BARE_PAIRS = re.compile(r"(?:[^\s,;]++, ?[^\s,;]++(?:; ?| |\Z)){2,}+")


def read_lists(lists: Mapping[str, Entry], choices: Choices, limits: Limits) -> Dataset:
    """`lists` holds x (or x1, x2, …) and y, and may hold x_error, y_error and group."""
    given = {field: entry for field, entry in lists.items() if is_given(entry)}
    predictors = choices.predictor_fields or _numbered_fields(given, limits)
    empty = [field for field in (*predictors, "y") if field not in given]
    if empty == [*predictors[1:], "y"] and (points := _read_points(given, choices, limits)):
        return points
    if empty:
        raise InputError(empty[0], f"Enter the values of {empty[0]}.")
    fields = [field for field in (*predictors, "y", *ERROR_FIELDS, GROUP) if field in given]
    sources = list_sources({field: given[field] for field in fields}, choices, limits)
    sources, notes = _without_summary(sources)
    for name in choices.categorical:
        field = _named(name, sources, predictors, "categorical")
        sources[field] = replace(sources[field], is_label=True)
    if GROUP in sources:
        sources = {field: replace(each, may_restart=True) for field, each in sources.items()}
    for name in choices.extra_columns:
        sources[EXTRA + name] = sources[_named(name, sources, predictors, "terms")]
    conventions = Conventions(choices, [s.cells for s in sources.values() if not s.is_label])
    return pair_rows({field: [each] for field, each in sources.items()}, conventions, limits, notes)


def _numbered_fields(given: Mapping[str, Entry], limits: Limits) -> tuple[str, ...]:
    numbers = [int(field[1:]) for field in given if re.fullmatch("x[1-9][0-9]{0,8}", field)]
    count = max(numbers, default=1)
    if count > limits.predictors:
        raise InputError("x1", f"There are more than {limits.predictors} predictors, the limit.")
    return tuple(f"x{number}" for number in range(1, count + 1))


def _named(name: str, sources: Mapping[str, Source], fields: tuple[str, ...], asker: str) -> str:
    """The predictor that a name means: by its heading, its field or its position."""
    for position, field in enumerate(fields, 1):
        heading = sources[field].heading
        if folded(name) in (folded(heading), folded(without_unit(heading)), field, str(position)):
            return field
    names = listing([sources[field].name for field in fields], 20)
    raise InputError(asker, f"There is no list {quoted(name)}. The predictors are {names}.")


def _read_points(given: Mapping[str, Entry], choices: Choices, limits: Limits) -> Dataset | None:
    """Whole points in the first list, such as (1, 2), (3, 4); None if it holds something else."""
    field = choices.predictor_fields[0] if choices.predictor_fields else "x1"
    entry = given[field]
    if isinstance(entry, str):
        entry = entry.strip()
        is_short = len(entry) < MOST_POINT_CHARACTERS
        if choices.decimal != "comma" and is_short and _BARE_PAIRS.fullmatch(entry):
            entry = re.sub(r"; ?|(?<!,) ", "\n", entry)
    elif not is_nested(entry):
        return None
    choices = replace(choices, x_columns=(), y_columns=(), x_error_column="", y_error_column="")
    try:
        table = open_table(entry, choices, limits, field)
    except InputError:
        return None
    width = len(choices.predictor_fields or table.numeric[1:]) + 1
    if table.rows < 2 or not 2 <= len(table.numeric) == width:
        return None
    dataset = read_table(table, choices, limits, given)
    note = Note("pairs", f"As y is empty, {field} is read as whole points, each with its y.")
    return replace(dataset, notes=(note, *dataset.notes), group_candidates=())


def _without_summary(sources: dict[str, Source]) -> tuple[dict[str, Source], list[Note]]:
    """Columns copied from a sheet may bring the total beneath them."""
    labels: list[str] = []
    while len(sources["y"].cells) > 1 and len(labels) < 9:
        numeric = [each.cells for each in sources.values() if not each.is_label]
        lasts = [cells[-1:] for cells in numeric if cells.kinds[-1] == TEXT]
        label = next((last.at(0) for last in lasts if matches(last.text, SUMMARY)[0]), None)
        if label is None:
            break
        labels.insert(0, label)
        sources = {field: replace(each, cells=each.cells[:-1]) for field, each in sources.items()}
    return sources, [left_out_note(labels, len(labels))] if labels else []
