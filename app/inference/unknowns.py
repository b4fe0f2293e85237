"""Samples of unknown x, and the standards read back as if they were."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import nan

import numpy as np

from ..arrays import Floats
from ..design.design import Design
from ..fitting.fit import Fit
from ..reading import Unknowns
from .inversion import Inversion, invert, solve
from .original_units import restored_inversions

MOST_STANDARDS = 1000


@dataclass(frozen=True)
class Unknown:
    """x, its error and its interval are for the sample before it was diluted."""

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
    is_below_lowest: bool
    """Between the blank and the lowest standard that holds anything."""
    as_fitted: Inversion


@dataclass(frozen=True)
class Standard:
    x: float
    readings: int
    y: float
    cv: float
    read_back: float
    recovery: float
    """In percent; NaN for a blank."""


def find_unknowns(fit: Fit, design: Design, samples: Unknowns) -> tuple[Unknown, ...]:
    as_fitted = invert(fit, design.response.forward(samples.means), samples.counts)
    found = restored_inversions(design, as_fitted, samples.means)
    columns = samples.names, samples.cvs.tolist(), samples.dilutions.tolist(), found, as_fitted
    standards = design.columns[0].values
    lowest = float(standards.min(where=standards != 0, initial=np.inf))
    return tuple(_unknown(*row, lowest) for row in zip(*columns, strict=True))


def _unknown(
    name: str, cv: float, dilution: float, found: Inversion, as_fitted: Inversion, lowest: float
) -> Unknown:
    figures = (found.root, found.standard_error, found.low, found.high)
    x, error, low, high = (dilution * figure for figure in figures)
    is_outside = found.extrapolated or not found.is_solved
    is_low = not is_outside and found.root < lowest
    readings, y = found.replicates, found.reading
    return Unknown(
        name, readings, y, cv, dilution, x, error, low, high, is_outside, is_low, as_fitted
    )


@np.errstate(all="ignore")
def read_back(fit: Fit, design: Design) -> Sequence[Standard]:
    """Nothing where a reading could stand for two x, or there are too many x to be standards."""
    if len(design.predictors) > 1 or design.columns[0].date_origin or not _is_monotone(fit):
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
    found = predictor.back(solve(fit, design.response.forward(means)))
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
