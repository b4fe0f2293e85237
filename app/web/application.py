"""The Flask application: a thin front that turns requests into jobs, and calculates nothing."""

import io
import mimetypes
from collections.abc import Callable
from importlib.resources import files

from flask import Flask, Response, jsonify, render_template, request
from werkzeug.exceptions import HTTPException, NotFound, RequestEntityTooLarge
from werkzeug.wsgi import wrap_file

from .serving.dispatch import Dispatcher, own_headers, unavailable
from .serving.faults import logged_fault
from .serving.job import Job, Reply
from .serving.settings import MEGABYTE, Settings

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def create_app(settings: Settings, dispatcher: Dispatcher | None = None) -> Flask:
    """Without a dispatcher, jobs run in the server's own threads, unbounded."""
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
    answer = dispatcher.answer if dispatcher else _answerer_in_process()

    @app.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @app.route("/", methods=["GET", "POST"])
    @app.route("/<name>", methods=["GET", "POST"])
    @app.route("/api", methods=["GET", "POST"])
    @app.route("/api/", methods=["GET", "POST"])
    @app.route("/api/<name>", methods=["GET", "POST"])
    def pass_on(name: str = "") -> Response:
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        reply = answer(_job(name, settings), has_left)
        # As a file, a long page is sent from where it lies, and not copied first.
        body = wrap_file(request.environ, io.BytesIO(reply.body))
        headers = {**reply.headers, "Content-Length": str(len(reply.body))}
        return Response(
            body, reply.status, headers, content_type=reply.content_type, direct_passthrough=True
        )

    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(Exception, lambda error: _plain_message(logged_fault(error), 500))
    app.after_request(_with_headers)
    return app


def _answerer_in_process() -> Callable[[Job, Callable[[], bool]], Reply]:
    from .answering import answer

    return lambda job, _has_left: answer(job)


def _job(name: str, settings: Settings) -> Job:
    length = request.content_length or 0
    if length > settings.max_request_mb * MEGABYTE:
        raise RequestEntityTooLarge(
            f"This request is over the limit of {settings.max_request_mb} MB. "
            "Send fewer rows, or leave out the columns that you do not need."
        )
    # Flask's own stream would copy a large body twice more.
    body = request.input_stream.read(length)
    if len(body) < length:
        raise unavailable("The server has no room for this request now. Please try again soon.")
    return Job(
        name,
        settings,
        request.query_string,
        body,
        request.content_type or "",
        is_api=_is_api(),
        is_in_place="X-Leastwise-In-Place" in request.headers,
        is_narrow="X-Leastwise-Narrow" in request.headers or "Mobi" in request.user_agent.string,
    )


def _is_api() -> bool:
    return f"{request.path}/".startswith("/api/")


def _refusal(error: HTTPException) -> Response:
    is_missing = isinstance(error, NotFound)
    message = "There is nothing at this address." if is_missing else error.description
    response = _plain_message(message or error.name, error.code or 500)
    response.headers.update(own_headers(error))
    return response


def _plain_message(message: str, status: int) -> Response:
    if _is_api():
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
    return response
