import html
import re
from copy import copy

import pytest

from leastwise.models.catalogue import CALCULATORS
from leastwise.web.application import create_app
from leastwise.web.serving.settings import Settings, parse_settings
from tests.pages import Visitor, element, labels_in, plot_of, share_link

EIGHT = {"x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}
HOSTILE = "=$a$ </textarea><b>&\"'\x07 $"


@pytest.mark.parametrize("name", CALCULATORS)
def test_every_calculator_has_a_form_an_example_and_a_link(client, name):
    empty = client.get(f"/{name}")
    assert (empty.status_code, 'id="equation"' in empty.text) == (200, False)

    page = client.get(f"/{name}?example=1").text
    assert len(page.encode()) < 100_000
    assert labels_in(plot_of(page))
    assert not re.search(r"\b(nan|inf|None)\b", element(page, "result").split("Parameters")[0])
    assert not re.search(r'(src|href)="(https?:)?//', page)
    assert element(client.get(share_link(page)).text, "summary") == element(page, "summary")
    assert html.unescape(empty.text).count(CALCULATORS[name].purpose) == 1


def test_bad_input_keeps_the_form_and_links_to_the_field(client):
    response = client.post(
        "/linear", data={"x": "\r\n2\r\n3", "y": "5\r\n1o.5\r\n7", "title": "Run 7"}
    )
    assert response.status_code == 422
    assert "1o.5" in element(response.text, "y-error")
    assert ">\r\n\r\n2\r\n3</textarea>" in response.text
    assert 'value="Run 7"' in response.text
    assert '<a href="#y">' in response.text


@pytest.mark.parametrize(
    ("name", "field", "value"),
    [
        ("robust", "weights", "1/x"),
        ("linear", "x_error", "0.1"),
        ("linear", "degree", "3"),
        ("linear", "x2", "1,2"),
        ("linear", "fix_gamma", "1"),
        ("linear", "method", "huber"),
        ("linear", "confidence", "0.95"),
        ("linear", "download", "gif"),
        ("polynomial", "fix_beta7", "0"),
        ("compare", "predict_x", "3"),
        ("orthogonal", "fix_alpha", "0"),
        ("x-on-y", "y_error", "1"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused(api, name, field, value):
    assert [*api(name, 422, **EIGHT, **{field: value})["errors"]] == [field]


def test_users_text_stays_text(client):
    fields = EIGHT | dict.fromkeys(("title", "x_label", "y_label"), HOSTILE)
    page = client.post("/linear", data=fields | {"table": HOSTILE + "&lt;", "source": "lists"}).text
    assert "<b>" not in page
    assert element(page, "table") == HOSTILE + "&lt;"
    assert labels_in(plot_of(page)).count(HOSTILE.replace("\x07", "")) == 3
    download = client.post("/linear", data=fields | {"download": "pdf"})
    assert download.headers["Content-Disposition"] == 'attachment; filename="a-textarea-b.pdf"'


def test_a_ranked_model_opens_with_the_same_numbers(client, api):
    ranked = Visitor(client, "compare").send(**EIGHT)
    addresses = [each["formaction"] for each in ranked.page.select("#result [formaction*=move]")]
    ranking = api("compare", **EIGHT)["ranking"]
    assert len(addresses) > 5
    for address, entry in zip(addresses, ranking, strict=True):
        link = copy(ranked).send(address).page.select_one("#share")["href"]
        assert client.get(f"/api/{link}").json["equation"] == entry["equation"]


def test_a_recalculation_in_place_sends_neither_the_form_nor_the_data(client):
    fields = Visitor(client, "linear").send(**EIGHT).fields()
    fields["toggle_row"] = "2"
    reply = client.post("/linear", data=fields, headers={"X-Leastwise-In-Place": "on"}).text
    assert '"exclude": ["2"]' in reply
    assert 'id="equation"' in reply
    assert not re.search("<form|<nav|<textarea", reply)


def test_a_formula_fault_is_pointed_at(client):
    page = client.post("/formula", data=EIGHT | {"formula": "a*(x+b"}).text
    assert "a*<mark>(</mark>x+b" in page


def test_headers_and_limits():
    client = create_app(Settings(max_request_mb=1)).test_client()
    for path in ("/linear", "/api/linear"):
        response = client.post(path, data={"x": "1," * 600_000})
        assert (response.status_code, "limit of 1 MB" in response.text) == (413, True)
    for path in ("/", "/method", "/healthz", "/static/page.css", "/no/such/page"):
        headers = client.get(path).headers
        assert "script-src 'self';" in headers["Content-Security-Policy"]
        assert (headers["X-Content-Type-Options"], "Set-Cookie" in headers) == ("nosniff", False)


def test_flags_win_over_the_environment(monkeypatch):
    monkeypatch.setenv("LEASTWISE_MAX_ROWS", "50")
    monkeypatch.setenv("LEASTWISE_PORT", "81")
    assert parse_settings(["--port", "82"]) == Settings(port=82, max_rows=50)
