"""Why a fit cannot be made. A refusal can be a value, since one group's must stop no other."""

from collections.abc import Callable
from typing import TypeVar

from ..messages import InputError

Outcome = TypeVar("Outcome")


class Fault:
    """What a solver may blame, each tied here, and nowhere else, to a field of the request."""

    METHOD = "method"
    DEGREE = "degree"
    BOUNDS = "bounds"
    START = "start"
    SHARING = "share"
    WEIGHTS = "weights"
    VARIANCE_RATIO = "variance_ratio"
    PREDICTOR_ERRORS = "x_error"
    RESPONSE_ERRORS = "y_error"

    @staticmethod
    def fixing(parameter: str) -> str:
        """Return the fault of the value at which a parameter is fixed."""
        return f"fix_{parameter}"


def attempt(step: Callable[..., Outcome], *arguments: object) -> Outcome | InputError:
    """Return the step's result, or the refusal that it raised."""
    try:
        return step(*arguments)
    except InputError as refusal:
        return refusal


def accepted(outcome: Outcome | InputError) -> Outcome:
    """Return the outcome of an attempt, or raise it if it is a refusal."""
    if isinstance(outcome, InputError):
        raise outcome
    return outcome
