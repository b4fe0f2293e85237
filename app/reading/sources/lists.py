"""Make a Table of the lists typed into a form's fields.

The array size and the lengths of the other lists settle how each one is cut.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

import numpy as np

from ...headings import Headings
from ...limits import Limits
from ...messages import InputError, Note, counted, listing
from ..choices import ERROR_FIELDS, GROUP, Choices, is_predictor, numbered
from ..layout.summaries import SUMMARY, left_out_note
from ..roles.assignment import assign_roles
from ..table import Table
from ..text import quoted, too_many_rows
from ..values.arrays import Entry, array_cells, is_given, is_nested, is_scalar, name_of
from ..values.cells import TEXT, Cells, Source, cells_of, is_value
from ..values.labels import holds_text
from ..values.words import are_years
from .list_splitting import Split, Splits, split_labels, split_values, trimmed
from .opening import open_table
from .separators import MOST_POINT_CHARACTERS

_MOST_TOTALS = 9
"""So many totals, means and the like may be copied along with a column."""
_BARE_PAIRS = re.compile(r"(?:[^\s,;]++, ?[^\s,;]++(?:; ?| |\Z)){2,}+")
_PAIR = r"\d(?:[\t;|]|, | +) *[-\d]"
_SEVERAL_POINTS = re.compile(
    rf"[\d,][^\n(\[]{{0,40}}[)\]}}][\s,;]*[(\[{{][-\d]|{_PAIR}\S*\s*(?<![,;])\n.{{0,40}}{_PAIR}"
)
"""Text that is meant as points, in brackets or in lines, even if they cannot be read."""


def table_of_lists(lists: Mapping[str, Entry], choices: Choices, limits: Limits) -> Table:
    """Return a table of x (or x1, x2, …), y, and any error bars, groups and further roles."""
    given = {field: entry for field, entry in lists.items() if is_given(entry)}
    predictors = choices.predictor_fields or _numbered_fields(given, limits)
    empty = [field for field in (*predictors, "y") if field not in given]
    may_be_points = empty == [*predictors[1:], "y"]
    if may_be_points and (points := _points(given, predictors[0], choices, limits)):
        return points
    if empty:
        raise InputError(empty[0], f"Enter the values of {empty[0]}.")
    fields = {field: given[field] for field in (*predictors, "y")} | typed_beside(given, choices)
    return _table(*_without_totals(list_sources(fields, choices, limits)))


def typed_beside(lists: Mapping[str, Entry], choices: Choices) -> dict[str, Entry]:
    """Return the lists that may stand beside a table: error bars, groups and further roles."""
    fields = (*ERROR_FIELDS, GROUP, *(role.name for role in choices.further_roles))
    return {field: lists[field] for field in fields if is_given(lists.get(field))}


def _table(sources: Mapping[str, Source], notes: Sequence[Note]) -> Table:
    names = Headings([each.heading for each in sources.values()], (tuple(sources),))
    columns = [each.cells for each in sources.values()]
    return Table(next(iter(sources)), names, columns, notes=tuple(notes), lists=sources)


def _numbered_fields(given: Mapping[str, Entry], limits: Limits) -> tuple[str, ...]:
    numbers = [int(field[1:]) for field in given if re.fullmatch("x[1-9][0-9]{0,8}", field)]
    count = max(numbers, default=1)
    if count > limits.predictors:
        raise InputError("x1", f"There are more than {limits.predictors} predictors, the limit.")
    return numbered(count)


def _points(
    given: Mapping[str, Entry], field: str, choices: Choices, limits: Limits
) -> Table | None:
    """Return the table of points such as (1, 2), (3, 4), or None if the field holds one list."""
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
    sources |= list_sources(beside, choices, limits, table.rows)
    note = Note("pairs", f"As y is empty, {field} is read as whole points, each with its y.")
    return _table(sources, [note, *table.notes])


def _without_totals(sources: dict[str, Source]) -> tuple[dict[str, Source], list[Note]]:
    """Return the lists without the totals that were copied with them, and a note on those."""
    labels: list[str] = []
    while len(sources["y"].cells) > 1 and len(labels) < _MOST_TOTALS:
        lasts = (s.cells.at(-1) for s in sources.values() if s.cells.has(TEXT) and not s.is_label)
        if not (label := next((last for last in lasts if re.fullmatch(SUMMARY, last[:99])), "")):
            break
        labels.insert(0, label)
        sources = {field: replace(each, cells=each.cells[:-1]) for field, each in sources.items()}
    return sources, [left_out_note(labels, len(labels))] if labels else []


def list_sources(
    lists: Mapping[str, Entry], choices: Choices, limits: Limits, rows: int | None = None
) -> dict[str, Source]:
    """Return the lists, all of one length, which is `rows` if they stand beside a table."""
    shared = (*ERROR_FIELDS, *(role.name for role in choices.further_roles if not role.is_label))
    singles = {field: one for field in shared if field in lists and (one := _single(lists[field]))}
    options = {
        field: _splits(entry, field, choices, limits)
        for field, entry in lists.items()
        if field not in singles
    }
    size = rows or choices.size
    chosen = _agreeing(options, size)
    if not chosen and choices.row_labels:  # Such a word may be a heading after all.
        with suppress(InputError):
            return list_sources(lists, replace(choices, row_labels=frozenset()), limits, rows)
    if chosen and not size:
        _refuse_doubt(chosen, options)
    chosen = chosen or _with_headings({f: each.likeliest for f, each in options.items()}, size)
    for field, split in chosen.items():
        if len(split.cells) > limits.rows:
            raise too_many_rows(field, limits)
    # The right length is the array size if any list has it, or else what most have.
    tally = Counter(len(split.cells) for split in chosen.values())
    length = rows or max(tally, key=lambda length: (length == size, tally[length], length))
    sources = {field: _source(field, chosen, length, rows is not None) for field in chosen}
    if rows is None:
        check_size(choices.size, length, "each list")
    for field, cells in singles.items():  # One uncertainty stands for every row's.
        sources[field] = Source(cells[np.zeros(length, np.int64)], field)
    return {field: sources[field] for field in lists}


def check_size(size: int | None, found: int, what: str) -> None:
    """Refuse data whose number of rows is not the array size, if one is given."""
    if size is not None and size != found:
        raise InputError(
            "n",
            f"The array size is {size}, but {what} has {counted(found, 'row')}. Correct the "
            "size, or leave it empty.",
        )


def _single(entry: Entry) -> Cells | None:
    """Return the one value of an entry such as 0,5, or None for a list such as 100,200,300."""
    if not isinstance(entry, str):
        return array_cells(entry) if is_scalar(entry) or len(entry) == 1 else None
    text = entry.strip().removeprefix("±").strip()
    is_single = is_value(text) and text.count(",") < 2 and not re.search(r"\d \d", text)
    return cells_of([text]) if is_single else None


def _splits(entry: Entry, field: str, choices: Choices, limits: Limits) -> Splits:
    """Return the ways to read one list, as values or as labels."""
    if is_nested(entry):
        raise InputError(field, f"{field} holds rows of several values. Give one value a row.")
    may_be_category = choices.allows_categories and is_predictor(field)
    may_be_category |= choices.allows_labels_as_y and field == "y"
    row_labels = choices.row_labels if is_predictor(field) else ()
    if not isinstance(entry, str):
        cells, name = array_cells(entry), name_of(entry)
        is_label = field in choices.label_roles or (may_be_category and holds_text(cells))
        may_have_heading = not (name or is_label) and cells.kinds[0] == TEXT
        whole = Split(cells, name, is_label=is_label)
        return Splits([trimmed(cells, "", row_labels) if may_have_heading else whole])
    if field in choices.label_roles:
        return Splits([split_labels(entry)])
    splits = split_values(entry, field, choices.decimal, limits, row_labels)
    if may_be_category and splits.likeliest.faults:
        labels = split_labels(entry)
        return Splits([labels]) if holds_text(labels.cells) else splits
    return splits


def _agreeing(
    options: Mapping[str, Splits], size: int | None, other_than: int = 0
) -> dict[str, Split]:
    """Return a split of each list, all of one length, or nothing if there are none such."""
    likeliest = (len(each.likeliest.cells) for each in options.values())
    sound = (len(split.cells) for each in options.values() for split in each.sound())
    for length in [size] if size else chain(likeliest, sound):
        found = {f: split for f, each in options.items() if (split := each.of_length(length))}
        if length != other_than and len(found) == len(options):
            return found
    return {}


def _refuse_doubt(chosen: Mapping[str, Split], options: Mapping[str, Splits]) -> None:
    """Refuse lists that would be equally long both with decimal commas and without."""
    for field, split in chosen.items():
        if split.is_doubtful and (other := _agreeing(options, None, len(split.cells))):
            one, two = (listing(each.cells.text[:9].to_list(), 4) for each in (split, other[field]))
            raise InputError(
                "decimal",
                f"{field} is {one.replace(', ', '; ')} if the decimal mark is a comma, or {two} "
                "if every comma separates values. Choose the decimal mark.",
            )


def _with_headings(chosen: Mapping[str, Split], size: int | None) -> dict[str, Split]:
    """Return the lists with a first item taken as a heading, where that evens their lengths."""
    evened = dict(chosen)
    for field, split in chosen.items():
        cells = split.cells
        others = [other for name, other in chosen.items() if name != field]
        lengths = {size} if size else {len(other.cells) for other in others}
        if len(cells) in (0, *lengths) or not cells.is_typed:
            continue
        if split.may_be_value and len(cells) + 1 in lengths:
            cell = quoted(split.heading)
            raise InputError(field, f"{cell} in row 1 of {field} is not a number. Correct it.")
        is_year = [are_years([number]) for number in cells.plain[:2].tolist()] == [True, False]
        is_expected = size or any(other.heading for other in others)
        is_name = split.is_label and cells.at(0) not in cells.text[1:]
        may_be_heading = (is_year and is_expected) or is_name
        if not split.heading and len(cells) - 1 in lengths and may_be_heading:
            evened[field] = replace(split, cells=cells[1:], heading=cells.at(0))
    return evened


def _source(field: str, chosen: Mapping[str, Split], length: int, beside_table: bool) -> Source:
    """Return one list, filled out to the length if it ends in blanks, or else refuse it."""
    split = chosen[field]
    if not len(split.cells):
        raise InputError(field, f"Enter the values of {field}.")
    if not 0 <= length - len(split.cells) <= split.blanks:
        for name, each in chosen.items():  # Text is the likeliest cause of unequal lengths.
            if each.cells.has(TEXT) and not each.is_label:
                cell = Source(each.cells, name).place((each.cells.kinds == TEXT).argmax())
                raise InputError(name, f"{cell} is not a number.")
        other = next((name for name in chosen if len(chosen[name].cells) == length), "")
        after = f" after its heading {quoted(split.heading)}" if split.heading else ""
        raise InputError(
            field,
            f"{field} has {counted(len(split.cells), 'value')}{after}, but "
            f"{'the table' if beside_table else other} has {length:,}. They must be equally "
            "long; write NA where a value is missing.",
        )
    cells = split.cells
    if len(cells) < length:
        cells = cells_of(cells.text.extend_constant(None, length - len(cells)))
    return Source(cells, field, split.heading, None, split.is_label, split.separator)
