import html
import io
import re

import pytest

from leastwise.models.catalogue import CALCULATORS
from leastwise.web.application import create_app
from leastwise.web.serving.settings import Settings, parse_settings
from tests.pages import element, labels_in, plot_of, share_link, text_of

EIGHT = {"x": "1,3,4,6,8,9,11,14", "y": "1,2,4,4,5,7,8,9"}
HOSTILE = "=$a$ </textarea><b>&\"'\x07 $"


@pytest.mark.parametrize("name", CALCULATORS)
def test_every_calculator_has_a_form_an_example_and_a_link(client, name):
    assert f'href="{name}"' in client.get("/").text
    empty = client.get(f"/{name}")
    assert (empty.status_code, 'id="equation"' in empty.text) == (200, False)

    page = client.get(f"/{name}?example=1").text
    assert len(page.encode()) < 100_000
    assert "Residual" in labels_in(plot_of(page))
    assert not re.search(r"\b(nan|inf|None)\b", element(page, "result").split("Parameters")[0])
    assert not re.search(r'(src|href)="(https?:)?//', page)
    assert element(client.get(share_link(page)).text, "result") == element(page, "result")


def test_the_working_has_the_users_own_numbers(client):
    working = element(client.post("/linear", data=EIGHT).text, "working")
    for step in ("Σ5640524364256", "8α+56β=40", "56α+524β=364", "α=611", "β=711", "=0.977008"):
        assert step in working


@pytest.mark.parametrize(
    ("name", "fields", "step"),
    [
        ("linear", {"fix_alpha": "1"}, "56·1+524β=364"),
        ("linear", {"fix_alpha": "0", "method": "balanced"}, "β=57"),
        ("x-on-y", {}, "40α+256β=364"),
        ("polynomial", {}, "56α+524β1+5624β2=364"),
        ("power", {}, "X = ln x"),
    ],
)
def test_the_working_of_other_models(client, name, fields, step):
    assert step in element(client.post(f"/{name}", data=EIGHT | fields).text, "working")


def test_bad_input_keeps_the_form_and_links_to_the_field(client):
    response = client.post(
        "/linear", data={"x": "\r\n2\r\n3", "y": "5\r\n1o.5\r\n7", "title": "Run 7"}
    )
    assert response.status_code == 422
    assert "1o.5" in element(response.text, "y-error")
    assert ">\n\r\n2\r\n3</textarea>" in response.text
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


def test_an_upload_comes_back_as_text_with_its_headings(client):
    content = b"dose,a,b\n1,2,9\n2,4,7\n3,6,5\n"
    page = client.post("/linear", data={"file": (io.BytesIO(content), "run.csv")}).text
    assert element(page, "table") == text_of(content.decode())
    assert element(page, "y_column") == "Automatic doseab"
    again = {"table": content.decode(), "y_column": "b", "columns_shown": "on"}
    assert element(client.post("/linear", data=again).text, "equation") == "y = 11 - 2x"
    other = again | {"table": "t,v\n1,3\n2,6"}
    assert element(client.post("/linear", data=other).text, "equation") == "y = 3x"


def test_large_data_offer_the_csv_in_place_of_a_link_and_ask_for_the_file_again(client):
    content = "".join(f"{i},{i % 7}\n" for i in range(150_000)).encode()
    page = client.post("/linear", data={"file": (io.BytesIO(content), "big.csv")}).text
    assert len(page) < 150_000
    assert "too long for a share link" in page
    again = client.post("/linear", data=EIGHT | {"source": "table", "columns_shown": "on"})
    assert "Choose the file again" in element(again.text, "file-error")


@pytest.mark.parametrize(
    ("before", "row", "after"), [("", "3", "3"), ("2, 4", "3", "2-4"), ("2-4", "3", "2, 4")]
)
def test_a_row_is_excluded_and_restored(client, before, row, after):
    page = client.post("/linear", data=EIGHT | {"exclude": before, "toggle_row": row}).text
    assert re.search(r'id="exclude".*?value="(.*?)"', page, re.S)[1] == after
    assert "Excluded" in labels_in(plot_of(page))


def test_moving_keeps_the_data_and_says_what_stays_behind(client):
    fields = EIGHT | {"weights": "1/x", "method": "balanced", "fix_alpha": "0"}
    page = client.post("/robust?action=move", data=fields).text
    assert "8 of 8 rows used" in page
    assert "last calculator: fix_alpha and weights." in page
    assert element(client.post("/multiple?action=move", data=fields).text, "x1") == EIGHT["x"]


def test_a_ranked_model_opens_with_the_same_numbers(client, api):
    page = client.post("/compare", data=EIGHT).text
    addresses = re.findall(r'formaction="([^"]*)" aria-label="Open', page)
    ranking = api("compare", **EIGHT)["ranking"]
    assert len(addresses) > 5
    for address, entry in zip(addresses, ranking, strict=True):
        opened = client.post(f"/{html.unescape(address)}", data=EIGHT).text
        assert element(opened, "equation") == entry["equation"]


def test_lists_are_added_without_a_script(client):
    page = client.post("/multiple?action=add_list", data={"x1": "1,2", "x2": "", "x3": "5"}).text
    assert [element(page, f"x{i}") for i in range(1, 5)] == ["1,2", "", "5", ""]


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
