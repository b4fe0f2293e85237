"""Read a formula as it was pasted, and record how each of its names was understood."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..headings import Headings
from ..messages import InputError, Note, listing
from .ambiguities import logarithm_notes, settle_e
from .expression import Expression, Variable
from .functions import is_function
from .grammar import tree
from .latex import is_latex, tokenize_latex
from .parser import known_or_parameter
from .script import Line, Script, plain_names, read_script
from .slips import check_spelling
from .structure import symbols, variables
from .tokens import FormulaError, Token, Tokens, tokenize
from .variables import Variables, WhichVariableError, find_variables

MAX_PARAMETERS = 20
"""The search for a minimum grows with each parameter, and this bounds its time."""

_HIDDEN_FUNCTION = re.compile(r"(ln|log10|log2|log|sqrt)_?(.+)", re.IGNORECASE)
_AS_LEFT_SIDE = r"(?m)(?:^|[(=])\s*%s\s*(?:~|=(?!=))"
_R_START = re.compile(r"\bstart\s*=\s*(?:list|c)\(([^()]*)\)")


@dataclass(frozen=True)
class Meaning:
    """How one name in a formula was understood."""

    name: str
    role: Literal["response", "variable", "parameter", "definition", "unused"]
    column: int | None = None
    """The index of the heading that it matched."""


@dataclass(frozen=True)
class TypedFormula:
    """A model with parameters, and what each of its other names stands for."""

    expression: Expression
    variables: tuple[Meaning, ...]
    """The name of each predictor, in order."""
    response: Meaning
    y_transform: Expression | None
    """The left side in terms of Variable(0), where it is more than a name."""
    definitions: tuple[Meaning, ...]
    is_in_x: bool
    """Whether its variables are x or x1, x2, …, and not names of their own."""
    start: str
    """The starting values in a pasted R call."""
    notes: tuple[Note, ...]

    @property
    def parameters(self) -> tuple[str, ...]:
        return symbols(self.expression)

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        """What each name in the formula was taken for."""
        parameters = (Meaning(name, "parameter") for name in self.parameters)
        return (self.response, *self.variables, *parameters, *self.definitions)


def read_formula(
    text: str, headings: Sequence[str] = (), variable: str = "", predictors: int | None = None
) -> TypedFormula:
    """Return the model that the text holds, with the meaning of each of its names.

    `predictors` is how many the data give to x1, x2, …; by default, as many as the text names.
    """
    columns = Headings(headings)
    chosen = [name.strip() for name in variable.split(",") if name.strip()]
    script = script_of(text, columns, chosen)
    response, y_transform = _left_side(script.model.left, columns)
    try:
        script, found = find_variables(script, columns, chosen, predictors, response.column)
    except WhichVariableError:  # A slip in a heading would explain it.
        check_spelling(text, script, columns, response.name, None)
        raise
    check_spelling(text, script, columns, response.name, found)
    if response.name in found.values:
        message = f"{response.name} stands on both sides. Solve the formula for y."
        raise FormulaError(message, script.model.left[0].position if script.model.left else None)
    expression, definitions = _right_side(script, found.values)
    expression, on_e = settle_e(expression, text)
    if not variables(expression):
        raise FormulaError(f"The model's own line does not use {listing(found.names)}.")
    if not 1 <= len(symbols(expression)) <= MAX_PARAMETERS:
        raise FormulaError(
            f"A formula needs from 1 to {MAX_PARAMETERS} parameters to fit, such as a and b in "
            f"a*x + b. This one has {len(symbols(expression))}."
        )
    return TypedFormula(
        expression,
        tuple(Meaning(name, "variable", found.columns[i]) for i, name in enumerate(found.names)),
        response,
        y_transform,
        definitions,
        found.is_x,
        start[1] if (start := _R_START.search(text)) else "",
        (*on_e, *_notes(script, expression, found, definitions)),
    )


def script_of(text: str, columns: Headings, variables: Sequence[str] = ()) -> Script:
    """Return the lines of a formula, in which each heading and each variable is one name."""
    known = columns.spellings | {*variables}
    # A column that was computed for the formula is headed by its part of the formula.
    known |= {
        heading
        for heading in columns.all
        if heading and heading in text and heading not in known
        if re.search("[=!]=", heading) or re.search(_AS_LEFT_SIDE % re.escape(heading), text)
    }
    return read_script((tokenize_latex if is_latex(text) else tokenize)(text, known))


def formula_shape(
    text: str, headings: Sequence[str] = (), variable: str = ""
) -> tuple[int, tuple[str, ...]]:
    """Return the number of predictors and the parameters' names, or 1 and none for a fault."""
    try:
        formula = read_formula(text, headings, variable)
    except InputError:
        return 1, ()
    return len(formula.variables), formula.parameters


