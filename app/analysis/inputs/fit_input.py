"""All that a fit starts from, and the sample that it gives a solver."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ...design.angles import label_with_unit, with_angles
from ...design.design import Design
from ...fitting.family import NORMAL, Family
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...fitting.weighting import (
    FITTED_RULES,
    Weighting,
    provisional_weights,
    weight_by_errors,
    weight_by_rule,
)
from ...formula.linear_models import LinearFormula
from ...formula.pasted import TypedFormula
from ...inference.jackknife import Subjects
from ...inference.standard_errors import CLUSTER, ESTIMATORS, Estimator, by_subject
from ...messages import InputError, Note
from ...models.declaration import Calculator, Model
from ...models.families.several import MULTIPLE
from ...models.families.typed import typed_model
from ...models.methods.several import with_terms
from ...preparing.preparation import Preparation
from ...reading import Choices, Column, Dataset
from .choosing import SUBJECT
from .counting import sizes_of
from .designing import design_with_terms, linear_design, with_categories
from .request import Request

REPLICATE_VARIANCES = "replicate_variances"
"""The further column that holds the variance of the replicates in each row's mean."""

_LINEAR_MODEL = replace(MULTIPLE, name="formula", title="Linear model", is_classic=False)
"""What the formula calculator is, when it is given one of R's linear models."""


@dataclass(frozen=True)
class FitInput:
    """The data that were read, and the model and options to fit them with."""

    request: Request
    choices: Choices
    dataset: Dataset
    """The data in their original units."""
    design: Design
    calculator: Calculator
    """The declaration, with the parameters that the formula or the terms give it."""
    options: Options
    formula: TypedFormula | None = None
    notes: tuple[Note, ...] = ()
    preparation: Preparation = field(default_factory=Preparation)
    group: str = ""
    """The group's name, if these are the data of one among several."""

    @property
    def family(self) -> Family:
        """The family of the response, which is known before it is fitted."""
        families = self.calculator.families if isinstance(self.calculator, Model) else {}
        return families.get(self.options.method, NORMAL)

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

    @cached_property
    def estimator(self) -> Estimator | None:
        """The estimator of the standard errors that was asked for, or None for the usual ones."""
        chosen, rows = self.request.standard_errors, self.dataset.rows
        if (column := self.dataset.further.get(SUBJECT)) and chosen in ("auto", CLUSTER):
            codes = column.values.astype(np.int64)
            subjects = Subjects.labelled(column.heading or SUBJECT, column.levels, rows, codes)
            # The rows of one subject alone, as in a fit for each, need no allowance for others.
            return by_subject(subjects) if np.ptp(codes) else None
        if chosen != CLUSTER:
            return ESTIMATORS.get(chosen)
        if len(np.unique(rows)) == len(rows) and self.choices.y_as != "groups":
            message = "These errors need to know the subjects. Give a column the role Subject."
            raise InputError("standard_errors", message)
        return by_subject(Subjects.of_rows(rows))

    def sample(self) -> Sample:
        """Return the arrays and the weights that a solver takes."""
        dataset = self.as_fitted
        *predictors, response = self._in_model_order(dataset)
        across, along = self.calculator.in_model_order([dataset.x_error, dataset.y_error])
        sizes, variances = sizes_of(dataset), dataset.further.get(REPLICATE_VARIANCES)
        return Sample(
            tuple(column.values for column in predictors),
            response.values,
            dataset.rows,
            tuple(column.field for column in predictors),
            response.field,
            self._weighting(response, along),
            across.values if across else None,
            sizes.values if sizes else None,
            variances.values if variances else None,
        )

    def by_group(self) -> dict[str, Self]:
        """Return the input of each group by its name, in order of first appearance."""
        parts = {}
        for name, dataset in self.dataset.by_group().items():
            *predictors, response = self._in_model_order(dataset)
            design = self.design.on(predictors, response)
            parts[name] = replace(self, dataset=dataset, design=design, notes=(), group=name)
        return parts

    def check_units(self) -> None:
        """Refuse a predictor whose heading shows that the model cannot take its unit."""
        if isinstance(self.calculator, Model) and self.calculator.domain:
            for column in (each.column for each in self.design.predictors if each.is_identity):
                self.calculator.domain.check_label(column.field, label_with_unit(column))

    def with_notes(self, *notes: Note) -> Self:
        """Return the input with those of these notes that it does not have yet."""
        return replace(self, notes=tuple(dict.fromkeys([*self.notes, *notes])))

    def with_terms(self, model: Model, *, squares: bool, interactions: bool) -> Self:
        """Return the same rows with a regression on all the predictors, and on any typed terms."""
        design, notes = design_with_terms(
            self.design,
            self.dataset,
            self.request.terms,
            () if self.dataset.groups else self.request.reference,
            squares=squares,
            interactions=interactions,
        )
        return replace(self, design=design, calculator=with_terms(model, design)).with_notes(*notes)

    def with_formula(self, formula: TypedFormula) -> Self:
        """Return the same rows with the model of a formula, in which degrees are converted."""
        expression, on_angles = with_angles(formula.expression, self.design)
        model = typed_model(replace(formula, expression=expression))
        return replace(self, calculator=model).with_notes(*formula.notes, *on_angles)

    def with_linear_formula(self, formula: LinearFormula) -> Self:
        """Return the same rows with the design and the model of one of R's linear models."""
        dataset = with_categories(self.dataset, formula)
        design, notes = linear_design(self.design, dataset, formula)
        fixed = {**self.options.fixed} | ({} if formula.has_intercept else {"alpha": 0.0})
        return replace(
            self,
            dataset=dataset,
            design=design,
            calculator=with_terms(_LINEAR_MODEL, design),
            options=replace(self.options, fixed=fixed),
        ).with_notes(*notes)

    def _in_model_order(self, dataset: Dataset) -> list[Column]:
        columns = [*dataset.predictors, *dataset.extras.values(), dataset.response]
        return self.calculator.in_model_order(columns)

    def _weighting(self, response: Column, errors: Column | None) -> Weighting | None:
        """Return the weights that the error bars or the chosen rule give, or None for none."""
        dataset, rule = self.as_fitted, self.request.weights
        if errors and rule != "none":
            raise InputError("weights", "Uncertainties already give weights. Use one or the other.")
        if errors:
            absolute = self.request.errors == "absolute"
            return weight_by_errors(errors.values, dataset.rows, errors.field, absolute=absolute)
        if rule == "none":
            return None
        if rule in FITTED_RULES:
            return provisional_weights(rule, response.values)
        if "x" in rule and len(dataset.predictors) > 1:
            raise InputError("weights", f"With several predictors there is no one x for {rule}.")
        base = dataset.predictors[0] if "x" in rule else dataset.response
        return weight_by_rule(rule, base.values, dataset.rows, of_response=base is response)
