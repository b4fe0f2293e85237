"""From a request to its `FitInput`: read the data, and give the model its final form."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ...fitting.options import Options
from ...formula.ambiguities import logarithm_questions
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula
from ...formula.statements import parse_bounds, parse_start
from ...messages import InputError, Note
from ...models.catalogue import CALCULATORS
from ...models.declaration import Model
from ...models.methods.counts import with_likelihood
from ...models.peaks.model import with_peaks
from ...reading import Choices, Dataset, Limits, Table
from .choosing import choose
from .count_columns import TRIALS
from .counting import as_outcomes, as_rates, as_shares, sizes_of
from .designing import transformed_design
from .discrete_response import discrete_response
from .fit_input import REPLICATE_VARIANCES, FitInput
from .formula_columns import guessed_columns
from .request import Request
from .source import computed_lists, read_dataset


def read_data(request: Request, table: Table | None, limits: Limits) -> FitInput:
    """Return the data and the model that a request asks for. `table` is from `open_source`."""
    calculator = CALCULATORS[request.calculator]
    table = table or computed_lists(request, limits)
    choices, typed, on_columns = choose(request, table, limits)
    dataset, preparation = read_dataset(request, table, choices, limits)
    dataset, on_unused = _without_unused_input(request, dataset, choices)
    dataset, on_response = _with_fitted_response(request, dataset, table)

    formula = typed if isinstance(typed, TypedFormula) else None
    left_side = formula.y_transform if formula else None
    design, on_design = transformed_design(
        calculator, dataset, request.x_transform, request.y_transform, left_side
    )
    data = FitInput(
        request, choices, dataset, design, calculator, Options(), formula, (), preparation
    )
    data = data.with_notes(*request.notes, *on_columns, *on_unused, *on_response, *on_design)
    data = _with_model(data, table).with_notes(*logarithm_questions(request.derive, "derive"))
    data.check_units()
    if isinstance(typed, LinearFormula):
        return _with_linear_formula(data, typed)
    if isinstance(calculator, Model) and "count" in calculator.takes:
        data = _with_peaks(calculator, data)
    return _with_options(data)


def _without_unused_input(
    request: Request, dataset: Dataset, choices: Choices
) -> tuple[Dataset, list[Note]]:
    """Return the data less any error bars that cannot be used, and notes on all that is unused."""
    notes = []
    if request.lists and request.has_table:
        used, unused = ("table", "lists") if request.uses_table else ("lists", "table")
        message = f"The data come from the {used}, and not from the {unused}."
        notes.append(Note("input_unused", message))
    for column in dataset.error_columns:
        if column.field not in choices.error_fields:
            dataset = replace(dataset, **{column.field: None})  # type: ignore[arg-type]
            message = f"This calculator does not use the column {column.field}."
            notes.append(Note("column_unused", message))
    return dataset, notes


def _with_fitted_response(
    request: Request, dataset: Dataset, table: Table | None
) -> tuple[Dataset, list[Note]]:
    """Return the data with y as the calculator fits it, and a note if y suits another better."""
    calculator = CALCULATORS[request.calculator]
    if isinstance(calculator, Model) and calculator.averages_replicates:
        dataset = _averaged(dataset)
    if not (isinstance(calculator, Model) and calculator.families):
        is_dose = calculator.defaults.get("x_scale") == "log"
        return dataset, discrete_response(dataset, table, is_dose)
    if len(dataset.predictors) == 1 and not dataset.extras:  # Alone, it is called x and not x1.
        dataset = replace(dataset, predictors=(replace(dataset.predictors[0], field="x"),))
    family = calculator.families[request.method]
    if not family.is_proportion:
        return as_rates(dataset, family), []
    if trials := sizes_of(dataset):
        return as_shares(dataset, trials, request.event, request.percentages), []
    return as_outcomes(
        dataset, request.event, "trials_column" if request.uses_table else TRIALS
    ), []


def _averaged(dataset: Dataset) -> Dataset:
    """Return one observation for each row, with the variance of the replicates in its mean."""
    if dataset.replicates is None:
        return dataset
    averaged = dataset.averaged()
    places = np.searchsorted(averaged.rows, dataset.rows)
    squares = np.square(dataset.response.values - averaged.response.values[places])
    column = replace(averaged.response, values=np.bincount(places, squares) / np.bincount(places))
    return replace(averaged, further={**averaged.further, REPLICATE_VARIANCES: column})


def _with_model(data: FitInput, table: Table | None) -> FitInput:
    """Return the input with the parameters that its formula, its terms or its family give."""
    request = data.request
    if data.formula:
        guesses = guessed_columns(data.formula, request, table, data.dataset) if table else []
        return data.with_formula(data.formula).with_notes(*guesses)
    if isinstance(data.calculator, Model) and "interactions" in data.calculator.takes:
        data = data.with_terms(
            data.calculator, squares=request.squares, interactions=request.interactions
        )
    if isinstance(data.calculator, Model) and data.calculator.families:
        model = with_likelihood(data.calculator, data.design, request.method, request.fixed)
        return replace(data, calculator=model)
    return data


def _with_linear_formula(data: FitInput, formula: LinearFormula) -> FitInput:
    """Return the input of the formula calculator, when it is given one of R's linear models."""
    if not formula.terms:
        raise InputError("formula", "The model needs a term that uses a column, as in y ~ a + b.")
    if data.request.bounds:
        raise InputError("bounds", "A linear model takes no bounds. Write it with parameters.")
    return _with_options(data).with_linear_formula(formula)


def _with_peaks(model: Model, data: FitInput) -> FitInput:
    """Return the input with the model of as many peaks as were asked for, or as the data show."""
    request = data.request
    samples = [part.sample() for part in data.by_group().values() or [data]]
    model, notes = with_peaks(model, samples, request.count, request.shape, request.baseline)
    return replace(data, calculator=model).with_notes(*notes)


def _with_options(data: FitInput) -> FitInput:
    """Return the input with the solver's options, for which the parameters must be known."""
    request, calculator = data.request, data.calculator
    free = [each.name for each in calculator.parameters if each.name not in request.fixed]
    printed = calculator.spellings if isinstance(calculator, Model) else {}
    start = parse_start(request.start, free)
    if data.formula and not start:
        with suppress(InputError):  # R's own may be computed from its data, and none is needed.
            start = parse_start(data.formula.start, free)
    options = Options(
        method=request.method,
        confidence=request.confidence / 100,
        fixed=request.fixed,
        degree=request.degree or Options.degree,
        squares=request.squares,
        exponent=request.exponent,
        variance_ratio=request.variance_ratio,
        acf=request.acf,
        start=start,
        bounds=parse_bounds(request.bounds, free, printed),
    )
    return replace(data, options=options)
