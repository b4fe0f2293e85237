"""Measure and wrap text. It is always drawn as typed: `$` and markup mean nothing here."""

import unicodedata
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

TICK_SIZE, LABEL_SIZE, TITLE_SIZE = 11.0, 12.0, 14.0
LINE_SPACING = 1.25


@cache
def font(size: float, *, for_browser: bool = False) -> FontProperties:
    # Text is measured in DejaVu Sans, which is wider than any of a browser's substitutes.
    family = ["Helvetica", "Arial", "sans-serif"] if for_browser else ["DejaVu Sans"]
    return FontProperties(family=family, size=size)


def text_width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def wrapped(text: str, size: float, width: float, most_lines: int = 3) -> list[str]:
    """Lines that fit the width, free of the control characters that XML forbids."""
    rest = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        end = len(rest)
        while end > 1 and text_width(rest[:end], size) > width:
            end = max(1, min(end - 1, int(end * width / text_width(rest[:end], size))))
        if end < len(rest) and len(lines) == most_lines - 1:
            # The end of a label holds its unit.
            return [*lines, "…" + rest[len(rest) - max(1, end - 3) :]]
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


@lru_cache(maxsize=2048)
def _advance(character: str) -> float:
    """In ems."""
    face = get_font(findfont(font(100)))
    if not face.get_char_index(ord(character)):
        return 0.0 if unicodedata.combining(character) else 1.15
    face.set_size(100, 72)
    return face.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
