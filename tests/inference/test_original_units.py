import numpy as np
import pytest

import leastwise

T = np.array([280, 290, 300, 310, 320, 330.0])
K = np.array([0.011, 0.024, 0.047, 0.098, 0.18, 0.35])
TRANSFORMED = {"x": T, "y": K, "x_transform": "1/x", "y_transform": "ln(y)"}
BY_HAND = {"x": 1 / T, "y": np.log(K)}


def figures(answer, *keys):
    return np.array([getattr(answer, key) for key in keys])


def test_a_prediction_is_asked_and_given_in_the_original_units():
    (found,) = leastwise.fit("linear", **TRANSFORMED).predict(305)
    (expected,) = leastwise.fit("linear", **BY_HAND).predict(1 / 305)
    keys = ("y", "low", "high", "mean_low", "mean_high")
    assert found.x == 305
    assert figures(found, *keys) == pytest.approx(np.exp(figures(expected, *keys)))


def test_x_from_y_comes_back_with_its_ends_in_order():
    result = leastwise.fit("linear", **TRANSFORMED, predict_y="0.07, -1", unknowns="A,0.06,0.08")
    (expected,) = leastwise.fit("linear", **BY_HAND).invert(np.log(0.07))
    found, impossible = result.inverse_predictions
    assert figures(found, "x", "low", "high", "mean_low", "mean_high") == pytest.approx(
        1 / figures(expected, "x", "high", "low", "mean_high", "mean_low")
    )
    assert found.standard_error == pytest.approx(expected.standard_error * found.x**2)
    assert (impossible.y, np.isnan(impossible.x)) == (-1, True)
    assert result.unknowns[0].x == pytest.approx(found.x)
    assert [each.read_back for each in result.standards] == pytest.approx(T, abs=1)


def test_a_point_outside_a_transforms_domain_is_refused():
    with pytest.raises(leastwise.InputError, match="undefined at 0") as refusal:
        leastwise.fit("linear", **TRANSFORMED, predict_x="300, 0")
    assert refusal.value.field == "predict_x"


def test_a_prediction_takes_a_level_by_name():
    table = {"dose": [1, 2, 3] * 2, "diet": [*"aaabbb"], "gain": [1, 2, 3.3, 4, 5.3, 6]}
    fields = {"x_column": ["dose", "diet"], "y_column": "gain", "predict_x": "2, b"}
    assert leastwise.fit("multiple", table, **fields).predictions[0].y == pytest.approx(5.1)
