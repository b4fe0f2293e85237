"""Which columns a request asks for, by its fields, its formula and its terms."""

from dataclasses import replace

from ...design.typed import headings_in_terms
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula
from ...messages import InputError, Note
from ...models.catalogue import CALCULATORS
from ...models.declaration import Comparison
from ...preparing.computed import with_default_roles_kept
from ...preparing.wide import with_wide_columns
from ...reading import Choices, FurtherRole, Limits, Table
from .compared import comparison_choices
from .count_columns import EXPOSURE, TRIALS, with_count_columns
from .formula_columns import formula_choices, predictor_fields
from .request import Request

SUBJECT = "subject"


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
    calculator, choices = CALCULATORS[request.calculator], choices_of(request)
    if isinstance(calculator, Comparison):
        return comparison_choices(choices, request, table), None, []
    if "formula" in calculator.takes:
        return formula_choices(choices, request, table)
    if table and not table.lists and request.trials is None and request.exposure is None:
        choices = with_count_columns(choices, table)
    extras = headings_in_terms(request.terms, table.headings if table else ())
    return replace(choices, extra_columns=extras), None, []


def completed_choices(choices: Choices, table: Table | None, limits: Limits) -> Choices:
    """Return the choices with the roles that a wide table, or a computed column, calls for."""
    if table is not None and not table.lists:
        return with_default_roles_kept(with_wide_columns(choices, table), table, limits)
    if choices.y_as == "x2":
        raise InputError("y_as", "This needs a table, and a model with two predictors.")
    return choices
