"""A calculator's page: the form's fields are edited, decoded and analysed, and then shown."""

from dataclasses import replace
from functools import cache

from flask import Response
from jinja2.environment import TemplateModule

from ...analysis.inputs import fields_of, is_field
from ...messages import InputError
from ...models.catalogue import CALCULATORS, FAMILIES, LIBRARY
from ...models.declaration import Model
from ..downloads import download
from ..forms import steps
from ..forms.draft import Draft
from ..forms.fields import filled_lists, is_filled
from ..forms.source import is_useless_upload
from ..rendering import module, render
from ..result_view import ResultView
from ..submission import Submission
from .form_view import FormView

_FAMILIES_IN_EVERY_MENU = len(FAMILIES) - len(LIBRARY)


def calculator_page(submission: Submission) -> Response:
    """Return the form with its result or its errors, or the file that it asks for."""
    try:
        draft = steps.saved_draft(submission) or steps.draft_of(submission)
    except InputError as error:
        return Response(_page(_without_upload(submission, error)), 422)
    steps.open_table(draft)
    if is_useless_upload(draft):
        draft = _without_upload(submission, draft.error)
    elif _asks_for_result(draft):
        steps.calculate(draft)
    else:
        draft.error = None
    steps.update_fields(draft)
    if draft.result is None:
        return Response(_page(draft), 422 if draft.error else 200)
    try:
        if draft.result.data.request.download:
            return download(draft.result)
        view = ResultView(draft.result, draft.table, is_narrow=submission.is_narrow)
        # Back would show a kept page with whatever was typed later, beside this result.
        headers = {} if submission.has_body else {"Cache-Control": "private, no-store"}
        return Response(_page(draft, view), headers=headers)
    except InputError as error:  # A figure or a file cannot be made.
        return Response(_page(replace(draft, error=error)), 422)


def refused_page(submission: Submission, message: str) -> bytes:
    """Return the form with all that was typed. None of it is read, as that may be what failed."""
    return _page(replace(steps.draft_of(submission), error=InputError("request", message)))


def _without_upload(submission: Submission, error: InputError | None) -> Draft:
    """Return the form with the data that it had, and the reason that the new file is of no use."""
    draft = steps.draft_of(replace(submission, upload=None))
    steps.open_table(draft)
    return replace(draft, error=error)


def _asks_for_result(draft: Draft) -> bool:
    fields, submission = draft.fields, draft.submission
    has_data = draft.file is not None or is_filled(fields, "table") or bool(filled_lists(fields))
    if fields.get("action") in ("refill", "add_list"):
        return False
    if fields.get("action") == "move" or "preset" in fields:
        needs_formula = "formula" in fields_of(draft.calculator.name)
        return has_data and (not needs_formula or is_filled(fields, "formula"))
    return submission.has_body or has_data or any(map(is_field, submission.fields))


def _page(draft: Draft, view: ResultView | None = None) -> bytes:
    template = "in_place.html" if draft.submission.is_in_place else "calculator.html"
    frame = _frame(draft.calculator.name)
    return render(template, frame=frame, draft=draft, form=FormView(draft), view=view)


@cache
def _frame(name: str) -> TemplateModule:
    """Return the parts of a calculator's page that are the same for everyone."""
    calculator = CALCULATORS[name]
    families = [
        family
        for place, family in enumerate(FAMILIES)
        if place < _FAMILIES_IN_EVERY_MENU or any(each.name == name for each in family.members)
    ]
    model = calculator if isinstance(calculator, Model) else None
    return module("frame.html", calculator=calculator, model=model, families=families)
