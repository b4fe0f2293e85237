"""Put marks on a canvas, in a panel or in the legend. Too many points become shaded cells."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ...arrays import Floats, Integers, blocks
from .canvas import Bitmap, Box, Canvas
from .lettering import LINE_SPACING, widest, wrapped
from .marks import SIDES, Mark, legend_of
from .scales import Scale
from .styles import PAPER, Marker, Pen

MOST_DOTS_ON_PAGE, _MOST_DOTS_IN_FILE = 1000, 20_000
"""With more dots than these, a page would be slow to send and a file slow to open."""
CAP = 4.2
"""Half the width of an error bar's end, which shows beside the marker however short the bar."""
_FAR = 2e4
"""What is infinite is drawn to this place, far beyond the edge of any panel."""

_CELL, _SHADES = 2.5, 7
"""A shaded cell is about as wide as a small dot, and has one of so many shades."""
_OPACITIES = bytes([0, *range(65, 66 + 15 * _SHADES, 15)])
_REACH, _MOST_COMPANY, _MOST_ISOLATED = 4, 5, 300
"""A point is isolated if few cells are filled within reach. The loneliest of those get dots."""

_SWATCH, _INDENT, _BETWEEN_ENTRIES = 22.0, 27.0, 12.0
"""A legend's entry has a swatch of this width, its text at this indent, and this gap after it."""
_SWATCHES = {
    "line": np.array([[0, _SWATCH], [0, 0]]),
    "area": np.array([[0, _SWATCH, _SWATCH, 0], [5, 5, -5, -5]]),
    "bars": np.array([[[_SWATCH / 2] * 2], [[6, -6]]]),
    "points": np.array([[_SWATCH / 2], [0]]),
}


def _outline(radii: Sequence[float], turn: float = 0) -> Floats:
    angles = np.radians(turn + np.linspace(0, 360, len(radii) + 1))
    return np.asarray(np.array([np.sin(angles), np.cos(angles)]) * [*radii, radii[0]])


# The radii give the shapes about equal weight.
_SHAPES = {
    "o": _outline([1] * 16),
    "s": _outline([1.3] * 4, 45),
    "^": _outline([1.4] * 3),
    "v": _outline([1.4] * 3, 180),
    "X": _outline([1.4, 1.3, 0.55, 1.3] * 4, 45),
    "*": _outline([1.6, 0.68] * 5),
    "P": _outline([1.4, 1.3, 0.55, 1.3] * 4),
    "<": _outline([1.4] * 3, 270),
    "D": _outline([1.4, 1.15] * 2),
    "_": np.array([[-1, 1, 1, -1, -1], [-0.1, -0.1, 0.1, 0.1, -0.1]]),
}


def draw_mark(canvas: Canvas, mark: Mark, box: Box, across: Scale, up: Scale) -> None:
    """Draw a mark in a box that has these scales."""
    if mark.kind == "room" or not mark.x.size:
        return
    most_dots = MOST_DOTS_ON_PAGE if canvas.for_page else _MOST_DOTS_IN_FILE
    if mark.kind == "points" and len(mark.x) > most_dots:
        _shade(canvas, _cell_counts(mark, box, across, up), box, mark.pen.colour)
        return
    x, y = across.place(mark.x, box.left, box.right), up.place(mark.y, box.bottom, box.top)
    x, y = (np.maximum(np.minimum(places, _FAR), -_FAR) for places in (x, y))
    _draw_at(canvas, mark, x, y)
    if mark.tags and canvas.for_page:
        canvas.targets += [
            (left, down, *tags, mark.marker.is_hollow)
            for left, down, tags in zip(x.tolist(), y.tolist(), mark.tags(), strict=False)
            if box.left <= left <= box.right and box.top <= down <= box.bottom
        ]


def draw_legend(canvas: Canvas, marks: Iterable[Mark], left: float, width: float) -> None:
    """Draw the labelled marks in rows above the plot, where they can hide no data."""
    lettering = canvas.size.lettering
    row_height, top = max(16, LINE_SPACING * lettering), canvas.height
    used = text_before = 0.0
    entries = legend_of(marks)
    for label, members in entries.items():
        lines = wrapped(label, lettering, width - _INDENT, most_lines=5)
        length = widest(lines, lettering) if len(lines) < 2 else width
        if not used or used + _INDENT + length > width:
            top, used, text_before = canvas.reserve(row_height * len(lines)), 0.0, 0.0
        start, middle = left + used, top + row_height * len(lines) / 2
        canvas.start_group(slack=text_before)
        for mark in members:
            if (swatch := _SWATCHES.get(mark.kind)) is not None:
                _draw_at(canvas, mark, start + swatch[0], middle + swatch[1])
        canvas.text(start + _INDENT, middle, lines, lettering, "left")
        used += _INDENT + length + _BETWEEN_ENTRIES
        text_before += length
    canvas.start_group()
    canvas.reserve(4 if entries else 0)


