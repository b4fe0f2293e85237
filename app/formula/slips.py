"""Refuse a name that is nearly a heading, which would otherwise be fitted as a parameter."""

from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from ..headings import Headings, short_name, unstyled
from ..messages import Remedy
from .tokens import FormulaError, Token

_SHORTEST_CHECKED = 4
"""Among shorter names, such as Km and Kd, one letter is the usual difference between two."""
_LETTERS_PER_SLIP = 8
"""A name may hold one slip, and one more for each so many letters."""


def refuse_slips(
    text: str, tokens: Iterable[Token], headings: Headings, among: Collection[int]
) -> None:
    """Refuse the first of the tokens that is a slip for one of these columns' headings."""
    for token in tokens:
        if (index := _misspelt_column(token.text, headings, among)) is None:
            continue
        heading = headings.all[index]
        short = short_name(heading)
        is_usable = short in headings.spellings and headings.matches(short) == [index]
        mended = _renamed(text, token, short if is_usable else f"`{heading}`")
        raise FormulaError(
            f"there is no column “{token.text}”. Did you mean “{heading}”? If it is no column, "
            "give it a name that is less like a heading.",
            token.position,
            [Remedy(f"Use {heading}", {"formula": mended})],
        )


def _renamed(text: str, token: Token, name: str) -> str:
    """Return the text with another name for the token, which loses any quotes round it."""
    start = text.find(token.text, token.position)
    if start < 0:  # LaTeX, or subscripts that were made plain.
        return text
    return text[: token.position] + name + text[start + len(token.text) + token.is_whole :]


def _misspelt_column(name: str, headings: Headings, among: Iterable[int]) -> int | None:
    """Return the column of which a name that matches no heading is a slip or an abbreviation."""
    typed = unstyled(name)
    slips = (i for i in among if _is_slip(typed, unstyled(short_name(headings.all[i]))))
    return next(slips, None)


def _is_slip(typed: str, heading: str) -> bool:
    """Return whether `typed` is a slip, and not a parameter named after the column.

    Such parameters add to the heading (Time0, bAge, Dosemax) or are other words (rate and Date).
    """
    longest = max(len(typed), len(heading))
    if longest < _SHORTEST_CHECKED or not heading or typed == heading:
        return False
    if typed.startswith(heading):
        return typed.removeprefix(heading) in ("s", heading[-1])
    if heading.startswith(typed) and len(typed) >= _SHORTEST_CHECKED:
        return True
    if typed.endswith(heading):
        return typed.removesuffix(heading) == heading[0]
    if typed[0] != heading[0] and longest < _LETTERS_PER_SLIP and sorted(typed) != sorted(heading):
        return heading[1:] == typed and len(typed) > _SHORTEST_CHECKED
    shared = sum(
        block.size for block in SequenceMatcher(None, typed, heading).get_matching_blocks()
    )
    return longest - shared <= 1 + longest // _LETTERS_PER_SLIP
