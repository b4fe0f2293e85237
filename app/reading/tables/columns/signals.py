"""Which columns of a table of unknowns hold their names, their signals and their dilutions."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ....headings import folded, without_unit
from ....messages import Note, Remedy
from ...choices import Choices
from ...dataset import Column
from ...evidence import Likeness, are_whole, counts_up
from ...values.cells import DATED, PLAIN
from ...values.patterns import matches
from ..table import Table
from .samples import Samples

NO_COLUMN = "none"
"""Says that no column has a role, where one would get it by default."""
OFF_SCALE = r"(?i)(?:[<>#]|ov(?:er|r)|sat).*"
"""What a plate reader writes for a signal that it could not measure."""
_NAME = re.compile("(?i)sample|name")
_DILUTION = re.compile(r"(?i)dilu|verdünn|^(?:dil|df)\b")
_WRITTEN_AS_FOLD = r"1 ?(?::|/|in) ?[0-9]+|[0-9]+ ?[x×]|1|"
_USUAL_FOLDS = np.outer((1, 2, 2.5, 4, 5, 8), 10 ** np.arange(6))


@dataclass(frozen=True)
class UnknownRoles:
    """The columns of a table of unknowns, from 0."""

    name: int | None
    signals: Sequence[int]
    dilution: int | None = None
    notes: tuple[Note, ...] = ()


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
    off_scale = (i for i in free if matches(table.columns[i].text, OFF_SCALE).any())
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
    left = Note("columns_unused", f"Not taken as signals of the unknowns: {samples.name(*unused)}.")
    return UnknownRoles(name, signals, dilution, (*samples.questions, *[left] * bool(unused)))


def is_dilution(table: Table, index: int) -> bool:
    cells = table.columns[index]
    has_folds = ((cells.kinds >= DATED) & (cells.kinds < PLAIN)).any()
    is_written_so = has_folds and matches(cells.tidy(), _WRITTEN_AS_FOLD).all()
    return bool(is_written_so or _DILUTION.search(table.headings[index]))


def _is_label(samples: Samples, index: int, last: int) -> bool:
    """Return whether a column counts on as vials do, and is no replicate of the last column."""
    values = samples[index]
    is_short_count = len(values) > 1 and are_whole(values) and (np.diff(values) == 1).all()
    is_count = (is_short_count or counts_up(values)) and samples.likeness(
        index, last
    ) > Likeness.NEAR
    return bool(is_count or samples.is_headed_as_label(index))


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
        ways = {f"Use only {samples.name(i)}": [i] for i in [first] * bool(agreeing) + rivals[:3]}
        ways |= {"Average them all": pooled + rivals} if agreeing != rivals else {}
        samples.ask(
            "Which columns hold the signals of the unknowns? They are taken from "
            f"{samples.name(*sorted(pooled + agreeing))}.",
            *(Remedy(label, {"unknown_columns": samples.value(*i)}) for label, i in ways.items()),
        )
    return sorted(pooled + agreeing)
