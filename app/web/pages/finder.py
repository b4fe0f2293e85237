"""The list of all calculators, and the cards that a search finds."""

from dataclasses import dataclass
from functools import cache

from markupsafe import Markup

from ...models.catalogue import FAMILIES
from ..forms.files import as_carried
from ..rendering import macro, render
from ..serving.job import Job, Reply
from ..serving.submission import read_submission
from .search import Hit, search
from .sketches import sketch

_LONGEST_QUERY = 100


@dataclass(frozen=True)
class Card:
    link: str
    move: str
    """The address that takes a form's data along."""
    title: str
    printed: str
    purpose: str
    sketch: str
    alias: str
    """The other name by which the search found it."""


def finder_page(job: Job) -> Reply:
    """Return the cards. A form that is sent here goes on, in hidden fields, to the one chosen."""
    submission = read_submission(job)
    fields = submission.fields.copy()
    query = fields.pop("q", "").strip()[:_LONGEST_QUERY]
    if submission.upload is not None:
        fields["carried_file"], fields["table"] = as_carried(submission.upload, job.settings), ""
    carried = [(name, value) for name, value in fields.items(multi=True) if value and job.body]
    if query:
        shelves = [("found", f"Found for “{query}”", [*map(_card, search(query))])]
        found = macro("finder.html", "found")(shelves, bool(carried))
    else:
        found = all_families(carries=bool(carried))
    return Reply(render("calculators.html", query=query, found=found, carried=carried))


@cache
def all_families(*, carries: bool) -> Markup:
    """Return every calculator's card, as a link or, if data are carried, as a button."""
    shelves = [
        (family.name, family.title, [_card(Hit(each, None, "")) for each in family.members])
        for family in FAMILIES
    ]
    return macro("finder.html", "found")(shelves, carries)


def _card(hit: Hit) -> Card:
    calculator, about = hit.calculator, hit.task or hit.calculator
    options = hit.task.address.partition("?")[2] if hit.task else ""
    # As a move, an address with options and no data waits for them and shows no error.
    move = f"{calculator.name}?action=move&{options}".removesuffix("&")
    return Card(
        link=move if options else calculator.name,
        move=move,
        title=about.title,
        printed=calculator.title if hit.task else calculator.printed,
        purpose=about.purpose,
        sketch=sketch(calculator.name),
        alias="" if hit.name == calculator.name else hit.name,
    )
