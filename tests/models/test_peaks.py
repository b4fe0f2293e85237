import numpy as np
import pytest
from scipy.integrate import quad

import leastwise
from benchmarks.peaks import least_from_truth, spectrum, spectrum_problem
from leastwise.models.catalogue import CALCULATORS

X = np.linspace(0, 60, 121)
THREE = np.array([[18, 80, 5], [24, 45, 6], [42, 60, 4]])
EXAMPLE = CALCULATORS["peaks"].example


def noisy(y, seed=0, deviation=0.5):
    return y + np.random.default_rng(seed).normal(0, deviation, len(X))


def fitted(y, x=X, **fields):
    return leastwise.fit("peaks", x=x, y=y, **fields).to_dict()


def values(answer, kind, part="parameters"):
    return [each["value"] for name, each in answer[part].items() if name.startswith(kind)]


def codes(answer):
    return [note["code"] for note in answer["notes"]]


@pytest.mark.parametrize("seed", range(3))
def test_overlapping_peaks_reach_the_minimum_of_a_start_at_the_truth(seed):
    problem = spectrum_problem(np.random.default_rng(seed), 6, 150)
    answer = fitted(problem.y, problem.x, count=6, **problem.fields)
    assert answer["sse"] <= least_from_truth(problem) * (1 + 1e-6)
    assert values(answer, "position") == sorted(values(answer, "position"))


@pytest.mark.parametrize("shape", ["gaussian", "lorentzian", "pseudo-voigt"])
def test_the_number_is_found_and_each_figure_means_what_it_says(shape):
    truth = np.column_stack([THREE, [0.3, 0.5, 0.7]])
    y = noisy(5 + 0.2 * X + spectrum(X, truth, shape), deviation=0.2)
    answer = fitted(y, shape=shape, baseline="linear")
    assert answer["peaks"]["count"] == 3
    assert not codes(answer)
    for kind, expected in zip(("position", "height", "fwhm"), THREE.T, strict=True):
        assert values(answer, kind) == pytest.approx(expected, rel=0.03)
    kinds = ("position", "height", "fwhm", "eta")
    found = np.transpose([values(answer, kind) or [0, 0, 0] for kind in kinds])
    halves = [
        quad(lambda x, peak=peak: spectrum(np.array([x]), peak[None], shape)[0], peak[0], np.inf)[0]
        for peak in found
    ]
    assert values(answer, "area", "derived") == pytest.approx(2 * np.array(halves), rel=1e-6)
    assert values(answer, "share", "derived") == pytest.approx(100 * np.divide(halves, sum(halves)))


def test_one_peak_has_the_errors_of_the_gaussian_calculator():
    example = CALCULATORS["gaussian"].example
    peak, curve = (
        fitted(example["y"], example["x"]),
        leastwise.fit("gaussian", **example).to_dict(),
    )
    for figure in ("value", "standard_error"):
        expected = curve["derived"]["area"][figure]
        assert peak["derived"]["area1"][figure] == pytest.approx(expected, rel=1e-6)


def test_dips_are_found_in_any_order_and_any_units():
    y, order = noisy(200 - spectrum(X, THREE)), np.random.default_rng(1).permutation(len(X))
    plain, other = fitted(y), fitted(1e-9 * y[order], 1e6 + 1e3 * X[order])
    assert "3 Gaussian dips" in plain["summary"]
    assert values(other, "fwhm") == pytest.approx(1e3 * np.array(values(plain, "fwhm")), rel=1e-6)


def test_exact_peaks_get_no_more_than_they_have():
    assert fitted(3 + spectrum(X, THREE))["peaks"]["count"] == 3


@pytest.mark.parametrize(("baseline", "slope"), [("constant", 0), ("linear", 0.5)])
def test_noise_is_given_no_peaks(baseline, slope):
    answers = [fitted(noisy(10 + slope * X, seed), baseline=baseline) for seed in range(3)]
    for answer in answers:
        assert (answer["claims"], answer["peaks"]["count"]) == ([], 0)
        assert "no_effect" in codes(answer)
        assert answer["summary"].startswith("No peak stands out")


def test_peaks_that_patch_a_wrong_shape_get_a_warning_whose_remedy_finds_the_number():
    y = noisy(spectrum(X, THREE, "lorentzian"), deviation=0.3)
    [note] = (each for each in fitted(y)["notes"] if each["code"] == "peak_shape")
    assert fitted(y, **note["remedies"][0]["fields"])["peaks"]["count"] == 3


def test_few_points_are_not_given_peaks_until_no_scatter_is_left():
    x = np.linspace(12, 30, 22)
    y = 5 + spectrum(x, THREE[:2]) + np.random.default_rng(0).normal(0, 1, (3, len(x)))
    assert [fitted(each, x)["peaks"]["count"] for each in y] == [2, 2, 2]


@pytest.mark.parametrize(
    ("fault", "word"), [(40 * (X == 5), "spike"), (30 * np.exp(-X / 20), "curved baseline")]
)
def test_what_only_looks_like_a_peak_gets_a_warning(fault, word):
    answer = fitted(noisy(spectrum(X, THREE) + fault))
    assert any(word in note["message"] for note in answer["notes"])
    assert "in doubt" in answer["summary"]


def test_a_count_that_the_data_contradict_gets_a_warning():
    assert "peak_count" in codes(fitted(noisy(spectrum(X, THREE)), count=2))


def test_a_parameter_can_be_fixed_or_bounded():
    answer = fitted(EXAMPLE["y"], EXAMPLE["x"], fix_position2=7.2, bounds="fwhm3 <= 1.1")
    assert (values(answer, "position")[1], values(answer, "fwhm")[2]) == (7.2, 1.1)


def test_groups_get_the_same_peaks_and_are_compared():
    y = np.concatenate([noisy(spectrum(X, THREE[1:] * [1, k, 1]), k) for k in (1, 2)])
    answer = fitted(y, np.tile(X, 2), group=np.repeat(["a", "b"], len(X)), share="position1")
    assert answer["groups"][1]["ratios"]["height2"]["value"] == pytest.approx(2, rel=0.02)


def test_the_page_names_the_units_and_draws_each_peak(client):
    rows = zip(EXAMPLE["x"].split(","), EXAMPLE["y"].split(","), strict=True)
    table = "\n".join(["Time (min),Signal (mAU)", *map(",".join, rows)])
    page = client.post("/peaks", data={"table": table}).text
    assert "Area, mAU·min" in page
    figure = client.post("/api/peaks", json={"table": table, "download": "svg"}).text
    assert all(label in figure for label in ("Peak 1", "Peak 3", "Baseline"))


@pytest.mark.parametrize(("fields", "field"), [({"count": 11}, "count"), ({"count": 2}, "x")])
def test_refusals(api, fields, field):
    assert field in api("peaks", 422, x=[1, 2, 3, 4, 5], y=[0, 1, 5, 1, 0], **fields)["errors"]
