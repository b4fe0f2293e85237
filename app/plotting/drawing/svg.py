"""A canvas whose text stays text, in the reader's own font.

matplotlib's SVG renderer cannot raise or lower part of a line in a font that it has not measured.
"""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

from matplotlib.backends.backend_svg import RendererSVG
from PIL import Image

from .canvas import INK, Alignment, Box, Canvas, baselines
from .lettering import SCRIPT_SIZE, runs
from .sizes import Size

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])


class SvgCanvas(Canvas):
    def __init__(self, size: Size, height: float, *, for_page: bool) -> None:
        self._size, self._height, self._markup = size, height, io.StringIO()
        self._svg = RendererSVG(
            size.width * size.zoom, height * size.zoom, self._markup, metadata=_NO_METADATA
        )
        super().__init__(self._svg, size.zoom, for_page=for_page)
        self._lettering: list[str] = []

    @contextmanager
    def closing_up(self, slack: float) -> Iterator[None]:
        if not slack or self._size.shrinks_to == 1:
            yield
            return
        start = f'<g class="key" style="--slack:{slack:.0f}px">'
        self._write(start)
        self._lettering.append(start)
        yield
        self._write("</g>")
        self._lettering.append("</g>")

    def image(self, image: Image.Image, box: Box) -> None:
        """Embed an image with its palette, which the renderer would spread into four channels."""
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=1)
        left, top, width, height = (
            f"{self._zoom * length:.2f}"
            for length in (box.left, self._height - box.top, box.width, box.height)
        )
        self._write(
            f'<image x="{left}" y="{top}" width="{width}" height="{height}" '
            'preserveAspectRatio="none" style="image-rendering:pixelated" '
            f'xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>\n'
        )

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
        turn = f" rotate({-angle:.1f})" if angle else ""
        place = f"translate({x:.2f} {self._height - y:.2f}){turn}"
        for line, drop in zip(lines, baselines(len(lines), size), strict=True):
            self._lettering.append(
                f'<g transform="{place}"><text y="{drop:.1f}" font-size="{size:.1f}" '
                f'text-anchor="{_ANCHORS[align]}" fill="{colour}">{_spans(line, size)}</text></g>\n'
            )

    def finished(self) -> bytes:
        if (share := self._size.shrinks_to) < 1:
            self._write(f"<style>{_shrinking(440, share**0.5)}{_shrinking(560, share)}</style>\n")
        self._write(
            f'<g font-family="Helvetica, Arial, sans-serif" transform="scale({self._zoom:.5f})">\n'
            f"{''.join(self._lettering)}</g>\n"
        )
        self._svg.finalize()
        return self._markup.getvalue().encode()

    def _write(self, markup: str) -> None:
        self._svg.writer.flush()
        self._markup.write(markup)


def _shrinking(least_pixels: int, share: float) -> str:
    return (
        f"@media (min-width:{least_pixels}px){{text{{transform:scale({share:.2f})}}"
        f".key{{transform:translateX(calc({share - 1:.2f}*var(--slack)))}}}}"
    )


def _spans(line: str, size: float) -> str:
    spans, level = [], 0.0
    for run, rise in runs(line):
        text = escape(run, quote=False)
        if rise or level:
            own_size = size * (SCRIPT_SIZE if rise else 1)
            text = (
                f'<tspan dy="{(level - rise) * size:.1f}" font-size="{own_size:.1f}">{text}</tspan>'
            )
        spans.append(text)
        level = rise
    return "".join(spans)
