"""What to tell the user about a curve that the data do not pin down."""

import math
from collections.abc import Collection, Mapping, Sequence

from ...fitting.fit import (
    Estimate,
)
from ...messages import Note, listing

NOT_CONVERGED = Note(
    "not_converged",
    "The search reached its limit while the fit was still improving, so these may not be the best "
    "values. Try a model with fewer parameters, or the formula calculator with starting values.",
    "warning",
)
_OPEN_ENDS = {(False, True): "upper limit", (True, False): "lower limit", (True, True): "limit"}


def undetermined(
    parameters: Sequence[Estimate], advice: str, unidentifiable: Collection[str] = ()
) -> list[Note]:
    """`unidentifiable` are the parameters that can change with no effect on the curve."""
    sentences = []
    if len(unidentifiable) == 1:
        sentences.append(
            f"{min(unidentifiable)} has no effect on the fit, so its value means nothing."
        )
    elif unidentifiable:
        names = [parameter.name for parameter in parameters if parameter.name in unidentifiable]
        sentences.append(
            f"{listing(names, most=20)} cannot be told apart: other values give the same curve. "
            "Fix or remove one of them."
        )
    for ends, limit in _OPEN_ENDS.items():
        names = [
            parameter.name
            for parameter in parameters
            if (math.isinf(parameter.low), math.isinf(parameter.high)) == ends
            and parameter.name not in unidentifiable
        ]
        if names:
            sentences.append(f"The data set no {limit} on {listing(names, most=20)}.")
    if names := [p.name for p in parameters if p.standard_error > 0 and math.isnan(p.low - p.high)]:
        sentences.append(f"The search for the interval of {listing(names)} reached its limit.")
    return [Note("undetermined", " ".join([*sentences, advice]), "warning")] if sentences else []


def out_of_range(values: Mapping[str, float]) -> list[Note]:
    """A search that runs into the limits of a double stops there, short of the minimum."""
    names = [name for name, value in values.items() if value and not 1e-295 < abs(value) < 1e295]
    message = (
        f"The search stopped where {listing(names)} became too large or too small to write down, "
        "so this may not be the best fit. Count x from a value near the data, such as years since "
        "the first, or change its units."
    )
    return [Note("not_converged", message, "warning")] if names else []
