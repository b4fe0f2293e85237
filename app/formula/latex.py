"""Cut LaTeX, as Desmos copies it, into tokens. A name is one letter and its subscript."""

import re
from collections.abc import Iterator

from .functions import is_function
from .tokens import BRACKETS, Token, require_length, tokenize

_LATEX = re.compile(r"\\[A-Za-z]|_\{|^\s*y_\d\s*[~∼]")
_PIECE = re.compile(
    r"""(?P<bar>\\(?:left|right)\|)
    |\\(?:left|right|quad|[ ,;!:])(?![A-Za-z])|[$\\](?![A-Za-z])
    |(?:\\(?:operatorname|mathrm|text)\{(?P<word>\w+)\}|\\(?P<command>[A-Za-z]+)
        |(?P<called>[a-z]{2,})(?=\s*(?:\\left)?\()|(?P<letter>[^\W\d_]))
        (?:_(?:\{(?P<subscript>(?:[^{}]|\{\w*\})*)\}|(?P<index>\d+|\w)))?
    |(?P<plain>[0-9.]+|[<>]=|\n|\S)""",
    re.VERBOSE,
)
_COMMANDS = {"sim": "~", "approx": "~", "cdot": "*", "times": "*", "div": "/", "le": "≤", "ge": "≥"}


def is_latex(formula: str) -> bool:
    return bool(_LATEX.search(formula))


def tokenize_latex(formula: str) -> list[Token]:
    require_length(formula)
    tokens = [token for match in _PIECE.finditer(formula) for token in _tokens_of(match)]
    return list(_with_brackets(tokens))


def _tokens_of(match: re.Match[str]) -> Iterator[Token]:
    position = match.start()
    name = match["word"] or match["command"] or match["called"] or match["letter"]
    subscript = re.sub(r"\\(?:mathrm|text)|\W", "", match["subscript"] or match["index"] or "")
    if match["bar"]:
        plain = "abs(" if "left" in match["bar"] else ")"
    else:
        plain = match["plain"] or _COMMANDS.get(match["command"], "")
    if plain or not name:
        yield from (Token(token.kind, token.text, position) for token in tokenize(plain))
    elif name == "log":
        yield Token("name", f"log{subscript or 10}".replace("loge", "ln"), position)
    else:
        *factors, last = list(name) if match["called"] and not is_function(name) else [name]
        yield from (Token("name", factor, position) for factor in factors)
        last = {"π": "pi", "dfrac": "frac"}.get(last, last)
        yield Token("name", f"{last}_{subscript}" if subscript else last, position)


def _with_brackets(tokens: list[Token]) -> Iterator[Token]:
    """In "ln x + b" the function takes the one name that follows it."""
    padded = [Token("end", "", 0), *tokens, Token("end", "", 0)]
    for before, token, after in zip(padded, tokens, padded[2:], strict=False):
        is_alone = after.kind != "name" and after.text not in (*BRACKETS, "^")
        if is_function(before.text) and token.kind in ("name", "number") and is_alone:
            yield from (
                Token("sign", "(", token.position),
                token,
                Token("sign", ")", token.position),
            )
        else:
            yield token
