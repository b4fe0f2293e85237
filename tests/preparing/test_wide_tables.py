import numpy as np
import pytest

import leastwise
from leastwise.messages import InputError
from leastwise.preparing.wide import levels_in
from leastwise.reading import Choices
from tests.pages import Visitor
from tests.preparing.assays import progress_curves

SUBSTRATE, INHIBITOR = np.array([1, 2, 5, 10, 20, 50]), np.array([0, 5, 20])
RATES = 100 * SUBSTRATE[:, None] / (8 * (1 + INHIBITOR / 3) + SUBSTRATE[:, None])


def wide(headings):
    rows = (",".join(map(str, row)) for row in np.column_stack([SUBSTRATE, RATES]))
    return "\n".join([f"S (mM),{headings}", *rows])


@pytest.mark.parametrize(
    ("headings", "fields"),
    [
        ("0,5,20", {}),
        ("Control,5 µM,20 µM", {}),
        ("0 µM,5000 nM,20 µM", {}),
        ("v (I = 0),v (I = 5),v (I = 20)", {"exclude": "2:3"}),
        ("I0,I5,I20", {"y_as": "x2"}),
        ("Run 1 0 µM,Run 2 5 µM,Run 3 20 µM", {}),
        ("Run 1 I = 0,Run 2 I = 5,Run 3 I = 20", {}),
        ("Run 1 I 0,Run 2 I 5,Run 3 I 20", {"y_as": "x2"}),
        ("Run 1 Control,Run 2 5 µM,Run 3 20 µM", {}),
        ("0 (n=3),5 (n=4),20 (n=2)", {"y_as": "x2"}),
        ("0 (25 °C),5 (26 °C),20 (24 °C)", {"y_as": "x2"}),
        ("340 nm Control,340 nm 5 µM,340 nm 20 µM", {"y_as": "x2"}),
        ("pH 5 I 0,pH 5 I 5,pH 5 I 20", {"y_as": "x2"}),
    ],
)
def test_a_column_for_each_level_is_stacked(headings, fields):
    fit = leastwise.fit("competitive-inhibition", wide(headings), **fields)
    assert fit.n == 18 - ("exclude" in fields)
    assert [each.value for each in fit.parameters.values()] == pytest.approx([100, 8, 3])


def test_a_level_is_not_lost_for_being_the_end_of_the_others():
    levels = levels_in(["Day 1 I 0", "Day 1 I 10", "Day 1 I 20"], Choices())
    assert levels.values.tolist() == [0, 10, 20]


@pytest.mark.parametrize(
    ("headings", "asks"),
    [
        ("Day 1 I 0,Day 2 I 5,Day 3 I 20", True),
        ("1 (n=3),5 (n=4),20 (n=2)", True),
        ("I 0,I 5,I 20", False),
        ("I = 1 (7),I = 5 (8),I = 20 (9)", False),
    ],
)
def test_a_heading_with_two_possible_levels_is_asked_about(headings, asks):
    fit = leastwise.fit("competitive-inhibition", wide(headings), y_as="x2")
    assert any("Is the second predictor 1 in" in note.message for note in fit.notes) == asks


@pytest.mark.parametrize("headings", ["low,mid,high", "0 mg,5 mL,20 mg"])
def test_headings_that_give_no_levels_are_refused(headings):
    with pytest.raises(InputError) as refusal:
        leastwise.fit("competitive-inhibition", wide(headings), y_as="x2")
    assert refusal.value.field == "y_as"


def test_the_slopes_of_progress_curves_are_a_table_for_a_second_fit():
    values = leastwise.fit(
        "linear", progress_curves(), y_as="groups", where="Time <= 60"
    ).group_values
    times, *curves = np.loadtxt(progress_curves().splitlines()[1:8]).T
    assert values["beta"] == pytest.approx([np.polyfit(times, curve, 1)[0] for curve in curves])
    fit = leastwise.fit("michaelis-menten", values, y_column="beta", y_error_column="beta error")
    assert fit.parameters["k_m"].value == pytest.approx(3, rel=0.02)


def test_numbered_runs_are_no_amounts():
    table = {"t": [1, 2, 3]} | {f"Run {n}": [n, 2 * n, 3 * n + 1] for n in (1, 2, 3)}
    fit = leastwise.fit("linear", table, y_as="groups", y_column=[*table][1:])
    assert "group_values" not in fit.to_dict()


def test_falling_slopes_at_celsius_temperatures_give_an_activation_energy(client):
    celsius, times = np.array([20, 30, 40, 50]), np.arange(5)
    rates = 1e8 * np.exp(-50_000 / (8.314462618 * (celsius + 273.15)))
    rows = [
        f"{degrees},{t},{10 - rate * t + 1e-4 * (-1) ** t}"
        for degrees, rate in zip(celsius, rates, strict=True)
        for t in times
    ]
    table = "\n".join(["Temp (°C),t (s),C (M)", *rows])
    visitor = Visitor(client, "linear").send(source="table", table=table, group_column="Temp")
    form = visitor.page.select_one("#handover form")
    fields = {each["name"]: each["value"] for each in form.select("input")}
    answer = client.post(f"/api/{form.button['formaction']}".split("#")[0], data=fields).json
    assert answer["calculator"] == "arrhenius"
    assert answer["parameters"]["e_a"]["value"] == pytest.approx(50_000, rel=1e-4)
