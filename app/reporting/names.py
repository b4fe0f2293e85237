"""What the user calls the columns, and what methods and models are called."""

import re
from collections.abc import Sequence

from ..analysis.inputs import FIELDS, FitInput
from ..headings import without_unit
from ..models.catalogue import CALCULATORS
from ..reading import Column
from ..typography import subscripted, without_markup
from .choices import options_of

_LONGEST_LABEL, _LONGEST_NAME = 200, 40
"""A longer label would not fit along an axis, and a longer name would bury a sentence."""
_METHODS = {
    "least-squares": "Least squares",
    "x-on-y": "x on y",
    "y-on-x": "y on x",
} | {method.name: method.label for each in CALCULATORS.values() for method in each.methods}
WEIGHTS = FIELDS["weights"].choices


def method_label(method: str) -> str:
    """Return what the page calls a method."""
    return _METHODS.get(method) or method.capitalize()


def column_labels(data: FitInput) -> dict[str, str]:
    """Return each column's label for axes and the headings of tables, by field."""
    usual = data.calculator.axis_labels
    return {
        field: own[:_LONGEST_LABEL] or usual.get(field) or subscripted(field)
        for field, own in _own_labels(data).items()
    }


def column_names(data: FitInput) -> dict[str, str]:
    """Return each column's name for sentences, by field, with a unit only to tell two apart."""
    own = {field: without_markup(label) for field, label in _own_labels(data).items()}
    if formula := data.formula:
        typed = [subscripted(each.name) for each in (*formula.variables, formula.response)]
        if len(typed) == len(own):
            own = {field: own[field] or name for field, name in zip(own, typed, strict=True)}
    own = {field: label or model_symbol(data, field) for field, label in own.items()}
    units = [column.unit for column in (*data.as_fitted.predictors, data.as_fitted.response)]
    for labels in ([*map(_without_unit, own.values(), units)], [*own.values()]):
        names = [
            label if _is_name(label) else subscripted(field)
            for field, label in zip(own, labels, strict=True)
        ]
        if _are_distinct(names):
            return dict(zip(own, names, strict=True))
    return {field: subscripted(field) for field in own}


def original_name(column: Column) -> str:
    """Return the name of a column as it was read, before any transform."""
    return _without_unit(column.label, column.unit) or subscripted(column.field)


def group_name(data: FitInput, name: str) -> str:
    """Return a group's name for a sentence, in which a bare 3 becomes "Run 3"."""
    if re.search(r"[^\W\d_]", name) or data.dataset.groups is None:
        return name
    return f"{data.dataset.groups.heading or 'group'} {name}"


def confidence_level(data: FitInput) -> str:
    """Return the confidence level as text, such as "95%"."""
    return f"{options_of(data).confidence:g}%"


def significance(data: FitInput) -> float:
    """Return the p-value below which a test agrees with an interval that leaves out zero."""
    return 1 - data.options.confidence


def _own_labels(data: FitInput) -> dict[str, str]:
    """Return each axis label as typed, or else the column's heading, which may be empty."""
    predictors, options = data.as_fitted.predictors, options_of(data)
    typed = options.x_label.split(";", len(predictors) - 1)
    typed += [""] * (len(predictors) - len(typed)) + [options.y_label]
    return {
        column.field: " ".join((label.strip() or column.label).split())
        for column, label in zip((*predictors, data.as_fitted.response), typed, strict=True)
    }


def model_symbol(data: FitInput, field: str) -> str:
    """Return the letter that the model uses for a column, as S in "Substrate S", if it has one."""
    *words, last = data.calculator.axis_labels.get(field, "").split(" ")
    return last if words and len(last) <= 3 and last in data.calculator.printed else ""


def _without_unit(label: str, unit: str) -> str:
    """Return a label without its unit. The brackets of a name such as ln(k) stay."""
    return without_unit(label).removesuffix(f"({unit})")


def _is_name(label: str) -> bool:
    """Return whether a label can stand in an equation. One such as 2019 would read as a number."""
    return len(label) <= _LONGEST_NAME and bool(re.search(r"[^\W\d_]", label))


def _are_distinct(names: Sequence[str]) -> bool:
    return len(set(names)) == len(names)
