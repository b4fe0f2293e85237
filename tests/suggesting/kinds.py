"""Everyday kinds of table, each with the suggestions that suit it."""

from datetime import date, timedelta

import numpy as np

X_WORDS = ["Conc", "Profondeur", "Last (kN)", "x", "Abstand", "濃度", "Setting"]
Y_WORDS = ["Signal", "y", "Höhe", "Réponse", "Lectura", "Output (V)"]
KINDS = {}


def kind(*wanted, **fields):
    """Register a maker of headings and columns, with the right calculators and their fields."""

    def register(make):
        KINDS[make.__name__] = make, wanted, fields
        return make

    return register


def table_of(headings, *columns):
    rows = zip(*columns, strict=True)
    cells = ([f"{c:.5g}" if isinstance(c, float) else str(c) for c in row] for row in rows)
    return "\n".join(map("\t".join, [headings, *cells]))


def pair(rng, x, y, noise=0.0, share=0.0):
    """In a unit of any size, with noise as a part of the range of y, or of y itself."""
    y = y * rng.normal(1, share, len(x)) + rng.normal(0, noise * np.ptp(y), len(x))
    return [rng.choice(X_WORDS), rng.choice(Y_WORDS)], x, y * 10.0 ** rng.integers(-3, 5)


def steps(rng, fewest=8, most=40):
    """Return even steps in some unit, and the same from 0 to 1."""
    count = rng.integers(fewest, most)
    return np.arange(count) * rng.choice([0.5, 2, 5, 250]), np.linspace(0, 1, count)


@kind("linear")
def line(rng):
    x, t = steps(rng, 5)
    return pair(
        rng, x, rng.uniform(-1, 2) + rng.choice([-1, 1]) * t, rng.choice([0.005, 0.05, 0.2])
    )


@kind("linear")
def long_line(rng):
    x = rng.normal(50, 10, 3000)
    return pair(rng, x, 200 + 3 * x, 0.1)


@kind("linear")
def noise(rng):
    x, _ = steps(rng, 6, 80)
    return pair(rng, x, rng.normal(rng.choice([0, 10]), 1, len(x)))


@kind("linear")
def line_with_a_wild_point(rng):
    x, t = steps(rng, 10)
    return pair(rng, x, 1 + t + 0.5 * (np.arange(len(x)) == rng.integers(2, len(x) - 2)), 0.02)


@kind("linear", weights="1/fit2")
def standards_over_decades(rng):
    x = np.repeat([0.1, 0.5, 1, 5, 10, 50, 100, 500], rng.integers(1, 4))
    return pair(rng, x, 30 * x, share=0.04)


@kind("linear")
def diluted_standards(rng):
    x = 100 / 2.0 ** np.arange(rng.integers(5, 9))
    return pair(rng, x, 2 + x, 0.005)


@kind("linear", y_error_column="±")
def error_bars(rng):
    x, t = steps(rng, 6, 15)
    headings, x, y = pair(rng, x, 1 + t, 0.03)
    return [*headings, "±"], x, y, np.ptp(y) * rng.uniform(0.02, 0.05, len(x))


@kind("dose-response")
def doses(rng):
    x = np.repeat(30 / 3.0 ** np.arange(rng.integers(7, 11)), rng.integers(1, 4))
    y = 1 / (1 + (np.median(x) * rng.uniform(0.5, 2) / x) ** rng.uniform(0.8, 2))
    return pair(rng, x, 0.05 + rng.choice([y, 1 - y]), 0.03)


@kind("dose-response")
def twofold_immunoassay(rng):
    x = np.append(1000 / 2.0 ** np.arange(7), 0)
    y = 0.08 + 3 * x**1.1 / (x**1.1 + 400**1.1)
    return ["pg/mL", "OD450", "OD450"], x, *(y * rng.normal(1, 0.03, 8) for _ in range(2))


@kind("log-dose-response")
def log_doses(rng):
    x = np.arange(-10, -3.9, rng.choice([0.5, 0.75]))
    return pair(rng, x, 1 / (1 + 10 ** (x + rng.uniform(6, 8))), 0.03)


@kind("michaelis-menten")
def saturation(rng):
    x = np.repeat([0.5, 1, 2, 3, 5, 8, 12, 20, 30], rng.integers(1, 4))
    return pair(rng, x, x / (rng.uniform(2, 8) + x), 0.02)


@kind("langmuir")
def isotherm(rng):
    x = np.sort(rng.uniform(1, 150, 10))
    return ["Ce (mg/L)", "qe (mg/g)"], x, 80 * x / (25 + x) + rng.normal(0, 1, 10)


@kind("exponential")
def decay_or_growth(rng):
    x, t = steps(rng, 10)
    return pair(rng, x, np.exp(rng.choice([-4, 3]) * t), *rng.choice([(0.01, 0), (0, 0.04)]))


@kind("exponential-plateau")
def approach_to_a_plateau(rng):
    x, t = steps(rng, 15)
    return pair(rng, x, 2 + rng.choice([-1, 1]) * np.exp(-4 * t), 0.01)


@kind("power")
def allometry(rng):
    x = rng.lognormal(2, 1.5, 40)
    return pair(rng, x, x ** rng.choice([0.6, 0.75, 1.5]), share=0.1)


