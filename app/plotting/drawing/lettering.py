"""Measure and wrap text. It is drawn as typed, unless it has been through `with_scripts`."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache

from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ft2font import LoadFlags

from ...typography import MINUS

LINE_SPACING = 1.25
"""The distance between lines of text, in ems."""
SCRIPT_SIZE = 0.72
"""Raised and lowered text has this share of the size of its line."""

# Each stands before one character. Unicode keeps these two for a program's own use.
_RAISED, _LOWERED = "\ufdd0", "\ufdd1"
_KEPT = (_RAISED, _LOWERED, "\u00a0")
_RUN = re.compile(
    f"((?:{_RAISED}[^{_RAISED}{_LOWERED}])+)|((?:{_LOWERED}[^{_RAISED}{_LOWERED}])+)"
    f"|([^{_RAISED}{_LOWERED}]+)"
)
_SMALL = "0123456789+−"
_SMALL_FORMS = {
    _RAISED: str.maketrans(_SMALL, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"),
    _LOWERED: str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋"),
}
_POWER = re.compile(
    r"""\^(?: \{([^{}$\\]+)\}
            | \(([^(){}$\\]+)\)
            | ( [-−+]?\d+(?:\.\d+)? (?:[-−+](?![\w(]))? | [-−]?[^\W\d_]\b | [-−+](?!\w) ) )""",
    re.VERBOSE,
)
# Bare digits are an index only after a symbol or an element: CO_2 and x_1, but not Rep_1.
_INDEX = re.compile(
    r"""_\{([^{}$\\]+)\}
      | (?: (?<=[A-Z)]) | (?<=[A-Z][a-z]) | (?<=\b[^\W\d_]) | (?<=\blog) )
        _(\d+(?:\.\d+)?) (?![\d_a-z]|\.\d)""",
    re.VERBOSE,
)


def with_scripts(text: str) -> str:
    """Return text in which m^2, CO_2, V_{max} and the like are raised and lowered."""
    text = _POWER.sub(lambda found: _script(found, _RAISED), text)
    return _INDEX.sub(lambda found: _script(found, _LOWERED), text)


def _script(found: re.Match[str], shift: str) -> str:
    content = found[found.lastindex or 0].replace("-", MINUS).replace(" ", "")
    if not content.strip(_SMALL):
        return content.translate(_SMALL_FORMS[shift])
    return "".join(shift + character for character in content)


def runs(line: str) -> list[tuple[str, float]]:
    """Return the parts of a line, each with its height above the baseline in ems."""
    if _RAISED not in line and _LOWERED not in line:
        return [(line, 0)]
    return [
        (plain, 0) if plain else ((raised or lowered)[1::2], 0.38 if raised else -0.2)
        for raised, lowered, plain in _RUN.findall(line)
    ]


@cache
def font(size: float) -> FontProperties:
    """Return the font in which text of this size is measured and printed."""
    # Text is measured in DejaVu Sans, which is wider than any of a browser's substitutes.
    return FontProperties(family=["DejaVu Sans"], style="normal", weight="normal", size=size)


def text_width(text: str, size: float) -> float:
    """Return the width of one line of text at this size."""
    return size * sum(map(_advance, text))


def widest(texts: Iterable[str], size: float) -> float:
    """Return the width of the widest of these lines, or 0 if there are none."""
    return max((text_width(text, size) for text in texts), default=0)


def printable(text: str) -> str:
    """Return the text on one line, free of the control characters that XML forbids."""
    if not text.isprintable():
        text = "".join(c if c.isprintable() or c in _KEPT else " " for c in text)
    return " ".join(filter(None, text.split(" ")))


def spoken(text: str) -> str:
    """Return the text without the characters that mark raised and lowered parts."""
    return "".join(run for run, _ in runs(text))


def wrapped(text: str, size: float, width: float, most_lines: int = 3) -> list[str]:
    """Return lines that fit the width. Text that is still too long loses its middle."""
    rest = printable(text)
    lines: list[str] = []
    while rest and len(lines) < most_lines:
        end = _fitting(rest, size, width)
        if end < len(rest) and len(lines) == most_lines - 1:
            # The end of a label holds its unit, and that of a name tells it from its fellows.
            half = (width - text_width("…", size)) / 2
            head, tail = _fitting(rest, size, half), _fitting(rest[::-1], size, half)
            return [*lines, f"{rest[:head].rstrip()}…{rest[-tail:].lstrip()}"]
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, size: float, width: float) -> int:
    """Return how many of the first characters fit the width, but at least one."""
    end = len(text)
    while end > 1 and (length := text_width(text[:end], size)) > width:
        end = max(1, min(end - 1, int(end * width / length)))
    return end


@lru_cache(maxsize=2048)
def _advance(character: str) -> float:
    """Return a character's width in ems."""
    if character in _SMALL_FORMS:
        return -0.1
    face = get_font(findfont(font(100)))
    if not face.get_char_index(ord(character)):
        return 0.0 if unicodedata.combining(character) else 1.15
    face.set_size(100, 72)
    return face.load_char(ord(character), LoadFlags.NO_HINTING).linearHoriAdvance / 65536 / 100
