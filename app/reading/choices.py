"""What the reader is asked for."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

DecimalMark = Literal["auto", "point", "comma"]
DateOrder = Literal["auto", "day-first", "month-first"]
Layout = Literal["auto", "columns", "rows"]
TimeUnit = Literal["days", "seconds", "minutes", "hours", "years"]
YAs = Literal["replicates", "groups"]

ERROR_FIELDS = ("x_error", "y_error")
TIME_UNITS: dict[TimeUnit, timedelta] = {
    "days": timedelta(days=1),
    "seconds": timedelta(seconds=1),
    "minutes": timedelta(minutes=1),
    "hours": timedelta(hours=1),
    "years": timedelta(days=365.25),
}


@dataclass(frozen=True)
class Choices:
    """The user's say in how the data are read, and what the calculator can take."""

    predictor_fields: tuple[str, ...] | None = ("x",)
    """None takes as many as are given, named x1, x2, …"""
    size: int | None = None
    sheet: str = ""
    block: int | None = None
    """Which of a source's tables, from 1."""
    layout: Layout = "auto"
    x_columns: tuple[str, ...] = ()
    y_columns: tuple[str, ...] = ()
    x_error_column: str = ""
    y_error_column: str = ""
    group_column: str = ""
    y_as: YAs = "replicates"
    categorical: tuple[str, ...] = ()
    extra_columns: tuple[str, ...] = ()
    """Those that computed terms need."""
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    time_unit: TimeUnit = "days"
    missing: str = ""
    """Codes that mean no value; "none" says that there are none."""
    exclude: str = ""
    allows_categories: bool = False
    """A chosen predictor that holds text is then a category, and otherwise an error."""
    allows_groups: bool = True
    error_fields: tuple[str, ...] = ERROR_FIELDS
    """The error bars that the calculator takes. Others that the data bring get a note."""

    @property
    def named_columns(self) -> list[str]:
        names = (
            *self.x_columns,
            *self.y_columns,
            self.x_error_column,
            self.y_error_column,
            self.group_column,
            *self.categorical,
            *self.extra_columns,
        )
        return [name.strip() for name in names if name.strip()]
