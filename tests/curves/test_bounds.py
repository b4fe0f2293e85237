from math import inf, isnan

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq, curve_fit, least_squares, lsq_linear

from leastwise.fitting.options import Options
from leastwise.fitting.solution import POSITIVE
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from leastwise.solvers.nonlinear.curve import QUICK, THOROUGH, Order
from tests.curves.declaring import codes, curve_of, fit_curve
from tests.samples import sample_of

X = np.arange(8.0)
Y = np.array([9.8, 7.1, 4.6, 3.1, 1.6, 0.7, 0.1, -0.3])
DECAY = "a*exp(-k*x) + c"
each_effort = pytest.mark.parametrize("effort", [QUICK, THOROUGH], ids=["quick", "thorough"])


def bounded_sse(residuals, start, low, high):
    tight = {"xtol": 1e-14, "ftol": 1e-14, "gtol": 1e-14}
    return 2 * least_squares(residuals, start, bounds=(low, high), **tight).cost


@each_effort
def test_a_parameter_on_its_bound_counts_as_fixed(effort):
    options = Options(bounds={"c": POSITIVE})
    fit = fit_curve(curve_of(DECAY, effort=effort, labels={"c": "C∞"}), sample_of(X, Y), options)
    a, k, c = fit.parameters
    values, covariance = curve_fit(lambda x, a, k: a * np.exp(-k * x), X, Y, ftol=1e-14, xtol=1e-14)
    assert [a.value, k.value] == pytest.approx(values, rel=1e-6)
    assert [a.standard_error, k.standard_error] == pytest.approx(np.diag(covariance) ** 0.5, 1e-6)
    assert (c.value, c.low, isnan(c.standard_error), codes(fit)) == (0, 0, True, ["at_bound"])
    assert "C∞ is at its bound of 0" in fit.notes[0].message
    sse = bounded_sse(lambda v: v[0] * np.exp(-v[1] * X) + c.high - Y, values, -inf, inf)
    assert sse == pytest.approx(
        fit.statistics.deviance * (1 + stats.t.ppf(0.975, 6) ** 2 / 6), 1e-4
    )


@pytest.mark.parametrize("seed", range(12))
def test_the_least_sse_within_random_bounds_and_the_ends_of_its_intervals(seed):
    random = np.random.default_rng(seed)
    x = np.linspace(0, 6, 14)
    y = 5 * np.exp(-0.7 * x) + 1 + random.normal(0, 0.2, 14)
    centres = np.array([5, 0.7, 1]) + random.normal(0, [0.3, 0.1, 0.2])
    low, high = centres - [0.4, 0.15, 0.2], centres + np.array([0.4, 0.15, 0.2])
    bounds = dict(zip("akc", zip(low, high, strict=True), strict=True))
    fit = fit_curve(curve_of(DECAY), sample_of(x, y), Options(bounds=bounds))

    def residuals(values):
        return values[0] * np.exp(-values[1] * x) + values[2] - y

    def profile(index, value):
        others = (np.delete(each, index) for each in (centres, low, high))
        return bounded_sse(lambda rest: residuals(np.insert(rest, index, value)), *others)

    least, freedom = bounded_sse(residuals, centres, low, high), fit.statistics.degrees_of_freedom
    assert fit.statistics.deviance == pytest.approx(least, rel=1e-9)
    rise = least * stats.t.ppf(0.975, freedom) ** 2 / freedom
    for index, parameter in enumerate(fit.parameters):
        for end, bound in zip((parameter.low, parameter.high), bounds[parameter.name], strict=True):
            height = (profile(index, end) - least) / rise
            assert height < 1 if end == bound else height == pytest.approx(1, abs=2e-3)
    assert set(codes(fit)) <= {"at_bound"}


@pytest.mark.parametrize("seed", range(10))
def test_a_linear_formula_agrees_with_bounded_linear_least_squares(seed):
    random = np.random.default_rng(seed)
    x, y = np.linspace(1, 3, 12), random.normal(0, 1, 12)
    curve = curve_of("a + b*x + c*x^2 + d*x^3 + f*x^4")
    options = Options(bounds=dict.fromkeys("abcdf", (-1, 2)), intervals=False)
    expected = lsq_linear(np.vander(x, 5, increasing=True), y, (-1, 2), "bvls", tol=1e-14).x
    found = fit_curve(curve, sample_of(x, y), options).values
    assert [*found.values()] == pytest.approx(expected, abs=1e-9)


