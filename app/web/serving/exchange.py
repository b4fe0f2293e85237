"""An HTTP request and its response as plain data, and how they pass to and from a worker."""

import io
import pickle
import struct
from typing import Any, NamedTuple
from wsgiref.types import WSGIApplication

from werkzeug.test import run_wsgi_app

from ..application import REFUSAL_KEY, Refusal

PREFIX = struct.Struct("!QQ")
"""It begins each message, with the sizes of the pickled head and of the body that follow."""

Chunks = list[bytes]
"""A body stays in the pieces in which it arrived, since joining a large one is slow."""


class RefusedError(Exception):
    """The server will not have this request calculated."""

    def __init__(self, refusal: Refusal) -> None:
        self.refusal = refusal


class HttpRequest(NamedTuple):
    """A request as it passes from the server to a worker."""

    environ: dict[str, Any]
    """The WSGI environment, without its input stream."""
    body: Chunks

    @property
    def size(self) -> int:
        return len(self.environ["QUERY_STRING"]) + sum(map(len, self.body))

    def refused(self, refusal: Refusal) -> "HttpRequest":
        """Return the request that asks the application to word this refusal."""
        body = self.body if refusal.shows_form else []
        return HttpRequest({**self.environ, REFUSAL_KEY: refusal}, body)


class HttpResponse(NamedTuple):
    """A response as it passes from a worker to the server."""

    status: int
    headers: list[tuple[str, str]]
    body: Chunks


def respond(app: WSGIApplication, request: HttpRequest) -> HttpResponse:
    """Return the response that a WSGI application gives to the request."""
    body = b"".join(request.body)
    environ = {**request.environ, "wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    chunks, status, headers = run_wsgi_app(app, environ, buffered=True)
    return HttpResponse(int(status[:3]), list(headers), list(chunks))


def framed(head: object, body: Chunks) -> Chunks:
    """Return one message between the server and a worker, as the pieces to send in order."""
    pickled = pickle.dumps(head)
    return [PREFIX.pack(len(pickled), sum(map(len, body))) + pickled, *body]
