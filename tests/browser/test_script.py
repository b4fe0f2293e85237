from playwright.sync_api import expect

from tests.browser.steps import expect_equation, press, type_lists, unfold


def test_back_and_reload_lose_nothing(open_page):
    page = open_page()
    page.goto("linear")
    page.evaluate("window.isSamePage = true")
    type_lists(page, x="1,2,3", y="2,4,6")
    press(page, "Calculate")
    type_lists(page, y="3,6,9")
    press(page, "Calculate")
    expect_equation(page, "y = 3x")
    assert page.evaluate("window.isSamePage")

    page.reload()
    expect_equation(page, "y = 3x")
    page.go_back()
    expect_equation(page, "y = 2x")
    type_lists(page, y="5,10,15")
    page.get_by_role("link", name="Method").click()
    page.go_back()
    expect(page.locator("#y")).to_have_value("5,10,15")


def test_a_dropped_file_is_used_and_kept(open_page):
    page = open_page()
    page.goto("linear")
    dropped = page.evaluate_handle("""() => {
        const rows = Array.from({length: 120000}, (_, i) => `${i},${2 * i},${3 * i}`);
        const transfer = new DataTransfer();
        transfer.items.add(new File(["t,a,b\\n" + rows.join("\\n")], "long.csv"));
        return transfer;
    }""")
    page.locator("form").dispatch_event("drop", {"dataTransfer": dropped})
    expect_equation(page, "y = 2x")
    page.get_by_label("y column").select_option("b")
    expect_equation(page, "y = 3x")
    page.reload()
    expect_equation(page, "y = 3x")


def test_a_long_calculation_shows_progress_and_can_be_cancelled(open_page):
    page = open_page()
    page.goto("linear?x=1,2&y=2,4")
    page.route("**/linear", lambda route: None)
    type_lists(page, y="3,6")
    page.get_by_role("button", name="Calculate").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("progressbar")).to_be_hidden()
    expect_equation(page, "y = 2x")
    expect(page.locator("#y")).to_have_value("3,6")


def test_an_ambiguity_opens_the_control_that_settles_it(open_page):
    page = open_page()
    page.goto("linear")
    type_lists(page, x="1,200\n2,400\n3,600", y="1\n2\n3")
    press(page, "Calculate")
    page.locator(".error-summary a").click()
    expect(page.get_by_label("Decimal mark")).to_be_focused()
    page.get_by_label("Decimal mark").select_option("comma")
    press(page, "Calculate")
    expect_equation(page, "y = 0.833333x")


def test_a_preset_fills_the_formula_and_brings_its_parameters(open_page):
    page = open_page()
    page.goto("formula?example=1")
    press(page, "Arrhenius")
    expect(page.locator("#formula")).to_have_value("A*exp(-Ea/(8.314462618*x))")
    unfold(page, "Options")
    expect(page.get_by_label("Fix Ea at")).to_be_visible()


def test_copying(open_page):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    page.goto("linear?x=1,2&y=3,5")
    unfold(page, "Copy the equation").get_by_label("Copy Spreadsheet").click()
    assert page.evaluate("navigator.clipboard.readText()") == "=1+2*A2"
