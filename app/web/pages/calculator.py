"""A calculator's page: the form's fields are edited, decoded and analysed, and then shown."""

from dataclasses import replace
from zlib import crc32

from ...analysis.inputs import fields_of, is_field
from ...messages import InputError
from ...models.declaration import Calculator
from ...reading import Limits, sheet_names
from ..downloads import download
from ..forms.draft import Draft
from ..forms.edits import draft_of
from ..forms.lists import is_filled
from ..forms.saved import saved_draft
from ..rendering import render
from ..result_view import Links, ResultView
from ..serving.job import Job, Reply
from ..serving.submission import read_submission
from .form_view import form_view
from .frame import frame_of
from .outcome import Outcome, calculated, opened
from .remembering import update_fields
from .share import link_without_data, share_link


def calculator_page(job: Job, calculator: Calculator) -> Reply:
    """Return the form with its result or its errors, or the file that it asks for."""
    limits, submission = job.settings.limits, read_submission(job)
    try:
        draft = saved_draft(submission, limits) or draft_of(calculator, submission, limits)
    except InputError as error:
        draft = draft_of(calculator, replace(submission, upload=None), limits)
        return _page(job, draft, replace(opened(draft, limits), error=error), None)
    outcome = opened(draft, limits)
    if (
        draft.file is not None
        and submission.upload is not None
        and _is_useless_file(draft, outcome, limits)
    ):
        draft = draft_of(calculator, replace(submission, upload=None), limits)
        outcome = replace(opened(draft, limits), error=outcome.error)
    elif _asks_for_result(job, draft):
        outcome = calculated(draft, outcome, limits)
    else:
        outcome = replace(outcome, error=None)
    update_fields(draft, outcome, limits)
    try:
        if outcome.result and outcome.result.data.request.download:
            return download(outcome.result)
        return _page(job, draft, outcome, _result_view(job, draft, outcome))
    except InputError as error:  # A figure or a file that cannot be made
        return _page(job, draft, replace(outcome, error=error), None)


def refused_page(job: Job, calculator: Calculator, message: str, status: int) -> Reply:
    """Return the form with all that was typed. None of it is read, as that may be what failed."""
    draft = draft_of(calculator, read_submission(job), job.settings.limits)
    outcome = Outcome(error=InputError("request", message))
    return replace(_page(job, draft, outcome, None), status=status)


def _is_useless_file(draft: Draft, outcome: Outcome, limits: Limits) -> bool:
    """Return whether no choice could get a table out of a new file, so that the old data stay."""
    file, error = draft.file or b"", outcome.error
    if outcome.table or not error or error.field != "file" or error.remedies:
        return False
    return crc32(file) != draft.memory.source.file and len(sheet_names(file, limits)) < 2


def _asks_for_result(job: Job, draft: Draft) -> bool:
    fields = draft.fields
    action = fields.get("action")
    if action in ("refill", "add_list"):
        return False
    if action == "move" or "preset" in fields:
        needs_formula = "formula" in fields_of(draft.calculator.name)
        return draft.has_data and (not needs_formula or is_filled(fields, "formula"))
    return bool(job.body) or draft.has_data or any(map(is_field, draft.sent))


def _result_view(job: Job, draft: Draft, outcome: Outcome) -> ResultView | None:
    if outcome.result is None:
        return None
    table = outcome.table
    if table and not any(note.code == "sheets" for note in table.notes):
        # The form's text may stand for a sheet, which the result must still name.
        table = replace(table, sheets=draft.memory.source.sheets, sheet=draft.part("sheet"))
    elif table:
        table = replace(table, sheets=())  # The note names it already.
    link = share_link(draft.calculator, draft.request_fields()[0], outcome.table)
    links = Links(link, link_without_data(outcome.result.data, outcome.table))
    return ResultView(outcome.result, is_narrow=job.is_narrow, links=links, table=table)


def _page(job: Job, draft: Draft, outcome: Outcome, view: ResultView | None) -> Reply:
    template = "in_place.html" if job.is_in_place else "calculator.html"
    form = form_view(job, draft, outcome)
    body = render(template, frame=frame_of(draft.calculator.name), form=form, view=view)
    # Back would show a kept page with whatever was typed later, beside this result.
    headers = {"Cache-Control": "private, no-store"} if view and not job.body else {}
    return Reply(body, 422 if outcome.error else 200, headers=headers)
