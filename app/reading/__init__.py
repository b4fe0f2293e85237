"""Lists, tables and files, as people type and save them, to columns of numbers.

`open_table` and `table_of_lists` give a `Table`, which `read_table` turns into a `Dataset`. The
other `read_` functions read further entries by the same rules as those data.
"""

from ..limits import Limits
from .choices import TIME_UNITS, Choices, DateOrder, DecimalMark, FurtherRole, Layout, TimeUnit, YAs
from .dataset import Column, Dataset, Labels
from .entries import level_index, read_number, read_points, read_values
from .exclusions import excluded_observations
from .layout.skipped import Skipped
from .preview import Preview, PreviewColumn, preview
from .reader import read_table
from .roles.assignment import CATEGORY_MARK, GROUP_MARK, Roles, assign_roles
from .sources.lists import table_of_lists
from .sources.opening import ENCODINGS, TableSource, open_table, sheet_names
from .sources.workbooks import Workbook, is_workbook
from .table import Block, Table
from .unknowns import (
    NO_COLUMN,
    UnknownRoles,
    Unknowns,
    open_unknowns,
    read_readings,
    read_unknowns,
    unknown_roles,
    unknowns_of,
)
from .values.arrays import Entry, is_given
from .values.words import REPLICATE_WORD

__all__ = [
    "CATEGORY_MARK",
    "ENCODINGS",
    "GROUP_MARK",
    "NO_COLUMN",
    "REPLICATE_WORD",
    "TIME_UNITS",
    "Block",
    "Choices",
    "Column",
    "Dataset",
    "DateOrder",
    "DecimalMark",
    "Entry",
    "FurtherRole",
    "Labels",
    "Layout",
    "Limits",
    "Preview",
    "PreviewColumn",
    "Roles",
    "Skipped",
    "Table",
    "TableSource",
    "TimeUnit",
    "UnknownRoles",
    "Unknowns",
    "Workbook",
    "YAs",
    "assign_roles",
    "excluded_observations",
    "is_given",
    "is_workbook",
    "level_index",
    "open_table",
    "open_unknowns",
    "preview",
    "read_number",
    "read_points",
    "read_readings",
    "read_table",
    "read_unknowns",
    "read_values",
    "sheet_names",
    "table_of_lists",
    "unknown_roles",
    "unknowns_of",
]
