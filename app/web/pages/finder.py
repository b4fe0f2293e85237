"""Find a calculator by its family, its picture, or any of its names."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache

from markupsafe import Markup

from ...models.catalogue import FAMILIES
from ...models.declaration import Calculator, Family, Model
from ..forms.files import as_carried
from ..rendering import macro, render
from ..serving.job import Job, Reply
from ..serving.submission import read_submission
from .sketches import sketch

_LONGEST_QUERY = 100


@dataclass(frozen=True)
class Card:
    name: str
    title: str
    printed: str
    purpose: str
    sketch: str
    alias: str
    """The other name by which the search found it."""


def finder_page(job: Job) -> Reply:
    """A calculator's form that is sent here is carried on, in hidden fields, to the one chosen."""
    submission = read_submission(job)
    fields = submission.fields.copy()
    query = fields.pop("q", "").strip()[:_LONGEST_QUERY]
    if submission.upload is not None:
        fields["carried_file"], fields["table"] = as_carried(submission.upload, job.settings), ""
    carried = [(name, value) for name, value in fields.items(multi=True) if value and job.body]
    if query:
        shelves = [("found", f"Calculators for “{query}”", search(query))]
        found = macro("finder.html", "found")(shelves, bool(carried))
    else:
        found = all_families(carries=bool(carried))
    return Reply(render("calculators.html", query=query, found=found, carried=carried))


@cache
def all_families(*, carries: bool) -> Markup:
    shelves = [(each.name, each.title, [*map(_card, each.members)]) for each in FAMILIES]
    return macro("finder.html", "found")(shelves, carries)


def search(query: str) -> list[Card]:
    """Best first. A word that nothing has is taken for the nearest that something has."""
    words = [_known_spelling(word) for word in _words(query)]
    phrase = "".join(words)
    ranked = []
    for _, calculator in _members():
        names = ["".join(_words(name)) for name in _names(calculator)]
        about = _vocabularies()[calculator.name]
        if phrase in names:
            ranked.append((0, calculator))
        elif phrase and any(name.startswith(phrase) for name in names):
            ranked.append((1, calculator))
        elif phrase and any(phrase in name for name in names):
            ranked.append((2, calculator))
        elif all(any(each.startswith(word) for each in about) for word in words):
            ranked.append((3, calculator))
    return [_card(each, words) for _, each in sorted(ranked, key=lambda pair: pair[0])]


def _card(calculator: Calculator, words: Sequence[str] = ()) -> Card:
    def has_words(name: str) -> bool:
        return all(word in "".join(_words(name)) for word in words)

    aliases = () if has_words(calculator.title) else filter(has_words, calculator.aliases)
    return Card(
        calculator.name,
        calculator.title,
        calculator.printed,
        calculator.purpose,
        sketch(calculator.name),
        next(iter(aliases), ""),
    )


def _members() -> list[tuple[Family, Calculator]]:
    return [(family, member) for family in FAMILIES for member in family.members]


def _names(calculator: Calculator) -> tuple[str, ...]:
    return calculator.name, calculator.title, *calculator.aliases


def _words(text: str) -> list[str]:
    """Without case or accents, so that toth finds Tóth."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"\w+", "".join(each for each in letters if not unicodedata.combining(each)))


@cache
def _vocabularies() -> dict[str, frozenset[str]]:
    def texts(family: Family, calculator: Calculator) -> list[str]:
        methods = [method.label for method in calculator.methods]
        derived = calculator.derived if isinstance(calculator, Model) else ()
        quoted = [f"{each.name.replace('_', ' ')} {each.symbol}" for each in derived]
        return [
            *_names(calculator),
            calculator.purpose,
            family.title,
            family.name,
            *methods,
            *quoted,
        ]

    return {each.name: frozenset(_words(" ".join(texts(home, each)))) for home, each in _members()}


def _known_spelling(word: str) -> str:
    known = frozenset().union(*_vocabularies().values())
    if any(each.startswith(word) for each in known):
        return word
    return next(iter(get_close_matches(word, known, 1, 0.8)), word)
