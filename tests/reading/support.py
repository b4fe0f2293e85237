"""Shorthand for reading an input and looking at what came of it."""

from collections.abc import Callable

import pytest

from leastwise.messages import InputError
from leastwise.reading import Choices, Dataset, Limits, open_table, read_table, table_of_lists

LIMITS = Limits()


def read_lists(lists: dict, choices: Choices, limits: Limits) -> Dataset:
    return read_table(table_of_lists(lists, choices, limits), choices, limits)


def from_lists(x: str, y: str, **choices) -> Dataset:
    return read_lists({"x": x, "y": y}, Choices(**choices), LIMITS)


def from_table(text: str, **choices) -> Dataset:
    return read_table(open_table(text, Choices(**choices), LIMITS), Choices(**choices), LIMITS)


def numbers(dataset: Dataset) -> list[list[float]]:
    return [column.values.tolist() for column in (*dataset.predictors, dataset.response)]


def headings(dataset: Dataset) -> list[str]:
    return [column.heading for column in (*dataset.predictors, dataset.response)]


def codes(dataset: Dataset) -> set[str]:
    return {note.code for note in dataset.notes}


def assert_refused(read: Callable[[], object], field: str, *words: str) -> None:
    with pytest.raises(InputError) as refusal:
        read()
    assert refusal.value.field == field, refusal.value.message
    for word in words:
        assert word in refusal.value.message
