"""How often a claim is false, and how often one is missed: `python -m benchmarks.claims [PART]`.

The parts are `curves`, `formulas`, `experiments` and `sentences`. TRIALS sets the trials for each
rate, and SEED the data.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the server; numpy reads it on import

import sys

import numpy as np

from benchmarks.harness import print_table
from tests.claims.effects import CURVES, design_of, share_claimed, typical_curve
from tests.claims.experiments import NOTHING_THERE, SOMETHING_THERE, near_the_threshold, share_of
from tests.claims.sentences import contradictions

TRIALS, SEED = int(os.environ.get("TRIALS", 400)), int(os.environ.get("SEED", 11))
LONG = 40
FORMULAS = (
    "a*sin(w*x + p) + c",
    "c + h/(1 + ((x - m)/w)^2)",
    "a + b*step(x - c)",
    "a + b*exp(-k*x)",
    "a + b*x + c*x^2",
)


def curves():
    """Every library curve on noise, on a flat line, and on its own shape under heavy noise."""
    rows = []
    for name, model in CURVES.items():
        random, rates = np.random.default_rng([SEED, *name.encode()]), []
        for points in (design_of(model), design_of(model, LONG)):
            curve = typical_curve(model, points)
            level = np.abs(curve).mean()
            noise = random.normal(level, level / 10, (TRIALS, len(curve)))
            rates.append(share_claimed(model, points, noise))
        flat = share_claimed(model, points, np.full((1, len(curve)), level))
        # On 40 points, noise as large as the curve's own standard deviation gives an R² of 0.5.
        noisy = random.normal(curve, curve.std(), (TRIALS // 4, len(curve)))
        rows.append((name, *rates, flat, 1 - share_claimed(model, points, noisy)))
    figures = np.array([row[1:] for row in rows])
    rows += [("mean", *figures.mean(axis=0)), ("worst", *figures.max(axis=0))]
    headings = ["curve", "false, at the example's x", f"false, at {LONG} x", "flat", "missed"]
    print_table(headings, [(name, *map(percent, rates)) for name, *rates in rows])


def formulas():
    random, rows = np.random.default_rng(SEED), []
    designs = {
        "12 even": np.arange(1.0, 13),
        "40 even": np.arange(1.0, 41),
        "40 at random": np.sort(random.uniform(1, 40, 40)),
    }
    for formula in FORMULAS:
        noise = [random.normal(10, 1, (TRIALS, len(x))) for x in designs.values()]
        rates = map(share_claimed, [formula] * 3, ([x] for x in designs.values()), noise)
        rows.append((f"`{formula}`", *map(percent, rates)))
    print_table(["formula", *designs], rows)


def experiments():
    for heading, listed in (("false", NOTHING_THERE), ("missed", SOMETHING_THERE)):
        rows = []
        for name, (kind, experiment) in listed.items():
            share = share_of(kind, experiment, TRIALS, SEED)
            rows.append((f"`{kind}`", name, percent(share if heading == "false" else 1 - share)))
        print_table(["claim", "data", heading], rows)


def sentences():
    count, faults = 10 * TRIALS, []
    for trial in range(count):
        faults += contradictions(near_the_threshold(np.random.default_rng([SEED, trial])).to_dict())
    print(*faults, f"{len(faults)} contradictions in {count:,} results.", sep="\n")


def percent(share):
    return f"{share:.1%}"


if __name__ == "__main__":
    for part in (curves, formulas, experiments, sentences):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
