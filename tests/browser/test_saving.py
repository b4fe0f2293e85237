"""A workbook and a link without data, in a browser with scripts and without."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.steps import EIGHT, expect_equation, press, type_lists, upload
from tests.saving.analyses import BUDWORMS


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    return Path(download.value.path()).read_bytes()


def test_a_workbook_takes_over_another_calculators_page_and_can_be_edited(page):
    page.goto("polynomial?degree=3&exclude=2&" + "&".join(map("=".join, EIGHT.items())))
    equation = page.locator("#equation").text_content()
    book = downloaded(page, "Workbook")

    page.goto("lethal-dose")
    upload(page, BUDWORMS.encode())
    expect(page.locator("#summary")).to_contain_text("LD50")
    upload(page, book)
    expect(page.locator("h1")).to_have_text("Polynomial")
    expect_equation(page, equation)
    expect(page.locator("#x")).to_have_value(EIGHT["x"])

    type_lists(page, y="1,2,4,4,5,7,8,12")
    press(page, "Calculate")
    expect(page.locator("#result")).to_contain_text("7 of 8 rows used")
    expect(page.locator("#equation")).not_to_have_text(equation)


def test_a_link_without_data_fits_the_next_file_by_its_headings(page):
    page.goto("linear?y_column=b&y_transform=2*y&table=t,a,b%0A1,2,3%0A2,4,6%0A3,6,9")
    page.get_by_role("link", name="Link without data").click()
    expect(page.locator("#table")).to_have_value("")
    upload(page, b"b,a,t\n5,1,1\n10,1,2\n20,7,4")
    expect(page.locator("#equation")).to_contain_text("= 10·t")
