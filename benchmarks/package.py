"""A line fitted and summarised from Python, beside statsmodels."""

from statistics import median

import statsmodels.api as sm

import leastwise
from benchmarks import harness
from benchmarks.harness import median_seconds, milliseconds


def measure(rows, repeats):
    def one_round():
        x, y = (values.round(4) for values in harness.line_data(rows).values())
        return (
            median_seconds(lambda: str(leastwise.fit("linear", x=x, y=y)), 1),
            median_seconds(lambda: str(sm.OLS(y, sm.add_constant(x)).fit().summary()), 1),
        )

    ours, theirs = map(median, zip(*(one_round() for _ in range(repeats)), strict=True))
    return f"{rows:,}", milliseconds(ours), milliseconds(theirs), f"{theirs / ours:.1f}×"


if __name__ == "__main__":
    headings = ["rows", "Leastwise", "statsmodels", "against statsmodels"]
    harness.print_table(headings, [measure(20, 200), measure(10_000, 50), measure(1_000_000, 7)])
