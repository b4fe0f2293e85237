"""Fill the form from a saved workbook, on whichever calculator's page it was chosen."""

from dataclasses import replace

from ...models.catalogue import CALCULATORS
from ...reading import Limits
from ...saving.sheets import analysis_in
from ..serving.submission import Fields, Submission
from .draft import Draft
from .edits import draft_of
from .lists import is_filled


def saved_draft(submission: Submission, limits: Limits) -> Draft | None:
    """Return the form of the analysis in the uploaded file, or None if it holds none."""
    sent, file = submission.fields, submission.upload
    # A form's fields belong to the data before, where a program means every field that it sends.
    is_form = "memory" in sent
    if file is None or (is_filled(sent, "sheet") and not is_form):
        return None
    if (saved := analysis_in(file, limits)) is None:
        return None
    fields = Fields([(name, text) for name, texts in saved.fields.items() for text in texts])
    fields.setlist("show", saved.view)
    for name, values in () if is_form else sent.lists():
        fields.setlist(name, values)
    fields["source"], fields["whole_form"] = "table" if "table" in fields else "lists", "on"
    opening = replace(submission, fields=fields, upload=None)
    draft = draft_of(CALCULATORS[saved.calculator], opening, limits)
    return replace(draft, sent=sent, is_from_workbook=True)
