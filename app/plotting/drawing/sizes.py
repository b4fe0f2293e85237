"""How large a figure and its lettering are, in the units that it is laid out in."""

from dataclasses import dataclass, replace

_POINTS_IN_MILLIMETRE = 72 / 25.4


@dataclass(frozen=True)
class Size:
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

    @property
    def title_lettering(self) -> float:
        return 1.25 * self.lettering


NARROW = Size(340, 220)
PRINTED = {
    "page": Size(560, 270, zoom=170 * _POINTS_IN_MILLIMETRE / 560),
    "column": Size(340, 200, zoom=85 * _POINTS_IN_MILLIMETRE / 340),
    "slide": Size(560, 175, zoom=960 / 560),
}
_LEGIBLE_ON_A_PHONE = 18


def on_screen(name: str, *, is_narrow: bool) -> Size:
    """Return a size for the page. A wide figure leaves room for the lettering that a phone
    needs."""
    size = PRINTED[name]
    if size.width <= NARROW.width:
        return replace(size, zoom=1)
    if is_narrow:
        return NARROW
    share = size.lettering / _LEGIBLE_ON_A_PHONE
    return Size(size.width, size.panel_height, _LEGIBLE_ON_A_PHONE, shrinks_to=share)
