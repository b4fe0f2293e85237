"""An HTTP request and its response as plain data, and how they pass to and from a worker."""

import io
import pickle
import struct
from dataclasses import dataclass
from typing import Any
from wsgiref.types import WSGIApplication

from werkzeug.test import run_wsgi_app

REFUSAL_KEY = "leastwise.refusal"
"""Where a request's environment holds the `Refusal` that is to be its answer."""
PREFIX = struct.Struct("!QQ")
"""It begins each message, with the sizes of the pickled head and of the body that follow."""

Chunks = list[bytes]
"""A body stays in the pieces in which it arrived, since joining a large one is slow."""


@dataclass(frozen=True)
class Refusal:
    """Why the server will not calculate a request."""

    message: str
    status: int
    shows_form: bool = False
    """Whether the message stands above all that was typed. It takes a worker to draw that."""


class RefusedError(Exception):
    def __init__(self, message: str, status: int) -> None:
        self.refusal = Refusal(message, status)


@dataclass(frozen=True)
class HttpRequest:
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


@dataclass(frozen=True)
class HttpResponse:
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
