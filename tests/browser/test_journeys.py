"""Whole journeys. Those that take `page` are made with the script and without it."""

from playwright.sync_api import expect

from tests.browser.steps import (
    ABC,
    choose,
    expect_equation,
    move,
    press,
    take_effect,
    type_lists,
    unfold,
    upload,
)
from tests.pages import workbook


def test_a_student_checks_the_example_by_hand(page):
    page.goto("./")
    page.get_by_role("link", name="Linear regression", exact=True).click()
    expect(page.locator("#calculator").get_by_role("textbox")).to_have_count(3)
    type_lists(page, n="8", x="1,3,4,6,8,9,11,14", y="1,2,4,4,5,7,8")
    press(page, "Calculate")
    expect(page.locator(".error-summary")).to_contain_text("7")
    type_lists(page, y="1,2,4,4,5,7,8,9")
    page.locator("#n").press("Enter")

    expect_equation(page, "y = 0.545455 + 0.636364x")
    figures = ["0.545455", "0.636364", "0.977008", "0.651339", "4.34248", "2.82843"]
    expect(page.locator(".headline dd:not(.hint)")).to_have_text(figures)
    expect(page.get_by_role("img", name="Plot of y against x")).to_have_js_property(
        "complete", True
    )
    expect(unfold(page, "Show the working")).to_contain_text("56α+524β=364")


def test_back_shows_the_earlier_data_with_their_result(page):
    page.goto("linear?x=1,2,3&y=2,4,6")
    for y in ("3,6,9", "4,8,12"):
        type_lists(page, y=y)
        press(page, "Calculate")
    for y, equation in (("3,6,9", "y = 3x"), ("2,4,6", "y = 2x")):
        page.go_back()
        expect_equation(page, equation)
        expect(page.locator("#y")).to_have_value(y)


def test_an_edit_marks_the_result_even_with_no_script(open_page):
    page = open_page(has_script=False)
    page.goto("linear?x=1,2,3&y=2,4,6")
    expect(page.get_by_text("out of date")).to_be_hidden()
    page.locator("#y").press_sequentially("1")
    page.locator("#y").blur()
    expect(page.get_by_text("out of date")).to_be_visible()


def test_a_chemist_reads_an_unknown_off_a_weighted_calibration(open_page):
    page = open_page()
    amounts, areas = [1, 2, 5, 10, 50, 100, 500, 1000], [10.3, 19.8, 51, 99, 507, 1010, 4880, 10300]
    standards = [["Caffeine"], [], ["Area", "Amount"], *zip(areas, amounts, strict=True)]
    blanks = [("run", "noise"), (1, 0.1), (2, 0.3), (3, 0.2)]
    page.goto("linear?example=1")
    upload(page, workbook(Blanks=blanks, Standards=standards, Notes=[["On Monday"]]))
    move(page, "Curves", "Polynomial")
    choose(page, "Sheet", "Notes")
    choose(page, "Sheet", "Standards")
    move(page, "Lines", "Linear regression")
    choose(page, "Role of Area", "y")
    expect(page.locator(".grid")).to_contain_text("Skipped, above the table: Caffeine")

    unfold(page, "Options")
    choose(page, "Weights", "1/x²")
    unfold(page, "Predict")
    page.get_by_label("Find x from y").fill("250")
    take_effect(page)
    expect_equation(page, "Area = 0.165976 + 10.03697·Amount")
    expect(page.locator("#result")).to_contain_text("24.89")
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert "Amount" in download.value.path().read_text("utf-8-sig").splitlines()[0]


def test_an_enzymologist_drops_a_point_and_then_brings_other_data(page):
    page.goto("./")
    rates = zip(
        [0.5, 1, 2, 4, 6, 8, 12, 16, 24],
        [20.3, 33, 50.4, 66.2, 57, 80.3, 85.5, 89.1, 92],
        strict=True,
    )
    page.get_by_label("Paste your data").fill("\n".join(f"{s}\t{v}" for s, v in rates))
    page.get_by_role("button", name="Suggest a fit").click()
    page.locator("#suggested").get_by_role("button", name="Michaelis-Menten").click()
    press(page, "Exclude row 5")
    expect(page.locator(".notes")).to_contain_text("8 of 9 rows used")
    expect(page.locator(".grid .left-out")).to_contain_text("5 excluded")
    upload(page, ABC.encode())
    expect(page.locator(".notes")).to_contain_text("5 of 5 rows used")


def test_an_engineer_turns_a_plane_and_shares_it(open_page):
    page = open_page()
    page.goto("plane")
    type_lists(
        page, x1="1,2,3,1,2,3,1,2,3", x2="1,1,1,2,2,2,3,3,3", y="6.5,8,9.5,8,11,14,12.5,14,15.5"
    )
    press(page, "Calculate")
    expect_equation(page, "y = 1 + 2x₁ + 3x₂")
    before = page.locator("#plot").get_attribute("src")
    press(page, "Turn right ▸")
    expect(page.locator("#plot")).not_to_have_attribute("src", before)

    colleague = open_page()
    colleague.goto(page.get_by_role("link", name="Share link").get_attribute("href"))
    expect(colleague.locator("#plot")).to_have_attribute(
        "src", page.locator("#plot").get_attribute("src")
    )


def test_a_predictor_is_added(open_page):
    page = open_page()
    page.goto("multiple")
    type_lists(page, x1="1,2,3,4,5", x2="1,0,0,1,1", y="5,4,5,12,9")
    press(page, "+ Add a predictor")
    type_lists(page, x3="0,1,1,4,0")
    press(page, "Calculate")
    expect_equation(page, "y = 1 + x₁ + 3x₂ + x₃")
