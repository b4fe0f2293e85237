"""Find the model in what was pasted: a line, several lines, an R call or a function's code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from .functions import is_function
from .grammar import is_constant
from .tokens import (
    BRACKETS,
    END,
    FormulaError,
    Token,
    Tokens,
    depths,
    split,
    texts_of,
    until_closed,
)

_CONTINUING = ("+", "-", "*", "/", "^", "=", "~")
"""A statement goes on past the end of a line if one of these stands on either side of that."""
_RESPONSE = re.compile(r"[yY](_\d)?")


@dataclass(frozen=True)
class Line:
    """The two sides of a statement. The left is empty where it has only an expression."""

    left: Tokens
    right: Tokens


@dataclass(frozen=True)
class Script:
    """What was pasted, without the program around it."""

    definitions: tuple[Line, ...]
    """The lines that each give one name a value."""
    model: Line
    arguments: tuple[str, ...] = ()
    """The names in the brackets of y(t) or def f(t, a, b)."""
    is_code: bool = False
    """Whether it is a function's code, whose arguments include the parameters."""

    @property
    def right_sides(self) -> list[Token]:
        return [token for line in (*self.definitions, self.model) for token in line.right]

    @cached_property
    def names(self) -> list[str]:
        """The names on the right sides that are no functions or constants, once each."""
        return plain_names(self.right_sides)

    @property
    def defined(self) -> list[str]:
        """The names that the definitions give values, once each."""
        return list(dict.fromkeys(line.left[0].text for line in self.definitions))


def read_script(tokens: Tokens) -> Script:
    """Return the model's line, and the definitions and arguments that came with it."""
    if "~" in texts_of(tokens):
        tokens = without_i(r_call(tokens)[1])
    arguments, body = _function(tokens)
    lines = [_line(statement) for statement in _statements(body)]
    is_code = bool(arguments)
    for line in [line for line in lines if _unpacks(line, arguments)]:
        lines.remove(line)
        if line.right[0].text == arguments[0] and len(arguments) > 2:  # As in x1, x2 = X.
            arguments = tuple(token.text for token in line.left if token.kind == "name")
            is_code = False
    if not lines:
        raise FormulaError("Type a formula, such as a*exp(-b*x).")
    model = lines.pop(_model_index(lines))
    for line in lines:
        if len(line.left) != 1 or line.left[0].kind != "name":
            message = "only one line can be the model. Each other line defines a name: u = x/k."
            raise FormulaError(message, [*line.left, *line.right][0].position if line.right else 0)
    if signature := _signature(model.left):
        return Script(tuple(lines), replace(model, left=model.left[:1]), signature)
    return Script(tuple(lines), model, arguments, is_code)


def plain_names(tokens: Tokens) -> list[str]:
    """Return the names that are not functions or constants, once each."""
    names = (
        token.text
        for token, after in pairwise([*tokens, END])
        if token.kind == "name" and not is_constant(token)
        if not (is_function(token.text) and after.text in (*BRACKETS, "^"))
    )
    return list(dict.fromkeys(names))


def r_call(tokens: Tokens) -> tuple[str, Tokens, list[str]]:
    """Return the function of a call such as nls(y ~ …, data = d), its model and its keywords.

    Where ~ stands in no call, the function is empty and the model is all of the tokens.
    """
    texts, levels = texts_of(tokens), depths(tokens)
    if "~" not in texts or levels[tilde := texts.index("~")] < 1:
        return "", tokens, []
    opening = max((i + 1 for i in range(tilde) if levels[i] < levels[tilde]), default=0)
    inside = [token for token in until_closed(tokens[opening + 1 :]) if token.kind != "break"]
    keywords, values = [], []
    for argument in split(inside, ",")[1]:
        is_named = texts_of(argument[1:2]) == ["="]
        keywords += [argument[0].text] if is_named else []
        values.append(argument[2:] if is_named else argument)
    model = next((each for each in values if "~" in texts_of(each)), [])
    return texts[opening - 1] if opening else "(", model, keywords


