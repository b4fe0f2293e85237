"""What every model needs of its data and options."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..messages import InputError, counted
from .refusals import Fault
from .sample import Sample


def free_names(names: Sequence[str], sample: Sample, fixed: Mapping[str, float]) -> tuple[str, ...]:
    """Return the parameters to be fitted, or refuse if there are none or too few points."""
    for name in fixed.keys() - names:
        raise InputError(Fault.fixing(name), f"This model has no parameter {name} to fix.")
    free = tuple(name for name in names if name not in fixed)
    if not free:
        raise InputError(
            Fault.fixing(names[-1]), "Every parameter is fixed. Leave at least one to be fitted."
        )
    if sample.size < len(free):
        raise InputError(
            sample.predictor_fields[0],
            f"Fitting {counted(len(free), 'parameter')} needs as many points, "
            f"and the data have {counted(sample.size, 'point')}.",
        )
    return free


def require_spread(sample: Sample, needed: int, option: str = "") -> None:
    """Refuse a predictor with fewer different values than the free parameters need.

    `option` is the choice that sets their number, if one does.
    """
    for field, column in zip(sample.predictor_fields, sample.predictors, strict=True):
        if len(np.unique(column[:100])) < needed and (found := len(np.unique(column))) < needed:
            raise InputError(
                option if option and found > 1 else field,
                f"This curve needs at least {needed} different values of {field}, "
                f"and the data have {found}.",
            )
