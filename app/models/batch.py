"""Fit many samples together, where one that cannot be fitted must stop no other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.sample import Sample
from ..fitting.solution import UNBOUNDED
from ..messages import InputError

Outcomes = list[Fit | InputError]
"""Each sample's fit, or the reason why it has none."""


def fit_remaining(
    fit_each: Callable[[list[Sample]], Outcomes], items: Sequence[Sample | Fit | InputError]
) -> Outcomes:
    """Return the items with each sample replaced by its outcome. They are fitted as one batch."""
    samples = [each for each in items if isinstance(each, Sample)]
    outcomes = iter(fit_each(samples) if samples else ())
    return [next(outcomes) if isinstance(each, Sample) else each for each in items]


def starting_from(values: Mapping[str, float], options: Options) -> Options:
    """Return the options with a start at these values, as far as the user's choices allow."""
    start = {}
    for name in values.keys() - options.fixed.keys():
        low, high = options.bounds.get(name, UNBOUNDED)
        start[name] = min(max(values[name], low), high)
    return replace(options, start=start)