def without_i(tokens: Tokens) -> list[Token]:
    """Return the tokens without R's I, which only marks the bracket after it as arithmetic."""
    return [one for one, after in pairwise([*tokens, END]) if (one.text, after.text) != ("I", "(")]


def _function(tokens: Tokens) -> tuple[tuple[str, ...], Tokens]:
    """Return the arguments and body of a def, lambda or function, if the tokens hold one."""
    texts, levels = texts_of(tokens), depths(tokens)
    for start, word in enumerate(texts[:-1]):
        ahead = range(start + 1, len(tokens))
        if word in ("def", "lambda") and tokens[start + 1].kind == "name":
            stop = next((i for i in ahead if (texts[i], levels[i]) == (":", levels[start])), 0)
        elif word == "function" and texts[start + 1] == "(":
            stop = next((i for i in ahead if levels[i] == levels[start]), 0)
        else:
            continue
        if stop:
            depth = levels[start] + (word != "lambda")
            arguments = tuple(
                texts[i]
                for i in range(start + 1, stop)
                if texts[i - 1] in ("lambda", "(", ",", "*", "\n")
                and (tokens[i].kind, levels[i]) == ("name", depth)
            )
            before = max((i + 1 for i in range(start) if tokens[i].kind == "break"), default=0)
            return arguments, [*tokens[:before], *_body(tokens[stop + 1 :], levels[start] > 0)]
    return (), tokens


def _body(tokens: Tokens, is_argument: bool) -> Tokens:
    """Return what lies within R's braces, or before a call around a lambda goes on."""
    opening = next((i for i, token in enumerate(tokens) if token.kind != "break"), 0)
    if texts_of(tokens[opening : opening + 1]) == ["{"]:
        tokens = tokens[opening + 1 :]
    body = until_closed(tokens)
    return split(body, ",")[1][0] if is_argument else body


def _statements(tokens: Tokens) -> Iterator[Tokens]:
    """Yield each statement up to a return. One goes on within brackets and across an operator."""
    statement: list[Token] = []
    is_broken = False
    for token, depth in zip(tokens, [0, *depths(tokens)], strict=False):
        if token.kind == "break":
            is_broken = depth == 0 and bool(statement) and statement[-1].text not in _CONTINUING
            continue
        if is_broken and token.text not in _CONTINUING:
            if statement[0].text == "return":
                break
            yield statement
            statement = []
        is_broken = False
        statement.append(token)
    if statement:
        yield statement


def _line(statement: Tokens) -> Line:
    """Return the sides of a statement, which =, ~, <- or := may separate."""
    if statement[0].text == "return" and texts_of(statement[1:2]) not in (["+"], ["*"], ["/"]):
        return Line((), statement[1:])
    if statement[0].text == "where" and texts_of(statement[2:3]) == ["="]:
        statement = statement[1:]
    texts = texts_of(statement)
    for index, depth in enumerate(depths(statement)):
        for sign in (["="], ["~"], ["<", "-"], [":", "="]):
            if depth == 0 and texts[index : index + len(sign)] == sign:
                return Line(statement[:index], statement[index + len(sign) :])
    return Line((), statement)


def _unpacks(line: Line, arguments: Sequence[str]) -> bool:
    """Return whether a line takes an argument apart, as a, b = p does."""
    return "," in texts_of(line.left) and len(line.right) == 1 and line.right[0].text in arguments


def _model_index(lines: Sequence[Line]) -> int:
    """Return the last line that defines no name, or else y, or else a name that no line uses."""
    used = {token.text for line in lines for token in line.right}

    def rank(index: int) -> tuple[bool, bool, bool, int]:
        left = "".join(texts_of(lines[index].left))
        return len(lines[index].left) != 1, bool(_RESPONSE.fullmatch(left)), left not in used, index

    return max(range(len(lines)), key=rank)


def _signature(left: Tokens) -> tuple[str, ...]:
    """Return the names in the brackets of y(t) or f(S, I)."""
    shape = "".join("n" if token.kind == "name" else token.text for token in left)
    if re.fullmatch(r"n\(n(,n)*\)", shape) and not is_function(left[0].text):
        return tuple(texts_of(left[2::2]))
    return ()
