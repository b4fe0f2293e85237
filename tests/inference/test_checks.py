import numpy as np
import pytest

import leastwise
from tests.inference.simulation import warning_codes
from tests.shared import SHARED_DATA, needs_shared_data

ANSCOMBE_X = "10,8,13,9,11,14,6,4,12,7,5"
DECADES = "1,2,5,10,50,100,500,1000"
STANDARDS = {"x": DECADES, "y": "1085,2010,5230,9870,51900,98400,512000,968000"}
WITH_A_SLIP = (
    "c,Rep 1,Rep 2\n1,2.1,2\n2,3.9,4.1\n3,6.1,16\n4,8,7.9\n5,10.1,9.9\n6,12,12.2\n7,14.1,13.9"
)


def warnings_of(result):
    return [note for note in result.notes if note.level == "warning"]


def codes_and_rows(calculator, **fields):
    return [(n.code, *n.rows) for n in warnings_of(leastwise.fit(calculator, **fields))]


@pytest.mark.parametrize(
    ("x", "y", "expected"),
    [
        (ANSCOMBE_X, "8.04,6.95,7.58,8.81,8.33,9.96,7.24,4.26,10.84,4.82,5.68", []),
        (ANSCOMBE_X, "9.14,8.14,8.74,8.77,9.26,8.1,6.13,3.1,9.13,7.26,4.74", [("curvature",)]),
        (ANSCOMBE_X, "7.46,6.77,12.74,7.11,7.81,8.84,6.08,5.39,8.15,6.42,5.73", [("outlier", 3)]),
        (
            "8,8,8,8,8,8,8,19,8,8,8",
            "6.58,5.76,7.71,8.84,8.47,7.04,5.25,12.5,5.56,7.91,6.89",
            [("influential", 8)],
        ),
        ("1,2,3,4,5,6", "2,4,6,8,10,120", [("outlier", 6)]),
        ("1,2,1.5,2.2,1.1,1.8,40", "5,4,6,5.5,4.5,5,30", [("influential", 7)]),
        ("1,2,3,4,5,6,60", "2.1,3.9,6.2,7.9,10.1,12,120.3", []),
        ("1,2,3,4,5,6", "2,4,6,8,10,12", []),
        ("1,2,3,4,5,6", "2,4,6.1,8,10,12", []),
        (*STANDARDS.values(), [("unequal_scatter",)]),
        (DECADES, "1085,2010,5230,9870,51900,98400,152000,968000", [("outlier", 7)]),
        (DECADES, "1004,1990,5010,9930,48900,95100,401000,665000", [("curvature",)]),
        ("1,1,1,2,2,2,3,3,3,4,4,4,5,5,5", "1,1,1,3,3,3,4,4,4,5,5,5,7,7,7", []),
    ],
)
def test_the_right_warning(x, y, expected):
    assert codes_and_rows("linear", x=x, y=y) == expected


def test_a_linearized_fit_sees_a_slip():
    x = np.linspace(0.5, 12, 20)
    y = 3 * x**0.7 * np.random.default_rng(3).normal(1, 0.03, 20)
    y[4] *= 10
    assert codes_and_rows("power", x=x, y=y) == [("outlier", 5)]


@pytest.mark.parametrize("is_sorted", [False, True])
def test_large_data_are_warned_only_of_effects_that_matter(is_sorted):
    random = np.random.default_rng(1)
    x, scatter = np.linspace(-1, 1, 100_000), random.standard_t(6, 100_000)
    order = np.arange(x.size) if is_sorted else random.permutation(x.size)

    def found(y):
        return warning_codes(leastwise.fit("linear", x=x[order], y=y[order]))

    assert found(x + 0.2 * x**2 + scatter * (1 + x / 20)) == []
    assert found(x + scatter + 500 * (x == x[41])) == ["outlier"]
    assert found(x + 2 * x**2 + scatter) == ["curvature"]
    assert found(x + scatter * (1.5 + x)) == ["unequal_scatter"]
    assert found(x + scatter + np.roll(scatter, 1)) == ["autocorrelation"]


def test_a_table_sorted_by_y_is_no_series():
    x1, x2, scatter = np.random.default_rng(0).normal(size=(3, 80))
    y = x1 + x2 + 2 * scatter
    order = y.argsort()
    assert codes_and_rows("plane", x1=x1[order], x2=x2[order], y=y[order]) == []


