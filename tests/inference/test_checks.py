import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.inference.checks import warnings_for
from leastwise.inference.diagnostics import Diagnostics
from leastwise.models.methods.classic import fit_power
from leastwise.solvers.exact.models import fit_line, fit_multiple, fit_polynomial
from tests.pages import text_of
from tests.samples import sample_of

ANSCOMBE_X = "10,8,13,9,11,14,6,4,12,7,5"
WIDE_STANDARDS = {
    "x": "1,2,5,10,50,100,500,1000",
    "y": "0.0103,0.0198,0.051,0.099,0.507,1.01,4.88,10.3",
}


def warnings_of(fit):
    return [(note.code, note.rows) for note in warnings_for(fit, Diagnostics.of(fit))]


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (ANSCOMBE_X, "8.04,6.95,7.58,8.81,8.33,9.96,7.24,4.26,10.84,4.82,5.68", []),
        (ANSCOMBE_X, "9.14,8.14,8.74,8.77,9.26,8.1,6.13,3.1,9.13,7.26,4.74", [("curvature", ())]),
        (
            ANSCOMBE_X,
            "7.46,6.77,12.74,7.11,7.81,8.84,6.08,5.39,8.15,6.42,5.73",
            [("outlier", (3,))],
        ),
        (
            "8,8,8,8,8,8,8,19,8,8,8",
            "6.58,5.76,7.71,8.84,8.47,7.04,5.25,12.5,5.56,7.91,6.89",
            [("influential", (8,))],
        ),
        ("1,2,3,4,5,6", "2,4,6,8,10,120", [("outlier", (6,))]),
        ("1,2,1.5,2.2,1.1,1.8,40", "5,4,6,5.5,4.5,5,30", [("influential", (7,))]),
        ("1,2,3,4,5,6,60", "2.1,3.9,6.2,7.9,10.1,12,120.3", []),
        ("1,2,3,4,5,6", "2,4,6,8,10,12", []),
        ("1,2,3,4,5,6", "2,4,6.1,8,10,12", []),
    ],
)
def test_the_right_warning(x, y, expected):
    assert warnings_of(fit_line(sample_of(x.split(","), y.split(",")), Options())) == expected


@pytest.mark.parametrize("size", [6, 12, 40, 2000])
@pytest.mark.parametrize(
    ("model", "predictors"), [(fit_line, 1), (fit_polynomial, 1), (fit_multiple, 2)]
)
def test_few_sound_samples_get_any_warning(model, predictors, size):
    random, flagged = np.random.default_rng(size), []
    for _ in range(200):
        x = random.uniform(0, 10, (predictors, size))
        fit = model(sample_of(*x, x.sum(axis=0) + random.normal(size=size)), Options())
        flagged.append(bool(warnings_of(fit)))
    assert np.mean(flagged) < 0.1


@pytest.mark.parametrize("is_proportional", [False, True])
def test_a_linearized_fit_is_quiet_on_either_kind_of_scatter_and_sees_a_slip(is_proportional):
    x = np.linspace(0.5, 12, 20)
    truth = 3 * x**0.7
    samples = np.random.default_rng(3).normal(
        truth, 0.03 * truth if is_proportional else 0.2, (200, 20)
    )
    assert (
        np.mean([bool(warnings_of(fit_power(sample_of(x, y), Options()))) for y in samples]) < 0.1
    )
    samples[0, 4] *= 10
    assert warnings_of(fit_power(sample_of(x, samples[0]), Options())) == [("outlier", (5,))]


def test_large_data_are_warned_only_of_effects_that_matter():
    random = np.random.default_rng(1)
    x = random.uniform(-1, 1, 100_000)
    y = x + 0.2 * x**2 + random.standard_t(6, x.size)
    assert warnings_of(fit_line(sample_of(x, y), Options())) == []
    y[41] = 500
    assert warnings_of(fit_line(sample_of(x, y), Options())) == [("outlier", (42,))]


@pytest.mark.parametrize("interactions", [False, True])
def test_near_dependence_names_the_predictors(interactions):
    x1, noise, x3, y = 50 + np.random.default_rng(2).normal(size=(4, 30))
    options = Options(interactions=interactions)
    fit = fit_multiple(sample_of(x1, x1 + noise / 50, x3, y), options)
    (note,) = warnings_for(fit, Diagnostics.of(fit))
    assert (note.code, "of x1 and x2 are" in note.message) == ("collinear", True)
    assert warnings_of(fit_multiple(sample_of(x1, noise, x3, y), options)) == []


def test_calibration_limits(api):
    answer = api("linear", x="0,2,4,6,8,10", y="0.004,0.105,0.198,0.307,0.396,0.502")
    noise = answer["standard_error"] / answer["parameters"]["beta"]["value"]
    limits = [answer["calibration"][name] for name in ("lod", "loq", "decision_limit")]
    assert limits == pytest.approx(
        [3.3 * noise, 10 * noise, 2.131847 * noise * (7 / 6 + 25 / 70) ** 0.5]
    )
    assert api("linear", **WIDE_STANDARDS, weights="1/x2")["calibration"]["decision_limit"] is None


def test_a_misread_lowest_standard_is_plain_to_see(client):
    page = text_of(client.post("/linear", data=WIDE_STANDARDS).text)
    assert "reads its lowest standard 206% high" in page
    assert "Weightings side by side" in page
