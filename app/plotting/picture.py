"""Turn charts into SVG, PNG, PDF or an animated GIF."""

import io
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from PIL import Image

from .canvas import PAPER, Canvas
from .chart import Chart
from .lettering import LINE_SPACING, TITLE_SIZE, wrapped
from .solid import LaidOutSurfaceChart, SurfaceChart

WIDE, NARROW = 560, 340
"""In points."""
_PRINT_DPI, _FILM_DPI = 300, 84
_FRAMES, _FRAME_MILLISECONDS = 48, 140

# matplotlib's fonts and caches are not safe to share between threads.
_DRAWING = threading.Lock()
matplotlib.rcParams.update(
    {
        "svg.fonttype": "none",
        "svg.hashsalt": "leastwise",
        "pdf.fonttype": 42,
        "font.sans-serif": ["DejaVu Sans"],
    }
)
# These would quote the user's text in the log.
warnings.filterwarnings("ignore", "Glyph .* missing|AutoDateLocator was unable")


@dataclass(frozen=True)
class Picture:
    parts: Sequence[Chart | SurfaceChart]
    description: str
    title: str = ""
    width: int = WIDE


@dataclass(frozen=True)
class Drawing:
    svg: bytes
    width: int
    height: int
    description: str
    points: Sequence[tuple[float, float, str, str, bool]] = ()


class _Sheet(Artist):
    def __init__(self, picture: Picture, *, for_page: bool) -> None:
        super().__init__()
        self.width, self.for_page = picture.width, for_page
        self.title = wrapped(picture.title, TITLE_SIZE, picture.width - 32)
        self.head = 8 + (len(self.title) * TITLE_SIZE * LINE_SPACING + 6 if self.title else 0)
        self.parts = [part.laid_out(picture.width) for part in picture.parts]
        self.height = round(self.head + sum(part.height for part in self.parts))

    def draw(self, renderer: RendererBase) -> None:
        canvas = Canvas(renderer, for_page=self.for_page)
        canvas.fill([0, self.width, self.width, 0], [0, 0, self.height, self.height], PAPER)
        canvas.text(self.width / 2, self.height - self.head / 2, self.title, TITLE_SIZE)
        top = self.height - self.head
        for part in self.parts:
            part.paint(canvas, top)
            top -= part.height


def draw(picture: Picture, *, for_page: bool = True) -> Drawing:
    text = io.StringIO()
    with _DRAWING:
        sheet = _Sheet(picture, for_page=for_page)
        renderer = RendererSVG(sheet.width, sheet.height, text, metadata={"Date": None})
        sheet.draw(renderer)
        renderer.finalize()
    return Drawing(text.getvalue().encode(), sheet.width, sheet.height, picture.description)


def _printed(picture: Picture, file_format: str, **options: Any) -> bytes:
    content = io.BytesIO()
    with _DRAWING:
        sheet = _Sheet(picture, for_page=False)
        figure = Figure((sheet.width / 72, sheet.height / 72))
        figure.add_artist(sheet)
        figure.savefig(content, format=file_format, dpi=_PRINT_DPI, **options)
    return content.getvalue()


def _turning(picture: Picture) -> bytes:
    frames = []
    with _DRAWING:
        sheet = _Sheet(replace(picture, parts=picture.parts[:1]), for_page=True)
        solid = sheet.parts[0]
        assert isinstance(solid, LaidOutSurfaceChart)
        size = [round(length * _FILM_DPI / 72) - 1 for length in (sheet.width, sheet.height)]
        for _ in range(_FRAMES):
            renderer = RendererAgg(size[0], size[1], _FILM_DPI)
            sheet.draw(renderer)
            frame = Image.frombuffer("RGBA", (size[0], size[1]), bytes(renderer.buffer_rgba()))
            frames.append(frame.convert("RGB"))
            solid.azimuth += 360 / _FRAMES
    # One palette for all frames keeps the colours from flickering.
    palette = frames[0].quantize(96)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    content = io.BytesIO()
    first.save(
        content, "GIF", append_images=rest, duration=_FRAME_MILLISECONDS, loop=0, optimize=False
    )
    return content.getvalue()


WRITERS: dict[str, Callable[[Picture], bytes]] = {
    "svg": lambda picture: draw(picture, for_page=False).svg,
    "png": lambda picture: _printed(picture, "png", pil_kwargs={"compress_level": 2}),
    "pdf": lambda picture: _printed(picture, "pdf"),
    "gif": _turning,
}
