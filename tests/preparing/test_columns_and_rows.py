import pickle
from contextlib import suppress

import numpy as np
import pytest

import leastwise
from leastwise.messages import InputError
from leastwise.preparing.expressions import evaluate_over
from leastwise.preparing.scope import Scope
from leastwise.reading import Choices, Limits, open_table
from tests.preparing.assays import isotherm

SURVEY = """Site,Date,Time (s),Cell line,Flag,Share,Extra,y
North field,2024-01-01 10:30,0,HEK-293,bad,0%,1,0
South,2024-01-02 10:30,10,A549,,1%,,3
St. Ann,2024-01-03 10:30,20,HEK-293,,2%,3,6
north field,2024-01-04 10:30,30,A549,,3%,,6
South,2024-01-05 10:30,40,HEK-293,,0%,5,9
NA,2024-01-06 10:30,50,A549,,1%,6,12"""
TIMES, YS = np.arange(0, 60, 10), np.array([0, 3, 6, 6, 9, 12])


def fitted(**fields):
    fields = {"x_column": "Time", "y_column": "y", "rows": True} | fields
    return leastwise.fit("linear", SURVEY, **fields).to_dict()


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("Site = NORTH FIELD", [1, 4]),
        ('Site == "St. Ann" or Site = South', [2, 3, 5]),
        ("Site != South", [1, 3, 4]),
        ("cell line <> HEK-293", [2, 4, 6]),
        ("Flag != bad", [2, 3, 4, 5, 6]),
        ("Date <= 2024-01-03", [1, 2, 3]),
        ("2024-01-03 <= Date < 2024-01-06 10:00", [3, 4, 5]),
        ("Date > 2024-01-02 and Date != 2024-01-04", [3, 5, 6]),
        ("Site != Flag and Flag = Flag", [1, 2, 3, 4, 5]),
        ("10 < Time <= 40", [3, 4, 5]),
        ("Time < 25 s", [1, 2, 3]),
        ("Share >= 2%", [3, 4]),
        ("not (Time > 10 and Time < 40)", [1, 2, 5, 6]),
        ("x > mean(x) & y > 0", [4, 5, 6]),
        ("Extra > 2", [3, 5, 6]),
        ("not Extra > 4", [1, 3]),
        ("Extra > 4 or Time = 10", [2, 5, 6]),
    ],
)
def test_a_condition_chooses_rows_that_keep_their_numbers(condition, rows):
    answer = fitted(where=condition)
    assert [row["row"] for row in answer["rows"]] == rows
    chosen = np.array(rows) - 1
    slope = np.polyfit(TIMES[chosen], YS[chosen], 1)[0]
    assert answer["parameters"]["beta"]["value"] == pytest.approx(slope, abs=1e-12)
    assert condition in answer["summary"]


def test_rows_are_excluded_by_their_first_numbers():
    answer = fitted(where="Time >= 20", exclude="1, 4")
    assert [row["row"] for row in answer["rows"]] == [3, 5, 6]
    assert "2 outside the condition; 1 excluded" in answer["reading"]["summary"]


@pytest.mark.parametrize(
    ("field", "text", "message"),
    [
        ("where", "Tim < 4", r"Did you mean “Time \(s\)”"),
        ("where", "Site != Suoth", "Did you mean “South”"),
        ("where", "Site > 3", "holds labels"),
        ("where", "Time", "Compare something"),
        ("where", "Time = 10 or 20", "whole comparison"),
        ("where", "Time > 500", "No row"),
        ("where", "Time < 1 min", "in s"),
        ("compute", "z = y/Tmie", "Did you mean"),
        ("compute", "z = 2*Site", "holds labels"),
        ("compute", "z =", "after the ="),
        ("compute", "z = ln(-1 - y)", "no value in any row"),
        ("compute", "z = __import__('os')", "no meaning"),
        ("compute", "z = y\n" * 21, "At most 20"),
    ],
)
def test_a_slip_is_refused_beside_its_field(field, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        fitted(**{field: text})
    assert refusal.value.field == field


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        ("k = 2\nu = y + k\nz = u*`Time (s)`", (YS + 2) * TIMES),
        ("z = (y - mean(y))/sd(y)", (YS - YS.mean()) / YS.std(ddof=1)),
        ("z = y/max(y) + min(y, 5) + first(Extra)", YS / 12 + np.minimum(YS, 5) + 1),
        ("z = Date - first(Date)", np.arange(6)),
        ("z = if(Time > 0, ln(Time), 7)", [7, *np.log(TIMES[1:])]),
        ("z (mg/L) = y*(Cell line = A549)", YS * [0, 1, 0, 1, 0, 1]),
        ("z = y + Extra", [1, 9, 14, 18]),
    ],
)
def test_a_computed_column_can_be_y(lines, values):
    answer = fitted(compute=lines, y_column="z")
    assert [row["fitted"] + row["residual"] for row in answer["rows"]] == pytest.approx(values)
    assert "undefined" not in [note["code"] for note in answer["notes"]]


