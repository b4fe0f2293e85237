"""Which columns of a table are x, y and the uncertainties."""

import pytest

from leastwise.reading import Choices, Limits, open_table, read_table
from tests.reading.support import LIMITS, assert_refused, from_table, numbers

PLANE = {"predictor_fields": ("x1", "x2")}
MULTIPLE = {"predictor_fields": None}


def table(header):
    width = header.split("\n")[0].count(",") + 1
    lines = (",".join(str(row + 10 * column) for column in range(width)) for row in (1, 2, 3))
    return "\n".join([header, *lines])


@pytest.mark.parametrize(
    ("header", "choices", "positions"),
    [
        ("a,b,c", {}, [1, 2]),
        ("t,Y (m),X (m)", {}, [3, 2]),
        ("y,a,b", {}, [2, 1]),
        ("id,a,b", {}, [2, 3]),
        ("id,a", {}, [1, 2]),
        ("a,b,c", {"x_columns": ("c",)}, [3, 1]),
        ("a,b,c", {"y_columns": ("A",)}, [2, 1]),
        ("a,b,c", {"x_columns": ("3",), "y_columns": ("2",)}, [3, 2]),
        ("a,t,T", {"x_columns": ("T",), "y_columns": ("t",)}, [3, 2]),
        ("a,b (s),c", {"x_columns": ("b",)}, [2, 1]),
        ("a,b,c\nm,s,kg", {"x_columns": ("c",)}, [3, 1]),
        ("a,b,2", {"x_columns": ("#2",)}, [2, 1]),
        ("a,b,2", {"x_columns": ("2",)}, [3, 1]),
        ("a,b,c,d", PLANE, [1, 2, 4]),
        ("a,b,c,d", PLANE | {"x_columns": ("", "a")}, [2, 1, 4]),
        ("y,x2,x1", PLANE, [3, 2, 1]),
        ("id,a,b,c", MULTIPLE, [2, 3, 4]),
        ("y,a,b", MULTIPLE, [2, 3, 1]),
        ("a,b,c,d", MULTIPLE | {"y_columns": ("b",)}, [1, 3, 4, 2]),
        ("a,b,c,d", MULTIPLE | {"x_columns": ("d", "a")}, [4, 1, 3]),
        ("a,b,c,d", MULTIPLE | {"y_error_column": "d"}, [1, 2, 3]),
        ("row,y,x,fitted,residual", {}, [2, 3]),
        ("row,id,2020,fitted,residual", {}, [2, 3]),
        ("row,a,b,c,y_error,fitted,residual", MULTIPLE, [2, 3, 4]),
    ],
)
def test_roles(header, choices, positions):
    dataset = from_table(table(header), **choices)
    assert [each.positions[0] for each in (*dataset.predictors, dataset.response)] == positions


@pytest.mark.parametrize(
    ("header", "choices", "field", "words"),
    [
        ("dose,signal", {"y_columns": ("response",)}, "y_column", ["response", "signal"]),
        ("a,b", {"x_columns": ("3",)}, "x_column", ["3"]),
        ("a,b,b", {"x_columns": ("b",)}, "x_column", ["2 and 3"]),
        ("a,b,c", {"x_columns": ("a", "b")}, "x_column", ["at most 1"]),
        ("a,b", PLANE, "table", ["2 columns", "3"]),
        ("a,b", {"size": 4}, "n", ["4", "3"]),
    ],
)
def test_refusals(header, choices, field, words):
    assert_refused(lambda: from_table(table(header), **choices), field, *words)


def test_predictor_limit():
    wide = open_table(table("a,b,c,d"), Choices(), LIMITS)
    assert_refused(lambda: read_table(wide, Choices(None), Limits(predictors=2)), "x_column", "2")


def test_replicates_share_their_row():
    dataset = from_table("x,a,b\n1,2,3\n2,,5\n3,6,7\n4,8,9", y_columns=("a", "b"), exclude="4")
    assert numbers(dataset) == [[1, 1, 2, 3, 3], [2, 3, 5, 6, 7]]
    assert dataset.rows.tolist() == [1, 1, 2, 3, 3]
    assert dataset.excluded_rows.tolist() == [4, 4]


def test_uncertainties_typed_beside_a_table():
    lists = {"x_error": "0.5", "y_error": "1, 2, 3"}
    dataset = read_table(open_table(table("a,b"), Choices(), LIMITS), Choices(), LIMITS, lists)
    assert dataset.x_error.values.tolist() == [0.5] * 3
    assert dataset.y_error.values.tolist() == [1, 2, 3]


def test_exported_csv_reads_back():
    dataset = from_table(
        "\ufeffrow,'=day,'-y,y_error,fitted,residual\r\n"
        "1,2024-01-01,1.234,0.1,1.2,0.034\r\n3,2024-01-03T12:00:00,2.345,0.2,2.3,4.5e-02\r\n"
    )
    assert numbers(dataset) == [[0, 2.5], [1.234, 2.345]]
    assert (dataset.predictors[0].heading, dataset.response.heading) == ("=day", "-y")
    assert dataset.y_error.values.tolist() == [0.1, 0.2]
