"""The cells of a list or a table column, and how to speak of them."""

from dataclasses import dataclass

from ..text import quoted
from .cells import Cells


@dataclass(frozen=True)
class Source:
    cells: Cells
    field: str
    """Where a message about them belongs."""
    heading: str = ""
    position: int | None = None
    """In a table, from 1."""
    is_label: bool = False
    """To be read as names, even if they are numbers."""
    separator: str = ""
    """What stood between the cells, which hints at the decimal mark."""
    may_restart: bool = False
    """The rows come in runs or groups, so a time may go back to its start."""
    is_undated: bool = False
    """The cells belong with numbers that are no dates, so 2011/12 is a year and no month."""
    series: str = ""
    """The group that it belongs to, where y columns are groups and several make one."""

    @property
    def name(self) -> str:
        return self.heading or (f"column {self.position}" if self.position else self.field)

    def place(self, row: int) -> str:
        """Return a cell as a message names it: “1o.5” in row 3 of column “dose”."""
        name = f"column {quoted(self.heading)}" if self.position and self.heading else self.name
        return f"{quoted(self.cells.at(row))} in row {row + 1} of {name}"
