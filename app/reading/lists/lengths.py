"""Choose how each list is cut, with the array size and the other lists as evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ...limits import Limits
from ...messages import InputError, counted, listing
from ..choices import ERROR_FIELDS, Choices, is_predictor
from ..pairing.columns import check_size
from ..text import quoted, too_many_rows
from ..values.arrays import Entry, array_cells, is_nested, is_scalar, name_of
from ..values.cells import TEXT, Cells, cells_of, classify, is_value
from ..values.labels import holds_text
from ..values.source import Source
from ..values.words import are_years
from .splitting import Split, split_labels, splits, trimmed


class Candidates:
    """The splits of one list. Those after the first sound one are made only if needed."""

    def __init__(self, pending: Iterator[Split]) -> None:
        self._pending = pending
        self._made: list[Split] = []
        for split in pending:
            self._made.append(split)
            if not split.faults:
                self.likeliest = split
                return
        self.likeliest = min(self._made, key=lambda split: split.faults)

    def sound(self) -> list[Split]:
        self._made.extend(self._pending)
        return [split for split in self._made if split.faults <= self.likeliest.faults]

    def of_length(self, size: int) -> Split | None:
        if len(self.likeliest.cells) == size:
            return self.likeliest
        return next((split for split in self.sound() if len(split.cells) == size), None)


def list_sources(
    lists: Mapping[str, Entry], choices: Choices, limits: Limits, rows: int | None = None
) -> dict[str, Source]:
    """Return the lists, all of one length, which is `rows` if they stand beside a table."""
    shared = (*ERROR_FIELDS, *(role.name for role in choices.further_roles if not role.is_label))
    singles = {field: one for field in shared if (one := _single(lists.get(field)))}
    options = {
        field: _candidates(entry, field, choices, limits)
        for field, entry in lists.items()
        if field not in singles
    }
    size = rows or choices.size
    agreed = _agreeing(options, size)
    chosen = agreed or _with_headings({f: each.likeliest for f, each in options.items()}, size)
    if agreed and not size:
        _refuse_doubt(agreed, options)
    for field, split in chosen.items():
        if len(split.cells) > limits.rows:
            raise too_many_rows(field, limits)
    length = rows or _length(chosen, size)
    sources = {field: _source(field, chosen, length, rows is not None) for field in chosen}
    if rows is None:
        check_size(choices.size, length, "each list")
    for field, cells in singles.items():  # One uncertainty stands for every row's.
        sources[field] = Source(cells[np.zeros(length, np.int64)], field)
    return {field: sources[field] for field in lists}


def _single(entry: Entry | None) -> Cells | None:
    """Return the one value of an entry such as 0,5, or None for a list such as 100,200,300."""
    if not isinstance(entry, str):
        is_single = entry is not None and (is_scalar(entry) or len(entry) == 1)
        return array_cells(entry) if entry is not None and is_single else None
    text = entry.strip().removeprefix("±").strip()
    is_single = is_value(text) and text.count(",") < 2 and not re.search(r"\d \d", text)
    return cells_of([text]) if is_single else None


def _candidates(entry: Entry, field: str, choices: Choices, limits: Limits) -> Candidates:
    may_be_category = choices.allows_categories and is_predictor(field)
    may_be_category |= choices.allows_labels_as_y and field == "y"
    if is_nested(entry):
        raise InputError(field, f"{field} holds rows of several values. Give one value a row.")
    if not isinstance(entry, str):
        cells, name = array_cells(entry), name_of(entry)
        is_label = field in choices.label_roles or bool(may_be_category and holds_text(cells))
        may_have_heading = cells.is_typed and not name and not is_label
        split = trimmed(cells, "") if may_have_heading and cells.kinds[0] == TEXT else None
        return Candidates(iter([split or Split(cells, name, is_label=is_label)]))
    if field in choices.label_roles:
        return Candidates(iter([split_labels(entry)]))
    candidates = Candidates(splits(entry, field, choices.decimal, limits))
    if may_be_category and candidates.likeliest.faults:
        labels = split_labels(entry)
        return Candidates(iter([labels])) if holds_text(labels.cells) else candidates
    return candidates


def _lengths(options: Mapping[str, Candidates]) -> Iterator[int]:
    yield from (len(each.likeliest.cells) for each in options.values())
    yield from (len(split.cells) for each in options.values() for split in each.sound())


def _agreeing(
    options: Mapping[str, Candidates], size: int | None, other_than: int = 0
) -> dict[str, Split]:
    for length in [size] if size else _lengths(options):
        found = {field: each.of_length(length) for field, each in options.items()}
        if length != other_than and all(found.values()):
            return {field: split for field, split in found.items() if split}
    return {}


def _refuse_doubt(chosen: Mapping[str, Split], options: Mapping[str, Candidates]) -> None:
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


def _length(chosen: Mapping[str, Split], size: int | None) -> int:
    """Return the length that the lists should have: the array size, or else what most have."""
    lengths = [len(split.cells) for split in chosen.values()]
    if size in lengths:
        return size or 0
    tally = Counter(lengths)
    return max(tally, key=lambda length: (tally[length], length))


def _source(field: str, chosen: Mapping[str, Split], length: int, beside_table: bool) -> Source:
    split = chosen[field]
    if not len(split.cells):
        raise InputError(field, f"Enter the values of {field}.")
    if not 0 <= length - len(split.cells) <= split.blanks:
        _refuse_text(chosen)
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
        cells = classify(cells.text.extend_constant(None, length - len(cells)))
    return Source(cells, field, split.heading, None, split.is_label, split.separator)


def _refuse_text(chosen: Mapping[str, Split]) -> None:
    """Refuse text among the values, which is the likeliest cause of unequal lengths."""
    for field, split in chosen.items():
        if split.cells.has(TEXT) and not split.is_label:
            row = int((split.cells.kinds == TEXT).argmax())
            cell = quoted(split.cells.at(row))
            raise InputError(field, f"{cell} in row {row + 1} of {field} is not a number.")
