"""The things that a chart shows: points, lines, bands and bars."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from matplotlib.path import Path

from ..arrays import Floats, Integers, Mask, blocks
from .canvas import INK, PAPER, Box, Canvas, Pen

# Okabe and Ito's colours, which colour-blind readers can tell apart; the dashes survive greyscale.
BLUE, VERMILION, GREEN = "#0072b2", "#d55e00", "#009e73"
PENS = (
    Pen(BLUE, 2),
    Pen(VERMILION, 1.5, (6, 3)),
    Pen(GREEN, 1.5, (1.5, 2.5)),
    Pen("#cc79a7", 1.5, (7, 2.5, 1.5, 2.5)),
    Pen("#e69f00", 1.5, (3, 3)),
    Pen("#56b4e9", 1.5, (11, 3)),
)
DATA = Pen(INK)

_CIRCLE = Path.unit_circle()
_DIAMOND = Path([(0, 1.4), (1.2, 0), (0, -1.4), (-1.2, 0), (0, 1.4)], closed=True)
FEW_POINTS = 200
_MOST_MARKERS = 40
_MOST_DOTS_ON_PAGE, _MOST_DOTS_IN_FILE = 1000, 20_000
_CELL = 2.5
_MOST_LONE_POINTS = 300

Kind = Literal["points", "hollow", "diamonds", "line", "strokes", "area", "room"]


@dataclass(frozen=True)
class Mark:
    """`strokes` and `area` hold one line or polygon in each row; `room` only widens the axes."""

    kind: Kind
    x: Floats
    y: Floats
    pen: Pen = DATA
    label: str = ""
    sets_limits: bool = True


Placing = Callable[[Floats, Floats], tuple[Floats, Floats]]


def draw_mark(canvas: Canvas, mark: Mark, box: Box, place: Placing) -> None:
    most_dots = _MOST_DOTS_ON_PAGE if canvas.for_page else _MOST_DOTS_IN_FILE
    if mark.kind == "points" and len(mark.x) > most_dots:
        _density(canvas, mark, box, place)
    elif mark.x.size and mark.kind != "room":
        # Open intervals run off the edge.
        x, y = (places.clip(-1e5, 1e5) for places in place(mark.x, mark.y))
        draw_placed(canvas, mark, x, y)


def draw_placed(canvas: Canvas, mark: Mark, x: Floats, y: Floats) -> None:
    match mark.kind:
        case "line":
            canvas.line(x, y, mark.pen)
        case "strokes":
            canvas.strokes(x, y, mark.pen)
        case "area":
            canvas.fill(x, y, mark.pen.colour)
        case "hollow":
            stride = 1 + len(x) // (2 * FEW_POINTS)
            canvas.markers(x[::stride], y[::stride], 3.2, PAPER, mark.pen, _CIRCLE)
        case "diamonds":
            canvas.markers(x, y, 3.6, mark.pen.colour, Pen(PAPER, 0.7), _DIAMOND)
        case "points" if len(x) > _MOST_MARKERS:
            _dots(canvas, x, y, mark.pen.colour, 5 if len(x) <= FEW_POINTS else 3.2)
        case "points":
            canvas.markers(x, y, 3.6, mark.pen.colour, Pen(PAPER, 0.7), _CIRCLE)


def _dots(canvas: Canvas, x: Floats, y: Floats, colour: str, width: float = 3.2) -> None:
    """Very short strokes with round ends make one path, where markers make an element each."""
    canvas.strokes(x[:, None] + [0, 0.05], y[:, None], Pen(colour, width), is_round=True)


def _density(canvas: Canvas, mark: Mark, box: Box, place: Placing) -> None:
    """Shade cells by their count, and draw points with no neighbours as full dots."""
    columns, rows = int(box.width / _CELL) + 1, int(box.height / _CELL) + 1
    cells = np.empty(len(mark.x), np.intp)
    for block in blocks(len(cells), 1 << 15):
        x, y = place(mark.x[block], mark.y[block])
        found = np.floor((y - box.bottom) / _CELL) * columns + (x - box.left) / _CELL
        cells[block] = np.where((found >= 0) & (found < rows * columns), found, rows * columns)
    counts = np.bincount(cells, minlength=rows * columns + 1)[:-1].reshape(rows, columns)

    # Few shades keep the image small.
    shades = np.rint(7 * np.log(counts.clip(1)) / np.log(max(2, counts.max())))
    pixels = np.empty((rows, columns, 4), np.uint8)
    pixels[..., :3] = list(bytes.fromhex(mark.pen.colour[1:7]))
    pixels[..., 3] = np.where(counts > 0, 65 + 15 * shades, 0)
    right, top = box.left + columns * _CELL, box.bottom + rows * _CELL
    canvas.image(pixels, Box(box.left, box.bottom, right, top))

    cell_rows, cell_columns = np.nonzero(counts)
    company = _neighbours(counts > 0)[cell_rows, cell_columns]
    lone = np.argsort(company, kind="stable")[:_MOST_LONE_POINTS]
    lone = lone[company[lone] <= 5]
    x, y = (cell_columns[lone] + 0.5) * _CELL, (cell_rows[lone] + 0.5) * _CELL
    _dots(canvas, box.left + x, box.bottom + y, mark.pen.colour)


def _neighbours(is_filled: Mask, reach: int = 4) -> Integers:
    """How many cells are filled in the square around each."""
    side = 2 * reach + 1
    sums = np.pad(is_filled, (reach + 1, reach)).cumsum(axis=0).cumsum(axis=1)
    strips = sums[side:] - sums[:-side]
    return np.asarray(strips[:, side:] - strips[:, :-side])
