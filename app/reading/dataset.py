"""What the reader hands on: columns of numbers, paired observation by observation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Integers, Mask
from ..messages import Note, counted
from .choices import TIME_UNITS, DateOrder, DecimalMark, TimeUnit
from .values.labels import LabelColumn

_NONE: Integers = np.empty(0, np.int64)


@dataclass(frozen=True)
class Column:
    """The observations of one variable, with how they were written."""

    field: str
    """Its role: x, x1, x2, …, y, x_error, y_error or extra."""
    heading: str
    """The heading, which is empty where the data gave none."""
    values: Floats
    """The values of the observations that are used."""
    excluded_values: Floats
    """The values of the excluded observations, with NaN where a cell is no number."""
    date_origin: datetime | None = None
    """The moment from which the values count `time_unit`s, if they are dates or times."""
    is_time_of_day: bool = False
    """The values are times with no date, so only the origin's time means anything."""
    positions: tuple[int, ...] = ()
    """The table columns that it came from, from 1; several for replicates."""
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    """How the data were written, where they showed it, so that later entries are read alike."""
    time_unit: TimeUnit = "days"
    levels: tuple[str, ...] = ()
    """A category's levels, which its values index: numbers in ascending order, or text as met."""
    unit: str = ""
    """The unit that is typed after the values, or else in the heading's brackets."""
    is_percent: bool = False
    """The cells were percentages, so 45% became 0.45."""
    is_in_minutes: bool = False
    """Times such as 1:30 were minutes and seconds."""
    stem: str | None = None
    """What the headings share if several columns were joined, such as "OD (nm)", or nothing."""

    @property
    def label(self) -> str:
        """Return what to call it in a sentence or on an axis, which may be nothing."""
        return self.heading if self.stem is None else self.stem

    @property
    def time_step(self) -> timedelta:
        """Return what a value of 1 stands for, in a column of dates or times."""
        return TIME_UNITS[self.time_unit]

    def moments(self, values: Floats) -> NDArray[np.datetime64]:
        """Return the dates and times that values on this column's scale stand for."""
        microseconds = np.rint(values * (self.time_step / timedelta(microseconds=1)))
        return np.asarray(np.datetime64(self.date_origin, "us") + microseconds.astype("m8[us]"))

    def take(self, indexes: Integers, excluded: Integers = _NONE) -> Self:
        """Return some of the used observations, and some of the excluded ones."""
        return replace(
            self, values=self.values[indexes], excluded_values=self.excluded_values[excluded]
        )


@dataclass(frozen=True)
class Labels:
    """A name for each observation, as an index into `names`."""

    heading: str
    names: tuple[str, ...]
    """The names are in order of first appearance."""
    codes: Integers
    excluded_codes: Integers
    """An excluded observation has −1 if no used one has its name."""

    def take(self, indexes: Integers, excluded: Integers = _NONE) -> Self:
        """Return some of the used observations, and some of the excluded ones."""
        return replace(
            self, codes=self.codes[indexes], excluded_codes=self.excluded_codes[excluded]
        )

    def members(self) -> list[tuple[Integers, Integers]]:
        """Return, for each name, the indexes of its used observations and of its excluded ones."""

        def sorted_out(codes: Integers) -> list[Integers]:
            order = np.argsort(codes.astype(np.int16), kind="stable")  # A radix sort.
            return np.split(order, np.searchsorted(codes[order], range(len(self.names))))[1:]

        return list(zip(sorted_out(self.codes), sorted_out(self.excluded_codes), strict=True))


@dataclass(frozen=True)
class UnusedColumns:
    """What a table's other columns hold. Names are as a field such as `group_column` takes them."""

    labels: Mapping[str, LabelColumn] = field(default_factory=dict, hash=False)
    """The columns in which labels repeat."""
    may_group: bool = False
    """The fit is of one predictor, and has no groups yet."""
    error_bars: str = ""
    """The column that is likely to hold the uncertainties of y."""
    variables: tuple[int, ...] = ()
    """The positions, from 1, of those with numbers that are no labels, means or error bars."""


