"""Numbers rounded to what is known of them, which keep their full value."""

import math
from datetime import timedelta

from ..reading import Column
from ..rounding import DIGITS, digits_to_resolve
from ..rounding import Rounded as Rounded
from ..rounding import interval_end as interval_end
from ..rounding import near_one as near_one
from ..rounding import percent as percent
from ..rounding import probability as probability
from ..rounding import shown as shown
from ..rounding import statistic as statistic
from ..rounding import to_uncertainty as to_uncertainty
from ..rounding import whole as whole
from .numbers import cell


def reading(value: float, column: Column, uncertainty: float | None = None) -> Rounded | str:
    """In a column's own terms: as it was typed, or else to its uncertainty. A date is text."""
    if column.date_origin is not None and math.isfinite(value):
        text = cell(value, column, 17 if uncertainty is None else DIGITS)
        is_to_the_day = (uncertainty or 0) > timedelta(days=1) / column.time_step
        return text.partition(" ")[0] if is_to_the_day else text
    if uncertainty is None:
        return shown(value, 17)
    if 0 < uncertainty < math.inf or math.isinf(value):
        return interval_end(value, uncertainty)
    return shown(value, digits_to_resolve(value, 1e-4 * float(column.values.std())))
