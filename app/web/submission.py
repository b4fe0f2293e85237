"""Read the current request: the fields of its form and address, its JSON, and its upload."""

import codecs
import io
from dataclasses import dataclass
from typing import Any, cast

import msgspec
import yarl
from flask import g, request
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import MultiPartParser

from ..analysis.inputs import FIELDS
from ..messages import InputError
from .application import IN_PLACE_KEY
from .serving.settings import Settings

MOST_FIELDS = 1000
"""The largest form has far fewer, and each field costs time before any can be refused."""
_TOO_MANY = f"This request has more than {MOST_FIELDS:,} fields. Send many columns as one table."

Fields = MultiDict[str, str]


@dataclass(frozen=True)
class Submission:
    """All that the pages and the API know of a request."""

    name: str
    """The address after / or /api/, such as a calculator's name."""
    settings: Settings
    fields: Fields
    """The form's fields, if one was sent, overridden by those of the address."""
    overrides: Fields
    """The address's own, by which a button changes what its form sends."""
    document: dict[str, Any]
    """The body, if it is JSON."""
    upload: bytes | None
    has_body: bool
    is_in_place: bool
    """Whether the page's script sent it, and so still has all that was typed."""
    is_narrow: bool


def read_submission(name: str, settings: Settings) -> Submission:
    """Return what the current request holds, or refuse a body that cannot be read."""
    if "body" not in g:  # A refusal needs it a second time.
        # Flask's own stream would copy a large body twice more.
        g.body = request.input_stream.read(request.content_length or 0)
    body: bytes = g.body
    text = body.removeprefix(codecs.BOM_UTF8)
    fields, document, upload = Fields(), {}, None
    if request.mimetype == "multipart/form-data":
        fields, upload = _multipart(body, request.mimetype_params.get("boundary", ""))
    elif text and (request.mimetype == "application/json" or text.startswith(b"{")):
        document = _json_object(text)
    else:
        fields = _urlencoded(text)
    overrides = _urlencoded(request.query_string)
    for field, values in overrides.lists():
        fields.setlist(field, values)
    is_in_place = IN_PLACE_KEY in request.environ
    is_narrow = "X-Leastwise-Narrow" in request.headers or "Mobi" in request.user_agent.string
    return Submission(
        name, settings, fields, overrides, document, upload, bool(body), is_in_place, is_narrow
    )


def fields_by_name(fields: Fields) -> dict[str, object]:
    """Return the fields as `decode` takes them: a list if one may be repeated, else its first."""
    return {
        name: values if name in FIELDS and FIELDS[name].is_repeated else values[0]
        for name, values in fields.lists()
        if values
    }


def _multipart(body: bytes, boundary: str) -> tuple[Fields, bytes | None]:
    # An upload stays in memory, since users' data are never written to disk.
    parser = MultiPartParser(lambda **_: io.BytesIO(), max_form_parts=MOST_FIELDS)  # type: ignore[arg-type]
    try:
        fields, files = parser.parse(io.BytesIO(body), boundary.encode(), len(body))
    except RequestEntityTooLarge:
        raise InputError("request", _TOO_MANY) from None
    except ValueError:
        raise InputError("request", "The form arrived incomplete. Send it again.") from None
    # Unlike read, getvalue hands over the buffer without a copy.
    return fields, cast(io.BytesIO, files["file"].stream).getvalue() if files.get("file") else None


def _urlencoded(encoded: bytes) -> Fields:
    try:
        # urllib takes a hundred times as long over a million escapes.
        pairs = yarl.query_to_pairs(encoded.decode(errors="replace"), max_fields=MOST_FIELDS)
    except ValueError:
        raise InputError("request", _TOO_MANY) from None
    return MultiDict(pairs)


def _json_object(body: bytes) -> dict[str, Any]:
    try:
        document = msgspec.json.decode(body)
    except (ValueError, RecursionError) as error:
        raise InputError("request", f"The body is not valid JSON: {error}.") from None
    if not isinstance(document, dict):
        raise InputError(
            "request", 'The body must be one object, such as {"x": [1, 2], "y": [3, 5]}.'
        )
    if len(document) > MOST_FIELDS:
        raise InputError("request", _TOO_MANY)
    return document
