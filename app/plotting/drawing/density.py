"""Points too many to draw, as cells shaded by their count."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...arrays import Floats, Integers, Mask, blocks
from .canvas import Box, Canvas
from .marks import Mark, Marker, draw_placed, markers
from .scales import Scale

MOST_DOTS_ON_PAGE, _MOST_DOTS_IN_FILE = 1000, 20_000
"""With more dots than these, a page would be slow to send and a file slow to open."""
_CELL = 2.5
_SHADES = 7
_OPACITIES = bytes([0, *range(65, 66 + 15 * _SHADES, 15)])
_MOST_LONE_POINTS = 300
_REACH, _MOST_COMPANY = 4, 5
"""A point is isolated if few cells are filled within this many cells of it."""


def draw_mark(
    canvas: Canvas, mark: Mark, box: Box, across: Scale, up: Scale, lettering: float = 0
) -> None:
    most_dots = MOST_DOTS_ON_PAGE if canvas.for_page else _MOST_DOTS_IN_FILE
    if mark.kind == "points" and len(mark.x) > most_dots:
        _shade(canvas, _counts(mark, box, across, up), box, mark.pen.colour)
    elif mark.kind != "room":
        # Open intervals run off the edge.
        x, y = across.place(mark.x, box.left, box.right), up.place(mark.y, box.bottom, box.top)
        x, y = (np.maximum(np.minimum(places, 2e4), -2e4) for places in (x, y))
        draw_placed(canvas, mark, x, y, lettering)


def _counts(mark: Mark, box: Box, across: Scale, up: Scale) -> Integers:
    """Return the number of points in each cell, with the top row first."""
    columns, rows = int(box.width / _CELL), int(box.height / _CELL)
    counts = np.zeros((rows + 2) * (columns + 2), np.int64)
    for block in blocks(len(mark.x), 1 << 16):
        cells = _cells(up.place(mark.y[block], rows + 1, 1), rows)
        cells *= columns + 2
        cells += _cells(across.place(mark.x[block], 1, columns + 1), columns)
        counts += np.bincount(cells, minlength=len(counts))
    return counts.reshape(rows + 2, -1)[1:-1, 1:-1]


def _cells(places: Floats, count: int) -> NDArray[np.int32]:
    cells = places.astype(np.int32)
    return cells.clip(0, count + 1, out=cells)


def _shade(canvas: Canvas, counts: Integers, box: Box, colour: str) -> None:
    """Shade the cells. Isolated points are drawn as full dots too, so that no outlier fades."""
    most = max(2, int(counts.max()))
    shade_of_count = np.zeros(most + 1, np.uint8)
    shade_of_count[1:] = 1.5 + _SHADES * np.log(np.arange(1, most + 1)) / np.log(most)
    shades = shade_of_count[counts]
    image = Image.fromarray(shades)
    image.putpalette(bytes.fromhex(colour[1:7]) * len(_OPACITIES))
    image.info["transparency"] = _OPACITIES
    canvas.image(image, box)

    is_filled = shades > 0
    company = _neighbours(is_filled).ravel()
    lone = np.flatnonzero(is_filled.ravel() & (company <= _MOST_COMPANY))
    if lone.size:
        lone = lone[np.argsort(company[lone], kind="stable")[:_MOST_LONE_POINTS]]
        rows, columns = np.divmod(lone, counts.shape[1])
        x = box.left + (columns + 0.5) * box.width / counts.shape[1]
        y = box.top - (rows + 0.5) * box.height / counts.shape[0]
        markers(canvas, x, y, Marker(radius=1.6), colour)


def _neighbours(is_filled: Mask) -> NDArray[np.uint8]:
    """Return how many cells are filled in the square around each cell."""
    (rows, columns), side = is_filled.shape, 2 * _REACH + 1
    padded = np.zeros((rows + side - 1, columns + side - 1), np.uint8)
    padded[_REACH:-_REACH, _REACH:-_REACH] = is_filled
    strips = np.asarray(sum(padded[shift : shift + rows] for shift in range(side)))
    return np.asarray(sum(strips[:, shift : shift + columns] for shift in range(side)))
