"""Error bars given as percentages: a share of each value, or points of a percentage."""

import re
from dataclasses import replace

import numpy as np

from ...messages import InputError, Note
from ..text import quoted
from ..values.column import Values
from ..values.quantities import same_unit

_PERCENT_HEADING = re.compile(r"%|\bper ?cent\b", re.IGNORECASE)


def in_units_of(measured: Values, errors: Values) -> Values:
    """Return the errors on the scale of what they belong to, with a note on any percentages."""
    is_headed = bool(_PERCENT_HEADING.search(errors.source.heading))
    if not (errors.is_percent or is_headed):
        _refuse_other_unit(measured, errors)
        return errors
    rows = errors.percent_cells() if errors.is_percent else ~np.isnan(errors.numbers)
    if not rows.any():
        return errors
    fractions = errors.numbers if errors.is_percent else errors.numbers / 100
    name, first = measured.source.name, fractions[rows.argmax()]
    if measured.moments is not None:
        raise InputError(errors.source.field, f"{name} holds dates, which have no percentages.")
    if measured.is_percent or _PERCENT_HEADING.search(measured.source.heading):
        scaled = fractions if measured.is_percent else 100 * fractions
        rule = f"{100 * first:.12g} percentage points, as {name} is itself in percent"
    else:
        scaled = fractions * np.abs(measured.numbers)
        rule = f"a share of its value: {first:.12g} × |{name}|"
    note = Note("percent_errors", f"An error bar of {100 * first:.12g}% is {rule}.")
    # A value's own gap skips its row, and is not to be blamed on the error bar as well.
    numbers = np.where(rows & ~np.isnan(scaled), scaled, errors.numbers)
    return replace(errors, numbers=numbers, is_percent=False, notes=(note,))


def _refuse_other_unit(measured: Values, errors: Values) -> None:
    if errors.unit and measured.any_unit and not same_unit(errors.unit, measured.any_unit):
        raise InputError(
            errors.source.field,
            f"The error bars are in {quoted(errors.unit)}, but {measured.source.name} is in "
            f"{quoted(measured.any_unit)}. Give both in one unit.",
        )