@kind("logistic-growth", "boltzmann")
def s_shaped_growth(rng):
    x, t = steps(rng, 12)
    return pair(rng, x, 1 / (1 + np.exp(-12 * (t - 0.45))), 0.02)


@kind("polynomial")
def parabola(rng):
    x, t = steps(rng, 10)
    return pair(rng, x, 1 - (t - rng.uniform(0.4, 0.6)) ** 2, 0.03)


@kind("gaussian")
def peak_or_dip(rng):
    x, t = steps(rng, 20, 300)
    return pair(rng, x + 400, 2 + rng.choice([-1, 1]) * np.exp(-(((t - 0.55) / 0.14) ** 2)), 0.02)


@kind("peaks")
def spectrum(rng):
    x, t = steps(rng, 200, 2000)
    y = sum(rng.uniform(0.4, 1) * np.exp(-(((t - at) / 0.03) ** 2)) for at in (0.2, 0.5, 0.58))
    return pair(rng, x, 0.1 + y, 0.01)


@kind("sine")
def wave(rng):
    x, t = steps(rng, 30, 200)
    return pair(rng, x, 3 + np.sin(rng.uniform(10, 30) * t + 1), 0.06)


@kind("linear", time_unit="years")
def dated_trend(rng):
    days = np.arange(rng.integers(30, 200)) * 30
    dates = [date(2005, 1, 1) + timedelta(int(day)) for day in days]
    return ["Datum", "Pegel"], dates, 40 + days / 900 + rng.normal(0, 1, len(days))


@kind("michaelis-menten", group_column="Souche")
def labelled_groups(rng):
    x, top = np.tile([1.0, 2, 4, 6, 10, 15, 25, 40], 2), np.repeat([50, 30], 8)
    y = top * x / (5 + x) + rng.normal(0, 0.7, 16)
    return ["S", "v", "Souche"], x, y, np.repeat(["sauvage", "mutant"], 8)


@kind("exponential-plateau", y_as="groups")
def a_column_for_each_group(rng):
    x, t = steps(rng, 15)
    ys = (20 + 60 * np.exp(-rate * t) + rng.normal(0, 0.5, len(x)) for rate in (2.5, 4, 7))
    return ["t", "Glass", "Steel", "Paper"], x, *ys


@kind("plane")
def two_predictors(rng):
    a, b = rng.uniform(10, 50, (2, 25))
    return ["Girth", "Age", "Volume"], a, b, 5 + 2 * a + b + rng.normal(0, 4, 25)


@kind("multiple")
def many_predictors(rng):
    xs = rng.normal(20, 4, (4, 60))
    return ["wt", "hp", "drat", "qsec", "mpg"], *xs, [1, -2, 0, 1] @ xs + rng.normal(0, 3, 60)


@kind("multiple", squares="on")
def response_surface(rng):
    a, b = (each.ravel() for each in np.meshgrid([60.0, 70, 80, 90], [4.0, 5, 6, 7]))
    y = 90 - (a - 76) ** 2 / 20 - 4 * (b - 5.4) ** 2 + rng.normal(0, 0.7, 16)
    return ["Temp", "pH", "Yield"], a, b, y


@kind("inhibition")
def enzyme_inhibition(rng):
    s, i = (each.ravel() for each in np.meshgrid([1.0, 2, 5, 10, 20, 50], [0.0, 5, 15]))
    return ["S", "I", "v"], s, i, 100 * s / (4 * (1 + i / 5) + s) + rng.normal(0, 1.5, 18)


@kind("multiple")
def means_of_categories(rng):
    return ["Diet", "Gain"], np.repeat(["low", "mid", "high"], 6), rng.normal(50, 5, 18)


@kind("method-comparison")
def two_methods(rng):
    level = rng.lognormal(2, 0.5, rng.integers(15, 80))
    return ["Referenz", "Neu"], *(level * rng.normal(k, 0.04, len(level)) for k in (1, 1.05))


@kind("poisson")
def counts(rng):
    x = rng.uniform(0, 10, 50).round(1)
    return ["Cover", "Nests"], x, rng.poisson(np.exp(0.22 * x - 0.3))


@kind("logistic")
def labelled_outcomes(rng):
    age, dose = rng.normal(50, 10, (2, 80)).round()
    return ["Age", "BMI", "Krank"], age, dose, np.where(rng.logistic(50, 5, 80) < age, "ja", "nein")


@kind("lethal-dose")
def deaths(rng):
    x = 3.0 ** np.arange(6)
    return ["mg/L", "Morts", "n"], x, rng.binomial(30, 1 / (1 + (15 / x) ** 1.5)), [30] * 6


@kind("poisson", exposure_column="Total")
def rare_events(rng):
    age, years = np.arange(20, 80, 5), rng.integers(2000, 9000, 12)
    return ["Age", "Total", "Cases"], age, years, rng.poisson(years * np.exp(age / 14 - 11))


@kind("dose-response")
def plate(rng):
    return ["", *map(str, range(1, 13))], "ABCDEFGH", *rng.uniform(0.05, 2.5, (12, 8))


def is_right(name, first):
    _, wanted, fields = KINDS[name]
    return first.calculator in wanted and fields.items() <= first.fields.items()
