"""A canvas that writes SVG, whose text stays text in the reader's own font.

matplotlib's SVG renderer cannot raise or lower part of a line in a font that it has not measured,
and its paths took a sixth of a small page's time.
"""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape

import msgspec
import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from .canvas import INK, Alignment, Box, Canvas, Pen, baselines, vertices
from .lettering import SCRIPT_SIZE, runs
from .sizes import Size

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_GAPS = re.compile(r"[M,](?:null[M,]?)+")


class SvgCanvas(Canvas):
    def __init__(self, size: Size, height: float, *, for_page: bool) -> None:
        super().__init__(size.zoom, for_page=for_page)
        self._size, self._height, self._clip = size, height, ""
        self._shapes: list[str] = []
        self._lettering: list[str] = []
        self._write = self._shapes.append

    def clip_to(self, box: Box | None) -> None:
        self._clip = ""
        if box is not None:
            name = f"clip-{len(self._shapes)}"
            self._write(f'<clipPath id="{name}"><rect {self._place(box)}/></clipPath>\n')
            self._clip = f' clip-path="url(#{name})"'

    def strokes(self, x: ArrayLike, y: ArrayLike, pen: Pen, *, is_round: bool = False) -> None:
        ends = "; stroke-linecap: round" if is_round else ""
        self._path(x, y, f"fill: none; {self._stroke(pen)}{ends}")

    def fill(self, x: ArrayLike, y: ArrayLike, colour: str, edge: Pen | None = None) -> None:
        self._path(x, y, _paint("fill", colour) + (f"; {self._stroke(edge)}" if edge else ""))

    def _path(self, x: ArrayLike, y: ArrayLike, style: str) -> None:
        places = vertices(x, y)
        places *= (self._zoom, -self._zoom)
        places[..., 1] += self._height * self._zoom
        if not places.size:
            return
        if has_gaps := not np.isfinite(places.sum()):
            places[~np.isfinite(places).all(axis=-1)] = np.nan
        # A JSON array of numbers is also a path's list of them, and is far quicker to write.
        rows = msgspec.json.encode(places.round(2).reshape(-1, 2 * places.shape[-2]).tolist())
        data = "M" + rows.decode()[2:-2].replace("],[", "M")
        if has_gaps:
            data = _GAPS.sub("M", data).rstrip("M")
        self._write(f'<path d="{data}"{self._clip} style="{style}"/>\n')

    def _stroke(self, pen: Pen) -> str:
        style = f"{_paint('stroke', pen.colour)}; stroke-width: {pen.width * self._zoom:.4g}"
        dashes = ",".join(f"{length * self._zoom:.4g}" for length in pen.dashes or ())
        return f"{style}; stroke-dasharray: {dashes}" if dashes else style

    def _place(self, box: Box) -> str:
        lengths = box.left, self._height - box.top, box.width, box.height
        pattern = 'x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"'
        return pattern.format(*(self._zoom * length for length in lengths))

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
        png = io.BytesIO()
        image.save(png, "PNG", compress_level=1)
        self._write(
            f"<image {self._place(box)} "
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
        """Return the file."""
        if (share := self._size.shrinks_to) < 1:
            self._write(f"<style>{_shrinking(440, share**0.5)}{_shrinking(560, share)}</style>\n")
        self._write(
            f'<g font-family="Helvetica, Arial, sans-serif" transform="scale({self._zoom:.5f})">\n'
            f"{''.join(self._lettering)}</g>\n"
        )
        width, height = (f"{self._zoom * each:.2f}" for each in (self._size.width, self._height))
        return (
            '<?xml version="1.0" encoding="utf-8"?>\n'
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
            f'stroke-linejoin="round">\n{"".join(self._shapes)}</svg>\n'
        ).encode()


def _paint(kind: str, colour: str) -> str:
    """Return the style of a fill or a stroke, whose colour may end in two digits of opacity."""
    opacity = f"; {kind}-opacity: {int(colour[7:], 16) / 255:.3f}" if colour[7:] else ""
    return f"{kind}: {colour[:7]}{opacity}"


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
