"""From a linear model as R writes it to the columns and the design of a multiple regression."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...design.design import Design
from ...design.predictors import describe
from ...design.terms import MOST_PARAMETERS, linear_terms
from ...design.transforms import Transform, name_of
from ...design.typed import read_terms, read_transforms
from ...formula.linear_models import LinearFormula, read_linear_formula
from ...formula.tokens import FormulaError
from ...formula.variables import MAX_VARIABLES
from ...headings import Headings
from ...messages import InputError, Note
from ...models.families.several import MULTIPLE
from ...reading import Choices, Column, Dataset, Table
from .request import Request

LINEAR_MODEL = replace(MULTIPLE, name="formula", title="Linear model", is_classic=False)
"""What the formula calculator is, when it is given such a model."""


def linear_formula_in(text: str, request: Request, table: Table | None) -> LinearFormula | None:
    """Return the linear model that the text holds, or None if it is a formula with parameters."""

    def every_predictor() -> list[str]:
        if table is None:
            return [name for name in request.lists if name != "y"]
        # A column with a different label in each row names the rows.
        usable = (
            index
            for index in range(len(table.headings))
            if index in table.numeric or table.columns[index].text.n_unique() < table.rows
        )
        return [table.headings[index] for index in usable if table.headings[index]]

    return read_linear_formula(text, table.names if table else Headings(()), every_predictor)


def choosing_columns(
    choices: Choices,
    request: Request,
    table: Table | None,
    response: str,
    predictors: Sequence[str],
    least: int = 1,
) -> Choices:
    """Return the choices that read these headings, and at least `least` predictors.

    Where no heading is named, or where x, x1, x2, … are, the columns that were chosen stay.
    """
    headings = [name for name in dict.fromkeys(predictors) if table and name in table.headings]
    numbers = [int(name[1:] or 1) for name in predictors if name not in headings]
    columns = [*request.x_column] if numbers or not headings else []
    if table:
        chosen = {table.headings[i] for name in columns for i in table.names.matches(name)[:1]}
        columns += [name for name in headings if name not in chosen]
    given = [len(columns)] if table else [int(name[1:] or 1) for name in request.lists]
    count = min(max(least, *numbers, *given, 1), MAX_VARIABLES)
    return replace(
        choices,
        predictor_fields=predictor_fields(count),
        x_columns=tuple(columns),
        y_columns=(response,) if response else choices.y_columns,
        allows_categories=bool(predictors) or count > 1,
    )


def predictor_fields(count: int) -> tuple[str, ...]:
    """Return the names of that many predictors: x, or else x1, x2, …"""
    return ("x",) if count == 1 else tuple(f"x{number}" for number in range(1, count + 1))


def with_categories(dataset: Dataset, formula: LinearFormula) -> Dataset:
    """Return the dataset with each column that stands in factor() as a category."""
    if not formula.categories:
        return dataset
    names = formula.categories | ({"x", "x1"} if formula.categories & {"x", "x1"} else set())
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


def linear_design(
    plain: Design, dataset: Dataset, formula: LinearFormula
) -> tuple[Design, list[Note]]:
    """Return the design of the model, and notes on how it was read. `plain` has no terms yet."""
    if not all(each.is_identity for each in plain.predictors):
        raise InputError("x_transform", "Write the transform in the model, as in y ~ log(x).")
    if formula.y_transform and plain.response.field == "y_transform":
        message = "The formula’s left side already transforms y. Leave this empty."
        raise InputError("y_transform", message)
    predictors = tuple(map(Transform, dataset.predictors))
    try:
        (response,), on_y = read_transforms(formula.y_transform, [dataset.response], "y_transform")
        computed, on_terms = read_terms("\n".join(formula.terms), predictors, dataset.rows)
        described = describe(predictors, _first_levels(dataset.predictors))
        terms = linear_terms(described, 0, computed, has_intercept=formula.has_intercept)
    except InputError as refusal:
        raise FormulaError(refusal.message.replace("`", "")) from None
    response = replace(response, field="formula") if formula.y_transform else plain.response
    design = Design(predictors, response, tuple(replace(term, field="formula") for term in terms))
    return design, [*formula.notes, *on_y, *on_terms]


def _first_levels(columns: Sequence[Column]) -> list[str]:
    """Return R's reference for each category: the least number, or the first in the alphabet."""

    def first(levels: Sequence[str]) -> str:
        try:
            return min(levels, key=float)
        except ValueError:
            return min(levels, key=str.casefold)

    return [f"{each.field} = {first(each.levels)}" for each in columns if each.levels]
