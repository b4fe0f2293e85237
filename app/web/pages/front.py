"""The front page: a place to paste, a plot, and every calculator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from urllib.parse import urlencode

from flask import Response

from ...analysis.inputs import is_blank
from ...analysis.suggesting.suggestions import Source, Suggestion, suggest
from ...messages import InputError
from ...models.catalogue import CALCULATORS
from ...plotting.formats import Drawing
from ...plotting.plots import plot_named
from ...reading import Limits
from ..rendering import render
from ..submission import Fields, Submission
from .finder import all_families

MADE_UP_TABLE = """\
Time (min)\tProduct (mg)
1\t2.1
2\t3.5
4\t5.7
7\t7.4
10\t8.6
15\t9.4
20\t10.3
30\t10.8"""

_TO_CORRECT_IT = Suggestion("linear", {}, "Shows how the table was read, and lets you correct it.")


@dataclass(frozen=True)
class Suggested:
    """What the front page shows for a pasted table: its suggestions, or why it has none."""

    plot: Drawing | None = None
    """The plot of the first suggestion."""
    suggestions: Sequence[Suggestion] = ()
    problem: str = ""

    @property
    def buttons(self) -> Iterator[tuple[str, str, str]]:
        """Yield each suggestion's title, its reason, and the address that opens on its result."""
        for each in self.suggestions:
            query = urlencode({"action": "move", **each.fields})
            address = f"{each.calculator}?{query}#result"
            yield CALCULATORS[each.calculator].title, each.reason, address


def front_page(submission: Submission) -> Response:
    """Return the page, with the plot and the suggestions for a table if one was pasted."""
    text = submission.fields.get("table", "")
    if is_blank(text):
        return Response(_empty_page(submission.is_narrow))
    suggested = _suggested(text, submission.settings.limits, submission.is_narrow)
    return Response(_reply(submission.fields, suggested))


def refused_front_page(submission: Submission, message: str) -> bytes:
    """Return the page with the paste still in its box, and the reason that it was refused."""
    return _reply(submission.fields, Suggested(suggestions=[_TO_CORRECT_IT], problem=message))


def _reply(fields: Fields, suggested: Suggested) -> bytes:
    if "is_typing" in fields:
        return render("front/suggested.html", suggested=suggested)
    return _page(fields.get("table", ""), suggested)


@cache
def _empty_page(is_narrow: bool) -> bytes:
    return _page("", Suggested(_suggested(MADE_UP_TABLE, Limits(), is_narrow).plot))


def _page(text: str, suggested: Suggested) -> bytes:
    found = all_families(carries=False)
    context = {"text": text, "sample": MADE_UP_TABLE, "suggested": suggested, "found": found}
    return render("front/index.html", **context)


def _suggested(text: str, limits: Limits, is_narrow: bool) -> Suggested:
    try:
        source = Source({"table": text}, limits, None)
        suggestions = suggest(source)
    except InputError as error:
        return Suggested(suggestions=[_TO_CORRECT_IT], problem=error.message)
    plot = None
    with suppress(InputError):
        result = source.fit(suggestions[0].calculator, **suggestions[0].fields, draw="band")
        plot = plot_named(result).drawing(is_narrow=is_narrow)
    return Suggested(plot, suggestions)
