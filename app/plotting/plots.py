"""A result's plots, by name. None is worked out until it is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouped import GroupedFit
from ..analysis.inputs import Request
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..inference.percent_differences import percent_differences
from ..messages import InputError, listing
from ..reporting.names import method_label
from ..reporting.topics.methods import has_reciprocal_plot
from .choices import drawn
from .drawing.sizes import PRINTED, on_screen
from .formats import WRITERS, for_page
from .picture import Drawing, Picture
from .pictures import checks, counts, estimates, flat, several, transformed
from .pictures.series import MOST_OVERLAID, MOST_PANELS, leading, series_of


@dataclass(frozen=True)
class FitPlot:
    """A kind of plot that a single fit may have, besides its main one."""

    name: str
    """The value of `figure` that downloads it."""
    title: str
    section: str
    """The name of the `Plots` element that shows it. "beside" follows the main plot."""
    applies: Callable[[SingleFit], object]
    picture: Callable[[SingleFit], Picture]
    is_small: bool = False


def _classifies(result: SingleFit) -> bool:
    return "cutoff" in result.model.takes


def _is_counted(result: SingleFit) -> bool:
    return result.fit.counts is not None


FIT_PLOTS = (
    FitPlot(
        "differences",
        "Differences",
        "beside",
        lambda result: result.fit.agreement,
        checks.differences_picture,
    ),
    FitPlot(
        "percent-differences",
        "Differences in percent",
        "percent-differences",
        lambda result: percent_differences(result.fit),
        checks.percent_differences_picture,
    ),
    FitPlot("contour", "Contours", "beside", several.has_contours, several.contour_picture),
    FitPlot(
        "coefficients",
        "Coefficients",
        "beside",
        estimates.has_coefficients,
        estimates.coefficients_picture,
    ),
    FitPlot(
        "methods",
        "All the methods",
        "methods",
        lambda result: result.fit.alternatives and series_of(result),
        flat.methods_picture,
    ),
    FitPlot(
        "qq", "Normal Q-Q plot", "diagnostics", checks.has_scatter, checks.quantile_picture, True
    ),
    FitPlot(
        "leverage",
        "Leverage plot",
        "diagnostics",
        lambda result: result.diagnostics.fit.is_least_squares and checks.has_scatter(result),
        checks.leverage_picture,
        is_small=True,
    ),
    FitPlot("roc", "ROC curve", "classification", _classifies, counts.roc_picture, True),
    FitPlot(
        "calibration",
        "Calibration plot",
        "classification",
        _classifies,
        counts.calibration_picture,
        True,
    ),
    FitPlot("residuals", "Residuals", "residuals", _is_counted, counts.residuals_picture, True),
    FitPlot("leverage", "Leverage plot", "residuals", _is_counted, counts.leverage_picture, True),
)


@dataclass(frozen=True)
class Plot:
    """One plot of one result, ready to be drawn for the page or as a file."""

    name: str
    title: str
    request: Request
    make: Callable[[], Picture]
    azimuth: float | None = None
    """The angle from which a surface is seen. Only a surface can turn."""
    is_small: bool = False

    @property
    def inches(self) -> float:
        """Return the width of its files."""
        size = PRINTED[self.request.size]
        return size.width * size.zoom / 72

    @np.errstate(all="ignore")
    def drawing(self, *, is_narrow: bool = False) -> Drawing:
        """Return the plot as the page shows it."""
        size = on_screen(self.request.size, is_narrow=is_narrow or self.is_small)
        return for_page(self.make(), size)

    @np.errstate(all="ignore")
    def file(self, kind: str) -> bytes:
        """Return the plot as an svg, png, pdf or gif file."""
        if kind == "gif" and self.azimuth is None:
            raise InputError("download", "Only a surface over two predictors can turn.")
        return WRITERS[kind](self.make(), PRINTED[self.request.size])


def plots_in(result: Result, section: str) -> list[Plot]:
    """Return the plots of one part of the page."""
    request, plots = result.data.request, []
    if section == "transformed":
        return [*_transformed(result)]
    if isinstance(result, SingleFit):
        for each in FIT_PLOTS:
            if each.section == section and each.applies(result):
                make = partial(each.picture, result.with_sound_errors)
                plots.append(Plot(each.name, each.title, request, make, is_small=each.is_small))
    elif isinstance(result, GroupedFit) and section == "beside" and estimates.are_many(result):
        make = partial(estimates.parameters_picture, result)
        plots.append(Plot("parameters", "Parameters by group", request, make))
    return plots


def plot_named(result: Result, name: str = "") -> Plot:
    """Return the plot that `figure` names, or the main one if the name is empty."""
    if (name := name.strip().lower()) in ("", "main"):
        return _main(result)
    sections = dict.fromkeys([*(each.section for each in FIT_PLOTS), "transformed"])
    plots = {plot.name: plot for section in sections for plot in plots_in(result, section)}
    if name not in plots:
        names = listing(["main", *plots], 12)
        raise InputError("figure", f"There is no such plot. This result has {names}.")
    return plots[name]


def on_one_plot(result: Result) -> Picture:
    """Return the main picture, or the nearest to it that one pair of flat axes can hold."""
    every = series_of(result)
    if len(every) > MOST_OVERLAID and result.data.dataset.groups:
        return flat.crowded(result, every)
    if not 0 < len(every) <= MOST_OVERLAID and not isinstance(result, GroupedFit):
        models = result.drawn if isinstance(result, Ranking) else []
        return several.observed_against_fitted(
            leading(result), {each.title: each.fit for each in models}
        )
    return flat.overlaid(result, every, drawn(result.data.request))


def _main(result: Result) -> Plot:
    plot, every = partial(Plot, "main", "Plot", result.data.request), series_of(result)
    if MOST_OVERLAID < len(every) <= MOST_PANELS:
        return plot(partial(flat.in_panels, result, every))
    if isinstance(result, SingleFit) and not every:
        angle = several.azimuth_of(result)
        if angle is not None:
            return plot(partial(several.surface_picture, leading(result), angle), angle)
    return plot(partial(on_one_plot, result))


def _transformed(result: Result) -> Iterator[Plot]:
    request = result.data.request
    if isinstance(result, SingleFit) and len(result.fit.sample.predictors) == 1:
        for fit in result.fit.by_every_method:
            if fit.linearized:
                make = partial(transformed.transformed_picture, fit, request.title, result.data)
                yield Plot(fit.method, f"{method_label(fit.method)} plot", request, make)
    elif has_reciprocal_plot(result) and (every := series_of(result)):
        make = partial(transformed.reciprocal_picture, every)
        yield Plot("lineweaver-burk", "Lineweaver-Burk plot", request, make)
