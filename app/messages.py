"""What any layer can tell the user: a note on a result, or a refusal to give one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from .arrays import Integers


@dataclass(frozen=True)
class Remedy:
    """What one press does about a note."""

    label: str
    fields: Mapping[str, str] = field(hash=False)
    """Each replaces the request's field of that name."""
    calculator: str = ""
    """The calculator that the data move to, if this one is not the one for them."""


@dataclass(frozen=True)
class Note:
    """A remark on a result, or a warning about it, which programs know by its code."""

    code: str
    message: str
    level: Literal["info", "warning"] = "info"
    rows: tuple[int, ...] = ()
    """Data rows that the user may want to exclude."""
    readings: tuple[str, ...] = ()
    """The same, as `exclude` takes them: "4", or "4:3" for one replicate."""
    remedies: tuple[Remedy, ...] = ()
    """The best first."""


def question(message: str, *remedies: Remedy) -> Note:
    """Return the warning that input may mean something else, with a remedy for each other way."""
    return Note("question", message, "warning", remedies=remedies)


def warnings_first(notes: Sequence[Note]) -> list[Note]:
    """Return the notes in their order, but with the warnings before the rest."""
    return sorted(notes, key=lambda note: note.level != "warning")


class InputError(ValueError):
    """Input that cannot be used. `field` names the part of the request at fault."""

    def __init__(self, field: str, message: str, remedies: Sequence[Remedy] = ()) -> None:
        super().__init__(field, message)
        self.remedies = tuple(remedies)
        self.field = field
        self.message = message

    def __str__(self) -> str:
        return self.message

    def by_field(self) -> dict[str, list[str]]:
        return {self.field: [self.message]}


class CombinedInputError(InputError):
    """Several faults at once, which stand for the first."""

    def __init__(self, errors: Sequence[InputError]) -> None:
        remedies = [remedy for error in errors for remedy in error.remedies]
        super().__init__(errors[0].field, errors[0].message, remedies)
        self.args, self.errors = (errors,), errors

    def by_field(self) -> dict[str, list[str]]:
        """Return the messages of all the errors, by their fields."""
        messages: dict[str, list[str]] = {}
        for error in self.errors:
            messages.setdefault(error.field, []).append(error.message)
        return messages


def listing(items: Sequence[object], most: int = 6) -> str:
    """Join items as prose: "1, 2 and 3", or "1, 2 and 40 more"."""
    words = [str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most:,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def named_rows(rows: Integers) -> str:
    """Return a phrase such as "row 3" or "rows 3 and 7", with each row named once."""
    distinct = np.unique(rows).tolist()
    return f"{'rows' if len(distinct) > 1 else 'row'} {listing(distinct)}"


def counted(count: int, noun: str) -> str:
    """Return a phrase such as "1 row" or "1,200 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