@pytest.mark.parametrize("interactions", [False, True])
def test_near_dependence_names_the_headings(interactions):
    wt, other, hp, y = 50 + np.random.default_rng(2).normal(size=(4, 30))
    fields = {"y_column": "y", "x_column": ["wt", "load", "hp"], "interactions": interactions}
    table = {"wt": wt, "load": wt + other / 50, "hp": hp, "y": y + 2 * hp}
    (note,) = warnings_of(leastwise.fit("multiple", table, **fields))
    assert (note.code, "of wt and load are" in note.message) == ("collinear", True)
    assert warnings_of(leastwise.fit("multiple", table | {"load": other}, **fields)) == []


def test_a_warning_names_one_replicate_and_keeps_earlier_exclusions():
    (note,) = warnings_of(leastwise.fit("linear", WITH_A_SLIP, exclude="1:1"))
    assert note.message.startswith("Row 3 of Rep 2 lies")
    assert note.remedies[0].fields == {"exclude": "1:1, 3:2"}


@pytest.mark.parametrize(
    ("fields", "remedies"),
    [
        (STANDARDS, [{"weights": "1/x2"}, {"standard_errors": "hc3"}]),
        ({"table": WITH_A_SLIP}, [{"exclude": "3:2"}]),
        (
            {"x": "1,2,3,4,5,6", "y": "2.3,3.6,6.5,7.7,10.4,11.6", "y_error": 0.01},
            [{"errors": "scaled"}],
        ),
    ],
)
def test_each_remedy_ends_its_warning(fields, remedies):
    (note,) = warnings_of(leastwise.fit("linear", **fields))
    assert [remedy.fields for remedy in note.remedies] == remedies
    for remedy in remedies:
        assert warnings_of(leastwise.fit("linear", **fields, **remedy)) == []


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "code", "errors"),
    [("engel", "unequal_scatter", "hc3"), ("huron", "autocorrelation", "ar1")],
)
def test_the_sound_interval_stands_beside_the_usual(name, code, errors):
    path = SHARED_DATA / "real" / f"{name}.csv"
    usual = leastwise.fit("linear", path, derive="q = 1/alpha")
    chosen = leastwise.fit("linear", path, derive="q = 1/alpha", standard_errors=errors)
    (note,) = warnings_of(usual)
    assert note.code == code
    assert usual.sound.parameters["beta"].low == chosen.parameters["beta"].low
    assert usual.sound.derived["q"] == chosen.derived["q"]
    assert warnings_of(chosen) == []


@needs_shared_data
@pytest.mark.parametrize("method", ["theil-sen", "huber"])
def test_a_robust_trend_is_warned_of_autocorrelation(method):
    (note,) = warnings_of(leastwise.fit("robust", SHARED_DATA / "real/huron.csv", method=method))
    assert (note.code, note.remedies) == ("autocorrelation", [])


@pytest.mark.parametrize("calculator", ["linear", "orthogonal"])
def test_error_bars_far_too_small_are_shown_scaled(calculator):
    fields = {"x": "1,2,3,4,5,6", "y": "2.3,3.6,6.5,7.7,10.4,11.6", "y_error": 0.01}
    fields |= {"x_error": 0.01} if calculator == "orthogonal" else {}
    result = leastwise.fit(calculator, **fields)
    scaled = leastwise.fit(calculator, **fields, errors="scaled").parameters["beta"]
    assert warning_codes(result) == ["error_bars"]
    assert result.sound.parameters["beta"].high == pytest.approx(scaled.high)


def test_a_robust_line_is_not_told_that_the_mean_is_closer():
    result = leastwise.fit("robust", x="1,2,3,4,5,6,7,8", y="1,90,3.1,3.9,5,6.1,7,8.1")
    assert (result.r_squared < 0, result.notes) == (True, [])


@pytest.mark.parametrize(("growth", "least", "most"), [(0, 0, 0.02), (1, 0.9, 1)])
def test_a_robust_line_is_warned_of_growing_scatter_and_not_of_wild_points(growth, least, most):
    random, x, warned = np.random.default_rng(5), np.linspace(1, 50, 120), []
    for _ in range(50):
        noise = random.normal(size=x.size) * np.where(random.random(x.size) < 0.1, 10, 1)
        notes = leastwise.fit("robust", x=x, y=9 * x + noise * x**growth).notes
        warned.append("unequal_scatter" in [note.code for note in notes])
    assert least <= np.mean(warned) <= most
