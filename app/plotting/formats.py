"""Turn a picture into SVG, PNG, PDF or an animated GIF."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_pdf import PdfFile, RendererPdf
from PIL import Image

from .drawing.canvas import Canvas
from .drawing.lettering import spoken
from .drawing.rendered import RenderedCanvas
from .drawing.sizes import Size
from .drawing.solid import LaidOutSurfaceChart
from .drawing.svg import SvgCanvas
from .picture import Drawing, DrawnAxis, Picture, Sheet

_PRINT_DPI = 300
_PIXELS_IN_UNIT = 1.25
_FRAMES, _FRAME_MILLISECONDS = 48, 140

# matplotlib's fonts and caches are not safe to share between threads.
_LOCK = threading.Lock()
# Journals ask for TrueType. matplotlib sizes a PDF's font subsets by the PostScript setting.
_PDF_SETTINGS = {"pdf.fonttype": 42, "ps.fonttype": 42, "pdf.use14corefonts": False}


@contextmanager
def _drawing(settings: Mapping[Any, Any]) -> Iterator[None]:
    """Apply matplotlib settings while drawing. This is far quicker than `rc_context`."""
    with _LOCK, warnings.catch_warnings(), np.errstate(all="ignore"):
        # These would quote the user's text in the log.
        warnings.filterwarnings("ignore", "Glyph .* missing|AutoDateLocator was unable")
        theirs = {name: matplotlib.rcParams[name] for name in settings}
        matplotlib.rcParams.update(settings)
        try:
            yield
        finally:
            matplotlib.rcParams.update(theirs)


def for_page(picture: Picture, size: Size) -> Drawing:
    """Return a picture as SVG, with its description and the places of its points."""
    svg, height, canvas = _as_svg(picture, size, for_page=True)
    points = [
        (round(x / size.width, 4), round(1 - y / height, 4), exclusion, text, is_excluded)
        for x, y, exclusion, text, is_excluded in canvas.targets
    ]
    axes = (DrawnAxis(a / size.width, b / size.width, scale) for a, b, scale in canvas.x_axes)
    width, height = (round(_PIXELS_IN_UNIT * length) for length in (size.width, height))
    return Drawing(svg, width, height, spoken(picture.description), points, next(axes, None))


def _as_svg(picture: Picture, size: Size, *, for_page: bool) -> tuple[bytes, int, Canvas]:
    with _drawing({}):
        sheet = Sheet(picture, size)
        canvas = SvgCanvas(size, sheet.height, for_page=for_page)
        sheet.paint(canvas)
        return canvas.finished(), sheet.height, canvas


def _svg(picture: Picture, size: Size) -> bytes:
    return _as_svg(picture, size, for_page=False)[0]


def _pdf(picture: Picture, size: Size) -> bytes:
    content = io.BytesIO()
    with _drawing(_PDF_SETTINGS):
        sheet = Sheet(picture, size)
        width, height = (length * size.zoom / 72 for length in (size.width, sheet.height))
        file = PdfFile(content, metadata={"CreationDate": None})
        file.newPage(width, height)
        renderer = RendererPdf(file, _PRINT_DPI, height, width)
        sheet.paint(RenderedCanvas(renderer, size.zoom))
        renderer.finalize()
        file.finalize()
        file.close()
    return content.getvalue()


def _png(picture: Picture, size: Size) -> bytes:
    with _drawing({}):
        image = _raster(Sheet(picture, size), _PRINT_DPI)
    content = io.BytesIO()
    image.save(content, "PNG", compress_level=1, dpi=(_PRINT_DPI, _PRINT_DPI))
    return content.getvalue()


def _gif(picture: Picture, size: Size) -> bytes:
    """Return an animation of a surface as it turns."""
    frames = []
    with _drawing({}):
        sheet = Sheet(replace(picture, parts=picture.parts[:1]), replace(size, zoom=1))
        (solid,) = sheet.parts
        assert isinstance(solid, LaidOutSurfaceChart)
        for _ in range(_FRAMES):
            frames.append(_raster(sheet, 72 * _PIXELS_IN_UNIT, for_page=True))
            solid.cube.azimuth += 360 / _FRAMES
    # One palette for all frames keeps the colours from flickering.
    palette = frames[0].quantize(64, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    content = io.BytesIO()
    options = {"duration": _FRAME_MILLISECONDS, "loop": 0, "optimize": False}
    first.save(content, "GIF", save_all=True, append_images=rest, **options)
    return content.getvalue()


def _raster(sheet: Sheet, dpi: float, *, for_page: bool = False) -> Image.Image:
    zoom = sheet.size.zoom
    width, height = (round(length * zoom * dpi / 72) for length in (sheet.size.width, sheet.height))
    renderer = RendererAgg(width, height, dpi)
    sheet.paint(RenderedCanvas(renderer, zoom, for_page=for_page))
    # Where the renderer drew nothing it is white, so its transparency can be dropped.
    return Image.frombytes("RGB", (width, height), renderer.buffer_rgba(), "raw", "RGBX")


WRITERS: dict[str, Callable[[Picture, Size], bytes]] = {
    "svg": _svg,
    "png": _png,
    "pdf": _pdf,
    "gif": _gif,
}
