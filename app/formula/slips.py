"""Refuse a name that is nearly a heading, which would otherwise be fitted as a parameter."""

from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import product

from ..headings import Headings, short_name, unstyled
from ..messages import Remedy
from .script import Script
from .tokens import FormulaError, Token
from .variables import Variables

_SHORTEST_CHECKED = 4
"""Among shorter names, such as Km and Kd, one letter is the usual difference between two."""
_LETTERS_PER_SLIP = 8
"""A name may hold one slip, and one more for each so many letters."""


def check_spelling(
    text: str, script: Script, headings: Headings, response: str, found: Variables | None
) -> None:
    """Refuse a name on either side that is no column, but nearly a heading.

    `response` is the name on the left, and `found` is None if the formula names no variable.
    """
    if not any(headings.all):
        return
    y = headings.in_formula(response) if script.model.left else None
    others = [index for index in range(len(headings.all)) if index != y]
    if y is None:
        unused = [index for index in others if not (found and index in found.columns)]
        left = (token for token in script.model.left if token.text == response)
        _refuse_slips(text, left, headings, unused)
        if found and len(unused) == 1:  # That is y, so Count may be the amplitude of Counts.
            others.remove(unused[0])
    if found and found.is_x:
        for token in script.right_sides:
            if token.text in headings.all and not token.text.replace(".", "").isidentifier():
                message = f"to use the column {token.text}, write a heading in place of x too."
                raise FormulaError(message, token.position)
    else:
        names = {name for name in script.names if not headings.has(name)} - {*script.defined}
        right = (token for token in script.right_sides if token.text in names)
        _refuse_slips(text, right, headings, others)


def _refuse_slips(
    text: str, tokens: Iterable[Token], headings: Headings, among: Sequence[int]
) -> None:
    """Refuse the first of the tokens that is a slip for one of these columns' headings."""
    for token, index in product(tokens, among):
        heading, short = headings.all[index], short_name(headings.all[index])
        if _is_slip(unstyled(token.text), unstyled(short)):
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
    blocks = SequenceMatcher(None, typed, heading).get_matching_blocks()
    shared = sum(block.size for block in blocks)
    return longest - shared <= 1 + longest // _LETTERS_PER_SLIP