@each_effort
def test_the_edge_of_a_domain_is_called_that(effort):
    x, y = np.array([1, 1.5, 2, 2.5, 3, 4, 6, 9]), np.array([5, 9, 14, 22, 35, 110, 520, 1500.0])
    fit = fit_curve(curve_of("c*(x - h0)^b", effort=effort), sample_of(x, y), Options())
    _, h0, b = fit.parameters
    assert (h0.value, h0.high, codes(fit)) == (1, 1, ["at_bound"])
    assert "edge of the formula’s domain" in fit.notes[0].message
    threshold = float(fit.statistics.deviance) * (1 + stats.t.ppf(0.975, 5) ** 2 / 5)

    def excess(b):
        sse = bounded_sse(lambda v: v[0] * (x - v[1]) ** b - y, (10, 0.9), -inf, (inf, 1))
        return sse - threshold

    assert (b.low, b.high) == pytest.approx(
        (brentq(excess, 2, 2.38), brentq(excess, 2.39, 4)), 1e-5
    )


def test_a_positive_constant_stays_positive_and_says_when_it_runs_away():
    curve = curve_of("q*(1 - exp(-k*x))", bounds={"k": POSITIVE})
    fit = fit_curve(curve, sample_of(X, X + 0.05 * X**2), Options())
    q, k = fit.parameters
    assert (k.value > 0, k.low, q.high, codes(fit)) == (True, 0, inf, ["undetermined"])


PHASES = curve_of(
    "a1*exp(-k1*x) + a2*exp(-k2*x)",
    bounds={"k1": POSITIVE, "k2": POSITIVE},
    order=Order("k1", "k2", swap=(("a1", "a2"),)),
)


@pytest.mark.parametrize(
    ("options", "expected", "notes"),
    [
        (Options(), (1, 3, 2, 0.2), []),
        (Options(start={"k1": 0.2, "k2": 3}), (1, 3, 2, 0.2), []),
        (Options(fixed={"k2": 0.2}), (1, 3, 2, 0.2), []),
        (Options(fixed={"a1": 2}), (2, 0.2, 1, 3), ["out_of_order"]),
    ],
)
def test_order_picks_the_mirror_image_where_it_can(options, expected, notes):
    x = np.linspace(0, 8, 30)
    fit = fit_curve(PHASES, sample_of(x, np.exp(-3 * x) + 2 * np.exp(-0.2 * x)), options)
    assert ([*fit.values.values()], codes(fit)) == (pytest.approx(expected), notes)


@pytest.mark.parametrize(
    ("options", "field", "message"),
    [
        (Options(bounds={"k1": (2, 1)}), "bounds", "leave k1 no room"),
        (Options(bounds={"k1": (-inf, -1)}), "bounds", "must be 0 or more"),
        (Options(bounds={"z": (0, 1)}), "bounds", "z is not one of the parameters"),
        (Options(fixed={"k1": -1}), "fix_k1", "cannot be -1"),
        (Options(fixed={"k1": 1, "k2": 2}), "fix_k1", "must be 2 or more"),
        (Options(bounds={"k1": (1, 2)}, start={"k1": 3}), "start", "from 1 to 2"),
    ],
)
def test_refusals(options, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        fit_curve(PHASES, sample_of(X, Y), options)
    assert refusal.value.field == field


def test_bounds_outside_the_domain_are_refused():
    with pytest.raises(InputError, match="within these bounds"):
        fit_curve(curve_of("a*ln(x - h)"), sample_of(X, Y), Options(bounds={"h": (3, 5)}))


@pytest.mark.parametrize(
    ("name", "bounds"),
    [
        ("dose-response", {"top": (-inf, 90)}),
        ("log-dose-response", {"hill": (-1, inf)}),
        ("two-phase-decay", {"k2": (0.072, inf)}),
        ("two-site-langmuir", {"q1": (0, 1e-3)}),
        ("antoine", {"c": (240, inf)}),
    ],
)
def test_a_bound_that_cuts_off_the_optimum_is_met_and_not_dodged(name, bounds):
    model = CALCULATORS[name]
    x, y = (np.array(model.example[field].split(","), dtype=float) for field in "xy")
    fit = model.fit(sample_of(x, y), Options(bounds=bounds))
    [(bounded, ends)] = bounds.items()
    assert fit.values[bounded] in ends
    assert not {"out_of_order", "not_converged"}.intersection(codes(fit))


@each_effort
def test_a_rate_comes_to_rest_on_a_bound_of_zero(effort):
    options = Options(bounds={"k": POSITIVE})
    fit = fit_curve(curve_of("a*exp(-k*x)", effort=effort), sample_of(X, Y[::-1]), options)
    assert (fit.values, codes(fit)) == ({"a": pytest.approx(Y.mean()), "k": 0}, ["at_bound"])
