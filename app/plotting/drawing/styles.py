"""Colours that the colour-blind can tell apart, with dashes and shapes that survive in grey."""

from typing import NamedTuple

from .canvas import INK, MUTED, Pen

# Okabe and Ito's, and a purple of Paul Tol's.
BLUE, VERMILION, GREEN, PURPLE = "#0072b2", "#d55e00", "#009e73", "#882255"


class Style(NamedTuple):
    """How one set of points and its curve are drawn."""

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


def tint(colour: str, opacity: float) -> Pen:
    return Pen(f"{colour}{round(255 * opacity):02x}")
