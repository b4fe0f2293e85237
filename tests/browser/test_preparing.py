"""Four jobs, each from the raw readings to a figure and a workbook."""

import re

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, fill_table, has_script, press, settle, take_effect, unfold
from tests.preparing import assays
from tests.preparing.assays import as_grid


def start(page, calculator, table):
    page.goto(calculator)
    page.locator("#source-table").check()
    page.locator("#table").fill(table)
    press(page, "Calculate")


def fill_wells(page, wells, kind, **settings):
    if wells:
        page.get_by_label("Wells", exact=True).fill(wells)
    page.get_by_label("They hold").select_option(kind)
    for name, value in settings.items():
        page.locator(f"#fill-{name}").fill(value)
    press(page, "Fill the wells")


def type_step(page, title, text):
    unfold(page, title).locator("textarea").fill(text)
    take_effect(page)


def drag_across_plot(page, start, end):
    page.locator("#plot").scroll_into_view_if_needed()
    box = page.locator("#plot").bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=3)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.mouse.up()
    settle(page)


def take_away(page):
    """Download the figure and the workbook, and return the rows of each of its sheets."""
    files = {}
    for kind, label in {"SVG": "SVG", "XLSX": "Workbook (XLSX)"}.items():
        with page.expect_download() as download:
            page.get_by_role("button", name=label, exact=True).first.click()
        files[kind] = download.value.path()
    assert b"<svg" in files["SVG"].read_bytes()
    with files["XLSX"].open("rb") as file:
        return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(file)}


def quoted(page, symbol):
    return float(re.search(rf"{symbol} = ([\d.]+)", page.locator("#summary").inner_text())[1])


def test_an_elisa_plate_with_40_unknowns(page):
    start(page, "dose-response", as_grid(assays.elisa_readings()))
    if has_script(page):
        wells = page.locator("#plate tbody td")
        wells.first.drag_to(wells.nth(6 * 12 + 1))
        fill_wells(page, "", "standards", factor="3")
        fill_wells(page, "H1:H2", "blank")
        fill_wells(page, "A3:H12", "unknowns")
    else:
        type_step(page, "Plate map", as_grid(assays.elisa_map()))
    expect(page.locator("#plate_map")).to_have_value(as_grid(assays.elisa_map()))
    expect(page.locator("#result .plate tbody td").last).to_contain_text("S40 39")
    sheets = take_away(page)
    found = [row[1] for row in sheets["Unknowns"] if re.fullmatch(r"S\d+", str(row[0]))]
    assert found == pytest.approx(assays.UNKNOWNS, rel=0.06)
    assert any(row[0] == "H" and row[12] == found[-1] for row in sheets["Plate"])


def test_a_viability_plate_with_four_compounds(open_page):
    start(page := open_page(), "dose-response", as_grid(assays.viability_readings()))
    page.locator("#fill-replicates").select_option(label="Duplicates, one below the other")
    fill_wells(page, "A12:H12", "blank")
    fill_wells(page, "A1:H10", "compound", first="100", factor="3")
    fill_wells(page, "A11:H11", "control", name="DMSO")
    press(page, "Subtract Blank")
    expect(page.locator("#plate_map")).to_have_value(assays.viability_map())
    expect(page.locator("#finding")).to_contain_text("the mean of 8 rows labelled DMSO")
    rows = take_away(page)["Parameters"]
    column = next(i for row in rows for i, cell in enumerate(row) if str(cell).startswith("IC50"))
    found = [row[column] for row in rows if re.fullmatch(r"Cpd\d", str(row[0]))]
    assert found == pytest.approx(assays.IC50S, rel=0.05)


def test_an_isotherm_from_what_was_measured(open_page):
    start(page := open_page(), "langmuir", assays.isotherm())
    type_step(page, "Add a column", "qe (mg/g) = (C0 - Ce)*V/m")
    choose(page, "Role of qe (mg/g)", "y")
    choose(page, "Role of Ce (mg/L)", "x")
    assert quoted(page, "Γmax") == pytest.approx(100, rel=0.02)
    assert any("(C0 - Ce)*V/m" in str(row) for rows in take_away(page).values() for row in rows)


def test_km_from_progress_curves(page):
    page.goto("linear")
    fill_table(page, assays.progress_curves())
    press(page, "Compare the columns as groups")
    if has_script(page):
        drag_across_plot(page, 0.5, 0.8)
        expect(page.locator("#where")).to_have_value(re.compile(r"^\d+ <= Time <= \d+$"))
        drag_across_plot(page, 0.33, 0.01)
        expect(page.locator("#where")).to_have_value(re.compile(r"^Time <= 6\d$"))
    else:
        type_step(page, "Use rows where…", "Time <= 60")
    unfold(page, "Fit these values")
    press(page, "Slope against Concentration: Michaelis-Menten")
    expect(page.locator("h1")).to_have_text("Michaelis-Menten")
    assert quoted(page, "Km") == pytest.approx(3, rel=0.02)
    assert "Parameters" in take_away(page)
