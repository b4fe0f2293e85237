"""The page as someone uses it who comes back each week with another file."""

import pytest
from playwright.sync_api import expect

from tests.browser.steps import (
    ABC,
    choose,
    expect_equation,
    fill_table,
    move,
    press,
    settle,
    unfold,
    upload,
)
from tests.pages import workbook


@pytest.fixture
def page(open_page):
    page = open_page()
    page.goto("linear")
    return page


def test_next_weeks_file_keeps_its_roles_and_loses_what_was_said_of_its_values(page):
    upload(page, ABC.encode())
    choose(page, "Role of b", "y")
    unfold(page, "Options").get_by_label("Uncertainties of y").fill("0.5")
    page.get_by_label("Exclude rows").fill("2")
    settle(page)
    move(page, "Lines", "Robust regression")
    move(page, "Lines", "Linear regression")
    expect(page.locator("#y_error")).to_have_value("0.5")

    upload(page, b"b,t,a\n7,1,5\n14,2,1\n21,3,9\n28,4,2")
    expect_equation(page, "b = 7·t")
    expect(page.locator(".notice")).to_contain_text("“Uncertainties of y” and “Exclude rows”")
    expect(page.locator("#y_error")).to_have_value("")


def test_an_answer_is_not_applied_to_the_next_table(page):
    upload(page, b"t;v\n1;1,200\n2;2,400\n3;3,600")
    unfold(page, "Options").get_by_label("Decimal mark").select_option("point")
    expect_equation(page, "v = 1200·t")
    fill_table(page, "t;v\n1;1,5\n2;3,0\n3;4,5")
    expect_equation(page, "v = 1.5·t")
    expect(page.locator(".notice")).to_contain_text("“Decimal mark”")


def test_an_exclusion_does_not_pass_to_a_row_that_takes_its_place(page):
    rows = [f"{t},{40 if t == 5 else 2 * t}" for t in range(1, 13)]
    fill_table(page, "\n".join(["t,a", *rows]))
    press(page, "Exclude row 5")
    rows[4], rows[5] = rows[5], rows[4]
    fill_table(page, "\n".join(["t,a", *rows]))
    expect(page.locator("#exclude")).to_have_value("")
    expect(page.get_by_role("button", name="Exclude row 6")).to_be_visible()


def test_a_sheet_keeps_its_edits_and_its_name(page):
    double, triple = ([("t", "a"), *((t, k * t) for t in (1, 2, 3, 4))] for k in (2, 3))
    upload(page, workbook(Double=double, Triple=triple))
    fill_table(page, page.locator("#table").input_value().replace("a", "rate"))
    expect(page.locator("#result")).to_contain_text("From the sheet “Double”")
    choose(page, "Sheet", "Triple")
    expect_equation(page, "a = 3·t")
    choose(page, "Sheet", "Double")
    expect_equation(page, "rate = 2·t")


def test_neither_a_pdf_nor_a_stray_key_loses_the_data(page):
    fill_table(page, ABC)
    upload(page, b"%PDF-1.7 and so on")
    expect(page.locator("#file-error")).not_to_be_empty()
    press(page, "Calculate")
    expect_equation(page, "a = 2·t")

    upload(page, ("time,mass\n" + "".join(f"{t},{5 * t}\n" for t in range(90_000))).encode())
    upload(page, b"%PDF-1.7 and so on")
    press(page, "Calculate")
    page.get_by_text("Paste a table in place of the file").click()
    with page.expect_response(lambda response: response.status == 422):
        page.locator("#table").press("k")
    page.locator("#table").press("Backspace")
    press(page, "Calculate")
    expect_equation(page, "mass = 5·time")


def test_unused_on_y_is_kept_and_explained(page):
    fill_table(page, ABC)
    choose(page, "Role of a", "Unused")
    expect(page.locator("#columns-error")).to_contain_text("No column is y")
    expect(page.get_by_label("Role of a")).to_have_value("")
    choose(page, "Role of b", "y")
    expect_equation(page, "b = 3·t")


def test_a_pasted_table_is_folded_away_and_calculate_stays_in_reach(page):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", ABC)
    page.locator("#source-table").check()
    page.locator("#table").press("Control+v")
    expect_equation(page, "a = 2·t")
    expect(page.locator("#table")).to_be_hidden()
    for fold in ("Plot", "Predict", "Options"):
        unfold(page, fold)
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator("#calculate")).to_be_in_viewport()


def test_a_question_is_answered_and_the_unknowns_get_their_roles(page):
    fill_table(page, "Area,Conc\n10.3,1\n19.8,2\n51.2,5\n99.1,10\n203.3,20")
    page.locator(".question button").first.click()
    expect(page.get_by_label("Role of Conc")).to_have_value("x")
    unfold(page, "Predict").get_by_label("Table of unknowns").fill(
        "Name,Area,Times\nA,50,3\nB,90,7"
    )
    press(page, "Calculate")
    choose(page, "Role of the unknowns’ Times", "Dilution")
    expect(page.get_by_role("region", name="Unknowns", exact=True)).to_contain_text("Dilution")


def test_on_a_phone_a_suggestion_opens_on_the_result(open_page):
    page = open_page(viewport={"width": 390, "height": 750})
    page.goto("./")
    page.get_by_label("Paste your data").fill("t,a\n1,2\n2,4\n4,8\n7,14")
    page.locator("#suggested").get_by_role("button", name="Linear regression").click()
    expect(page.locator("#equation")).to_be_in_viewport()