def draw_markers(canvas: Canvas, x: Floats, y: Floats, marker: Marker, colour: str) -> None:
    """Draw points at places on the canvas, as one shape. A renderer's own would be one each."""
    x, y = x[:, None], y[:, None]
    across, up = marker.radius * _SHAPES[marker.shape]
    if marker.is_hollow:
        canvas.fill(x + across, y - up, PAPER, Pen(colour))
    elif marker.shape == "o":  # A very short stroke with round ends is a dot.
        canvas.stroke(x + 0.02 * SIDES, y, Pen(colour, 2 * marker.radius), is_round=True)
    else:
        canvas.fill(x + across, y - up, colour)


def _draw_at(canvas: Canvas, mark: Mark, x: Floats, y: Floats) -> None:
    match mark.kind:
        case "line":
            canvas.stroke(x, y, mark.pen)
        case "area":
            canvas.fill(x, y, mark.pen.colour)
        case "points":
            draw_markers(canvas, x, y, mark.marker, mark.pen.colour)
        case "bars":
            x, y = np.broadcast_arrays(x, y)
            is_level = np.nansum(np.abs(x[:, 1] - x[:, 0])) > 0
            caps_x = x.reshape(-1, 1) + SIDES * (0 if is_level else CAP)
            caps_y = y.reshape(-1, 1) - SIDES * (CAP if is_level else 0)
            canvas.stroke(np.concatenate([x, caps_x]), np.concatenate([y, caps_y]), mark.pen)
        case "words":
            for left, down, word in zip(x.tolist(), y.tolist(), mark.words, strict=True):
                canvas.text(left, down, [word], 0.9 * canvas.size.lettering, colour=mark.pen.colour)


def _cell_counts(mark: Mark, box: Box, across: Scale, up: Scale) -> Integers:
    """Return the number of points in each cell, with the top row first."""

    def cells_at(places: Floats, count: int) -> NDArray[np.int32]:
        cells = places.astype(np.int32)
        return cells.clip(0, count + 1, out=cells)

    columns, rows = int(box.width / _CELL), int(box.height / _CELL)
    # A border of cells takes the points that lie outside the box.
    counts = np.zeros((rows + 2) * (columns + 2), np.int64)
    for block in blocks(len(mark.x), 1 << 16):
        cells = cells_at(up.place(mark.y[block], rows + 1, 1), rows)
        cells *= columns + 2
        cells += cells_at(across.place(mark.x[block], 1, columns + 1), columns)
        counts += np.bincount(cells, minlength=len(counts))
    return counts.reshape(rows + 2, -1)[1:-1, 1:-1]


def _shade(canvas: Canvas, counts: Integers, box: Box, colour: str) -> None:
    """Shade the cells. Isolated points are drawn as full dots too, so that no outlier fades."""
    most = max(2, int(counts.max()))
    shade_of_count = np.zeros(most + 1, np.uint8)
    shade_of_count[1:] = 1.5 + _SHADES * np.log(np.arange(1, most + 1)) / np.log(most)
    image = Image.fromarray(shade_of_count[counts])
    image.putpalette(bytes.fromhex(colour[1:7]) * len(_OPACITIES))
    image.info["transparency"] = _OPACITIES
    canvas.add(Bitmap(image, box))

    (rows, columns), shifts, is_filled = counts.shape, range(2 * _REACH + 1), counts > 0
    padded = np.pad(is_filled, _REACH).astype(np.uint8)
    strips = np.asarray(sum(padded[shift : shift + rows] for shift in shifts))
    company = np.ravel(sum(strips[:, shift : shift + columns] for shift in shifts))
    isolated = np.flatnonzero(is_filled.ravel() & (company <= _MOST_COMPANY))
    if isolated.size:
        isolated = isolated[np.argsort(company[isolated], kind="stable")[:_MOST_ISOLATED]]
        x = box.left + (isolated % columns + 0.5) * box.width / columns
        y = box.top + (isolated // columns + 0.5) * box.height / rows
        draw_markers(canvas, x, y, Marker(radius=1.6), colour)
