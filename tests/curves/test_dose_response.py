import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from tests.samples import sample_of

fit_dose_response = CALCULATORS["dose-response"].fit
# The first run of R's DNase data.
DOSES = np.repeat([0.04882812, 0.1953125, 0.390625, 0.78125, 1.5625, 3.125, 6.25, 12.5], 2)
DENSITIES = (
    np.array([17, 18, 121, 124, 206, 215, 377, 374, 614, 609, 1019, 1001, 1334, 1364, 1730, 1710])
    / 1000
)


@pytest.mark.parametrize(
    ("response", "values"),
    [
        (DENSITIES, [-0.007897174366, 2.377238866531, 4.514989786867, 0.941106820284]),
        (3 - DENSITIES, [0.622761133469, 3.007897174366, 4.514989786867, -0.941106820284]),
    ],
)
def test_top_stays_above_bottom(response, values):
    fit = fit_dose_response(sample_of(DOSES, response), Options())
    assert [*fit.values.values()] == pytest.approx(values, rel=1e-7)
    assert fit.notes == ()


@pytest.mark.parametrize("hill", [1.5, -1.5])
def test_a_zero_dose_lies_on_a_plateau(hill):
    y = [10 if hill > 0 else 90, *(10 + 80 / (1 + (2 / DOSES) ** hill))]
    fit = fit_dose_response(sample_of([0, *DOSES], y), Options())
    assert fit.values == {"bottom": 10, "top": 90, "ec50": 2, "hill": hill}
    assert np.isfinite(fit.basis([np.zeros(1)])).all()


@pytest.mark.parametrize(
    ("doses", "fixed", "field", "message"),
    [
        (np.log(DOSES), {}, "x", "not its log"),
        (np.tile([1, 2], 8), {}, "x", "4 different values"),
        (DOSES, {"ec50": 0}, "fix_ec50", "above 0"),
        (DOSES, {"hill": -1}, "fix_hill", "rise as x grows, so hill must be above 0"),
        (DOSES, {"top": 2, "hill": -1}, "fix_hill", "must be above 0"),
        (1 / DOSES, {"top": 2, "bottom": 0, "hill": 1}, "fix_hill", "must be below 0"),
        (DOSES, {"top": 0, "bottom": 100}, "fix_top", "must be above bottom"),
        (DOSES, {"top": 0.01}, "fix_top", "run from 0.017 to 1.73"),
        (DOSES, {"bottom": 100}, "fix_bottom", "higher plateau"),
    ],
)
def test_refusals(doses, fixed, field, message):
    with pytest.raises(InputError, match=message) as refusal:
        fit_dose_response(sample_of(doses, DENSITIES), Options(fixed=fixed))
    assert refusal.value.field == field


@pytest.mark.parametrize("noise", [0.5, 5])
def test_a_weak_or_inactive_compound_is_fitted_between_its_controls(noise):
    scatter = np.random.default_rng(1).normal(0, noise, len(DOSES))
    for response in (scatter, scatter + 100 / (1 + 80 / DOSES)):
        options = Options(fixed={"bottom": 0, "top": 100, "hill": 1})
        assert fit_dose_response(sample_of(DOSES, response), options).values["ec50"] > 40


@pytest.mark.parametrize(("doses", "fixed"), [(DOSES, {}), (1 / DOSES, {"bottom": 0})])
def test_a_top_of_100_over_fractions_is_refused(doses, fixed):
    with pytest.raises(InputError, match="percent cells"):
        fit_dose_response(sample_of(doses, DENSITIES / 2), Options(fixed={"top": 100, **fixed}))


def test_a_weak_agonist_keeps_its_top_of_100():
    sample = sample_of([0.01, 0.03, 0.1, 0.3, 1, 3, 10], [0.2, 0.1, 0.3, 0.5, 1.4, 3.5, 8])
    assert fit_dose_response(sample, Options(fixed={"top": 100})).statistics.r_squared > 0.99


def test_noise_is_not_said_to_rise():
    noise = np.random.default_rng(0).normal(0, 3, len(DOSES)) + np.log(DOSES)
    with pytest.raises(InputError, match="must fall, and the responses do not"):
        fit_dose_response(sample_of(DOSES, noise), Options(fixed={"hill": -1}))


@pytest.mark.parametrize(("response", "letters"), [(DENSITIES, "EC"), (3 - DENSITIES, "IC")])
def test_a_falling_curve_says_ic50(api, response, letters):
    answer = api("dose-response", x=DOSES.tolist(), y=response.tolist())
    assert answer["parameters"]["ec50"]["label"] == f"{letters}50"
    assert answer["derived"]["ec10"]["value"] < 4.5 < answer["derived"]["ec90"]["value"]
