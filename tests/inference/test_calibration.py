import numpy as np
import pytest

import leastwise
from tests.pages import text_of

LINE = {"x": "0,2,4,6,8,10", "y": "0.004,0.105,0.198,0.307,0.396,0.502"}
WIDE = {"x": "1,2,5,10,50,100,500,1000", "y": "0.0103,0.0198,0.051,0.099,0.507,1.01,4.88,10.3"}
CURVE = {"x": [1, 1, 2, 2, 5, 5, 20, 20], "y": [16, 17, 29, 28, 51, 49, 79, 81]}
PLATE = "Sample,OD 1,OD 2,Dilution\nA1,40,44,10\nA2,84,86,2\nA3,150,152,1\nA4,30,,1"


@pytest.mark.parametrize("replicates", [1, 3])
@pytest.mark.parametrize("bars", [{}, {"y_error": 0.5}, {"y_error": 0.5, "errors": "scaled"}])
def test_limits_follow_replicates_and_not_a_constant_error_bar(api, bars, replicates):
    answer = api("linear", **LINE, **bars, replicates=replicates)
    noise = answer["standard_error"] / answer["parameters"]["beta"]["value"]
    limits = [answer["calibration"][name] for name in ("lod", "loq", "decision_limit")]
    at_blank = (1 / replicates + 1 / 6 + 25 / 70) ** 0.5
    assert limits == pytest.approx([3.3 * noise, 10 * noise, 2.131847 * noise * at_blank])


def test_replicates_with_nothing_to_count_are_said_to_be_unused(api):
    notes = api("michaelis-menten", **CURVE, replicates=2)["notes"]
    assert "option_unused" in [note["code"] for note in notes]


def test_weights_give_no_decision_limit(api):
    assert api("linear", **WIDE, weights="1/x2")["calibration"]["decision_limit"] is None


def test_a_misread_lowest_standard_is_plain_to_see(client):
    page = text_of(client.post("/linear", data=WIDE).text)
    assert "reads its lowest standard 206% high" in page


def test_an_unknown_is_x_from_its_mean_times_its_dilution():
    result = leastwise.fit("michaelis-menten", **CURVE, unknowns=PLATE)
    first, *_ = unknowns = result.unknowns
    (found,) = result.invert(42, replicates=2)
    assert [first.x, first.low, first.high] == pytest.approx(
        [10 * found.x, 10 * found.low, 10 * found.high]
    )
    assert first.cv == pytest.approx(100 * np.std([40, 44], ddof=1) / 42)
    assert [each.readings for each in unknowns] == [2, 2, 2, 1]
    assert [each.extrapolated for each in unknowns] == [False, True, True, False]
    assert np.isnan(unknowns[2].x)
    assert ["A3" in note.message for note in result.notes if note.code == "no_root"] == [True]


def test_standards_are_read_back_on_a_monotone_curve():
    result = leastwise.fit("michaelis-menten", **CURVE, unknowns=PLATE)
    v_max, k_m = (each.value for each in result.parameters.values())
    means, levels = np.reshape(CURVE["y"], (4, 2)).mean(axis=1), np.array([1, 2, 5, 20])
    expected = 100 * k_m * means / (v_max - means) / levels
    assert [each.recovery for each in result.standards] == pytest.approx(expected)


def test_a_curve_that_turns_reads_none_back():
    result = leastwise.fit("polynomial", x="1,2,3,4,5", y="1,4,5,4.2,1", unknowns="A,3,3.2")
    assert result.standards == []
