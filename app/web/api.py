"""The JSON API."""

import msgspec

from ..analysis.inputs import decode, field_meant, is_field
from ..analysis.run import analyse
from ..analysis.suggesting.suggestions import Source, SuggestionList, suggest
from ..answers.answer import answer_of, as_json
from ..answers.filling import filled
from ..answers.types import Refusal
from ..messages import InputError, Note, listing
from ..models.declaration import Calculator
from ..saving.opening import with_saved_fields
from .downloads import download
from .fields import fields_by_name
from .serving.job import Job, Reply
from .serving.submission import read_submission

_MOST_NAMES_CHECKED = 100


def api_reply(job: Job, calculator: Calculator) -> Reply:
    submission, limits = read_submission(job), job.settings.limits
    fields = (submission.document or {}) | fields_by_name(submission.fields)
    if fields.pop("example", None):
        fields = {**calculator.example, **fields}
    try:
        unknown = [name[:40] for name in fields if not is_field(name) and name != "file"]
        _refuse_near_misses(unknown)
        fields, file, notes = with_saved_fields(calculator.name, fields, submission.upload, limits)
        if unknown:
            notes += (
                Note("unknown_field", f"No calculator has a field named {listing(unknown)}."),
            )
        request = decode(calculator, fields, limits, file)
        request = msgspec.structs.replace(request, notes=notes) if notes else request
        result = analyse(request, limits)
        return download(result) if request.download else json_reply(answer_of(result))
    except InputError as error:
        return _refusal(error)


def suggestions_reply(job: Job) -> Reply:
    """Return the calculators that suit the table or the file that was sent."""
    submission = read_submission(job)
    fields = (submission.document or {}) | fields_by_name(submission.fields)
    try:
        source = Source(fields, job.settings.limits, submission.upload)
        return json_reply(SuggestionList(suggestions=suggest(source)))
    except InputError as error:
        return _refusal(error)


def _refusal(error: InputError) -> Reply:
    return json_reply(
        filled(Refusal, {"errors": error.by_field(), "remedies": error.remedies}), 422
    )


def _refuse_near_misses(unknown: list[str]) -> None:
    """Refuse a slip for a real field's name, since ignoring it would change the answer."""
    for name in unknown[:_MOST_NAMES_CHECKED]:
        if meant := field_meant(name):
            raise InputError(name, f"No calculator has a field named {name}. Did you mean {meant}?")


def json_reply(answer: object, status: int = 200) -> Reply:
    return Reply(as_json(answer), status, "application/json")
