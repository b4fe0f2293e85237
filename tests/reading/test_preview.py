"""The grid that shows how a table was read."""

from leastwise.reading import Choices, Skipped, open_table, preview
from tests.reading.support import LIMITS

TEXT = "Gain,5\nSlit,2\n\nname,S,Rep 1,Rep 2,\n"
TEXT += "a,1,2,3,7\n# lamp\nb,2,4,5,7\nc,3,6,8,7\nTotal,6,12,16,21\n"


def to_digits(text, window=None, **choices):
    choices = Choices(**choices)
    return preview(open_table(text, choices, LIMITS), choices, LIMITS, **(window or {}))


def test_roles_and_skipped_lines():
    grid = to_digits(TEXT, {"most_rows": 2})
    assert [each.role for each in grid.columns] == ["unused", "x", "y", "replicate", "unused"]
    assert [(row.reason, row.lines) if isinstance(row, Skipped) else row for row in grid.rows] == [
        ("above the table", ("Gain 5", "Slit 2")),
        1,
        ("comment", ("# lamp",)),
        2,
        ("summary", ("Total 6 12 16 21",)),
    ]


def test_choices_that_are_refused_still_show():
    grid = to_digits(TEXT, x_columns=("nothing",), y_columns=("Rep 2",))
    assert [each.role for each in grid.columns] == ["unused"] * 3 + ["y", "unused"]


def test_a_window_on_a_wide_table():
    lines = [[f"c{n}" for n in range(2000)], *([str(n * k) for n in range(2000)] for k in (1, 2))]
    text = "\n".join(map(",".join, lines))
    grid = to_digits(text, {"first_column": 1999}, x_columns=("c5",), y_columns=("c1999",))
    assert [(each.position, each.role) for each in grid.columns] == [(1999, "unused"), (2000, "y")]
    assert [(each.position, each.role) for each in grid.columns_elsewhere] == [(6, "x")]
