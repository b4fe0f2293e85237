"""Say why a figure is undefined or an answer is missing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from math import isnan

from ..fitting.fit import Fit
from ..messages import Note, listing
from .claims import Claims
from .derived import DerivedQuantity
from .inversion import Inversion
from .unknowns import Unknown

_NO_EFFECT = Note(
    "no_effect",
    "This fit follows the data no better than a flat line, allowing for all the shapes that it "
    "could have taken. Its shape may be pure chance, so do not quote it.",
    "warning",
)
_ON_THE_SHAPE = {"undetermined", "not_converged", "at_bound", "influential"}
"""These doubt a shape that is not quoted anyway, so beside no effect they are only remarks."""
REPLICATES_UNUSED = Note(
    "option_unused", "Replicates count the readings under “Find x from y”, and none were given."
)


def with_the_effect(claims: Claims, notes: Iterable[Note]) -> list[Note]:
    """Return a fit's notes, after a warning if chance would fit as well.

    A single slope needs none, since its own interval says as much.
    """
    has_one_slope = [claim.kind for claim in claims.tested] == ["effect", "trend"]
    if has_one_slope or not claims.fails("effect"):
        return list(notes)
    rest = (replace(note, level="info") if note.code in _ON_THE_SHAPE else note for note in notes)
    return [_NO_EFFECT, *rest]


def on_undefined_figures(fit: Fit, y: str) -> Iterator[Note]:
    """Yield the reasons why figures of the fit as a whole are undefined."""
    statistics = fit.statistics
    if statistics.degrees_of_freedom == 0 and isnan(fit.covariance.scale):
        yield Note(
            "no_spare_points",
            "With only as many points as parameters, the fit leaves no scatter to measure, so the "
            "standard error is undefined. Add a point to get it.",
        )
    if statistics.null_deviance == 0 and statistics.size > 1:
        yield Note("constant_response", f"Every {y} is the same, so r and R² are undefined.")


def worse_than_mean(y: str) -> Note:
    """Return the note on a negative R²."""
    return Note("worse_than_mean", f"R² is below 0: the mean of {y} is closer than this fit.")


def on_missing_roots(
    inversions: Sequence[Inversion], unknowns: Sequence[Unknown], x: str, y: str
) -> Iterator[Note]:
    """Yield a note on the values of y for which the fit gives no x."""
    if missed := [f"{each.y:.15g}" for each in inversions if not each.is_solved]:
        yield Note("no_root", f"No single {x} gives {y} = {listing(missed)} on this fit.")
    if names := [each.name for each in unknowns if isnan(each.x)]:
        yield Note("no_root", f"No {x} on this fit gives the {y} of {listing(names)}.")


def on_median(y: str) -> Note:
    """Return the note on a prediction that was transformed back to the original scale."""
    return Note(
        "median_prediction",
        f"The fit is to a transform of {y}, so each prediction is the median of {y}, not its mean.",
    )


def on_derived(quantities: Sequence[DerivedQuantity]) -> Iterator[Note]:
    """Yield a note on the typed quantities that have no value."""
    if names := [each.symbol for each in quantities if isnan(each.value) and not each.is_declared]:
        yield Note(
            "undefined_quantity", f"The fitted parameters give no value for {listing(names)}."
        )
