"""The table of unknown samples: which columns hold what, and the signals from which x is found."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Integers, Mask
from ..headings import folded, without_unit
from ..messages import InputError, Note, Remedy, listing
from .choices import Choices
from .dataset import Column
from .entries import ENTRY_LIMITS, bounded, check_count, on_scale_of, read_values
from .evidence import Likeness, are_whole, counts_up
from .roles.samples import Samples
from .sources.opening import TableSource, open_table
from .table import Table
from .text import quoted
from .values.arrays import Entry, is_nested
from .values.cells import DATED, MISSING, PLAIN, TEXT, Cells, cells_of, kind_of
from .values.missing import MissingCodes
from .values.patterns import matches
from .values.words import DILUTION_HEADING

_MOST_COLUMNS = 100
"""The columns of unknowns are compared with one another, so their number is bounded."""
_FOLD = re.compile(r"^1 ?(?:[:/]|in) ?| ?(?:[x×]|-?fold)$", re.IGNORECASE)
NO_COLUMN = "none"
"""This says that no column has a role, where one would get it by default."""
_OFF_SCALE = r"(?i)(?:[<>#]|ov(?:er|r)|sat).*"
"""What a plate reader writes for a signal that it could not measure."""
_NAME = re.compile("(?i)sample|name")
_WRITTEN_AS_FOLD = r"1 ?(?::|/|in) ?[0-9]+|[0-9]+ ?[x×]|1|"
_USUAL_FOLDS = np.outer((1, 2, 2.5, 4, 5, 8), 10 ** np.arange(6))


@dataclass(frozen=True)
class Unknowns:
    """The signals of unknown samples, with one entry for each sample."""

    names: tuple[str, ...]
    means: Floats
    counts: Integers
    cvs: Floats
    """The replicates' coefficient of variation in percent, or NaN for one alone or a mean of 0."""
    dilutions: Floats
    """A dilution is 1 where none is given."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class UnknownRoles:
    """The columns of a table of unknowns, from 0."""

    name: int | None
    signals: Sequence[int]
    dilution: int | None = None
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
    chosen[choices.dilution_column] = "dilution_column"
    for name, field in chosen.items():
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
    columns = [missing.blanked(table.source(index))[0].cells[rows] for index in roles.signals]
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
    notes = []
    if off_scale:
        samples = listing([f"{name} ({quoted(text)})" for name, text in off_scale.items()], 12)
        advice = "Measure them again, or empty that cell to use the other replicates."
        message = f"Left out, with a signal off the scale: {samples}. {advice}"
        notes.append(Note("off_scale", message, "warning"))
    told = {*found.names, *off_scale}
    if empty := [name for name in dict.fromkeys(names) if name not in told]:
        notes.append(Note("rows_skipped", f"Unknowns with no signal: {listing(empty)}."))
    return replace(found, notes=tuple(notes))


def _off_scale(columns: Sequence[Cells], names: Sequence[str], field: str) -> dict[str, str]:
    """Return the samples with a signal such as OVRFLW, whose others would bias their mean."""
    found = {}
    for cells in columns:
        for row in np.flatnonzero(cells.kinds == TEXT).tolist():
            if not re.fullmatch(_OFF_SCALE, text := cells.at(row)):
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


def unknown_roles(table: Table, like: Column | None, choices: Choices) -> UnknownRoles:
    """Return the columns chosen, or else those that the values suggest. It never refuses.

    `like` is the standards' y, whose heading and range tell the signals from other numbers.
    """
    samples, free = Samples(table), list(range(table.width))
    signals = [index for name in choices.unknown_columns for index in table.names.matches(name)]

    def take(chosen: str, likely: Iterable[int]) -> int | None:
        by_default = (index for index in likely if index in free and index not in signals)
        found = next(iter(table.names.matches(chosen) if chosen.strip() else by_default), None)
        free[:] = [index for index in free if index != found]
        return found

    dilution = take(choices.dilution_column, (i for i in free if is_dilution(table, i)))
    off_scale = (i for i in free if matches(table.columns[i].text, _OFF_SCALE).any())
    numbers = sorted({*table.numeric, *off_scale}.intersection(free))
    labels = [index for index in numbers[:-1] if _is_label(samples, index, numbers[-1])]
    names = [*(index for index in free if index not in numbers and table.is_text(index)), *labels]
    names.sort(key=lambda index: not _NAME.match(table.headings[index]))
    name = take(choices.unknown_name_column, names)
    if not signals and (likely := [i for i in numbers if i in free and i not in labels]):
        signals = _signals(samples, likely, like)
    unused = [index for index in numbers if index in free and index not in signals]
    folds = [i for i in unused if np.isin(samples[i], _USUAL_FOLDS).all() and samples[i].max() > 1]
    if folds and dilution is None and not choices.dilution_column:
        message = f"Is {samples.name(folds[0])} the dilution of the unknowns? It is not used."
        samples.ask(message, samples.use_as("dilution", folds[0]))
    notes = samples.questions
    if unused:
        message = f"Not taken as signals of the unknowns: {samples.name(*unused)}."
        notes.append(Note("columns_unused", message))
    return UnknownRoles(name, signals, dilution, tuple(notes))


def is_dilution(table: Table, index: int) -> bool:
    """Return whether a column is headed as dilutions, or written as they are."""
    cells = table.columns[index]
    has_folds = ((cells.kinds >= DATED) & (cells.kinds < PLAIN)).any()
    is_written_so = has_folds and matches(cells.tidy(), _WRITTEN_AS_FOLD).all()
    return bool(is_written_so or DILUTION_HEADING.search(table.headings[index]))


def _is_label(samples: Samples, index: int, last: int) -> bool:
    """Return whether a column counts on as vials do, and is no replicate of the last column."""
    values = samples[index]
    is_short_count = len(values) > 1 and are_whole(values) and (np.diff(values) == 1).all()
    if (is_short_count or counts_up(values)) and samples.likeness(index, last) > Likeness.NEAR:
        return True
    return samples.is_headed_as_label(index)


def _signals(samples: Samples, numbers: list[int], like: Column | None) -> list[int]:
    """Return the column most like the standards' y with its replicates, and ask about any rival."""
    numbers = [index for index in numbers if not samples.is_mean(index, numbers)] or numbers
    low, high = (like.values.min(), like.values.max()) if like else (-np.inf, np.inf)
    wanted = folded(without_unit(like.label)) if like else ""

    def merit(index: int) -> tuple[bool, bool, bool]:
        values, stem = samples[index], folded(without_unit(samples.stems[index]))
        # Unknowns may lie somewhat beyond the standards.
        is_outside = (values < min(low, low / 2)) | (values > high + (high - low))
        is_inside = 2 * int(is_outside.sum()) <= np.count_nonzero(~np.isnan(values))
        return stem == wanted != "", not samples.is_headed_as_errors(index), bool(is_inside)

    first = max(numbers, key=merit)
    likenesses = {index: samples.likeness(first, index) for index in numbers}
    alike = [index for index in numbers if samples.stems[index] == samples.stems[first]]
    pooled = [index for index in alike if likenesses[index] < Likeness.UNRELATED]
    rivals = [i for i in numbers if i not in pooled and (merit(i) >= merit(first) or i in alike)]
    agreeing = [index for index in rivals if likenesses[index] <= Likeness.NEAR]
    if rivals:
        offered = [first, *rivals[:3]] if agreeing else rivals[:3]
        ways = {f"Use only {samples.name(i)}": [i] for i in offered}
        ways |= {"Average them all": pooled + rivals} if agreeing != rivals else {}
        samples.ask(
            "Which columns hold the signals of the unknowns? They are taken from "
            f"{samples.name(*sorted(pooled + agreeing))}.",
            *(Remedy(label, {"unknown_columns": samples.value(*i)}) for label, i in ways.items()),
        )
    return sorted(pooled + agreeing)
