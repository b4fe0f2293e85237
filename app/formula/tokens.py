"""Cut a typed formula into numbers, names and signs."""

import math
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, cast

from ..messages import InputError

MAX_LENGTH = 1000

Kind = Literal["number", "name", "sign", "end"]

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<raised>⁻?[{_SUPERSCRIPTS}]+)
    |(?P<sign>\*\*|[-+*/^=,()\[\]{{}}−–×·⋅∗÷π√])
    |(?P<name>[^\W\d_π{_SUPERSCRIPTS}][^\Wπ{_SUPERSCRIPTS}]*)
    |(?P<other>\S)""",
    re.VERBOSE,
)
_PLAIN = str.maketrans(f"−–×·⋅∗÷⁻{_SUPERSCRIPTS}₀₁₂₃₄₅₆₇₈₉", "--****/-" + "0123456789" * 2)
_NAMED_SIGNS = {"π": "pi", "√": "sqrt"}
# "mx", "b1x", "cx1x2" and "pix" are products; "Vmax" is not.
_TIMES_VARIABLE = re.compile(r"(pi|[^\W\d_](?:_?[0-9]+)?)([xX]|(?:[xX][1-9][0-9]*)+)")
_ADVICE = {"|": " Write abs(…) for an absolute value."}


class FormulaError(InputError):
    """A formula that cannot be read. `position` indexes the character at fault, if one is."""

    def __init__(self, message: str, position: int | None = None) -> None:
        place = "" if position is None else f"At character {position + 1}: "
        super().__init__("formula", place + message)
        self.args = (message, position)  # as pickle passes them back to this constructor
        self.position = position


@dataclass(frozen=True)
class Token:
    kind: Kind
    text: str
    position: int


def tokenize(formula: str, known: Collection[str] = ()) -> list[Token]:
    """A known name stays whole, even if it holds spaces or signs or ends in x."""
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"A formula can have at most {MAX_LENGTH:,} characters.")
    present = sorted((name for name in known if name in formula), key=len, reverse=True)
    pattern = _TOKEN
    if present:
        whole = rf"(?P<known>{'|'.join(map(re.escape, present))})(?![^\W{_SUPERSCRIPTS}])"
        pattern = re.compile(f"{whole}|{_TOKEN.pattern}", re.VERBOSE)
    tokens = [token for match in pattern.finditer(formula) for token in _tokens_of(match)]
    return [*tokens, Token("end", "", len(formula.rstrip()))]


def _tokens_of(match: re.Match[str]) -> Iterator[Token]:
    kind, text, position = match.lastgroup, match[0].translate(_PLAIN), match.start()
    if kind == "other" or (kind == "name" and not text.isidentifier()):
        message = f"“{match[0]}” has no meaning in a formula.{_ADVICE.get(text, '')}"
        raise FormulaError(message, position)
    if kind == "number" and math.isinf(float(text)):
        raise FormulaError(f"{text} is too large a number.", position)
    if kind == "known":
        yield Token("name", match[0], position)
    elif kind == "raised":
        yield from (Token("sign", sign, position) for sign in "^(" + "-" * text.count("-"))
        yield Token("number", text.lstrip("-")[:20], position)
        yield Token("sign", ")", position)
    elif text in _NAMED_SIGNS:
        yield Token("name", _NAMED_SIGNS[text], position)
    elif product := _TIMES_VARIABLE.fullmatch(text):
        yield Token("name", product[1], position)
        for variable in re.finditer("[xX][0-9]*", product[2]):
            yield Token("name", variable[0], position + product.start(2) + variable.start())
    else:
        yield Token(cast(Kind, kind), "^" if text == "**" else text, position)
