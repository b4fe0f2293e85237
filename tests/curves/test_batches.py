import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.fitting.weighting import weight_by_rule
from leastwise.messages import InputError
from leastwise.models.catalogue import CALCULATORS
from leastwise.solvers.nonlinear import solver
from leastwise.solvers.nonlinear.curve import THOROUGH
from leastwise.solvers.nonlinear.solver import fit_curves
from tests.curves.declaring import codes, curve_of, fit_curve
from tests.samples import sample_of

DOSE_RESPONSE = CALCULATORS["dose-response"].curve


def wells(sizes):
    """Rising and falling curves, each in units of its own, and every third with weights."""
    random = np.random.default_rng(0)
    for index, size in enumerate(sizes):
        x = np.geomspace(0.01, 100, size) * random.uniform(0.5, 2, size)
        y = 10 + 90 / (1 + (random.uniform(0.3, 3) / x) ** random.choice([-1.2, 1.2]))
        y = (y + random.normal(0, 2, size)) * 10 ** random.uniform(-9, 9)
        weighting = weight_by_rule("1/y2", y, np.arange(size), of_response=True)
        unit = 10 ** random.uniform(-9, 9)
        yield sample_of(x * unit, y, weighting=None if index % 3 else weighting)


def figures(fit):
    return np.array([(p.value, p.standard_error, p.low, p.high) for p in fit.parameters])


@pytest.mark.parametrize(
    ("curve", "options", "sizes"),
    [
        (DOSE_RESPONSE, Options(), [16, 9, 16, 12, 16, 16, 9, 700, 700]),
        (DOSE_RESPONSE, Options(bounds={"hill": (-1, 1)}), [14] * 6),
        (DOSE_RESPONSE, Options(fixed={"hill": 1.2}), [14] * 6),
        (curve_of("d + (a - d)/(1 + (x/c)^b)", effort=THOROUGH), Options(), [14] * 4),
        (curve_of("a*(x - h)^b"), Options(), [14] * 6),
    ],
)
def test_each_fit_is_that_of_its_sample_alone(curve, options, sizes):
    samples = list(wells(sizes))
    for sample, fit in zip(samples, fit_curves(curve, samples, options), strict=True):
        alone = fit_curve(curve, sample, options)
        assert fit.sample is sample
        assert figures(fit) == pytest.approx(figures(alone), rel=1e-7, abs=0, nan_ok=True)
        assert codes(fit) == codes(alone)


def test_a_sample_that_cannot_be_fitted_stops_no_other(monkeypatch):
    monkeypatch.setattr(solver, "_BATCH_ROWS", 12)
    x = np.arange(1.0, 7)
    samples = [sample_of(x - shift, rate * np.log(x)) for shift, rate in ((0, 2), (3, 1), (0, 4))]
    samples.insert(1, sample_of([1], [1]))
    first, short, undefined, last = fit_curves(curve_of("a*ln(x)^b"), samples, Options())
    assert (first.values, last.values) == ({"a": 2, "b": 1}, {"a": 4, "b": 1})
    assert all(isinstance(each, InputError) for each in (short, undefined))
    assert "needs as many points" in short.message
    assert "a value at every row" in undefined.message


def test_no_well_of_a_plate_fits_worse_than_a_constant():
    """Flat wells with weights run away, to values whose terms can cancel."""
    random = np.random.default_rng(1)
    x = np.geomspace(1e-9, 1e-5, 8).repeat(2)
    weighting = weight_by_rule("1/x", x, np.arange(16), of_response=False)
    heights = 100 / (1 + (x / 10 ** random.uniform(-5.5, -4, (40, 1))) ** 2)
    samples = [sample_of(x, y, weighting=weighting) for y in random.normal(heights, 4)]
    for fit in fit_curves(DOSE_RESPONSE, samples, Options(intervals=False)):
        assert fit.statistics.r_squared >= 0
        assert fit.values["top"] >= fit.values["bottom"]