@dataclass(frozen=True)
class Dataset:
    """The observations to fit, those that were excluded, and what the user is told of them."""

    predictors: tuple[Column, ...]
    response: Column
    x_error: Column | None
    y_error: Column | None
    rows: Integers
    """The data row of each observation used, from 1. Replicates share theirs."""
    excluded_rows: Integers
    rows_given: int
    summary: str
    """A sentence such as "116 of 153 rows used; 37 have no Ozone." """
    notes: tuple[Note, ...] = ()
    groups: Labels | None = None
    replicates: Labels | None = None
    """The y column that each observation came from, if there are several."""
    extras: Mapping[str, Column] = field(default_factory=dict)
    """The columns that computed terms need, by their names in `Choices.extra_columns`."""
    unused: UnusedColumns = UnusedColumns()
    further: Mapping[str, Column] = field(default_factory=dict)
    """The columns that were given for `Choices.further_roles`, by their names."""
    is_outside: Mask = field(default_factory=lambda: np.empty(0, bool))
    """This marks the excluded observations that the table's condition leaves out."""

    @property
    def error_columns(self) -> list[Column]:
        return [column for column in (self.x_error, self.y_error) if column]

    @property
    def group_candidates(self) -> tuple[str, ...]:
        """Return the unused columns that could give the groups."""
        return tuple(self.unused.labels) if self.unused.may_group else ()

    def labels(self, column: str) -> Labels:
        """Return each observation's label in one of `unused.labels`, with -1 where it has none."""
        found = self.unused.labels[column].coded
        codes = np.nan_to_num(found.codes, nan=-1).astype(np.int64)
        return Labels(column, found.names, codes[self.rows - 1], codes[self.excluded_rows - 1])

    def exclusion(self, index: int) -> str:
        """Return what `exclude` takes to leave out this observation alone: "4", or "4:3"."""
        if self.replicates is None:
            return str(self.rows[index])
        return f"{self.rows[index]}:{self.replicates.codes[index] + 1}"

    def observation_name(self, index: int) -> str:
        """Return an observation's name in a message, such as "row 4" or "row 4 of Rep 3"."""
        if self.replicates is None:
            return f"row {self.rows[index]}"
        return f"row {self.rows[index]} of {self.replicates.names[self.replicates.codes[index]]}"

    def take(self, indexes: Integers, excluded: Integers = _NONE) -> "Dataset":
        """Return some of the used and excluded observations, with no groups or notes."""
        rows = self.rows[indexes]
        return Dataset(
            predictors=tuple(column.take(indexes, excluded) for column in self.predictors),
            response=self.response.take(indexes, excluded),
            x_error=self.x_error and self.x_error.take(indexes, excluded),
            y_error=self.y_error and self.y_error.take(indexes, excluded),
            rows=rows,
            excluded_rows=self.excluded_rows[excluded],
            rows_given=self.rows_given,
            summary=f"{counted(len(rows), 'reading' if self.replicates else 'row')} used.",
            replicates=self.replicates and self.replicates.take(indexes, excluded),
            extras={name: column.take(indexes, excluded) for name, column in self.extras.items()},
            further={name: each.take(indexes, excluded) for name, each in self.further.items()},
            is_outside=self.is_outside[excluded],
            unused=self.unused,
        )

    def averaged(self) -> "Dataset":
        """Return the data with the mean of each row's replicates as its one observation."""
        if self.replicates is None:
            return self
        rows, firsts, counts = np.unique(self.rows, return_index=True, return_counts=True)
        gone = np.flatnonzero(~np.isin(self.excluded_rows, rows))
        part = self.take(firsts, gone)
        means = np.add.reduceat(self.response.values, firsts) / counts
        # Fifteen digits give the decimal that the mean of typed decimals usually is.
        means = np.array([float(f"{mean:.15g}") for mean in means.tolist()])
        message = (
            f"Each row is one sample, so its replicates of {self.response.heading} are averaged."
        )
        return replace(
            part,
            response=replace(part.response, values=means),
            summary=self.summary,
            notes=(*self.notes, Note("replicates_averaged", message)),
            groups=self.groups and self.groups.take(firsts, gone),
            replicates=None,
        )

    def by_group(self) -> dict[str, "Dataset"]:
        """Return each group's data in order of first appearance, or nothing if there are none."""
        if self.groups is None:
            return {}
        named = zip(self.groups.names, self.groups.members(), strict=True)
        return {name: self.take(*members) for name, members in named}
