"""The declaration of a sum of peaks, made for the number that was given or found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.requirements import require_spread
from ...fitting.sample import Sample
from ...fitting.solution import POSITIVE, UNBOUNDED
from ...formula.expression import Equation
from ...messages import InputError, Note, Remedy, counted
from ...solvers.exact.models import fit_line
from ...solvers.nonlinear.curve import FROM_START, Curve
from ...solvers.nonlinear.solver import fit_curves
from ...typography import subscripted
from ..batch import starting_from
from ..declaration import Derived, Model, Parameter
from .search import Arrangement, arrangements, least_bic, peak_bounds
from .shapes import MOST_PEAKS, SHAPES, Layout

_MOST_GROUPS_COUNTED = 12
"""The number of peaks is found from this many groups, since each costs a search."""
_FEWEST_POINTS_ACROSS = 3
"""Fewer points than this within a width of its centre cannot give a peak's three figures."""
_DECISIVE = 10
"""A gap in BIC from which one arrangement is clearly the better: odds of about 150 to 1."""
_FIND_THE_NUMBER = Remedy("Find the number", {"count": ""})

_BASELINES = {"constant": "a constant", "none": "no", "linear": "a linear"}
_PARAMETERS = {
    "position": Parameter("position", "position", unit="{x}"),
    "height": Parameter("height", "height", is_factor=True, unit="{y}"),
    "fwhm": Parameter("fwhm", "FWHM", bounds=POSITIVE, unit="{x}"),
    "eta": Parameter("eta", "η", bounds=(0, 1)),
    "baseline": Parameter("baseline", "baseline", "its level at x = 0", unit="{y}"),
    "slope": Parameter("slope", "slope", "the baseline’s", unit="{y} per {x}"),
}


@dataclass(frozen=True, kw_only=True)
class PeakModel(Model):
    """The model of a number of peaks on a baseline, which a search has arranged for the data."""

    layout: Layout
    tried: tuple[Arrangement, ...]
    """The best arrangement for each number of peaks from 0. Empty for groups."""

    def components(self, fit: Fit) -> dict[str, Equation]:
        whole, numbers = fit.equations[0], self.layout.numbers
        flat = {**whole.values, **{f"height{number}": 0.0 for number in numbers}}
        alone = {f"Peak {n}": flat | {f"height{n}": whole.values[f"height{n}"]} for n in numbers}
        parts = (alone if len(alone) > 1 else {}) | {"Baseline": flat}
        return {name: Equation(whole.expression, values) for name, values in parts.items()}


def with_peaks(
    model: Model, samples: Sequence[Sample], count: int | None, shape: str, baseline: str
) -> tuple[PeakModel, list[Note]]:
    """Return the model of `count` peaks, or of the number with the least BIC, and notes on it.

    Groups all get the most peaks that any of them has. Data that have none get one, whose claim
    of an effect then fails.
    """
    if len(samples) == 1:
        require_spread(samples[0], len(Layout(count or 1, shape, baseline).names))
        tried = arrangements(samples[0], shape, baseline, count)
        best = tried[count or least_bic(tried).layout.count or 1]
        notes = _notes(samples[0], tried, best, is_given=count is not None)
        return _declared(model, best.layout, tried), [
            *notes,
            *_false_peaks(samples[0], tried, best),
        ]
    one = Layout(1, shape, baseline)
    usable = (each for each in samples[:_MOST_GROUPS_COUNTED] if _has_room(each, one))
    counts = (least_bic(arrangements(each, shape, baseline, None)).layout.count for each in usable)
    return _declared(model, replace(one, count=count or max(counts, default=1) or 1), []), []


def _has_room(sample: Sample, layout: Layout) -> bool:
    return len(np.unique(sample.predictors[0])) >= len(layout.names)


def _declared(model: Model, layout: Layout, tried: Sequence[Arrangement]) -> PeakModel:
    def parameter(name: str) -> Parameter:
        kind = _PARAMETERS[name.rstrip("0123456789")]
        return replace(kind, name=name, symbol=kind.symbol + subscripted(name[len(kind.name) :]))

    return model.specialised(
        PeakModel,
        layout=layout,
        tried=tuple(tried),
        title=counted(layout.count, f"{SHAPES[layout.shape].title} peak"),
        printed=f"with {_BASELINES[layout.baseline]} baseline",
        formula=layout.formula,
        parameters=tuple(map(parameter, layout.names)),
        derived=_areas(layout),
        quoted=("position1", "height1", "fwhm1", "area1") if layout.count == 1 else (),
        fitter=partial(_fit_peaks, layout, tried[layout.count] if tried else None),
    )


