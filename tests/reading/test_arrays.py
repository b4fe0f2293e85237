"""Data that come from Python or JSON: sequences, arrays, Series and frames."""

from datetime import date, datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest

from leastwise.reading import Choices, open_table, read_points, read_table, read_values
from tests.reading.support import (
    LIMITS,
    assert_refused,
    from_lists,
    from_table,
    headings,
    numbers,
    read_lists,
)


@pytest.mark.parametrize(
    "x",
    [
        [1, None, 1.234],
        (1, float("nan"), 1.234),
        ["1", "", "1.2340"],
        [1, "NA", 1.234],
        [[1], [None], [1.234]],
        [Decimal(1), None, Decimal("1.234")],
        np.array([1, np.nan, 1.234]),
        np.array([[1], [np.nan], [1.234]]),
        np.ma.masked_equal([1, 9, 1.234], 9),
        pd.Series([1, None, 1.234], index=[7, 8, 9]),
        pd.Series([1, None, 1.234], dtype="Float64"),
        pl.Series([1, None, 1.234], strict=False),
    ],
)
def test_gaps_keep_rows_paired(x):
    assert numbers(from_lists(x, range(3))) == [[1, 1.234], [0, 2]]


def test_numbers_never_become_text():
    x = np.array([0.1 + 0.2, 950, 1.05])
    dataset = from_lists(x, "1,5\n2\n3", decimal="comma")
    assert numbers(dataset) == [x.tolist(), [1.5, 2, 3]]
    assert not np.shares_memory(dataset.predictors[0].values, x)


@pytest.mark.parametrize(
    "x",
    [
        [date(2024, 1, 1), None, datetime(2024, 1, 2, 12)],
        np.array(["2024-01-01", "NaT", "2024-01-02T12"], "M8[h]"),
        pd.Series(pd.to_datetime(["2024-01-01 00:00", None, "2024-01-02 12:00"])),
        pd.Series(pd.to_datetime(["2024-01-01 00:00", None, "2024-01-02 12:00"], utc=True)),
        pd.Series(pd.to_timedelta([0, None, 36], unit="h")),
        pl.Series([datetime(2024, 1, 1), None, datetime(2024, 1, 2, 12)]),
    ],
)
def test_dates(x):
    dataset = from_lists(x, [1, 2, 3], time_unit="hours")
    assert numbers(dataset) == [[0, 36], [1, 3]]
    (column,) = dataset.predictors
    last = np.asarray(x)[-1:]
    assert read_values(last, "predict_x", column, Choices()).tolist() == [36]


def test_a_name_is_the_heading():
    assert headings(from_lists(pd.Series([1, 2], name="t"), pl.Series("v", [3, 4]))) == ["t", "v"]
    assert headings(from_lists(["t", 1, 2], [3, 4])) == ["t", ""]


@pytest.mark.parametrize("points", [[[1, 2], [3, 5], [4, 7]], np.array([[1, 2], [3, 5], [4, 7]])])
def test_nested_arrays_are_points(points):
    dataset = from_lists(points, None)
    assert numbers(dataset) == [[1, 3, 4], [2, 5, 7]]
    like = [dataset.response] * 2
    assert np.transpose(read_points(points, "p", like, Choices())).tolist() == [
        [1, 2],
        [3, 5],
        [4, 7],
    ]
    assert np.ravel(read_points(points[0], "p", like, Choices())).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("x", "words"),
    [
        ([1, np.inf], ["row 2", "finite"]),
        ([1, 10**400], ["row 2"]),
        ([1, "two"], ["two", "row 2"]),
        ([True, False], ["True"]),
        ([[1, 2], [3, 4]], ["several"]),
        ([1, {"a": 1}], ["row 2"]),
    ],
)
def test_refusals(x, words):
    assert_refused(lambda: from_lists(x, [1, 2]), "x", *words)


def test_one_error_bar_stands_for_all():
    for error in (0.5, [0.5], np.float64(0.5)):
        dataset = read_lists({"x": [1, 2], "y": [3, 4], "y_error": error}, Choices(), LIMITS)
        assert dataset.y_error.values.tolist() == [0.5, 0.5]


COLUMNS = {"kind": ["a", "b", "a"], "t": [1, 2, 3], "v": [1.234, None, 5.5]}


@pytest.mark.parametrize(
    "source",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).set_index("kind"),
        pl.DataFrame(COLUMNS),
        [{"kind": "a", "t": 1, "v": 1.234}, {"kind": "b", "t": 2}, {"v": 5.5, "t": 3, "kind": "a"}],
        [list(COLUMNS), *zip(*COLUMNS.values(), strict=True)],
    ],
)
def test_tables_and_their_text_read_alike(source):
    choices = Choices(group_column="kind", decimal="comma")
    table = open_table(source, choices, LIMITS)
    pasted = from_table(table.as_text(1000), group_column="kind", decimal="comma")
    for dataset in (read_table(table, choices, LIMITS), pasted):
        assert (numbers(dataset), headings(dataset)) == ([[1, 3], [1.234, 5.5]], ["t", "v"])
        assert dataset.groups.names == ("a",)


@pytest.mark.parametrize(
    ("source", "word"),
    [
        ({}, "empty"),
        ([], "empty"),
        ({"a": [1], "b": [1, 2]}, "equally"),
        ({"a": 1}, "list"),
        (5, "not a table"),
    ],
)
def test_tables_that_are_refused(source, word):
    assert_refused(lambda: open_table(source, Choices(), LIMITS), "table", word)


def test_a_frame_takes_a_layout_and_has_one_block():
    frame = pd.DataFrame({"name": ["t", "v"], "a": [1, 4], "b": [2, 5], "c": [3, 7]})
    assert numbers(from_table(frame, layout="rows")) == [[1, 2, 3], [4, 5, 7]]
    assert_refused(lambda: from_table(frame, block=2), "block", "1 table")