def test_an_undefined_value_is_warned_of_unless_its_row_is_left_out_anyway():
    def warnings(**more):
        notes = fitted(compute="z = y/Time", y_column="z", **more)["notes"]
        return [note["rows"] for note in notes if note["code"] == "undefined"]

    assert (warnings(), warnings(where="Time > 0")) == ([[1]], [])


def test_a_column_that_is_replaced_loses_its_old_unit():
    answer = fitted(compute="Time = Time/60")
    assert answer["reading"]["headings"]["x"] == "Time"
    assert answer["parameters"]["beta"]["value"] == pytest.approx(60 * np.polyfit(TIMES, YS, 1)[0])


def test_a_computed_column_leaves_the_other_role_where_it_was():
    table = {"Dose": [1, 10, 100, 1000], "Effect": [1, 3, 5, 7]}
    fit = leastwise.fit("linear", table, compute="lg = log10(Dose)", x_column="lg")
    assert fit.parameters["beta"].value == pytest.approx(2)


def test_an_isotherm_equals_the_fit_of_values_worked_out_by_hand():
    c0, ce, v, m = np.loadtxt(isotherm().splitlines()[1:], delimiter=",").T
    by_hand = leastwise.fit("langmuir", x=ce, y=(c0 - ce) * v / m)
    steps = {"compute": "qe = (C0 - Ce)*V/m", "x_column": "Ce", "y_column": "qe"}
    fit = pickle.loads(pickle.dumps(leastwise.fit("langmuir", isotherm(), **steps)))
    assert fit.parameters["k"].value == pytest.approx(by_hand.parameters["k"].value, rel=1e-12)


@pytest.mark.parametrize(
    "fields",
    [
        {"formula": "y/x = a + b*x"},
        {"formula": "r = a + b*x", "compute": "r = y/x"},
        {"formula": "a + b*x", "compute": "y = y/x", "where": "x < 9"},
    ],
)
def test_lists_are_the_columns_x_and_y(fields):
    fit = leastwise.fit("formula", x=[1, 2, 3, 4], y=[5, 14, 27, 44], **fields)
    assert [each.value for each in fit.parameters.values()] == pytest.approx([3, 2])


def test_a_formula_may_divide_columns_on_its_left_and_test_a_label_on_its_right():
    table = {
        "n": [2, 4, 2, 4, 5],
        "k": [6, 20, 34, 76, 55],
        "t": [1, 2, 3, 4, 5],
        "Sex": [*"FFMMF"],
    }
    fit = leastwise.fit("formula", table, formula='k/n ~ a + b*t + c*(Sex == "M")')
    assert [each.value for each in fit.parameters.values()] == pytest.approx([1, 2, 10])


@pytest.mark.parametrize("name", ["wher", "Where", "wehre", "computed", "y_col", "plate-map"])
def test_the_api_refuses_a_near_miss_of_a_field(client, name):
    reply = client.post("/api/linear", json={"x": [1, 2, 3], "y": [2, 4, 7], name: "x < 3"})
    assert reply.status_code == 422
    assert "Did you mean" in reply.json["errors"][name][0]


@pytest.mark.parametrize("name", ["format", "id", "token", "comment"])
def test_the_api_only_notes_a_name_that_is_like_no_field(client, name):
    reply = client.post("/api/linear", json={"x": [1, 2, 3], "y": [2, 4, 7], name: "1"})
    assert "unknown_field" in [note["code"] for note in reply.json["notes"]]


def test_a_mangled_condition_is_read_or_refused_and_never_crashes():
    random, table, read = np.random.default_rng(5), open_table(SURVEY, Choices(), Limits()), 0
    pieces = "Site South Date 2024-01-03 Time y 20 2% = != < ( ) , ' and or not mean if - / 0"
    sound = "Time > 5 and ( Site != South or y < 2*mean(y) )"
    for _ in range(200):
        words = sound.split()
        for place in random.integers(len(words), size=random.integers(1, 3)):
            words[place] = random.choice(pieces.split())
        with suppress(InputError):
            scope = Scope(table, Choices(), "where")
            read += evaluate_over(" ".join(words), scope, is_condition=True).size == 6
    assert 10 < read < 190
