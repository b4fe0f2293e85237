"""The old functions, until their callers use the catalogue."""

from collections.abc import Callable
from dataclasses import replace

from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample


def by_name(name: str) -> Callable[[Sample, Options], Fit]:
    def fit(sample: Sample, options: Options) -> Fit:
        from ..catalogue import CALCULATORS
        from .classic import power_methods

        model = CALCULATORS[name]
        if name == "power-plane":
            model = replace(model, solver=None, procedure=power_methods)
        return model.fit(sample, options)

    return fit
