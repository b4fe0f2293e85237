"""A picture's parts, laid out on one sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .drawing.canvas import PAPER, Canvas
from .drawing.chart import Chart
from .drawing.lettering import LINE_SPACING, with_scripts, wrapped
from .drawing.scales import Scale
from .drawing.sizes import Size
from .drawing.small_panels import SmallPanels
from .drawing.solid import SurfaceChart

Part = Chart | SmallPanels | SurfaceChart


@dataclass(frozen=True)
class Picture:
    parts: Sequence[Part]
    """They are listed from the top down."""
    description: str
    title: str = ""


class DrawnAxis(NamedTuple):
    """What the page needs to turn a place on the plot into a value of x."""

    left: float
    right: float
    """These are its ends, as shares of the picture's width."""
    scale: Scale


class Drawing(NamedTuple):
    """A picture for a page. Its lengths are in CSS pixels."""

    svg: bytes
    width: int
    height: int
    description: str
    points: Sequence[tuple[float, float, str, str, bool]] = ()
    """Each point has its place as shares of the width and height, its value for `exclude`, its
    description, and whether it is excluded."""
    x_axis: DrawnAxis | None = None


class Sheet:
    def __init__(self, picture: Picture, size: Size) -> None:
        self.size, lettering = size, size.title_lettering
        self._title = wrapped(with_scripts(picture.title), lettering, size.width - 24)
        self._head = 9 + (len(self._title) * lettering * LINE_SPACING + 4 if self._title else 0)
        self.parts = [part.laid_out(size) for part in picture.parts]
        self.height = round(self._head + sum(part.height for part in self.parts))

    def paint(self, canvas: Canvas) -> None:
        width, height = self.size.width, self.height
        canvas.fill([0, width, width, 0], [0, 0, height, height], PAPER)
        canvas.text(width / 2, height - self._head / 2, self._title, self.size.title_lettering)
        top = height - self._head
        for part in self.parts:
            part.paint(canvas, top)
            top -= part.height
