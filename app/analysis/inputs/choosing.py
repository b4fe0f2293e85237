"""Which columns a request asks for, by its fields, its formula and its terms."""

from dataclasses import replace

from ...design.typed import headings_in_terms
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula, read_formula
from ...formula.tokens import FormulaError
from ...messages import InputError, Note, Remedy, listing
from ...models.catalogue import CALCULATORS
from ...models.declaration import Comparison
from ...reading import Choices, Dataset, FurtherRole, Table
from .compared import comparison_choices
from .count_columns import EXPOSURE, TRIALS, with_count_columns
from .linear_models import choosing_columns, linear_formula_in, predictor_fields
from .request import Request
from .subjects import SUBJECT

_ANY_RESPONSE = ("y", "Y", "f", "y_1", "y_2")
"""What stands on the left of a formula without being meant as a heading."""
_MOST_REMEDIES = 4


def choices_of(request: Request) -> Choices:
    """Return the reader's choices from the fields alone, which is enough to open a table."""
    calculator = CALCULATORS[request.calculator]
    count = calculator.predictors.count
    return Choices(
        predictor_fields=predictor_fields(count) if count else None,
        size=request.n,
        x_columns=request.x_column,
        y_columns=request.y_column,
        x_error_column=request.x_error_column,
        y_error_column=request.y_error_column,
        decimal=request.decimal,
        date_order=request.date_order,
        exclude=request.exclude,
        encoding=request.encoding,
        sheet=request.sheet,
        block=request.block,
        layout=request.layout,
        missing=request.missing,
        time_unit=request.time_unit,
        group_column=request.group_column,
        y_as=request.y_as,
        categorical=request.categorical,
        unknown_name_column=request.unknown_name_column,
        unknown_columns=request.unknown_columns,
        dilution_column=request.dilution_column,
        allows_categories="categorical" in calculator.takes,
        allows_groups="group" in calculator.takes,
        error_fields=tuple(name for name in ("x_error", "y_error") if name in calculator.takes),
        further_roles=tuple(
            FurtherRole(name, getattr(request, f"{name}_column"), is_label=name == SUBJECT)
            for name in (TRIALS, EXPOSURE, SUBJECT)
            if name in calculator.takes
        ),
        allows_labels_as_y="event" in calculator.takes,
    )


def choose(
    request: Request, table: Table | None
) -> tuple[Choices, TypedFormula | LinearFormula | None, list[Note]]:
    """Return the columns to read, the formula if the calculator takes one, and notes on them."""
    choices, headings = choices_of(request), table.headings if table else ()
    if isinstance(CALCULATORS[request.calculator], Comparison):
        return comparison_choices(choices, request, table), None, []
    if table and not table.lists:
        has_sizes = request.trials is not None or request.exposure is not None
        choices = with_count_columns(choices, table, has_list_of_sizes=has_sizes)
    if "formula" not in CALCULATORS[request.calculator].takes:
        return replace(choices, extra_columns=headings_in_terms(request.terms, headings)), None, []
    if linear := linear_formula_in(request.formula, request, table):
        return (
            choosing_columns(choices, request, table, linear.response, linear.predictors),
            linear,
            [],
        )

    formula = read_formula(request.formula, headings, request.variable)
    given = [len(request.x_column)] if table else [int(name[1:] or 1) for name in request.lists]
    if formula.is_in_x and (count := max(given, default=1)) > len(formula.variables):
        formula = read_formula(request.formula, headings, request.variable, count)
    choices = replace(choices, predictor_fields=predictor_fields(len(formula.variables)))
    if table is None:
        if max(given, default=1) > len(formula.variables):
            names = listing([each.name for each in formula.variables])
            message = f"There are {max(given)} x lists, and the formula’s variables are {names}."
            raise InputError("variable", f"{message} Name one for each list, such as S, I.")
        return choices, formula, []
    choices, notes = _by_formula(choices, formula, table)
    return choices, formula, notes


def guessed_columns(
    request: Request, formula: TypedFormula, table: Table, dataset: Dataset
) -> list[Note]:
    """Return a question for each name that is no heading, if several columns could be meant."""
    used = {
        place - 1 for each in (*dataset.predictors, dataset.response) for place in each.positions
    }
    used |= {place - 1 for each in dataset.error_columns for place in each.positions}
    spare = [i for i in table.numeric if i not in used and table.headings[i]][:_MOST_REMEDIES]
    guesses = []
    if not request.y_column and formula.response.name not in _ANY_RESPONSE:
        guesses.append((formula.response, dataset.response, "y_column"))
    if not request.x_column and not formula.is_in_x:
        pairs = zip(formula.variables, dataset.predictors, strict=True)
        guesses += [(name, column, "x_column") for name, column in pairs]
    return [
        Note(
            "question",
            f"Which column is {meaning.name}? None has that heading, so “{column.label}” is used.",
            "warning",
            remedies=tuple(
                Remedy(f"It is {table.headings[i]}", {field: table.names.value(i)})
                for i in (column.positions[0] - 1, *spare)
            ),
        )
        for meaning, column, field in guesses
        if spare and meaning.column is None and column.label
    ]


def _by_formula(
    choices: Choices, formula: TypedFormula, table: Table
) -> tuple[Choices, list[Note]]:
    """Return the choices that suit a formula. One in headings chooses its own columns."""
    headings, response = table.headings, formula.response.column
    xs = {index for name in choices.x_columns for index in table.names.matches(name)}
    ys = {index for name in choices.y_columns for index in table.names.matches(name)}
    named = [each.column for each in formula.variables if each.column is not None]
    notes = []
    if response is not None and response not in ys:
        if formula.is_in_x and (ys or response in xs):
            name = headings[response]
            message = f"y is the column chosen, and not {name} as the formula has it."
            remedy = Remedy(
                f"Fit {name}", {"y_column": table.names.value(response), "x_column": ""}
            )
            return choices, [Note("formula_columns", message, "warning", remedies=(remedy,))]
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
