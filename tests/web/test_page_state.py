"""What a form carries from one answer to the next, with no script."""

import pytest

from tests.pages import Visitor, workbook

EIGHT = {"x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}
ABC = "t,a,b\n1,2,3\n2,4,6\n3,6,9\n4,8,12\n5,10,15"
BOOK = workbook(
    Double=[("t", "a"), (1, 2), (2, 4), (3, 6), (4, 8)],
    Triple=[("s", "b"), (1, 3), (2, 6), (3, 9), (4, 12)],
    Notes=[("Measured on Monday",)],
)


@pytest.fixture
def linear(client):
    return Visitor(client, "linear")


def excluded(visitor):
    return visitor.fields()["exclude"]


@pytest.mark.parametrize(
    ("before", "row", "after"), [("", "3", "3"), ("2, 4", "3", "2-4"), ("2-4", "3", "2, 4")]
)
def test_a_row_is_excluded_and_restored(linear, before, row, after):
    assert excluded(linear.send(**EIGHT, exclude=before, toggle_row=row)) == after


def test_one_replicate_is_excluded_and_restored(linear):
    table = "c,Rep 1,Rep 2,Rep 3\n1,2,2,2\n2,4,4,4\n3,6,6,6\n4,8,8,30\n5,10,10,10"
    assert linear.send(source="table", table=table).roles == ["x", "y", "replicate", "replicate"]
    assert (excluded(linear.send(toggle_row="4:3")), linear.equation[-6:]) == ("4:3", " = 2·c")
    assert excluded(linear.send(toggle_row="4")) == "4"
    assert excluded(linear.send(toggle_row="4:1")) == "4:2, 4:3"
    assert excluded(linear.send(toggle_row="2").send(role_2="")) == "2"


@pytest.mark.parametrize(
    ("edit", "stays"),
    [
        ({"y": "1,2,4,4,5,7,8.5,9"}, True),
        ({"x": EIGHT["x"] + ",15", "y": EIGHT["y"] + ",10"}, True),
        ({"x": "0," + EIGHT["x"], "y": "0," + EIGHT["y"]}, False),
        ({"x": EIGHT["x"][2:], "y": EIGHT["y"][2:]}, False),
        ({"x": "1,3,6,4,8,9,11,14"}, False),
        ({"y": "1,2,4.5,4,5,7,8,9"}, False),
        ({"x": "1,3,4,6,8,9,11", "y": "1,2,4,4,5,7,8"}, True),
        ({"y": "9,7,4,5,3,2,2,1"}, False),
        ({"x": "1,2", "y": "5,6"}, False),
        ({"source": "table", "table": ABC}, False),
        ({"source": "table", "file": ABC.encode()}, False),
    ],
)
def test_an_exclusion_lasts_while_its_row_keeps_its_values(linear, edit, stays):
    linear.send(**EIGHT).send(toggle_row="3").send(**edit)
    assert (linear.status, excluded(linear)) == (200, "3" if stays else "")
    assert ("have changed: “Exclude rows”" in linear.text(".notice")) != stays


def test_an_exclusion_survives_a_half_typed_list_and_may_be_typed_with_new_data(linear):
    linear.send(**EIGHT).send(toggle_row="3").send(y="1,2")
    assert excluded(linear.send(y=EIGHT["y"])) == "3"
    assert linear.send(x="1,2,3,4", y="2,4,6,99", exclude="4").equation == "y = 2x"


def test_another_file_loses_its_exclusions_and_the_same_file_does_not(linear):
    linear.send(source="table", file=ABC.encode()).send(role_2="y").send(toggle_row="3")
    assert (linear.send(file=ABC.encode()).equation, excluded(linear)) == ("b = 3·t", "3")
    linear.send(file=ABC.encode() + b"\n6,12,18")
    assert (linear.equation, excluded(linear)) == ("b = 3·t", "")


def test_a_choice_of_column_outlives_edits_of_its_table(linear):
    linear.send(source="table", table=ABC).send(role_2="y")
    assert linear.send(table=ABC.replace("b", "rate")).equation == "rate = 3·t"
    assert linear.send(table="u,v,w\n1,5,7\n2,10,14\n3,15,21").equation == "v = 5·u"


@pytest.mark.parametrize("between", ["move", "edit"])
def test_sheets_stay_on_offer(linear, between):
    linear.send(source="table", file=BOOK).send(toggle_row="3")
    if between == "move":
        linear.press("Polynomial")
    else:
        linear.send(table=linear.fields()["table"].replace("8", "8.0"))
    assert (linear.send(sheet="Triple").equation, excluded(linear)) == ("b = 3·s", "")
    assert linear.send(sheet="Notes").status == 422
    assert linear.send(sheet="Double").equation == "a = 2·t"
    assert not linear.send(table=ABC).has("#sheet")


def test_a_files_tables_are_offered_like_sheets(linear):
    text = "Run A\nt,a\n1,2\n2,4\n3,6\n4,8\n\nStandards\nc,s,u\n1,5,1\n2,10,1\n3,15,2"
    assert linear.send(source="table", table=text).equation == "a = 2·t"
    assert "another table" in linear.text(".grid")
    assert linear.send(block="2").equation == "s = 5·c"


def test_a_file_too_long_for_the_box_comes_along(linear):
    content = "t,a,b\n" + "".join(f"{i},{2 * i},{3 * i}\n" for i in range(70_000))
    linear.send(source="table", file=content.encode()).send(role_2="y")
    assert not linear.fields()["table"]
    assert "too long for a share link" in linear.text("#result")
    assert linear.press("All calculators").press("Polynomial").equation == "b = 3·t"
    assert "Choose the file again" in linear.send(carried_file="").equation
    assert linear.send(file=content.encode()).equation == "b = 3·t"


def test_a_faulty_option_loses_no_file(linear):
    linear.send(source="table", file=ABC.encode(), confidence="0")
    assert (linear.status, linear.roles) == (422, ["x", "y", ""])
    assert linear.send(confidence="").equation == "a = 2·t"


def test_a_role_passes_from_column_to_column(linear):
    linear.send(source="table", table=ABC)
    assert linear.send(role_0="y").roles == ["y", "x", ""]
    assert linear.send(role_2="x").roles == ["y", "", "x"]
    assert linear.send(role_1="y_error").roles == ["y", "y_error", "x"]
    assert linear.has("#errors")


def test_predictors_keep_the_tables_order_and_y_leaves_them(client):
    table = "p,q,r,s\n1,0,2,4\n2,1,1,9\n3,0,5,1\n4,2,2,7\n5,1,0,3\n6,4,4,4"
    visitor = Visitor(client, "multiple").send(source="table", table=table)
    visitor.send(role_0="").send(role_0="x")
    assert "in this order: p, q and r." in visitor.text("#predict_x-hint")
    assert visitor.send(role_0="y").roles == ["y", "x", "x", "x"]
    assert visitor.equation.startswith("p = ")


def test_a_wide_table_shows_a_few_columns_and_finds_any(linear):
    rows = [
        [f"c{i}" for i in range(20_000)],
        *([(i + 1) * t for i in range(20_000)] for t in (1, 2, 4)),
    ]
    linear.send(source="table", table="\n".join(",".join(map(str, row)) for row in rows))
    assert len(str(linear.page.select_one("#reading"))) < 12_000
    linear.send(first_column="c14999").send(role_14999="y")
    assert linear.equation == "c14999 = 15000·c0"
    assert "columns 15,012 to 15,023" in linear.press("Later columns").text("#columns-shown")


def test_the_example_does_not_refuse_the_data_after_it(client):
    assert Visitor(client, "linear?example=1").send(x="1,2,3", y="2,4,6").equation == "y = 2x"
    visitor = Visitor(client, "linear?example=1").send(n="8")
    assert visitor.send(source="table", table=ABC).equation == "a = 2·t"


def test_a_slip_for_x2_leaves_no_list_behind(client):
    visitor = Visitor(client, "formula").send(formula="a*x2", x="1,2,3", y="2,8,18")
    assert visitor.has("#x2")
    assert visitor.send(formula="a*x^2").status == 200
    assert (visitor.has("#x2"), visitor.fields()["x"]) == (False, "1,2,3")


def test_roles_reach_a_formula_that_is_yet_to_be_typed(linear):
    linear.send(source="table", table=ABC).send(role_2="y").press("Your own formula")
    assert linear.roles == ["x", "", "y"]
    assert linear.send(formula="k*x").equation == "b = 3·t"


def test_an_exponent_does_not_block_another_method(client):
    visitor = Visitor(client, "robust").send(**EIGHT, method="power", exponent="3")
    assert "“Exponent” is not used by the method Huber" in visitor.send(method="huber").text(
        "#result"
    )
    assert (visitor.status, visitor.fields()["exponent"]) == (200, "3")


def test_moving_keeps_the_data_and_says_what_stays_behind(linear):
    linear.send(**EIGHT, weights="1/x", method="balanced", fix_alpha="0").press("Robust regression")
    assert "8 of 8 rows used" in linear.text("#result")
    assert "last calculator: the fixed alpha and “Weights”." in linear.text("#result")
    assert linear.press("Multiple regression").fields()["x1"] == EIGHT["x"]
    assert linear.press("+ Add a predictor").has("#x3")


@pytest.mark.parametrize("memory", ["{", "[]", '{"roles": {"a": 1}}', '{"rows": {"x": [0]}}'])
def test_a_damaged_memory_is_no_memory(linear, memory):
    assert linear.send(**EIGHT, memory=memory).status == 200


def test_what_was_typed_comes_back_with_a_calculator_that_takes_it(client):
    visitor = Visitor(client, "linear").send(**EIGHT, unknowns="A,5,5.2", weights="1/x")
    visitor.press("Compare models").send().press("Robust regression").press("Power law")
    assert (visitor.fields()["unknowns"], visitor.fields()["weights"]) == ("A,5,5.2", "1/x")
    assert "Back from an earlier calculator" in visitor.text(".notice")
    visitor = Visitor(client, "plane?example=1")
    before = visitor.equation
    assert visitor.press("Linear regression").press("Regression plane").equation == before


def test_labels_and_limits_go_with_their_columns(linear):
    captions = {"x_label": "Length", "y_label": "Period", "y_max": "20"}
    linear.send(source="table", table=ABC, **captions).send(role_2="y")
    assert [linear.fields()[name] for name in captions] == ["Length", "", ""]
    assert linear.send(file=BOOK).equation == "a = 2·t"
    assert linear.send(sheet="Triple", x_label="Mass").equation == "b = 3·Mass"
