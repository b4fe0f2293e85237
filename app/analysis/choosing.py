"""Which columns a request asks for, by its fields, its formula and its terms."""

from dataclasses import replace

from ..design.typed import headings_in_terms
from ..formula.pasted import TypedFormula, read_formula
from ..formula.tokens import FormulaError
from ..messages import InputError, Note, listing
from ..models.catalogue import CALCULATORS
from ..reading import Choices, Table
from .request import Request


def choices_of(request: Request) -> Choices:
    """By the fields alone, which is enough to open a table."""
    calculator = CALCULATORS[request.calculator]
    count = calculator.predictors.count
    return Choices(
        predictor_fields=_predictor_fields(count) if count else None,
        size=request.n,
        x_columns=request.x_column,
        y_columns=request.y_column,
        x_error_column=request.x_error_column,
        y_error_column=request.y_error_column,
        decimal=request.decimal,
        date_order=request.date_order,
        exclude=request.exclude,
        sheet=request.sheet,
        block=request.block,
        layout=request.layout,
        missing=request.missing,
        time_unit=request.time_unit,
        group_column=request.group_column,
        y_as=request.y_as,
        categorical=request.categorical,
        allows_categories="categorical" in calculator.takes,
        allows_groups="group" in calculator.takes,
        error_fields=tuple(name for name in ("x_error", "y_error") if name in calculator.takes),
    )


def choose(
    request: Request, table: Table | None
) -> tuple[Choices, TypedFormula | None, list[Note]]:
    choices, headings = choices_of(request), table.headings if table else ()
    if "formula" not in CALCULATORS[request.calculator].takes:
        return replace(choices, extra_columns=headings_in_terms(request.terms, headings)), None, []

    formula = read_formula(request.formula, headings, request.variable)
    given = [len(request.x_column)] if table else [int(name[1:] or 1) for name in request.lists]
    if formula.is_in_x and (count := max(given, default=1)) > len(formula.variables):
        formula = read_formula(request.formula, headings, request.variable, count)
    choices = replace(choices, predictor_fields=_predictor_fields(len(formula.variables)))
    if table is None:
        if max(given, default=1) > len(formula.variables):
            names = listing([each.name for each in formula.variables])
            message = f"There are {max(given)} x lists, and the formula’s variables are {names}."
            raise InputError("variable", f"{message} Name one for each list, such as S, I.")
        return choices, formula, []
    choices, notes = _by_formula(choices, formula, table)
    return choices, formula, notes


def _predictor_fields(count: int) -> tuple[str, ...]:
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def _by_formula(
    choices: Choices, formula: TypedFormula, table: Table
) -> tuple[Choices, list[Note]]:
    """A formula in x follows the columns chosen. A formula in headings chooses its own."""
    headings, response = table.headings, formula.response.column
    xs = {index for name in choices.x_columns for index in table.names.matches(name)}
    ys = {index for name in choices.y_columns for index in table.names.matches(name)}
    named = [each.column for each in formula.variables if each.column is not None]
    notes = []
    if response is not None and response not in ys:
        if formula.is_in_x and (ys or response in xs):
            message = f"y is the column chosen, and not {headings[response]} as the formula has it."
            return choices, [Note("formula_columns", message)]
        choices = replace(choices, y_columns=(headings[response],))
    elif clashing := [i for i in named if i in ys or {*table.numeric} <= {*named}]:
        name = headings[max(clashing)]
        raise FormulaError(
            f"The formula uses the column {name}, which is needed as y. Put the column to fit on "
            "the left of “=”, and give no parameter the name of a column."
        )
    if formula.is_in_x:
        return choices, []

    taken = {*named, response}
    spare = (name for name in choices.x_columns if taken.isdisjoint(table.names.matches(name)))
    columns = tuple(
        next(spare, "") if each.column is None else headings[each.column]
        for each in formula.variables
    )
    if any(spare) or (ys and response is not None and response not in ys):
        used = [headings[index] for index in (response, *named) if index is not None]
        message = f"The formula decides the columns: it uses {listing(used or columns)}."
        notes.append(Note("formula_columns", message))
    return replace(choices, x_columns=columns), notes
