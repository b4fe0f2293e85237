"""From a paste to the sentence, for peaks and for comparisons of models."""

import numpy as np
from playwright.sync_api import expect

from benchmarks.peaks import spectrum
from tests.browser.steps import choose, fill_table, press, unfold
from tests.formula.test_linear_models import TABLE
from tests.models.test_mechanisms import INHIBITOR, S, rates


def pasted(headings, *columns):
    rows = ("\t".join(f"{value:.4g}" for value in row) for row in zip(*columns, strict=True))
    return "\n".join(["\t".join(headings), *rows])


def result(page):
    return page.locator("#result:not(.out-of-date)")


def test_a_spectroscopist_finds_the_peaks_and_their_shape(open_page):
    page, x = open_page(), np.arange(400.0, 520)
    peaks = np.array([[440, 80, 10], [452, 45, 12], [488, 60, 8]])
    y = 5 + spectrum(x, peaks, "lorentzian") + np.random.default_rng(0).normal(0, 0.4, len(x))
    page.goto("peaks")
    fill_table(page, pasted(["Wavelength (nm)", "Intensity (counts)"], x, y))
    expect(result(page)).to_contain_text("only make up for the shape")
    choose(page, "Shape", "Lorentzian")
    expect(result(page)).to_contain_text("the data show 3 Lorentzian peaks")


def test_an_enzymologist_finds_the_type_and_opens_it(page):
    page.goto("mixed-inhibition")
    fill_table(page, pasted(["S (mM)", "I (µM)", "v (µM/s)"], S, INHIBITOR, rates("uncompetitive")))
    press(page, "Rank the mechanisms")
    expect(result(page)).to_contain_text("point to uncompetitive inhibition, with Ki = 2.9")
    press(page, "Draw Competitive inhibition")
    expect(page.get_by_role("button", name="Stop drawing Competitive inhibition")).to_be_visible()


def test_an_r_user_compares_linear_models_and_opens_the_best(page):
    page.goto("compare")
    fill_table(page, TABLE)
    unfold(page, "Models")
    page.locator("#formulas").fill("mpg ~ wt\nmpg ~ wt + hp\nmpg ~ wt*hp + factor(cyl)")
    press(page, "Calculate")
    press(page, "Draw mpg ~ wt")
    expect(result(page)).to_contain_text("Of 3 models")
    expect(page.locator("table", has_text="Fuller").locator("tbody tr")).to_have_count(3)
    press(page, "Open mpg ~ wt + hp")
    expect(result(page)).to_contain_text("per unit of hp")
