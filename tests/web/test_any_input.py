"""Whatever is sent, the answer is a result or a message; and usable data get a result."""

import random
import re

import pytest

from leastwise.analysis.inputs import fields_of
from leastwise.models.catalogue import CALCULATORS
from tests.pages import Visitor, labels_in, plot_of, text_of

ODD_NUMBERS = ["0", "1", "-1", "2", "0.5", "1e-140", "1e140", "-1e100", "1e-300", "1700000000.1"]
ODD_TEXT = ["nan", "1,5", "∞", "2024-01-01", "3-1", "<b>", " ", "\x00"]
SECTIONS = ["diagnostics", "calibration", "transformed", "working", "copies", "data"]
NOT_VARIED = {"table", "source", "sheet", "formula", "download", "show"}


def odd_column(chance, size):
    scale, offset = chance.choice([1, 1, 1, 1e-140, 1e140, -1, 1e-9]), chance.choice([0, 0, 0, 1e9])
    return chance.choice(
        [
            [chance.choice(ODD_NUMBERS) for _ in range(size)],
            [chance.choice(ODD_NUMBERS)] * size,
            [chance.choice("012") for _ in range(size)],
            [f"{chance.choice([1, 1999, 2024, 9999]):04}-03-{day + 1:02}" for day in range(size)],
            [offset + scale * (row + 1) for row in range(size)],
            *([offset + scale * (row + chance.random()) for row in range(size)] for _ in range(5)),
        ]
    )


def example_lists(name):
    example = CALCULATORS[name].example
    return {field: example[field].split(",") for field in example if field[0] in "xy"}


def request_with(name, lists, chance):
    formula = {"formula": CALCULATORS[name].example.get("formula", "")}
    typed = {field: "\n".join(map(str, values)) for field, values in lists.items()}
    return formula | typed | {"show": chance.choice(SECTIONS)}


def odd_request(name, chance):
    size = chance.choice([1, 2, 3, 4, 7, 12, 12])
    lists = {field: odd_column(chance, size) for field in example_lists(name)}
    fields, specs = request_with(name, lists, chance), fields_of(name)
    for field in chance.sample(sorted(specs.keys() - NOT_VARIED), chance.choice([0, 1, 3])):
        fields[field] = chance.choice([*specs[field].choices] or ODD_NUMBERS * 3 + ODD_TEXT)
    return fields


def usable_request(name, chance):
    """The example, shuffled, with more scatter, in other units and with an option."""
    lists, unit = example_lists(name), 10.0 ** chance.randint(-9, 9)
    unit = 1 if name == "method-comparison" else unit
    lists["y"] = [unit * float(y) * chance.gauss(1, 0.03) for y in lists["y"]]
    order = chance.sample(range(len(lists["y"])), len(lists["y"]))
    fields = request_with(name, {f: [each[i] for i in order] for f, each in lists.items()}, chance)
    options = {"exclude": "2", "confidence": "90", "weights": "1/y2", "y_error": "5%"}
    options |= {"standard_errors": "hc3", "predict_y": str(lists["y"][2]), "size": "column"}
    option = chance.choice(sorted(options.keys() & fields_of(name).keys()))
    return fields | {option: options[option]}


def is_answered(client, name, fields):
    page = client.post(f"/{name}", data=fields)
    assert page.status_code in (200, 422), fields
    result = text_of(page.text.partition('id="result"')[2].partition('id="about"')[0])
    if page.status_code == 422:
        assert re.search(r"There is a problem \S", result), fields
        return False
    shown = result + " ".join(labels_in(plot_of(page.text)))
    assert "nan" in str(fields) or not re.search(r"\b(nan|inf)\b", shown, re.I), fields
    return True


@pytest.mark.parametrize("name", CALCULATORS)
def test_odd_data_and_options(client, name):
    chance = random.Random(name)
    for _ in range(3):
        is_answered(client, name, odd_request(name, chance))


@pytest.mark.parametrize("name", ["linear", "robust", "plane", "power"])
def test_a_fair_share_of_odd_requests_is_answered(client, name):
    chance = random.Random(f"share of {name}")
    assert sum(is_answered(client, name, odd_request(name, chance)) for _ in range(30)) >= 6


def test_usable_data_are_answered_by_every_calculator(client):
    requests = {name: usable_request(name, random.Random(name)) for name in CALCULATORS}
    refused = [name for name, fields in requests.items() if not is_answered(client, name, fields)]
    assert len(refused) <= len(CALCULATORS) // 20, {name: requests[name] for name in refused}


def test_any_series_of_edits_and_presses(client):
    chance, statuses = random.Random(12), []
    tables = ["t,a,b,k\n1,2,3,p\n2,4,7,p\n3,7,9,p\n1,3,3,q\n2,5,8,q\n4,8,9,q", "1 2\n2 5\n4 6", "?"]
    for _ in range(8):
        visitor = Visitor(client, "linear").send(source="table", table=tables[0])
        for _ in range(8):
            menu = chance.choice(visitor.page.select("form select[name]"))
            button = chance.choice(visitor.page.select("#menus div button, #result [name=set]"))
            steps = [
                *[{menu["name"]: chance.choice(menu.select("option"))["value"]}] * 2,
                {"address": button.get("formaction"), "set": button.get("value", "")},
                {"toggle_row": chance.choice(["2", "3:2", "99", "x"])},
                {"file": chance.choice(tables).encode()},
            ]
            statuses.append(visitor.send(**chance.choice(steps)).status)
    assert set(statuses) == {200, 422}


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[1]",
        b"{",
        b'{"x": {"a": [[1]]}, "y": [[[[1]]], null, true]}',
        b'{"x": 1e999}',
        b"\xff%zz=%",
    ],
)
@pytest.mark.parametrize(
    "kind", ["application/json", "multipart/form-data", "multipart/form-data; boundary=a", ""]
)
def test_malformed_requests(client, body, kind):
    response = client.post("/api/linear", data=body, content_type=kind)
    assert (response.status_code, [*response.json]) == (422, ["errors"])
