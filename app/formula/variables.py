"""Decide which names in a formula are its variables. Where nothing says, ask."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..headings import Headings
from ..messages import InputError, Note, listing
from .expression import Expression, Variable
from .functions import is_function
from .grammar import ONE_LETTER, is_constant, tree
from .parser import X_NAME, known_or_parameter, x_variables
from .script import Line, Script, Tokens
from .tokens import BRACKETS, FormulaError, Token

MAX_VARIABLES = 100

_DESMOS_X = re.compile(r"x_[1-9][0-9]?")


@dataclass(frozen=True)
class Variables:
    names: tuple[str, ...]
    columns: tuple[int | None, ...]
    """The column that each name matched. Those with none take the data's predictors in order."""
    values: Mapping[str, Expression]
    """The variable that each spelling stands for."""
    is_x: bool = False
    notes: tuple[Note, ...] = ()


class WhichVariableError(InputError):
    """The formula names no variable. `choices` are the names that could be it."""

    def __init__(self, message: str, choices: tuple[str, ...]) -> None:
        super().__init__("formula", message)
        self.args = (message, choices)  # as pickle passes them back to this constructor
        self.choices = choices


def plain_names(tokens: Tokens) -> list[str]:
    """Return the names that are not functions or constants, once each."""
    pairs = pairwise([*tokens, Token("end", "", 0)])
    names = (
        token.text
        for token, after in pairs
        if token.kind == "name" and not is_constant(token)
        if not (is_function(token.text) and after.text in (*BRACKETS, "^"))
    )
    return list(dict.fromkeys(names))


def find_variables(
    script: Script, headings: Headings, variable: str, predictors: int | None, response: int | None
) -> tuple[Script, Variables]:
    """Return the script with products such as kt taken apart, and its variables."""
    chosen = [name.strip() for name in variable.split(",") if name.strip()]
    present = plain_names(script.right_sides)
    declared = _declared(script, present)
    in_x = [name for name in present if X_NAME.fullmatch(name)]
    # As in z = a*x + b*y, for a table with those headings.
    is_in_space = "y" in present and {"x", "y"} <= {*headings.all} and response is not None
    if in_x and not is_in_space and all(map(X_NAME.fullmatch, declared)):
        if not all(map(X_NAME.fullmatch, chosen)):
            message = f"The formula holds {in_x[0]}, which is its variable. Leave this empty."
            raise InputError("variable", message)
        found = _in_x(script.right_sides, in_x, predictors)
        return script, replace(found, notes=_namesakes(script, headings))

    defined = {line.left[0].text for line in script.definitions}
    free = [name for name in present if name not in defined]
    # As the base of a power, e is no column, even in a table whose columns run from a to e.
    is_base = any((a.text, b.text) == ("e", "^") for a, b in pairwise(script.right_sides))
    possible = [name for name in free if name != "e" or not is_base]
    names = chosen or declared or _matching(possible, headings, response) or _subscripted(free)
    if not names:
        raise _question(script, free, headings)
    kept = {*names, *defined, *script.arguments}
    script, notes = _with_products(script, names, [name for name in free if name not in kept])
    for name in {*chosen} - {*plain_names(script.right_sides)}:
        raise InputError("variable", f"The formula has no “{name[:40]}”. It has {listing(free)}.")
    columns = tuple(map(headings.in_formula, names))
    if response is not None and response in columns:
        name = names[columns.index(response)]
        raise FormulaError(f"{name} is the column being fitted, so it cannot stand on the right.")
    values: dict[str, Expression] = {name: Variable(i) for i, name in enumerate(names)}
    return script, Variables(tuple(names), columns, values, notes=notes)


def _in_x(tokens: Tokens, spellings: Sequence[str], predictors: int | None) -> Variables:
    count = predictors or min(MAX_VARIABLES, max(int(name[1:] or 1) for name in spellings))
    if not predictors and any(len(name) == 1 for name in spellings):
        count = 1
    names = tuple(f"x{i + 1}" for i in range(count)) if count > 1 else ("x",)
    return Variables(names, (None,) * count, x_variables(tokens, count), is_x=True)


