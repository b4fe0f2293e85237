"""Seeded experiments whose truth is known. benchmarks/claims.py runs more of the same."""

from functools import partial

import numpy as np
from scipy.signal import lfilter

import leastwise

DOSES = np.geomspace(0.01, 100, 9).repeat(2)
EIGHT = np.arange(1.0, 9)


def inhibition(dose, half):
    return 5 + 95 / (1 + dose / half)


def wandering(random, size, correlation=0.6):
    return lfilter([1], [1, -correlation], random.normal(size=size + 50))[50:]


def grouped(calculator, xs, ys, **fields):
    names = [f"g{index}" for index, x in enumerate(xs) for _ in x]
    x, y = np.concatenate(xs), np.concatenate(ys).round(4)
    return leastwise.fit(calculator, x=x, y=y, group=names, **fields)


def lines(random, count=6, noisy=1, steeper=0, **fields):
    ys = EIGHT + random.normal(0, 0.5, (count, 8)) * np.append(noisy, np.ones(count - 1))[:, None]
    ys[-1] += steeper * EIGHT
    return grouped("linear", [EIGHT] * count, ys, **fields)


def small_noisy_line(random):
    xs = [np.linspace(1, 8, size) for size in (6, 24)]
    ys = [random.normal(x, scatter) for x, scatter in zip(xs, (1.5, 0.5), strict=True)]
    return grouped("linear", xs, ys)


def two_series(random, size, higher=0):
    x = np.arange(float(size))
    ys = [0.1 * x + wandering(random, size) + shift for shift in (0, higher)]
    return grouped("linear", [x, x], ys)


def compounds(random, halves, **fields):
    ys = [random.normal(inhibition(DOSES, half), 4) for half in halves]
    return grouped("dose-response", [DOSES] * len(ys), ys, **fields)


def series(random, calculator, slope=0, **fields):
    x = np.arange(80.0)
    return leastwise.fit(calculator, x=x, y=(slope * x + wandering(random, 80)).round(3), **fields)


def surface(random, first=0, second=0):
    """A central composite design with five runs at its centre."""
    a = np.array([-1, -1, 1, 1, -1.414, 1.414, 0, 0, 0, 0, 0, 0, 0])
    b = np.array([-1, 1, -1, 1, 0, 0, -1.414, 1.414, 0, 0, 0, 0, 0])
    y = random.normal(50 - first * a**2 - second * b**2).round(2)
    return leastwise.fit("plane", x1=60 + 9 * a, x2=7 + b, y=y, squares=True, interactions=True)


def predictors(random, slope=0):
    x = random.normal(size=(8, 40)).round(2)
    columns = {f"x{index}": values for index, values in enumerate(x, 1)}
    return leastwise.fit("multiple", **columns, y=random.normal(slope * x[0]).round(2))


def methods(random, factor=1, size=40, **fields):
    """Skewed levels, with a scatter that is partly constant and partly in proportion."""
    level = random.lognormal(3, 1, size)
    x, y = random.normal([level, factor * level], np.hypot(0.2, 0.03 * level)).round(3)
    return leastwise.fit("method-comparison", x=np.abs(x), y=np.abs(y), **fields)


def with_settings(kind, experiment, **settings):
    return kind, partial(experiment, **settings)


