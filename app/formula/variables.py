"""Decide which names in a formula are its variables. Where nothing says, ask."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from ..headings import Headings
from ..messages import InputError, Note, listing
from .expression import Expression, Variable
from .grammar import ONE_LETTER, tree
from .parser import X_NAME, known_or_parameter, x_variables
from .script import Line, Script
from .tokens import FormulaError, Token

MAX_VARIABLES = 100
"""A name such as x999999 must not ask for that many lists."""

_DESMOS_X = re.compile(r"x_[1-9][0-9]?")


@dataclass(frozen=True)
class Variables:
    """The names that stand for a formula's predictors, in order."""

    names: tuple[str, ...]
    columns: tuple[int | None, ...]
    """The column that each name matched. Those with none take the data's predictors in order."""
    values: Mapping[str, Expression]
    """The variable that each spelling stands for."""
    is_x: bool = False
    """Whether they are x or x1, x2, …, which stand for the columns that were chosen."""
    notes: tuple[Note, ...] = ()


class WhichVariableError(InputError):
    """The formula names no variable. `choices` are the names that could be it."""

    def __init__(self, message: str, choices: tuple[str, ...]) -> None:
        super().__init__("formula", message)
        self.args = (message, choices)  # as pickle passes them back to this constructor
        self.choices = choices


def find_variables(
    script: Script,
    headings: Headings,
    chosen: Sequence[str],
    predictors: int | None,
    response: int | None,
) -> tuple[Script, Variables]:
    """Return the script with products such as kt taken apart, and its variables.

    `chosen` are those that the user named, and `response` is the column on the left, if any is.
    """
    present, declared = script.names, _declared(script)
    in_x = [name for name in present if X_NAME.fullmatch(name)]
    # As in z = a*x + b*y, for a table with those headings.
    is_in_space = "y" in present and {"x", "y"} <= {*headings.all} and response is not None
    if in_x and not is_in_space and all(map(X_NAME.fullmatch, declared)):
        if not all(map(X_NAME.fullmatch, chosen)):
            message = f"The formula holds {in_x[0]}, which is its variable. Leave this empty."
            raise InputError("variable", message)
        return script, _in_x(script, in_x, predictors, headings)

    free = [name for name in present if name not in script.defined]
    # As the base of a power, e is no column, even in a table whose columns run from a to e.
    is_base = any((a.text, b.text) == ("e", "^") for a, b in pairwise(script.right_sides))
    possible = [name for name in free if name != "e" or not is_base]
    names = chosen or declared or _matching(possible, headings, response) or _subscripted(free)
    if not names:
        raise _question(script, free, headings)
    kept = {*names, *script.arguments}
    script, notes = _with_products(script, names, [name for name in free if name not in kept])
    if absent := [name for name in chosen if name not in script.names]:
        message = f"The formula has no “{absent[0][:40]}”. It has {listing(free)}."
        raise InputError("variable", message)
    columns = tuple(map(headings.in_formula, names))
    if response is not None and response in columns:
        name = names[columns.index(response)]
        raise FormulaError(f"{name} is the column being fitted, so it cannot stand on the right.")
    values: dict[str, Expression] = {name: Variable(i) for i, name in enumerate(names)}
    return script, Variables(tuple(names), columns, values, notes=notes)


def _in_x(
    script: Script, spellings: Sequence[str], predictors: int | None, headings: Headings
) -> Variables:
    """Return the variables of a formula in x, with a note if any parameter is also a heading."""
    numbers = [int(name[1:]) for name in spellings if name[1:]]
    count = predictors or (
        min(max(numbers), MAX_VARIABLES) if len(numbers) == len(spellings) else 1
    )
    names = tuple(f"x{i + 1}" for i in range(count)) if count > 1 else ("x",)
    found = Variables(names, (None,) * count, x_variables(script.right_sides, count), is_x=True)
    parameters = (name for name in script.names if name not in (*spellings, *script.defined))
    if both := [name for name in parameters if name in headings.spellings]:
        message = (
            f"The formula holds x, so {listing(both)} counts as a parameter and not as a column. "
            "To use columns by name, write a heading in place of x too."
        )
        return replace(found, notes=(Note("parameter_named_as_column", message),))
    return found


def _declared(script: Script) -> list[str]:
    """Return the variables among the arguments: x or the first, if the parameters are there too."""
    used = {*script.names, *(name[-1] for name in script.names if _is_product(name))}
    arguments = [name for name in dict.fromkeys(script.arguments) if name in used]
    if script.is_code or set(script.names) <= set(arguments):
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
    """Return whether a name may be two factors, as kt may. KS and Kd are constants by custom."""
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
    tree(script.model.right, partial(known_or_parameter, {}))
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
