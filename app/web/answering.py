"""From a job to its reply: a plain function, which the server or a worker process may run."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from ..answers.openapi import calculator_list, openapi_document
from ..answers.types import Refusal
from ..messages import InputError
from ..models.catalogue import CALCULATORS
from .api import api_reply, json_reply, suggestions_reply
from .method_page import method_page
from .pages.calculator import calculator_page, refused_page
from .pages.finder import finder_page
from .pages.front import front_page, refused_front_page
from .rendering import render
from .serving.faults import logged_fault
from .serving.job import Job, Reply

_OUT_OF_RANGE = (
    "These numbers are too large, too small or too far apart for this calculation. "
    "Enter them in units that bring them nearer to 1."
)
_API_DOCUMENTS = {"": calculator_list, "openapi.json": openapi_document}
_OTHER_PAGES: dict[str, Callable[[Job], Reply]] = {
    "": front_page,
    "calculators": finder_page,
    "method": lambda _: Reply(method_page()),
}


@np.errstate(all="ignore")
def answer(job: Job) -> Reply:
    try:
        return _routed(job)
    except InputError as error:
        return plain_refusal(error.message, 422, is_api=job.is_api)
    except MemoryError:
        raise  # A worker that has run out must be replaced.
    except (OverflowError, np.linalg.LinAlgError):
        return refusal(job, _OUT_OF_RANGE, 422)
    except Exception as error:
        return refusal(job, logged_fault(error), 500)


def _routed(job: Job) -> Reply:
    if calculator := CALCULATORS.get(job.name):
        return api_reply(job, calculator) if job.is_api else calculator_page(job, calculator)
    if job.is_api and job.name == "suggest":
        return suggestions_reply(job)
    if job.is_api and job.name in _API_DOCUMENTS:
        return json_reply(_API_DOCUMENTS[job.name]())
    if not job.is_api and job.name in _OTHER_PAGES:
        return _OTHER_PAGES[job.name](job)
    return plain_refusal("There is nothing at this address.", 404, is_api=job.is_api)


def refusal(job: Job, message: str, status: int) -> Reply:
    """Return a refusal whose cause lies in no field. A page keeps what was typed."""
    if not (job.is_api or job.is_in_place):
        with suppress(InputError):  # The form itself cannot be read.
            if job.name in CALCULATORS:
                return refused_page(job, CALCULATORS[job.name], message, status)
            if not job.name:
                return refused_front_page(job, message, status)
    return plain_refusal(message, status, is_api=job.is_api)


def plain_refusal(message: str, status: int, *, is_api: bool) -> Reply:
    if is_api:
        return json_reply(Refusal(errors={"request": [message]}), status)
    return Reply(render("refusal.html", message=message), status)
