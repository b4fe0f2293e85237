import numpy as np
import pytest

from leastwise.design.transforms import Transform
from leastwise.formula.parser import parse
from leastwise.messages import InputError
from leastwise.reading import Column

INF = np.inf


def transform(text, values=(1, 2, 5), heading="T (s)"):
    column = Column("y", heading, np.array(values, float), np.array([3.0, -1]), unit="s")
    return Transform(column, parse(text), "y_transform")


@pytest.mark.parametrize(
    ("text", "data", "places"),
    [
        ("ln(x)", (1, 5), (1e-40, 0.3, 7, 1e90)),
        ("x^2", (0, 5), (0, 1e-9, 2, 1e30)),
        ("x^2", (-5, -1), (-0.1, -900)),
        ("1/(x + 273.15)", (10, 60), (-273, 25, 1e6)),
        ("1/x", (-5, -1), (-1e-8, -1e8)),
        ("x + exp(x)", (1, 5), (-40, 0.5, 200)),
        ("ln(x/(1 - x))", (0.1, 0.8), (1e-12, 0.4, 0.999)),
        ("sin(x*pi/180)", (10, 90), (-80, 5, 85)),
    ],
)
def test_going_back_finds_the_original_value(text, data, places):
    changed, places = transform(text, data), np.array(places, float)
    assert changed.back(changed.forward(places)) == pytest.approx(places, rel=1e-11, abs=0)


@pytest.mark.parametrize(
    ("text", "ends", "wanted"),
    [
        ("x^2", (-1, 9), (0, 3)),
        ("1/x", (-0.1, 0.5), (2, INF)),
        ("1/x", (0.25, INF), (0, 4)),
        ("ln(x)", (-INF, INF), (0, INF)),
        ("sqrt(x)", (-2, 2), (0, 4)),
        ("ln(x)", (np.nan, np.nan), (np.nan, np.nan)),
    ],
)
def test_an_interval_comes_back_in_order_and_stops_at_the_domain(text, ends, wanted):
    found = transform(text).back_interval(*np.array(ends, float)[:, None])
    np.testing.assert_allclose(np.ravel(found), wanted)


def test_a_value_that_nothing_transforms_to_has_no_original():
    assert np.isnan(transform("x^2").back(np.array([-1.0]))).all()


def test_a_transform_that_turns_within_the_data_cannot_be_undone():
    with pytest.raises(InputError, match="both rises and falls"):
        transform("x^2", (-1, 2, 5)).back(np.array([1.0]))


@pytest.mark.parametrize(
    ("text", "heading"),
    [("x^2", "T² (s²)"), ("1/x", "1/T (1/s)"), ("ln(x - 0.5)", "ln(T − 0.5)"), ("x^-1", "T⁻¹")],
)
def test_a_transformed_column_is_labelled(text, heading):
    assert transform(text).applied(np.arange(1, 4)).heading == heading


def test_excluded_rows_are_transformed_and_may_lie_outside_the_domain():
    column = transform("ln(x)").applied(np.arange(1, 4))
    np.testing.assert_allclose(column.excluded_values, [np.log(3), np.nan])


def test_rows_outside_the_domain_are_named():
    with pytest.raises(InputError, match="undefined at rows 4 and 9") as refusal:
        transform("ln(x)", (0, 1, -1)).applied(np.array([4, 5, 9]))
    assert refusal.value.field == "y_transform"
