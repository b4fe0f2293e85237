import codecs
import csv
import io
import math
import re

import numpy as np
import pytest
from PIL import Image

from leastwise.formula.evaluation import value_of
from leastwise.formula.parser import parse
from leastwise.models.catalogue import CALCULATORS
from leastwise.models.declaration import Model
from tests.pages import element
from tests.samples import EIGHT, lists

MODELS = {name: each.example for name, each in CALCULATORS.items() if isinstance(each, Model)}
TIMES = 1.7e9 + 3600 * np.arange(12.0)
AWKWARD = [
    ("polynomial", {**lists(TIMES, np.sin(np.arange(12) / 3).round(3)), "degree": 3}),
    ("linear", lists(1.7e9 + np.arange(5) / 10, [5, 7.1, 8.9, 11.1, 12.9])),
    ("linear", {"x": "2e-9,4e-9,6e-9,8e-9", "y": "-1.1e12,-2e12,-3.1e12,-3.9e12"}),
    ("exponential", lists(2000 + np.arange(6), [1.2, 2.1, 5.5, 9, 26, 48])),
    ("formula", {**EIGHT, "formula": "a - b*exp(-x^2/50) - c*log2(x)/pi"}),
    ("formula", {**EIGHT, "formula": "-a*x^-0.5 + b/(1/x)/2 - (c - 2^x^0.5)"}),
]


def spreadsheet_value(formula, point):
    """A spreadsheet's rules: a sign binds before a power, and powers run from the left."""
    tokens = re.findall(r"[\d.]+(?:e[-+]?\d+)?|\w+|\S", formula.removeprefix("="))[::-1]
    functions = {name.upper(): getattr(math, name) for name in dir(math) if len(name) > 1}
    functions |= {"LN": math.log, "PI": lambda: math.pi, "ABS": abs, "MIN": min, "MAX": max}
    levels = [
        {"+": float.__add__, "-": float.__sub__},
        {"*": float.__mul__, "/": float.__truediv__},
        {"^": float.__pow__},
    ]

    def bracketed():
        values = []
        while not values and tokens[-1] != ")" or tokens.pop() == ",":  # noqa: RUF021
            values.append(expression())
        return values

    def expression(level=0):
        if level < len(levels):
            value = expression(level + 1)
            while tokens and tokens[-1] in levels[level]:
                value = levels[level][tokens.pop()](value, expression(level + 1))
            return value
        if (token := tokens.pop()) == "-":
            return -expression(level)
        if token in functions:
            tokens.pop()
            return functions[token](*bracketed())
        if token == "(":
            return bracketed()[0]
        return point[ord(token[0]) - ord("A")] if token[0].isalpha() else float(token)

    return expression()


@pytest.mark.parametrize(("name", "fields"), [*MODELS.items(), *AWKWARD])
def test_every_copy_of_the_equation_gives_the_fitted_values(client, api, name, fields):
    answer = api(name, **fields, rows=True)
    fitted = [row["fitted"] for row in answer["rows"]]
    exported = client.post(f"/api/{name}", json={**fields, "download": "csv"}).text
    columns = np.loadtxt(io.StringIO(exported), delimiter=",", skiprows=1).T
    data = dict(zip(answer["reading"]["headings"], columns[1:], strict=False))
    response, right_side = answer["equation"].split(" = ")
    del data[response]

    printed = value_of(parse(right_side.replace("y", "x"), len(data)), {}, [*data.values()])
    assert printed == pytest.approx(fitted, abs=1e-5 * np.ptp(fitted), rel=0)
    for point, expected in zip(np.transpose([*data.values()]).tolist(), fitted, strict=True):
        close = pytest.approx(expected, abs=1e-6 * np.ptp(fitted), rel=0)
        scope = dict(zip(data, point, strict=True))
        exec(answer["equations"]["python"], scope)
        assert scope[response] == close
        assert spreadsheet_value(answer["equations"]["spreadsheet"], point) == close


