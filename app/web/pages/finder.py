"""The list of all calculators, and the cards that a search finds."""

from functools import cache

from flask import Response
from markupsafe import Markup

from ...models.catalogue import FAMILIES
from ..forms.source import as_carried
from ..rendering import macro, render
from ..submission import Submission
from .search import Card, search

_LONGEST_QUERY = 100
"""Each word is compared with every name, so a long query is cut."""


def finder_page(submission: Submission) -> Response:
    """Return the cards. A form that is sent here goes on, in hidden fields, to the one chosen."""
    fields = submission.fields.copy()
    query = fields.pop("q", "").strip()[:_LONGEST_QUERY]
    if submission.upload is not None:
        fields["carried_file"] = as_carried(submission.upload, submission.settings)
        fields["table"] = ""
    sent = fields.items(multi=True) if submission.has_body else ()
    carried = [(name, value) for name, value in sent if value]
    if query:
        shelves = [("found", f"Found for “{query}”", search(query))]
        found = macro("finder.html", "found")(shelves, bool(carried))
    else:
        found = all_families(carries=bool(carried))
    return Response(render("calculators.html", query=query, found=found, carried=carried))


@cache
def all_families(*, carries: bool) -> Markup:
    """Return every calculator's card, as a link or, if data are carried, as a button."""
    shelves = [(family.name, family.title, [*map(Card, family.members)]) for family in FAMILIES]
    return macro("finder.html", "found")(shelves, carries)
