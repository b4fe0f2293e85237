"""A canvas on one of matplotlib's renderers, for PNG, PDF and GIF."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike
from PIL import Image

from .canvas import INK, Alignment, Box, Canvas, Pen, baselines, vertices
from .lettering import SCRIPT_SIZE, font, runs, text_width

# Letters are measured one by one, and one ligature would make a PDF embed its font twice.
_LETTER_BY_LETTER = Text(fontfeatures=["-kern", "-liga"])


class RenderedCanvas(Canvas):
    def __init__(self, renderer: RendererBase, zoom: float, *, for_page: bool = False) -> None:
        super().__init__(zoom, for_page=for_page)
        self._renderer = renderer
        self._pixels = float(np.asarray(renderer.points_to_pixels(zoom)))
        self._to_pixels = Affine2D.from_values(self._pixels, 0, 0, self._pixels, 0, 0)
        self._clip: Bbox | None = None

    def clip_to(self, box: Box | None) -> None:
        self._clip = None if box is None else Bbox(np.reshape(box, (2, 2)) * self._pixels)

    def strokes(self, x: ArrayLike, y: ArrayLike, pen: Pen, *, is_round: bool = False) -> None:
        context = self._context(pen)
        if is_round:
            context.set_capstyle("round")
        self._renderer.draw_path(context, _path(x, y), self._to_pixels)

    def fill(self, x: ArrayLike, y: ArrayLike, colour: str, edge: Pen | None = None) -> None:
        context = self._context(edge or Pen(colour, 0))
        self._renderer.draw_path(context, _path(x, y), self._to_pixels, _rgba(colour))

    def image(self, image: Image.Image, box: Box) -> None:
        left, bottom, width, height = (
            self._pixels * length for length in (box.left, box.bottom, box.width, box.height)
        )
        context = self._renderer.new_gc()
        context.set_clip_rectangle(self._clip)
        image = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        if self._renderer.option_scale_image():
            stretch = Affine2D().scale(width, height)
            self._renderer.draw_image(context, left, bottom, np.array(image), stretch)
        else:
            resized = image.resize((round(width), round(height)), Image.Resampling.NEAREST)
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
        renderer, context = self._renderer, self._renderer.new_gc()
        context.set_foreground(_rgba(colour), isRGBA=True)
        cosine, sine = math.cos(math.radians(angle)), math.sin(math.radians(angle))
        for line, drop in zip(lines, baselines(len(lines), size), strict=True):
            parts = [(run, rise, size * (SCRIPT_SIZE if rise else 1)) for run, rise in runs(line)]
            widths = [text_width(run, own_size) for run, _, own_size in parts]
            along = -sum(widths) * {"left": 0, "center": 0.5, "right": 1}[align]
            for (run, rise, own_size), width in zip(parts, widths, strict=True):
                up = rise * size - drop
                start_x = self._pixels * (x + along * cosine - up * sine)
                start_y = self._pixels * (y + along * sine + up * cosine)
                if renderer.flipy():
                    start_y = renderer.get_canvas_width_height()[1] - start_y
                face = font(own_size * self._zoom)
                renderer.draw_text(
                    context, start_x, start_y, run, face, angle, mtext=_LETTER_BY_LETTER
                )
                along += width

    def _context(self, pen: Pen) -> GraphicsContextBase:
        context = self._renderer.new_gc()
        context.set_foreground(_rgba(pen.colour), isRGBA=True)
        # Snapped to a pixel, a dot's two ends would meet, and it would vanish.
        context.set_snap(False)
        context.set_linewidth(pen.width * self._zoom)
        context.set_clip_rectangle(self._clip)
        if pen.dashes:
            context.set_dashes(0, [length * self._zoom for length in pen.dashes])
        return context


@cache
def _rgba(colour: str) -> tuple[float, float, float, float]:
    return to_rgba(colour)


def _path(x: ArrayLike, y: ArrayLike) -> Path:
    pairs = vertices(x, y)
    codes = np.full(pairs.shape[:-1], Path.LINETO)
    codes[..., 0] = Path.MOVETO
    path = Path(pairs.reshape(-1, 2).round(2), codes.ravel())
    path.should_simplify = False
    return path
