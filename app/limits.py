"""How much input is accepted. It imports nothing, so that a server can read it without numpy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    """The largest input that is accepted, which bounds the time and memory of one request."""

    rows: int = 2_000_000
    predictors: int = 100
    """This also limits the levels of a category."""
    workbook_bytes: int = 256 * 2**20
    """The size of a workbook once it is unpacked."""
    workbook_cells: int = 6_000_000
    groups: int = 2000
