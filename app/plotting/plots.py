"""A result's plots, by name. None is worked out until it is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..analysis.grouped import GroupedFit
from ..analysis.request import Request
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..messages import InputError, listing
from ..models.declaration import Predictors
from ..reporting.names import method_label
from .choices import drawn
from .drawing.sizes import PRINTED, on_screen
from .formats import WRITERS, for_page
from .picture import Drawing, Picture
from .pictures import checks, estimates, flat, several
from .pictures.series import MOST_OVERLAID, MOST_PANELS, leading, series_of


@dataclass(frozen=True)
class Plot:
    name: str
    """What `figure` calls it."""
    title: str
    request: Request
    make: Callable[[], Picture]
    azimuth: float | None = None
    """Of a surface, which alone can turn."""
    is_small: bool = False
    """On the page."""

    @property
    def inches(self) -> float:
        """The width of its files."""
        size = PRINTED[self.request.size]
        return size.width * size.zoom / 72

    @np.errstate(all="ignore")
    def drawing(self, *, is_narrow: bool = False) -> Drawing:
        size = on_screen(self.request.size, is_narrow=is_narrow or self.is_small)
        return for_page(self.make(), size)

    @np.errstate(all="ignore")
    def file(self, kind: str) -> bytes:
        if kind == "gif" and self.azimuth is None:
            raise InputError("download", "Only a surface over two predictors can turn.")
        return WRITERS[kind](self.make(), PRINTED[self.request.size])


def plots_in(result: Result, section: str) -> list[Plot]:
    """Those of one part of the page."""
    return [*_SECTIONS[section](result)]


def plot_named(result: Result, name: str = "") -> Plot:
    """The main one, if there is no name."""
    names = []
    for section in _SECTIONS.values():
        for plot in section(result):
            if plot.name == (name.strip().lower() or "main"):
                return plot
            names.append(plot.name)
    raise InputError("figure", f"There is no such plot. This result has {listing(names, 12)}.")


def on_one_plot(result: Result) -> Picture:
    """The main picture, or the nearest to it that one pair of flat axes can hold."""
    every = series_of(result)
    if len(every) > MOST_OVERLAID and isinstance(result, GroupedFit):
        return flat.crowded(result, every)
    if not 0 < len(every) <= MOST_OVERLAID and not isinstance(result, GroupedFit):
        return several.agreement_picture(leading(result))
    return flat.overlaid(result, every, drawn(result.data.request))


def _main(result: Result) -> Iterator[Plot]:
    plot, every = partial(Plot, "main", "Plot", result.data.request), series_of(result)
    if MOST_OVERLAID < len(every) <= MOST_PANELS:
        yield plot(partial(flat.in_panels, result, every))
    elif (
        not every
        and isinstance(result, SingleFit)
        and (angle := several.azimuth_of(result)) is not None
    ):
        yield plot(partial(several.surface_picture, leading(result), angle), angle)
    else:
        yield plot(partial(on_one_plot, result))


def _beside(result: Result) -> Iterator[Plot]:
    request = result.data.request
    if isinstance(result, GroupedFit):
        if len(result.fitted) > MOST_OVERLAID and estimates.compared_parameters(result):
            make = partial(estimates.parameters_picture, result)
            yield Plot("parameters", "Parameters by group", request, make)
    elif isinstance(result, SingleFit):
        if agreement := result.fit.agreement:
            make = partial(checks.differences_picture, result, agreement)
            yield Plot("differences", "Differences", request, make)
        if _has_contours(result):
            yield Plot("contour", "Contours", request, partial(several.contour_picture, result))
        if result.data.design.terms and result.model.predictors is Predictors.ANY:
            make = partial(estimates.coefficients_picture, result)
            yield Plot("coefficients", "Coefficients", request, make)


def _has_contours(result: SingleFit) -> bool:
    """A flat plane's are not worth drawing."""
    data = result.data
    if len(data.design.predictors) < 2 or any(column.levels for column in data.design.columns):
        return False
    if result.fit.stationary_point:
        return True
    may_curve = data.formula is not None or len(data.design.terms) > 2
    return len(data.design.predictors) == 2 and may_curve and not series_of(result)


def _methods(result: Result) -> Iterator[Plot]:
    if isinstance(result, SingleFit) and result.fit.alternatives and (every := series_of(result)):
        shown = frozenset({"methods"}) | (drawn(result.data.request) & {"excluded"})
        make = partial(flat.overlaid, result, every, shown)
        yield Plot("methods", "All the methods", result.data.request, make)


def _transformed(result: Result) -> Iterator[Plot]:
    if isinstance(result, SingleFit) and len(result.fit.sample.predictors) == 1:
        request = result.data.request
        for fit in result.fit.by_every_method:
            if fit.linearized:
                make = partial(checks.transformed_picture, fit, request.title)
                yield Plot(fit.method, f"{method_label(fit.method)} plot", request, make)


def _diagnostics(result: Result) -> Iterator[Plot]:
    if isinstance(result, SingleFit) and np.isfinite(result.diagnostics.scaled_residuals).all():
        request, diagnostics = result.data.request, result.diagnostics
        make = partial(checks.quantile_picture, diagnostics, request.title)
        yield Plot("qq", "Normal Q-Q plot", request, make, is_small=True)
        if diagnostics.fit.is_least_squares:
            make = partial(checks.leverage_picture, diagnostics, request.title)
            yield Plot("leverage", "Leverage plot", request, make, is_small=True)


_SECTIONS: dict[str, Callable[[Result], Iterator[Plot]]] = {
    "main": _main,
    "beside": _beside,
    "methods": _methods,
    "transformed": _transformed,
    "diagnostics": _diagnostics,
}
