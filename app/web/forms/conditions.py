"""Whether the data call for a control. `controls.py` says which control each condition is for."""

import re

import numpy as np

from ...analysis.inputs import counts_of
from ...arrays import Floats
from ...models.declaration import Predictors
from ...preparing.offers import MOST_ASSAY_ROWS, REFERENCES_OFFERED, UNKNOWNS_OFFERED
from ...preparing.plates import plate_of
from ...reading import Column
from .draft import Draft
from .fields import is_filled

_ROWS_SEARCHED_FOR_REPEATS = 10_000  # Sorting a million would slow the page noticeably.
_CHARACTERS_SEARCHED = 100_000  # And so would searching more text than this.
_LIKE_A_CODE = re.compile(r"(?<![\w.])(?:-[1-9]|99|888)")
"""The numbers that people write for no value: -1, -999, 99, 8888 and their like."""
_HAS_DECIMAL_POINT = re.compile(r"(?<![\d.])\d+\.(?:\d{1,2}|\d{4,})(?![\d.])")
_DEPENDS_ON_DECIMAL_MARK = re.compile(r"(?<![\d.])[1-9]\d{0,2}[.,]\d{3}(?!\d)")


def only_when_set(_: Draft) -> bool:
    """Return False, for a control that a button or a link brings up by filling it."""
    return False


def may_have_references(draft: Draft) -> bool:
    """Return whether a table may hold a blank or a control: it has rows at x = 0, or with no x."""
    table, dataset = draft.table, draft.dataset
    if table is None or dataset is None or table.rows > MOST_ASSAY_ROWS or dataset.predictors[1:]:
        return False
    x, codes = dataset.predictors[0], {note.code for note in dataset.notes}
    has_zero = x.date_origin is None and bool((x.values == 0).any())
    is_partial = dataset.rows_given > len(np.union1d(dataset.rows, dataset.excluded_rows))
    return has_zero or is_partial or REFERENCES_OFFERED in codes or plate_of(table) is not None


def has_rows_without_x(draft: Draft) -> bool:
    """Return whether the table has rows with a signal and no x, which may be unknowns."""
    notes = draft.dataset.notes if draft.dataset else ()
    return any(note.code == UNKNOWNS_OFFERED for note in notes)


def lacks_totals(draft: Draft) -> bool:
    """Return whether y may be counts whose totals no column gives."""
    return not draft.uses_table or draft.dataset is None


def labels_of_y(draft: Draft) -> tuple[str, ...]:
    """Return the labels that y has for no and yes, if it has any."""
    return counts_of(draft.dataset).levels if draft.dataset else ()


def has_several_y_columns(draft: Draft) -> bool:
    """Return whether y comes from more than one column."""
    return draft.dataset is not None and len(draft.dataset.response.positions) > 1


def may_use_y_columns_otherwise(draft: Draft) -> bool:
    """Return whether there are several y columns, or spare ones that may be a wide table's.

    A table that was stacked by its headings can be read in no other way.
    """
    if draft.result and draft.result.data.choices.y_as == "x2":
        return False
    is_wide = draft.table is not None and len(draft.table.numeric) > 3
    return has_several_y_columns(draft) or (
        is_wide and draft.calculator.predictors is Predictors.TWO
    )


def has_dates(draft: Draft) -> bool:
    """Return whether a predictor holds dates or times."""
    return any(column.date_origin for column in predictor_columns(draft))


def may_hold_dates(draft: Draft) -> bool:
    """Return whether there are dates, or a refusal that may be about them."""
    return draft.error is not None or has_dates(draft)


def has_one_x_list(draft: Draft) -> bool:
    """Return whether the data are typed lists, with a single predictor."""
    return draft.predictors == 1 and not draft.uses_table


def has_choice_of_method(draft: Draft) -> bool:
    """Return False for the line with nothing fixed, whose two methods then give the same fit."""
    is_fixed = is_filled(draft.fields, "fix_alpha", "fix_beta")
    return is_fixed or draft.calculator.name != "linear" or draft.table is None


def x_may_suit_log_axis(draft: Draft) -> bool:
    """Return True unless a table's x is known to be dates, or to span less than a decade."""
    if "x_scale" in draft.calculator.defaults or draft.table is None or draft.dataset is None:
        return True
    return not has_dates(draft) and any(_spans_decade(x.values) for x in predictor_columns(draft))


def y_may_suit_log_axis(draft: Draft) -> bool:
    """Return True unless a table's y is known to span less than a decade."""
    dataset = draft.dataset
    return draft.table is None or dataset is None or _spans_decade(dataset.response.values)


def may_hold_codes(draft: Draft) -> bool:
    """Return True unless the table's whole text is known to have no code for a missing value."""
    text = _fitted_text(draft)
    return not text or _LIKE_A_CODE.search(text) is not None


def may_have_either_decimal_mark(draft: Draft) -> bool:
    """Return whether a number such as 1,200 or 1.200 may be there, and none settles its mark."""
    text = _fitted_text(draft)
    if _HAS_DECIMAL_POINT.search(text):
        return False
    return not text or _DEPENDS_ON_DECIMAL_MARK.search(text) is not None


def may_lie_in_rows(draft: Draft) -> bool:
    """Return whether the table was refused or turned, or is about as wide as it is long."""
    if draft.table is None or draft.result is None:
        return draft.uses_table and draft.error is not None
    return draft.table.is_turned or draft.table.width >= draft.table.rows


def is_in_trouble(draft: Draft) -> bool:
    """Return whether the fit was refused or has a warning."""
    notes = draft.result.notes if draft.result else ()
    return draft.error is not None or any(note.level == "warning" for note in notes)


def lacks_x_errors(draft: Draft) -> bool:
    """Return whether no column of a table gives the error bars of x."""
    return "x_error" not in _error_columns(draft)


def lacks_y_errors(draft: Draft) -> bool:
    """Return whether no column of a table gives the error bars of y."""
    return "y_error" not in _error_columns(draft)


def has_uncertainties(draft: Draft) -> bool:
    """Return whether error bars were typed, or come from a column."""
    is_typed = is_filled(draft.fields, "x_error", "y_error")
    return is_typed or bool(draft.dataset and draft.dataset.error_columns)


def has_repeated_x(draft: Draft) -> bool:
    """Return whether some rows share their value of the one predictor."""
    if draft.dataset is None or draft.predictors > 1:
        return False
    x = draft.dataset.predictors[0].values[:_ROWS_SEARCHED_FOR_REPEATS]
    return len(np.unique(x)) < len(x)


def predictor_columns(draft: Draft) -> tuple[Column, ...]:
    """Return the columns that the fit's terms were made from, if there is a fit."""
    return (*draft.dataset.predictors, *draft.dataset.extras.values()) if draft.dataset else ()


def _error_columns(draft: Draft) -> list[str]:
    """Return the fields whose uncertainties a column of the table holds."""
    columns = draft.dataset.error_columns if draft.dataset and draft.uses_table else ()
    return [column.field for column in columns]


def _fitted_text(draft: Draft) -> str:
    """Return the text of a table that was fitted, or nothing if it is too long to search."""
    text = draft.fields.get("table", "") if draft.table and draft.result else ""
    return text if len(text) <= _CHARACTERS_SEARCHED else ""


def _spans_decade(values: Floats) -> bool:
    """Return whether a log axis would look unlike a linear one, as it does over a decade."""
    positive = values[values > 0]
    return positive.size > 0 and bool(positive.max() >= 10 * positive.min())
