"""Whatever is sent, the answer is a result or a message."""

import random
import re

import pytest

from leastwise.models.catalogue import CALCULATORS
from leastwise.calculators.fields import Choice
from tests.pages import element, labels_in, plot_of

ODD_NUMBERS = ["0", "1", "-1", "2", "0.5", "1e-140", "1e140", "-1e100", "1e-300", "1700000000.1"]
ODD_TEXT = ["nan", "1,5", "∞", "2024-01-01", "3-1", "<b>", " ", "\x00"]
FORMULAS = ["a*x+b", "a*exp(b*x)", "a/(x-b)", "a*ln(x)", "a*x1+b*x2", "a*sqrt(x-b)", "a^x"]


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


def odd_request(name, chance):
    size, form = chance.choice([1, 2, 3, 4, 7, 12]), CALCULATORS[name].form()
    fields = {"formula": chance.choice(FORMULAS)} if name == "formula" else {}
    for column in ("x1", "x2", "y") if "x1" in form or "x1" in str(fields) else ("x", "y"):
        fields[column] = "\n".join(map(str, odd_column(chance, size)))
    for field in form:
        if isinstance(field, Choice) and chance.random() < 0.3:
            fields[field.name] = chance.choice([*field.labels])
        elif field.name not in fields and chance.random() < 0.07 + 0.2 * ("predict" in field.name):
            fields[field.name] = chance.choice(ODD_NUMBERS * 3 + ODD_TEXT)
    for rarely_valid in ("n", "table", "decimal", "x_column", "y_column", "start"):
        if chance.random() < 0.9:
            fields.pop(rarely_valid, None)
    return fields | {"show": ["diagnostics", "calibration", "transformed"], "rows": "on"}


def check(client, name, fields):
    answer = client.post(f"/api/{name}", data=fields)
    assert answer.status_code in (200, 422), fields
    assert answer.status_code == 200 or all(answer.json["errors"].values())
    page = client.post(f"/{name}", data=fields)
    assert page.status_code in (200, 422), fields
    if page.status_code == 200:
        shown = element(page.text, "result") + " ".join(labels_in(plot_of(page.text)))
        assert "nan" in str(fields) or not re.search(r"nan\b|\binf\b", shown, re.I), fields
    return page.status_code == 200


@pytest.mark.parametrize("name", CALCULATORS)
def test_odd_data_and_options(client, name):
    chance = random.Random(name)
    assert sum(check(client, name, odd_request(name, chance)) for _ in range(30)) > 0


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
