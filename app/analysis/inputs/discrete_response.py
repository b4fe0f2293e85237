"""Notice yes/no outcomes or counts in a calculator that takes them for measurements."""

import numpy as np

from ...arrays import Floats
from ...design.transforms import name_of
from ...messages import InputError, Note, Remedy
from ...models.catalogue import CALCULATORS
from ...reading import Dataset, Table
from ...reading.text import quoted
from .count_columns import ROWS_SEEN, Counted, counts_in
from .counting import is_percentage

_FEWEST_OUTCOMES = 5
"""Fewer values of 0 and 1 may as well be measurements that happen to be round."""
_MOST_SUBJECTS = 30
"""With more, the steps between percentages are too fine to tell from rounding."""
_BY_CHANCE = 0.01
"""The most that measured percentages, rounded to whole numbers, may seem to be such counts."""


def discrete_response(dataset: Dataset, table: Table | None, is_dose: bool) -> list[Note]:
    """Return a note with the way to the right calculator, if y looks like counts of subjects."""
    response, name = dataset.response, name_of(dataset.response)
    if _are_outcomes(response.values):
        message = (
            f"{name} holds only 0 and 1. If those are no and yes, least squares does not suit "
            "them: it can give a probability below 0, and its intervals are wrong."
        )
        return [_note(message, Remedy("Use logistic regression", {}, "logistic"))]
    if table and (fields := _count_and_total(dataset, table)):
        message = (
            f"“{fields['y_column']}” looks like a count out of “{fields['trials_column']}”. Least "
            "squares does not know how many subjects stand behind it, so its intervals are wrong."
        )
        return [_note(message, _remedy(dataset, fields, is_dose))]
    if not (is_dose or is_percentage(response)):
        return []
    if subjects := _subjects(response.values[:ROWS_SEEN] * (100 if response.is_percent else 1)):
        message = (
            f"{name} looks like percentages of {subjects} subjects, or of a multiple of that. "
            "Least squares does not know how few they are, so its intervals may be far too narrow."
        )
        fields = {"trials": str(subjects), "percentages": "on"}
        return [_note(message, _remedy(dataset, fields, is_dose))]
    return []


def refusal_of_labels(error: InputError, table: Table, calculator: str) -> InputError | None:
    """Return the way to logistic regression, if the error is about a last column of two labels."""
    last = len(table.columns) - 1
    if "event" in CALCULATORS[calculator].takes or last < 1 or last in table.numeric:
        return None
    name = quoted(table.headings[last])
    if f"of column {name}" not in error.message or counts_in(table, y=last) != Counted(last):
        return None
    message = f"{name} holds two labels, and this calculator needs numbers."
    fields = {"y_column": table.names.value(last)}
    return InputError(error.field, message, [Remedy("Use logistic regression", fields, "logistic")])


def _note(message: str, remedy: Remedy) -> Note:
    return Note("discrete_response", message, remedies=(remedy,))


def _remedy(dataset: Dataset, fields: dict[str, str], is_dose: bool) -> Remedy:
    """Return the move to the lethal dose calculator for what may be doses, or else to logistic."""
    first, *others = dataset.predictors
    out_of = f", out of {fields['trials']}" if "trials" in fields else ""
    if not others and first.values.min() >= 0 and (is_dose or _is_geometric(first.values)):
        return Remedy(f"Find the lethal dose{out_of}", fields, "lethal-dose")
    return Remedy(f"Use logistic regression{out_of}", fields, "logistic")


def _are_outcomes(values: Floats) -> bool:
    if len(values) < _FEWEST_OUTCOMES or values[0] not in (0, 1):
        return False
    return bool(0 < np.count_nonzero(values == 1) == np.count_nonzero(values) < len(values))


def _is_geometric(values: Floats) -> bool:
    """Return whether the different values are spaced more evenly on a log scale, as doses are."""
    levels = np.unique(values[:ROWS_SEEN])
    levels = levels[levels > 0]
    # The median of evenly spaced values is half the sum of their ends.
    return len(levels) > 2 and bool(np.median(levels) < (levels[0] + levels[-1]) / 2.5)


def _count_and_total(dataset: Dataset, table: Table) -> dict[str, str]:
    """Return the fields that choose a count and its total, if either is being fitted as y."""
    ys, values = dataset.response.positions, dataset.response.values[:ROWS_SEEN]
    if table.lists or len(table.numeric) < 3 or len(ys) != 1 or (values != values.round()).any():
        return {}
    found = counts_in(table)
    if not found or found.total is None or ys[0] - 1 not in (found.y, found.total):
        return {}
    xs = [place - 1 for column in dataset.predictors for place in column.positions]
    others = [table.names.value(index) for index in xs if index not in (found.y, found.total)]
    fields = {
        "y_column": table.names.value(found.y),
        "trials_column": table.names.value(found.total),
    }
    return fields if len(others) == len(xs) else fields | {"x_column": "".join(others[:1])}


def _subjects(percentages: Floats) -> int | None:
    """Return the fewest subjects of whom all these are percentages, unless chance would do that."""
    if percentages.min() < 0 or percentages.max() > 100:
        return None
    between = np.unique(percentages[(percentages > 0) & (percentages < 100)])
    # Half a unit in the last digit typed, which for 33.3 is 0.05.
    rounding = 0.5 if np.allclose(between, between.round()) else 0.05
    for subjects in range(2, _MOST_SUBJECTS + 1):
        counts = between * subjects / 100
        if (np.abs(counts - counts.round()) <= 1.001 * rounding * subjects / 100).all():
            chance = (2 * rounding * subjects / 100) ** len(between)
            return subjects if chance < _BY_CHANCE else None
    return None
