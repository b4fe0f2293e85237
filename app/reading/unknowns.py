"""The signals of unknown samples, from which x is to be found."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..messages import InputError, Note, listing
from .choices import Choices
from .dataset import Column
from .entries import ENTRY_LIMITS, bounded, check_count, on_scale_of, read_values
from .evidence import Likeness
from .tables.columns.samples import Samples
from .tables.columns.signals import NO_COLUMN, OFF_SCALE, UnknownRoles, unknown_roles
from .tables.opening import TableSource, open_table
from .tables.table import Table
from .text import quoted
from .values.arrays import Entry, is_nested
from .values.cells import MISSING, TEXT, Cells, cells_of, kind_of
from .values.missing import MissingCodes

_MOST_COLUMNS = 100
_FOLD = re.compile(r"^1 ?(?:[:/]|in) ?| ?(?:[x×]|-?fold)$", re.IGNORECASE)


@dataclass(frozen=True)
class Unknowns:
    """One entry for each sample."""

    names: tuple[str, ...]
    means: Floats
    counts: Integers
    cvs: Floats
    """Of the replicates, in percent; NaN for a single one, or a mean of zero."""
    dilutions: Floats
    """1 where none is given."""
    notes: tuple[Note, ...] = ()


def read_readings(
    entry: Entry, field: str, like: Column, choices: Choices
) -> tuple[Floats, Integers]:
    """Return each unknown's mean signal and its number of replicates, which stand in columns."""
    if not _is_table(entry, field):
        values = read_values(entry, field, like, choices)
        return values, np.ones(len(values), np.int64)
    table = open_unknowns(entry, field)
    signals = unknown_roles(table, like, Choices()).signals
    samples = Samples(table)
    for index in table.numeric:  # This field has no choice of columns, so all must be replicates.
        if index not in signals and signals and samples.likeness(index, signals[0]) > Likeness.NEAR:
            message = f"{samples.name(index, signals[0])} are too unlike to be replicates."
            advice = "Give only the signals here, or use the table of unknowns."
            raise InputError(field, f"{message[0].upper()}{message[1:]} {advice}")
    found = unknowns_of(table, UnknownRoles(None, signals), like, choices)
    for note in found.notes:
        if note.level == "warning":
            raise InputError(field, note.message)
    return found.means, found.counts


def _is_table(entry: Entry, field: str) -> bool:
    """Return whether an entry has several columns, and is not one list that runs over lines."""
    if not isinstance(entry, str):
        return is_nested(entry)
    text = bounded(entry, field)
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) < 2 or re.search(r"(?m)[,;] *$|^ *[(\[]", text):
        return False
    separator = r"[;,]? +|;" if re.search(r"\d,? +[-\d]|;", text) else ","
    counts = {len(re.split(separator, line)) for line in lines if not line[0].isalpha()}
    return "\t" in text or (len(counts) == 1 and any(kind_of(line) == TEXT for line in lines[1:]))


def read_unknowns(entry: TableSource, like: Column, choices: Choices) -> Unknowns:
    """Return the samples in a table of unknowns. Rows with one name and dilution are one sample."""
    table = open_unknowns(entry)
    chosen = dict.fromkeys(choices.unknown_columns, "unknown_columns")
    chosen[choices.unknown_name_column] = "unknown_name_column"
    for name, field in (chosen | {choices.dilution_column: "dilution_column"}).items():
        if name.strip() not in ("", NO_COLUMN):
            table.names.find_all(name, field)
    roles = unknown_roles(table, like, choices)
    found = unknowns_of(table, roles, like, choices)
    return replace(found, notes=(*roles.notes, *table.notes, *found.notes))


def open_unknowns(entry: TableSource, field: str = "unknowns") -> Table:
    """Return the table of unknowns, which has one row for each sample or each signal."""
    source = bounded(entry, field) if isinstance(entry, str) else entry
    table = open_table(source, Choices(layout="columns"), ENTRY_LIMITS, field)
    check_count(table.rows, field)
    if table.width > _MOST_COLUMNS:
        raise InputError(field, f"Give one sample a line, in at most {_MOST_COLUMNS} columns.")
    return table


