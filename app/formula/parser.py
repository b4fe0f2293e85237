"""Read one expression, and say what its names stand for."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial

from ..headings import unstyled
from ..messages import InputError, listing
from .expression import Expression, Symbol, Variable
from .functions import bare_function
from .grammar import EULER, ONE_LETTER, tree
from .tokens import FormulaError, Token, tokenize

X_NAME = re.compile(r"[xX]([1-9][0-9]*)?")


def parse(formula: str, predictors: int = 1) -> Expression:
    """Return the tree of an expression in x, or in x1, x2, …, whose other names are parameters."""
    tokens = tokenize(formula)
    return tree(tokens, partial(known_or_parameter, x_variables(tokens, predictors)))


def parse_over(text: str, names: Mapping[str, Expression], field: str) -> Expression:
    """Return the tree of an expression that may use only `names`, which stand for their values."""

    def resolve(token: Token, _: bool) -> Expression:
        if known := closest(token.text, names):
            return names[known]
        if token.text == "e":
            return EULER
        refuse_bare_function(token)
        advice = f" Use {listing(list(names), 12)}." if names else ""
        raise FormulaError(f"“{token.text}” is not known here.{advice}")

    with refused_in(field, text):
        return tree(tokenize(text, names), resolve)


@contextmanager
def refused_in(field: str, text: str) -> Iterator[None]:
    """Turn a fault of an expression into a refusal of the field that holds it, which quotes it."""
    try:
        yield
    except FormulaError as error:
        raise InputError(field, f"In “{text.strip()[:60]}”: {error.args[0]}") from None


def closest(typed: str, known: Collection[str]) -> str | None:
    """Return the name itself, or the only one that differs just in style, as Km does from k_m."""
    if typed in known:
        return typed
    wanted = unstyled(typed)
    alike = [name for name in known if unstyled(name) == wanted]
    return alike[0] if len(alike) == 1 else None


def known_or_parameter(known: Mapping[str, Expression], token: Token, called: bool) -> Expression:
    """Return what a known name stands for, or else a parameter, if the name can be one."""
    name = token.text
    if name in known:
        return known[name]
    refuse_bare_function(token)
    if name == "y":
        raise FormulaError("y cannot stand on the right. Solve for y.", token.position)
    if called and not (ONE_LETTER.fullmatch(name) or "_" in name[1:2]):
        message = f"“{name}” is not a known function. To multiply, write * between the factors."
        raise FormulaError(message, token.position)
    if not name.replace(".", "").isidentifier():
        raise FormulaError(f"the data have no column “{name}”.", token.position)
    return Symbol(name)


def x_variables(tokens: Iterable[Token], predictors: int) -> dict[str, Expression]:
    """Return the variable for each spelling of x, or of x1, x2, …, among the tokens."""
    found: dict[str, Expression] = {}
    for token in tokens:
        if not (match := X_NAME.fullmatch(token.text)):
            continue
        number = match[1]
        if int(number or 1) <= predictors and (number or predictors == 1):
            found[token.text] = Variable(int(number or 1) - 1)
        elif predictors == 1:
            message = f"the data have only x, and no {token.text}. For a power, write x^{number}."
            raise FormulaError(message, token.position)
        else:
            message = f"the data have x1 to x{predictors}, and no {token.text}."
            raise FormulaError(message, token.position)
    return found


def refuse_bare_function(token: Token) -> None:
    """Refuse a name such as sinx, which holds a function that lacks its brackets."""
    if function := bare_function(token.text):
        message = f"{function} needs brackets straight after it, as in {function}(x)."
        raise FormulaError(message, token.position)
