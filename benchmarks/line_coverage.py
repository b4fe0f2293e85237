"""How often the 95% intervals of robust lines and method comparisons hold the truth.

python -m benchmarks.line_coverage [RUNS]
"""

import sys

from benchmarks.harness import print_table
from tests.lines.simulation import ROBUST_METHODS, SCATTERS, comparison_coverage, robust_coverage


def span(shares):
    least, most = round(100 * min(shares)), round(100 * max(shares))
    return f"{least}%" if least == most else f"{least}–{most}%"


def robust_rows(runs):
    for method, options in ROBUST_METHODS.items():
        for name, scatter in SCATTERS.items():
            results = [robust_coverage(options, scatter, size, runs) for size in (8, 20, 100)]
            shares, widths = zip(*results, strict=True)
            spans = [span([each[key] for each in shares]) for key in shares[0]]
            yield method, name, *spans, f"{min(widths):.1f}–{max(widths):.1f}"


def comparison_rows(runs):
    for method, is_proportional in [
        ("passing-bablok", False),
        ("passing-bablok", True),
        ("deming", False),
        ("deming", True),
        ("weighted-deming", True),
    ]:
        shares = [comparison_coverage(method, is_proportional, size, runs) for size in (20, 100)]
        spans = [
            span([share for each in shares for key, share in each.items() if key.startswith(kind)])
            for kind in ("slope", "intercept", "bias", "reading", "mean", "limits")
        ]
        yield method, "proportional" if is_proportional else "constant", *spans


if __name__ == "__main__":
    runs = int(sys.argv[1]) if len(sys.argv) > 1 else 200
    print_table(["method", "scatter", "β", "α", "new reading", "width"], robust_rows(runs))
    print_table(
        ["method", "errors", "β", "α", "bias", "new reading", "mean difference", "limits"],
        comparison_rows(runs),
    )
