"""The Flask application. Importing it loads none of the libraries that calculate."""

import logging
import mimetypes
import traceback
from collections.abc import Mapping
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec
from flask import Flask, Response, render_template, request
from werkzeug.exceptions import HTTPException, NotFound

from .serving.settings import MEGABYTE, Settings

IN_PLACE_KEY = "HTTP_X_LEASTWISE_IN_PLACE"
"""A request's environment has this if the page's script sent it."""
REFUSAL_KEY = "leastwise.refusal"
"""Where a request's environment holds the `Refusal` that is to be its answer."""

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class Refusal(NamedTuple):
    """Why a request is not calculated, where the cause lies in none of its fields."""

    message: str
    status: int
    shows_form: bool = False
    """Whether the message stands above all that was typed. It takes a worker to draw that."""


def create_app(settings: Settings) -> Flask:
    """Return the application, which serves static files itself and has `answer` do the rest."""
    # Windows would take these from its registry, and browsers refuse a script of the wrong type.
    for extension, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, extension)
    app = Flask(
        __name__,
        static_folder=str(files("leastwise.static")),
        template_folder=str(files("leastwise.templates")),
    )
    app.debug = False
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 365 * 86_400
    # Errors pass on to whatever runs the application: a worker that is out of memory must end.
    app.config["PROPAGATE_EXCEPTIONS"] = True
    app.register_error_handler(HTTPException, _http_error)
    app.after_request(_with_headers)

    @app.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @app.route("/", methods=["GET", "POST"])
    @app.route("/<name>", methods=["GET", "POST"])
    @app.route("/api", methods=["GET", "POST"])
    @app.route("/api/", methods=["GET", "POST"])
    @app.route("/api/<name>", methods=["GET", "POST"])
    def calculate(name: str = "") -> Response:
        refusal: Refusal | None = request.environ.get(REFUSAL_KEY)
        refusal = refusal or refusal_of_size(request.content_length or 0, settings)
        if refusal and not refusal.shows_form:
            return plain_refusal(refusal.message, refusal.status)

        from .answering import answer, refuse

        return refuse(name, settings, refusal) if refusal else answer(name, settings)

    return app


def is_for_api(environ: Mapping[str, Any]) -> bool:
    """Return whether a request's address is /api, or lies under it."""
    return f"{environ['PATH_INFO']}/".startswith("/api/")


def needs_form_back(environ: Mapping[str, Any]) -> bool:
    """Return whether a refusal must bring back what was typed, since no script still has it."""
    return not is_for_api(environ) and IN_PLACE_KEY not in environ


def refusal_of_size(size: int, settings: Settings) -> Refusal | None:
    """Return the refusal of a body of so many bytes, or None if it is within the limit."""
    if size <= settings.max_request_mb * MEGABYTE:
        return None
    advice = "Send fewer rows, or leave out the columns that you do not need."
    return Refusal(f"This request is over the limit of {settings.max_request_mb} MB. {advice}", 413)


def log_fault(error: BaseException) -> Refusal:
    """Log a fault of Leastwise's own, and return what the user is told of it.

    An exception's text may quote the user's data, so only its type and place are logged.
    """
    places = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("leastwise").error("%s at\n%s", type(error).__name__, places)
    return Refusal("Something went wrong in Leastwise itself. Your data are as you left them.", 500)


def plain_refusal(message: str, status: int) -> Response:
    """Return the message alone, as JSON or as a page."""
    if is_for_api(request.environ):
        body = msgspec.json.encode({"errors": {"request": [message]}})
        return Response(body, status, mimetype="application/json")
    # Addresses in pages are relative, so that they hold under any path prefix.
    root = "../" * (request.path.count("/") - 1) or "./"
    return Response(render_template("refusal.html", message=message, root=root), status)


def _http_error(error: HTTPException) -> Response:
    is_missing = isinstance(error, NotFound)
    message = "There is nothing at this address." if is_missing else error.description
    response = plain_refusal(message or error.name, error.code or 500)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response


def _with_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    # Shared caches must not keep a user's data, but Back may still show the page.
    response.headers.setdefault("Cache-Control", "private, max-age=0")
    if response.status_code == 503:
        response.headers["Retry-After"] = "5"
    return response
