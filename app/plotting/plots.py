"""A result's plots, by name. None is worked out until it is drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ..analysis.run import Result
from ..messages import InputError, listing
from .choosing import azimuth, has_surface, main_picture, other_pictures
from .picture import NARROW, WIDE, WRITERS, Drawing, Picture, draw


@dataclass(frozen=True)
class Plot:
    name: str
    section: str
    title: str
    make: Callable[[], Picture]
    azimuth: float | None = None
    inches: float = WIDE / 72

    def drawing(self, *, is_narrow: bool = False) -> Drawing:
        return draw(replace(self.make(), width=NARROW) if is_narrow else self.make())

    def file(self, kind: str) -> bytes:
        if kind == "gif" and self.azimuth is None:
            raise InputError("download", "Only a surface over two predictors can turn.")
        return WRITERS[kind](self.make())


def plots_in(result: Result, section: str) -> list[Plot]:
    if section == "main":
        angle = azimuth(result) if has_surface(result) else None
        return [Plot("main", section, "Plot", partial(main_picture, result, WIDE), angle)]
    pictures = other_pictures(result, section) if section in ("transformed", "diagnostics") else []
    return [
        Plot(f"{section}-{number}", section, each.title, partial(replace, each))
        for number, each in enumerate(pictures, 1)
    ]


def plot_named(result: Result, name: str = "") -> Plot:
    names = []
    for section in ("main", "transformed", "diagnostics"):
        for plot in plots_in(result, section):
            if plot.name == (name or "main"):
                return plot
            names.append(plot.name)
    raise InputError("figure", f"The plots of this result are {listing(names, 12)}.")
