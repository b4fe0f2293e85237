import re
from fractions import Fraction

import numpy as np
import pytest

from leastwise.models.catalogue import CALCULATORS
from tests.pages import element, text_of
from tests.reporting.support import page_of
from tests.samples import EIGHT

YEARS = CALCULATORS["polynomial"].example


def working(client, name, fields):
    return page_of(client, name, **fields, show="working").partition('<details id="working"')[2]


def numbers_in(markup):
    markup = re.sub(r"<mo>×</mo><msup><mn>10</mn><mn>(.*?)</mn>", r"e\1", markup)
    text = text_of(re.sub(r"<msub>.*?</msub>", "b", markup)).replace("−", "-")
    return [*map(Fraction, re.findall(r"-?[\d.]+(?:e-?\d+)?", text))]


def solved(rows):
    for i in range(len(rows)):
        pivot = [value / rows[i][i] for value in rows[i]]
        rows = [[a - row[i] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[i] = pivot
    return [float(row[-1]) for row in rows]


def test_the_working_has_the_users_own_numbers(client):
    text = element(page_of(client, "linear", **EIGHT, show="working"), "working")
    for step in ("Σ 56 40 524 364 256", "8α+56β=40", "56α+524β=364", "α=611", "=0.977008"):
        assert step in text


@pytest.mark.parametrize(
    ("name", "fields", "step"),
    [
        ("linear", {"fix_alpha": "1"}, "56·1+524β=364"),
        ("linear", {"fix_alpha": "0", "method": "balanced"}, "β=57"),
        ("x-on-y", {}, "40α+256β=364"),
        ("polynomial", {}, "56α+524β1+5624β2=364"),
        ("power", {}, "X = ln x"),
        ("linear", {"y_transform": "y^2"}, "Here y is y²"),
    ],
)
def test_the_working_of_other_models(client, name, fields, step):
    assert step in text_of(working(client, name, EIGHT | fields))


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("polynomial", YEARS),
        ("polynomial", {"x": [*range(2018, 2025)], "y": [3.1, 3.9, 5.6, 7.7, 10.9, 14.2, 18.6]}),
        ("polynomial", {**YEARS, "degree": 3, "weights": "1/y"}),
        ("linear", {"x": [*(1.7e9 + np.arange(5) / 10)], "y": [5, 7.1, 8.9, 11.1, 12.9]}),
    ],
)
def test_the_printed_numbers_give_the_printed_answers(client, api, name, fields):
    answer, steps = api(name, **fields), working(client, name, fields)
    equations = steps.partition("With the numbers in:")[2].partition("</div>")[0]
    rows = [numbers_in(line) for line in re.findall(r'<p class="chain">.*?</p>', equations)]
    values = [each["value"] for each in answer["parameters"].values()]
    assert solved(rows) == pytest.approx(values, rel=1e-6)

    sse = next(line for line in steps.splitlines() if ">SSE</mtext></math>" in line)
    squares, *products = numbers_in(
        re.findall("<math.*?</math>", sse)[2].replace("<mo>−</mo><mrow><mo>(", "|<mrow><mo>(")
    )
    by_hand = squares - sum(a * b for a, b in zip(products[::2], products[1::2], strict=True))
    assert float(by_hand) == pytest.approx(answer["sse"], rel=1e-6)
