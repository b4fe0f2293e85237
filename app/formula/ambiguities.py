"""Names that a formula's author may have meant in another way: e, and log."""

import re

from ..messages import Note, Remedy, question
from .algebra import replaced
from .expression import Call, Expression, Number, Operation, Symbol
from .structure import nodes, symbols
from .tokens import BRACKETS, Token, Tokens, split, tokenize, until_closed

_E = Symbol("e")
_E_AS_BASE = re.compile(r"(?<![^\W\d])e(?=\s*(?:\^|\*\*|[²³]))")


def settle_e(expression: Expression, text: str) -> tuple[Expression, list[Note]]:
    """Return the model with the likelier meaning for e in e^2 or e^b, and a question about it.

    It is a parameter if it is squared, as a width is, or follows a parameter d, or is one
    elsewhere in the formula. Otherwise it is Euler's number.
    """
    powers = [
        node
        for node in nodes(expression)
        if isinstance(node, Operation) and node.operator == "^" and node.left == _E
    ]
    if not powers:
        return expression, []
    with_euler = replaced(expression, {power: Call("exp", power.right) for power in powers})
    others = symbols(with_euler)
    if "e" in others:
        return expression, []

    def asking(message: str, name: str, label: str) -> list[Note]:
        """Return the question, with a button that writes `name` for e if the text allows that."""
        rewritten, count = _E_AS_BASE.subn(name, text)
        remedies = [Remedy(label, {"formula": rewritten})] if count == len(powers) else []
        return [question(message, *remedies)]

    spare = next(name for count in range(1, 30) if (name := f"e{count}") not in others)
    if "d" in others or any(power.right == Number(2) for power in powers):
        message = (
            f"Is e a parameter, or Euler’s number, 2.718? It is fitted as a parameter. Rename it "
            f"{spare} to confirm that, or write exp(…) for Euler’s number."
        )
        return expression, asking(message, "ℯ", "It is Euler’s number")
    message = (
        "Is e Euler’s number, 2.718, or a parameter? It is read as Euler’s number. Write exp(…) "
        f"to confirm that, or rename it {spare} to fit it."
    )
    return with_euler, asking(message, spare, "It is a parameter")


def logarithm_notes(tokens: Tokens) -> list[Note]:
    """Return a note if log is used without a base, where the base only rescales a parameter."""
    if _bare_logarithms(tokens):
        message = "log was read as the natural logarithm, ln. For base 10, write log10."
        return [Note("natural_log", message)]
    return []


def logarithm_questions(text: str, field: str) -> list[Note]:
    """Return a warning if log is used without a base, where the base decides a reported value.

    A pH or a pIC50 needs base 10, which is also what log means in spreadsheets and in Prism.
    """
    # Here a semicolon starts an entry, and no comment.
    tokens = tokenize(text.replace(";", "\n")) if "log" in text.lower() else []
    if not (logarithms := _bare_logarithms(tokens)):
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


def _bare_logarithms(tokens: Tokens) -> list[Token]:
    """Return each log that is called with one argument, and so states no base."""
    return [
        token
        for index, token in enumerate(tokens[:-1])
        if token.text.lower() == "log" and tokens[index + 1].text in BRACKETS
        if len(split(until_closed(tokens[index + 2 :]), ",")[1]) == 1
    ]
