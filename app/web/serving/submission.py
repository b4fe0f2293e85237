"""What a request holds: the fields of its form and address, its JSON, and its upload."""

import codecs
import io
from dataclasses import dataclass
from typing import Any, cast

import msgspec
import yarl
from werkzeug.datastructures import MultiDict
from werkzeug.exceptions import RequestEntityTooLarge
from werkzeug.formparser import MultiPartParser
from werkzeug.http import parse_options_header

from ...messages import InputError
from .job import Job

MOST_FIELDS = 1000
_TOO_MANY = f"This request has more than {MOST_FIELDS:,} fields. Send many columns as one table."

Fields = MultiDict[str, str]


@dataclass(frozen=True)
class Submission:
    fields: Fields
    """Those of the form, if one was sent, overridden by those of the address."""
    overrides: Fields
    """The address's own, by which a button changes what its form sends."""
    document: dict[str, Any] | None = None
    """The body, if it is JSON."""
    upload: bytes | None = None


def read_submission(job: Job) -> Submission:
    kind, options = parse_options_header(job.content_type)
    fields: Fields = MultiDict()
    document = upload = None
    body = job.body.removeprefix(codecs.BOM_UTF8)
    if kind == "multipart/form-data":
        fields, upload = _multipart(job.body, options.get("boundary", ""))
    elif body and (kind == "application/json" or body.startswith(b"{")):
        document = _json_object(body)
    else:
        fields = _urlencoded(body)
    overrides = _urlencoded(job.query)
    for name, values in overrides.lists():
        fields.setlist(name, values)
    return Submission(fields, overrides, document, upload)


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
