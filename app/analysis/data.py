"""From a request to the sample that a model is fitted to."""

from dataclasses import dataclass, replace

from ..fitting.options import Options
from ..fitting.sample import Sample
from ..fitting.weighting import Weighting, weight_by_errors, weight_by_rule
from ..formula.parser import parse
from ..formula.statements import parse_bounds, parse_start
from ..formula.structure import symbols, variables
from ..messages import InputError, Note
from ..models.catalogue import CALCULATORS
from ..models.declaration import Calculator, Model, Predictors
from ..reading import Choices, Column, Dataset, Limits, Table, open_table, read_lists, read_table
from .request import Request


@dataclass(frozen=True)
class Data:
    """What was read, and what is to be fitted."""

    request: Request
    choices: Choices
    dataset: Dataset
    options: Options
    notes: tuple[Note, ...] = ()

    @property
    def calculator(self) -> Calculator:
        return CALCULATORS[self.request.calculator]

    @property
    def is_sideways(self) -> bool:
        """Whether x is the response."""
        return isinstance(self.calculator, Model) and self.calculator.is_sideways

    def sample(self) -> Sample:
        dataset = self.dataset
        predictors, response = dataset.predictors, dataset.response
        predictor_errors, response_errors = dataset.x_error, dataset.y_error
        if self.is_sideways:
            predictors, response = (response,), predictors[0]
            predictor_errors, response_errors = response_errors, predictor_errors
        return Sample(
            tuple(column.values for column in predictors),
            response.values,
            dataset.rows,
            tuple(column.field for column in predictors),
            response.field,
            _weighting(self.request, dataset, response, response_errors),
            predictor_errors.values if predictor_errors else None,
        )

    def by_group(self) -> dict[str, "Data"]:
        parts = self.dataset.by_group()
        return {name: replace(self, dataset=part, notes=()) for name, part in parts.items()}


def open_source(request: Request, limits: Limits) -> Table | None:
    """None where the data are lists."""
    if not request.uses_table:
        return None
    if not request.has_table:
        raise InputError("file", "Choose a file, or paste a table.")
    source = request.table if request.file is None else request.file
    return open_table(source, _choices(request, limits), limits)


def read_data(request: Request, table: Table | None, limits: Limits) -> Data:
    choices, notes = _choices(request, limits), list(request.notes)
    beside = {"x_error": request.x_error, "y_error": request.y_error, "group": request.group}
    beside = {name: entry for name, entry in beside.items() if entry is not None}
    if table is None:
        dataset = read_lists(request.lists | beside, choices, limits)
    else:
        dataset = read_table(table, choices, limits, beside)
    if request.lists and request.has_table:
        used, unused = ("lists", "table") if table is None else ("table", "lists")
        notes.append(
            Note("input_unused", f"The data come from the {used}, and not from the {unused}.")
        )
    for column in dataset.error_columns:
        if column.field not in CALCULATORS[request.calculator].takes:
            dataset = replace(dataset, **{column.field: None})  # type: ignore[arg-type]
            notes.append(
                Note("column_unused", f"This calculator does not use the column {column.field}.")
            )
    return Data(request, choices, dataset, _options(request, len(dataset.predictors)), tuple(notes))


def _choices(request: Request, limits: Limits) -> Choices:
    return Choices(
        predictor_fields=_predictor_fields(request, limits),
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
    )


def _predictor_fields(request: Request, limits: Limits) -> tuple[str, ...] | None:
    predictors = CALCULATORS[request.calculator].predictors
    if predictors is Predictors.ANY:
        return None
    count = predictors.count
    if count is None:
        given = [int(name[1:]) for name in request.lists if name[1:] and not request.uses_table]
        count = max(_formula_predictors(request.formula, limits), len(request.x_column), *given)
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def _formula_predictors(formula: str, limits: Limits) -> int:
    """Fitting reports the formula's faults."""
    try:
        return max(variables(parse(formula, limits.predictors)), default=0) + 1
    except InputError:
        return 1


def _options(request: Request, predictors: int) -> Options:
    names = [parameter.name for parameter in CALCULATORS[request.calculator].parameters]
    if request.formula:
        names = list(symbols(parse(request.formula, predictors)))
    free = [name for name in names if name not in request.fixed]
    return Options(
        method=request.method,
        confidence=request.confidence / 100,
        fixed=request.fixed,
        degree=request.degree or Options.degree,
        interactions=request.interactions,
        squares=request.squares,
        exponent=request.exponent,
        variance_ratio=request.variance_ratio,
        acf=request.acf,
        formula=request.formula,
        start=parse_start(request.start, free),
        bounds=parse_bounds(request.bounds, free),
    )


def _weighting(
    request: Request, dataset: Dataset, response: Column, errors: Column | None
) -> Weighting | None:
    rule = request.weights
    if errors:
        if rule != "none":
            raise InputError("weights", "Uncertainties already give weights. Use one or the other.")
        absolute = request.errors == "absolute"
        return weight_by_errors(errors.values, dataset.rows, errors.field, absolute=absolute)
    if rule == "none":
        return None
    if "x" in rule and len(dataset.predictors) > 1:
        raise InputError("weights", f"With several predictors there is no one x for {rule}.")
    base = dataset.predictors[0] if "x" in rule else dataset.response
    return weight_by_rule(rule, base.values, dataset.rows, of_response=base is response)
