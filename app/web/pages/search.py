"""Find calculators and tasks by any of their names, or by the words that describe them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from enum import IntEnum
from functools import cache

from ...models.catalogue import CALCULATORS, FAMILIES
from ...models.declaration import Calculator, Family, Model
from .sketches import sketch
from .tasks import TASKS, Task

_FILLERS = frozenset(
    "a an and calculate calculator can data determine do estimate find fit for from get how i in "  # noqa: SIM905
    "is my of on or s the to what with".split()
)
_SHORTEST_MISSPELLING = 5  # One letter away from a shorter word lie too many real ones.
_LEAST_LIKENESS = 0.83  # One slip in six letters, by difflib's ratio.

Words = tuple[str, ...]


class Match(IntEnum):
    """How a query fits an entry, from the best to the loosest."""

    TITLE = 0
    NAME = 1
    START_OF_NAME = 2
    WORDS_OF_NAME = 3
    WORDS_OF_DESCRIPTION = 4
    NAME_IN_QUERY = 5


@dataclass(frozen=True)
class Card:
    """A calculator, or a task for it, as the list of calculators shows it."""

    calculator: Calculator
    task: Task | None = None
    alias: str = ""
    """The other name by which it was found, if its title would not show why."""

    @property
    def options(self) -> str:
        return self.task.address.partition("?")[2] if self.task else ""

    @property
    def move(self) -> str:
        """The address that takes a form's data along. With no data, it waits for them."""
        return f"{self.calculator.name}?action=move&{self.options}".removesuffix("&")

    @property
    def sketch(self) -> str:
        return sketch(self.calculator.name)


@dataclass(frozen=True)
class _Entry:
    card: Card
    title: str
    names: dict[str, Words]
    description: frozenset[str]


def search(query: str) -> list[Card]:
    """Return what fits the query, best first. Loose matches are left out beside close ones."""
    words = tuple(map(_known_spelling, _words(query)))
    found = [(*best, entry) for entry in _entries() if words and (best := _match(entry, words))]
    found = [each for each in found if each[0] < Match.NAME_IN_QUERY] or found
    cards: list[Card] = []
    for _, name, entry in sorted(found, key=lambda each: _precedence(*each)):
        # A calculator and one of its tasks, found by the same words, would be the same card twice.
        calculator = entry.card.calculator
        if entry.card.options or all(card.calculator is not calculator for card in cards):
            alias = "" if name in (entry.title, calculator.name) else name
            cards.append(replace(entry.card, alias=alias))
    return cards


def _precedence(match: Match, name: str, entry: _Entry) -> tuple[int, ...]:
    """Return a sort key. Of equal matches a title leads, or else the longest name in the query."""
    if match is Match.NAME_IN_QUERY:
        return match, -len(name)
    is_loose_task = entry.card.task is not None and match > Match.NAME
    return match, name != entry.title, is_loose_task


def _match(entry: _Entry, words: Words) -> tuple[Match, str] | None:
    """Return the best way in which the words fit an entry, with the name that they fit."""
    phrase, title = "".join(words), entry.title
    matches = []
    for name, own in entry.names.items():
        if phrase == "".join(own):
            matches.append((Match.TITLE if name == title else Match.NAME, name))
        elif "".join(own).startswith(phrase):
            matches.append((Match.START_OF_NAME, name))
        elif _all_begin(words, own):
            matches.append((Match.WORDS_OF_NAME, name))
        elif own and set(own) <= set(words):
            matches.append((Match.NAME_IN_QUERY, name))
    if entry.description.issuperset(words):
        matches.append((Match.WORDS_OF_DESCRIPTION, title))
    return min(matches, key=lambda match: match[0], default=None)


def _all_begin(words: Words, others: Iterable[str]) -> bool:
    return all(any(other.startswith(word) for other in others) for word in words)


def _words(text: str) -> Words:
    """Return the words without case, accents, plural endings or fillers, so that toth is Tóth."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    found = re.findall(r"\w+", "".join(each for each in letters if not unicodedata.combining(each)))
    meant = [word for word in found if word not in _FILLERS] or found
    return tuple(re.sub(r"(?<=\w{3}[^isu])s$", "", word) for word in meant)


def _entry(card: Card, names: Sequence[str], more: str = "") -> _Entry:
    """Return the words under which a card is found. The first of its names is its title."""
    description = frozenset(_words(" ".join([*names, more])))
    return _Entry(card, names[0], {name: _words(name) for name in names if name}, description)


def _calculator_entry(family: Family, calculator: Calculator) -> _Entry:
    derived = calculator.derived if isinstance(calculator, Model) else ()
    about = [calculator.purpose, family.title, *(method.label for method in calculator.methods)]
    about += [f"{each.name.replace('_', ' ')} {each.symbol}" for each in derived]
    about += [each.symbol for each in calculator.parameters if len(each.symbol) > 1]
    names = calculator.title, calculator.name, *calculator.aliases
    return _entry(Card(calculator), names, " ".join(about))


@cache
def _entries() -> list[_Entry]:
    """Return the tasks first, since of two exact matches they say more about what to do."""
    tasks = [
        _entry(Card(CALCULATORS[task.calculator], task), [task.title, *task.names.split(", ")])
        for task in TASKS
    ]
    return tasks + [_calculator_entry(home, each) for home in FAMILIES for each in home.members]


@cache
def _vocabulary() -> tuple[frozenset[str], frozenset[str]]:
    """Return all the words that can be found, and those of them that stand in a name."""
    in_names = (word for entry in _entries() for name in entry.names.values() for word in name)
    return frozenset().union(*(entry.description for entry in _entries())), frozenset(in_names)


def _known_spelling(word: str) -> str:
    """Return the name of which an unknown word is a slip, or else the word itself."""
    known, in_names = _vocabulary()
    if len(word) < _SHORTEST_MISSPELLING or any(each.startswith(word) for each in known):
        return word
    near = (each for each in in_names if each[0] == word[0] and abs(len(each) - len(word)) < 2)
    likeness, nearest = max(
        ((SequenceMatcher(None, word, each).ratio(), each) for each in near), default=(0, word)
    )
    return nearest if likeness >= _LEAST_LIKENESS else word
