"""Readings of unknown samples, from which x is to be found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..messages import InputError, Note, listing
from .choices import Choices
from .dataset import Column
from .entries import ENTRY_LIMITS, as_in_data, bounded, check_count, on_scale_of, read_values
from .lists.lengths import Candidates
from .lists.splitting import splits
from .tables.columns.defaults import is_counter
from .tables.opening import TableSource, open_table
from .tables.table import Table
from .text import quoted
from .values.arrays import Entry, as_lines, is_nested
from .values.cells import MISSING, TEXT, Cells, cells_of, kind_of
from .values.missing import MissingCodes
from .values.patterns import matches

_MOST_COLUMNS = 100
_DILUTION = re.compile(r"(?i)dilu|verdünn|^(?:dil|df)\b")
_NAME = re.compile(
    r"(?i)(?:sample|name|unknown|patient|subject|probe|muestra)s?(?:[ _]?(?:id|name))?"
)
_NOT_A_READING = re.compile(
    r"(?i)\b(?:mean|average|avg|sd|stdev|std|sem|cv|rsd|conc\w*|result|volume|weight|date)\b"
)
_OFF_SCALE = r"(?i)(?:[<>#]|ov(?:er|r)|sat).*"
"""What a plate reader writes for a reading that it could not take."""
_FOLD = re.compile(r"^1 ?(?:[:/]|in) ?| ?(?:[x×]|-?fold)$", re.IGNORECASE)


@dataclass(frozen=True)
class Unknowns:
    """One entry for each sample."""

    names: tuple[str, ...]
    means: Floats
    counts: Integers
    cvs: Floats
    """Of the readings, in percent; NaN for a single reading, or a mean of zero."""
    dilutions: Floats
    """1 where none is given."""
    notes: tuple[Note, ...] = ()


def read_readings(
    entry: Entry, field: str, like: Column, choices: Choices
) -> tuple[Floats, Integers]:
    """Each unknown's mean reading and their number: one a row, if there are several columns."""
    rows = _rows(entry, field, as_in_data(like, choices))
    if not rows:
        values = read_values(entry, field, like, choices)
        return values, np.ones(len(values), np.int64)
    cells = cells_of([cell for row in rows for cell in row])
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    present = cells.kinds > MISSING
    _, owners = np.unique(owners[present], return_inverse=True)
    return _means(on_scale_of(like, cells[present], field, choices), owners)


def _rows(entry: Entry, field: str, choices: Choices) -> list[list[str]]:
    """The cells of each line; nothing if the entry is one list, even if it runs over lines."""
    if not (isinstance(entry, str) or is_nested(entry)):
        return []
    text = bounded(as_lines(entry), field)
    lines = [line for line in text.split("\n") if line.strip()]
    check_count(len(lines), field)
    if isinstance(entry, str) and (len(lines) < 2 or re.search(r"(?m)[,;] *$|^ *[(\[]", text)):
        return []
    if "\t" in text:
        rows = [line.split("\t") for line in lines]
    elif all(kind_of(line) != TEXT for line in lines[1:]):
        return []
    else:
        cut = (Candidates(splits(line, field, choices.decimal, ENTRY_LIMITS)) for line in lines)
        rows = [each.likeliest.cells.text.to_list() for each in cut]
    if len(rows) > 1 and all(kind_of(cell) <= TEXT for cell in rows[0]):  # Headings.
        rows = rows[1:]
    return rows if "\t" in text or len(set(map(len, rows))) == 1 else []


def _means(values: Floats, owners: Integers) -> tuple[Floats, Integers]:
    counts = np.bincount(owners)
    return np.bincount(owners, values) / counts, counts


def read_unknowns(
    entry: TableSource, like: Column, choices: Choices, field: str = "unknowns"
) -> Unknowns:
    """A table of a name, one or more readings, and perhaps a column headed dilution.

    Rows with one name and dilution are one sample.
    """
    source = bounded(entry, field) if isinstance(entry, str) else entry
    table = open_table(source, Choices(layout="columns", group_column="#1"), ENTRY_LIMITS, field)
    check_count(table.rows, field)
    if table.width > _MOST_COLUMNS:
        raise InputError(field, f"Give one sample a line, in at most {_MOST_COLUMNS} columns.")
    headings = table.headings[: table.width]
    dilution = next((i for i, heading in enumerate(headings) if _DILUTION.search(heading)), None)
    name = _name_column(table, dilution)
    columns = [
        index
        for index, cells in enumerate(table.columns[: table.width])
        if index not in (name, dilution)
        and (index in table.numeric or matches(cells.text, _OFF_SCALE).any())
    ]
    readings = [i for i in columns if not _NOT_A_READING.search(headings[i])] or list(columns)
    if not readings:
        raise InputError(field, "Give one sample a line: its name, and then its readings.")
    found = unknowns_of(table, UnknownRoles(name, readings, dilution), like, choices)
    unused = [table.names.label(index) for index in columns if index not in readings]
    return replace(found, notes=(*table.notes, *found.notes, *_notes({}, [], unused)))


@dataclass(frozen=True)
class UnknownRoles:
    """The columns of a table of unknowns, from 0."""

    name: int | None
    readings: Sequence[int]
    dilution: int | None = None


