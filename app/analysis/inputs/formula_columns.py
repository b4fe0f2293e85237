"""Choose the columns that a formula names, whether it has parameters or is one of R's models."""

from collections.abc import Sequence
from dataclasses import replace

from ...formula.linear_models import LinearFormula, read_linear_formula
from ...formula.pasted import TypedFormula, read_formula
from ...formula.tokens import FormulaError
from ...formula.variables import MAX_VARIABLES
from ...headings import Headings
from ...messages import InputError, Note, Remedy, listing, question
from ...reading import Choices, Dataset, Table
from ...reading.choices import numbered
from .request import Request

_ANY_RESPONSE = ("y", "Y", "f", "y_1", "y_2")
"""What stands on the left of a formula without being meant as a heading."""
_MOST_ALTERNATIVES = 4
"""A question about a column offers a button for so many others, which still fit on a line."""


def predictor_fields(count: int) -> tuple[str, ...]:
    """Return the names of that many predictors: x, or else x1, x2, …"""
    return ("x",) if count == 1 else numbered(count)


def formula_choices(
    choices: Choices, request: Request, table: Table | None
) -> tuple[Choices, TypedFormula | LinearFormula, list[Note]]:
    """Return the choices that suit the request's formula, that formula, and notes on the choice."""
    if linear := linear_formula_in(request.formula, request, table):
        choices = choosing_columns(choices, request, table, linear.response, linear.predictors)
        return choices, linear, []
    headings = table.headings if table else ()
    formula = read_formula(request.formula, headings, request.variable)
    given = len(request.x_column) if table else request.x_lists
    if formula.is_in_x and given > len(formula.variables):
        formula = read_formula(request.formula, headings, request.variable, given)
    choices = replace(choices, predictor_fields=predictor_fields(len(formula.variables)))
    if table:
        choices, notes = _by_headings(choices, formula, table)
        return choices, formula, notes
    if given > len(formula.variables):
        names = listing([each.name for each in formula.variables])
        message = f"There are {given} x lists, and the formula’s variables are {names}."
        raise InputError("variable", f"{message} Name one for each list, such as S, I.")
    return choices, formula, []


def linear_formula_in(text: str, request: Request, table: Table | None) -> LinearFormula | None:
    """Return the linear model that the text holds, or None if it is a formula with parameters."""
    if table is None:
        return read_linear_formula(
            text, Headings(()), lambda: [n for n in request.lists if n != "y"]
        )

    def every_predictor() -> list[str]:
        # A column with a different label in each row only names the rows.
        return [
            heading
            for index, heading in enumerate(table.headings)
            if heading
            if index in table.numeric or table.columns[index].text.n_unique() < table.rows
        ]

    return read_linear_formula(text, table.names, every_predictor)


def choosing_columns(
    choices: Choices,
    request: Request,
    table: Table | None,
    response: str,
    predictors: Sequence[str],
    least: int = 1,
) -> Choices:
    """Return the choices that read these headings, and at least `least` predictors.

    Where no heading is named, or where x, x1, x2, … are, the columns that were chosen stay.
    """
    headings = [name for name in dict.fromkeys(predictors) if table and name in table.headings]
    numbers = [int(name[1:] or 1) for name in predictors if name not in headings]
    columns = [*request.x_column] if numbers or not headings else []
    if table:
        chosen = {table.headings[i] for name in columns for i in table.names.matches(name)[:1]}
        columns += [name for name in headings if name not in chosen]
    given = len(columns) if table else request.x_lists
    count = min(max(least, *numbers, given, 1), MAX_VARIABLES)
    return replace(
        choices,
        predictor_fields=predictor_fields(count),
        x_columns=tuple(columns),
        y_columns=(response,) if response else choices.y_columns,
        allows_categories=bool(predictors) or count > 1,
    )


def guessed_columns(
    formula: TypedFormula, request: Request, table: Table, dataset: Dataset
) -> list[Note]:
    """Return a question for each name that is no heading, if several columns could be meant."""
    if table.lists:
        return []
    columns = (*dataset.predictors, dataset.response, *dataset.error_columns)
    used = {place - 1 for column in columns for place in column.positions}
    spare = [i for i in table.numeric if i not in used and table.headings[i]][:_MOST_ALTERNATIVES]
    guesses = []
    if not request.y_column and formula.response.name not in _ANY_RESPONSE:
        guesses.append((formula.response, dataset.response, "y_column"))
    if not request.x_column and not formula.is_in_x:
        pairs = zip(formula.variables, dataset.predictors, strict=True)
        guesses += [(meaning, column, "x_column") for meaning, column in pairs]
    return [
        question(
            f"Which column is {meaning.name}? None has that heading, so “{column.label}” is used.",
            *(
                Remedy(f"It is {table.headings[i]}", {field: table.names.value(i)})
                for i in (column.positions[0] - 1, *spare)
            ),
        )
        for meaning, column, field in guesses
        if spare and meaning.column is None and column.label
    ]


def _by_headings(
    choices: Choices, formula: TypedFormula, table: Table
) -> tuple[Choices, list[Note]]:
    """Return the choices with the columns whose headings the formula uses, and notes on that.

    A formula in headings overrides the columns that were chosen, and a formula in x does not.
    """
    headings, response = table.headings, formula.response.column
    xs = {index for name in choices.x_columns for index in table.names.matches(name)}
    ys = {index for name in choices.y_columns for index in table.names.matches(name)}
    named = [each.column for each in formula.variables if each.column is not None]
    if response is not None and response not in ys:
        name = headings[response]
        if formula.is_in_x and (ys or response in xs):
            message = f"y is the column chosen, and not {name} as the formula has it."
            fields = {"y_column": table.names.value(response), "x_column": ""}
            remedies = (Remedy(f"Fit {name}", fields),)
            return choices, [Note("formula_columns", message, "warning", remedies=remedies)]
        choices = replace(choices, y_columns=(name,))
    elif clashing := [i for i in named if i in ys or {*table.numeric} <= {*named}]:
        raise FormulaError(
            f"The formula uses the column {headings[max(clashing)]}, which is needed as y. Put the "
            "column to fit on the left of “=”, and give no parameter the name of a column."
        )
    if formula.is_in_x:
        return choices, []

    # A variable that is no heading takes the next chosen column that the formula leaves over.
    taken = {*named, response}
    spare = (name for name in choices.x_columns if taken.isdisjoint(table.names.matches(name)))
    columns = tuple(
        next(spare, "") if each.column is None else headings[each.column]
        for each in formula.variables
    )
    choices = replace(choices, x_columns=columns)
    if any(spare) or (ys and response is not None and response not in ys):
        used = [headings[index] for index in (response, *named) if index is not None]
        message = f"The formula decides the columns: it uses {listing(used or columns)}."
        return choices, [Note("formula_columns", message)]
    return choices, []
