import io

import openpyxl
import pytest

from tests.pages import Visitor, labels_in, plot_of
from tests.preparing import assays
from tests.preparing.assays import as_grid

UPTAKE = "qe = (C0 - Ce)*V/m"


@pytest.fixture
def visitor(client):
    return Visitor(client, "linear").send(source="table", table=assays.isotherm())


def test_two_plain_lists_show_none_of_the_steps(client):
    visitor = Visitor(client, "linear").send(x="1,2,3", y="2,4,7")
    assert visitor.has("#equation")
    assert not visitor.has("#steps *, #unknown_rows, #plate, #handover")


def test_a_computed_column_shows_in_the_grid_and_keeps_its_role_when_another_is_added(visitor):
    visitor.send(compute=UPTAKE).press("Use qe as y")
    assert visitor.equation.startswith("qe =")
    visitor.send(compute=f"gone = C0 - Ce\n{UPTAKE}")
    assert visitor.text("#columns thead th").endswith("gone qe")
    assert visitor.equation.startswith("qe =")


def test_a_slip_keeps_the_grid_and_all_that_was_typed(visitor):
    visitor.send(compute="qe = C0 - Cee", where="Ce > 2")
    assert "Did you mean “Ce (mg/L)”" in visitor.text("#compute-error")
    assert visitor.has("#columns")
    assert (visitor.fields()["compute"], visitor.fields()["where"]) == ("qe = C0 - Cee", "Ce > 2")


def test_the_steps_follow_the_headings_and_go_with_a_table_that_has_others(visitor):
    visitor.send(compute=UPTAKE, where="Ce > 2").press("Use qe as y")
    visitor.send(table="C0 (mg/L),Ce (mg/L),V (L),m (g)\n9,3,1,1\n18,6,1,1\n27,9,1,1\n36,12,1,1")
    assert visitor.equation.startswith("qe =")
    visitor.send(table="t,h\n1,2\n2,4\n3,6\n4,8")
    assert visitor.equation.startswith("h =")
    assert "Add a column" in visitor.text(".notice")


def test_a_condition_is_stated_drawn_and_travels_in_the_link_and_the_workbook(client, visitor):
    visitor.send(compute=UPTAKE, where="Ce > 8").press("Use qe as y")
    assert "Only the rows where Ce > 8 are used." in visitor.text("#summary")
    assert "excluded" not in visitor.text("#finding, .notes").lower()
    assert "Outside the condition" in labels_in(plot_of(str(visitor.page)))
    link = "/" + visitor.page.select_one("#share")["href"]
    assert Visitor(client, link[1:]).text("#finding") == visitor.text("#finding")
    content = client.get(link.replace("#result", "&download=xlsx")).data
    sheets = openpyxl.load_workbook(io.BytesIO(content))
    cells = {cell for sheet in sheets for row in sheet.values for cell in row}
    assert {"Ce > 8", UPTAKE} <= cells


def test_a_plate_is_shown_before_it_has_a_map_and_its_labels_stay_text(client):
    visitor = Visitor(client, "linear").send(source="table", table=as_grid(assays.elisa_readings()))
    assert len(visitor.page.select("#plate tbody td")) == 96
    assert "plate of 96 wells" in visitor.text("#plate_map-error")
    visitor.send(plate_map=as_grid(assays.elisa_map()).replace("S40", '<b>"S</b>'))
    assert visitor.text("#result .plate").count('<b>"S</b>') == 2
    visitor.send(table="t,h\n1,2\n2,4\n3,6\n4,8")
    assert visitor.equation.startswith("h =")


def test_a_blank_and_a_control_are_applied_in_one_press(client):
    plate = {"table": as_grid(assays.viability_readings()), "plate_map": assays.viability_map()}
    visitor = Visitor(client, "linear").send(source="table", **plate)
    visitor.press("Subtract Blank, and set DMSO as 100%")
    assert "the control is the mean of 8 rows labelled DMSO" in visitor.text("#finding")


def test_the_grid_shows_the_roles_of_a_stacked_table(client):
    table = "S,0 µM,5 µM\n1,10.3,5.1\n2,21.4,7.3\n5,37,17.3\n20,71.1,49.6"
    visitor = Visitor(client, "competitive-inhibition").send(source="table", table=table)
    assert visitor.roles == ["x1", "y", "replicate"]