def unknowns_of(
    table: Table, roles: UnknownRoles, like: Column, choices: Choices, chosen: Mask | None = None
) -> Unknowns:
    """Return the samples in a table's `chosen` rows, on the scale of the column `like`."""
    field, name, readings, dilution = table.field, roles.name, roles.readings, roles.dilution
    places = np.arange(table.rows) if chosen is None else np.flatnonzero(chosen)
    check_count(len(places), field)
    missing = MissingCodes.of(choices.missing, table.missing_codes)
    columns = {i: missing.blanked(table.source(i))[0][places] for i in readings}
    names = [table.columns[name].at(row) if name is not None else "" for row in places]
    names = [each or f"Row {row + 1}" for row, each in zip(places, names, strict=True)]
    off_scale = _off_scale([columns[index] for index in readings], names, field)
    is_kept = np.array([each not in off_scale for each in names])
    rows = [np.flatnonzero((columns[index].kinds > MISSING) & is_kept) for index in readings]
    pairs = zip(readings, rows, strict=True)
    values = [on_scale_of(like, columns[index][filled], field, choices) for index, filled in pairs]
    folds = [1.0] * len(places)
    if dilution is not None:
        folds = _dilutions(table.columns[dilution][places], field, like, choices).tolist()
    if not any(map(len, rows)):
        raise InputError(field, "No sample has a reading that can be used.")
    found = _by_sample(names, folds, np.concatenate(rows), np.concatenate(values))
    told = {*found.names, *off_scale}
    unread = [each for each in dict.fromkeys(names) if each not in told]
    return replace(found, notes=tuple(_notes(off_scale, unread, [])))


def _off_scale(readings: Sequence[Cells], names: Sequence[str], field: str) -> dict[str, str]:
    """The samples with a reading such as OVRFLW, whose other readings would bias their mean."""
    found = {}
    for cells in readings:
        for row in np.flatnonzero(cells.kinds == TEXT).tolist():
            if not re.fullmatch(_OFF_SCALE, text := cells.at(row)):
                raise InputError(
                    field,
                    f"{quoted(text)}, a reading of {quoted(names[row])}, is not a number. Correct "
                    "it, or leave the cell empty.",
                )
            found[names[row]] = text
    return found


def _by_sample(names: list[str], folds: list[float], rows: Integers, values: Floats) -> Unknowns:
    """Each row has a name and a dilution, and each of the values a row."""
    keys = list(zip(names, folds, strict=True))
    samples = dict.fromkeys(keys[row] for row in np.unique(rows))
    places = {key: place for place, key in enumerate(samples)}
    owners = np.array([places[keys[row]] for row in rows], np.int64)
    means, counts = _means(values, owners)
    with np.errstate(all="ignore"):
        variances = np.bincount(owners, (values - means[owners]) ** 2) / (counts - 1)
        cvs = np.where(means != 0, 100 * np.sqrt(variances) / np.abs(means), np.nan)
    dilutions = np.array([fold for _, fold in samples])
    return Unknowns(tuple(name for name, _ in samples), means, counts, cvs, dilutions)


def _name_column(table: Table, dilution: int | None) -> int | None:
    """The one headed so, else the first of text, else a leading column that counts."""
    columns = [index for index in range(table.width) if index != dilution]
    found = [index for index in columns if _NAME.fullmatch(table.headings[index])]
    found += [index for index in columns if table.is_text(index)]
    counts = np.array_equal(table.columns[0].plain, np.arange(1, table.rows + 1))
    if len(columns) > 1 and table.numeric and (is_counter(table, 0) or (counts and table.rows > 1)):
        found.append(0)
    return found[0] if found else None


def _dilutions(cells: Cells, field: str, like: Column, choices: Choices) -> Floats:
    """10, 10x, 1:10 and 1/10 all mean tenfold."""
    texts = [cells.at(row) for row in range(len(cells))]
    is_neat = (cells.kinds <= MISSING) | [text.lower() in ("neat", "undiluted") for text in texts]
    folds = [
        "1" if neat else _FOLD.sub("", text) for text, neat in zip(texts, is_neat, strict=True)
    ]
    plain = Column("dilution", "", like.values, like.excluded_values, decimal=like.decimal)
    dilutions = on_scale_of(plain, cells_of(folds), field, choices)
    if (dilutions <= 0).any():
        text = quoted(texts[int(np.argmax(dilutions <= 0))])
        raise InputError(field, f"The dilution {text} must be above zero: 10 means tenfold.")
    return dilutions


def _notes(off_scale: dict[str, str], unread: Sequence[str], unused: Sequence[str]) -> list[Note]:
    notes = []
    if off_scale:
        samples = listing([f"{name} ({quoted(text)})" for name, text in off_scale.items()], 12)
        message = (
            f"Left out, with a reading off the scale: {samples}. Measure them again, or empty "
            "that cell to use the other readings."
        )
        notes.append(Note("off_scale", message, "warning"))
    if unread:
        notes.append(Note("rows_skipped", f"Unknowns with no reading: {listing(unread)}."))
    if unused:
        notes.append(Note("columns_unused", f"Not taken as readings: {listing(unused)}."))
    return notes
