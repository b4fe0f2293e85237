"""A picture, and the canvas that records its shapes and text from the top left corner."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

from ...arrays import Floats
from .lettering import LINE_SPACING, with_scripts, wrapped
from .scales import Scale
from .styles import INK, PAPER, Pen

Alignment = Literal["left", "center", "right"]


class Size(NamedTuple):
    """How large a figure and its lettering are, in the units that it is laid out in."""

    width: int
    panel_height: float
    lettering: float = 11
    """The size of the text of ticks and legends."""
    zoom: float = 1
    """The number of printer's points in a unit."""
    shrinks_to: float = 1
    """The share of its size that lettering keeps, in a browser that shows the figure large."""

    @property
    def label_lettering(self) -> float:
        return self.lettering * (1.1 if self.shrinks_to == 1 else 1)


class Box(NamedTuple):
    """A rectangle on the canvas."""

    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


class Shape(NamedTuple):
    """A line or a polygon, or one for each row of vertices. NaN also starts another."""

    vertices: Floats
    pen: Pen | None
    fill: str = ""
    has_round_ends: bool = False


class Bitmap(NamedTuple):
    """An image that is stretched over a box, with its pixels kept sharp."""

    image: Image.Image
    box: Box


class Text(NamedTuple):
    """One line of text, whose baseline lies `drop` below (x, y) before it is turned."""

    x: float
    y: float
    drop: float
    line: str
    size: float
    align: Alignment
    colour: str
    angle: float


class Group(NamedTuple):
    """Things that are drawn together, in order."""

    items: list[Shape | Bitmap | Text]
    clip: Box | None = None
    slack: float = 0
    """The length of the text to their left, whose end they follow if a browser shrinks it."""


class DrawnAxis(NamedTuple):
    """A horizontal axis, with its ends as shares of the picture's width."""

    left: float
    right: float
    scale: Scale


class Canvas:
    """A record of what is drawn. It grows downwards as each part reserves its height."""

    def __init__(self, size: Size, *, for_page: bool) -> None:
        self.size, self.for_page, self.height = size, for_page, 0.0
        self.groups = [Group([])]
        self.x_axes: list[DrawnAxis] = []
        self.targets: list[tuple[float, float, str, str, bool]] = []
        """The points that can be pointed at: x, y, the two tags, and whether each is excluded."""

    def reserve(self, height: float) -> float:
        """Lengthen the canvas, and return the top of the new strip."""
        top = self.height
        self.height += height
        return top

    def start_group(self, clip: Box | None = None, slack: float = 0) -> None:
        self.groups.append(Group([], clip, slack))

    def add(self, item: Shape | Bitmap | Text) -> None:
        self.groups[-1].items.append(item)

    def stroke(self, x: ArrayLike, y: ArrayLike, pen: Pen, *, is_round: bool = False) -> None:
        self.add(Shape(_vertices(x, y), pen, has_round_ends=is_round))

    def fill(self, x: ArrayLike, y: ArrayLike, colour: str, edge: Pen | None = None) -> None:
        self.add(Shape(_vertices(x, y), edge, colour))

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
        for index, line in enumerate(lines):
            drop = size * (0.35 + LINE_SPACING * (index - (len(lines) - 1) / 2))
            self.add(Text(x, y, drop, line, size, align, colour, angle))


class Part(Protocol):
    """A chart, or anything else that can add itself to a canvas."""

    def draw(self, canvas: Canvas) -> None:
        """Draw beneath all that the canvas holds."""


@dataclass(frozen=True)
class Picture:
    """Charts from the top down, with a description for those who cannot see them."""

    parts: Sequence[Part]
    description: str
    title: str = ""

    def drawn(self, size: Size, *, for_page: bool = False) -> Canvas:
        """Return a canvas that holds the picture, on white paper of a whole height."""
        canvas, lettering = Canvas(size, for_page=for_page), 1.25 * size.lettering
        title = wrapped(with_scripts(self.title), lettering, size.width - 24)
        canvas.reserve(9 + (len(title) * lettering * LINE_SPACING + 4 if title else 0))
        canvas.text(size.width / 2, canvas.height / 2, title, lettering)
        for part in self.parts:
            part.draw(canvas)
        canvas.height = height = round(canvas.height)
        paper = _vertices([0, size.width, size.width, 0], [height, height, 0, 0])
        canvas.groups[0].items.insert(0, Shape(paper, None, PAPER))
        return canvas


def _vertices(x: ArrayLike, y: ArrayLike) -> Floats:
    pairs = np.empty((*np.broadcast(x, y).shape, 2))
    pairs[..., 0], pairs[..., 1] = x, y
    return pairs
