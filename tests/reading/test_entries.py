"""The small fields: fixed parameters and values to predict at."""

import pytest

from leastwise.reading import Choices, read_number, read_points, read_values
from tests.reading.support import assert_refused, from_lists


def like(data):
    return from_lists(data, "1\n2").predictors[0]


@pytest.mark.parametrize(("text", "value"), [("1,5", 1.5), (" −2 ", -2), ("1e-3", 0.001)])
def test_number(text, value):
    assert read_number(text, "fix_alpha") == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1_0", "1 2", "2024-01-01", "1e400"])
def test_not_a_number(text):
    assert_refused(lambda: read_number(text, "fix_alpha"), "fix_alpha")


@pytest.mark.parametrize(
    ("data", "text", "expected"),
    [
        ("1\n2", "", []),
        ("1\n2", "1,5", [1, 5]),
        ("1\n2", "1,5; 2", [1.5, 2]),
        ("1,5\n2", "1,5", [1.5]),
        ("1,5\n2", "1,200\n\n3", [1.2, 3]),
        ("1,200.5\n2", "1,500", [1500]),
        ("1.5\n2", "100,200", [100, 200]),
        ("13/01/2024\n14/01/2024", "01/02/2024, 2024-01-12", [19, -1]),
        ("01/13/2024\n01/14/2024", "01/02/2024", [-11]),
        ("2024-01-01\n2024-01-02", "Jan 5, 2024", [4]),
        ("6:00\n7:00", "18:00", [0.5]),
    ],
)
def test_values_are_read_as_the_data_were(data, text, expected):
    assert read_values(text, "predict_x", like(data), Choices()).tolist() == expected


@pytest.mark.parametrize(
    ("data", "text", "word"),
    [
        ("1\n2", "1, two", "two"),
        ("1\n2", "two, 1", "two"),
        ("1\n2", "2024-01-01", "not a number"),
        ("2024-01-01\n2024-01-02", "2025", "not a date"),
        ("1\n2", "1 " * 1001, "1,000"),
    ],
)
def test_refused_values(data, text, word):
    assert_refused(lambda: read_values(text, "predict_x", like(data), Choices()), "predict_x", word)


@pytest.mark.parametrize("text", ["1,2.5\n3,4", "1 2,5\r\n\r\n3; 4", "(1, 2.5), (3, 4)"])
def test_points(text):
    points = read_points(text, "predict_x", [like("1\n2")] * 2, Choices())
    assert [each.tolist() for each in points] == [[1, 3], [2.5, 4]]


def test_point_with_a_value_too_few():
    columns = [like("1\n2")] * 2
    assert_refused(
        lambda: read_points("1 2\n3", "p", columns, Choices()), "p", "Line 2", "2 values"
    )
