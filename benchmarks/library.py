"""How surely and how fast the library's curves are fitted: `python -m benchmarks.library [SEED]`.

Each problem is a model's typical curve with its values disturbed, noise added and its units
changed. SciPy starts from the true values, in plain units. Leastwise gets no start.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the server; numpy reads it on import

import sys
import time
from statistics import median

import numpy as np
from scipy.optimize import least_squares

import leastwise
from benchmarks.harness import milliseconds, print_table
from leastwise.fitting.options import Options
from leastwise.fitting.weighting import weight_by_rule
from leastwise.formula.evaluation import Program
from leastwise.messages import InputError
from leastwise.models.catalogue import LIBRARY
from leastwise.models.comparable import COMPARABLE
from tests.samples import sample_of

PROBLEMS = 60
ROWS = 20
IN_SET_UNITS = {"bet", "gab", "arrhenius"}
"""Their x is a relative pressure, or in kelvins."""


def library():
    """By family, the curves that are fitted by one method alone."""
    for family in LIBRARY:
        yield (
            family.title,
            [
                model
                for model in family.members
                if getattr(model, "typical", 0) and not model.methods
            ],
        )


def design_of(model, random):
    """Spread as the example's x is, evenly or at random. Two predictors keep the example's."""
    fields = ["x"] if "x" in model.example else ["x1", "x2"]
    columns = [np.array(model.example[field].split(","), dtype=float) for field in fields]
    if len(columns) > 1:
        return columns
    places = np.linspace(0, 1, ROWS) if random.random() < 0.5 else np.sort(random.random(ROWS))
    return [np.quantile(columns[0], places)]


def problem_of(model, random):
    """A sample in random units, and the SSE that SciPy reaches on it."""
    names, points = model.curve.names, design_of(model, random)
    program = Program([model.curve.expression], names)
    typical = np.array([model.typical[name] for name in names], dtype=float)

    def curve(values):
        return program(values, points)[0]

    # Each value changes by about 30%, or by less where that would move the curve out of sight.
    effects = [
        np.abs(curve(typical * (1 + 1e-6 * each)) - curve(typical)).max() / 1e-6
        for each in np.eye(len(names))
    ]
    shares = 0.3 * np.minimum(1, np.ptp(curve(typical)) / np.array(effects))
    bounds = np.transpose([parameter.bounds for parameter in model.parameters])
    while True:
        exact = curve(truth := typical * random.lognormal(0, shares))
        if np.isfinite(exact).all() and (truth > bounds[0]).all():
            break
    is_weighted = random.random() < 1 / 3 and exact.min() > 0
    noise = 10 ** random.uniform(-2, -1) * (exact if is_weighted else exact.std())
    y = exact + random.normal(0, noise, len(exact))
    x_unit, y_unit = 10 ** random.uniform(-6, 6, 2)
    x_unit = 1 if model.name in IN_SET_UNITS else x_unit
    weighting = (
        weight_by_rule("1/y2", y, np.arange(len(y)), of_response=True) if is_weighted else None
    )
    scales = np.sqrt(weighting.weights if weighting else 1) / exact.std()
    found = least_squares(
        lambda v: (curve(v) - y) * scales, truth, bounds=bounds, x_scale="jac", ftol=1e-12
    )
    sample = sample_of(*(x * x_unit for x in points), y * y_unit, weighting=weighting)
    return sample, 2 * found.cost * (exact.std() * y_unit) ** 2


def cpu_seconds(call, *arguments, **keywords):
    start = time.process_time()
    call(*arguments, **keywords)
    return time.process_time() - start


def measured(model, seed):
    """Whether each problem was solved, and the times of the first few with their intervals."""
    random = np.random.default_rng([seed, *model.name.encode()])
    samples, sums = zip(*(problem_of(model, random) for _ in range(PROBLEMS)), strict=True)
    fits = model.fit_each(samples, Options(intervals=False))
    solved = [
        not isinstance(fit, InputError) and fit.statistics.deviance <= least * (1 + 1e-6)
        for fit, least in zip(fits, sums, strict=True)
    ]
    return solved, [cpu_seconds(model.fit_each, [sample], Options()) for sample in samples[:10]]


def family_rows(seed):
    totals = [], []
    for title, models in library():
        solved, seconds = (
            np.concatenate(each) for each in zip(*(measured(m, seed) for m in models), strict=True)
        )
        totals[0].extend(solved), totals[1].extend(seconds)
        yield summary(title, solved, seconds)
    yield summary("all", *totals)


def summary(title, solved, seconds):
    reached = f"{sum(solved):,} of {len(solved):,} ({np.mean(solved):.2%})"
    return title, reached, *(milliseconds(np.quantile(seconds, share)) for share in (0.5, 0.9))


def screening_row(seed):
    """Return how often `models=all`, which screens the library, finds the best of all its fits."""
    random, families = np.random.default_rng(seed), ",".join(each.name for each in COMPARABLE)
    found = []
    for model in (model for _, models in library() for model in models if "x" in model.example):
        sample, _ = problem_of(model, random)
        data = {"x": sample.predictors[0], "y": sample.response}
        screened, full = (
            leastwise.fit("compare", **data, models=each) for each in ("all", families)
        )
        found.append(screened.ranking[0].aicc <= full.ranking[0].aicc + 0.01)
    return "the best model is found", f"{sum(found)} of {len(found)}"


def comparison_row():
    examples = [models[-1].example for _, models in library() if "x" in models[-1].example]
    seconds = [
        cpu_seconds(leastwise.fit, "compare", x=each["x"], y=each["y"], models="all")
        for each in (examples[0], *examples)
    ][1:]
    return len(seconds), milliseconds(median(seconds)), milliseconds(max(seconds))


if __name__ == "__main__":
    np.seterr(all="ignore")  # SciPy's trial steps leave the formulas' domains
    headings = ["family", "reach the minimum", "median fit, with intervals", "90th percentile"]
    chosen = int(sys.argv[1]) if sys.argv[1:] else 2028
    print_table(headings, family_rows(chosen))
    print_table(["examples compared over all models", "median", "slowest"], [comparison_row()])
    print_table(["with the library screened", "problems"], [screening_row(chosen)])
