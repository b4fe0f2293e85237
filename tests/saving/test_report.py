import io
from datetime import datetime

import numpy as np
import openpyxl
import pytest

from leastwise.saving import workbook
from tests.reporting.support import TWO_ENZYMES
from tests.samples import EIGHT


def opened(client, name, **fields):
    response = client.post(f"/api/{name}", json={**fields, "download": "xlsx"})
    assert response.headers["Content-Disposition"].endswith('.xlsx"')
    return openpyxl.load_workbook(io.BytesIO(response.data))


def test_it_holds_every_part_with_numbers_in_full(client):
    book = opened(client, "linear", **EIGHT, predict_x=[2], unknowns={"name": ["a"], "y": [5]})
    wanted = {"Summary", "Parameters", "Tests", "Predictions", "Unknowns", "Standards", "Rows"}
    assert set(book.sheetnames) == {*wanted, "Analysis"}
    assert len(book["Summary"]._images) == 1
    assert book["Summary"]["A3"].value.startswith("y rises by 0.64 ± 0.06")
    slope = book["Parameters"]["B4"]
    assert (slope.value, slope.number_format) == (pytest.approx(7 / 11, rel=1e-15), "0.000")
    rows = list(book["Rows"].values)
    assert rows[0] == ("row", "x", "y", "fitted", "residual")
    assert rows[1] == pytest.approx((1, 1, 1, 13 / 11, -2 / 11))


def test_users_text_is_never_a_formula_a_link_or_a_number(client):
    names = ["=1+1", "http://example.org", "{=1}"]
    table = {"=x()": [1, 2, 3] * 3, "@y": [1, 2, 4, 2, 5, 6, 3, 7, 9], "g": sorted(names * 3)}
    book = opened(client, "linear", table=table, group_column="g", title="=SUM(1)", predict_x=2)
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert {*names, "=x()", "=SUM(1)"} <= {cell.value for cell in cells}


def test_groups_have_their_tests_and_their_own_fitted_values(client, api):
    book = opened(client, "michaelis-menten", **TWO_ENZYMES)
    answer = api("michaelis-menten", **TWO_ENZYMES, rows=True)
    tests = {row[0]: row[1] for row in book["Tests"].values}
    assert tests["Vmax"] == pytest.approx(answer["group_tests"]["parameters"]["v_max"]["f"])
    fitted = [row["fitted"] for group in answer["groups"] for row in group["rows"]]
    assert [row[4] for row in book["Rows"].values][1:] == pytest.approx(fitted)


def test_dates_are_dates(client):
    book = opened(client, "linear", x=["2024-01-05", "2024-02-01", "2024-06-14"], y=[1, 2, 4])
    assert book["Rows"]["B3"].value == datetime(2024, 2, 1)


def test_the_rows_are_bounded_and_say_so(client, monkeypatch):
    monkeypatch.setattr(workbook, "MOST_CELLS", 500)
    x = np.arange(300.0)
    rows = list(opened(client, "linear", x=x.tolist(), y=(x % 7).tolist())["Rows"].values)
    assert rows[0][0] == "The first 100 of 300 rows. The CSV has them all."
    assert len(rows) == 102


def test_it_reads_back_to_the_same_fit(client, api):
    fields = {"table": "c,Rep 1,Rep 2\n1,2,2.2\n2,4,4.1\n3,6,6.3\n4,8,8.2"}
    book = client.post("/api/linear", json={**fields, "download": "xlsx"}).data
    again = client.post("/api/linear", data={"file": (io.BytesIO(book), "fit.xlsx")}).json
    assert again["parameters"] == api("linear", **fields)["parameters"]
