"""Match a typed name with a parameter or a heading, however each is spelled."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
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


def parameter_named(typed: str, names: Collection[str], symbols: Mapping[str, str]) -> str | None:
    """By its name, or else by the symbol that is printed for it."""
    named = symbols.get(closest(typed, symbols) or "")
    if typed in symbols and typed not in names and named in names:
        return named
    return closest(typed, names) or (named if named in names else None)


def without_unit(heading: str) -> str:
    return _UNIT.sub("", heading.strip()[:200])


class Headings:
    """Finds the column that a name in a formula stands for."""

    def __init__(self, headings: Sequence[str], field: str) -> None:
        self.all = headings
        self._field = field
        self._short = [without_unit(heading) for heading in headings]

    @cached_property
    def spellings(self) -> set[str]:
        """What a formula may hold unquoted, as one name."""
        return {
            name
            for name in (*self.all, *self._short)
            if (name[:1].isalpha() or name.startswith("[")) and not _HOLDS_X.search(name)
        }

    def find(self, name: str, *, loosely: bool = True) -> int | None:
        """The column's index. In a single letter the case always matters: t is not T."""
        for by_name in self._exactly:
            if name in by_name:
                return self._only(name, by_name[name])
        if not loosely or len(name) == 1:
            return None
        wanted = _unstyled(name)
        return self._only(name, [i for by_name in self._loosely for i in by_name.get(wanted, ())])

    @cached_property
    def _exactly(self) -> list[dict[str, list[int]]]:
        return [*map(_indexed, (self.all, self._short, map(_symbol, self._short)))]

    @cached_property
    def _loosely(self) -> list[dict[str, list[int]]]:
        return [_indexed(map(_unstyled, names)) for names in (self.all, self._short)]

    def _only(self, name: str, found: list[int]) -> int | None:
        if len({self.all[index] for index in found}) > 1:
            columns = listing([f"`{self.all[index]}`" for index in dict.fromkeys(found)])
            message = f"{name} could be any of {columns}. Write the whole heading, or rename one."
            raise InputError(self._field, message)
        return found[0] if found else None


def _indexed(names: Iterable[str]) -> dict[str, list[int]]:
    indexes: dict[str, list[int]] = {}
    for index, name in enumerate(names):
        indexes.setdefault(name, []).append(index)
    return indexes


def _symbol(name: str) -> str:
    """Of "T(s)", "T/s" or "[S]"."""
    tight = _TIGHT_UNIT.fullmatch(name)
    return tight[1] if tight else name.strip("[]")


def _unstyled(name: str) -> str:
    letters = unicodedata.normalize("NFKC", name).casefold()
    spelled = re.sub("[α-ω]", lambda greek: unicodedata.name(greek[0]).split()[-1], letters)
    return re.sub(r"[\s_.()]", "", spelled.lower().replace("lamda", "lambda"))
