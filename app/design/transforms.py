"""A function that a column goes through before it is fitted, and the way back."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Integers
from ..formula.derivatives import derivative
from ..formula.evaluation import evaluate
from ..formula.expression import Equation, Expression, Number, Operation, Variable
from ..formula.notation import label_of
from ..headings import short_name
from ..messages import InputError, named_rows
from ..reading import Column
from .inverse import Branch

UNCHANGED = Variable(0)
_LARGEST = 1e150
"""The square of anything larger would soon overflow a double."""


@dataclass(frozen=True)
class Transform:
    """A column with the function, perhaps the identity, that it is fitted through."""

    column: Column
    """The column as it was read."""
    expression: Expression = UNCHANGED
    """The function, in terms of Variable(0)."""
    field: str = ""
    """The field in which the user asked for the transform."""
    typed: Expression | None = None
    """The expression before its degrees were converted, if they were."""

    @property
    def is_identity(self) -> bool:
        return self.expression == UNCHANGED

    @property
    def label(self) -> str:
        """The transformed column's name, such as "T²", "1/T" or "ln(y)"."""
        return label_of(self.typed or self.expression, [name_of(self.column)])

    def forward(self, values: Floats) -> Floats:
        """Return the transformed values, with NaN outside the function's domain."""
        if self.is_identity:
            return values
        results = self._function(values)
        return np.where(np.isfinite(results), results, np.nan)

    def slope(self, values: Floats) -> Floats:
        """Return the function's derivative at each value."""
        return evaluate(self._derivative, [values])

    def back(self, values: Floats) -> Floats:
        """Return values in the original units, with NaN where no value transforms to one."""
        return values if self.is_identity else self._branch.inverse(np.asarray(values))

    def back_interval(self, low: Floats, high: Floats) -> tuple[Floats, Floats]:
        """Return intervals in the original units, stopped at the edge of the domain."""
        if self.is_identity:
            return low, high
        first, second = self._branch.nearest(np.array([low, high]))
        return (first, second) if self.rises else (second, first)

    @property
    def rises(self) -> bool:
        return self.is_identity or self._branch.direction > 0

    def applied(self, rows: Integers) -> Column:
        """Return the column as it is fitted, or refuse the rows where it has no value."""
        if self.is_identity:
            return self.column
        values = self.forward(self.column.values)
        require_defined(values, rows, self.label, self.field)
        unit = self._unit
        return replace(
            self.column,
            heading=f"{self.label} ({unit})" if unit else self.label,
            stem=None,
            values=values,
            excluded_values=self.forward(self.column.excluded_values),
            date_origin=None,
            is_time_of_day=False,
            is_percent=False,
            is_in_minutes=False,
            unit=unit,
        )

    @np.errstate(all="ignore")
    def carried(self, errors: Column | None, rows: Integers) -> Column | None:
        """Return the error bars on the transformed scale, by the delta method."""
        if errors is None or self.is_identity:
            return errors
        slopes = np.abs(self.slope(self.column.values))
        if (unusable := rows[~((slopes > 0) & (slopes < np.inf))]).size:
            raise InputError(
                self.field,
                f"An error bar cannot be carried through {self.label} at {named_rows(unusable)}, "
                "where its slope is 0 or infinite. Exclude that, or fit without error bars.",
            )
        excluded = errors.excluded_values * np.abs(self.slope(self.column.excluded_values))
        return replace(errors, values=errors.values * slopes, excluded_values=excluded)

    def _function(self, values: Floats) -> Floats:
        return evaluate(Equation(self.expression, {}), [values])

    @cached_property
    def _derivative(self) -> Equation:
        return Equation(derivative(self.expression, UNCHANGED), {})

    @cached_property
    def _branch(self) -> Branch:
        low, high = float(self.column.values.min()), float(self.column.values.max())
        branch = Branch.around(self._function, self.slope, low, high)
        slack = 1e-7 * (high - low)  # at a turning point, rounding blurs the edge
        if low < branch.low - slack or high > branch.high + slack:
            raise InputError(
                self.field,
                f"{self.label} both rises and falls over these data, so an answer cannot be "
                f"turned back into {name_of(self.column)}. Use the rows on one side only.",
            )
        return branch

    @property
    def _unit(self) -> str:
        """The unit of the transformed column. Only a power of the column has one."""
        match self.expression:
            case Operation("^", Variable(), Number()) | Operation("/", Number(1), Variable()):
                return self.column.unit and label_of(self.expression, [self.column.unit])
        return ""


def name_of(column: Column) -> str:
    """Return what a message calls the column: its heading without a unit, or else x or y."""
    return short_name(column.label) or column.field


def require_defined(values: Floats, rows: Integers, label: str, field: str) -> None:
    """Refuse the rows whose value is undefined, or too large to fit."""
    for unusable, fault in (
        (~np.isfinite(values), "is undefined"),
        (np.abs(values) > _LARGEST, "is too large to fit"),
    ):
        if unusable.any():
            message = f"{label} {fault} at {named_rows(rows[unusable])}."
            raise InputError(field, f"{message} Change the expression, or use Exclude rows.")
