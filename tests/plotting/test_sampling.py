"""What is drawn is the curve, however narrow, fast or broken."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from leastwise.plotting.drawing.scales import Axis, Scale
from leastwise.plotting.drawing.styles import BLUE
from leastwise.plotting.sampling import trace
from tests.plotting.reading_back import figure_of, result_of

UNIT = Scale(Axis(""), 0, 1)
NO_HINTS = np.empty(0)
FINE = np.linspace(0, 1, 100_001)


@pytest.mark.parametrize(
    "curve",
    [
        np.sqrt,
        lambda x: np.abs(x - 0.3137),
        lambda x: np.exp(-900 * x),
        lambda x: np.maximum(0, 5 * x - 4.1),
        *(lambda x, cycles=cycles: np.sin(np.pi * cycles * x) ** 2 for cycles in (1, 20, 40, 80)),
    ],
)
def test_the_line_is_within_a_pixel_of_the_curve(curve):
    x = trace(curve, UNIT, UNIT, NO_HINTS).x
    assert np.abs(np.interp(FINE, x, curve(x)) - curve(FINE)).max() < 0.004


def test_a_smooth_curve_takes_few_places():
    assert len(trace(lambda x: x / (0.1 + x), UNIT, UNIT, NO_HINTS).x) < 80


def test_a_fine_staircase_takes_no_more_places_than_can_be_seen():
    x = trace(lambda x: np.floor(300 * x) / 100, UNIT, UNIT, NO_HINTS).x
    assert len(x) <= 4004
    assert len(set(np.floor(300 * x))) >= 300


def test_a_narrow_peak_reaches_its_top():
    x = np.linspace(0, 1000, 2001)
    y = 1077 * np.exp(-(((x - 501.2) / 0.4) ** 2) / 2).round(9)
    result = result_of("formula", formula="a*exp(-((x-m)/s)^2/2)", start="m=501, s=1", x=x, y=y)
    main = figure_of(result).panels[0]
    ((across, up),) = main.lines(BLUE)
    assert (across[up.argmax()], up.max()) == pytest.approx((501.2, 1077), abs=1.5)
    assert y.max() < 1000 < 1077 < main.limits[1, 1]


def test_a_wave_too_fast_to_see_is_drawn_as_its_envelope():
    x = np.sort(np.random.default_rng(0).uniform(0, 2, 150))
    y = 3 * np.exp(-x) * np.sin(2 * np.pi * 196 * x)
    fields = {"formula": "a*exp(-k*x)*sin(2*pi*f*x)", "start": "a=3, k=1, f=196", "draw": "nothing"}
    main = figure_of(result_of("formula", x=x, y=y, **fields)).panels[0]
    ((across, up),) = main.areas(BLUE)
    assert_allclose(np.abs(up), 3 * np.exp(-across), atol=0.06)
    assert np.ptp(across) > 0.97 * np.ptp(x)
    assert sum(np.ptp(line[0]) for line in main.lines(BLUE)) < 0.05


@pytest.mark.parametrize("cycles", [200, 400, 1000, 4096, 1e5])
def test_no_fast_wave_passes_for_a_slow_one(cycles):
    def wave(x):
        return np.sin(np.pi * cycles * x) ** 2

    traced = trace(wave, UNIT, UNIT, NO_HINTS)
    _, low, high = traced.envelope(wave(traced.x))
    assert np.isfinite(low).sum() > 110
    assert np.nanmedian(low) < 0.02 < 0.98 < np.median(high[np.isfinite(low)])


def test_a_chirp_is_a_line_until_it_is_too_fast():
    def chirp(x):
        return np.sin(np.pi * 300 * x**3) ** 2

    traced = trace(chirp, UNIT, UNIT, NO_HINTS)
    x, y = traced.line(chirp(traced.x))
    assert np.isfinite(y[x < 0.3]).all()
    assert np.isnan(y[x > 0.6]).all()


def test_a_pole_is_a_gap():
    x = np.arange(10.0)
    result = result_of("formula", formula="a/(x - b)", start="b=4.4", x=x, y=1 / (x - 4.4))
    main = figure_of(result).panels[0]
    left, right = main.lines(BLUE)
    assert [left[0].max(), right[0].min()] == pytest.approx([4.4, 4.4], abs=0.001)
    assert left[1].min() < main.limits[1, 0]
    assert right[1].max() > main.limits[1, 1]


def test_a_curve_runs_to_the_edge_of_its_domain():
    with np.errstate(invalid="ignore"):
        x = trace(lambda x: np.sqrt(x - 0.2345), UNIT, UNIT, NO_HINTS).x
    assert x[x >= 0.2345].min() == pytest.approx(0.2345, abs=1e-6)
