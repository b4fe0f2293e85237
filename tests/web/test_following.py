"""Roles and options follow the headings. Answers and exclusions belong to one set of values."""

import pytest

from tests.pages import Visitor, workbook


def table(headings, *columns):
    return "\n".join([headings, *(",".join(map(str, row)) for row in zip(*columns, strict=True))])


T = [1, 2, 3, 4, 5]
THIS_WEEK = table("t,a,b", T, [2 * t for t in T], [30 * t for t in T])
FOUR = table(
    "p,q,r,s",
    [3, 1, 4, 1, 5, 9, 2, 6],
    [0, 1, 0, 2, 1, 4, 3, 3],
    [2, 1, 5, 2, 0, 4, 7, 1],
    range(8, 0, -1),
)


@pytest.fixture
def linear(client):
    return Visitor(client, "linear").send(source="table", table=THIS_WEEK)


@pytest.mark.parametrize("as_file", [False, True])
@pytest.mark.parametrize(
    "next_week",
    [
        table("t,a,b", T, [7 * t for t in T], [50 * t for t in T]),
        table("b,t,a", [50 * t for t in T], T, [7 * t for t in T]),
        table("t,pH,A,B", T, [7, 6, 7, 8, 6], [7 * t for t in T], [50 * t for t in T]),
    ],
)
def test_roles_and_options_follow_the_headings(linear, next_week, as_file):
    linear.send(role_2="y").send(title="Yield", weights="1/x")
    linear.send(**{"file": next_week.encode()} if as_file else {"table": next_week})
    assert linear.equation.lower() == "b = 50·t"
    assert (linear.fields()["title"], linear.fields()["weights"]) == ("Yield", "1/x")
    assert not linear.has(".notice")


def test_roles_that_were_never_chosen_follow_too(linear):
    linear.send(table=table("b,a,t", [9, 1, 4, 4, 2], [7 * t for t in T], T))
    assert linear.equation == "a = 7·t"


def test_other_headings_clear_the_roles_and_say_so(linear):
    linear.send(role_2="y").send(title="Yield")
    linear.send(table=table("u,v,w", [1, 2, 4, 8], [5, 10, 20, 40], [9, 1, 4, 2]))
    assert (linear.equation, linear.fields()["title"]) == ("v = 5·u", "")
    assert "other headings: the columns’ roles and “Title”" in linear.text(".notice")


def test_next_weeks_workbook_opens_at_the_same_sheet(linear):
    def book(slope, second="Rates"):
        rates = [("s", "v"), *((t, slope * t) for t in T)]
        return workbook(Blanks=[("n", "od"), *((t, 9 * t) for t in T)], **{second: rates})

    linear.send(file=book(2)).send(sheet="Rates")
    assert linear.send(file=book(3)).equation == "v = 3·s"
    assert linear.send(file=book(4, "Other")).equation == "od = 9·n"


def test_roles_and_options_outlast_a_visit_to_another_calculator(client):
    visitor = Visitor(client, "multiple").send(source="table", table=FOUR)
    visitor.send(role_0="y", role_3="").send(fix_beta2="1", derive="d = 2*beta1")
    before = visitor.equation
    assert visitor.press("Linear regression").roles == ["y", "x", "", ""]
    assert visitor.press("Multiple regression").equation == before
    assert visitor.fields()["derive"] == "d = 2*beta1"


def test_a_column_of_uncertainties_comes_back_in_next_weeks_order(linear):
    linear.send(role_2="y_error").press("Robust regression")
    linear.send(table=table("b,t,a", [9, 1, 4, 4, 2], T, [7 * t for t in T]))
    assert linear.press("Linear regression").roles == ["y_error", "x", "y"]


@pytest.mark.parametrize(
    ("field", "value"), [("decimal", "comma"), ("date_order", "day-first"), ("y_error", "2")]
)
def test_an_answer_belongs_to_one_table(linear, field, value):
    linear.send(**{field: value}).send(table=THIS_WEEK + "\n6,12,180")
    assert linear.fields()[field] == value
    linear.send(table=table("t,a,b", T, [7 * t for t in T], T))
    assert linear.fields().get(field, "") in ("", "auto")
    assert "Cleared, because the data have changed" in linear.text(".notice")


def test_an_answer_belongs_to_one_pair_of_lists(client):
    visitor = Visitor(client, "linear").send(x="1,200\n2,400\n3,600", y="1\n2\n3", decimal="comma")
    visitor.send(x="2,500\n5,000\n7,500")
    assert (visitor.status, visitor.fields()["decimal"]) == (422, "auto")
    assert visitor.send(decimal="comma").equation == "y = 0.4x"


@pytest.mark.parametrize(("rows", "changed", "is_same"), [(11, 3, True), (11, 4, False),
                                                          (3, 1, True), (3, 2, False)])  # fmt: skip
