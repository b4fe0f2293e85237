"""Turn a picture into SVG, PNG, PDF or an animated GIF, in one of a few sizes."""

import base64
import html
import io
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_pdf import PdfFile, RendererPdf
from PIL import Image

from .drawing.canvas import Canvas, DrawnAxis, Picture, Size
from .drawing.lettering import spoken
from .drawing.rendered import Rendering
from .drawing.surface import SurfaceChart
from .drawing.svg import as_svg

_POINTS_IN_MILLIMETRE = 72 / 25.4
PRINTED = {
    "page": Size(560, 270, zoom=170 * _POINTS_IN_MILLIMETRE / 560),
    "column": Size(340, 200, zoom=85 * _POINTS_IN_MILLIMETRE / 340),
    "slide": Size(560, 175, zoom=960 / 560),
}
_NARROW = Size(340, 220)
_LEGIBLE_ON_A_PHONE = 18
"""A wide figure is laid out for lettering of this size, which shrinks on a larger screen."""
_PRINT_DPI, _PIXELS_IN_UNIT = 300, 1.25
"""Journals ask for the first. The second is the size of the layout's unit in CSS pixels."""
_FRAMES, _FRAME_MILLISECONDS = 48, 140
"""A surface turns once in about seven seconds."""

# matplotlib's fonts and caches are not safe to share between threads.
_LOCK = threading.Lock()
# Journals ask for TrueType. matplotlib sizes a PDF's font subsets by the PostScript setting.
_PDF_SETTINGS: dict[Any, Any] = {"pdf.fonttype": 42, "ps.fonttype": 42, "pdf.use14corefonts": False}


class Drawing(NamedTuple):
    """A picture for a page. Its lengths are in CSS pixels."""

    svg: bytes
    width: int
    height: int
    description: str
    points: Sequence[tuple[float, float, str, str, bool]]
    """Each point has its place as shares of the width and height, its value for `exclude`, its
    description, and whether it is excluded."""
    x_axis: DrawnAxis | None

    def as_html(self) -> str:
        """Return an image element that holds the drawing, for a notebook."""
        source = f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"
        return f'<img alt="{html.escape(self.description)}" width="{self.width}" src="{source}">'


def on_screen(name: str, *, is_narrow: bool) -> Size:
    """Return the size in which a page shows a figure whose files have the named size."""
    size = PRINTED[name]._replace(zoom=1)
    if size.width <= _NARROW.width:
        return size
    share = size.lettering / _LEGIBLE_ON_A_PHONE
    return _NARROW if is_narrow else size._replace(lettering=_LEGIBLE_ON_A_PHONE, shrinks_to=share)


def for_page(picture: Picture, size: Size) -> Drawing:
    """Return a picture as SVG, with its description and the places of its points."""
    with _using_matplotlib():
        canvas = picture.drawn(size, for_page=True)
        svg = as_svg(canvas)
    points = [
        (round(x / size.width, 4), round(y / canvas.height, 4), exclusion, text, is_excluded)
        for x, y, exclusion, text, is_excluded in canvas.targets
    ]
    width, height = (round(_PIXELS_IN_UNIT * length) for length in (size.width, canvas.height))
    x_axis = next(iter(canvas.x_axes), None)
    return Drawing(svg, width, height, spoken(picture.description), points, x_axis)


@contextmanager
def _using_matplotlib() -> Iterator[None]:
    with _LOCK, warnings.catch_warnings(), np.errstate(all="ignore"):
        # These would quote the user's text in the log.
        warnings.filterwarnings("ignore", "Glyph .* missing|AutoDateLocator was unable")
        yield


def _svg(picture: Picture, size: Size) -> bytes:
    with _using_matplotlib():
        return as_svg(picture.drawn(size))


def _pdf(picture: Picture, size: Size) -> bytes:
    content = io.BytesIO()
    with _using_matplotlib(), matplotlib.rc_context(_PDF_SETTINGS):
        canvas = picture.drawn(size)
        width, height = (length * size.zoom / 72 for length in (size.width, canvas.height))
        file = PdfFile(content, metadata={"CreationDate": None})
        file.newPage(width, height)
        renderer = RendererPdf(file, _PRINT_DPI, height, width)
        Rendering(canvas, renderer).draw()
        renderer.finalize()
        file.finalize()
        file.close()
    return content.getvalue()


def _png(picture: Picture, size: Size) -> bytes:
    with _using_matplotlib():
        image = _raster(picture.drawn(size), _PRINT_DPI)
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=1, dpi=(_PRINT_DPI, _PRINT_DPI))
    return content.getvalue()


def _gif(picture: Picture, size: Size) -> bytes:
    """Return an animation of a surface as it turns."""
    surface, frames = picture.parts[0], []
    assert isinstance(surface, SurfaceChart)
    with _using_matplotlib():
        for _ in range(_FRAMES):
            canvas = replace(picture, parts=[surface]).drawn(size._replace(zoom=1), for_page=True)
            frames.append(_raster(canvas, 72 * _PIXELS_IN_UNIT))
            surface.azimuth += 360 / _FRAMES
    # One palette for all frames keeps the colours from flickering.
    palette = frames[0].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    content = io.BytesIO()
    options = {"duration": _FRAME_MILLISECONDS, "loop": 0, "optimize": False}
    first.save(content, "GIF", save_all=True, append_images=rest, **options)
    return content.getvalue()


def _raster(canvas: Canvas, dpi: float) -> Image.Image:
    size = canvas.size
    width, height = (round(each * size.zoom * dpi / 72) for each in (size.width, canvas.height))
    renderer = RendererAgg(width, height, dpi)
    Rendering(canvas, renderer).draw()
    # Where the renderer drew nothing it is white, so its transparency can be dropped.
    return Image.frombytes("RGB", (width, height), renderer.buffer_rgba(), "raw", "RGBX")


WRITERS: dict[str, Callable[[Picture, Size], bytes]] = {
    "svg": _svg,
    "png": _png,
    "pdf": _pdf,
    "gif": _gif,
}
