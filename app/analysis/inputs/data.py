"""From a request to the sample that a model is fitted to."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...design.design import Design
from ...design.typed import label_with_unit, with_angles
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.weighting import (
    FITTED_RULES,
    Weighting,
    provisional_weights,
    weight_by_errors,
    weight_by_rule,
)
from ...formula.ambiguities import logarithm_questions
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula
from ...formula.statements import parse_bounds, parse_start
from ...inference.standard_errors import Estimator
from ...messages import InputError, Note
from ...models.catalogue import CALCULATORS
from ...models.declaration import Calculator, Model
from ...models.families.typed import typed_model
from ...models.methods.counts import with_likelihood
from ...models.methods.several import with_terms
from ...models.peaks.model import with_peaks
from ...preparing.preparation import Preparation
from ...reading import Choices, Column, Dataset, Limits, Table
from .choosing import choose, guessed_columns
from .counting import as_shares_or_rates, sizes_of
from .designing import design_of, with_new_extras
from .discrete_response import discrete_response
from .linear_models import LINEAR_MODEL, linear_design, with_categories
from .request import Request
from .source import completed_choices, computed_lists, opening_steps, read_dataset
from .subjects import chosen_estimator

_REPLICATE_VARIANCES = "replicate_variances"


@dataclass(frozen=True)
class FitInput:
    """The data that were read, and the model and options to fit them with."""

    request: Request
    choices: Choices
    dataset: Dataset
    """In the original units."""
    design: Design
    calculator: Calculator
    """With the parameters that the formula or the terms give it."""
    options: Options
    formula: TypedFormula | None = None
    notes: tuple[Note, ...] = ()
    preparation: Preparation = field(default_factory=Preparation)
    group: str = ""
    """The group's name, if these are the data of one among several."""

    @cached_property
    def estimator(self) -> Estimator | None:
        """Return the standard errors that were asked for, or None for the usual ones."""
        return chosen_estimator(self.request, self.dataset)

    @cached_property
    def as_fitted(self) -> Dataset:
        """The transformed data, with the columns that only terms use among the predictors."""
        dataset, rows = self.dataset, self.dataset.rows
        if not (self.design.is_transformed or dataset.extras):
            return dataset
        *xs, y = self.calculator.in_model_order([*self.design.predictors, self.design.response])
        return replace(
            dataset,
            predictors=tuple(x.applied(rows) for x in xs),
            response=y.applied(rows),
            x_error=xs[0].carried(dataset.x_error, rows),
            y_error=y.carried(dataset.y_error, rows),
            extras={},
        )

    def sample(self) -> Sample:
        """Return the arrays and the weights that a solver takes."""
        dataset = self.as_fitted
        *predictors, response = self.calculator.in_model_order(_columns(dataset))
        across, along = self.calculator.in_model_order([dataset.x_error, dataset.y_error])
        return Sample(
            tuple(column.values for column in predictors),
            response.values,
            dataset.rows,
            tuple(column.field for column in predictors),
            response.field,
            _weighting(self.request, dataset, response, along),
            across.values if across else None,
            sizes.values if (sizes := sizes_of(dataset)) else None,
            spreads.values if (spreads := dataset.further.get(_REPLICATE_VARIANCES)) else None,
        )

    def check_units(self) -> None:
        """Refuse a predictor whose heading shows that the model cannot take its unit."""
        if isinstance(self.calculator, Model) and self.calculator.domain:
            for column in (each.column for each in self.design.predictors if each.is_identity):
                self.calculator.domain.check_label(column.field, label_with_unit(column))

    def with_linear_formula(self, formula: LinearFormula) -> "FitInput":
        """Return the same rows, with the design and the model of one of R's linear models."""
        dataset = with_categories(self.dataset, formula)
        design, notes = linear_design(self.design, dataset, formula)
        fixed = {**self.options.fixed} | ({} if formula.has_intercept else {"alpha": 0.0})
        return replace(
            self,
            dataset=dataset,
            design=design,
            calculator=with_terms(LINEAR_MODEL, design),
            options=replace(self.options, fixed=fixed),
            notes=(*self.notes, *notes),
        )

    def by_group(self) -> dict[str, "FitInput"]:
        """Return the input of each group by its name, in order of first appearance."""

        def part(name: str, dataset: Dataset) -> FitInput:
            *predictors, response = self.calculator.in_model_order(_columns(dataset))
            design = self.design.on(predictors, response)
            return replace(self, dataset=dataset, design=design, notes=(), group=name)

        return {name: part(name, dataset) for name, dataset in self.dataset.by_group().items()}


def open_source(request: Request, limits: Limits) -> Table | None:
    """Return the table with its plate unfolded and its columns computed, or None for lists."""
    return [None, *opening_steps(request, limits)][-1]


