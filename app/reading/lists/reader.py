"""Read the x and y fields of a form."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from ...headings import Headings
from ...limits import Limits
from ...messages import InputError, Note, counted
from ..choices import Choices
from ..dataset import Dataset
from ..tables.columns.roles import assign_roles
from ..tables.delimited.separators import MOST_POINT_CHARACTERS
from ..tables.layout.summaries import SUMMARY, left_out_note
from ..tables.opening import open_table
from ..tables.reader import read_table, typed_beside
from ..tables.table import Table
from ..values.arrays import Entry, is_given, is_nested
from ..values.cells import TEXT
from ..values.source import Source
from .lengths import list_sources

_BARE_PAIRS = re.compile(r"(?:[^\s,;]++, ?[^\s,;]++(?:; ?| |\Z)){2,}+")
_PAIR = r"\d(?:[\t;|]|, | +) *[-\d]"
_SEVERAL_POINTS = re.compile(
    rf"[\d,][^\n(\[]{{0,40}}[)\]}}][\s,;]*[(\[{{][-\d]|{_PAIR}\S*\s*(?<![,;])\n.{{0,40}}{_PAIR}"
)
"""Text that is meant as points, in brackets or in lines, even if they cannot be read."""


def read_lists(lists: Mapping[str, Entry], choices: Choices, limits: Limits) -> Dataset:
    """Return the data of lists to which no step is applied."""
    return read_table(table_of_lists(lists, choices, limits), choices, limits)


def table_of_lists(lists: Mapping[str, Entry], choices: Choices, limits: Limits) -> Table:
    """Return a table of x (or x1, x2, …), y, and any error bars, groups and further roles."""
    given = {field: entry for field, entry in lists.items() if is_given(entry)}
    predictors = choices.predictor_fields or _numbered_fields(given, limits)
    empty = [field for field in (*predictors, "y") if field not in given]
    if empty == [*predictors[1:], "y"] and (points := _points(given, choices, limits)):
        return points
    if empty:
        raise InputError(empty[0], f"Enter the values of {empty[0]}.")
    fields = {field: given[field] for field in (*predictors, "y")} | typed_beside(given, choices)
    return _table(*_without_summary(list_sources(fields, choices, limits)))


def _table(sources: Mapping[str, Source], notes: Sequence[Note]) -> Table:
    names = Headings([each.heading for each in sources.values()], (tuple(sources),))
    columns = [each.cells for each in sources.values()]
    return Table(next(iter(sources)), names, columns, notes=tuple(notes), lists=sources)


def _numbered_fields(given: Mapping[str, Entry], limits: Limits) -> tuple[str, ...]:
    numbers = [int(field[1:]) for field in given if re.fullmatch("x[1-9][0-9]{0,8}", field)]
    count = max(numbers, default=1)
    if count > limits.predictors:
        raise InputError("x1", f"There are more than {limits.predictors} predictors, the limit.")
    return tuple(f"x{number}" for number in range(1, count + 1))


def _points(given: Mapping[str, Entry], choices: Choices, limits: Limits) -> Table | None:
    """Return the table of points such as (1, 2), (3, 4) in the first list, or else None."""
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
        width = len(choices.predictor_fields or table.numeric[1:]) + 1
        if table.rows < 2 or not 2 <= len(table.numeric) == width:
            found = f"{counted(table.rows, 'row')} and {counted(len(table.numeric), 'column')}"
            advice = f"Give {max(width, 2)} numbers for each point, or paste a table."
            raise InputError(field, f"These points make {found} of numbers. {advice}")
    except InputError:
        if isinstance(entry, str) and not _SEVERAL_POINTS.search(entry[:2000]):
            return None
        raise
    beside = typed_beside(given, choices)
    roles = assign_roles(table, choices, limits, beside).columns
    sources = {role: table.source(index) for role, (index, *_) in roles.items()}
    sources |= list_sources(beside, choices, limits, table.rows) if beside else {}
    note = Note("pairs", f"As y is empty, {field} is read as whole points, each with its y.")
    return _table(sources, [note, *table.notes])


def _without_summary(sources: dict[str, Source]) -> tuple[dict[str, Source], list[Note]]:
    """Return the lists without the totals that were copied with them, and a note on those."""
    labels: list[str] = []
    while len(sources["y"].cells) > 1 and len(labels) < 9:
        lasts = (s.cells.at(-1) for s in sources.values() if s.cells.has(TEXT) and not s.is_label)
        if not (label := next((last for last in lasts if re.fullmatch(SUMMARY, last[:99])), "")):
            break
        labels.insert(0, label)
        sources = {field: replace(each, cells=each.cells[:-1]) for field, each in sources.items()}
    return sources, [left_out_note(labels, len(labels))] if labels else []
