"""How outcomes and counts are found, checked and moved to the calculator that suits them."""

import io

import numpy as np
import pytest

from tests.pages import Visitor
from tests.saving.analyses import table as table_text

HOURS = "1,2,3,4,5,6,7,8,9,10"
PASSED = np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 1])
DOSES, DEAD, TESTED = [1, 2, 4, 8, 16, 32], [1, 4, 9, 13, 18, 21], [20, 22, 19, 20, 21, 21]
ASSAY = {"x": DOSES, "y": DEAD, "trials": TESTED}


def codes(answer):
    return [note["code"] for note in answer["notes"]]


def as_text(columns):
    return table_text(columns, *columns.values())


def slope(answer):
    return [*answer["parameters"].values()][1]["value"]


@pytest.mark.parametrize(
    ("no", "yes"),
    [("No", "Yes"), ("false", "TRUE"), ("nein", "ja"), ("alive", "dead"), ("no rust", "damp")],
)
def test_labels_that_say_which_is_yes_need_no_question(api, no, yes):
    labels = [yes if each else no for each in PASSED]
    expected = slope(api("logistic", x=HOURS, y=PASSED.tolist()))
    for fields in ({"x": HOURS, "y": labels}, {"table": {"t": [*range(1, 11)], "Got": labels}}):
        answer = api("logistic", **fields)
        assert (slope(answer), codes(answer)) == (pytest.approx(expected), [])
        assert f"= {yes} " in answer["summary"]


@pytest.mark.parametrize("labels", [("hawk", "owl"), ("1", "2")])
def test_other_labels_get_a_question_whose_answer_turns_the_slope(api, labels):
    fields = {"x": HOURS, "y": [labels[each] for each in PASSED]}
    answer = api("logistic", **fields)
    [question] = answer["notes"]
    other = api("logistic", **fields, **question["remedies"][0]["fields"])
    assert (slope(other), codes(other)) == (pytest.approx(-slope(answer)), [])
    assert slope(answer) > 0


@pytest.mark.parametrize(
    "table",
    [
        {"Dose": DOSES, "Total": TESTED, "Dead": DEAD},
        {"Dávka": DOSES, "Uhynulo": DEAD, "Celkem": TESTED},
        {"Muertos": DEAD, "Probados": TESTED, "Cantidad": DOSES},
        {"Tank": [*"abcdef"], "mg": DOSES, "N": TESTED, "r": DEAD},
        {"Dose": DOSES, "n": TESTED, "Dead (%)": [5, 18, 47, 65, 86, 100]},
    ],
)
@pytest.mark.parametrize("calculator", ["lethal-dose", "logistic"])
def test_the_total_is_found_in_any_order_and_language(api, calculator, table):
    chosen = {"y_column": "Dead (%)", "trials_column": "n"} if "n" in table else {}
    assert slope(api(calculator, table=as_text(table), **chosen)) == pytest.approx(
        slope(api(calculator, **ASSAY))
    )


def test_dead_and_alive_are_not_taken_for_a_count_and_its_total(api):
    table = {"Dose": DOSES[:4], "Dead": [1, 3, 6, 9], "Alive": [19, 17, 14, 11]}
    dead, _ = api("lethal-dose", 422, table=as_text(table))["remedies"]
    expected = api("lethal-dose", x=DOSES[:4], y=table["Dead"], trials=20)
    assert slope(api("lethal-dose", table=table, **dead["fields"])) == pytest.approx(
        slope(expected)
    )


