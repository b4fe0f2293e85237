"""Colours that the colour-blind can tell apart, with dashes and shapes that survive in grey."""

from typing import NamedTuple

INK, MUTED, FRAME, GRID, PAPER = "#1f2933", "#52606d", "#9aa5b1", "#e9edf1", "#ffffff"
# The first three are Okabe and Ito's, and the purple is Paul Tol's.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#882255"


class Pen(NamedTuple):
    """How a line is drawn. The colour may end in two digits of opacity."""

    colour: str
    width: float = 1.0
    dashes: tuple[float, ...] = ()


class Marker(NamedTuple):
    """How a point is drawn. The shapes have matplotlib's names."""

    shape: str = "o"
    radius: float = 3.2
    is_hollow: bool = False


class Style(NamedTuple):
    """The pen of a curve, and the colour and shape of its points."""

    pen: Pen
    colour: str
    shape: str = "o"


PENS = (
    Pen(BLUE, 1.8),
    Pen(VERMILION, 1.6, (6, 3)),
    Pen(GREEN, 1.6, (1.6, 2.2)),
    Pen("#cc79a7", 1.6, (7, 2.5, 1.5, 2.5)),
    Pen("#e69f00", 1.6, (3, 3)),
    Pen("#56b4e9", 1.6, (11, 3)),
    Pen(INK, 1.1),
    Pen(PURPLE, 1.6, (6, 2, 1.5, 2, 1.5, 2)),
)
PLAIN = Style(PENS[0], INK)
STYLES = tuple(Style(pen, pen.colour, shape) for pen, shape in zip(PENS, "os^vX*P<", strict=True))
GUIDE = Pen(MUTED, 1, (3, 3))
DOT, DIAMOND, RING = Marker(), Marker("D", 3.4), Marker("o", 3, is_hollow=True)


def tint(colour: str, opacity: float, width: float = 1.0) -> Pen:
    """Return a pen that lets what is beneath it show through."""
    return Pen(f"{colour}{round(255 * opacity):02x}", width)
