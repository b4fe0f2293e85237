import pytest

from leastwise.fitting.options import Options
from tests.curves.declaring import fit_formula
from tests.curves.nist import digits, nonlinear_problems
from tests.shared import needs_shared_data

pytestmark = needs_shared_data
each_problem = pytest.mark.parametrize("problem", list(nonlinear_problems()), ids=lambda p: p.name)


@each_problem
def test_the_certified_minimum_is_found_with_no_start(problem):
    fit = fit_formula(problem.formula, problem.sample, Options())
    assert problem.is_minimum(fit.statistics.deviance)
    assert not [note for note in fit.notes if note.level == "warning"]


@each_problem
def test_certified_digits_in_the_order_of_the_start(problem):
    options = Options(intervals=False, start=problem.starts[1])
    found = {p.name: p for p in fit_formula(problem.formula, problem.sample, options).parameters}
    ordered = [found[name] for name in problem.values]
    assert digits([p.value for p in ordered], problem.values.values()) >= 10
    if problem.name != "Lanczos1":  # its residuals are at the level of rounding
        assert digits([p.standard_error for p in ordered], problem.errors.values()) >= 8
