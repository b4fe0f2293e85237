"""A least-squares line in doubles, for a linearization that only stands beside the answer."""

import math
from fractions import Fraction

import numpy as np

from ...arrays import blocks
from ...fitting.fit import Fit, wald_estimate
from ...fitting.parts import (
    NormalEquations,
)
from ...fitting.sample import Sample
from ...fitting.statistics import FitStatistics
from ...formula.expression import Equation
from ...formula.parser import parse
from ...solvers.nonlinear.model import prepare
from ...solvers.nonlinear.surface import CurveSurface

_LINE, _NAMES = parse("alpha + beta*x"), ("alpha", "beta")
_LEAST_SHARE = 1e-6
"""Of a sum of squares that may be left by a subtraction, if ten digits are to remain."""


def quick_line(rows: Sample, confidence: float) -> Fit | None:
    """Of unweighted rows. None where doubles would lose digits, and the exact solver is needed."""
    (x,), y, size = rows.predictors, rows.response, rows.size
    mean_x, mean_y = float(x.sum()) / size, float(y.sum()) / size
    products = np.zeros(3)
    for block in blocks(size):
        across, up = x[block] - mean_x, y[block] - mean_y
        products += (across @ across, across @ up, up @ up)
    xx, xy, yy = products.tolist()
    if size < 3 or not all(1e-100 < total < 1e100 for total in (xx, yy)):
        return None
    r, slope = xy / math.sqrt(xx * yy), xy / xx
    raw_xx, raw_yy = xx + size * mean_x * mean_x, yy + size * mean_y * mean_y
    if min(r * r, 1 - r * r, xx / raw_xx, yy / raw_yy) < _LEAST_SHARE:
        return None

    squares = [*map(Fraction, (yy - slope * xy, yy, raw_yy))]
    statistics = FitStatistics.of_sums(rows, 2, squares, confidence)
    deviation, distribution = statistics.standard_error, statistics.distribution
    whitener = np.array([[size**-0.5, 0], [-mean_x * xx**-0.5, xx**-0.5]])
    values = {"alpha": mean_y - slope * mean_x, "beta": slope}
    errors = (deviation * np.hypot(*whitener)).tolist()
    surface = CurveSurface(Equation(_LINE, values), prepare(_LINE, _NAMES))
    count, sum_x, sum_y, sum_xx, sum_xy = map(
        Fraction, (size, size * mean_x, size * mean_y, raw_xx, xy + size * mean_x * mean_y)
    )
    sums = ((count, sum_x, sum_y), (sum_x, sum_xx, sum_xy), (sum_y, sum_xy, squares[2]))
    return Fit(
        method="least-squares",
        sample=rows,
        parameters=tuple(
            wald_estimate(name, values[name], error, distribution)
            for name, error in zip(_NAMES, errors, strict=True)
        ),
        surface=surface,
        covariance=surface.covariance(_NAMES, whitener, deviation, distribution),
        equations=(surface.equation,),
        statistics=statistics,
        whitener=whitener,
        terms=((), (0,)),
        normal_equations=NormalEquations(((), (0,)), sums, (*map(Fraction, values.values()),)),
        pearson_r=r,
    )
