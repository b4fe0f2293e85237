"""Fit many samples together, where one that cannot be fitted must stop no other."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ..fitting.fit import Fit
from ..fitting.options import Options
from ..fitting.refusals import accepted
from ..fitting.sample import Sample
from ..fitting.solution import UNBOUNDED
from ..messages import InputError
from ..solvers.nonlinear.curve import Curve

CurveFitter = Callable[[Curve, Sequence[Sample], Options], Sequence[Fit | InputError]]


class BatchedFits:
    """The direct fits of a curve, all made when the first of them is asked for."""

    def __init__(
        self, fitter: CurveFitter, curve: Curve, samples: Sequence[Sample], options: Options
    ) -> None:
        self._fitter, self._curve, self._samples, self._options = fitter, curve, samples, options
        self._made: dict[bool, Sequence[Fit | InputError]] = {}

    def fits(self, intervals: bool) -> Sequence[Fit | InputError]:
        """Return every sample's fit or refusal, with profile intervals or without."""
        intervals = intervals and self._options.intervals
        if intervals not in self._made:
            options = replace(self._options, intervals=intervals)
            self._made[intervals] = self._fitter(self._curve, self._samples, options)
        return self._made[intervals]

    def fit(self, index: int, intervals: bool) -> Fit:
        """Return one sample's fit, or raise its refusal."""
        return accepted(self.fits(intervals)[index])


def starting_from(values: Mapping[str, float], options: Options) -> Options:
    """Return the options with a start at these values, as far as the user's choices allow."""
    start = {}
    for name in values.keys() - options.fixed.keys():
        low, high = options.bounds.get(name, UNBOUNDED)
        start[name] = min(max(values[name], low), high)
    return replace(options, start=start)
