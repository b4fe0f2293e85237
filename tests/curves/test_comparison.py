import numpy as np
import pytest

from leastwise.fitting.options import Options
from leastwise.messages import InputError
from leastwise.models.methods.comparison import compare_models
from tests.samples import sample_of

X = np.arange(1.0, 10)


def test_an_isotherm_ranks_saturation_first():
    sample = sample_of([20, 50, 100, 200, 400, 800], [410, 820, 1290, 1730, 2110, 2340])
    comparison = compare_models(sample, Options())
    first, second, *_ = comparison.ranking
    assert first.calculator == "michaelis-menten"
    assert sum(entry.weight for entry in comparison.ranking) == pytest.approx(1)
    gap = second.fit.statistics.aicc - first.fit.statistics.aicc
    assert first.weight / second.weight == pytest.approx(np.exp(gap / 2))
    omitted = [(entry.calculator, entry.degree) for entry in comparison.omitted]
    assert omitted == [("polynomial", 3), ("dose-response", None)]


@pytest.mark.parametrize(
    ("y", "calculator"),
    [(3 * X - 1, "linear"), (2 * X**2, "power"), (np.exp(X / 2), "exponential")],
)
def test_the_simplest_exact_fit_takes_all_the_weight(y, calculator):
    first = compare_models(sample_of(X, y), Options()).ranking[0]
    assert (first.calculator, first.weight) == (calculator, 1)


def test_a_model_that_cannot_take_the_data_is_listed_with_its_reason():
    omitted = compare_models(sample_of(X - 3, np.sin(X)), Options()).omitted
    reasons = {entry.calculator: entry.reason for entry in omitted}
    assert reasons.keys() == {"power", "logarithmic", "dose-response"}
    assert "rows 1 and 2" in reasons["power"]


def test_too_few_points_to_rank_anything():
    with pytest.raises(InputError, match="at least 5 points"):
        compare_models(sample_of(X[:4], X[:4]), Options())
