"""Find the model in what was pasted: a line, several lines, an R call or a function's code."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from .functions import is_function
from .tokens import FormulaError, Token, depths

Tokens = Sequence[Token]

_CONTINUING = ("+", "-", "*", "/", "^", "=", "~")
_RESPONSE = re.compile(r"[yY](_\d)?")


@dataclass(frozen=True)
class Line:
    left: Tokens
    right: Tokens


@dataclass(frozen=True)
class Script:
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


def read_script(tokens: Tokens) -> Script:
    """Return the model's line, and the definitions and arguments that came with it."""
    arguments, body = _function(_r_formula(tokens))
    lines = [_line(statement) for statement in _statements(body)]
    is_code = bool(arguments)
    for line in [line for line in lines if _unpacks(line, arguments)]:
        lines.remove(line)
        if line.right[0].text == arguments[0] and len(arguments) > 2:  # as in x1, x2 = X
            arguments, is_code = (
                tuple(name.text for name in line.left if name.kind == "name"),
                False,
            )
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


def _texts(tokens: Tokens) -> list[str]:
    return [token.text for token in tokens]


def _r_formula(tokens: Tokens) -> Tokens:
    """Return y ~ … from within a call such as nls(y ~ …, data), without R's I()."""
    texts, levels = _texts(tokens), depths(tokens)
    if "~" not in texts:
        return tokens
    start, stop, tilde = 0, len(tokens), texts.index("~")
    if depth := levels[tilde]:
        ends = [
            i for i, at in enumerate(levels) if at < depth or (at == depth and texts[i] in ",=")
        ]
        start = max((i + 1 + (levels[i] < depth) for i in ends if i < tilde), default=0)
        stop = min((i for i in ends if i > tilde), default=stop)
    calls = list(pairwise([*texts, ""]))
    return [tokens[i] for i in range(start, stop) if calls[i] != ("I", "(")]


def _function(tokens: Tokens) -> tuple[tuple[str, ...], Tokens]:
    """Return the arguments and body of a def, lambda or function, if the tokens hold one."""
    texts, levels = _texts(tokens), depths(tokens)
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
    if _texts(tokens[opening : opening + 1]) == ["{"]:
        tokens = tokens[opening + 1 :]
    for index, depth in enumerate(depths(tokens)):
        if depth < 0 or (is_argument and depth == 0 and tokens[index].text == ","):
            return tokens[:index]
    return tokens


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
    if statement[0].text == "return" and _texts(statement[1:2]) not in (["+"], ["*"], ["/"]):
        return Line((), statement[1:])
    if statement[0].text == "where" and _texts(statement[2:3]) == ["="]:
        statement = statement[1:]
    texts = _texts(statement)
    for index, depth in enumerate(depths(statement)):
        for sign in (["="], ["~"], ["<", "-"], [":", "="]):
            if depth == 0 and texts[index : index + len(sign)] == sign:
                return Line(statement[:index], statement[index + len(sign) :])
    return Line((), statement)


def _unpacks(line: Line, arguments: Sequence[str]) -> bool:
    return "," in _texts(line.left) and len(line.right) == 1 and line.right[0].text in arguments


def _model_index(lines: Sequence[Line]) -> int:
    """Return the last line that defines no name, or else y, or else a name that no line uses."""
    used = {token.text for line in lines for token in line.right}

    def rank(index: int) -> tuple[bool, bool, bool, int]:
        left = "".join(_texts(lines[index].left))
        return len(lines[index].left) != 1, bool(_RESPONSE.fullmatch(left)), left not in used, index

    return max(range(len(lines)), key=rank)


def _signature(left: Tokens) -> tuple[str, ...]:
    """Return the names in the brackets of y(t) or f(S, I)."""
    shape = "".join("n" if token.kind == "name" else token.text for token in left)
    if re.fullmatch(r"n\(n(,n)*\)", shape) and not is_function(left[0].text):
        return tuple(_texts(left[2::2]))
    return ()