def _namesakes(script: Script, headings: Headings) -> tuple[Note, ...]:
    """Return a note if a formula in x has parameters that are also headings."""
    taken = {line.left[0].text for line in script.definitions}
    names = [name for name in plain_names(script.right_sides) if not X_NAME.fullmatch(name)]
    if both := [name for name in names if name in headings.spellings and name not in taken]:
        message = (
            f"The formula holds x, so {listing(both)} counts as a parameter and not as a column. "
            "To use columns by name, write a heading in place of x too."
        )
        return (Note("parameter_named_as_column", message),)
    return ()


def _declared(script: Script, present: Sequence[str]) -> list[str]:
    """Return the variables among the arguments: x or the first, if the parameters are there too."""
    arguments = [
        argument
        for argument in dict.fromkeys(script.arguments)
        if any(name == argument or (_is_product(name) and name[-1] == argument) for name in present)
    ]
    if script.is_code or set(present) <= set(arguments):
        return [name for name in arguments if X_NAME.fullmatch(name)] or arguments[:1]
    return arguments


def _matching(free: Sequence[str], headings: Headings, response: int | None) -> list[str]:
    """Return the names of columns or, failing those, of columns that end products such as kt."""

    def is_column(name: str) -> bool:
        exact = headings.in_formula(name, loosely=False)
        return exact is not None or headings.in_formula(name) not in (None, response)

    endings = dict.fromkeys(name[-1] for name in free if _is_product(name) and name[-1] != "e")
    return [*filter(is_column, free)] or [*filter(is_column, endings)]


def _subscripted(free: Sequence[str]) -> list[str]:
    """Return Desmos's x_1 and x_2, alone or ending a product."""
    found = (match[0] for name in free if (match := _DESMOS_X.search(name)))
    return sorted({*found}, key=lambda name: int(name[2:]))


def _is_product(name: str) -> bool:
    # KS and Kd are constants by convention.
    return bool(ONE_LETTER.fullmatch(name[:-1])) and name[-1].isalpha() and name[0] != "K"


def _with_products(
    script: Script, variables: Sequence[str], others: Sequence[str]
) -> tuple[Script, tuple[Note, ...]]:
    """Return the script with each name such as kt written as k·t, and a note that says so."""
    products = {
        name: (name.removesuffix(variable), variable)
        for name in others
        for variable in variables
        if name.endswith(variable) and (len(variable) == 1 or _DESMOS_X.fullmatch(variable))
        if _is_product(name.removesuffix(variable) + "x")
    }

    def apart(line: Line) -> Line:
        right: list[Token] = []
        for token in line.right:
            factor, variable = products.get(token.text, (token.text, ""))
            right.append(replace(token, text=factor))
            if variable:
                right.append(Token("name", variable, token.position + len(factor)))
        return Line(line.left, right)

    read = [f"{name} as {'·'.join(parts)}" for name, parts in products.items()]
    notes = (Note("product", f"Read {listing(read)}."),) if read else ()
    lines = tuple(map(apart, script.definitions))
    return replace(script, definitions=lines, model=apart(script.model)), notes


def _question(script: Script, free: Sequence[str], headings: Headings) -> InputError:
    """Return the refusal of a formula with no variable, unless it has a plainer fault."""
    tree(script.model.right, lambda token, called: known_or_parameter({}, token, called))
    choices = tuple(name for name in free if name != "e")
    if not choices:
        return FormulaError("The formula has no variable. Write it in terms of x.")
    if len(choices) == 1:
        return FormulaError(f"The formula has only {choices[0]}. It needs x and a parameter.")
    example = next((name for name in "tTSLC" if name in choices), choices[len(choices) // 2])
    advice = f"Write x in its place, or start the formula with y({example}) ="
    if named := [heading for heading in headings.all if heading]:
        advice += f", or use a heading: {listing(named)}"
    return WhichVariableError(
        f"Which of {listing(choices, 20)} is the variable? {advice}.", choices
    )
