"""A calculator's page: the form's fields are edited, decoded and analysed, and then shown."""

from dataclasses import replace

from ...analysis.decoding import is_field
from ...analysis.fields import fields_of
from ...messages import InputError
from ...models.declaration import Calculator
from ..downloads import download
from ..forms.draft import Draft, draft_of, request_fields
from ..forms.lists import is_filled
from ..rendering import render
from ..result_view import ResultView
from ..serving.job import Job, Reply
from ..serving.submission import read_submission
from .form_view import form_view
from .frame import frame_of
from .outcome import Outcome, calculate, open_alone
from .remembering import update_fields
from .share import share_link


def calculator_page(job: Job, calculator: Calculator) -> Reply:
    limits = job.settings.limits
    draft = draft_of(calculator, read_submission(job), limits)
    step = calculate if _asks_for_result(job, calculator, draft) else open_alone
    outcome = step(calculator, draft, limits)
    result, view = outcome.result, None
    try:
        if result and result.data.request.download:
            return download(result)
        update_fields(draft, outcome)
        if result:
            link = share_link(calculator, request_fields(calculator, draft)[0], outcome.table)
            view = ResultView(result, is_narrow=job.is_narrow, share_link=link, table=outcome.table)
        return _page(job, calculator, draft, outcome, view)
    except InputError as error:  # A figure or a file that cannot be made
        update_fields(draft, outcome)
        return _page(job, calculator, draft, replace(outcome, error=error), None)


def refused_page(job: Job, calculator: Calculator, message: str, status: int) -> Reply:
    """Keeps what was typed, and reads none of it, since that may be what failed."""
    draft = draft_of(calculator, read_submission(job), job.settings.limits)
    if draft.reads_file:
        draft.fields["table"] = ""  # Or the text of an earlier table would be taken for the file.
    outcome = Outcome(error=InputError("request", message))
    return replace(
        _page(job, calculator, replace(draft, reads_file=False), outcome, None), status=status
    )


def _asks_for_result(job: Job, calculator: Calculator, draft: Draft) -> bool:
    fields = draft.fields
    action = fields.get("action")
    if action in ("refill", "add_list"):
        return False
    if action == "move" or "preset" in fields:
        has_model = "formula" not in fields_of(calculator.name) or is_filled(fields, "formula")
        return has_model and draft.has_data
    return bool(job.body) or draft.has_data or any(map(is_field, draft.sent))


def _page(
    job: Job, calculator: Calculator, draft: Draft, outcome: Outcome, view: ResultView | None
) -> Reply:
    template = "in_place.html" if job.is_in_place else "calculator.html"
    form = form_view(job, calculator, draft, outcome)
    body = render(template, frame=frame_of(calculator.name), form=form, view=view)
    # Back would show a kept page with whatever was typed later, beside this result.
    headers = {"Cache-Control": "private, no-store"} if view and not job.body else {}
    return Reply(body, 422 if outcome.error else 200, headers=headers)
