"""Read the transforms and terms that the user typed, in the names of their columns."""

import re
from collections.abc import Mapping, Sequence

from ..arrays import Integers
from ..formula.algebra import substitute
from ..formula.ambiguities import logarithm_notes
from ..formula.evaluation import evaluate
from ..formula.expression import Equation, Expression, Variable
from ..formula.functions import is_function
from ..formula.notation import label_of
from ..formula.parser import X_NAME, parse_over
from ..formula.script import plain_names
from ..formula.structure import variables, whole_powers
from ..formula.tokens import tokenize
from ..headings import Headings
from ..messages import InputError, Note
from ..reading import Column
from .angles import in_radians
from .transforms import UNCHANGED, Transform, name_of, require_defined

MOST_TERMS = 50
"""Each typed term is a computed column as long as the data."""


def read_transforms(
    text: str, columns: Sequence[Column], field: str
) -> tuple[tuple[Transform, ...], list[Note]]:
    """Return a transform for each column, and any notes on how the text was understood.

    With several columns, x stands for all of them, and x1 or a heading for one.
    """
    transforms = [*map(Transform, columns)]
    notes: list[Note] = []
    # The plain x or y is one more variable, after those of the columns.
    letter, everyone = field[0], len(columns)
    for entry in _entries(text):
        line = f"{entry}({letter})" if is_function(entry) else entry
        expression = _parse(line, columns, field, {letter: Variable(everyone)})
        indexes = {0} if len(columns) == 1 and variables(expression) else variables(expression)
        if len(indexes) != 1:
            raise InputError(field, f"Write “{entry[:60]}” in one variable, as in ln({letter}).")
        if indexes == {everyone}:
            indexes = {i for i, column in enumerate(columns) if not column.levels} or {0}
        for index in indexes:
            if columns[index].levels or not transforms[index].is_identity:
                state = "a category" if columns[index].levels else "transformed already"
                raise InputError(field, f"{name_of(columns[index])} is {state}.")
            of_one = substitute(expression, {}, [UNCHANGED] * (everyone + 1))
            transforms[index], remarks = transform_of(of_one, columns[index], field)
            notes += remarks
        notes += logarithm_notes(tokenize(line))
    return tuple(transforms), notes


def transform_of(
    expression: Expression, column: Column, field: str
) -> tuple[Transform, list[Note]]:
    """Return the column's transform, with any degrees converted, and the notes on that."""
    converted, notes = in_radians(expression, {0: column})
    return Transform(column, converted, field, expression), notes


def headings_in_terms(text: str, headings: Sequence[str]) -> tuple[str, ...]:
    """Return the headings of the columns that the terms need, before any data are read."""
    if not (text and any(headings)):
        return ()
    finder, needed = Headings(headings), []
    for line in _term_lines(text):
        for name, index in _columns_named(line, finder, "terms").items():
            if index is not None:
                needed.append(headings[index])
            elif not (X_NAME.fullmatch(name) or name == "e" or is_function(name)):
                raise finder.no_such_column(name, "terms")
    return tuple(dict.fromkeys(needed))


def read_terms(
    text: str, predictors: Sequence[Transform], rows: Integers
) -> tuple[list[Expression], list[Note]]:
    """Return the typed terms as expressions in the predictors, and any notes on them."""
    columns = [transform.column for transform in predictors]
    terms, notes = [], []
    for line in _term_lines(text):
        typed = _parse(line, columns, "terms", {"x": UNCHANGED} if len(columns) == 1 else {})
        _check_term(typed, line, predictors)
        term, remarks = in_radians(typed, {index: columns[index] for index in variables(typed)})
        values = evaluate(Equation(term, {}), [column.values for column in columns])
        require_defined(values, rows, label_of(typed, [*map(name_of, columns)]), "terms")
        terms.append(term)
        notes += [*remarks, *logarithm_notes(tokenize(line))]
    return terms, notes


def _check_term(term: Expression, line: str, predictors: Sequence[Transform]) -> None:
    """Refuse a term that uses no column, a transformed one, or a category as a number."""
    if not variables(term):
        raise InputError("terms", f"“{line[:60]}” uses no column.")
    powers = whole_powers(term)
    factors = powers if all(map(variables, powers)) else {}
    computed_with = {
        i for part in factors or [term] if not isinstance(part, Variable) for i in variables(part)
    }
    for index in variables(term):
        column = predictors[index].column
        if not predictors[index].is_identity:
            message = f"{name_of(column)} is transformed. Give that transform as a term instead."
            raise InputError("terms", message)
        if column.levels and (index in computed_with or powers[Variable(index)] > 1):
            message = f"{name_of(column)} is a category, so a term can only multiply it by columns."
            raise InputError("terms", message)


def _entries(text: str) -> list[str]:
    return [entry.strip() for entry in re.split("[;\n]", text) if entry.strip()]


def _term_lines(text: str) -> list[str]:
    """Return one line for each term, with R's I(wt^2) and wt:am rewritten."""
    lines = [re.sub(r"^I\((.*)\)$", r"\1", entry) for entry in _entries(text)]
    if len(lines) > MOST_TERMS:
        raise InputError("terms", f"At most {MOST_TERMS} terms can be added.")
    return [re.sub(r"(?<=[\w)`]):(?=[^\W\d]|`)", "*", line) for line in lines]


def _columns_named(line: str, finder: Headings, field: str) -> dict[str, int | None]:
    names = plain_names(tokenize(line, finder.spellings))
    return {name: finder.in_formula(name, field) for name in names}


def _parse(
    line: str, columns: Sequence[Column], field: str, more: Mapping[str, Expression]
) -> Expression:
    """Return the tree of a line in the columns' headings or fields, and in `more` names."""
    finder = Headings([column.heading for column in columns])
    names = {column.field: index for index, column in enumerate(columns)}
    names |= {name_of(column): index for index, column in enumerate(columns)}
    names |= {name: i for name, i in _columns_named(line, finder, field).items() if i is not None}
    return parse_over(line, {**more, **{name: Variable(i) for name, i in names.items()}}, field)
