"""From a job to its reply: a plain function, which the server or a worker process may run."""

import logging
import re
import traceback
import unicodedata

import numpy as np
import orjson

from ..messages import InputError, listing
from ..plotting.picture import WIDE, WRITERS
from ..reporting.json_answer import json_answer
from ..reporting.report import Report
from ..reporting.row_table import csv_export
from .form_view import FormView
from .pictures import has_surface, main_picture
from .rendering import render
from .result_view import ResultView
from .serving.job import Job, Reply
from .visit import Visit

_DOWNLOADS = {
    "svg": "image/svg+xml",
    "png": "image/png",
    "pdf": "application/pdf",
    "gif": "image/gif",
    "csv": "text/csv; charset=utf-8",
}
_OUT_OF_RANGE = (
    "These numbers are too large, too small or too far apart for this calculation. "
    "Enter them in units that bring them nearer to 1."
)


@np.errstate(all="ignore")
def answer(job: Job) -> Reply:
    try:
        return _answer(Visit(job))
    except InputError as error:
        return plain_refusal(error.message, 422, is_api=job.is_api)
    except MemoryError:
        raise  # A worker that has run out must be replaced.
    except (OverflowError, np.linalg.LinAlgError):
        return refusal(job, _OUT_OF_RANGE, 422)
    except Exception as error:
        return refusal(job, logged_fault(error), 500)


def logged_fault(error: Exception) -> str:
    """An exception's text may quote the user's data, so only its type and place are logged."""
    places = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("leastwise").error("%s at\n%s", type(error).__name__, places)
    return "Something went wrong in Leastwise itself. Your data are as you left them."


def refusal(job: Job, message: str, status: int) -> Reply:
    """For a cause that lies in no field. The page keeps what was typed."""
    if job.is_api or job.is_in_place:
        return plain_refusal(message, status, is_api=job.is_api)
    visit = Visit(job)
    visit.refuse(InputError("request", message))
    return _page(visit, None, status)


def plain_refusal(message: str, status: int, *, is_api: bool, root: str = "./") -> Reply:
    if is_api:
        return _errors({"request": [message]}, status)
    return Reply(render("error.html", message=message, status=status, root=root), status)


def _answer(visit: Visit) -> Reply:
    visit.calculate()
    if report := visit.report:
        try:
            if kind := visit.fields.get("download", "").strip().lower():
                return _download(visit, report, kind)
            if visit.job.is_api:
                with_rows = visit.fields.get("rows", "").lower() in ("on", "true", "1", "yes")
                return Reply(json_answer(report, with_rows=with_rows), 200, "application/json")
            return _page(visit, ResultView.of(visit, report), 200)
        except InputError as error:
            visit.refuse(error)
    if visit.job.is_api:
        return _errors(visit.errors, 422)
    return _page(visit, None, 422 if visit.errors else 200)


def _errors(errors: dict[str, list[str]], status: int) -> Reply:
    return Reply(orjson.dumps({"errors": errors}), status, "application/json")


def _page(visit: Visit, result: ResultView | None, status: int) -> Reply:
    return Reply(
        render("calculator.html", visit=visit, view=FormView(visit), result=result), status
    )


def _download(visit: Visit, report: Report, kind: str) -> Reply:
    if kind not in _DOWNLOADS:
        raise InputError("download", f"The downloads are {listing(list(_DOWNLOADS))}.")
    if kind == "gif" and not has_surface(report, visit.form):
        raise InputError("download", "Only a surface over two predictors can turn.")
    if kind == "csv":
        content = csv_export(report)
    else:
        content = WRITERS[kind](main_picture(visit.calculator, report, visit.form, WIDE))
    title = unicodedata.normalize("NFKD", visit.form.entry("title")).encode("ascii", "ignore")
    stem = "-".join(re.findall("[a-z0-9]+", title.decode().lower()))[:60] or report.calculator
    headers = {"Content-Disposition": f'attachment; filename="{stem}.{kind}"'}
    return Reply(content, 200, _DOWNLOADS[kind], headers)
