"""Which plots and which layers each kind of result has. None is worked out until it is drawn."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter

import numpy as np

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import GroupedFit
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..inference.percent_differences import percent_differences
from ..messages import InputError, listing
from ..models.declaration import Predictors
from ..reporting.names import method_label
from ..reporting.topics.methods import has_reciprocal_plot
from .choices import PlotOptions, layers_asked, options_of
from .drawing.canvas import Picture
from .formats import PRINTED, WRITERS, Drawing, for_page, on_screen
from .pictures import checks, estimates, flat, several, transformed
from .pictures.observations import Layers
from .pictures.series import MOST_OVERLAID, MOST_PANELS, Series, leading, series_of

_Offer = tuple[str, str, Callable[[], Picture]]
"""A plot's name, its title and the function that makes it."""

_SMALL_SECTIONS = ("diagnostics", "classification", "residuals")
_READ_AT_INTERCEPTS = ("lineweaver-burk", "eadie-hofstee", "scatchard", "hanes-woolf")


@dataclass(frozen=True)
class Plot:
    """One plot of one result, ready to be drawn for the page or as a file."""

    name: str
    """The value of `figure` that downloads it."""
    title: str
    make: Callable[[], Picture]
    options: PlotOptions
    azimuth: float | None = None
    """The angle from which a surface is seen. Only a surface can turn."""
    is_small: bool = False

    @property
    def inches(self) -> float:
        """The width of its files."""
        size = PRINTED[self.options.size]
        return size.width * size.zoom / 72

    def drawing(self, *, is_narrow: bool = False) -> Drawing:
        """Return the plot as the page shows it."""
        size = on_screen(self.options.size, is_narrow=is_narrow or self.is_small)
        return for_page(self._picture(), size)

    def file(self, kind: str) -> bytes:
        """Return the plot as an svg, png, pdf or gif file."""
        if kind == "gif" and self.azimuth is None:
            raise InputError("download", "Only a surface over two predictors can turn.")
        return WRITERS[kind](self._picture(), PRINTED[self.options.size])

    @np.errstate(all="ignore")
    def _picture(self) -> Picture:
        return replace(self.make(), title=self.options.title)


def plots_in(result: Result, section: str) -> list[Plot]:
    """Return the plots for the page's `Plots` element of this name."""
    offers = [*_SECTIONS[section](leading(result))] if isinstance(result, SingleFit) else []
    if section == "beside" and isinstance(result, GroupedFit) and estimates.are_many(result):
        offers.append(("parameters", "Parameters by group", partial(estimates.by_group, result)))
    if section == "transformed" and has_reciprocal_plot(result) and (every := series_of(result)):
        make = partial(transformed.reciprocals, every)
        offers.append(("lineweaver-burk", "Lineweaver-Burk plot", make))
    options, is_small = options_of(result.data), section in _SMALL_SECTIONS
    return [Plot(*offer, options, is_small=is_small) for offer in offers]


def plot_named(result: Result, name: str = "") -> Plot:
    """Return the plot that `figure` names, or the main one if the name is empty."""
    if (name := name.strip().lower()) in ("", "main"):
        return _main(result)
    plots = {plot.name: plot for section in _SECTIONS for plot in plots_in(result, section)}
    if name not in plots:
        names = listing(["main", *plots], 12)
        raise InputError("figure", f"There is no such plot. This result has {names}.")
    return plots[name]


def on_one_plot(result: Result, every: list[Series]) -> Picture:
    """Return the main picture, or the nearest to it that one pair of flat axes can hold."""
    if len(every) > MOST_OVERLAID and result.data.dataset.groups:
        return flat.crowded(every, _layers(result))
    if 0 < len(every) <= MOST_OVERLAID or isinstance(result, GroupedFit):
        return flat.overlaid(every, _layers(result))
    models = result.drawn if isinstance(result, Ranking) else []
    fits = {each.title: each.fit for each in models}
    return several.observed_against_fitted(leading(result), fits, _layers(result))


