"""The copies and the CSV, in a real spreadsheet. The cases share one start of it."""

import csv
from datetime import datetime, timedelta

import pytest

from leastwise.models.catalogue import CALCULATORS
from tests.reporting.support import calculated, needs_libreoffice
from tests.samples import EIGHT

DATES = {"x": ["2024-01-01", "2024-02-01", "2024-03-01"], "y": [10, 10.6, 11.3]}
MOMENTS = {"x": ["2024-01-05 10:15:30", "2024-02-01 00:00", "2024-06-14 23:59"], "y": [1, 2, 4]}
LEVELS = {"x": [1.5, 2, 3, 4, 5, 7], "k": ['a"', "B", "b"] * 2, "y": [1, 4, 9, 3, 8, 14]}
CASES = [
    ("linear", DATES, "2024-02-01", datetime(2024, 2, 1)),
    ("linear", DATES | {"time_unit": "years"}, "2024-02-01", datetime(2024, 2, 1)),
    ("exponential", MOMENTS | {"time_unit": "hours"}, "2024-02-01", datetime(2024, 2, 1)),
    (
        "linear",
        DATES | {"x": ["1880-06-01", "1950-02-01", "2000-03-01"]},
        "1950-02-01",
        datetime(1950, 2, 1),
    ),
    (
        "linear",
        DATES | {"x": ["10:15", "10:45", "12:00"], "time_unit": "minutes"},
        "10:45",
        timedelta(hours=10.75),
    ),
    ("linear", EIGHT | {"x_transform": "1/(x + 273.15)", "y_transform": "ln(y)"}, 2.5, 2.5),
    ("linear", EIGHT | {"y_transform": "2 - 1/sqrt(y)"}, 2.5, 2.5),
    ("linear", {"x": [2e-9, 4e-9, 6.5e-9], "y": [-1.1e12, -2e12, -3.1e12]}, 3e-9, 3e-9),
    ("formula", EIGHT | {"formula": "a - b*exp(-x^2/50) - c*log2(x)/pi"}, 2.5, 2.5),
    ("formula", EIGHT | {"formula": "a*min(x, 5.5) + b*step(x - 2) + c*sign(x - 7)"}, 6.5, 6.5),
    ("dose-response", CALCULATORS["dose-response"].example, 2.5, 2.5),
    (
        "multiple",
        {"table": LEVELS, "x_column": ["x", "k"], "y_column": "y"},
        [2.5, "b"],
        [2.5, "b"],
    ),
]


@pytest.fixture(scope="module")
def answers(api):
    return [api(name, **fields, predict_x=[point]) for name, fields, point, _ in CASES]


def test_the_python_copy_takes_the_data_as_they_were_given(answers):
    for answer, (*_, point) in zip(answers, CASES, strict=True):
        scope = {"x1": point[0], "x2": point[1]} if isinstance(point, list) else {"x": point}
        exec(answer["equations"]["python"], scope)
        assert scope["y"] == pytest.approx(answer["predictions"][0]["y"], rel=1e-9)


@needs_libreoffice
@pytest.mark.parametrize(
    ("locale", "key", "mark"), [("en-US", "spreadsheet", "."), ("de-DE", "comma_spreadsheet", ",")]
)
def test_the_spreadsheet_copy_gives_the_prediction(answers, tmp_path, locale, key, mark):
    with (path := tmp_path / "copies.csv").open("w") as file:
        for row, (answer, (_, _, point, _)) in enumerate(zip(answers, CASES, strict=True), 1):
            first, second = point if isinstance(point, list) else (point, "")
            formula = answer["equations"][key].replace("A2", f"A{row}").replace("B2", f"B{row}")
            cells = [str(first).replace(".", mark), second, formula]
            print(*cells, sep="\t", file=file)
    found = [float(row[2].replace(mark, ".")) for row in calculated(path, locale)]
    assert found == pytest.approx([each["predictions"][0]["y"] for each in answers], rel=1e-8)


@needs_libreoffice
def test_no_text_in_the_csv_runs_where_semicolons_separate(client, tmp_path):
    table = {
        "a;=40+2;b": [1, 2, 3] * 2,
        "y": [1, 2, 4, 2, 5, 6],
        "g": ["c;=40+2;d"] * 3 + ["=40+2"] * 3,
    }
    fields = {"table": table, "group_column": "g", "download": "csv"}
    (path := tmp_path / "fit.csv").write_bytes(client.post("/api/linear", json=fields).data)
    assert next(csv.reader(path.read_text().splitlines()))[1].startswith("a;")
    cells = [cell for row in calculated(path, separator=";") for cell in row]
    assert "42" not in cells
    assert sum("40+2" in cell for cell in cells) == 7