def test_the_equation_has_the_digits_and_the_form_that_it_needs(api):
    years = api("polynomial", **MODELS["polynomial"])["equation"]
    assert years == "y = 101420.15 - 101.8478571x + 0.02557142857x^2"
    assert "*(x - 1700020000)^3" in api(AWKWARD[0][0], **AWKWARD[0][1])["equation"]
    latex = api("langmuir", **MODELS["langmuir"])["equations"]["latex"]
    assert latex.startswith(r"y = \frac{2672.73")


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        *(
            (name, example, {"formula": example.get("formula", "")})
            for name, example in MODELS.items()
        ),
        ("linear", {**EIGHT, "exclude": "1, 4", "y_error": "1,1,1,1,2,2,2,2"}, {}),
        ("orthogonal", {**EIGHT, "x_error": "0.1", "y_error": "0.3"}, {}),
        ("linear", {"table": '=cmd|x\t@y, "z"\n1\t2\n2\t4,5\n3\t7'}, {}),
        ("linear", {"table": "y,x\n1,2\n2,4.5\n3,7", "x_column": "y", "y_column": "x"}, {}),
        ("linear", {"table": "2019,2020\n1,2\n2,4.5\n3,7"}, {}),
        ("linear", {"x": "2024-01-05\n2024-02-01\n2024-06-14", "y": "10,10.6,13"}, {}),
        (
            "linear",
            {"x": "2024-01-05 10:15:30.25\n2024-02-01 00:00\n2024-06-14 23:59", "y": "1,2,4"},
            {},
        ),
        ("linear", {**EIGHT, "y_transform": "ln(y)", "y_error": "5%"}, {"y_transform": "ln(y)"}),
        ("linear", {"x": "10:15\n10:45\n12:00", "y": "1,2,4"}, {}),
    ],
)
def test_exported_csv_reads_back_to_the_same_fit(client, api, name, data, options):
    exported = client.post(f"/api/{name}", json={**data, "download": "csv"}).data
    assert not any(
        cell[0] in "=+@" for cell in next(csv.reader(exported.decode("utf-8-sig").splitlines()))
    )
    fields = {"file": (io.BytesIO(exported), "fit.csv"), **options}
    assert (
        client.post(f"/api/{name}", data=fields).json["parameters"]
        == api(name, **data)["parameters"]
    )


@pytest.mark.parametrize(
    ("name", "fields", "options"),
    [
        ("linear", {"x_column": "x", "y_column": "y", "group_column": "kind"}, {}),
        ("linear", {"x_column": "x", "y_column": ["y", "z"], "y_as": "groups"}, {}),
        ("multiple", {"x_column": ["x", "kind"], "y_column": "y"}, {}),
        ("multiple", {"x_column": ["x", "run"], "y_column": "y", "categorical": "run"}, {}),
        ("multiple", {"x_column": ["x"], "y_column": "y"}, {"terms": "ln(z)"}),
    ],
)
def test_groups_and_categories_read_back(client, api, name, fields, options):
    table = {
        "x": [1, 2, 3, 4, 5, 6, 7, 8, 9],
        "y": [2, 5, 7, 4, 9, 11, 8, 13, 17],
        "z": [1, 4, 2, 8, 5, 7, 3, 9, 6],
        "run": [10, 10, 20, 20, 30, 30, 10, 20, 30],
        "kind": ["+ drug", 'a, "b";=1', "'t"] * 3,
    }
    fields = {"table": table, **fields, **options}
    exported = client.post(f"/api/{name}", json={**fields, "download": "csv"}).data
    assert exported.startswith(codecs.BOM_UTF8), exported
    again = client.post(f"/api/{name}", data={"file": (io.BytesIO(exported), "a.csv"), **options})

    assert again.status_code == 200, again.text

    def fits(answer):
        return [(each.get("name"), each["parameters"]) for each in answer.get("groups", [answer])]

    assert fits(again.json) == fits(api(name, **fields))


def test_links_and_files_from_the_first_release_still_open(client):
    link = "/linear?y=1,2,4,4,5,7,8,90&exclude=8&x=1,3,4,6,8,9,11,14&weights=1/x&fix_alpha=0"
    assert element(client.get(link).text, "equation") == "y = 0.738095x"
    stored = "\ufeffrow,'=dose,signal,y_error,fitted,residual\r\n"
    stored += "1,1.0,3.0,0.1,3.0,0.0\r\n3,2.0,5.0,0.2,5.0,0.0\r\n"
    answer = client.post("/api/linear", data={"file": (io.BytesIO(stored.encode()), "a.csv")}).json
    assert (answer["equation"], answer["chi_squared"]) == ("y = 1 + 2x", 0)
    assert answer["reading"]["headings"] == {"x": "=dose", "y": "signal"}


def test_picture_downloads(client):
    def download(kind):
        return client.post("/plane", data={**MODELS["plane"], "download": kind}).data

    assert download("svg").startswith(b"<?xml")
    assert download("pdf").startswith(b"%PDF")
    assert Image.open(io.BytesIO(download("png"))).info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert Image.open(io.BytesIO(download("gif"))).n_frames > 24
