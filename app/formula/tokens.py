"""Cut a typed formula into numbers, names and signs."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal, cast

from ..messages import InputError, Remedy

MAX_LENGTH = 2000
"""This bounds the size of the tree, which the search evaluates thousands of times."""
BRACKETS = {"(": ")", "[": "]", "{": "}"}

Kind = Literal["number", "name", "sign", "break", "other", "end"]

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_WORD = rf"[^\W\d_π{_SUPERSCRIPTS}][^\Wπ{_SUPERSCRIPTS}]*"
# Prism starts a comment with a semicolon, where R and Python start another statement.
_TOKEN = re.compile(
    rf"""(?P<comment>\#.*|^[ \t]*;.*|;(?!\s*(?:[\w.()]+\s*(?:=|<-|~)|return\b)).*
        |\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)'''|\\\r?\n|^[ \t]*(?:import|from)[ ].*|^library\(.*)
    |(?P<break>[\n;])
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
    |(?P<raised>⁻?[{_SUPERSCRIPTS}]+)
    |(?P<sign>\*\*|[<>=!]=|<>|=[<>]|&&?|\|\|?|\.?[*/^]|[-+=~∼<>≤≥≠!:,()\[\]{{}}−–×·⋅∗÷π√])
    |(?:np|numpy|[mM]ath|(?:scipy\.|sp\.)?special)\.(?P<library>\w+)
    |(?:\w+\$)?`(?P<backquoted>[^`\n]+)`
    |(?:\w+(?P<index>\[))?["'“](?P<quoted>[^"'”\n]+)["'”](?(index)\])
    |(?:\w+\$)?(?P<name>{_WORD}(?:\.{_WORD})*(?:\[[0-9]+\])?)
    |(?P<other>\S)""",
    re.VERBOSE | re.MULTILINE,
)
_NAME_GOES_ON = re.compile(rf"[^\W{_SUPERSCRIPTS}]|\.\w")
_PLAIN = str.maketrans(f"−–×·⋅∗÷∼⁻{_SUPERSCRIPTS}₀₁₂₃₄₅₆₇₈₉", "--****/~-" + "0123456789" * 2)
_SIGNS = {"**": "^", ".*": "*", "./": "/", ".^": "^", "≤": "<=", "≥": ">=", "≠": "!=", "<>": "!="}
_SIGNS |= {"=<": "<=", "=>": ">="}
_NAMED_SIGNS = {"π": "pi", "√": "sqrt"}
_LIBRARY_NAMES = {"log": "ln", "e": "ℯ"}
# "mx", "b1x", "cx1x2" and "pix" are products; "Vmax" is not.
_TIMES_VARIABLE = re.compile(r"(pi|[^\W\d_](?:_?[0-9]+)?)([xX]|(?:[xX][1-9][0-9]*)+)")


class FormulaError(InputError):
    """A formula that cannot be read. `position` is the index of the character at fault, if any."""

    def __init__(
        self, message: str, position: int | None = None, remedies: Sequence[Remedy] = ()
    ) -> None:
        place = "" if position is None else f"At character {position + 1}: "
        super().__init__("formula", place + message, remedies)
        self.args = (message, position)  # as pickle passes them back to this constructor
        self.position = position


@dataclass(frozen=True)
class Token:
    """A piece of a formula, with the index of its first character."""

    kind: Kind
    text: str
    position: int
    is_whole: bool = False
    """Whether it is a quoted or known name, which is never a constant, a product or a keyword."""


Tokens = Sequence[Token]
END = Token("end", "", 0)


def tokenize(formula: str, known: Collection[str] = ()) -> list[Token]:
    """Return the formula's tokens. A `known` name stays whole, even with spaces or signs in it."""
    require_length(formula)
    present = sorted((name for name in known if name and name in formula), key=len, reverse=True)
    tokens: list[Token] = []
    position = 0
    while match := _TOKEN.search(formula, position):
        start, position = match.span()
        if name := next((each for each in present if _stands_at(formula, start, each)), ""):
            tokens.append(Token("name", name, start, is_whole=True))
            position = start + len(name)
        else:
            tokens += _tokens_of(match)
    return _with_keywords(tokens)


def texts_of(tokens: Tokens) -> list[str]:
    """Return the text of each token."""
    return [token.text for token in tokens]


def depths(tokens: Tokens) -> list[int]:
    """Return how many brackets are open after each token."""
    closing = BRACKETS.values()
    return list(accumulate((each.text in BRACKETS) - (each.text in closing) for each in tokens))


def split(tokens: Tokens, *signs: str) -> tuple[list[str], list[Tokens]]:
    """Return those of these signs that stand outside all brackets, and the parts around them."""
    outside = zip(tokens, depths(tokens), strict=True)
    cuts = [i for i, (token, depth) in enumerate(outside) if token.text in signs and not depth]
    parts = [tokens[start + 1 : end] for start, end in pairwise([-1, *cuts, len(tokens)])]
    return [tokens[cut].text for cut in cuts], parts


def until_closed(tokens: Tokens) -> Tokens:
    """Return the tokens up to the one that closes a bracket which was opened before them."""
    return tokens[: next((i for i, depth in enumerate(depths(tokens)) if depth < 0), None)]


def require_length(formula: str) -> None:
    """Refuse a formula that is longer than the limit."""
    if len(formula) > MAX_LENGTH:
        raise FormulaError(f"A formula can have at most {MAX_LENGTH:,} characters.")


def _stands_at(formula: str, start: int, name: str) -> bool:
    return formula.startswith(name, start) and not _NAME_GOES_ON.match(formula, start + len(name))


def _with_keywords(tokens: list[Token]) -> list[Token]:
    """Return the tokens with and, or and not as signs, except where they stand as values."""
    for index, token in enumerate(tokens[:-1]):
        if (word := token.text.lower()) not in ("and", "or", "not") or token.is_whole:
            continue
        before = tokens[index - 1] if index else Token("break", "", 0)
        follows_value = before.kind not in ("sign", "break") or before.text in BRACKETS.values()
        precedes_value = tokens[index + 1].kind != "sign" or tokens[index + 1].text in "([{-!"
        if precedes_value and follows_value == (word != "not"):
            tokens[index] = replace(token, kind="sign", text=word)
    return tokens


def _tokens_of(match: re.Match[str]) -> Iterator[Token]:
    kind, position = str(match.lastgroup), match.start()
    text = match[kind].translate(_PLAIN)
    if kind in ("quoted", "backquoted"):
        yield Token("name", match[kind], position, is_whole=True)
    elif kind == "library":
        yield Token("name", _LIBRARY_NAMES.get(text, text), position)
    elif kind == "name":
        yield from _names(text, position)
    elif kind == "raised":
        yield from (Token("sign", sign, position) for sign in ("^(-" if "-" in text else "^("))
        yield Token("number", text.lstrip("-")[:20], position)
        yield Token("sign", ")", position)
    elif text in _NAMED_SIGNS:
        yield Token("name", _NAMED_SIGNS[text], position)
    elif kind != "comment":
        yield Token(cast(Kind, kind), _SIGNS.get(text, text), position)


def _names(text: str, position: int) -> Iterator[Token]:
    """Yield a name, or the factors of a product such as mx."""
    name = re.sub(r"[\[\]]", "", text)  # p[0] is p0
    if re.search(r"(^|\.)[xX][.\[]|\.[xX]$", text) or not name.replace(".", "").isidentifier():
        yield Token("other", text, position)
    elif product := _TIMES_VARIABLE.fullmatch(name):
        yield Token("name", product[1], position)
        for variable in re.finditer("[xX][0-9]*", product[2]):
            yield Token("name", variable[0], position + product.start(2) + variable.start())
    else:
        yield Token("name", name, position)
