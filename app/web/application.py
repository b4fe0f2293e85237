"""The Flask application: addresses, headers and errors."""

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from ..calculators.catalogue import CALCULATORS
from ..messages import InputError
from .answering import answer, logged_fault, plain_refusal
from .method_page import method_page
from .rendering import STATIC_FOLDER, render
from .serving.effort import is_heavy
from .serving.job import Job, Reply
from .serving.settings import MEGABYTE, Settings
from .serving.workers import Workers

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self' data:; style-src 'self'; "
    "script-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


def create_app(settings: Settings, workers: Workers | None = None) -> Flask:
    """Without workers, heavy requests run in the server's own threads."""
    app = Flask(__name__, static_folder=STATIC_FOLDER)
    app.config["SEND_FILE_MAX_AGE_DEFAULT"] = 365 * 86_400
    app.debug = False

    @app.get("/")
    def index() -> bytes:
        return render("index.html")

    @app.get("/method")
    def method() -> bytes:
        return method_page()

    @app.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @app.route("/<name>", methods=["GET", "POST"])
    @app.route("/api/<name>", methods=["GET", "POST"])
    def calculate(name: str) -> Response:
        if name not in CALCULATORS:
            abort(404)
        job = _job(name, settings)
        if workers and is_heavy(job):
            has_left = request.environ.get("waitress.client_disconnected", lambda: False)
            return _response(workers.run(job, has_left))
        return _response(answer(job))

    _explain_errors(app, settings)
    app.after_request(_with_headers)
    return app


def _explain_errors(app: Flask, settings: Settings) -> None:
    @app.errorhandler(InputError)
    def unreadable_request(error: InputError) -> Response:
        return _refusal(error.message, 422)

    @app.errorhandler(HTTPException)
    def refused_request(error: HTTPException) -> Response:
        messages = {
            404: "There is nothing at this address.",
            413: f"This request is over the limit of {settings.max_request_mb} MB. "
            "Send fewer rows, or leave out the columns that you do not need.",
        }
        status = error.code or 500
        return _refusal(messages.get(status, error.description or error.name), status)

    @app.errorhandler(Exception)
    def fault(error: Exception) -> Response:
        return _refusal(logged_fault(error), 500)


def _with_headers(response: Response) -> Response:
    response.headers.extend(_HEADERS)
    return response


def _job(name: str, settings: Settings) -> Job:
    length = request.content_length or 0
    if length > settings.max_request_mb * MEGABYTE:
        abort(413)
    return Job(
        name,
        settings,
        request.query_string,
        # Flask's own stream would copy a large body twice more.
        request.input_stream.read(length),
        request.content_type or "",
        is_api=request.path.startswith("/api/"),
        is_in_place="X-Leastwise-In-Place" in request.headers,
        is_narrow="X-Leastwise-Narrow" in request.headers or "Mobi" in request.user_agent.string,
    )


def _refusal(message: str, status: int) -> Response:
    # Addresses in pages are relative, so that they hold under any path prefix.
    root = "../" * (request.path.count("/") - 1) or "./"
    is_api = request.path.startswith("/api/")
    return _response(plain_refusal(message, status, is_api=is_api, root=root))


def _response(reply: Reply) -> Response:
    # Shared caches must not keep a user's data, but Back may still show the page.
    headers = {"Cache-Control": "private, max-age=0", **reply.headers}
    return Response(reply.body, reply.status, headers, content_type=reply.content_type)
