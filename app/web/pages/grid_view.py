"""A table's first rows, with each column's role above it. Only a few columns are ever shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...reading import Table
from ..forms.roles import Roles

_COLUMNS_SHOWN = 12
_USED_COLUMNS_SHOWN = 6


@dataclass(frozen=True)
class GridColumn:
    index: int
    label: str
    role: str


@dataclass(frozen=True)
class GridView:
    columns: Sequence[GridColumn]
    offered: Mapping[str, str]
    rows: Sequence[object]
    width: int
    start: int
    """The first of the run of columns that is shown, from 1. Those in use are shown as well."""
    wanted: str
    is_found: bool

    @property
    def is_wide(self) -> bool:
        return self.width > _COLUMNS_SHOWN

    @property
    def earlier(self) -> int | None:
        return max(1, self.start - _COLUMNS_SHOWN) if self.start > 1 else None

    @property
    def later(self) -> int | None:
        return self.start + _COLUMNS_SHOWN if self.start + _COLUMNS_SHOWN <= self.width else None


def grid_view(table: Table, roles: Roles, offered: Mapping[str, str], wanted: str) -> GridView:
    """`wanted` names the column to start from."""
    width = len(table.headings)
    found = table.names.matches(wanted) if wanted.strip() and width > _COLUMNS_SHOWN else [0]
    first = found[0] if found else 0
    by_weight = sorted(roles, key=lambda index: (roles[index] != "y", roles[index] == "replicate"))
    used = [index for index in by_weight[:_USED_COLUMNS_SHOWN] if index < width]
    indexes = sorted({*range(first, min(first + _COLUMNS_SHOWN, width)), *used})
    columns = [GridColumn(i, table.names.label(i), roles.get(i, "")) for i in indexes]
    return GridView(columns, offered, [], width, first + 1, wanted, bool(found))
