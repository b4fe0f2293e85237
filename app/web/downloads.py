"""A result as a file."""

import re
import unicodedata

from flask import Response

from ..analysis.run import Result
from ..files import file_of
from ..reporting.choices import opened_group

_TYPES = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "gif": "image/gif",
    "csv": "text/csv; charset=utf-8",
    "py": "text/x-python; charset=utf-8",
    "r": "text/plain; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def download(result: Result) -> Response:
    """Return the file that the request's `download` asks for."""
    request = result.data.request
    group = opened_group(result)
    kind, part = request.download, group.name if group else ""
    content = file_of(result, kind, request.figure)
    if kind == "groups":
        kind, part = "csv", kind
    words = _words(request.title) or [request.calculator]
    stem = "-".join([*words, *_words(part), *_words(request.figure)])
    name = f"{stem}.{'R' if kind == 'r' else kind}"
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(content, headers=headers, content_type=_TYPES[kind])


def _words(text: str) -> list[str]:
    """Return the words of a text that any system takes in a file's name."""
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return re.findall("[a-z0-9]+", plain[:60].lower())
