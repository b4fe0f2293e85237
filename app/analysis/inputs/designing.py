"""Make the design of a fit from what was typed: its transforms, categories and terms."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...design.design import Design
from ...design.predictors import describe
from ...design.terms import MOST_PARAMETERS, linear_terms
from ...design.transforms import Transform, name_of
from ...design.typed import read_terms, read_transforms, transform_of
from ...formula.expression import Expression
from ...formula.linear_models import LinearFormula
from ...formula.tokens import FormulaError
from ...messages import InputError, Note, listing
from ...models.declaration import Calculator
from ...reading import Column, Dataset

_TRANSFORMED_TWICE = "The formula’s left side already transforms y. Leave this empty."


def transformed_design(
    calculator: Calculator,
    dataset: Dataset,
    x_transform: str,
    y_transform: str,
    left_side: Expression | None,
) -> tuple[Design, list[Note]]:
    """Return a design with no terms, and notes on it. A formula's `left_side` transforms y too."""
    xs, on_x = read_transforms(x_transform, dataset.predictors, "x_transform")
    (y,), on_y = read_transforms(y_transform, [dataset.response], "y_transform")
    if left_side:
        if not y.is_identity:
            raise InputError("y_transform", _TRANSFORMED_TWICE)
        y, on_left = transform_of(left_side, dataset.response, "formula")
        on_y += on_left
    extras = map(Transform, dataset.extras.values())
    *predictors, response = calculator.in_model_order([*xs, *extras, y])
    return Design(tuple(predictors), response), [*on_x, *on_y]


def design_with_terms(
    plain: Design,
    dataset: Dataset,
    typed: str,
    references: Sequence[str],
    *,
    squares: bool,
    interactions: bool,
) -> tuple[Design, list[Note]]:
    """Return the design with a term for each predictor and any others asked for, and notes."""
    count = len(dataset.predictors)
    computed, notes = read_terms(typed, plain.predictors, dataset.rows)
    described = describe(plain.predictors, references)
    terms = linear_terms(described, count, computed, squares=squares, interactions=interactions)
    if interactions and len(terms) == 1:
        message = "With one predictor there are no interactions to add."
        notes.append(Note("no_interactions", message))
    if squares and (unsquared := [p.name for p in described[:count] if not p.takes_square]):
        message = f"No square was added for {listing(unsquared)}: that needs three or more numbers."
        notes.append(Note("no_square", message))
    return replace(plain, terms=terms), notes


def linear_design(
    plain: Design, dataset: Dataset, formula: LinearFormula
) -> tuple[Design, list[Note]]:
    """Return the design of one of R's linear models, and notes on how it was read."""
    if not all(each.is_identity for each in plain.predictors):
        raise InputError("x_transform", "Write the transform in the model, as in y ~ log(x).")
    if formula.y_transform and plain.response.field == "y_transform":
        raise InputError("y_transform", _TRANSFORMED_TWICE)
    predictors = tuple(map(Transform, dataset.predictors))
    references = [f"{x.field} = {_first_level(x.levels)}" for x in dataset.predictors if x.levels]
    try:
        (response,), on_y = read_transforms(formula.y_transform, [dataset.response], "y_transform")
        computed, on_terms = read_terms("\n".join(formula.terms), predictors, dataset.rows)
        described = describe(predictors, references)
        terms = linear_terms(described, 0, computed, has_intercept=formula.has_intercept)
    except InputError as refusal:
        raise FormulaError(refusal.message.replace("`", "")) from None
    response = replace(response, field="formula") if formula.y_transform else plain.response
    design = Design(predictors, response, tuple(replace(term, field="formula") for term in terms))
    return design, [*formula.notes, *on_y, *on_terms]


def with_categories(dataset: Dataset, formula: LinearFormula) -> Dataset:
    """Return the dataset with each column that stands in factor() as a category."""
    names = formula.categories
    if names & {"x", "x1"}:
        names |= {"x", "x1"}
    predictors = (
        _as_category(column) if {column.heading, column.field} & names else column
        for column in dataset.predictors
    )
    return replace(dataset, predictors=tuple(predictors))


def _as_category(column: Column) -> Column:
    if column.levels:
        return column
    levels, codes = np.unique(column.values, return_inverse=True)
    if len(levels) > MOST_PARAMETERS:
        raise FormulaError(f"{name_of(column)} has {len(levels):,} values: too many for factor().")
    excluded = column.excluded_values
    return replace(
        column,
        values=codes.astype(np.float64),
        excluded_values=np.where(np.isin(excluded, levels), levels.searchsorted(excluded), -1.0),
        levels=tuple(f"{level:.15g}" for level in levels),
        date_origin=None,
    )


def _first_level(levels: Sequence[str]) -> str:
    """Return R's reference for a category: the least number, or the first in the alphabet."""
    try:
        return min(levels, key=float)
    except ValueError:
        return min(levels, key=str.casefold)
