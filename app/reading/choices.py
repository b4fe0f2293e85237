"""What the reader is asked for."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

DecimalMark = Literal["auto", "point", "comma"]
DateOrder = Literal["auto", "day-first", "month-first", "year-first"]
Layout = Literal["auto", "columns", "rows"]
TimeUnit = Literal["days", "seconds", "minutes", "hours", "years"]
YAs = Literal["replicates", "groups", "x2"]

GROUP = "group"
EXTRA = "extra:"
"""This starts the role of a column that computed terms need, and the column's name follows."""
ERROR_FIELDS = ("x_error", "y_error")
TIME_UNITS: dict[TimeUnit, timedelta] = {
    "days": timedelta(days=1),
    "seconds": timedelta(seconds=1),
    "minutes": timedelta(minutes=1),
    "hours": timedelta(hours=1),
    "years": timedelta(days=365.25),
}


def is_predictor(role: str) -> bool:
    """Return whether a role is x, x1, x2 or the like."""
    return role.rstrip("0123456789") == "x"


def numbered(count: int) -> tuple[str, ...]:
    """Return the fields of so many predictors: x1, x2, …"""
    return tuple(f"x{number}" for number in range(1, count + 1))


@dataclass(frozen=True)
class FurtherRole:
    """A column that a calculator takes beside x and y, such as the trials or the subjects."""

    name: str
    """A list of this name gives it, or else the field NAME_column."""
    column: str = ""
    is_label: bool = False


@dataclass(frozen=True)
class Choices:
    """The user's say in how the data are read, and what the calculator can take."""

    predictor_fields: tuple[str, ...] | None = ("x",)
    """The predictors' fields, or None to take as many as are given, named x1, x2, …"""
    size: int | None = None
    encoding: str = ""
    sheet: str = ""
    block: int | None = None
    """The number of the table to read, from 1, where a source has several."""
    layout: Layout = "auto"
    x_columns: tuple[str, ...] = ()
    y_columns: tuple[str, ...] = ()
    x_error_column: str = ""
    y_error_column: str = ""
    group_column: str = ""
    y_as: YAs = "replicates"
    categorical: tuple[str, ...] = ()
    extra_columns: tuple[str, ...] = ()
    """The columns that computed terms need."""
    unknown_name_column: str = ""
    unknown_columns: tuple[str, ...] = ()
    dilution_column: str = ""
    """These three choose columns of the table of unknowns."""
    further_roles: tuple[FurtherRole, ...] = ()
    decimal: DecimalMark = "auto"
    date_order: DateOrder = "auto"
    time_unit: TimeUnit = "days"
    missing: str = ""
    """Codes that mean no value; "none" says that there are none."""
    exclude: str = ""
    row_labels: frozenset[str] = frozenset()
    """Words that may stand among the values of x, as a blank's label does, in lower case."""
    allows_categories: bool = False
    """A chosen predictor that holds text is then a category, and otherwise an error."""
    allows_groups: bool = True
    allows_labels_as_y: bool = False
    """A y that holds text, such as yes and no, is then read as a category."""
    error_fields: tuple[str, ...] = ERROR_FIELDS
    """The error bars that the calculator takes. Others that the data bring get a note."""

    @property
    def columns_aside(self) -> dict[str, str]:
        """Return the columns chosen for roles other than x and y, by role."""
        names = {
            "x_error": self.x_error_column,
            "y_error": self.y_error_column,
            GROUP: self.group_column,
        }
        names |= {role.name: role.column for role in self.further_roles}
        return {role: name for role, name in names.items() if name.strip()}

    @property
    def named_columns(self) -> list[str]:
        """Return every name that must mean a column."""
        names = (*self.x_columns, *self.y_columns, *self.categorical, *self.extra_columns)
        return [name.strip() for name in (*names, *self.columns_aside.values()) if name.strip()]

    @property
    def label_roles(self) -> list[str]:
        """Return the roles whose cells are names, even if they are numbers."""
        return [GROUP, *(role.name for role in self.further_roles if role.is_label)]
