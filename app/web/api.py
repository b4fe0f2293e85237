"""The JSON API."""

import msgspec

from ..analysis.decoding import decode, is_field
from ..analysis.run import analyse
from ..answers.answer import answer_of, as_json
from ..answers.types import Refusal
from ..messages import InputError, Note, listing
from ..models.declaration import Calculator
from .downloads import download
from .fields import fields_by_name
from .serving.job import Job, Reply
from .serving.submission import read_submission


def api_reply(job: Job, calculator: Calculator) -> Reply:
    submission, limits = read_submission(job), job.settings.limits
    fields = (submission.document or {}) | fields_by_name(submission.fields)
    if fields.pop("example", None):
        fields = {**calculator.example, **fields}
    try:
        request = decode(calculator, fields, limits, submission.upload)
        if unknown := [name[:40] for name in fields if not is_field(name) and name != "file"]:
            note = Note("unknown_field", f"No calculator has a field named {listing(unknown)}.")
            request = msgspec.structs.replace(request, notes=(note,))
        result = analyse(request, limits)
        return download(result) if request.download else json_reply(answer_of(result))
    except InputError as error:
        return json_reply(Refusal(errors=error.by_field()), 422)


def json_reply(answer: object, status: int = 200) -> Reply:
    return Reply(as_json(answer), status, "application/json")
