"""Made-up data about known lines, and how often each interval holds the truth."""

from dataclasses import dataclass

import numpy as np

from leastwise.fitting.options import Options
from leastwise.solvers.lines.comparison import compare_methods
from leastwise.solvers.lines.robust import fit_robust
from tests.samples import sample_of

ROBUST_METHODS = {
    "absolute": Options("absolute"),
    "huber": Options("huber"),
    "power 1.5": Options("power", exponent=1.5),
    "power 4": Options("power"),
    "theil-sen": Options("theil-sen"),
}


@dataclass(frozen=True)
class Scatter:
    deviation: float = 1.0
    is_rounded: bool = False
    wild_share: float = 0.0
    """Of the points, which scatter ten times as far."""

    def about(self, truth, random):
        is_wild = random.random(len(truth)) < self.wild_share
        y = truth + random.normal(0, self.deviation * np.where(is_wild, 10, 1))
        return y.round() if self.is_rounded else y


SCATTERS = {
    "clean": Scatter(),
    "rounded": Scatter(0.4, is_rounded=True),
    "contaminated": Scatter(wild_share=0.1),
}


def noisy_line(seed, size=25):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, size)
    return x, 3 - 2 * x + random.standard_t(3, size)


def line_of(fit):
    return np.array([*fit.values.values()])


def holds(low, truth, high):
    return low <= truth <= high


def margin(fit, level, deviation=0.0):
    """The fitted value at a level, and half the width of its interval."""
    points = [np.array([level])]
    variance = fit.mean_variances(points)[0] + deviation**2
    return fit.surface.values(points)[0], fit.covariance.distribution.critical_value * variance**0.5


def robust_coverage(options, scatter, size, runs):
    """Shares of runs, and the median half-width over the 95th percentile of the slope's miss."""
    random, x, results = np.random.default_rng(size), np.arange(1.0, size + 1), []
    for _ in range(runs):
        alpha, beta = random.uniform(0, 1), random.uniform(0.5, 3)
        fit = fit_robust(sample_of(x, scatter.about(alpha + beta * x, random)), options)
        level = x[size // 2]
        sound = Scatter(scatter.deviation, scatter.is_rounded)
        reading = sound.about(np.array([alpha + beta * level]), random)[0]
        value, reach = margin(fit, level, fit.observation_deviation)
        results.append(
            [
                holds(fit.slope.low, beta, fit.slope.high),
                holds(fit.intercept.low, alpha, fit.intercept.high),
                abs(reading - value) <= reach,
                (fit.slope.high - fit.slope.low) / 2,
                abs(fit.slope.value - beta),
            ]
        )
    *held, reaches, misses = np.transpose(results)
    shares = dict(zip(("slope", "intercept", "reading"), np.mean(held, axis=1), strict=True))
    return shares, np.median(reaches) / np.quantile(misses, 0.95)


def comparison_coverage(method, is_proportional, size, runs):
    """Two methods that agree, at levels from 1.5 to 20, with errors of 0.3 or of 5%."""
    random, results = np.random.default_rng(size), []

    def measured(levels):
        return levels + random.normal(0, 0.05 * levels if is_proportional else 0.3, len(levels))

    for _ in range(runs):
        levels = random.uniform(1.5, 20, size)
        fit = compare_methods(sample_of(measured(levels), measured(levels)), Options(method))
        agreement, new = fit.agreement, random.uniform(1.5, 20, 50)
        gaps = measured(new) - measured(new)
        held = {
            "slope": holds(fit.slope.low, 1, fit.slope.high),
            "intercept": holds(fit.intercept.low, 0, fit.intercept.high),
            "mean difference": holds(agreement.mean_low, 0, agreement.mean_high),
            "limits": np.mean((agreement.low_limit < gaps) & (gaps < agreement.high_limit)),
        }
        for level in 3.0, 10.0, 18.0:
            value, reach = margin(fit, level)
            held[f"bias at {level:g}"] = abs(value - level) <= reach
        x, y = measured(new), measured(new)
        value, reach = margin(fit, x[0], fit.observation_deviations([x])[0])
        results.append(held | {"reading": abs(y[0] - value) <= reach})
    return {name: np.mean([held[name] for held in results]) for name in results[0]}
