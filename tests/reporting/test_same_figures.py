"""The page, the workbook, JSON and Python's tables give the same figures, on every calculator."""

import io
import re

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest
from bs4 import BeautifulSoup

import leastwise
from leastwise.answers.answer import fit_keys
from leastwise.models.catalogue import CALCULATORS
from leastwise.models.declaration import Model
from leastwise.saving.workbook import workbook
from tests.reporting.support import TWO_ENZYMES, page_of, table_in
from tests.samples import EIGHT

MODELS = [name for name, each in CALCULATORS.items() if isinstance(each, Model)]
FIGURES = ("value", "standard_error", "low", "high")
HEADINGS = ("Value", "Standard error", "95% interval from", "to")
WANDERING = {
    "x": [*range(60)],
    "y": np.cumsum(np.random.default_rng(4).normal(size=60)).round(2).tolist(),
}


def page_tables(page):
    """Each table's rows by its title, with numbers as they are copied."""
    result = BeautifulSoup(page[page.index('<h2 class="equation') :], "html.parser")
    return {
        table.find_previous("h3").text: [
            [cell.get("data-plain", cell.text.strip()) for cell in row.find_all(["th", "td"])]
            for row in table.find_all("tr")
        ]
        for table in result.find_all("table")
    }


def workbook_tables(fit):
    """The same from the workbook, which is made without its slow figure."""
    book = openpyxl.load_workbook(io.BytesIO(workbook(fit._analysed, [])), read_only=True)
    tables = {}
    for sheet in (each for each in book if each.title in ("Parameters", "Tests")):
        for cells in sheet.iter_rows():
            if cells and cells[0].font and cells[0].font.b and cells[0].font.sz == 12:
                rows = tables[cells[0].value] = []
            elif sum(cell.value is not None for cell in cells) > 1:
                rows.append([cell.value for cell in cells])
    return tables


def estimates_in(tables):
    """The four figures of each parameter, and then of each derived quantity."""
    for title in ("Parameters", "Derived quantities"):
        headings, *rows = tables.get(title, [[]])
        for row in rows:
            yield [row[headings.index(each)] if each in headings else None for each in HEADINGS]


def rounds_to(value, text):
    """Whether the text is the value to within half of its last digit."""
    if value is None or text in ("fixed", "∞", "-∞"):
        return value in (None, 0) and not re.search(r"\d", text or "")
    digits, _, power = text.removeprefix("< ").partition("e")
    places = len(digits.partition(".")[2]) or len(digits.rstrip("0")) - len(digits)
    return abs(float(text.removeprefix("< ")) - value) <= 0.501 * 10.0 ** (int(power or 0) - places)


def number(cell):
    return cell if isinstance(cell, int | float) and np.isfinite(cell) else None


@pytest.mark.parametrize("name", MODELS)
def test_every_output_gives_the_same_figures(client, name):
    example = CALCULATORS[name].example
    fit = leastwise.fit(name, **example)
    answer, in_book = fit.to_dict(), workbook_tables(fit)
    on_page = page_tables(page_of(client, name, **example, show=["goodness", "parameters"]))
    trusted = answer.get("sound", answer)
    wanted = [
        [each[key] for key in FIGURES]
        for each in (*trusted["parameters"].values(), *trusted["derived"].values())
    ]
    in_python = np.column_stack([fit.table()[key] for key in FIGURES]).tolist()
    assert [[*map(number, row)] for row in in_python] == wanted
    outputs = zip(wanted, estimates_in(on_page), estimates_in(in_book), strict=False)
    for figures, texts, cells in outputs:
        assert all(map(rounds_to, figures, texts)), (figures, texts)
        assert [number(cell) or 0 for cell in cells] == pytest.approx([x or 0 for x in figures])
    assert len([*estimates_in(on_page)]) == len([*estimates_in(in_book)]) >= len(wanted)

    statistics = fit.table("statistics")
    keys = [key for key in statistics if key not in ("group", "model")]
    assert [number(statistics[key].item()) for key in keys] == [answer[key] for key in keys]
    values = [number(row[1]) for row in in_book["Statistics"][1:]]
    assert all(map(rounds_to, values, [text for _, text in on_page["Statistics"]]))
    assert len(values) == len(on_page["Statistics"])
    assert {key for key in fit_keys(fit._analysed) if not hasattr(fit, key)} <= {
        key for key, value in fit_keys(fit._analysed).items() if value is None
    }


