"""Samples of unknown x, and the standards read back as if they were."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..design.design import Design
from ..fitting.fit import Fit
from ..reading import Unknowns
from .inversion import Inversion, Inverter
from .original_units import restored_inversions

MOST_STANDARDS = 1000
"""Data with more different x than this were not made up as standards."""


@dataclass(frozen=True)
class Unknown:
    """One sample's result. x, its error and its interval are for the sample before dilution."""

    name: str
    readings: int
    y: float
    cv: float
    dilution: float
    x: float
    standard_error: float
    low: float
    high: float
    extrapolated: bool
    """Outside the standards as measured, or beyond anything that the curve gives."""
    range: Literal["below", "within", "above"] | None
    """Where x lies against the standards. It is None beyond a curve that rises and falls."""
    nearest_standard: float
    """For an x outside the standards, this is the limit that it passes, times the dilution."""
    below_lowest: bool
    """Whether it lies between the blank and the lowest standard that holds anything."""
    below_lod: bool
    """Whether it lies below a straight calibration's limit of detection."""
    as_fitted: Inversion


@dataclass(frozen=True)
class Standard:
    """The observations at one known x, and the x that the fit reads back from their mean."""

    x: float
    readings: int
    y: float
    cv: float
    read_back: float
    recovery: float
    """The read-back x as a percentage of the known one. It is NaN for a blank."""


def find_unknowns(
    inverter: Inverter, design: Design, samples: Unknowns, lod: float
) -> tuple[Unknown, ...]:
    """Return each sample's x. `lod` is the limit of detection, or NaN where there is none."""
    fit = inverter.fit
    as_fitted = inverter.invert(design.response.forward(samples.means), samples.counts)
    restored = restored_inversions(design, as_fitted, samples.means)
    standards = design.columns[0].values
    ends = np.array([standards.min(), standards.max()])
    lowest = float(standards.min(where=standards != 0, initial=np.inf))
    at_ends = design.response.back(fit.surface.values(design.forward([ends])))
    is_monotone = all(each.is_solved for each in restored) or _is_monotone(fit)

    def range_of(found: Inversion) -> Literal["below", "within", "above"] | None:
        if found.is_solved and not found.extrapolated:
            return "within"
        if found.is_solved:
            return "above" if found.x > ends[0] else "below"
        if not is_monotone or at_ends.min() <= found.y <= at_ends.max():
            return None
        # The curve levels off before it reaches this value, so x lies past the nearer end.
        return "above" if np.argmin(np.abs(at_ends - found.y)) else "below"

    def unknown(name: str, cv: float, dilution: float, found: Inversion, raw: Inversion) -> Unknown:
        side = range_of(found)
        return Unknown(
            name,
            found.replicates,
            found.y,
            cv,
            dilution,
            x=dilution * found.x,
            standard_error=dilution * found.standard_error,
            low=dilution * found.low,
            high=dilution * found.high,
            extrapolated=side != "within",
            range=side,
            nearest_standard=dilution * (float(ends[1]) if side == "above" else lowest),
            below_lowest=side == "within" and found.x < lowest,
            below_lod=bool(ends[0] >= 0 and found.x < lod),
            as_fitted=raw,
        )

    columns = samples.names, samples.cvs.tolist(), samples.dilutions.tolist(), restored, as_fitted
    return tuple(map(unknown, *columns))


@np.errstate(all="ignore")
def read_back(inverter: Inverter, design: Design) -> Sequence[Standard]:
    """Return each standard read back, or nothing if the curve turns or x has too many values."""
    if design.predictors[1:] or design.columns[0].date_origin or not _is_monotone(inverter.fit):
        return ()
    (predictor,), readings = design.predictors, design.response.column.values
    if len(np.unique(predictor.column.values[: 2 * MOST_STANDARDS])) > MOST_STANDARDS:
        return ()
    levels, places, counts = np.unique(
        predictor.column.values, return_inverse=True, return_counts=True
    )
    if len(levels) > MOST_STANDARDS:
        return ()
    means = np.bincount(places, readings) / counts
    deviations = np.sqrt(np.bincount(places, (readings - means[places]) ** 2) / (counts - 1))
    found = predictor.back(inverter.solve(design.response.forward(means)))
    cvs, recoveries = _percent(deviations, np.abs(means)), _percent(found, levels)
    columns = (column.tolist() for column in (levels, counts, means, cvs, found, recoveries))
    return tuple(Standard(*row) for row in zip(*columns, strict=True))


def _percent(parts: Floats, wholes: Floats) -> Floats:
    return np.where(wholes == 0, nan, 100 * parts / wholes)


def _is_monotone(fit: Fit) -> bool:
    data = fit.sample.predictors[0]
    places = np.union1d(np.linspace(data.min(), data.max(), 400), data[:: 1 + len(data) // 200])
    heights = fit.surface.values([places])
    steps, rounding = np.diff(heights), 1e-12 * np.ptp(heights)
    return bool((steps > rounding).any() != (steps < -rounding).any())
