"""What every model needs of its data and options."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..messages import InputError, counted
from .sample import Sample


def free_names(names: Sequence[str], sample: Sample, fixed: Mapping[str, float]) -> tuple[str, ...]:
    """The parameters to be fitted, if there are some, and points enough for them."""
    for name in fixed.keys() - names:
        raise InputError(f"fix_{name}", f"This model has no parameter {name} to fix.")
    free = tuple(name for name in names if name not in fixed)
    if not free:
        raise InputError(
            f"fix_{names[-1]}", "Every parameter is fixed. Leave at least one to be fitted."
        )
    if sample.size < len(free):
        raise InputError(
            sample.predictor_fields[0],
            f"Fitting {counted(len(free), 'parameter')} needs as many points, "
            f"and the data have {counted(sample.size, 'point')}.",
        )
    return free


def require_spread(sample: Sample, needed: int, option: str = "") -> None:
    """Each predictor must take enough different values for the free parameters.

    `option` is the field that sets their number, if one does.
    """
    for field, column in zip(sample.predictor_fields, sample.predictors, strict=True):
        if len(np.unique(column[:100])) < needed and (found := len(np.unique(column))) < needed:
            raise InputError(
                option if option and found > 1 else field,
                f"This curve needs at least {needed} different values of {field}, "
                f"and the data have {found}.",
            )
