"""Each derived quantity against its meaning, measured on the fitted curve and not by formula."""

import numpy as np
import pytest
from scipy.integrate import quad

import leastwise
from leastwise.formula.evaluation import value_of
from leastwise.models.catalogue import CALCULATORS

FAR = 1e12


class Fitted:
    """The example's curve, with its parameters as attributes."""

    def __init__(self, model):
        self.result = leastwise.fit(model.name, **model.example)
        self._expression = model.curve.expression
        self._values = {name: each.value for name, each in self.result.parameters.items()}
        vars(self).update(self._values)

    def __call__(self, x, **changes):
        with np.errstate(all="ignore"):
            return float(value_of(self._expression, self._values | changes, [np.float64(x)]))

    def gone(self, x, **changes):
        """The share of the way from its start to its end."""
        start = self(0, **changes)
        return (self(x, **changes) - start) / (self(FAR, **changes) - start)

    def slope(self, x):
        return (self(x + 1e-6) - self(x - 1e-6)) / 2e-6

    def relative_slope(self, x):
        return self.slope(x) * x / self(x)

    def area(self):
        halves = [(-np.inf, 0), (0, np.inf)]
        return sum(quad(lambda x: self(self.m + x, c=0), *half)[0] for half in halves)

    def steepest(self):
        return max(self.slope(x) for x in self.x0 + np.linspace(-2, 2, 41))


def halfway(f, x):
    return f.gone(x), 0.5


def at_peak(f, x):
    return f.relative_slope(x) + 1, 1


# By the quantity's name: two figures that are equal if the value given is right.
MEANINGS = {
    "half_time": halfway,
    "half_life": halfway,
    "half_life1": lambda f, x: (f.gone(x, a2=0), 0.5),
    "half_life2": lambda f, x: (f.gone(x, a1=0), 0.5),
    "oral-dose half_life": lambda f, x: (f(99 + x) / f(99), 0.5),
    "tau": lambda f, x: (f.gone(x), 1 - 1 / np.e),
    "initial_rate": lambda f, rate: (f.slope(0), rate),
    "t_max": at_peak,
    "x_peak": at_peak,
    "auc": lambda f, area: (quad(f, 0, np.inf)[0], area),
    "q_max": lambda f, y: (f(FAR), y),
    "plateau": lambda f, y: (f(FAR), y),
    "y_max": lambda f, y: (f(FAR), y),
    "y_break": lambda f, y: (f(f.x0), y),
    "ec10": lambda f, x: (f.gone(x), 0.1),
    "ec50": halfway,
    "ec90": lambda f, x: (f.gone(x), 0.9),
    "log_ec50": lambda f, x: (f.gone(10**x), 0.5),
    "log-dose-response ec50": lambda f, x: (f(np.log10(x)), (f(-FAR) + f(FAR)) / 2),
    "max_rate": lambda f, rate: (f.steepest(), rate),
    "lag": lambda f, x: (f.steepest() * (f.x0 - x), f(f.x0)),
    "fwhm": lambda f, width: (f(f.m + width / 2, c=0), f(f.m, c=0) / 2),
    "area": lambda f, area: (f.area(), area),
    "frequency": lambda f, rate: (f(1 + 1 / rate, tau=FAR), f(1, tau=FAR)),
}
WITH_DERIVED = {
    name: each
    for name, each in CALCULATORS.items()
    if getattr(each, "derived", ()) and "x" in each.example and not each.families
}


@pytest.mark.parametrize("model", WITH_DERIVED.values(), ids=WITH_DERIVED)
def test_each_quantity_means_what_it_says(model):
    curve = Fitted(model)
    for name in (quantity.name for quantity in model.derived):
        meaning = MEANINGS.get(f"{model.name} {name}") or MEANINGS[name]
        measured, expected = meaning(curve, curve.result.derived[name].value)
        assert measured == pytest.approx(expected, rel=1e-6), name