def test_a_table_is_the_same_while_three_quarters_of_its_lines_are(linear, rows, changed, is_same):
    linear.send(table=table("t,a", range(rows), range(rows)), y_error="2")
    linear.send(table=table("t,a", range(rows), [t + 20 * (t < changed) for t in range(rows)]))
    assert linear.fields()["y_error"] == ("2" if is_same else "")


@pytest.mark.parametrize("choice", [{"exclude": "3"}, {"y_error": "1,1,9,1,1"}])
def test_what_was_said_of_a_row_does_not_pass_to_another_when_they_swap(linear, choice):
    lines = THIS_WEEK.splitlines()
    lines[3], lines[4] = lines[4], lines[3]
    linear.send(**choice).send(table="\n".join(lines))
    assert [linear.fields()[name] for name in choice] == [""]
    assert linear.has(".notice")


def test_a_sheet_is_found_as_it_was_left(linear):
    double, triple = ([("t", name), *((t, k * t) for t in T)] for name, k in (("a", 2), ("b", 3)))
    linear.send(file=workbook(Double=double, Triple=triple)).send(toggle_row="2")
    edited = linear.fields()["table"].replace("a", "rate")
    assert "From the sheet “Double”" in linear.send(table=edited).text("#result")
    assert linear.send(sheet="Triple").equation == "b = 3·t"
    linear.send(sheet="Double")
    assert (linear.equation, linear.fields()["exclude"]) == ("rate = 2·t", "2")


def test_a_file_that_holds_no_table_leaves_the_table_alone(linear):
    linear.send(role_2="y").send(file=b"%PDF-1.7 and so on")
    assert (linear.status, linear.fields()["table"]) == (422, THIS_WEEK)
    assert linear.send().equation == "b = 30·t"


@pytest.mark.parametrize("key", ["k", "7"])
def test_a_stray_key_does_not_drop_a_file(linear, monkeypatch, key):
    monkeypatch.setattr("leastwise.web.forms.source.MOST_TEXT_BYTES", 10)
    linear.send(file=THIS_WEEK.encode()).send(role_2="y")
    assert linear.send(table=key).status == 422
    assert linear.send(table="").equation == "b = 30·t"


@pytest.mark.parametrize(("menu", "role"), [("role_0", "x"), ("role_1", "y")])
def test_a_fit_with_no_x_or_no_y_is_refused_until_a_column_is_given(linear, menu, role):
    linear.send(**{menu: ""}).send()
    assert f"No column is {role} now" in linear.equation
    assert role not in linear.roles
    assert linear.send(role_2=role).status == 200


def test_a_fixed_coefficient_stays_with_its_column(client):
    visitor = Visitor(client, "multiple").send(source="table", table=FOUR).send(fix_beta2="5")
    visitor.send(role_0="")
    assert (visitor.fields()["fix_beta1"], visitor.fields()["fix_beta2"]) == ("5", "")
    assert "5·q" in visitor.equation
    visitor.send(role_1="")
    assert visitor.fields()["fix_beta1"] == ""
    assert "The fixed coefficient of q has gone" in visitor.text(".notice")


def test_the_unknowns_have_roles_that_follow_their_headings(linear):
    def roles():
        return [role for name, role in linear.fields().items() if name.startswith("unknown_role_")]

    linear.send(unknowns="Vial,a,RT\n101,4,6.5\n102,8,6.6\n103,5,6.4")
    assert roles() == ["name", "signal", ""]
    assert "need a signal" in linear.send(unknown_role_1="").text(".notice")
    linear.send(unknown_role_1="dilution", unknown_role_2="signal").send()
    assert roles() == ["name", "dilution", "signal"]
    linear.send(unknowns="RT,Vial,a\n6,201,7\n8,202,7")
    assert roles() == ["signal", "name", "dilution"]
    assert "21" in linear.text("#result table")
    linear.send(unknowns="Sample,Peak\nA,4\nB,6")
    assert (roles(), linear.status, linear.has(".notice")) == (["name", "signal"], 200, True)


def test_an_encoding_stays_on_offer_and_belongs_to_its_file(linear):
    linear.send(file=THIS_WEEK.replace("a", "Vyska_ž_č").encode("cp1250")).send()
    assert linear.send(encoding="cp1250").send().equation == "Vyska_ž_č = 2·t"
    linear.send(file=THIS_WEEK.replace("a", "Höhe").encode())
    assert (linear.equation, linear.has("#encoding")) == ("Höhe = 2·t", False)


def test_a_question_stands_above_the_result_until_it_is_answered(linear):
    linear.send(table=table("Area,Conc", [10.3, 19.8, 51.2, 99.1, 203.3], [1, 2, 5, 10, 20]))
    assert linear.has(".question ~ #equation")
    assert linear.text("#result").count(linear.text(".question > p:first-child")[-30:]) == 1
    linear.press(linear.text(".question button"))
    assert (linear.roles, linear.has(".question")) == (["y", "x"], False)
