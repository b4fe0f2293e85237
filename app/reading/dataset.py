"""What the reader is asked for, and what it hands on."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from ..arrays import Floats, Integers
from ..messages import Note

DecimalMark = Literal["auto", "point", "comma"]
DateOrder = Literal["auto", "day-first", "month-first"]


@dataclass(frozen=True)
class Limits:
    rows: int = 2_000_000
    predictors: int = 100
    workbook_bytes: int = 256 * 2**20
    """Unpacked."""
    workbook_cells: int = 6_000_000


@dataclass(frozen=True)
class Choices:
    """The user's say in how the data are read."""

    predictor_fields: tuple[str, ...] | None = ("x",)
    """None takes as many as are given, named x1, x2, …"""
    size: int | None = None
    x_columns: tuple[str, ...] = ()
    y_columns: tuple[str, ...] = ()
    x_error_column: str = ""
    y_error_column: str = ""
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    exclude: str = ""


@dataclass(frozen=True)
class Column:
    field: str
    """Its role: x, x1, x2, …, y, x_error or y_error."""
    heading: str
    """Empty where the data gave none."""
    values: Floats
    """In the rows used."""
    excluded_values: Floats
    """In the excluded rows; NaN where the cell is no number."""
    date_origin: datetime | None = None
    """For dates and times, the moment from which the values count days."""
    is_time_of_day: bool = False
    """Times with no date, for which only the origin's time means anything."""
    positions: tuple[int, ...] = ()
    """The table columns that it came from, from 1; several for replicates."""
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    """How the data were written, where they showed it, so that later entries are read alike."""


@dataclass(frozen=True)
class Dataset:
    predictors: tuple[Column, ...]
    response: Column
    x_error: Column | None
    y_error: Column | None
    rows: Integers
    """The data row of each value used, from 1. Replicates share theirs."""
    excluded_rows: Integers
    rows_given: int
    summary: str
    """Such as "116 of 153 rows used; 37 have no Ozone." """
    notes: tuple[Note, ...] = ()

    @property
    def error_columns(self) -> list[Column]:
        return [column for column in (self.x_error, self.y_error) if column]
