"""Lists typed or pasted in the x and y fields."""

import math

import pytest

from leastwise.reading import Choices, Limits
from tests.reading.support import (
    LIMITS,
    assert_refused,
    codes,
    from_lists,
    headings,
    numbers,
    read_lists,
)

X = [1, 2.5, 3, 4.75]
Y = [2.1, 3.9, 6.25, 8.2]
Y_TEXT = "2.1, 3.9, 6.25, 8.2"


@pytest.mark.parametrize(
    ("text", "heading"),
    [
        ("1,2.5,3,4.75", ""),
        ("1, 2.5,3 , 4.75", ""),
        ("  1  2.5 3 4.75 ", ""),
        ("1\t2.5\t3\t4.75\r\n", ""),
        ("1\r\n2.5\r\n3\r\n4.75\r\n\r\n", ""),
        ("1\r2.5\r3\r4.75", ""),
        ("1,\n2.5,\n3,\n4.75", ""),
        ("1, 2.5,\n3, 4.75,", ""),
        ("1,2.5\n3,4.75", ""),
        ("1 2.5\n3 4.75", ""),
        ("1, 2.5; 3 4.75", ""),
        ("1, 2.5, 3, and 4.75", ""),
        ("1, 2.5, 3 and 4.75.", ""),
        ("\n1, 2.5, 3, 4.75", ""),
        ('"1","2,5","3","4,75"', ""),
        ("1，2.5，3、4.75", ""),
        ("1\u00a02.5\u00a03\u00a04.75", ""),
        ("1 | 2.5 | 3 | 4.75", ""),
        ("1\n2,5\n3\n4,75", ""),
        ("1; 2,5; 3; 4,75", ""),
        ("1 2,5 3 4,75", ""),
        ("1\t2,5\t3\t4,75", ""),
        ("1,0, 2,5, 3,0, 4,75", ""),
        ("[1, 2.5, 3, 4.75]", ""),
        ("[\n  1,\n  2.5,\n  3,\n  4.75,\n]", ""),
        ("(1, 2.5, 3, 4.75)", ""),
        ("['1', '2.5', \"3\", '4.75']", ""),
        ("[1.   2.5  3.   4.75]", ""),
        ("[[1], [2.5], [3], [4.75]]", ""),
        ("[np.float64(1), np.float64(2.5), np.float64(3), np.float64(4.75)]", ""),
        ("array([1. , 2.5, 3. , 4.75], dtype=float32)", ""),
        ("[1] 1.00 2.50\n[3] 3.00 4.75", ""),
        ("t <- c(1, 2.5, 3, 4.75)", "t"),
        ("t = np.array([1, 2.5, 3, 4.75])", "t"),
        ("t = [1; 2.5; 3; 4.75];", "t"),
        ("t = {1, 2.5, 3, 4.75}", "t"),
        ("Time (s): 1, 2.5, 3, 4.75", "Time (s)"),
        ("Time:\n1\n2.5\n3\n4.75", "Time"),
        ("Time (s)\n1\n2.5\n3\n4.75\n", "Time (s)"),
        ("Time\ns\n1\n2.5\n3\n4.75", "Time (s)"),
        ("Run 1\n1, 2.5, 3, 4.75", "Run 1"),
        ("T, °C\n1\n2.5\n3\n4.75", "T, °C"),
        ("1/T\n1\n2.5\n3\n4.75", "1/T"),
        ("Na\n1\n2.5\n3\n4.75", "Na"),
        ("Time (s)\t1\t2.5\t3\t4.75", "Time (s)"),
        ("Time (s) 1 2.5 3 4.75", "Time (s)"),
        ("t 1, 2.5, 3, 4.75", "t"),
        ("t,1,2.5,3,4.75", "t"),
        ("# from the log\n1\n2.5\n3\n4.75", ""),
    ],
)
def test_ways_to_write_a_list(text, heading):
    dataset = from_lists(text, Y_TEXT)
    assert numbers(dataset) == [X, Y]
    assert headings(dataset) == [heading, ""]


