"""What a figure is drawn on, in the figure's own units, from the bottom left.

matplotlib's Axes spends over 10 ms on the artists of even a prepared plot, which is more than the
rest of a request. Marks sent straight to a canvas take a tenth of that.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ...arrays import Floats
from .lettering import LINE_SPACING
from .scales import Scale

Alignment = Literal["left", "center", "right"]

INK, MUTED, FRAME, GRID, PAPER = "#1f2933", "#52606d", "#9aa5b1", "#e9edf1", "#ffffff"


class Pen(NamedTuple):
    colour: str
    width: float = 1.0
    dashes: tuple[float, ...] | None = None


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom


class Target(NamedTuple):
    """A drawn point that the user can point at."""

    x: float
    y: float
    exclusion: str
    text: str
    is_excluded: bool


class Canvas(ABC):
    def __init__(self, zoom: float, *, for_page: bool) -> None:
        self.for_page, self._zoom = for_page, zoom
        self.targets: list[Target] = []
        self.x_axes: list[tuple[float, float, Scale]] = []
        """The left and right ends of each horizontal axis that has been drawn, and its scale."""

    @contextmanager
    def closing_up(self, slack: float) -> Iterator[None]:
        """Draw things that follow `slack` of text, and move with its end if the text shrinks."""
        yield

    @abstractmethod
    def clip_to(self, box: Box | None) -> None:
        """Draw only within the box from now on, or everywhere if there is none."""

    @abstractmethod
    def strokes(self, x: ArrayLike, y: ArrayLike, pen: Pen, *, is_round: bool = False) -> None:
        """Draw one line, or one for each row. NaN leaves a gap."""

    @abstractmethod
    def fill(self, x: ArrayLike, y: ArrayLike, colour: str, edge: Pen | None = None) -> None:
        """Fill one polygon, or one for each row. NaN starts another."""

    @abstractmethod
    def image(self, image: Image.Image, box: Box) -> None:
        """Stretch an image over the box, keeping its pixels sharp."""

    @abstractmethod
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
        """Draw a block of lines whose middle is level with (x, y)."""


def baselines(count: int, size: float) -> list[float]:
    """Return how far each line of a block lies below the block's middle."""
    return [size * (0.35 + LINE_SPACING * (line - (count - 1) / 2)) for line in range(count)]


def vertices(x: ArrayLike, y: ArrayLike) -> Floats:
    """Return a new array with each x and its y side by side along the last axis."""
    pairs = np.empty((*np.broadcast(x, y).shape, 2))
    pairs[..., 0], pairs[..., 1] = x, y
    return pairs
