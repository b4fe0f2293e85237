"""Hand the current request to its page or to the API, and turn any failure into a refusal."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from flask import Response, request
from werkzeug.exceptions import NotFound

from ..answers.openapi import calculator_list, openapi_document
from ..messages import InputError
from ..models.catalogue import CALCULATORS
from .api import fit_reply, json_reply, suggestions_reply
from .application import Refusal, is_for_api, log_fault, needs_form_back, plain_refusal
from .pages.calculator import calculator_page, refused_page
from .pages.finder import finder_page
from .pages.front import front_page, refused_front_page
from .pages.method import method_page
from .serving.settings import Settings
from .submission import Submission, read_submission

_OUT_OF_RANGE = (
    "These numbers are too large, too small or too far apart for this calculation. "
    "Enter them in units that bring them nearer to 1."
)

Views = dict[str, Callable[[Submission], Response]]
_PAGES: Views = dict.fromkeys(CALCULATORS, calculator_page) | {
    "": front_page,
    "calculators": finder_page,
    "method": lambda _: Response(method_page()),
}
_API: Views = dict.fromkeys(CALCULATORS, fit_reply) | {
    "": lambda _: json_reply(calculator_list()),
    "openapi.json": lambda _: json_reply(openapi_document()),
    "suggest": suggestions_reply,
}


@np.errstate(all="ignore")
def answer(name: str, settings: Settings) -> Response:
    """Return the response for the address that has this name after / or /api/."""
    views = _API if is_for_api(request.environ) else _PAGES
    if name not in views:
        raise NotFound
    try:
        return views[name](read_submission(name, settings))
    except InputError as error:
        return plain_refusal(error.message, 422)
    except MemoryError:
        raise  # A worker that has run out must be replaced.
    except (OverflowError, np.linalg.LinAlgError):
        return refuse(name, settings, Refusal(_OUT_OF_RANGE, 422))
    except Exception as error:
        return refuse(name, settings, log_fault(error))


def refuse(name: str, settings: Settings, refusal: Refusal) -> Response:
    """Return the refusal. A page that has a form keeps what was typed in it."""
    if needs_form_back(request.environ) and name in ("", *CALCULATORS):
        with suppress(InputError):  # The form itself cannot be read.
            page = refused_page if name else refused_front_page
            return Response(page(read_submission(name, settings), refusal.message), refusal.status)
    return plain_refusal(refusal.message, refusal.status)