@pytest.mark.parametrize(
    ("x", "y", "size", "expected"),
    [
        ("1,2\n3,4", "5,6\n7,8", None, [1.2, 3.4]),
        ("1,2\n3,4", "5,6\n7,8", 4, [1, 2, 3, 4]),
        ("1,2\n3,4", "5 6 7 8", None, [1, 2, 3, 4]),
        ("1, 2,3, 4", "5, 6, 7, 8", None, [1, 2, 3, 4]),
        ("1, 2,3, 4", "5, 6, 7", None, [1, 2.3, 4]),
        ("950, 1,200, 2,500", "1.5, 2, 3", None, [950, 1200, 2500]),
        ("100,200,300", "1,2,3", None, [100, 200, 300]),
        ("100 200 300", "1 2 3", None, [100, 200, 300]),
        ("1 000, 2 000", "1, 2", None, [1000, 2000]),
        ("(1), 2, (3)", "1, 2, 3", None, [-1, 2, -3]),
        ("Jan 5, 2024, Jan 7, 2024", "1, 2", None, [0, 2]),
        ("2024-01-01 00:00, 2024-01-01 12:00", "1, 2", None, [0, 0.5]),
        ("5 mM 10 mM", "1, 2", None, [5, 10]),
        ("5 ± 1, 10 ± 2", "1, 2", None, [5, 10]),
        ("6:00, 12:00", "1, 2", None, [0, 0.25]),
        ("Dose\n1\n2", "2020\n5\n6", None, [1, 2]),
        ("2019\n1\n2", "2020\n5\n6", 2, [1, 2]),
        ("1\n2\nTotal", "5\n6\n11", None, [1, 2]),
    ],
)
def test_layout_and_lengths_say_what_separates(x, y, size, expected):
    assert numbers(from_lists(x, y, size=size))[0] == expected


@pytest.mark.parametrize(
    ("x", "y", "rows"),
    [
        ("1\n2\n\n4\n5\n6", "1\n2\n3\n4\n\n6", [1, 2, 4, 6]),
        ("1,2,NA,4,5,6", "1,2,3,4,#N/A,6", [1, 2, 4, 6]),
        ("1,2,,4,5,6", "1, 2, 3, 4, , 6", [1, 2, 4, 6]),
        ("1\t\t3\t4", "1;2;;4", [1, 4]),
        ("\n2\n3", "1\n2\n3", [2, 3]),
        ("x\n\n2\n3", "y\n1\n2\n3", [2, 3]),
        ("NA\n2\n3", "1\n2\n3", [2, 3]),
        ("#N/A\n2\n3", "1\n2\n3", [2, 3]),
        ("1\n2\n3\n", "1\n2\n\n", [1, 2]),
    ],
)
def test_gaps_keep_rows_paired(x, y, rows):
    dataset = from_lists(x, y)
    assert [dataset.rows.tolist(), *numbers(dataset)] == [rows] * 3
    assert "rows_skipped" in codes(dataset)


@pytest.mark.parametrize(
    "text",
    [
        "(1, 2.1), (2.5, 3.9), (3, 6.25), (4.75, 8.2)",
        "(1,2.1)(2.5,3.9)\n(3,6.25) (4.75,8.2)",
        "data = [[1, 2.1],\n [2.5, 3.9],\n [3, 6.25],\n [4.75, 8.2]]",
        "{{1, 2.1}, {2.5, 3.9}, {3, 6.25}, {4.75, 8.2}}",
        "[['1', '2.1'], ['2.5', '3.9'], ['3', '6.25'], ['4.75', '8.2']]",
        "(1; 2,1), (2,5; 3,9), (3; 6,25), (4,75; 8,2)",
        "(1|2,1) (2,5|3,9) (3|6,25) (4,75|8,2)",
        "[1 2.1; 2.5 3.9; 3 6.25; 4.75 8.2]",
        "1,2.1 2.5,3.9 3,6.25 4.75,8.2",
        "1, 2.1; 2.5, 3.9; 3, 6.25; 4.75, 8.2",
        "t\tv\r\n1\t2.1\r\n2.5\t3.9\r\n3\t6.25\r\n4.75\t8.2",
    ],
)
def test_pairs_in_x(text):
    assert numbers(from_lists(text, "")) == [X, Y]


