"""Choose how each list is cut, with the array size and the other lists as evidence."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import polars as pl

from ..messages import InputError, counted, listing
from .cells import TEXT, Cells, cells_of, classify, is_value
from .dataset import Choices, Limits
from .list_splitting import Split, splits
from .number_headings import are_years
from .pairing import ERROR_FIELDS, check_size
from .text import quoted, too_many_rows
from .values import Source


class Candidates:
    """The splits of one list. Those after the first sound one are made only if needed."""

    def __init__(self, pending: Iterator[Split]) -> None:
        self._pending = pending
        self._made: list[Split] = []
        for split in pending:
            self._made.append(split)
            if not split.faults:
                break
        self.likeliest = min(self._made, key=lambda split: split.faults)

    def sound(self) -> list[Split]:
        self._made.extend(self._pending)
        return [split for split in self._made if split.faults <= self.likeliest.faults]

    def of_length(self, size: int) -> Split | None:
        if len(self.likeliest.cells) == size:
            return self.likeliest
        return next((split for split in self.sound() if len(split.cells) == size), None)


def list_sources(
    lists: Mapping[str, str], choices: Choices, limits: Limits, rows: int | None = None
) -> dict[str, Source]:
    """The lists, all of one length: `rows`, if they stand beside a table."""
    singles = {
        field: text.strip()
        for field, text in lists.items()
        if field in ERROR_FIELDS and _is_single(text.strip())
    }
    options = {
        field: Candidates(splits(text, field, choices.decimal, limits))
        for field, text in lists.items()
        if field not in singles
    }
    size = rows or choices.size
    agreed = _agreeing(options, size)
    chosen = agreed or {field: each.likeliest for field, each in options.items()}
    if agreed and not size:
        _refuse_doubt(agreed, options)
    for field, split in chosen.items():
        if len(split.cells) > limits.rows:
            raise too_many_rows(field, limits)
    sources = _equal_sources(_with_year_headings(chosen, size), rows)
    length = rows or len(sources["y"].cells)
    if rows is None:
        check_size(choices.size, length, "each list")
    for field, text in singles.items():  # One uncertainty stands for every row's.
        sources[field] = Source(_extended(cells_of([]), text, length), field)
    return {field: sources[field] for field in lists}


def _is_single(text: str) -> bool:
    """0,5 is one value; 100,200,300 and 100 200 are lists."""
    return is_value(text) and text.count(",") < 2 and not re.search(r"\d \d", text)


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


def _equal_sources(chosen: Mapping[str, Split], rows: int | None) -> dict[str, Source]:
    if not chosen:
        return {}
    longest = max(chosen, key=lambda field: len(chosen[field].cells))
    length = rows or len(chosen[longest].cells)
    sources = {}
    for field, split in chosen.items():
        if not len(split.cells):
            raise InputError(field, f"Enter the values of {field}.")
        if not 0 <= length - len(split.cells) <= split.blanks:
            _refuse_text(chosen)
            raise _unequal(field, split, "the table" if rows else longest, length)
        sources[field] = Source(_extended(split.cells, "", length), field, split.heading)
    return sources


def _with_year_headings(chosen: Mapping[str, Split], size: int | None) -> dict[str, Split]:
    """A lone year that makes its list one value too long is the heading."""
    lengths = {size, *(len(split.cells) for split in chosen.values() if split.heading)}
    headed = dict(chosen)
    for field, split in chosen.items():
        cells = split.cells
        years = [are_years([number]) for number in cells.plain[:2].tolist()]
        if not split.heading and len(cells) - 1 in lengths and years == [True, False]:
            headed[field] = replace(split, cells=cells[1:], heading=cells.at(0))
    return headed


def _refuse_text(chosen: Mapping[str, Split]) -> None:
    """Text among the values is the likelier cause of unequal lengths, and the easier to find."""
    for field, split in chosen.items():
        if split.faults:
            row = int((split.cells.kinds == TEXT).argmax())
            cell = quoted(split.cells.at(row))
            raise InputError(field, f"{cell} in row {row + 1} of {field} is not a number.")


def _unequal(field: str, split: Split, other: str, length: int) -> InputError:
    after = f" after its heading {quoted(split.heading)}" if split.heading else ""
    return InputError(
        field,
        f"{field} has {counted(len(split.cells), 'value')}{after}, but {other} has {length:,}. "
        "They must be equally long; write NA where a value is missing.",
    )


def _extended(cells: Cells, text: str, length: int) -> Cells:
    if len(cells) == length:
        return cells
    return classify(pl.concat([cells.text, pl.repeat(text, length - len(cells), eager=True)]))
