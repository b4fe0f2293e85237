"""Every field has a control, which appears when the data call for it and goes into the link."""

from urllib.parse import urlencode

import pytest

from leastwise.analysis.inputs import FIELDS
from leastwise.web.forms.controls import CONTROLS, GRID_FIELDS
from tests.pages import Visitor

LISTS = {"x": "1,2,3,4,5,6,7", "y": "2.1,3.9,6.2,7.8,10.3,11.7,14.4"}
LABELLED = (
    "c,v,state\n1,2.1,on\n2,3.9,on\n3,6.2,on\n4,8,on\n1,3.2,off\n2,5.8,off\n3,9.1,off\n4,12,off"
)
ON_CALL = "#group_column, #y_as, #shared, #reference, #time_unit, #variable, #points, #errors"


def controls_called_for(visitor):
    return {each["id"] for each in visitor.page.select(ON_CALL)}


def test_every_field_has_a_place():
    placed = {*GRID_FIELDS, *(control.name for place in CONTROLS.values() for control in place)}
    first_screen = {"n", "table", "source", "sheet", "block", "encoding"}
    first_screen |= {"unknown_name_column", "unknown_columns", "dilution_column"}
    assert FIELDS.keys() - placed - first_screen == {"rows", "show", "download", "figure"}


@pytest.mark.parametrize(
    ("name", "fields", "expected"),
    [
        ("linear", {}, set()),
        ("linear", LISTS, set()),
        ("linear", LISTS | {"y_error": "0.2"}, {"errors"}),
        ("linear", {"table": LABELLED}, {"group_column", "points"}),
        (
            "linear",
            {"table": LABELLED, "group_column": "state"},
            {"group_column", "shared", "reference", "points"},
        ),
        ("linear", {"table": "c,Rep 1,Rep 2\n1,2,3\n2,4,5\n3,7,7"}, {"y_as", "points"}),
        ("linear", {"x": "2024-01-01\n2024-02-01\n2024-04-01", "y": "1,2,4"}, {"time_unit"}),
        (
            "multiple",
            {"table": LABELLED, "x_column": ["c", "state"], "y_column": "v"},
            {"reference"},
        ),
        ("formula", LISTS | {"formula": "p*q + r", "variable": "q"}, {"variable"}),
    ],
)
def test_controls_appear_when_called_for(client, name, fields, expected):
    assert controls_called_for(Visitor(client, f"{name}?{urlencode(fields, True)}")) == expected


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("linear", {"table": LABELLED, "group_column": "state", "share": "alpha"}),
        ("linear", LISTS | {"group": "a,a,a,b,b,b,b", "weights": "1/X^2"}),
        ("linear", {"table": "c,u,v\n1,2,3\n2,4,5\n3,7,7", "y_as": "groups"}),
        ("linear", LISTS | {"x_transform": "ln(x)", "y_transform": "y^2", "derive": "g = 2*beta"}),
        ("linear", LISTS | {"standard_errors": "hc3", "unknowns": "A,5,5.2\nB,9,9.1"}),
        ("linear", LISTS | {"draw": "prediction,equation", "x_min": "0", "y_max": "20"}),
        ("linear", LISTS | {"draw": "nothing", "size": "column", "missing": "7.8"}),
        ("linear", {"table": "t,1,2,3,4\nv,2,4,7,8", "layout": "rows"}),
        ("plane", {"example": "1", "squares": "true", "fix_beta1_1": "0"}),
        ("multiple", {"table": LABELLED, "x_column": ["c", "state"], "y_column": "v"}
            | {"reference": "off", "terms": "ln(c)"}),
        ("multiple", {"table": LABELLED, "y_column": "v", "x_column": "c", "categorical": "c"}),
        ("formula", LISTS | {"formula": "k = 2*p\nk*q + r", "variable": "q", "bounds": "r >= 1"}),
        ("formula", LISTS | {"formula": "a*x + b", "fix_b": "1"}),
        ("compare", LISTS | {"models": "linear,growth", "formulas": "a*x\na*x^2"}),
    ],
)  # fmt: skip
def test_a_link_its_form_and_its_own_link_give_one_result(client, name, fields):
    def result(visitor):
        assert visitor.status == 200, visitor.equation
        ids = [each["id"] for each in visitor.page.select("[id]")]
        assert len(ids) == len(set(ids)), sorted(each for each in ids if ids.count(each) > 1)
        return visitor.text("#result"), visitor.page.select_one("#plot")["src"]

    visitor = Visitor(client, f"{name}?{urlencode(fields, True)}")
    opened = result(visitor)
    assert result(visitor.send()) == opened
    assert result(Visitor(client, visitor.page.select_one("#share")["href"])) == opened