@pytest.mark.parametrize(
    ("x", "y", "choices", "field", "words"),
    [
        ("", "", {}, "x", ["Enter"]),
        ("1, 2, 3, 4", " ", {}, "y", ["Enter"]),
        ("1,2,3,4", "5,7,9", {}, "y", ["3", "4"]),
        ("1,2,3", "5,7,9,4", {"size": 3}, "y", ["4 values", "3"]),
        ("1,2,3", "a,7,9", {}, "y", ["“a”", "row 1"]),
        ("a,2,3", "5,7,9", {"size": 3}, "x", ["“a”", "row 1"]),
        ("1\n2\n3", "5\n7\n", {}, "y", ["2", "3"]),
        ("1,2,4,5,9", "5,7,11,13,21", {"size": 7}, "n", ["7", "5"]),
        ("1,2,3,4", "5,7,1o.5,11", {}, "y", ["1o.5", "row 3"]),
        ("1,2,3", "1o.5,7,11", {}, "y", ["1o.5", "row 1"]),
        ("1,2,3", "abc,7,11", {}, "y", ["abc"]),
        ("1,2,3", "1,2,inf", {}, "y", ["inf"]),
        ("1,2,3", "5 kg, 600 g, 7 kg", {}, "y", ["600 g", "kg"]),
        ("0 1.5\n1 2.5\n2 3.5", "0 4.5\n1 5.5\n2 6.5", {}, "x", ["0 1.5"]),
        ("1, 2,3, 4", "5, 6,7, 8", {}, "decimal", ["comma"]),
        ("1,,3", ",2,NA", {}, "y", ["No row"]),
        ("1,2", "3,4", {"exclude": "1-2"}, "exclude", ["Every row"]),
        ("1,2", "3,4", {"exclude": "3"}, "exclude", ["3", "2 rows"]),
        ("1,2", "3,4", {"exclude": "0"}, "exclude", ["from 1"]),
        ("1,2", "3,4", {"exclude": "first"}, "exclude", ["first"]),
    ],
)
def test_refusals(x, y, choices, field, words):
    assert_refused(lambda: from_lists(x, y, **choices), field, *words)


def test_excluded_rows_are_kept_apart_and_may_hold_text():
    dataset = from_lists("1,2,3,4,5,6", "1,oops,3,4,,6", exclude="2, 3 – 4")
    assert dataset.rows.tolist() == [1, 6]
    assert dataset.excluded_rows.tolist() == [2, 3, 4]
    assert math.isnan(dataset.response.excluded_values[0])
    assert dataset.summary == "2 of 6 rows used; 1 has no y; 3 excluded."


def test_several_predictors_and_uncertainties():
    lists = {"x1": "1 2", "x2": "3 4", "y": "5 6", "y_error": "0,5", "x_error": ""}
    dataset = read_lists(lists | {"y": "5,5 6"}, Choices(None), LIMITS)
    assert [column.field for column in dataset.predictors] == ["x1", "x2"]
    assert dataset.y_error.values.tolist() == [0.5, 0.5]
    assert dataset.x_error is None
    assert_refused(lambda: read_lists(lists | {"x4": "1 2"}, Choices(None), LIMITS), "x3")


@pytest.mark.parametrize("separator", [",", ", ", "; ", " ", "\t", "\n", "\r\n"])
@pytest.mark.parametrize(("middle", "ending"), [("7", ""), ("7e0", "\r\n"), ("NA", "")])
def test_long_lists_read_as_short_ones_do(separator, middle, ending):
    cells = [f"{index}.25".ljust(30, "0") for index in range(2500)]  # Long enough for polars.
    text = separator.join([*cells, middle, *cells]) + ending
    values = [*map(float, cells)]
    assert numbers(from_lists(text, text))[0] == values + [7] * (middle != "NA") + values


@pytest.mark.parametrize("count", [4, 400])
def test_row_limit(count):
    lists = dict.fromkeys("xy", "1," * count)
    assert_refused(lambda: read_lists(lists, Choices(), Limits(rows=3)), "x", "3 rows")


@pytest.mark.parametrize("text", ["(1, 2), (3, 4", "1 2 3\n4 5 6\n7 8 9", "(1,2),(3,oops),(4,5)"])
def test_points_that_cannot_be_read_do_not_blame_the_empty_y(text):
    assert_refused(lambda: from_lists(text, ""), "x")
