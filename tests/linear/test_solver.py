import math
import re
from fractions import Fraction

import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.solvers.exact.models import fit_line, fit_linear_terms, fit_multiple, fit_polynomial
from leastwise.solvers.exact.sums import product_sums
from tests.samples import sample_of
from tests.shared import SHARED_DATA, needs_shared_data


def solve_in_fractions(design, response):
    """Gauss-Jordan on the normal equations: coefficients, inverse diagonal and SSE."""
    size = len(design)
    rows = [
        [sum(map(Fraction.__mul__, a, b)) for b in (*design, response)]
        + [Fraction(i == j) for j in range(size)]
        for i, a in enumerate(design)
    ]
    for i in range(size):
        pivot = rows[i] = [entry / rows[i][i] for entry in rows[i]]
        for k in set(range(size)) - {i}:
            rows[k] = [a - rows[k][i] * b for a, b in zip(rows[k], pivot, strict=True)]
    beta = [row[size] for row in rows]
    fitted = [sum(map(Fraction.__mul__, beta, point)) for point in zip(*design, strict=True)]
    residuals = [y - f for y, f in zip(response, fitted, strict=True)]
    return beta, [rows[i][size + 1 + i] for i in range(size)], residuals


STYLES = {
    "three places": lambda value: f"{value:.3f}",
    "fifteen digits": lambda value: f"{value:.15g}",
    "every digit": lambda value: repr(float(value)),
    "timestamps": lambda value: f"{1_700_000_000 + value:.4f}",
    "tiny": lambda value: f"{value:.5f}e-31",
    "huge": lambda value: f"{value:.5f}e28",
    "many magnitudes": lambda value: f"{np.exp(8 * value):.6e}",
}


@pytest.mark.parametrize("degree", [1, 2, 5])
@pytest.mark.parametrize("style", STYLES)
def test_polynomials_are_exact_for_the_decimals_as_typed(style, degree):
    random = np.random.default_rng(degree)
    x, y = ([STYLES[style](value) for value in random.normal(size=12)] for _ in "xy")
    fit = fit_polynomial(sample_of(x, y), Options(degree=degree))
    design = [[Fraction(text) ** power for text in x] for power in range(degree + 1)]
    beta, inverse, residuals = solve_in_fractions(design, [*map(Fraction, y)])
    sse = sum(residual**2 for residual in residuals)

    assert [p.value for p in fit.parameters] == [*map(float, beta)]
    assert fit.statistics.deviance == sse
    for parameter, entry in zip(fit.parameters, inverse, strict=True):
        ratio = Fraction(parameter.standard_error) ** 2 / (entry * sse / (11 - degree))
        assert float(ratio) == pytest.approx(1, abs=5e-16)
    if style != "many magnitudes":
        tolerance = 1e-10 * fit.statistics.standard_error
        assert fit.residuals == pytest.approx([*map(float, residuals)], abs=tolerance, rel=0)


@pytest.mark.parametrize("weighted", [False, True])
def test_sums_are_exact_across_blocks(weighted):
    random = np.random.default_rng(1)
    x, y, w = random.integers(2**50 - 99, 2**50, (3, 20_000)) * [[1], [-1], [1]]
    sums = product_sums([x / 1.0, y / 1.0], [(), (0, 0), (1,)], w / 1.0 if weighted else None)
    x, y, w = x.astype(object), y.astype(object), w.astype(object) if weighted else 1
    assert sums.fractions()[1] == (sum(w * x**2), sum(w * x**4), sum(w * x**2 * y))


def test_a_long_column_of_doubles_is_summed_exactly():
    x = np.random.default_rng(2).normal(size=100_001)
    assert product_sums([x], [(), (0,)]).fractions()[0][1] == sum(map(Fraction, x))


def test_points_on_a_line_leave_no_rounding_dust():
    x = np.arange(1, 30_001)
    fit = fit_line(sample_of(x / 10, 3 * x / 10), Options())
    assert (fit.values, fit.statistics.standard_error) == ({"alpha": 0, "beta": 3}, 0)


@pytest.mark.parametrize("offset", [0, 1.7e9])
def test_the_basis_is_orthonormal_at_the_highest_degree(offset):
    x = offset + np.arange(60)
    fit = fit_polynomial(sample_of(x, np.sin(x / 9)), Options(degree=20))
    basis = fit.basis([x])
    assert basis @ basis.T == pytest.approx(np.eye(21), abs=1e-7)


@needs_shared_data
@pytest.mark.parametrize("path", sorted(SHARED_DATA.glob("nist/linear/*")), ids=lambda p: p.stem)
def test_nist_certified_values_to_14_digits(path):
    text = path.read_text()
    y, *xs = np.loadtxt(path, skiprows=60).T
    certified = np.array(re.findall(r"^\s*B(\d+)\s+(\S+)\s+(\S+)\s*$", text, re.M), dtype=float)
    fixed = {"alpha": 0} if certified[0, 0] else {}
    model = fit_multiple if len(xs) > 1 else fit_polynomial
    fit = model(sample_of(*xs, y), Options(degree=int(certified[-1, 0]), fixed=fixed))

    found = np.array([(p.value, p.standard_error) for p in fit.parameters if not p.fixed])
    assert found == pytest.approx(certified[:, 1:], rel=1e-14, abs=0)
    r_squared = fit.statistics.r_squared_about_zero if fixed else fit.statistics.r_squared
    assert r_squared == pytest.approx(float(re.search(r"R-Squared\s+(\S+)", text)[1]), rel=1e-14)


@pytest.mark.parametrize("terms", [[(0, 1)], [(0, 0, 1), (1,)], [(), (0, 1), (1, 1, 1)]])
def test_terms_need_neither_a_constant_nor_their_parts(terms):
    random = np.random.default_rng(4)
    *xs, y = ([STYLES["timestamps"](v) for v in random.normal(size=9)] for _ in range(3))
    fit = fit_linear_terms(sample_of(*xs, y), dict(zip("abc", terms, strict=False)), Options())
    design = [
        [math.prod((Fraction(xs[i][row]) for i in term), start=Fraction(1)) for row in range(9)]
        for term in terms
    ]
    beta, _, residuals = solve_in_fractions(design, [*map(Fraction, y)])
    assert fit.normal_equations.solution == tuple(beta)
    assert fit.residuals == pytest.approx([*map(float, residuals)], abs=1e-9)


def test_short_wide_data_of_many_magnitudes_are_exact():
    random = np.random.default_rng(5)
    *xs, y = (
        [f"{v:.3f}e{random.integers(-99, 99)}" for v in random.uniform(1, 9, 8)] for _ in range(6)
    )
    fit = fit_multiple(sample_of(*xs, y), Options())
    design = [[Fraction(1)] * 8, *([*map(Fraction, x)] for x in xs)]
    assert fit.normal_equations.solution == tuple(
        solve_in_fractions(design, [*map(Fraction, y)])[0]
    )
