"""A plate as a table of its wells, for the form and for the result."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from ..arrays import Floats
from ..preparing.plates import Plate
from ..preparing.wells import Wells
from ..rounding import to_digits
from .content import Cell, ResultTable

SHADES = 8
"""The style sheet has a class for each, from the lowest reading to the highest."""


class WellLook(NamedTuple):
    """How one well is shown in the picture of a plate."""

    name: str
    labels: tuple[str, ...]
    """Its cell in each grid of the map."""
    shade: int
    is_used: bool
    is_doubtful: bool


@dataclass(frozen=True, kw_only=True)
class PlatePicture(ResultTable):
    """The page shades and labels its cells. Elsewhere it is a table like any other."""

    kind: ClassVar[str] = "plate"
    looks: Sequence[WellLook]


def plate_picture(
    title: str, plate: Plate, readings: Floats, cells: Sequence[Cell] | None, wells: Wells | None
) -> PlatePicture:
    """Return the plate shaded by its readings, which it also shows unless other `cells` are given.

    `wells` tells which are excluded or disagree, once the plate has been fitted.
    """
    if cells is None:
        cells = ["" if np.isnan(value) else to_digits(value, 15) for value in readings.tolist()]
    known = readings[np.isfinite(readings)]
    low, span = (known.min(), np.ptp(known) or 1) if len(known) else (0, 1)
    shades = np.clip(np.nan_to_num(SHADES * (readings - low) / span), 0, SHADES - 1).astype(int)
    is_used = wells.is_used if wells else plate.is_labelled
    doubtful = {well for each in wells.disagreeing for well in each} if wells else set()
    looks = [
        WellLook(name, labels, int(shades[index]), bool(is_used[index]), index in doubtful)
        for index, (name, labels) in enumerate(
            zip(plate.wells, plate.labels or [()] * len(cells), strict=True)
        )
    ]
    width = len(plate.columns)
    rows = [[name, *cells[i * width : (i + 1) * width]] for i, name in enumerate(plate.rows)]
    return PlatePicture(title, ["", *map(str, plate.columns)], rows, looks=looks)
