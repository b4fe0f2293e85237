"""Flags, bodies and forms, without processes."""

import random
from urllib.parse import parse_qsl

import pytest

from leastwise.web.serving.settings import Settings, parse_settings
from leastwise.web.submission import read_submission


@pytest.mark.parametrize(
    "flag",
    ["--port 65536", "--port x", "--max-rows 0", "--time-limit 0", "--url-prefix a?b", "--other 1"],
)
def test_a_bad_flag_is_refused_in_one_line(flag, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse_settings(flag.split())
    (line,) = capsys.readouterr().err.splitlines()
    assert flag.split()[0] in line


def test_a_port_in_the_host_is_pointed_to_its_own_flag(capsys):
    with pytest.raises(SystemExit):
        parse_settings(["--host", "127.0.0.1:8000"])
    assert "--port" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["multipart/form-data", "application/x-www-form-urlencoded"])
@pytest.mark.parametrize("path", ["/linear", "/api/linear"])
def test_too_many_fields_are_called_that(client, path, kind):
    response = client.post(path, data={f"f{i}": "1" for i in range(1001)}, content_type=kind)
    assert (response.status_code, "1,000 fields" in response.text) == (422, True)


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("multipart/form-data", b"x=1"),
        ("multipart/form-data; boundary=b", b"--b\r\nContent-Disposition: form-data; name=x\r\n"),
        ("application/json", b"[1]"),
        ("application/json", b'{"x": "\xff"}'),
        ("application/json", b'{"x":' + b"[" * 100_000),
    ],
    ids=["no boundary", "cut short", "no object", "not UTF-8", "too deep"],
)
def test_a_broken_body_is_refused(client, kind, body):
    response = client.post("/api/linear", data=body, content_type=kind)
    assert (response.status_code, list(response.json["errors"])) == (422, ["request"])


def test_forms_are_decoded_as_the_standard_library_does(client):
    choose = random.Random(0).choices
    pieces = ["a", "1", "=", "&", "+", "%", "%2C", "%2b", "%26", "%C3%A9", "%E9", "%zz", "é", ";"]
    for _ in range(300):
        text = "".join(choose(pieces, k=8))
        with client.application.test_request_context(data=text.encode()):
            fields = read_submission("linear", Settings()).fields
        assert sorted(fields.items(multi=True)) == sorted(parse_qsl(text, keep_blank_values=True))


@pytest.mark.parametrize("kind", ["application/json", "text/plain"])
def test_json_may_begin_with_a_byte_order_mark(client, kind):
    body = '{"x": [1, 2, 3], "y": [2, 4, 6]}'.encode("utf-8-sig")
    response = client.post("/api/linear", data=body, content_type=kind)
    assert response.json["parameters"]["beta"]["value"] == 2
