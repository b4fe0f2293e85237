"""JSON as the text that a person would put in the form."""

from dataclasses import replace

import orjson
from werkzeug.datastructures import MultiDict

from .submission import Fields, Submission


def with_json_as_fields(submission: Submission) -> Submission:
    if submission.document is None:
        return submission
    fields: Fields = MultiDict()
    for name, value in submission.document.items():
        is_repeated = name.endswith("_column") and isinstance(value, list)
        separator = ", " if name == "exclude" else "\n"
        for each in value if is_repeated else [value]:
            if each is not None:
                fields.add(name, _as_typed(each, separator))
    for name, values in submission.overrides.lists():
        fields.setlist(name, values)
    return replace(submission, fields=fields)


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