def _left_side(left: Tokens, columns: Headings) -> tuple[Meaning, Expression | None]:
    """Return the response, and its transform if the left side is more than a name."""
    if not left:
        return Meaning("y", "response"), None
    names = plain_names(left) if left[1:] else [left[0].text]
    if left[1:] and is_function(left[0].text) and left[1].kind == "name":
        message = f"{left[0].text} needs brackets straight after it, as in {left[0].text}(y)."
        raise FormulaError(message, left[0].position)
    if len(names) != 1 or not any(token.kind == "name" for token in left):
        message = "the left side may hold only y, or columns. Solve the formula for y."
        raise FormulaError(message, left[0].position)
    name = names[0]
    response = Meaning(name, "response", columns.in_formula(name))
    hidden = _HIDDEN_FUNCTION.fullmatch(name) if response.column is None else None
    if hidden and (hidden[2] in ("y", "Y") or columns.in_formula(hidden[2]) is not None):
        function, inner = hidden[1].lower(), hidden[2]
        wanted = f"ln({inner}) or log10({inner})" if function == "log" else f"{function}({inner})"
        raise FormulaError(
            f"Is {name} to be worked out from the data? Then write {wanted}, with brackets. "
            f"If the data are already {name}, write y."
        )
    expression = tree(left, lambda token, called: Variable(0)) if left[1:] else Variable(0)
    return response, None if expression == Variable(0) else expression


def _right_side(
    script: Script, given: Mapping[str, Expression]
) -> tuple[Expression, tuple[Meaning, ...]]:
    """Return the model with its definitions written out, and whether each of those is used."""
    known, used = dict(given), set()
    waiting = list(script.definitions)

    def resolve(token: Token, called: bool) -> Expression:
        used.add(token.text)
        # A name may also be defined below its use.
        lines = (line for line in waiting if line.left[0].text == token.text)
        if token.text not in known and (line := next(lines, None)):
            define(line)
        return known_or_parameter(known, token, called)

    def define(line: Line) -> None:
        waiting.remove(line)
        known[line.left[0].text] = tree(line.right, resolve)

    while waiting:
        define(waiting[0])
    expression = tree(script.model.right, resolve)
    names = script.defined
    if circular := [name for name in symbols(expression) if name in names]:
        raise FormulaError(f"{circular[0]} is defined in terms of itself.")
    return expression, tuple(Meaning(n, "definition" if n in used else "unused") for n in names)


def _notes(
    script: Script, expression: Expression, found: Variables, definitions: Sequence[Meaning]
) -> tuple[Note, ...]:
    notes = [*found.notes, *logarithm_notes([*script.model.left, *script.right_sides])]
    for name in symbols(expression):
        if found.is_x and name[-1] in "xX" and not name.lower().endswith("max"):
            message = f"{name} was read as one parameter. For a product, write {name[:-1]}*x."
            notes.append(Note("one_name", message))
    if unused := [meaning.name for meaning in definitions if meaning.role == "unused"]:
        notes.append(Note("unused_definition", f"The model does not use {listing(unused)}."))
    used = variables(expression)
    if unused := [name for index, name in enumerate(found.names) if index not in used]:
        notes.append(Note("unused_predictor", f"The formula does not use {listing(unused)}."))
    return tuple(notes)
