import numpy as np
import pytest
from scipy import stats
from scipy.optimize import curve_fit

from leastwise.fitting.options import Options
from leastwise.fitting.weighting import weight_by_rule
from leastwise.formula.evaluation import evaluate
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from tests.samples import EIGHT_X, EIGHT_Y, sample_of

fit_power, fit_power_plane, fit_exponential, fit_hyperbolic, fit_logarithmic = (
    CALCULATORS[name].fit
    for name in ("power", "power-plane", "exponential", "hyperbolic", "logarithmic")
)
POWER = sample_of(
    [25, 46, 78, 22, 99, 89, 83, 52, 73], [124, 254, 378, 101, 678, 540, 490, 267, 350]
)
PLANE = sample_of(
    [3245, 2567, 2783, 1234, 5345, 5329, 3002, 2976, 1034, 2984, 3892, 534],
    np.array([8, 11, 9, 15, 6, 7, 8, 10, 18, 10, 7, 20]) / 1000,
    [89, 75, 57, 34, 101, 121, 68, 79, 25, 59, 96, 12],
)
HYPERBOLA = sample_of([5, 10, 15, 30, 60, 120, 180], [8, 5, 4, 2.5, 1.5, 1, 0.8])
GROWTH = sample_of([0, 1, 2, 3, 4, 5], [1.2, 2.1, 5.5, 9, 26, 48])
THROUGH_ZERO = sample_of([0, 1, 2, 3, 4], [0, 2.1, 4.3, 7.9, 16.2])
EIGHT = sample_of(EIGHT_X, EIGHT_Y)
WEIGHTED = sample_of(
    EIGHT_X,
    EIGHT_Y,
    weighting=weight_by_rule("1/x", EIGHT.predictors[0], EIGHT.rows, of_response=False),
)


@pytest.mark.parametrize(
    ("model", "sample", "asked", "used", "values"),
    [
        (fit_power, POWER, "", "linearized", [2.882285830073, 1.154281987559]),
        (fit_power, POWER, "direct", "direct", [1.160136640368, 1.366802751095]),
        (fit_power_plane, PLANE, "auto", "linearized", [0.03867193234, 1.176878634, 0.4063807606]),
        (fit_hyperbolic, HYPERBOLA, "", "direct", [85.281378293305, 5.895733775997]),
        (fit_hyperbolic, HYPERBOLA, "linearized", "linearized", [155.7027225901, 26.56329934476]),
        (fit_exponential, GROWTH, "", "linearized", [1.106030386539, 0.756724323873]),
        (fit_exponential, GROWTH, "direct", "direct", [1.277246376992, 0.727939926874]),
        (fit_exponential, THROUGH_ZERO, "", "direct", [0.942471787671, 0.711493536702]),
        (fit_logarithmic, EIGHT, "", "least-squares", [-0.200811453526, 3.061487828746]),
    ],
)
def test_worked_examples(model, sample, asked, used, values):
    fit = model(sample, Options(asked))
    assert fit.method == used
    assert [*fit.values.values()] == pytest.approx(values, rel=1e-8)


def test_the_other_method_stands_beside_or_a_note_says_why_not():
    assert [*fit_power(POWER, Options()).alternatives] == ["direct"]
    for sample, reason in ((THROUGH_ZERO, "rules out row 1"), (WEIGHTED, "Weights")):
        fit = fit_exponential(sample, Options())
        assert (fit.method, fit.alternatives) == ("direct", {})
        assert reason in fit.notes[0].message


def test_one_coefficient_gives_an_interval_transformed_back():
    line = stats.linregress(np.log(POWER.predictors[0]), np.log(POWER.response))
    ends = stats.t.interval(0.95, 7, line.intercept, line.intercept_stderr)
    fit = fit_power(POWER, Options())
    a, b = fit.parameters
    assert (a.low, a.high, b.standard_error) == pytest.approx((*np.exp(ends), line.stderr))
    assert fit.statistics.standard_error == pytest.approx(51.038531045475885)
    assert fit.linearized.back_substitution == ("a = exp(α)", "b = β")


def test_a_ratio_of_coefficients_and_the_band_follow_the_delta_method():
    (slope, intercept), covariance = np.polyfit(
        HYPERBOLA.predictors[0], 1 / HYPERBOLA.response, 1, cov=True
    )
    fit = fit_hyperbolic(HYPERBOLA, Options("linearized"))
    of_b = np.array([-intercept / slope**2, 1 / slope])
    assert fit.parameters[1].standard_error ** 2 == pytest.approx(of_b @ covariance @ of_b)
    of_y = np.array([50, 1]) / (intercept + 50 * slope) ** 2
    variance = fit.mean_variances([np.array([50.0])])[0]
    assert variance == pytest.approx(of_y @ covariance @ of_y)


def test_logarithmic_takes_weights():
    x = WEIGHTED.predictors[0]
    (b, a), covariance = np.polyfit(np.log(x), EIGHT_Y, 1, w=x**-0.5, cov=True)
    fit = fit_logarithmic(WEIGHTED, Options())
    assert fit.values == pytest.approx({"a": a, "b": b})
    variance = fit.mean_variances([np.array([np.e])])[0]
    assert variance == pytest.approx(covariance.sum())


