"""Which columns a request asks for, by its fields, its formula and its terms."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from ...design.typed import headings_in_terms
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula, read_formula
from ...messages import InputError, Note
from ...models.catalogue import CALCULATORS
from ...models.comparable import predictors_needed
from ...models.declaration import Comparison
from ...preparing.computed import with_default_roles_kept
from ...preparing.references import labels_in
from ...preparing.wide import with_wide_columns
from ...reading import Choices, FurtherRole, Limits, Table
from .count_columns import EXPOSURE, TRIALS, with_count_columns
from .formula_columns import choosing_columns, formula_choices, linear_formula_in, predictor_fields
from .request import Request

SUBJECT = "subject"
SAME_Y = "All models must be of the same y"

_MOST_FORMULAS = 20
"""Each formula that is compared may need a search of its own."""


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
        row_labels=labels_in(request.blank, request.control),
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
    request: Request, table: Table | None, limits: Limits
) -> tuple[Choices, TypedFormula | LinearFormula | None, list[Note]]:
    """Return the columns to read, the formula if the calculator takes one, and notes on them."""
    calculator, choices = CALCULATORS[request.calculator], choices_of(request)
    formula = None
    notes: list[Note] = []
    if isinstance(calculator, Comparison):
        choices = _comparison_choices(choices, request, table)
    elif "formula" in calculator.takes:
        choices, formula, notes = formula_choices(choices, request, table)
    elif table:
        if not table.lists and request.trials is None and request.exposure is None:
            choices = with_count_columns(choices, table)
        choices = replace(choices, extra_columns=headings_in_terms(request.terms, table.headings))
    if table and not table.lists:
        choices = with_default_roles_kept(with_wide_columns(choices, table), table, limits)
    elif choices.y_as == "x2":
        raise InputError("y_as", "This needs a table, and a model with two predictors.")
    return choices, formula, notes


def named_models(request: Request) -> Sequence[str]:
    """Return the names of the models and families that the request or its calculator gives."""
    calculator = CALCULATORS[request.calculator]
    return request.models or (calculator.models if isinstance(calculator, Comparison) else ())


def formula_lines(request: Request) -> list[str]:
    """Return each typed formula once."""
    lines = [*dict.fromkeys(filter(None, map(str.strip, request.formulas.splitlines())))]
    if len(lines) > _MOST_FORMULAS:
        raise InputError("formulas", f"At most {_MOST_FORMULAS} formulas can be compared at once.")
    return lines


@contextmanager
def refusing_line(line: str) -> Iterator[None]:
    """Turn a refusal of one formula into a refusal of the field that quotes it."""
    try:
        yield
    except InputError as refusal:
        raise InputError("formulas", f"In “{line[:60]}”: {refusal.message}") from None


def _comparison_choices(choices: Choices, request: Request, table: Table | None) -> Choices:
    """Return the choices that read every column that any model uses, so that all share the rows."""
    predictors: list[str] = []
    responses = []
    for line in formula_lines(request):
        with refusing_line(line):
            linear = linear_formula_in(line, request, table)
        response, used = (linear.response, linear.predictors) if linear else _named_in(line, table)
        responses.append(response)
        predictors += used
    # A table can supply a further predictor that the models need, and lists cannot.
    needed = predictors_needed(named_models(request)) if table else 1
    least = len(choices.predictor_fields or ()) or needed
    response, *others = [*dict.fromkeys(filter(None, responses))] or [""]
    if others:
        raise InputError("formulas", f"{SAME_Y}, and these fit {response} and {others[0]}.")
    return choosing_columns(choices, request, table, response, predictors, least)


def _named_in(line: str, table: Table | None) -> tuple[str, Sequence[str]]:
    """Return the columns of a formula with parameters, if it is in headings on both sides."""
    headings = table.headings if table else ()
    with suppress(InputError):  # It is read again, and refused then.
        formula = read_formula(line, headings)
        places = [each.column for each in (formula.response, *formula.variables)]
        response, *used = (headings[place] if place is not None else "" for place in places)
        if response and all(used):
            return response, used
    return "", ()
