"""The JSON API."""

import msgspec
from flask import Response

from ..analysis.inputs import decode, field_meant, is_field
from ..analysis.run import analyse
from ..analysis.suggesting.suggestions import Source, SuggestionList, suggest
from ..answers.answer import answer_of, as_json
from ..answers.filling import filled
from ..answers.types import Refusal
from ..messages import InputError, Note, listing
from ..models.catalogue import CALCULATORS
from ..saving.opening import with_saved_fields
from .downloads import download
from .submission import Submission, fields_by_name

_MOST_NAMES_CHECKED = 100  # Each is compared with the name of every field.


def fit_reply(submission: Submission) -> Response:
    """Return a calculator's answer, the file that was asked for, or the refusal."""
    calculator, limits = CALCULATORS[submission.name], submission.settings.limits
    fields = submission.document | fields_by_name(submission.fields)
    if fields.pop("example", None):
        fields = {**calculator.example, **fields}
    try:
        unknown = _notes_on_unknown_fields(fields)
        fields, file, notes = with_saved_fields(calculator.name, fields, submission.upload, limits)
        request = decode(calculator, fields, limits, file)
        result = analyse(msgspec.structs.replace(request, notes=(*notes, *unknown)), limits)
        return download(result) if request.download else json_reply(answer_of(result))
    except InputError as error:
        return _refusal(error)


def suggestions_reply(submission: Submission) -> Response:
    """Return the calculators that suit the table or the file that was sent."""
    fields = submission.document | fields_by_name(submission.fields)
    try:
        source = Source(fields, submission.settings.limits, submission.upload)
        return json_reply(SuggestionList(suggestions=suggest(source)))
    except InputError as error:
        return _refusal(error)


def json_reply(answer: object, status: int = 200) -> Response:
    """Return an answer as a response in JSON."""
    return Response(as_json(answer), status, mimetype="application/json")


def _refusal(error: InputError) -> Response:
    refusal = filled(Refusal, {"errors": error.by_field(), "remedies": error.remedies})
    return json_reply(refusal, 422)


def _notes_on_unknown_fields(fields: dict[str, object]) -> list[Note]:
    """Return a note on them, but refuse a slip, since ignoring that would change the answer."""
    unknown = [name[:40] for name in fields if not is_field(name) and name != "file"]
    for name in unknown[:_MOST_NAMES_CHECKED]:
        if meant := field_meant(name):
            raise InputError(name, f"No calculator has a field named {name}. Did you mean {meant}?")
    message = f"No calculator has a field named {listing(unknown)}."
    return [Note("unknown_field", message)] if unknown else []
