"""How often the first suggestion is right, and how long it takes.

python -m benchmarks.suggestions [TRIALS] [SEED]
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the server; numpy reads it on import

import sys
import time
from collections import Counter

import numpy as np

import leastwise
from benchmarks.harness import milliseconds, print_table
from tests.suggesting.kinds import KINDS, is_right, table_of


def measured(kind, trials, seed):
    """Return the kind's row of the table."""
    rng = np.random.default_rng([seed, *kind.encode()])
    tables = [table_of(*KINDS[kind][0](rng)) for _ in range(trials)]
    start = time.process_time()
    firsts = [leastwise.suggest(table)[0] for table in tables]
    seconds = (time.process_time() - start) / trials
    wrong = Counter(first.calculator for first in firsts if not is_right(kind, first))
    return kind, f"{1 - wrong.total() / trials:.0%}", milliseconds(seconds), ", ".join(wrong)


def main(trials=100, seed=1):
    rows = (measured(kind, trials, seed) for kind in KINDS)
    print_table(["kind", "right", "processor time", "suggested instead"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