@pytest.mark.parametrize(
    ("calculator", "fields", "field", "words"),
    [
        ("lethal-dose", {"y": "2,5,12,9", "trials": "10"}, "y", "row 3: 12 out of 10"),
        ("lethal-dose", {"y": "2,5,7,9", "trials": "10,0,10,10"}, "trials", "row 2"),
        ("lethal-dose", {"y": "2,5,7,9"}, "trials", "what each is out of"),
        ("lethal-dose", {"y": "9,9,9,9", "trials": "9"}, "y", "below the lowest dose"),
        ("lethal-dose", {"x": "-1,0,1,2", "y": "2,5,7,9", "trials": "9"}, "x", "row 1"),
        ("logistic", {"y": "0.1,0.25,0.5,0.9", "trials": "10"}, "y", "row 2 (0.25)"),
        ("logistic", {"y": "a,b,c,a"}, "y", "two outcomes"),
        ("logistic", {"y": "a,b,b,a", "event": "c"}, "event", "only “a” and “b”"),
        ("logistic", {"y": "0,0,0,0"}, "y", "No outcome is yes"),
        ("logistic", {"y": "0,1,1,0", "x2": "2,4,8,16"}, "x2", "worked out exactly"),
        ("poisson", {"y": "2,3.5,4,9"}, "y", "row 2 (3.5)"),
        ("poisson", {"y": "2,-3,-4,9"}, "y", "rows 2 and 3"),
        ("poisson", {"y": "2,3,4,9", "exposure": "1,1,0,1"}, "exposure", "row 3"),
    ],
)
def test_impossible_data_are_refused_by_row(api, calculator, fields, field, words):
    assert words in api(calculator, 422, **{"x": "1,2,4,8"} | fields)["errors"][field][0]


def test_a_slip_above_its_total_is_refused_in_a_table_too(api):
    table = {"Dose": DOSES, "Total": TESTED, "Dead": [1, 4, 90, 13, 18, 21]}
    assert "row 3" in api("lethal-dose", 422, table=table)["errors"]["y_column"][0]
    assert api("lethal-dose", table=table, exclude="3")["n"] == 5


@pytest.mark.parametrize(
    ("calculator", "fields"),
    [
        ("lethal-dose", ASSAY),
        (
            "logistic",
            {
                "x": HOURS,
                "x2": "0,1,1,0,1,0,0,1,0,1",
                "y": [["no", "yes"][each] for each in PASSED],
            },
        ),
        ("poisson", {"x": DOSES, "y": DEAD, "exposure": TESTED}),
    ],
)
def test_the_csv_gives_the_same_fit(client, api, calculator, fields):
    rows = client.post(f"/api/{calculator}", json=fields | {"download": "csv"}).data
    again = client.post(f"/api/{calculator}", data={"file": (io.BytesIO(rows), "rows.csv")}).json
    assert again["deviance"] == pytest.approx(api(calculator, **fields)["deviance"])


@pytest.mark.parametrize(
    ("calculator", "fields", "button", "found"),
    [
        (
            "linear",
            {"x": HOURS, "y": "0,0,1,0,0,1,0,1,1,1"},
            "Use logistic regression",
            "odds of y = 1",
        ),
        (
            "linear",
            {"table": "Age,Died\n1,no\n2,no\n3,yes\n4,no\n5,yes\n6,yes"},
            "Use logistic regression",
            "odds of Died = yes",
        ),
        (
            "dose-response",
            {
                "table": "Dose,Dead (%)\n1,0\n2,10\n4,50\n8,90\n16,100",
                "fix_bottom": "0",
                "fix_top": "100",
            },
            "Find the lethal dose, out of 10",
            "2.9 to 5.5",
        ),
        (
            "linear",
            {"table": "Dose,Total,Dead\n1,20,1\n2,20,4\n4,20,9\n8,20,13\n16,20,18\n32,20,20"},
            "Find the lethal dose",
            "3.5 to 6.2",
        ),
    ],
)
def test_least_squares_moves_such_data_here_in_one_press(client, calculator, fields, button, found):
    page = Visitor(client, calculator).send(
        source="table" if "table" in fields else "lists", **fields
    )
    assert found in page.press(button).text("#summary")


def test_measurements_are_seldom_taken_for_counts(api):
    rng, dose = np.random.default_rng(1), 2.0 ** np.arange(6)
    tables = (
        {
            "Dose": dose.tolist(),
            "Viability (%)": rng.normal(100 / (1 + dose / 6), 4).round().tolist(),
        }
        for _ in range(40)
    )
    assert not any("discrete_response" in codes(api("linear", table=each)) for each in tables)
