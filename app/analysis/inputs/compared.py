"""Which columns a comparison reads: those that its formulas name, or else those chosen."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...formula.pasted import read_formula
from ...messages import InputError
from ...models.catalogue import CALCULATORS
from ...models.comparable import predictors_needed
from ...models.declaration import Comparison
from ...reading import Choices, Table
from .formula_columns import choosing_columns, linear_formula_in
from .request import Request

MOST_FORMULAS = 20
SAME_Y = "All models must be of the same y"


def named_models(request: Request) -> Sequence[str]:
    """Return the names of the models and families that the request or its calculator gives."""
    calculator = CALCULATORS[request.calculator]
    return request.models or (calculator.models if isinstance(calculator, Comparison) else ())


def formula_lines(request: Request) -> list[str]:
    """Return each typed formula once."""
    lines = [*dict.fromkeys(filter(None, map(str.strip, request.formulas.splitlines())))]
    if len(lines) > MOST_FORMULAS:
        raise InputError("formulas", f"At most {MOST_FORMULAS} formulas can be compared at once.")
    return lines


@contextmanager
def refusing_line(line: str) -> Iterator[None]:
    """Turn a refusal of one formula into a refusal of the field that quotes it."""
    try:
        yield
    except InputError as refusal:
        raise InputError("formulas", f"In “{line[:60]}”: {refusal.message}") from None


def comparison_choices(choices: Choices, request: Request, table: Table | None) -> Choices:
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
    with suppress(InputError):  # It is read again, and refused then.
        formula = read_formula(line, headings := table.headings if table else ())
        places = [each.column for each in (formula.response, *formula.variables)]
        response, *used = (headings[place] if place is not None else "" for place in places)
        if response and all(used):
            return response, used
    return "", ()