def read_data(request: Request, table: Table | None, limits: Limits) -> FitInput:
    """Return the data and the model that a request asks for. `table` is from `open_source`."""
    table = table or computed_lists(request, limits)
    choices, typed, notes = choose(request, table)
    formula = typed if isinstance(typed, TypedFormula) else None
    choices = completed_choices(choices, table, limits)
    dataset, preparation = read_dataset(request, table, choices, limits)
    dataset = with_new_extras(_without_unused_input(request, dataset, choices, notes))
    calculator = CALCULATORS[request.calculator]
    if isinstance(calculator, Model) and calculator.averages_replicates:
        dataset = _averaged(dataset)
    if is_counted := isinstance(calculator, Model) and calculator.families:
        dataset = as_shares_or_rates(dataset, request)
    else:
        notes += discrete_response(dataset, table, calculator.defaults.get("x_scale") == "log")
    design = design_of(request, dataset, formula, notes)
    if formula:
        expression, remarks = with_angles(formula.expression, design)
        calculator = typed_model(replace(formula, expression=expression))
        notes += [*formula.notes, *remarks]
        notes += (
            guessed_columns(request, formula, table, dataset) if table and not table.lists else []
        )
    elif design.terms and isinstance(calculator, Model):
        calculator = with_terms(calculator, design)
    if is_counted and isinstance(calculator, Model):
        calculator = with_likelihood(calculator, design, request.method, request.fixed)
    notes += logarithm_questions(request.derive, "derive")
    notes = list(dict.fromkeys([*request.notes, *notes]))
    data = FitInput(
        request, choices, dataset, design, calculator, Options(), formula, tuple(notes), preparation
    )
    data.check_units()
    if isinstance(typed, LinearFormula):
        return _with_linear_formula(data, typed)
    if isinstance(calculator, Model) and "count" in calculator.takes:
        data = _with_peaks(calculator, data)
    return replace(data, options=_options(request, data.calculator, formula))


def _with_linear_formula(data: FitInput, formula: LinearFormula) -> FitInput:
    """Return the data for the formula calculator, when its formula is one of R's linear models."""
    if not formula.terms:
        raise InputError("formula", "The model needs a term that uses a column, as in y ~ a + b.")
    if data.request.bounds:
        raise InputError("bounds", "A linear model takes no bounds. Write it with parameters.")
    options = _options(data.request, data.calculator, None)
    return replace(data, options=options).with_linear_formula(formula)


def _with_peaks(model: Model, data: FitInput) -> FitInput:
    """Return the data with the model of as many peaks as were asked for, or as they show."""
    request = data.request
    parts = data.by_group().values() if data.dataset.groups else [data]
    samples = [part.sample() for part in parts]
    model, notes = with_peaks(model, samples, request.count, request.shape, request.baseline)
    return replace(data, calculator=model, notes=(*data.notes, *notes))


def _columns(dataset: Dataset) -> list[Column]:
    return [*dataset.predictors, *dataset.extras.values(), dataset.response]


def _without_unused_input(
    request: Request, dataset: Dataset, choices: Choices, notes: list[Note]
) -> Dataset:
    """Return the data less any error bars that the calculator cannot use, and add notes on that."""
    if request.lists and request.has_table:
        used, unused = ("table", "lists") if request.uses_table else ("lists", "table")
        message = f"The data come from the {used}, and not from the {unused}."
        notes.append(Note("input_unused", message))
    for column in dataset.error_columns:
        if column.field not in choices.error_fields:
            dataset = replace(dataset, **{column.field: None})  # type: ignore[arg-type]
            message = f"This calculator does not use the column {column.field}."
            notes.append(Note("column_unused", message))
    return dataset


def _options(request: Request, calculator: Calculator, formula: TypedFormula | None) -> Options:
    """Return the solver's options, with starting values and bounds read from their text."""
    free = [each.name for each in calculator.parameters if each.name not in request.fixed]
    printed = calculator.spellings if isinstance(calculator, Model) else {}
    start = parse_start(request.start, free)
    if formula and not start:
        with suppress(InputError):  # R's own may be computed from its data, and none is needed
            start = parse_start(formula.start, free)
    return Options(
        method=request.method,
        confidence=request.confidence / 100,
        fixed=request.fixed,
        degree=request.degree or Options.degree,
        squares=request.squares,
        exponent=request.exponent,
        variance_ratio=request.variance_ratio,
        acf=request.acf,
        formula=request.formula,
        start=start,
        bounds=parse_bounds(request.bounds, free, printed),
    )


def _weighting(
    request: Request, dataset: Dataset, response: Column, errors: Column | None
) -> Weighting | None:
    """Return the weights that the error bars or the chosen rule give, or None for none."""
    rule = request.weights
    if errors:
        if rule != "none":
            raise InputError("weights", "Uncertainties already give weights. Use one or the other.")
        absolute = request.errors == "absolute"
        return weight_by_errors(errors.values, dataset.rows, errors.field, absolute=absolute)
    if rule == "none":
        return None
    if rule in FITTED_RULES:
        return provisional_weights(rule, response.values)
    if "x" in rule and len(dataset.predictors) > 1:
        raise InputError("weights", f"With several predictors there is no one x for {rule}.")
    base = dataset.predictors[0] if "x" in rule else dataset.response
    return weight_by_rule(rule, base.values, dataset.rows, of_response=base is response)


def _averaged(dataset: Dataset) -> Dataset:
    """Return one observation for each row, with the variance of the replicates in its mean."""
    averaged = dataset.averaged()
    if dataset.replicates is None:
        return averaged
    places = np.searchsorted(averaged.rows, dataset.rows)
    squares = np.square(dataset.response.values - averaged.response.values[places])
    column = replace(averaged.response, values=np.bincount(places, squares) / np.bincount(places))
    return replace(averaged, further={**averaged.further, _REPLICATE_VARIANCES: column})
