"""A request and its reply as plain data, which can pass to a worker process and back."""

import io
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote_to_bytes

import orjson
from werkzeug.datastructures import MultiDict
from werkzeug.formparser import FormDataParser
from werkzeug.http import parse_options_header

from ...calculators.calculator import Calculator
from ...calculators.catalogue import CALCULATORS
from ...calculators.filling import Fields
from ...messages import InputError
from .settings import Settings

_MOST_FIELDS = 1000
_SEPARATORS = [(b"+", b" "), *((b"%%%02X" % code, bytes([code])) for code in b",;\t\r\n")]


@dataclass(frozen=True)
class Reply:
    body: bytes
    status: int = 200
    content_type: str = "text/html; charset=utf-8"
    headers: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Submission:
    fields: Fields
    upload: bytes | None = None


@dataclass(frozen=True)
class Job:
    name: str
    settings: Settings
    query: bytes = b""
    body: bytes = b""
    content_type: str = ""
    is_api: bool = False
    is_in_place: bool = False
    """Sent by the page's script, which still has all that was typed."""
    is_narrow: bool = False

    @property
    def calculator(self) -> Calculator:
        return CALCULATORS[self.name]

    @cached_property
    def overrides(self) -> Fields:
        """The address's fields, by which a button changes what its form sends."""
        return _urlencoded(self.query)

    @cached_property
    def submission(self) -> Submission:
        kind, options = parse_options_header(self.content_type)
        upload = None
        if kind == "multipart/form-data":
            parser = FormDataParser(lambda **_: io.BytesIO(), max_form_parts=_MOST_FIELDS)  # type: ignore[arg-type]
            _, fields, files = parser.parse(io.BytesIO(self.body), kind, len(self.body), options)
            upload = files["file"].read() if files.get("file") else None
        elif kind == "application/json" or self.body.startswith(b"{"):
            fields = _json_fields(self.body)
        else:
            fields = _urlencoded(self.body)
        for name, values in self.overrides.lists():
            fields.setlist(name, values)
        return Submission(fields, upload)


def _urlencoded(encoded: bytes) -> Fields:
    def decoded(part: bytes) -> str:
        # urllib takes a second over a million escapes, so the separators of lists go first.
        for escape, character in _SEPARATORS:
            part = part.replace(escape, character)
        return unquote_to_bytes(part).decode(errors="replace")

    pairs = (pair.partition(b"=") for pair in encoded.split(b"&", _MOST_FIELDS) if pair)
    return MultiDict([(decoded(name), decoded(value)) for name, _, value in pairs])


def _json_fields(body: bytes) -> Fields:
    try:
        document = orjson.loads(body)
    except orjson.JSONDecodeError as error:
        raise InputError("request", f"The body is not valid JSON: {error}.") from None
    if not isinstance(document, dict) or len(document) > _MOST_FIELDS:
        raise InputError(
            "request", 'The body must be one object, such as {"x": [1, 2], "y": [3, 5]}.'
        )
    fields: Fields = MultiDict()
    for name, value in document.items():
        is_repeated = name.endswith("_column") and isinstance(value, list)
        separator = ", " if name == "exclude" else "\n"
        for each in value if is_repeated else [value]:
            if each is not None:
                fields.add(name, _as_typed(each, separator))
    return fields


def _as_typed(value: object, separator: str) -> str:
    """The text that a person would put in the field: arrays one entry a line, rows with tabs."""
    match value:
        case str():
            return value
        case bool():
            return "on" if value else "off"
        case dict() if separator != "\t":
            return ", ".join(f"{name}={_as_typed(each, chr(9))}" for name, each in value.items())
        case list() if separator != "\t" or not any(isinstance(each, list) for each in value):
            plain = orjson.dumps(value)[1:-1]
            if not any(mark in plain for mark in (b'"', b"[", b"{")):
                return plain.decode().replace(",", separator)
            return separator.join(_as_typed(each, "\t") for each in value)
    return orjson.dumps(value).decode()
