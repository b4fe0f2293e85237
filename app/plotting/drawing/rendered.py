"""Send a canvas to one of matplotlib's renderers, for PNG, PDF and GIF."""

import math

import matplotlib.text
import numpy as np
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, Bbox
from PIL import Image

from .canvas import Bitmap, Box, Canvas, Shape, Text
from .lettering import SCRIPT_SIZE, font, runs, text_width
from .styles import Pen

# Letters are measured one by one, and one ligature would make a PDF embed its font twice.
_LETTER_BY_LETTER = matplotlib.text.Text(fontfeatures=["-kern", "-liga"])
_SHARE_BEFORE = {"left": 0, "center": 0.5, "right": 1}


class Rendering:
    """A canvas on its way to a renderer, which counts pixels from the bottom left."""

    def __init__(self, canvas: Canvas, renderer: RendererBase) -> None:
        self._canvas, self._renderer, self._zoom = canvas, renderer, canvas.size.zoom
        self._pixels = pixels = float(np.asarray(renderer.points_to_pixels(self._zoom)))
        self._to_pixels = Affine2D.from_values(pixels, 0, 0, -pixels, 0, pixels * canvas.height)

    def draw(self) -> None:
        for group in self._canvas.groups:
            clip = self._in_pixels(group.clip) if group.clip else None
            for item in group.items:
                context = self._renderer.new_gc()
                if isinstance(item, Text):
                    self._text(context, item)
                    continue
                context.set_clip_rectangle(clip)
                if isinstance(item, Shape):
                    self._shape(context, item)
                else:
                    self._bitmap(context, item)

    def _in_pixels(self, box: Box) -> Bbox:
        return Bbox(self._to_pixels.transform([(box.left, box.bottom), (box.right, box.top)]))

    def _shape(self, context: GraphicsContextBase, shape: Shape) -> None:
        pen = shape.pen or Pen(shape.fill, 0)
        context.set_foreground(to_rgba(pen.colour), isRGBA=True)
        context.set_linewidth(pen.width * self._zoom)
        # Snapped to a pixel, a dot's two ends would meet, and it would vanish.
        context.set_snap(False)
        if pen.dashes:
            context.set_dashes(0, [length * self._zoom for length in pen.dashes])
        if shape.has_round_ends:
            context.set_capstyle("round")
        codes = np.full(shape.vertices.shape[:-1], Path.LINETO)
        codes[..., 0] = Path.MOVETO
        path = Path(shape.vertices.reshape(-1, 2).round(2), codes.ravel())
        path.should_simplify = False
        fill = to_rgba(shape.fill) if shape.fill else None
        self._renderer.draw_path(context, path, self._to_pixels, fill)

    def _bitmap(self, context: GraphicsContextBase, bitmap: Bitmap) -> None:
        left, bottom, width, height = self._in_pixels(bitmap.box).bounds
        image = bitmap.image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        if self._renderer.option_scale_image():
            stretch = Affine2D().scale(width, height)
            self._renderer.draw_image(context, left, bottom, np.array(image), stretch)
        else:
            resized = image.resize((round(width), round(height)), Image.Resampling.NEAREST)
            self._renderer.draw_image(context, left, bottom, np.array(resized))

    def _text(self, context: GraphicsContextBase, text: Text) -> None:
        renderer = self._renderer
        context.set_foreground(to_rgba(text.colour), isRGBA=True)
        cosine, sine = math.cos(math.radians(text.angle)), math.sin(math.radians(text.angle))
        parts = [(run, up, text.size * (SCRIPT_SIZE if up else 1)) for run, up in runs(text.line)]
        along = -sum(text_width(run, size) for run, _, size in parts) * _SHARE_BEFORE[text.align]
        for run, rise, size in parts:
            up = rise * text.size - text.drop
            x = self._pixels * (text.x + along * cosine - up * sine)
            y = self._pixels * (self._canvas.height - text.y + along * sine + up * cosine)
            if renderer.flipy():
                y = renderer.get_canvas_width_height()[1] - y
            face = font(size * self._zoom)
            renderer.draw_text(context, x, y, run, face, text.angle, mtext=_LETTER_BY_LETTER)
            along += text_width(run, size)