_SEN = {"calculator": "robust", "method": "theil-sen"}
NOTHING_THERE = {
    "6 equal lines": with_settings("differs", lines),
    "6 equal lines, one 3 times as noisy": with_settings("differs", lines, noisy=3),
    "12 equal lines, with `hc3`": with_settings("differs", lines, count=12, standard_errors="hc3"),
    "equal lines of 24 points and of 6 noisy ones": with_settings("differs", small_noisy_line),
    "2 equal series of 100, ρ = 0.6": with_settings("differs", two_series, size=100),
    "2 equal series of 30, ρ = 0.6": with_settings("differs", two_series, size=30),
    "3 equal dose-response curves": with_settings("differs", compounds, halves=(1, 1, 1)),
    "a line through 80 points, ρ = 0.6": with_settings("trend", series, calculator="linear"),
    "Sen's slope of the same": with_settings("trend", series, **_SEN),
    "8 predictors of noise": with_settings("trend", predictors),
    "a surface of noise": with_settings("optimum", surface),
    "a surface on which one factor has no effect": with_settings("optimum", surface, first=4),
    "identical methods, 40 samples": with_settings("bias", methods),
    "identical methods, 10 samples, Deming": with_settings(
        "bias", methods, size=10, method="deming"
    ),
}
SOMETHING_THERE = {
    "1 of 6 lines is 55% steeper": with_settings("differs", lines, steeper=0.55),
    "the same, beside a noisy line": with_settings("differs", lines, steeper=0.55, noisy=3),
    "the same, with `hc3`": with_settings("differs", lines, steeper=0.55, standard_errors="hc3"),
    "1 of 2 series is higher by 2": with_settings("differs", two_series, size=100, higher=2),
    "1 of 3 IC50 is 3 times as large": with_settings("differs", compounds, halves=(1, 1, 3)),
    "Sen's slope of 0.08 a step, ρ = 0.6": with_settings("trend", series, slope=0.08, **_SEN),
    "1 of 8 predictors has a slope of 1": with_settings("trend", predictors, slope=1),
    "a surface that falls by 4 each way": with_settings("optimum", surface, first=4, second=4),
    "a method that reads 5% high": with_settings("bias", methods, factor=1.05),
}


def share_of(kind, experiment, trials, seed=0):
    random = np.random.default_rng(seed)
    fits = (experiment(random) for _ in range(trials))
    return np.mean([any(claim.kind == kind for claim in fit.claims) for fit in fits])


_LINE_METHODS = [
    {"calculator": "linear"},
    {"calculator": "linear", "standard_errors": "hc3"},
    {"calculator": "linear", "weights": "1/x"},
    {"calculator": "x-on-y"},
    {"calculator": "orthogonal"},
    {"calculator": "polynomial"},
    {"calculator": "exponential"},
    {"calculator": "exponential-plateau"},
    {"calculator": "michaelis-menten"},
    {"calculator": "dose-response"},
    {"calculator": "robust", "method": "huber"},
    {"calculator": "robust", "method": "absolute"},
    {"calculator": "robust", "method": "theil-sen"},
    {"calculator": "method-comparison"},
    {"calculator": "method-comparison", "method": "deming"},
    {"calculator": "multiple"},
    {"calculator": "plane", "squares": True, "interactions": True},
]


def near_the_threshold(random):
    """Return any kind of result, for data whose effects are about as large as the noise allows."""
    fields = dict(_LINE_METHODS[random.integers(len(_LINE_METHODS))])
    count, size = random.choice([1, 1, 2, 3]), random.choice([4, 6, 9, 15, 40])
    if is_surface := fields["calculator"] in ("multiple", "plane"):
        count, size = 1, size + 5
    x = np.tile(np.arange(1.0, size + 1), count)
    noise = wandering(random, len(x), random.choice([0, 0, 0.9])) * x ** random.choice([0, 0, 0.7])
    changes = random.normal(0, 8 / size**1.5, count).repeat(size) * random.choice([0, 1, 4])
    y = changes * x + noise + (x if fields["calculator"] == "method-comparison" else 20)
    if is_surface:
        other = random.permutation(x)
        y -= random.choice([0, 20]) * (np.square([x, other] - x.mean()).sum(axis=0) / size**2)
        fields |= {"x1": x, "x2": other}
    else:
        fields |= {"x": x} | ({"group": np.repeat([*"ABC"[:count]], size)} if count > 1 else {})
    try:
        return leastwise.fit(**fields, y=y.round(random.choice([0, 3])))
    except leastwise.InputError:
        return near_the_threshold(random)
