import openpyxl
from playwright.sync_api import expect

from tests.browser.steps import choose, expect_equation, press, settle, type_lists, unfold


def test_a_student_checks_the_example_by_hand(page):
    page.goto("./")
    page.get_by_role("link", name="Linear regression").click()
    expect(page.locator("form").get_by_role("textbox")).to_have_count(3)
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


def test_a_chemist_reads_an_unknown_off_a_weighted_calibration(page, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.title = "Blanks"
    for row in [("run", "noise"), (1, 0.1), (2, 0.3), (3, 0.2)]:
        workbook.active.append(row)
    sheet = workbook.create_sheet("Standards")
    amounts, areas = [1, 2, 5, 10, 50, 100, 500, 1000], [10.3, 19.8, 51, 99, 507, 1010, 4880, 10300]
    for row in [
        ["Caffeine"],
        [],
        ["Vial", "Amount (ng)", "Area"],
        *zip(range(21, 29), amounts, areas, strict=True),
    ]:
        sheet.append(row)
    workbook.save(tmp_path / "caffeine.xlsx")

    page.goto("linear")
    page.get_by_label("Table or file").check()
    page.get_by_label("File", exact=True).set_input_files(tmp_path / "caffeine.xlsx")
    settle(page)
    press(page, "Calculate")
    choose(page, "Sheet", "Standards")
    press(page, "Calculate")
    choose(page, "x column", "Amount (ng)")
    choose(page, "y column", "Area")
    press(page, "Calculate")
    expect(page.locator(".notes")).to_contain_text("reads its lowest standard 206% high")

    unfold(page, "Options")
    choose(page, "Weights", "1/x²")
    unfold(page, "Predict")
    page.get_by_label("Find x from y").fill("250")
    press(page, "Calculate")
    expect_equation(page, "y = 0.165976 + 10.03697x")
    expect(page.get_by_role("region", name="x from y")).to_contain_text("24.8914")
    expect(unfold(page, "Calibration: limits and standards")).to_contain_text(
        "Weightings side by side"
    )
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV").click()
    assert download.value.path().read_text("utf-8-sig").startswith("row,Amount (ng),Area,fitted")


def test_an_enzymologist_compares_methods_and_drops_a_point(page):
    page.goto("linear")
    type_lists(
        page, x="0.5, 1, 2, 4, 6, 8, 12, 16, 24", y="20.3, 33, 50.4, 66.2, 57, 80.3, 85.5, 89.1, 92"
    )
    page.locator("summary", has_text="Curves").click()
    press(page, "Michaelis-Menten")
    methods = page.get_by_role("region", name="Methods side by side")
    expect(methods.locator("tbody th")).to_have_count(6)
    expect(unfold(page, "Transformed plots").get_by_role("img")).to_have_count(4)

    expect(page.locator(".warning")).to_contain_text("Row 5 lies far")
    press(page, "Exclude row 5")
    expect(page.locator(".notes")).to_contain_text("8 of 9 rows used")
    expect(page.locator(".warning")).to_have_count(0)
    unfold(page, "Diagnostics").get_by_role("button", name="Restore row 5").click()
    expect(page.locator(".notes")).to_contain_text("9 of 9 rows used")


def test_an_engineer_turns_a_plane_and_shares_it(page, open_page):
    page.goto("plane")
    type_lists(
        page, x1="1,2,3,1,2,3,1,2,3", x2="1,1,1,2,2,2,3,3,3", y="6.5,8,9.5,8,11,14,12.5,14,15.5"
    )
    press(page, "Calculate")
    expect_equation(page, "y = 1 + 2x1 + 3x2")
    before = page.locator("#plot").get_attribute("src")
    press(page, "Turn right ▸")
    expect(page.locator("#plot")).not_to_have_attribute("src", before)

    press(page, "Keep turning")
    expect(page.get_by_role("img", name="turning about")).to_be_visible()
    page.get_by_label("Stop turning").check()
    expect(page.get_by_role("img", name="turning about")).to_be_hidden()

    colleague = open_page()
    colleague.goto(page.get_by_role("link", name="Share link").get_attribute("href"))
    expect(colleague.locator("#plot")).to_have_attribute(
        "src", page.locator("#plot").get_attribute("src")
    )


def test_a_predictor_is_added(page):
    page.goto("multiple")
    type_lists(page, x1="1,2,3,4,5", x2="1,0,0,1,1", y="5,4,5,12,9")
    press(page, "+ Add a predictor")
    type_lists(page, x3="0,1,1,4,0")
    press(page, "Calculate")
    expect_equation(page, "y = 1 + x1 + 3x2 + x3")
