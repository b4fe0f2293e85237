"""Cut LaTeX into tokens. In a regression from Desmos, a name is one letter and its subscript."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

from .functions import is_function
from .tokens import BRACKETS, END, Token, require_length, tokenize

_DESMOS = re.compile(r"\\sim|^\s*y_\{?\d\}?\s*[~∼]")
_LATEX = re.compile(rf"\\[A-Za-z]|_\{{|{_DESMOS.pattern}")
_PIECE = re.compile(
    r"""(?P<bar>\\(?:left|right)\|)
    |\\(?:left|right|quad)(?![A-Za-z])|\\[,;!:]|\$|\\(?![A-Za-z])
    |(?:\\(?:operatorname|mathrm|text)\{(?P<word>[^\W_]\w*)\}|\\(?P<command>[A-Za-z]+)
        |(?P<letters>[^\W\d_]+\d*))
        (?:_(?:\{(?P<subscript>(?:[^{}]|\{\w*\})*)\}|(?P<index>\d+|\w)))?
    |(?P<plain>[0-9.]+|[<>]=|\n|\S)""",
    re.VERBOSE,
)
_COMMANDS = {
    "sim": "~",
    "approx": "~",
    "cdot": "*",
    "times": "*",
    "div": "/",
    "dfrac": "frac",
    "le": "≤",
    "ge": "≥",
}


def is_latex(formula: str) -> bool:
    """Return whether a formula is written in LaTeX."""
    return bool(_LATEX.search(formula))


def tokenize_latex(formula: str, known: Collection[str]) -> list[Token]:
    """Return the tokens that the same formula would have in plain text."""
    require_length(formula)
    is_desmos = bool(_DESMOS.search(formula))
    tokens = []
    for match in _PIECE.finditer(formula):
        pieces = _tokens_of(match, known, is_desmos)
        tokens += [replace(token, position=match.start() + token.position) for token in pieces]
    return list(_with_brackets(tokens))


def _tokens_of(match: re.Match[str], known: Collection[str], is_desmos: bool) -> list[Token]:
    name = match["word"] or match["command"] or match["letters"]
    subscript = re.sub(r"\\(?:mathrm|text)|\W", "", match["subscript"] or match["index"] or "")
    if match["bar"]:
        return tokenize("abs(" if "left" in match["bar"] else ")")
    if not name or match["command"] in _COMMANDS:
        return tokenize(match["plain"] or _COMMANDS.get(match["command"], ""))
    if name == "log":
        return tokenize(f"log{subscript or 10}".replace("loge", "ln"))
    if is_desmos and match["letters"] and not (is_function(name) or name in known):
        name = " ".join(re.findall(r"\D\d*", name))
    *factors, last = tokenize(name, known)
    return [*factors, replace(last, text=f"{last.text}_{subscript}") if subscript else last]


def _with_brackets(tokens: list[Token]) -> Iterator[Token]:
    """Yield the tokens, with brackets round the one name after a function, as in ln x + b."""
    padded = [END, *tokens, END]
    for before, token, after in zip(padded, tokens, padded[2:], strict=False):
        is_alone = after.kind != "name" and after.text not in (*BRACKETS, "^")
        if is_function(before.text) and token.kind in ("name", "number") and is_alone:
            yield Token("sign", "(", token.position)
            yield token
            yield Token("sign", ")", token.position)
        else:
            yield token