def _main(result: Result) -> Plot:
    every, options = series_of(result), options_of(result.data)
    make, azimuth = partial(on_one_plot, result, every), None
    if MOST_OVERLAID < len(every) <= MOST_PANELS:
        make = partial(flat.in_panels, every, _layers(result))
    elif isinstance(result, SingleFit) and not every and several.has_surface(result):
        azimuth = several.best_azimuth(result.fit) if options.azimuth is None else options.azimuth
        azimuth %= 360
        make = partial(several.surface, leading(result), azimuth, _layers(result))
    return Plot("main", "Plot", make, options, azimuth)


def _layers(result: Result) -> Layers:
    """Return the layers of the main plot: those that were asked for, and those of the kind."""
    fit = result.fitted[0].result.fit if isinstance(result, GroupedFit) else leading(result).fit
    return Layers(
        layers_asked(result.data),
        residuals=attrgetter("deviance_residuals" if fit.glm else "residuals"),
        shares=fit.glm.family if fit.glm and fit.family.is_proportion else None,
        compares_methods=fit.agreement is not None,
        is_straight=fit.is_line and not isinstance(result, Ranking),
    )


def _beside(result: SingleFit) -> Iterator[_Offer]:
    agreement, point = result.fit.agreement, result.fit.stationary_point
    if agreement:
        yield "differences", "Differences", partial(checks.differences, result, agreement)
    if several.has_contours(result, point):
        yield "contour", "Contours", partial(several.contours, result, point)
    if result.model.predictors is Predictors.ANY and len(result.data.design.labels) > 1:
        yield "coefficients", "Coefficients", partial(estimates.coefficients, result)


def _percent_differences(result: SingleFit) -> Iterator[_Offer]:
    if result.fit.agreement and (percents := percent_differences(result.fit)):
        make = partial(checks.percent_differences, result, percents)
        yield "percent-differences", "Differences in percent", make


def _methods(result: SingleFit) -> Iterator[_Offer]:
    if result.fit.alternatives and (every := series_of(result)):
        layers = _layers(result)
        layers = layers._replace(asked=layers.asked & {"excluded"} | {"methods"})
        yield "methods", "All the methods", partial(flat.overlaid, every, layers)


def _diagnostics(result: SingleFit) -> Iterator[_Offer]:
    diagnostics = result.diagnostics
    if not result.fit.glm and np.isfinite(diagnostics.scaled_residuals).all():
        yield "qq", "Normal Q-Q plot", partial(checks.quantiles, diagnostics)
        if diagnostics.fit.is_least_squares:
            yield "leverage", "Leverage plot", partial(checks.leverage, diagnostics)


def _classification(result: SingleFit) -> Iterator[_Offer]:
    glm = result.fit.glm
    if glm and "cutoff" in result.model.takes and (classifier := result.classifier):
        cutoff = options_of(result.data).cutoff
        yield "roc", "ROC curve", partial(checks.roc_curve, classifier, cutoff)
        yield "calibration", "Calibration plot", partial(checks.calibration, result, glm.family)


def _residuals(result: SingleFit) -> Iterator[_Offer]:
    if result.fit.glm:
        yield "residuals", "Residuals", partial(checks.residuals, result)
        yield "leverage", "Leverage plot", partial(checks.deviance_leverage, result)


def _transformed(result: SingleFit) -> Iterator[_Offer]:
    for fit in result.fit.by_every_method:
        if fit.linearized and len(fit.sample.predictors) == 1:
            make = partial(transformed.linearization, fit.linearized, result.data)
            make = partial(make, has_intercepts=fit.method in _READ_AT_INTERCEPTS)
            yield fit.method, f"{method_label(fit.method)} plot", make


_SECTIONS = {
    "beside": _beside,
    "percent-differences": _percent_differences,
    "methods": _methods,
    "diagnostics": _diagnostics,
    "classification": _classification,
    "residuals": _residuals,
    "transformed": _transformed,
}
"""The further plots of a single fit, by the name of the page's `Plots` element that shows them."""