def test_each_standard_deviation_has_its_own_divisor(client, api):
    page = page_of(client, "linear", **EIGHT, show="goodness")
    shown, answer = dict(table_in(page, "Statistics")), api("linear", **EIGHT)
    for field, values in EIGHT.items():
        sample, population = np.std(values, ddof=1), np.std(values)
        assert shown[f"σ{field} sample, n − 1"] == f"{sample:.6g}"
        assert shown[f"σ{field} population, n"] == f"{population:.6g}"
        assert f"<dt>σ{field}</dt> <dd>{sample:.6g}</dd>" in page
        assert answer[f"sigma_{field}"] == pytest.approx(sample)
        assert answer[f"population_sigma_{field}"] == pytest.approx(population)


def test_standards_with_unequal_replicates_each_have_their_own_mean_and_cv(api):
    levels = {0: [0.1, 0.3], 10: [1.0, 1.3, 1.1, 0.9], 20: [2.1, 2.4, 1.9], 30: [2.9, 3.3]}
    x, y = zip(*((x, y) for x, values in levels.items() for y in values), strict=True)
    unknowns = "Sample,A,B,C\nu,1.4,1.6,1.9\nv,2.2,2.5,"
    answer = api("linear", x=x, y=y, unknowns=unknowns)
    samples = [*levels.values(), [1.4, 1.6, 1.9], [2.2, 2.5]]
    for found, values in zip(answer["standards"] + answer["unknowns"], samples, strict=True):
        assert (found["readings"], found["y"]) == (len(values), pytest.approx(np.mean(values)))
        assert found["cv"] == pytest.approx(100 * np.std(values, ddof=1) / np.mean(values))


def test_a_comparison_averages_each_sample_over_the_replicates_that_it_has(api):
    table = "x,Rep 1,Rep 2,Rep 3\n1,1.2,1.4,1\n2,2.3,,\n3,3.1,3.5,\n4,4,4.4,4.5\n5,,5.2,5.6"
    answer = api("method-comparison", table=table, y_column=["Rep 1", "Rep 2", "Rep 3"])
    assert answer["agreement"]["mean_difference"] == pytest.approx(0.3)


def test_one_set_of_errors_is_shown_and_the_other_is_a_press_away(client, api):
    fields = WANDERING | {"predict_x": "30", "derive": "twice = 2*beta"}
    usual = api("linear", **fields)
    sound = api("linear", **fields, standard_errors=usual["sound"]["standard_errors"])
    assert (
        sound["derived"]["twice"]["standard_error"]
        > 2 * usual["derived"]["twice"]["standard_error"]
    )
    for answer, show in ((sound, ""), (usual, "errors:usual")):
        page = page_of(client, "linear", **fields, show=show)
        tables, slope = page_tables(page), answer["parameters"]["beta"]
        assert rounds_to(slope["standard_error"], tables["Parameters"][2][2])
        assert rounds_to(slope["p"], tables["Parameters"][2][-1])
        assert rounds_to(answer["predictions"][0]["mean_low"], tables["Predicted y"][1][2])
        tile = re.search(r'class="margin">± ([\d.]+)', page)[1]
        assert rounds_to(answer["derived"]["twice"]["standard_error"], tile)
        assert rounds_to(slope["standard_error"], re.search(r'"summary">.*?± ([\d.]+)', page)[1])
        assert ("Show the usual ones" in page) == (answer is sound)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_data_frames_take_the_tables(frame):
    fit = leastwise.fit("michaelis-menten", **TWO_ENZYMES)
    parameters, rows = frame(fit.table()), frame(fit.table("rows"))
    assert {*parameters["group"]} == {"wild type", "mutant"}
    assert [*parameters["value"]][-1] in [
        each.value for each in (*fit.groups[1].parameters.values(), *fit.groups[1].derived.values())
    ]
    assert [*(rows["fitted"] + rows["residual"])] == pytest.approx(TWO_ENZYMES["y"])
    assert [*frame(fit.table("statistics"))["n"]] == [6, 6]
    assert {*frame(fit.table("claims"))["kind"]} >= {"effect"}
    ranking = leastwise.fit("compare", **EIGHT)
    assert [*frame(ranking.table("statistics"))["model"]] == [e.title for e in ranking.ranking]
