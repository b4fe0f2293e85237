"""Drawing in points, from the bottom left, on any of matplotlib's renderers.

matplotlib's Axes spends over 10 ms on the artists of even a prepared plot, which is more than the
rest of a request. Marks sent straight to the renderer take a fifth of that.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, IdentityTransform
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from ..arrays import Floats
from .lettering import LINE_SPACING, font, text_width

Alignment = Literal["left", "center", "right"]

INK, MUTED, FRAME, GRID, PAPER = "#1f2933", "#52606d", "#9aa5b1", "#e9edf1", "#ffffff"


@dataclass(frozen=True)
class Pen:
    colour: str
    width: float = 1.0
    dashes: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Box:
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Canvas:
    def __init__(self, renderer: RendererBase, *, for_page: bool) -> None:
        self.for_page = for_page
        self.clip: Box | None = None
        self._renderer = renderer
        self._zoom = float(np.asarray(renderer.points_to_pixels(1.0)))
        self._to_pixels = Affine2D().scale(self._zoom)
        self._anchor = Text(rotation_mode="anchor", transform=IdentityTransform())

    def line(self, x: ArrayLike, y: ArrayLike, pen: Pen) -> None:
        """NaN leaves a gap."""
        self._renderer.draw_path(self._context(pen), Path(_vertices(x, y)), self._to_pixels)

    def strokes(self, x: ArrayLike, y: ArrayLike, pen: Pen, *, is_round: bool = False) -> None:
        """Many lines at once, one for each row."""
        context = self._context(pen)
        context.set_capstyle("round" if is_round else "butt")
        self._renderer.draw_path(context, _compound(x, y), self._to_pixels)

    def fill(self, x: ArrayLike, y: ArrayLike, colour: str) -> None:
        """One polygon for each row."""
        context = self._context(Pen(colour, 0))
        self._renderer.draw_path(context, _compound(x, y), self._to_pixels, _rgba(colour))

    def markers(
        self, x: ArrayLike, y: ArrayLike, radius: float, face: str, edge: Pen, shape: Path
    ) -> None:
        self._renderer.draw_markers(
            self._context(edge),
            shape,
            Affine2D().scale(radius * self._zoom),
            Path(_vertices(x, y)),
            self._to_pixels,
            _rgba(face),
        )

    def image(self, pixels: NDArray[np.uint8], box: Box) -> None:
        """RGBA, with the bottom row first."""
        left, bottom, width, height = (
            self._zoom * length for length in (box.left, box.bottom, box.width, box.height)
        )
        context = self._renderer.new_gc()
        if self._renderer.option_scale_image():
            stretch = Affine2D().scale(width, height)
            self._renderer.draw_image(context, left, bottom, pixels, stretch)
        else:
            size = round(width), round(height)
            resized = Image.fromarray(pixels).resize(size, Image.Resampling.NEAREST)
            self._renderer.draw_image(context, left, bottom, np.array(resized))

    def text(
        self,
        x: float,
        y: float,
        lines: Sequence[str],
        size: float,
        align: Alignment = "center",
        colour: str = INK,
        angle: float = 0,
    ) -> None:
        """A block of lines whose middle is level with (x, y)."""
        renderer, context = self._renderer, self._renderer.new_gc()
        context.set_foreground(_rgba(colour), isRGBA=True)
        face = font(size, for_browser=isinstance(renderer, RendererSVG))
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        self._anchor.set_horizontalalignment(align)
        for number, line in enumerate(lines):
            drop = size * (0.35 + LINE_SPACING * (number - (len(lines) - 1) / 2))
            back = text_width(line, size) * {"left": 0, "center": 0.5, "right": 1}[align]
            anchor_x, anchor_y = x + drop * sine, y - drop * cosine
            start_x = self._zoom * (anchor_x - back * cosine)
            start_y = self._zoom * (anchor_y - back * sine)
            if renderer.flipy():
                start_y = renderer.get_canvas_width_height()[1] - start_y
            # An SVG keeps the anchor, so that the text stays aligned in a browser's own font.
            self._anchor.set_position((anchor_x, anchor_y))
            renderer.draw_text(context, start_x, start_y, line, face, angle, mtext=self._anchor)

    def _context(self, pen: Pen) -> GraphicsContextBase:
        context = self._renderer.new_gc()
        context.set_foreground(_rgba(pen.colour), isRGBA=True)
        context.set_linewidth(pen.width)
        if pen.dashes:
            context.set_dashes(0, pen.dashes)
        if box := self.clip:
            corners = np.array([[box.left, box.bottom], [box.right, box.top]])
            context.set_clip_rectangle(Bbox(corners * self._zoom))
        return context


@cache
def _rgba(colour: str) -> tuple[float, float, float, float]:
    return to_rgba(colour)


def _vertices(x: ArrayLike, y: ArrayLike) -> Floats:
    vertices = np.empty((*np.broadcast(x, y).shape, 2))
    vertices[..., 0], vertices[..., 1] = x, y
    return vertices.round(2)


def _compound(x: ArrayLike, y: ArrayLike) -> Path:
    vertices = _vertices(x, y)
    codes = np.full(vertices.shape[:-1], Path.LINETO)
    codes[..., 0] = Path.MOVETO
    return Path(vertices.reshape(-1, 2), codes.ravel())
