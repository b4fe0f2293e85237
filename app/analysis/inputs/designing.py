"""From a request and its columns to a design: transforms, categories and terms."""

from dataclasses import replace

from ...design.design import Design
from ...design.predictors import describe
from ...design.terms import linear_terms
from ...design.transforms import Transform
from ...design.typed import read_terms, read_transforms, transform_of
from ...formula.pasted import TypedFormula
from ...messages import InputError, Note, listing
from ...models.catalogue import CALCULATORS
from ...reading import Column, Dataset
from .request import Request


def with_new_extras(dataset: Dataset) -> Dataset:
    """Return the data with the columns that only terms use, numbered after the predictors."""
    chosen = {column.positions for column in dataset.predictors}
    extras: dict[str, Column] = {}
    for name, column in dataset.extras.items():
        if column.positions[0] in dataset.response.positions:
            raise InputError("terms", f"{name} is the column being fitted, so no term can use it.")
        if column.positions not in chosen:
            extras[name] = replace(column, field=f"x{len(dataset.predictors) + len(extras) + 1}")
    return replace(dataset, extras=extras) if dataset.extras else dataset


def design_of(
    request: Request, dataset: Dataset, formula: TypedFormula | None, notes: list[Note]
) -> Design:
    """Return the transforms and the terms that a request asks for, and add to the `notes`."""
    calculator = CALCULATORS[request.calculator]
    xs, on_x = read_transforms(request.x_transform, dataset.predictors, "x_transform")
    (y,), on_y = read_transforms(request.y_transform, [dataset.response], "y_transform")
    notes += [*on_x, *on_y]
    if formula and formula.y_transform:
        if not y.is_identity:
            message = "The formula’s left side already transforms y. Leave this empty."
            raise InputError("y_transform", message)
        y, on_left = transform_of(formula.y_transform, dataset.response, "formula")
        notes += on_left
    extras = map(Transform, dataset.extras.values())
    *predictors, response = calculator.in_model_order([*xs, *extras, y])
    if "interactions" not in calculator.takes:
        return Design(tuple(predictors), response)
    computed, on_terms = read_terms(request.terms, predictors, dataset.rows)
    notes += on_terms
    described = describe(predictors, () if dataset.groups else request.reference)
    terms = linear_terms(
        described, len(xs), computed, squares=request.squares, interactions=request.interactions
    )
    if request.interactions and len(terms) == 1:
        notes.append(
            Note("no_interactions", "With one predictor there are no interactions to add.")
        )
    if request.squares and (plain := [p.name for p in described[: len(xs)] if not p.takes_square]):
        message = f"No square was added for {listing(plain)}: that needs three or more numbers."
        notes.append(Note("no_square", message))
    return Design(tuple(predictors), response, terms)
