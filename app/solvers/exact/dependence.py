"""Refuse, by name, terms whose effects the data cannot tell apart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpz_mat

from ...formula.expression import Indicator
from ...formula.notation import label_of
from ...formula.structure import variables
from ...messages import InputError, listing
from .surface import column_values
from .system import LinearSystem

_ROUNDING = Fraction(1, 10**22)
"""If the other terms leave less of a computed one's squares, that is only the column's rounding."""
_ADVICE = "so their effects cannot be told apart. Remove one, or add rows that break the pattern."


@dataclass(frozen=True)
class Naming:
    """What the user calls each term, and the field where each was asked for."""

    labels: Sequence[str]
    fields: Sequence[str]

    @classmethod
    def by_fields(cls, system: LinearSystem) -> "Naming":
        """Return the naming in which each term is called by the predictors that it multiplies."""
        fields = system.sample.predictor_fields
        names = [label_of(column, fields) for column in system.columns]
        lasts = [max(variables(column), default=0) for column in system.columns]
        return cls(
            ["·".join(names[index] for index in term) for term in system.terms],
            [fields[lasts[term[-1]] if term else 0] for term in system.terms],
        )


def dependence(
    system: LinearSystem, free: Sequence[int], normal_matrix: fmpz_mat, naming: Naming | None
) -> InputError:
    """Return the refusal that names the first term that the earlier ones determine."""
    naming = naming or Naming.by_fields(system)
    reduced, _, rank = normal_matrix.rref()
    first = next((k for k in range(rank) if reduced[k, k] == 0), rank)
    term = system.terms[free[first]]
    name, field = naming.labels[free[first]], naming.fields[free[first]]
    labels = (naming.labels[free[k]] for k in range(first) if reduced[k, first])
    if causes := [label for label in labels if label]:  # The intercept has none.
        message = f"{name} can be worked out exactly from {listing(causes, most=12)}, {_ADVICE}"
        return InputError(field, message)
    columns = [system.columns[index] for index in term]
    if any(isinstance(column, Indicator) for column in columns):
        message = f"No row shows the effect of {name}. Add some, or leave that term out."
        return InputError(field, message)
    value = np.prod([column_values(column, system.sample.predictors)[0] for column in columns])
    return InputError(
        field,
        f"Every {name} is {value:.15g}, so the data cannot show how {system.sample.response_field} "
        f"changes with it. At least two different values of {name} are needed.",
    )


def require_distinct(
    system: LinearSystem, variance_factors: Mapping[int, Fraction], naming: Naming | None
) -> None:
    """Refuse computed columns whose exact dependence rounding hides, as ln(x³) and ln(x)."""
    inexact = {
        index
        for index, column in enumerate(system.computed, len(system.sample.predictors))
        if variables(column) and not isinstance(column, Indicator)
    }
    for index, factor in reversed([*variance_factors.items()]):
        if inexact & {*system.terms[index]} and factor * system.sums[index][index] * _ROUNDING > 1:
            naming = naming or Naming.by_fields(system)
            message = f"{naming.labels[index]} can be worked out from the other terms, {_ADVICE}"
            raise InputError(naming.fields[index], message)
