"""Made from the declarations, so that a new curve is tested as soon as it is declared."""

import pickle
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import least_squares

import leastwise
from leastwise.fitting.options import Options
from leastwise.formula.evaluation import value_of
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from tests.models import listing
from tests.samples import sample_of

CURVES = {name: model for name, model in CALCULATORS.items() if getattr(model, "formula", "")}
each_curve = pytest.mark.parametrize("model", CURVES.values(), ids=CURVES)
# In other units of x these are other curves, or leave their domain.
HAVE_THEIR_OWN_X = {"bet", "gab", "arrhenius"}


def example_of(model):
    columns = (text for field, text in model.example.items() if re.fullmatch(r"x\d*|y", field))
    return sample_of(*(np.array(text.split(","), float) for text in columns))


def directly(model):
    return Options("direct" if "direct" in [method.name for method in model.methods] else "")


def assert_within_meaning(model, values):
    for parameter in model.parameters:
        assert parameter.bounds[0] < values[parameter.name] < parameter.bounds[1]
    assert model.order is None or model.order.holds(values)


def test_the_docs_list_every_model_as_it_is_declared():
    assert listing.PAGE.read_text("utf-8") == listing.written(), listing.__doc__


@each_curve
def test_the_example_has_no_warnings_and_its_result_pickles(model):
    result = leastwise.fit(model.name, **model.example)
    answer = result.to_dict()
    warnings = [note["message"] for note in answer["notes"] if note["level"] == "warning"]
    assert model.is_classic or not warnings  # the classic pages keep their textbook data
    assert answer["parameters"].keys() == {parameter.name for parameter in model.parameters}
    for quantity in model.derived:
        found = answer["derived"][quantity.name]
        assert found["low"] < found["value"] < found["high"]
    assert {*model.quoted} <= {*answer["parameters"], *answer.get("derived", ())}
    assert pickle.loads(pickle.dumps(result)).to_dict() == answer


@each_curve
def test_the_search_finds_the_minimum_that_scipy_finds_from_the_typical_values(model):
    sample, names = example_of(model), [*model.typical]

    def residuals(values):
        named = dict(zip(names, values, strict=True))
        with np.errstate(all="ignore"):
            return value_of(model.curve.expression, named, sample.predictors) - sample.response

    best = least_squares(residuals, [*model.typical.values()], x_scale="jac", ftol=1e-14)
    fit = model.fit(sample, replace(directly(model), intervals=False))
    assert fit.statistics.sum_of_squares == pytest.approx(2 * best.cost, rel=1e-6)
    assert fit.values == pytest.approx(dict(zip(names, best.x, strict=True)), rel=1e-3)
    assert_within_meaning(model, fit.values)


@each_curve
def test_a_curve_is_recovered_in_any_units(model):
    options, rng = directly(model), np.random.default_rng(zlib.crc32(model.name.encode()))
    example = model.fit(example_of(model), replace(options, intervals=False))
    points, exact = example.sample.predictors, example.fitted
    x_units, y_units = 10 ** rng.uniform(-6, 6, (2, 3))
    if model.name in HAVE_THEIR_OWN_X:
        x_units[:] = 1
    samples = [sample_of(*points, exact)] + [
        sample_of(*(x * x_unit for x in points), exact * y_unit)
        for x_unit, y_unit in zip(x_units, y_units, strict=True)
    ]
    fits = model.fit_each(samples, options)
    assert fits[0].values == pytest.approx(example.values, rel=1e-6)
    for fit, y_unit in zip(fits[1:], y_units, strict=True):
        assert fit.fitted / y_unit == pytest.approx(exact, abs=1e-8 * np.ptp(exact))
        assert_within_meaning(model, fit.values)


@each_curve
def test_a_bound_is_kept(model):
    sample = example_of(model)
    last = model.fit(sample, replace(directly(model), intervals=False)).parameters[-1]
    low, high = last.value + last.standard_error * np.array([0.5, 3])
    fit = model.fit(sample, Options(bounds={last.name: (low, high)}, intervals=False))
    assert fit.values[last.name] == low


@pytest.mark.parametrize("model", [each for each in CURVES.values() if each.order])
def test_a_bound_is_not_dodged_by_the_mirror_image(model):
    sample = example_of(model)
    free = model.fit(sample, Options(intervals=False))
    [lesser] = (each for each in free.parameters if each.name == model.order.lesser)
    low = lesser.value + lesser.standard_error
    fit = model.fit(sample, Options(bounds={lesser.name: (low, np.inf)}, intervals=False))
    assert fit.values[lesser.name] == low
    assert model.order.holds(fit.values)


