"""Names that a formula's author may have meant in another way: e, and log."""

import re
from collections.abc import Sequence
from itertools import takewhile

from ..messages import Note, Remedy
from .algebra import replaced
from .expression import Call, Expression, Number, Operation, Symbol
from .structure import children, nodes, symbols
from .tokens import BRACKETS, Token, depths, tokenize

_E = Symbol("e")
_E_AS_BASE = re.compile(r"(?<![^\W\d])e(?=\s*(?:\^|\*\*|[²³]))")


def settle_e(expression: Expression, text: str) -> tuple[Expression, list[Note]]:
    """Return the model with the likelier meaning for e in e^2 or e^b, and a question about it.

    It is a parameter if it is squared, as a width is, or follows a parameter d, or is one
    elsewhere in the formula. Otherwise it is Euler's number.
    """
    powers = [node for node in nodes(expression) if _is_power_of_e(node)]
    exponents = [children(power)[1] for power in powers]
    if not powers:
        return expression, []
    with_euler = replaced(
        expression,
        {power: Call("exp", each) for power, each in zip(powers, exponents, strict=True)},
    )
    others = symbols(with_euler)
    if "e" in others:
        return expression, []
    can_rewrite = len(_E_AS_BASE.findall(text)) == len(powers)

    def question(message: str, name: str, label: str) -> list[Note]:
        remedy = Remedy(label, {"formula": _E_AS_BASE.sub(name, text)})
        return [Note("question", message, "warning", remedies=(remedy,) * can_rewrite)]

    spare = next(name for count in range(1, 30) if (name := f"e{count}") not in others)
    if "d" in others or Number(2) in exponents:
        message = (
            f"Is e a parameter, or Euler’s number, 2.718? It is fitted as a parameter. Rename it "
            f"{spare} to confirm that, or write exp(…) for Euler’s number."
        )
        return expression, question(message, "ℯ", "It is Euler’s number")
    message = (
        "Is e Euler’s number, 2.718, or a parameter? It is read as Euler’s number. Write exp(…) "
        f"to confirm that, or rename it {spare} to fit it."
    )
    return with_euler, question(message, spare, "It is a parameter")


def _is_power_of_e(node: Expression) -> bool:
    return isinstance(node, Operation) and node.operator == "^" and node.left == _E


def logarithm_notes(tokens: Sequence[Token]) -> list[Note]:
    """Return a note if log is used without a base, where the base only rescales a parameter."""
    if _bare_logarithms(tokens):
        message = "log was read as the natural logarithm, ln. For base 10, write log10."
        return [Note("natural_log", message)]
    return []


def logarithm_questions(text: str, field: str) -> list[Note]:
    """Return a warning if log is used without a base, where the base decides a reported value.

    A pH or a pIC50 needs base 10, which is also what log means in spreadsheets and in Prism.
    """
    if "log" not in text.lower() or not (logarithms := _bare_logarithms(_all_tokens(text))):
        return []

    def written_as(name: str) -> dict[str, str]:
        rewritten = text
        for token in reversed(logarithms):
            rewritten = rewritten[: token.position] + name + rewritten[token.position + 3 :]
        return {field: rewritten}

    message = (
        "log was read as the natural logarithm, ln, which is 2.303 times the one to base 10 that "
        "a pH or a pIC50 needs. Write ln or log10 to say which you mean."
    )
    remedies = Remedy("Use base 10", written_as("log10")), Remedy("Keep ln", written_as("ln"))
    return [Note("natural_log", message, "warning", remedies=remedies)]


def _all_tokens(text: str) -> list[Token]:
    return tokenize(text.replace(";", "\n"))  # Here a semicolon starts an entry, and no comment.


def _bare_logarithms(tokens: Sequence[Token]) -> list[Token]:
    """Return each log that is called with one argument, and so states no base."""
    found = []
    for index, token in enumerate(tokens[:-1]):
        if token.text.lower() == "log" and tokens[index + 1].text in BRACKETS:
            rest = zip(tokens[index + 1 :], depths(tokens[index + 1 :]), strict=True)
            inside = takewhile(lambda pair: pair[1] > 0, rest)
            if not any(each.text == "," and depth == 1 for each, depth in inside):
                found.append(token)
    return found
