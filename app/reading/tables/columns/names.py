"""Find a table's column by what the user calls it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ....messages import InputError, listing
from ...text import quoted
from ...values.words import folded, heading_of, without_unit

Index = dict[str, list[int]]


@dataclass(frozen=True)
class Names:
    headings: tuple[str, ...]
    """One for each column; empty where it has none."""
    rows: tuple[Sequence[str], ...] = ()
    """The heading rows as written, since any of the names above a column finds it."""

    def matches(self, wanted: str) -> list[int]:
        """The columns that a name means, from 0."""
        return next(filter(None, self._ever_looser(wanted.strip()[:300])), [])

    def has(self, wanted: str) -> bool:
        """Whether a heading, and not just a position, answers to the name."""
        return bool(self._loose.get(folded(heading_of(wanted))) or self._folded.get(folded(wanted)))

    def find_all(self, wanted: str, field: str) -> list[int]:
        if found := self.matches(wanted):
            return found
        names = [quoted(name) if name else f"column {i}" for i, name in enumerate(self.headings, 1)]
        raise InputError(
            field, f"There is no column {quoted(wanted)}. The table has {listing(names, 20)}."
        )

    def find(self, wanted: str, field: str) -> int:
        found = self.find_all(wanted, field)
        if len(found) > 1:
            raise InputError(
                field,
                f"Columns {listing([index + 1 for index in found])} are all headed "
                f"{quoted(wanted)}. Choose one by its number.",
            )
        return found[0]

    def value(self, index: int) -> str:
        """What chooses this column and no other: its heading if that will do, else #3."""
        heading = self.headings[index]
        return heading if heading and self.matches(heading) == [index] else f"#{index + 1}"

    def label(self, index: int) -> str:
        return self.headings[index] or f"column {index + 1}"

    def _ever_looser(self, wanted: str) -> Iterator[list[int] | None]:
        number = wanted.removeprefix("#")
        is_position = number.isdecimal() and 0 < int(number) <= len(self.headings)
        position = [int(number) - 1] if is_position else None
        if wanted.startswith("#"):  # #2 is always the second.
            yield position
        yield self._exact.get(wanted)
        name = folded(heading_of(wanted))
        yield self._folded.get(name)
        yield position
        yield self._loose.get(name)

    @cached_property
    def _exact(self) -> Index:
        return _index(self.headings, str)

    @cached_property
    def _folded(self) -> Index:
        return _index(self.headings, folded)

    @cached_property
    def _loose(self) -> Index:
        found = _index(self.headings, lambda heading: folded(without_unit(heading)))
        for row in self.rows:
            found |= _index(row[: len(self.headings)], lambda cell: folded(heading_of(cell)))
        return found


def _index(names: Sequence[str], key: Callable[[str], str]) -> Index:
    index: Index = {}
    for place, name in enumerate(names):
        if name:
            index.setdefault(key(name), []).append(place)
    return index
