"""How much input is accepted. It imports nothing, so that a server can read it without numpy."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    rows: int = 2_000_000
    predictors: int = 100
    """Also the levels of a category."""
    workbook_bytes: int = 256 * 2**20
    """Unpacked."""
    workbook_cells: int = 6_000_000
    groups: int = 2000
