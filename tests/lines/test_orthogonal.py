import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.solvers.lines.orthogonal import fit_orthogonal
from tests.lines.simulation import (
    line_of,
    noisy_line,
)
from tests.samples import EIGHT, lists, sample_of


@pytest.mark.parametrize("ratio", [None, 4, 0.01])
def test_deming_is_the_principal_axis_with_jackknife_errors(ratio):
    def principal_axis(x, y):
        stretch = (ratio or 1) ** 0.5
        run, rise = np.linalg.eigh(np.cov(x, y / stretch))[1][:, 1]
        return y.mean() - stretch * rise / run * x.mean(), stretch * rise / run

    x, y = noisy_line(1)
    fit = fit_orthogonal(sample_of(x, y), Options(variance_ratio=ratio))
    left_out = [principal_axis(np.delete(x, i), np.delete(y, i)) for i in range(len(x))]
    assert line_of(fit) == pytest.approx(principal_axis(x, y), 1e-11)
    errors = [parameter.standard_error for parameter in fit.parameters]
    assert errors == pytest.approx(np.std(left_out, axis=0) * (len(x) - 1) ** 0.5, 1e-9)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1, 1), (1e-9, 1e6)])
def test_york_on_pearsons_data(api, x_unit, y_unit):
    x = np.array([0, 0.9, 1.8, 2.6, 3.3, 4.4, 5.2, 6.1, 6.5, 7.4]) * x_unit
    y = np.array([5.9, 5.4, 4.4, 4.6, 3.5, 3.7, 2.8, 2.8, 2.4, 1.5]) * y_unit
    x_error = x_unit / np.sqrt([1000, 1000, 500, 800, 200, 80, 60, 20, 1.8, 1])
    y_error = y_unit / np.sqrt([1, 1.8, 4, 8, 20, 20, 70, 70, 100, 500])
    answer = api("orthogonal", **lists(x, y), x_error=x_error.tolist(), y_error=y_error.tolist())
    alpha, beta = answer["parameters"].values()
    found = [alpha["value"], alpha["standard_error"], beta["value"], beta["standard_error"]]
    units = np.array([y_unit, y_unit, y_unit / x_unit, y_unit / x_unit])
    assert found / units == pytest.approx(
        [5.47991022, 0.294970735, -0.480533407, 0.057985009], 1e-7
    )
    assert answer["chi_squared"] == pytest.approx(11.8664, 1e-5)


@pytest.mark.parametrize(
    ("fields", "field"),
    [
        ({"y_error": "0.1"}, "x_error"),
        ({"x_error": "1", "y_error": "1", "variance_ratio": 2}, "variance_ratio"),
        ({"x": "1,2,2,1", "y": "0,0,9,9"}, "x"),
    ],
)
def test_refusals(api, fields, field):
    assert [*api("orthogonal", 422, **EIGHT | fields)["errors"]] == [field]
