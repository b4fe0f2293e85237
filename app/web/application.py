"""The Flask application: it routes a request, turns it into a job, and sets the headers."""

import mimetypes
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge

from .serving.exchange import REFUSAL_KEY, Refusal
from .serving.job import Job
from .serving.settings import MEGABYTE, Settings

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_IN_PLACE = "HTTP_X_LEASTWISE_IN_PLACE"


def create_app(settings: Settings) -> Flask:
    """Return the application. It loads the libraries that calculate only when it needs them."""
    # Windows would take these from its registry, and browsers refuse a script of the wrong type.
    for extension, kind in _STATIC_TYPES.items():
        mimetypes.add_type(kind, extension)
    app = Flask(
        __name__,
        static_folder=str(files("leastwise.static")),
        template_folder=str(files("leastwise.templates")),
    )
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 365 * 86_400
    app.debug = False

    @app.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @app.route("/", methods=["GET", "POST"])
    @app.route("/<name>", methods=["GET", "POST"])
    @app.route("/api", methods=["GET", "POST"])
    @app.route("/api/", methods=["GET", "POST"])
    @app.route("/api/<name>", methods=["GET", "POST"])
    def calculate(name: str = "") -> Response:
        refused: Refusal | None = request.environ.get(REFUSAL_KEY)
        if refused and not refused.shows_form:
            return _plain_message(refused.message, refused.status)

        from .answering import answer, refusal

        job = _job(name, settings)
        reply = refusal(job, refused.message, refused.status) if refused else answer(job)
        return Response(reply.body, reply.status, reply.headers, content_type=reply.content_type)

    # Errors pass on to whatever runs the application: a worker that is out of memory must end.
    app.config["PROPAGATE_EXCEPTIONS"] = True
    app.register_error_handler(HTTPException, _http_error)
    app.after_request(_with_headers)
    return app


def needs_calculation(environ: Mapping[str, Any]) -> bool:
    """Return False for the requests that the server's own process can answer at once."""
    path: str = environ["PATH_INFO"]
    return path != "/healthz" and not path.startswith("/static/")


def refusal_shows_form(environ: Mapping[str, Any]) -> bool:
    """Return whether a refusal must bring back what was typed, since no script still has it."""
    return not _is_api(environ) and _IN_PLACE not in environ


def too_large(settings: Settings) -> str:
    return (
        f"This request is over the limit of {settings.max_request_mb} MB. "
        "Send fewer rows, or leave out the columns that you do not need."
    )


def _job(name: str, settings: Settings) -> Job:
    length = request.content_length or 0
    if length > settings.max_request_mb * MEGABYTE:
        raise RequestEntityTooLarge(too_large(settings))
    return Job(
        name,
        settings,
        request.query_string,
        # Flask's own stream would copy a large body twice more.
        request.input_stream.read(length),
        request.content_type or "",
        is_api=_is_api(request.environ),
        is_in_place=_IN_PLACE in request.environ,
        is_narrow="X-Leastwise-Narrow" in request.headers or "Mobi" in request.user_agent.string,
    )


def _is_api(environ: Mapping[str, Any]) -> bool:
    return f"{environ['PATH_INFO']}/".startswith("/api/")


def _http_error(error: HTTPException) -> Response:
    is_missing = isinstance(error, NotFound)
    message = "There is nothing at this address." if is_missing else error.description
    response = _plain_message(message or error.name, error.code or 500)
    response.headers.extend(each for each in error.get_headers() if each[0] != "Content-Type")
    return response


def _plain_message(message: str, status: int) -> Response:
    if _is_api(request.environ):
        response = jsonify(errors={"request": [message]})
    else:
        # Addresses in pages are relative, so that they hold under any path prefix.
        root = "../" * (request.path.count("/") - 1) or "./"
        response = Response(render_template("refusal.html", message=message, root=root))
    response.status_code = status
    return response


def _with_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    # Shared caches must not keep a user's data, but Back may still show the page.
    response.headers.setdefault("Cache-Control", "private, max-age=0")
    if response.status_code == 503:
        response.headers["Retry-After"] = "5"
    return response