def unknowns_of(
    table: Table, roles: UnknownRoles, like: Column, choices: Choices, chosen: Mask | None = None
) -> Unknowns:
    """Return the samples in a table's `chosen` rows, on the scale of the column `like`."""
    field, rows = table.field, np.arange(table.rows) if chosen is None else np.flatnonzero(chosen)
    check_count(len(rows), field)
    if not roles.signals:
        raise InputError(field, "Give one sample a line: its name, and then its signals.")
    missing = MissingCodes.of(choices.missing, table.missing_codes)
    columns = [missing.blanked(table.source(index))[0][rows] for index in roles.signals]
    names = ["" if roles.name is None else table.columns[roles.name].at(row) for row in rows]
    names = [name or f"Row {row + 1}" for row, name in zip(rows, names, strict=True)]
    folds = np.ones(len(rows))
    if roles.dilution is not None:
        folds = _dilutions(table.columns[roles.dilution][rows], field, like, choices)
    off_scale = _off_scale(columns, names, field)
    is_kept = np.array([name not in off_scale for name in names])
    filled = [np.flatnonzero((cells.kinds > MISSING) & is_kept) for cells in columns]
    pairs = zip(columns, filled, strict=True)
    values = np.concatenate([on_scale_of(like, cells[i], field, choices) for cells, i in pairs])
    if not len(values):
        raise InputError(field, "No sample has a signal that can be used.")
    found = _by_sample([*zip(names, folds.tolist(), strict=True)], np.concatenate(filled), values)
    told = {*found.names, *off_scale}
    return replace(found, notes=_notes(off_scale, [name for name in names if name not in told]))


def _off_scale(columns: Sequence[Cells], names: Sequence[str], field: str) -> dict[str, str]:
    """Return the samples with a signal such as OVRFLW, whose others would bias their mean."""
    found = {}
    for cells in columns:
        for row in np.flatnonzero(cells.kinds == TEXT).tolist():
            if not re.fullmatch(OFF_SCALE, text := cells.at(row)):
                message = f"{quoted(text)}, a signal of {quoted(names[row])}, is not a number."
                raise InputError(field, f"{message} Correct it, or leave the cell empty.")
            found[names[row]] = text
    return found


def _by_sample(keys: list[tuple[str, float]], rows: Integers, values: Floats) -> Unknowns:
    """Return each sample's mean. A row's key is its name and dilution, and a value has a row."""
    samples = dict.fromkeys(keys[row] for row in np.unique(rows))
    places = {key: place for place, key in enumerate(samples)}
    owners = np.array([places[keys[row]] for row in rows], np.int64)
    counts = np.bincount(owners)
    means = np.bincount(owners, values) / counts
    with np.errstate(all="ignore"):
        variances = np.bincount(owners, (values - means[owners]) ** 2) / (counts - 1)
        cvs = np.where(means != 0, 100 * np.sqrt(variances) / np.abs(means), np.nan)
    names, dilutions = zip(*samples, strict=True)
    return Unknowns(names, means, counts, cvs, np.array(dilutions))


def _dilutions(cells: Cells, field: str, like: Column, choices: Choices) -> Floats:
    """Return each row's dilution, where 10, 10x, 1:10 and 1/10 all mean tenfold."""
    texts = [cells.at(row) for row in range(len(cells))]
    is_neat = (cells.kinds <= MISSING) | [text.lower() in ("neat", "undiluted") for text in texts]
    folds = np.where(is_neat, "1", [_FOLD.sub("", text) for text in texts]).tolist()
    plain = Column("dilution", "", like.values, like.excluded_values, decimal=like.decimal)
    dilutions = on_scale_of(plain, cells_of(folds), field, choices)
    if (dilutions <= 0).any():
        text = quoted(texts[int(np.argmax(dilutions <= 0))])
        raise InputError(field, f"The dilution {text} must be above zero: 10 means tenfold.")
    return dilutions


def _notes(off_scale: dict[str, str], empty: list[str]) -> tuple[Note, ...]:
    samples = listing([f"{name} ({quoted(text)})" for name, text in off_scale.items()], 12)
    advice = "Measure them again, or empty that cell to use the other replicates."
    beyond = Note(
        "off_scale", f"Left out, with a signal off the scale: {samples}. {advice}", "warning"
    )
    skipped = Note("rows_skipped", f"Unknowns with no signal: {listing([*dict.fromkeys(empty)])}.")
    return (beyond,) * bool(off_scale) + (skipped,) * bool(empty)