def test_ticking_nothing_draws_nothing_and_the_usual_ticks_stay_out_of_the_link(client):
    visitor = Visitor(client, "linear").send(**LISTS)
    assert (
        visitor.page.select_one("#share")["href"] == f"linear?x={LISTS['x']}&y={LISTS['y']}#result"
    )
    assert (
        visitor.send(draw="nothing")
        .page.select_one("#share")["href"]
        .endswith("draw=nothing#result")
    )


def test_sharing_ends_with_the_groups(client):
    visitor = Visitor(client, "linear").send(source="table", table=LABELLED).press("Group by state")
    assert visitor.roles == ["x", "y", "group"]
    visitor.send(share="beta", reference="off").send(group_column="")
    assert (visitor.status, visitor.has("#shared")) == (200, False)


@pytest.mark.parametrize(
    ("flat", "label"), [("a", "The first group with an effect"), ("b", "The first group")]
)
def test_the_reference_menu_says_when_a_flat_group_is_passed_over(client, flat, label):
    doses, noise = [1, 3, 10, 30, 100, 300, 1000], [1, -1, 0.5, -0.5, -1, 1, 0]
    rows = [
        f"{dose},{error + (0 if group == flat else 100 * dose / (dose + ec50))},{group}"
        for group, ec50 in zip("abc", (20, 30, 40), strict=True)
        for dose, error in zip(doses, noise, strict=True)
    ]
    table = "\n".join(["dose,effect,drug", *rows])
    visitor = Visitor(
        client, f"dose-response?{urlencode({'table': table, 'group_column': 'drug'})}"
    )
    assert visitor.text("#reference option[value='']") == label


def test_a_formulas_names_are_explained(client):
    visitor = Visitor(client, "formula").send(source="table", table=LABELLED, formula="v = k*c")
    assert visitor.text(".understood dd") == "v c k"
    assert visitor.has("#fix_k")


def test_one_press_says_which_name_is_x(client):
    visitor = Visitor(client, "formula").send(**LISTS, formula="v = k*S + c").press("S")
    assert (visitor.status, visitor.fields()["variable"]) == (200, "S")


def test_a_falling_curve_is_fixed_by_its_own_symbol(client):
    visitor = Visitor(client, "dose-response").send(x="1,3,10,30,100,300", y="99,92,70,33,9,2")
    assert visitor.text("[for=fix_ec50]") == "Fix IC50 at"


def test_a_prediction_moves_only_with_its_predictors(client):
    visitor = Visitor(client, "linear").send(**LISTS, predict_x="3").press("Power law")
    assert visitor.fields()["predict_x"] == "3"
    visitor = Visitor(client, "multiple?example=1&predict_x=60,20,85").press("Regression plane")
    assert (visitor.status, visitor.fields()["predict_x"]) == (200, "")


def test_one_press_makes_groups_of_further_columns(client):
    table = "S,WT,Mutant\n1,2,1\n2,4.2,1.9\n3,5.9,3.1\n4,8,4"
    visitor = Visitor(client, "linear").send(source="table", table=table)
    visitor.press("Compare the columns as groups")
    assert (visitor.roles, visitor.has("#shared")) == (["x", "y", "replicate"], True)


def test_a_refusal_offers_its_remedy(client):
    visitor = Visitor(client, "linear").send(source="table", table="t,v\n1,2\n2,4\n3,ice\n4,8")
    assert visitor.press("Exclude row 3").equation == "v = 2·t"
