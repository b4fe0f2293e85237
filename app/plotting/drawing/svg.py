"""Write a canvas as SVG, whose text stays text in the reader's own font.

matplotlib's SVG renderer cannot raise or lower part of a line in a font that it has not measured,
and its paths took a sixth of a small page's time.
"""

import base64
import io
import re
from html import escape

import msgspec
import numpy as np

from .canvas import Bitmap, Box, Canvas, Shape, Text
from .lettering import SCRIPT_SIZE, runs

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_GAPS = re.compile(r"[M,](?:null[M,]?)+")


def as_svg(canvas: Canvas) -> bytes:
    """Return the file, with all the lettering above the shapes."""
    zoom, share = canvas.size.zoom, canvas.size.shrinks_to
    shapes: list[str] = []
    lettering: list[str] = []
    for items, box, slack in canvas.groups:
        clip = ""
        if box:
            clip = f' clip-path="url(#clip-{len(shapes)})"'
            rectangle = f"<rect {_place(box, zoom)}/>"
            shapes.append(f'<clipPath id="clip-{len(shapes)}">{rectangle}</clipPath>\n')
        drawn = [
            _path(item, zoom, clip) if isinstance(item, Shape) else _image(item, zoom)
            for item in items
            if not isinstance(item, Text)
        ]
        written = [_text(item) for item in items if isinstance(item, Text)]
        if slack and share < 1:
            start = f'<g class="key" style="--slack:{slack:.0f}px">'
            drawn, written = [start, *drawn, "</g>"], [start, *written, "</g>"]
        shapes += drawn
        lettering += written
    if share < 1:
        shapes.append(f"<style>{_shrinking(440, share**0.5)}{_shrinking(560, share)}</style>\n")
    width, height = (f"{zoom * each:.2f}" for each in (canvas.size.width, canvas.height))
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width}pt" height="{height}pt" viewBox="0 0 {width} {height}" '
        f'stroke-linejoin="round">\n{"".join(shapes)}'
        f'<g font-family="Helvetica, Arial, sans-serif" transform="scale({zoom:.5f})">\n'
        f"{''.join(lettering)}</g>\n</svg>\n"
    ).encode()


def _path(shape: Shape, zoom: float, clip: str) -> str:
    places = shape.vertices * zoom
    if not places.size:
        return ""
    if has_gaps := not np.isfinite(places.sum()):
        places[~np.isfinite(places).all(axis=-1)] = np.nan
    # A JSON array of numbers is also a path's list of them, and is far quicker to write.
    rows = msgspec.json.encode(places.round(2).reshape(-1, 2 * places.shape[-2]).tolist())
    data = "M" + rows.decode()[2:-2].replace("],[", "M")
    if has_gaps:
        data = _GAPS.sub("M", data).rstrip("M")
    style = _paint("fill", shape.fill or "none")
    if pen := shape.pen:
        style += f"; {_paint('stroke', pen.colour)}; stroke-width: {pen.width * zoom:.4g}"
        if pen.dashes:
            style += "; stroke-dasharray: " + ",".join(f"{each * zoom:.4g}" for each in pen.dashes)
    if shape.has_round_ends:
        style += "; stroke-linecap: round"
    return f'<path d="{data}"{clip} style="{style}"/>\n'


def _paint(kind: str, colour: str) -> str:
    opacity = f"; {kind}-opacity: {int(colour[7:], 16) / 255:.3f}" if colour[7:] else ""
    return f"{kind}: {colour[:7]}{opacity}"


def _place(box: Box, zoom: float) -> str:
    return 'x="{:.2f}" y="{:.2f}" width="{:.2f}" height="{:.2f}"'.format(*np.multiply(zoom, box))


def _image(bitmap: Bitmap, zoom: float) -> str:
    png = io.BytesIO()
    bitmap.image.save(png, "PNG", compress_level=1)
    return (
        f"<image {_place(bitmap.box, zoom)} "
        'preserveAspectRatio="none" style="image-rendering:pixelated" '
        f'xlink:href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>\n'
    )


def _text(text: Text) -> str:
    content, level = "", 0.0
    for run, rise in runs(text.line):
        span = escape(run, quote=False)
        if rise or level:
            shift, size = (level - rise) * text.size, text.size * (SCRIPT_SIZE if rise else 1)
            span = f'<tspan dy="{shift:.1f}" font-size="{size:.1f}">{span}</tspan>'
        content, level = content + span, rise
    turn = f" rotate({-text.angle:.1f})" if text.angle else ""
    return (
        f'<g transform="translate({text.x:.2f} {text.y:.2f}){turn}">'
        f'<text y="{text.drop:.1f}" font-size="{text.size:.1f}" '
        f'text-anchor="{_ANCHORS[text.align]}" fill="{text.colour}">{content}</text></g>\n'
    )


def _shrinking(least_pixels: int, share: float) -> str:
    """Return the CSS that shrinks the lettering, and closes up the legend, in a wide picture."""
    return (
        f"@media (min-width:{least_pixels}px){{text{{transform:scale({share:.2f})}}"
        f".key{{transform:translateX(calc({share - 1:.2f}*var(--slack)))}}}}"
    )
