"""Describe the columns of a linear model: their names, and each category's reference level."""

from collections.abc import Sequence

from ..formula.expression import Indicator
from ..messages import InputError, listing
from ..reading import Column, level_index
from .terms import Predictor
from .transforms import Transform, name_of


def describe(transforms: Sequence[Transform], references: Sequence[str]) -> list[Predictor]:
    """Return each predictor's name and values and, for a category, its levels, reference first."""
    columns = [transform.column for transform in transforms]
    labels = [transform.label for transform in transforms]
    firsts = _reference_codes(columns, [entry.strip() for entry in references if entry.strip()])
    predictors = []
    for index, (column, label) in enumerate(zip(columns, labels, strict=True)):
        name = column.heading if labels.count(label) > 1 else label
        if len(column.levels) == 1:
            message = f"Every {name} is “{column.levels[0]}”, so there is nothing to compare."
            raise InputError(column.field, message)
        if column.levels:
            codes = sorted(range(len(column.levels)), key=lambda code: code != firsts.get(index))
            levels = tuple(Indicator(index, code, column.levels[code]) for code in codes)
            predictors.append(Predictor(name, column.field, column.values, levels))
        else:
            predictors.append(Predictor(name, column.field, column.values))
    return predictors


def _reference_codes(columns: Sequence[Column], references: Sequence[str]) -> dict[int, int]:
    """Return the code of the reference level of each category that was given one.

    A level that several categories have goes by order, if each has a reference.
    """
    categories = [index for index, column in enumerate(columns) if column.levels]
    if references and not categories:
        raise InputError("reference", "No predictor is a category, so none has a reference level.")
    codes: dict[int, int] = {}
    for place, entry in enumerate(references):
        found = _levels_meant(entry, {index: columns[index] for index in categories})
        if len(references) == len(categories) and categories[place] in found:
            found = {categories[place]: found[categories[place]]}
        names = [name_of(columns[index]) for index in found]
        if not found:
            known = (
                f"{name_of(columns[i])} has {listing(columns[i].levels, 8)}" for i in categories
            )
            raise InputError("reference", f"There is no level “{entry[:60]}”. {'; '.join(known)}.")
        if len(found) > 1:
            message = f"{listing(names)} each have a level “{entry}”. Write {names[0]} = {entry}."
            raise InputError("reference", message)
        if found.keys() & codes.keys():
            raise InputError("reference", f"{names[0]} can have only one reference level.")
        codes |= found
    return codes


def _levels_meant(entry: str, categories: dict[int, Column]) -> dict[int, int]:
    """Return the code of "virginica" or "Species = virginica" in each category that has it."""
    name, _, level = (part.strip() for part in entry.partition("="))
    found = {}
    for index, column in categories.items():
        names = {each.casefold() for each in (column.heading, name_of(column), column.field)}
        code = level_index(column, level if level and name.casefold() in names else entry)
        if code is not None:
            found[index] = code
    return found