@pytest.mark.parametrize("name", ["sips", "dose-response", "michaelis-menten", "power"])
def test_in_a_batch_each_sample_has_its_own_fit_or_reason(name):
    model = CURVES[name]
    whole = example_of(model)
    (x,), y = whole.predictors, whole.response
    samples = [sample_of(x[:1], y[:1]), whole, sample_of(x * 0 - 1, y), sample_of(x[1:], 2 * y[1:])]
    too_few, first, unusable, second = model.fit_each(samples, Options())
    assert isinstance(too_few, InputError)
    assert isinstance(unusable, InputError)
    for fit in (first, second):
        alone = model.fit(fit.sample, Options())
        assert fit.alternatives.keys() == alone.alternatives.keys()
        for found, expected in zip(fit.parameters, alone.parameters, strict=True):
            assert (found.low, found.high) == pytest.approx((expected.low, expected.high))


@pytest.mark.parametrize(
    ("name", "x", "message"),
    [
        ("bet", [0.1, 0.2, 0.5, 0.8, 1], "below 1, which rules out row 5"),
        ("gab", [11, 33, 53, 75, 90], "percent"),
        ("arrhenius", [20, 30, 40, 50, 60], "273.15"),
        ("arrhenius", [25, 100, 200, 300, 400], "273.15"),
        ("arrhenius", [-10, 0, 10, 20, 30], "rows 1 and 2"),
        ("temkin", [0, 1, 2, 3, 4], "above 0"),
        ("hormesis", [-2, -1, 0, 1, 2], "not its log"),
        ("van-genuchten", [-1, -10, -100, -300, -900], "by -x"),
        ("exponential-plateau", [1_700_000_000 + t for t in range(5)], "by x - 1700000000"),
        ("sips", [1, 1, 1, 2, 2], "3 different values"),
    ],
)
def test_data_outside_the_domain_get_a_message(api, name, x, message):
    assert message in api(name, 422, x=x, y=[1, 2, 4, 8, 15])["errors"]["x"][0]


def test_inhibition_needs_two_levels_of_the_inhibitor_unless_km_is_known(api):
    fields = {"x1": [1, 2, 5, 10, 20], "x2": [5] * 5, "y": [12, 21, 41, 58, 73]}
    assert "2 different" in api("competitive-inhibition", 422, **fields)["errors"]["x2"][0]
    k_i = api("competitive-inhibition", **fields, fix_k_m=4)["parameters"]["k_i"]
    assert k_i["low"] < 6 < k_i["high"]


def test_an_inhibitor_given_as_the_substrate_gets_a_message(api):
    example = CURVES["mixed-inhibition"].example
    errors = api("mixed-inhibition", 422, x1=example["x2"], x2=example["x1"], y=example["y"])
    assert "exchange" in errors["errors"]["x1"][0]
    table = {"I (µM)": [1, 1, 1, 5, 5, 5], "S (mM)": [1, 4, 9] * 2, "v": [18, 46, 66, 12, 35, 55]}
    assert "exchange" in api("competitive-inhibition", 422, table=table)["errors"]["x_column"][0]


def test_plain_doses_in_place_of_logarithms_get_a_warning(api):
    notes = api("log-dose-response", **CURVES["dose-response"].example)["notes"]
    assert "not_logarithms" in [note["code"] for note in notes]


@pytest.mark.parametrize(("weights", "is_advised"), [("none", True), ("1/y2", False)])
def test_rates_over_several_decades_are_offered_weights(api, weights, is_advised):
    fields = {"x": [300, 330, 360, 400, 450], "y": [2.2e-7, 5.6e-6, 8.9e-5, 1.7e-3, 3.6e-2]}
    notes = api("arrhenius", **fields, weights=weights)["notes"]
    assert ("wide_range" in [note["code"] for note in notes]) == is_advised


def test_celsius_can_be_transformed_to_kelvins(api):
    table = {"T (°C)": [250, 300, 350, 400], "k": [1, 2.9, 7.2, 15]}
    assert "kelvins" in api("arrhenius", 422, table=table)["errors"]["x_column"][0]
    energy = api("arrhenius", table=table, x_transform="x + 273.15")["parameters"]["e_a"]["value"]
    slope = np.polyfit(1 / (np.array(table["T (°C)"]) + 273.15), np.log(table["k"]), 1)[0]
    assert energy == pytest.approx(-8.314 * slope, rel=0.02)
