"""Seeded trials. TRIALS=2000 with `pytest -s` gives the rates in docs/using-a-fit.md."""

import os
from math import sqrt

import numpy as np
from scipy.signal import lfilter

import leastwise

TRIALS = int(os.environ.get("TRIALS", 100))


def chance(rate):
    """How far a true rate strays in these trials, at about one run in a hundred."""
    return 2.5 * sqrt(rate * (1 - rate) / TRIALS)


def answers(calculator, x, responses, **fields):
    """One for each row of `responses`. Curves are fitted as groups, which is much quicker."""
    if isinstance(x, dict):
        return [leastwise.fit(calculator, **x, y=y, **fields) for y in responses]
    groups = np.repeat([f"trial {n}" for n in range(len(responses))], len(x)).tolist()
    every_x = np.tile(x, len(responses))
    return leastwise.fit(calculator, x=every_x, y=responses.ravel(), group=groups, **fields).groups


def noise(size, correlation=0.0, seed=0):
    shocks = np.random.default_rng(seed).normal(size=(TRIALS, size + 50))
    return lfilter([1], [1, -correlation], shocks)[:, 50:]


def warning_codes(answer):
    return [note.code for note in answer.notes if note.level == "warning"]
