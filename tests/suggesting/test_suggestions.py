import io

import numpy as np
import pytest

import leastwise
from tests.pages import Visitor
from tests.suggesting.kinds import KINDS, is_right, table_of

LINE = "t,v\n1,2.1\n2,3.9\n4,8.1\n5,9.9\n7,14.2\n9,17.8"


@pytest.mark.parametrize("kind", KINDS)
def test_the_first_suggestion_suits_an_everyday_table_and_can_be_fitted(kind):
    table = table_of(*KINDS[kind][0](np.random.default_rng(3)))
    first = leastwise.suggest(table)[0]
    assert is_right(kind, first), first
    if kind not in ("plate", "spectrum"):
        assert leastwise.fit(first.calculator, table, **first.fields).to_dict()


def test_noise_is_not_called_a_line():
    noise = {"x": [1, 2, 4, 5, 7, 9], "y": [5.2, 4.1, 5.9, 4.4, 5.6, 4.9]}
    assert leastwise.suggest(noise)[0].reason.startswith("No trend")


def test_the_api_gives_what_python_does_for_text_and_for_a_file(client, api):
    expected = [
        {"calculator": each.calculator, "fields": each.fields, "reason": each.reason}
        for each in leastwise.suggest(LINE)
    ]
    assert api("suggest", table=LINE)["suggestions"] == expected
    upload = {"file": (io.BytesIO(LINE.encode()), "data.csv")}
    assert client.post("/api/suggest", data=upload).json["suggestions"] == expected


@pytest.mark.parametrize(
    ("fields", "faulty"),
    [({}, "file"), ({"table": "only words"}, "table"), ({"table": LINE, "degree": 3}, "degree")],
)
def test_the_api_refuses_what_it_cannot_use(api, fields, faulty):
    assert [*api("suggest", 422, **fields)["errors"]] == [faulty]


@pytest.mark.parametrize(
    "table",
    ["1,2\n2,4", "a,b,c\n1,2,5\n2,3,\n3,5,", "x,y\n1,5\n2,5\n3,5\n4,5\n5,5\n6,5",
     "x,y\n1,1\n1,2\n1,3",
     "x,y\n" + "\n".join(f"{k}e140,{k * k}e-140" for k in range(1, 9)), "g,y\na,1\nb,2", "5\n6\n8"],
)  # fmt: skip
def test_an_odd_table_gets_suggestions_or_a_reason(client, table):
    answer = client.post("/api/suggest", json={"table": table})
    assert answer.status_code in (200, 422)
    assert answer.json.get("suggestions") or answer.json["errors"]


def test_a_paste_is_kept_when_the_server_refuses_it(client, monkeypatch):
    def overflow(_):
        raise OverflowError

    front = Visitor(client, "")
    monkeypatch.setattr("leastwise.web.pages.front.suggest", overflow)
    front.send(table=LINE)
    assert (front.status, front.fields()["table"]) == (422, LINE)
    assert "too large" in front.text("#suggested")
