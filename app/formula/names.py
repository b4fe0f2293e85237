"""Match a typed name with a parameter or a heading, however each is spelled."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import cached_property

from ..messages import InputError, listing

# As in "T (s)", "T [s]", "T / s" and "T, s". Without spaces, "1/T" and "ln(k)" are whole names.
_UNIT = re.compile(r"(?<=\S)(?:\s+\(.*\)|\s*\[.*\]|\s+/\s*\S.*|,\s.*|\s+in\s+\S+)$")
_TIGHT_UNIT = re.compile(
    r"(?!(?:ln|log\d*|sqrt|exp|sin|cos|tan)\()([^\W\d]\w*)(?:\(.*\)|/[^\W\d].*)"
)
_HOLDS_X = re.compile(r"\b[xX]\d*\b")


def closest(typed: str, known: Collection[str]) -> str | None:
    """The name itself, or the only one that differs just in style: Km for k_m, β₁ for beta1."""
    if typed in known:
        return typed
    wanted = _unstyled(typed)
    alike = [name for name in known if _unstyled(name) == wanted]
    return alike[0] if len(alike) == 1 else None


def without_unit(heading: str) -> str:
    return _UNIT.sub("", heading.strip()[:200])


class Headings:
    """Finds the column that a name in a formula stands for."""

    def __init__(self, headings: Sequence[str], field: str) -> None:
        self.all = headings
        self._field = field
        self._short = [without_unit(heading) for heading in headings]
        self._symbols = [
            tight[1] if (tight := _TIGHT_UNIT.fullmatch(name)) else name.strip("[]")
            for name in self._short
        ]

    @property
    def spellings(self) -> set[str]:
        """What a formula may hold unquoted, as one name."""
        return {
            name
            for name in (*self.all, *self._short)
            if (name[:1].isalpha() or name.startswith("[")) and not _HOLDS_X.search(name)
        }

    def find(self, name: str, *, loosely: bool = True) -> int | None:
        """The column's index. In a single letter the case always matters: t is not T."""
        for forms in (self.all, self._short, self._symbols):
            if found := [index for index, form in enumerate(forms) if form == name]:
                return self._only(name, found)
        if not loosely or len(name) == 1:
            return None
        return self._only(name, self._by_unstyled.get(_unstyled(name), []))

    @cached_property
    def _by_unstyled(self) -> dict[str, list[int]]:
        indexes: dict[str, list[int]] = {}
        for index, forms in enumerate(zip(self.all, self._short, strict=True)):
            for form in {*map(_unstyled, forms)}:
                indexes.setdefault(form, []).append(index)
        return indexes

    def _only(self, name: str, found: list[int]) -> int | None:
        if len({self.all[index] for index in found}) > 1:
            columns = listing([f"`{self.all[index]}`" for index in found])
            message = f"{name} could be any of {columns}. Write the whole heading, or rename one."
            raise InputError(self._field, message)
        return found[0] if found else None


def _unstyled(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    spelled = re.sub("[α-ω]", lambda greek: unicodedata.name(greek[0]).split()[-1], letters)
    return re.sub(r"[\s_.()]", "", spelled.lower().replace("lamda", "lambda"))
