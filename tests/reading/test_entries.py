"""The small fields: fixed parameters and values to predict at."""

import pytest

from leastwise.reading import (
    Choices,
    read_number,
    read_points,
    read_readings,
    read_unknowns,
    read_values,
)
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


@pytest.mark.parametrize(
    ("data", "text", "expected"),
    [
        ("1 mM\n2 mM", "3 mM, 4", None),
        ("Time (mm:ss)\n0:30\n1:00", "12:30", [0.5 / 60]),
        ("Month\n202401\n202402", "202403", [60]),
        ("Yield (%)\n10\n20", "45%, 50", [45, 50]),
        ("1 mM\n2 mM", "3 mM, 4 mM", [3, 4]),
        ("1 mM\n2 mM", "3 M", None),
    ],
)
def test_values_take_the_units_of_the_data(data, text, expected):
    def read():
        return read_values(text, "predict_x", like(data), Choices()).tolist()

    if expected is None:
        assert_refused(read, "predict_x", "mM")
    else:
        assert read() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("entry", "means", "counts"),
    [
        ("1\t3\n4\t6", [2, 5], [2, 2]),
        ("A\tB\n1\t3\n4\t", [2, 4], [2, 1]),
        ("1.5, 2.5\n4, 6", [2, 5], [2, 2]),
        ("1,5 2,5\n4 6", [2, 5], [2, 2]),
        ([[1, 3], [4, None]], [2, 4], [2, 1]),
        ([[1, 3]], [2], [2]),
        ("1, 3", [1, 3], [1, 1]),
        ("1,5\n2,5", [1.5, 2.5], [1, 1]),
        ("1, 2,\n3, 4", [1, 2, 3, 4], [1] * 4),
        ("1 2 3\n4", [1, 2, 3, 4], [1] * 4),
        ([1, 3], [1, 3], [1, 1]),
    ],
)
def test_several_columns_are_one_unknown_a_row(entry, means, counts):
    found = read_readings(entry, "predict_y", like("1\n2"), Choices())
    assert [each.tolist() for each in found] == [means, counts]


@pytest.mark.parametrize(
    ("entry", "names", "dilutions"),
    [
        ("Sample,OD 1,OD 2,Dilution\nA 1,1,3,10\nB,4,,1:50", ("A 1", "B"), [10, 50]),
        (
            "Dilution factor\tName\ta\tb\tMean\n10x\tA\t1\t3\t2\nneat\tB\t4\t\t4",
            ("A", "B"),
            [10, 1],
        ),
        ("A,1,3\nB,4,NA", ("A", "B"), [1, 1]),
        ("Sample 1\t1\nSample 2\t4\nSample 1\t3", ("Sample 1", "Sample 2"), [1, 1]),
        ("Sample,a,b\n101,1,3\n205,4,\n300,,", ("101", "205"), [1, 1]),
        ("A;1,0;3,0\nB;4,0", ("A", "B"), [1, 1]),
        ("1.0\t3.0\n4.0", ("Row 1", "Row 2"), [1, 1]),
        ({"name": ["A", "B"], "a": [1, 4], "b": [3, None]}, ("A", "B"), [1, 1]),
    ],
)
def test_unknowns(entry, names, dilutions):
    unknowns = read_unknowns(entry, like("1\n2"), Choices())
    assert (unknowns.names, unknowns.dilutions.tolist()) == (names, dilutions)
    assert (unknowns.means.tolist(), unknowns.counts.tolist()) == ([2, 4], [2, 1])
    assert unknowns.cvs == pytest.approx([100 * 2**0.5 / 2, float("nan")], nan_ok=True)


@pytest.mark.parametrize(
    ("entry", "word"),
    [
        ("A,1,1o\nB,2,3", "“1o”, a signal of “A”"),
        ("name,a,b\nA,1,OVER", "No sample"),
        ("name,a,dilution\nA,1,0", "dilution"),
        ("A\nB", "numbers"),
    ],
)
def test_unknowns_that_are_refused(entry, word):
    assert_refused(lambda: read_unknowns(entry, like("1\n2"), Choices()), "unknowns", word)


def test_a_sample_off_the_scale_stops_no_other():
    unknowns = read_unknowns("A,1,OVRFLW\nB,2,4\nC,5,5", like("1\n2"), Choices())
    assert (unknowns.names, unknowns.means.tolist()) == (("B", "C"), [3, 5])
    (note,) = unknowns.notes
    assert (note.level, "A (“OVRFLW”)" in note.message) == ("warning", True)


@pytest.mark.parametrize("field", ["predict_x", "predict_y", "replicates", "unknowns"])
@pytest.mark.parametrize("text", ["y = c(1, 2)", ",; 1", "A\tB\n1\t3"])
def test_no_typed_prefix_crashes(client, field, text):
    for end in range(1, len(text)):
        reply = client.post("/linear", data={"x": "1 2 3", "y": "2 4 7", field: text[:end]})
        assert reply.status_code < 500, text[:end]