@pytest.mark.parametrize(("name", "is_median"), [("logarithmic", False), ("power", True)])
def test_a_prediction_is_a_median_only_where_y_was_transformed(api, name, is_median):
    notes = api(name, **CALCULATORS["power"].example, predict_x=50)["notes"]
    assert ("median_prediction" in [note["code"] for note in notes]) == is_median


def test_a_decay_into_its_noise_is_fitted_directly():
    y = [100.3, 50.1, 24.6, 12.9, 6.1, 3.4, 1.2, 0.9, 0.02, 0.4]
    fit = fit_exponential(sample_of(range(10), y), Options())
    assert fit.values == pytest.approx({"a": 100.29213488, "b": -0.69530659})
    direct = fit_exponential(fit.sample, Options("direct"))
    assert repr(fit.parameters) == repr(direct.parameters)  # As text, since NaN equals nothing.
    [note] = fit.notes
    assert f"a = {np.exp(np.polyfit(range(10), np.log(y), 1)[1]):.4g}" in note.message


def test_auto_leaves_the_logarithms_only_on_decisive_evidence():
    rng, x, chosen = np.random.default_rng(3), np.arange(12.0), set()
    for scatter in np.geomspace(0.02, 3, 25):
        y = np.abs(100 * np.exp(-x / 3) * rng.lognormal(0, 0.02, 12) + rng.normal(0, scatter, 12))
        in_logs = np.polyfit(x, np.log(y), 1, full=True)[1][0]
        *_, found, _, _ = curve_fit(
            lambda x, a, b: a * np.exp(b * x), x, y, (100, -0.3), full_output=True
        )
        gain = 12 * np.log(in_logs / np.sum(found["fvec"] ** 2)) + 2 * np.log(y).sum()
        method = fit_exponential(sample_of(x, y), Options()).method
        assert method == ("direct" if gain > 10 else "linearized")
        chosen.add(method)
    assert len(chosen) == 2


def test_exact_data_keep_the_spreadsheets_method():
    fit = fit_power(sample_of(EIGHT_X, 3 * np.square(EIGHT_X)), Options())
    assert (fit.method, fit.notes) == ("linearized", ())


@pytest.mark.parametrize("model", [fit_power, fit_exponential, fit_hyperbolic, fit_logarithmic])
def test_bounds_are_kept(model):
    free = model(HYPERBOLA, Options(bounds={"b": (-99, 99)})).values["b"]
    fit = model(HYPERBOLA, Options(bounds={"b": (free + 0.01, 99)}))
    assert (fit.values["b"], fit.alternatives) == (free + 0.01, {})
    assert fit.notes[0].code == "at_bound"


@pytest.mark.parametrize("name", "ab")
@pytest.mark.parametrize("method", ["linearized", "direct"])
@pytest.mark.parametrize("model", [fit_power, fit_exponential, fit_hyperbolic])
def test_fixing_a_parameter_at_its_estimate_leaves_the_other(model, method, name):
    free = model(HYPERBOLA, Options(method)).values
    held = model(HYPERBOLA, Options(method, fixed={name: free[name]}))
    assert held.values == pytest.approx(free, rel=1e-9)
    assert [p.name for p in held.parameters if p.fixed] == [name]
    assert held.statistics.free_parameters == 1


@pytest.mark.parametrize("origin", [1.7e9, -1.7e9])
@pytest.mark.parametrize("method", ["linearized", "direct"])
def test_timestamps_move_the_origin(method, origin):
    x = origin + 86400 * GROWTH.predictors[0]
    fit = fit_exponential(sample_of(x, GROWTH.response), Options(method))
    assert [note.code for note in fit.notes] == ["origin_moved"]
    in_days = fit_exponential(GROWTH, Options(method))
    assert evaluate(fit.equations[0], [x]) == pytest.approx(in_days.fitted)


@pytest.mark.parametrize(
    ("model", "sample", "options", "field", "message"),
    [
        (fit_power, THROUGH_ZERO, Options("linearized"), "method", "row 1"),
        (fit_power, sample_of([1, -2, 3], [1, 2, 3]), Options(), "x", "row 2"),
        (fit_logarithmic, GROWTH, Options(), "x", "row 1"),
        (fit_power, WEIGHTED, Options("linearized"), "weights", "only the direct method"),
        (fit_power, POWER, Options("linearized", fixed={"a": -1}), "fix_a", "cannot be -1"),
        (fit_power, POWER, Options("linearized", bounds={"b": (0, 1)}), "bounds", "direct"),
        (fit_power, POWER, Options("huber"), "method", "auto, linearized and direct"),
        (fit_exponential, sample_of([2, 2, 2], [1, 2, 3]), Options(), "x", "2 different values"),
    ],
)
def test_refusals(model, sample, options, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        model(sample, options)
    assert refusal.value.field == field
