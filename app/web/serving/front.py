"""Receive a request, have the Flask application answer it in the right process, and send that."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote

from aiohttp import web

from ..application import create_app, needs_form_back, refusal_of_size
from .clients import Client, Clients
from .dispatch import Dispatcher
from .exchange import Chunks, HttpRequest, HttpResponse, RefusedError, respond
from .settings import Settings

# The body is given to the application whole, so these no longer describe it.
_SPENT_HEADERS = ("HTTP_TRANSFER_ENCODING", "HTTP_CONTENT_LENGTH")


class Front:
    """The handler of every request. With no dispatcher, it calculates in the server's threads."""

    def __init__(self, settings: Settings, clients: Clients, dispatcher: Dispatcher | None) -> None:
        self._settings, self._clients, self._dispatcher = settings, clients, dispatcher
        self._app = create_app(settings)

    async def handle(self, incoming: web.Request) -> web.StreamResponse:
        """Answer one request, and return the response once it has been sent."""
        with self._clients.serving(incoming.protocol) as client:
            return await _send(incoming, client, await self._response(incoming, client))

    async def _response(self, incoming: web.Request, client: Client) -> HttpResponse:
        request = HttpRequest(_environ(incoming, self._settings.path_prefix), [])
        path = request.environ["PATH_INFO"]
        if path == "/healthz" or path.startswith("/static/"):
            return respond(self._app, request)
        try:
            request = HttpRequest(request.environ, await self._receive(incoming, client))
            client.is_calculating, client.held_bytes = True, 0
            return await self._calculate(request, client)
        except RefusedError as error:
            return respond(self._app, request.refused(error.refusal))
        finally:
            client.is_calculating = False

    async def _receive(self, incoming: web.Request, client: Client) -> Chunks:
        body, size = [], 0
        async for chunk in incoming.content.iter_any():
            size += len(chunk)
            if refusal := refusal_of_size(max(size, incoming.content_length or 0), self._settings):
                raise RefusedError(refusal)
            self._clients.make_room(client, size)
            client.heard()
            body.append(chunk)
        return body

    async def _calculate(self, request: HttpRequest, client: Client) -> HttpResponse:
        if self._dispatcher is None:
            return await asyncio.to_thread(respond, self._app, request)
        make_room = partial(self._clients.make_room, client)
        try:
            return await self._dispatcher.answer(request, make_room)
        except RefusedError as error:
            if not needs_form_back(request.environ):
                raise
            refused = request.refused(error.refusal._replace(shows_form=True))
        return await self._dispatcher.answer(refused, make_room)


async def _send(incoming: web.Request, client: Client, reply: HttpResponse) -> web.StreamResponse:
    response = web.StreamResponse(status=reply.status, headers=reply.headers)
    response.headers["Server"] = "leastwise"
    client.heard()
    with suppress(ConnectionError):
        await response.prepare(incoming)
        for chunk in reply.body:
            await response.write(chunk)
            client.heard()
        await response.write_eof()
    return response


def _environ(incoming: web.Request, prefix: str) -> dict[str, Any]:
    """Return the WSGI environment of a request, whose text is its bytes read as Latin-1."""
    target = incoming.rel_url.raw_path_qs.encode(errors="surrogateescape").decode("latin-1")
    path, _, query = target.partition("?")
    path = unquote(path, "latin-1")
    root = prefix if f"{path}/".startswith(f"{prefix}/") else ""
    environ = {
        f"HTTP_{name.upper().replace('-', '_')}": value for name, value in incoming.headers.items()
    }
    for name in _SPENT_HEADERS:
        environ.pop(name, None)
    return environ | {
        "REQUEST_METHOD": incoming.method,
        "SCRIPT_NAME": root,
        "PATH_INFO": path.removeprefix(root),
        "QUERY_STRING": query,
        "CONTENT_TYPE": environ.pop("HTTP_CONTENT_TYPE", ""),
        "wsgi.url_scheme": "http",
    }