def _areas(layout: Layout) -> tuple[Derived, ...]:
    """Return each peak's area and then, if there are several, its share of them all."""
    total = " + ".join(f"area{number}" for number in layout.numbers)
    areas, shares = [], []
    for number in map(str, layout.numbers):
        area, low = SHAPES[layout.shape].area.replace("#", number), subscripted(number)
        areas.append(Derived(f"area{number}", area, f"area{low}", unit="{y}·{x}"))
        share = f"100*area{number}/({total})"
        shares.append(Derived(f"share{number}", share, f"share{low}", unit="%"))
    return (*areas, *(shares if layout.count > 1 else ()))


def _fit_peaks(
    layout: Layout,
    found: Arrangement | None,
    curve: Curve,
    samples: Sequence[Sample],
    options: Options,
) -> list[Fit | InputError]:
    """Return each sample's fit, from the arrangement that was `found`, or else from a search."""
    fits: list[Fit | InputError] = []
    for sample in samples:
        near = (
            found or arrangements(sample, layout.shape, layout.baseline, layout.count)[layout.count]
        )
        bounds = {**peak_bounds(layout, sample, are_dips=near.are_dips)}
        bounds |= dict.fromkeys(options.fixed, UNBOUNDED)
        values = {name: float(np.clip(each, *bounds[name])) for name, each in near.values.items()}
        bounded = replace(curve, bounds=bounds, effort=FROM_START)
        [fit] = fit_curves(bounded, [sample], starting_from(values, options))
        if isinstance(fit, Fit) and layout.baseline == "linear":
            fit = replace(fit, background=fit_line(sample, Options()).statistics)
        fits.append(fit)
    return fits


def _notes(
    sample: Sample, tried: list[Arrangement], best: Arrangement, *, is_given: bool
) -> list[Note]:
    """Return the warnings that the number of peaks may be wrong."""
    count, least = best.layout.count, least_bic(tried)
    if is_given:
        if not (least.layout.count and least.bic < best.bic - _DECISIVE):
            return []
        more = "more" if least.layout.count > count else "fewer"
        message = f"By BIC, the data call for {more} peaks than {count}."
        return [Note("peak_count", message, "warning", remedies=(_FIND_THE_NUMBER,))]
    if simpler := _with_freer_shapes(sample, best):
        message = (
            f"With pseudo-Voigt peaks on a sloping baseline, {simpler.layout.count} fit better "
            f"than these {count}, by BIC. Some of these only make up for the shape of the others, "
            "or for the baseline."
        )
        remedy = Remedy("Use those", {"shape": "pseudo-voigt", "baseline": "linear"})
        return [Note("peak_shape", message, "warning", remedies=(remedy,))]
    if count == MOST_PEAKS:
        message = (
            f"At most {MOST_PEAKS} peaks are fitted. If there are more, fit a part of the range."
        )
        return [Note("peak_count", message, "warning")]
    return []


def _false_peaks(sample: Sample, tried: list[Arrangement], best: Arrangement) -> list[Note]:
    """Return a warning about the peaks that look like a spike, or like a bend of the baseline."""
    x, values, sentences = sample.predictors[0], best.values, []
    if not least_bic(tried).layout.count:
        return []
    for number in best.layout.numbers:
        position, width = values[f"position{number}"], values[f"fwhm{number}"]
        if not x.min() < position < x.max():
            sentences.append(f"Peak {number} lies beyond the data, and may be a curved baseline.")
        elif len(np.unique(x[np.abs(x - position) < width])) < _FEWEST_POINTS_ACROSS:
            sentences.append(f"Peak {number} rests on one or two points, and may be a spike.")
    advice = "Leave out those rows, or the other peaks’ shares of the area will be too low."
    return [Note("peak_doubtful", " ".join([*sentences, advice]), "warning")] if sentences else []


def _with_freer_shapes(sample: Sample, best: Arrangement) -> Arrangement | None:
    """Return fewer peaks of a freer shape that fit better, if some of `best` look like patches.

    A wrong shape or baseline is patched with a wide peak that lies under another.
    """
    freer = Layout(best.layout.count - 1, "pseudo-voigt", "linear")
    is_as_free = (best.layout.shape, best.layout.baseline) == (freer.shape, freer.baseline)
    if is_as_free or not (best.has_hidden_peak and _has_room(sample, freer)):
        return None
    other = least_bic(arrangements(sample, freer.shape, freer.baseline, None, freer.count))
    return other if other.bic < best.bic else None
