"""A result leads with what was asked for, shows typed values as typed, and offers no more."""

import csv
import io
import re

import numpy as np
import openpyxl
import pytest

from leastwise.models.catalogue import CALCULATORS
from tests.pages import Visitor, element, text_of
from tests.reporting.support import page_of, table_in
from tests.samples import EIGHT

DOSES = [0, 8, 16, 31, 62, 125, 250, 500]
ASSAY = {"x": DOSES, "y": [210, 4624, 8606, 15659, 26430, 41715, 55833, 70147]}
_X = np.tile([1.0, 2, 3, 4, 5], 6)
SIX_LINES = {
    "x": _X.tolist(),
    "y": (_X * np.repeat([3, 1, 6, 2, 5, 4], 5) + np.tile([0.1, -0.1, 0, -0.1, 0.1], 6)).tolist(),
    "group": [name for name in "abcdef" for _ in range(5)],
}


def tiles(page):
    headline = page.partition('class="headline"')[2].partition("</dl>")[0]
    return [*map(text_of, re.findall(r"<dt>(.*?)</dt>", headline))]


def test_the_classic_first_screen_stays_and_the_rest_is_folded(client):
    page = page_of(client, "linear", **EIGHT)
    assert tiles(page) == ["α", "β", "r", "Standard error", "σx", "σy"]
    assert "Analysis of variance" not in page
    assert "Analysis of variance" in page_of(client, "linear", **EIGHT, show="goodness")


def test_a_derived_quantity_leads(client):
    assert tiles(page_of(client, "linear", **EIGHT, derive="g = 2*beta"))[0] == "g"


def test_a_response_surface_leads_with_its_optimum(client):
    a, b = (each.ravel() for each in np.meshgrid([0, 5, 10.0], [0, 4, 7, 10.0]))
    y = 90 - (a - 4) ** 2 - (b - 7) ** 2 + np.resize([0.1, -0.2, 0, 0.1, 0.2], 12)
    table = "pH,time,yield\n" + "\n".join(
        f"{p},{t},{v:.1f}" for p, t, v in zip(a, b, y, strict=True)
    )
    assert tiles(page_of(client, "plane", table=table, squares="on")) == [
        "yield",
        "pH",
        "time",
        "R²",
    ]


def test_an_equation_has_no_sum_left_to_work_out(client):
    page = page_of(client, "dose-response", **ASSAY)
    assert not re.search(r"\([\d.]+ [+−] [\d.]+\)", element(page, "equation"))


@pytest.mark.parametrize(
    ("name", "fields", "is_offered"),
    [
        ("linear", {"x": [0, 10, 20, 30], "y": [0.1, 1.0, 2.1, 2.9]}, True),
        ("dose-response", ASSAY, True),
        ("linear", {"x": [*range(1990, 1996)], "y": [1, 2, 3.1, 4, 5, 6.1]}, False),
        ("linear", EIGHT, False),
        ("linear", EIGHT | {"predict_y": 5}, True),
        ("gaussian", CALCULATORS["gaussian"].example, False),
    ],
)
def test_calibration_is_offered_only_where_the_data_call_for_it(client, name, fields, is_offered):
    assert ("<summary>Calibration" in page_of(client, name, **fields)) == is_offered


@pytest.mark.parametrize("is_falling", [False, True])
def test_a_sample_beyond_the_curve_lies_above_or_below_the_standards(client, api, is_falling):
    def signal(y):
        return 200_000 - y if is_falling else y

    samples = {"usual": 1624 + 7000, "strong": 150_000, "weak": -9000}
    unknowns = "Sample\tRLU\tDilution\n" + "".join(
        f"{k}\t{signal(y)}\t2\n" for k, y in samples.items()
    )
    fields = {"x": DOSES, "y": [*map(signal, ASSAY["y"])], "unknowns": unknowns}
    found = api("dose-response", **fields)["unknowns"]
    assert [each["range"] for each in found] == ["within", "above", "below"]
    page = page_of(client, "dose-response", **fields)
    rows = table_in(page, "Unknowns")[1:]
    assert [row[1] for row in rows[1:]] == ["> 1000", "< 16"]
    assert rows[0][-2] == str(signal(8624))
    assert [row[1] for row in table_in(page, "Standards read back")[1:]] == [*map(str, fields["y"])]


def test_an_unknown_below_the_limit_of_detection_is_flagged(client, api):
    fields = {"x": [0, 10, 20, 30], "y": [0.1, 1.0, 2.1, 2.9], "unknowns": "Sample,y\na,0.2\nb,1.5"}
    answer = api("linear", **fields)
    assert answer["unknowns"][0]["x"] < answer["calibration"]["lod"]
    assert [each["below_lod"] for each in answer["unknowns"]] == [True, False]
    assert table_in(page_of(client, "linear", **fields), "Unknowns")[1][4].endswith("detection")


@pytest.mark.parametrize(
    ("name", "fields", "is_median"),
    [
        ("linear", {"y_transform": "ln(y)"}, True),
        ("power", {"method": "linearized"}, True),
        ("linear", {"y_transform": "2*y + 1"}, False),
        ("linear", {"x_transform": "ln(x)"}, False),
    ],
)
def test_a_back_transformed_prediction_says_that_it_is_a_median(
    client, api, name, fields, is_median
):
    fields = EIGHT | fields | {"predict_x": 5}
    assert ("Predicted median y" in page_of(client, name, **fields)) == is_median
    assert ("median_prediction" in [n["code"] for n in api(name, **fields)["notes"]]) == is_median


def test_the_order_of_groups_survives_opening_one_and_reaches_the_files(client):
    visitor = Visitor(client, "linear")
    visitor.send(**{key: "\n".join(map(str, values)) for key, values in SIX_LINES.items()})
    visitor.press("β").press("β").press("Open c").press("◂ All groups")
    assert visitor.text("table.sortable tbody th") == "c e f a d b"

    def file(kind):
        return client.post(
            "/linear", data={**visitor.fields().to_dict(flat=False), "download": kind}
        )

    sheet = openpyxl.load_workbook(io.BytesIO(file("xlsx").data))["Parameters"]
    assert [row[0] for row in sheet.values][2:8] == [*"cefadb"]
    rows = [*csv.DictReader(file("groups").data.decode("utf-8-sig").splitlines())]
    assert [(row["Group"], float(row["β"])) for row in rows[:2]] == [("c", 6), ("e", 5)]
    assert float(rows[0]["β ±"]) == pytest.approx((0.04 / 3 / 10) ** 0.5)


def test_the_table_of_groups_has_units_and_puts_warnings_last(client):
    rows = [
        (s, v * s / (s + 2) + (-1) ** s / 10, g)
        for v, g in ((9, "a"), (5, "b"))
        for s in range(1, 7)
    ]
    table = "S (mM),v (U),strain\n" + "\n".join(
        f"{s},{v:.2f},{g}" for s, v, g in [*rows, (1, 1, "c")]
    )
    page = page_of(client, "michaelis-menten", table=table, group_column="strain")
    headings = table_in(page, "Parameters by group")[0]
    assert (headings[1], headings[3], headings[-1]) == ("Vmax, U", "Km, mM", "Warnings")


def test_a_group_that_failed_leaves_empty_cells_in_the_csv(client):
    fields = {"x": [1, 2, 3] * 2, "y": [1, 2, 4, -1, 0, 2], "group": [*"aaabbb"]}
    reply = client.post("/api/linear", json={**fields, "y_transform": "ln(y)", "download": "csv"})
    assert reply.text.splitlines()[4:6] == ["4,1.0,-1.0,b,,,", "5,2.0,0.0,b,,,"]
