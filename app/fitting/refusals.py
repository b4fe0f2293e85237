"""A fit that cannot be made, as a value: one group's fault must stop no other."""

from collections.abc import Callable
from typing import TypeVar

from ..messages import InputError

Outcome = TypeVar("Outcome")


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
