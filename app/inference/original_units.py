"""Bring answers from the transformed scales of a fit back to the units that were typed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats, Points
from ..design.design import Design
from .inversion import Inversion
from .prediction import Band, Predictions


def restored_predictions(design: Design, as_fitted: Predictions, points: Points) -> Predictions:
    """Return the predictions with y in its original units, at the points as they were typed."""
    band, response = as_fitted.band, design.response
    (mean_low, low), (mean_high, high) = response.back_interval(
        np.array([band.mean_low, band.low]), np.array([band.mean_high, band.high])
    )
    restored = Band(response.back(band.values), mean_low, mean_high, low, high)
    return Predictions(points, restored, as_fitted.extrapolated)


@np.errstate(all="ignore")
def restored_inversions(
    design: Design, as_fitted: Sequence[Inversion], readings: Floats
) -> Sequence[Inversion]:
    """Return the inversions with x in its original units, for the y as they were typed."""
    if not (design.is_transformed and as_fitted):
        return as_fitted
    (predictor,) = design.predictors
    all_roots = [[each.x, *each.other_roots] for each in as_fitted]
    ends = np.array([(each.low, each.mean_low, each.high, each.mean_high) for each in as_fitted]).T
    (low, mean_low), (high, mean_high) = predictor.back_interval(ends[:2], ends[2:])
    starts = np.cumsum([0, *map(len, all_roots)])
    roots = predictor.back(np.concatenate(all_roots))
    slopes = np.abs(predictor.slope(roots[starts[:-1]]))

    def restored(index: int, inversion: Inversion) -> Inversion:
        reading = float(readings[index])
        root, *others = roots[starts[index] : starts[index + 1]].tolist()
        if np.isnan(root):
            return Inversion(reading, inversion.replicates)
        return replace(
            inversion,
            y=reading,
            x=root,
            standard_error=float(inversion.standard_error / slopes[index]),
            low=float(low[index]),
            high=float(high[index]),
            mean_low=float(mean_low[index]),
            mean_high=float(mean_high[index]),
            other_roots=tuple(sorted(other for other in others if not np.isnan(other))),
        )

    return [restored(index, inversion) for index, inversion in enumerate(as_fitted)]
