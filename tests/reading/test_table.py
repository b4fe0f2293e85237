"""The one table that every source becomes, and the names of its columns."""

import numpy as np
import pytest

from leastwise.headings import Headings, split_unit
from leastwise.reading import Choices, FurtherRole, Table, open_table, read_table, table_of_lists
from tests.reading.support import LIMITS, assert_refused, numbers

X, Y = [1, 2, 3, 4], [2.125, 3.9, 6.2, 8.1]
SOURCES = {
    "lists": lambda: table_of_lists({"x": X, "y": "2.125 3.9 6.2 8.1"}, Choices(), LIMITS),
    "rows": lambda: open_table([["x", "y"], *zip(X, Y, strict=True)], Choices(), LIMITS),
    "columns": lambda: Table.of({"x": X, "y": Y}.items()),
    "text": lambda: open_table("x,y\n1,2.125\n2,3.9\n3,6.2\n4,8.1", Choices(), LIMITS),
}


@pytest.mark.parametrize("source", SOURCES)
def test_steps_keep_the_numbers_of_the_rows(source):
    table, choices = SOURCES[source](), Choices(y_columns=("double",), exclude="3")
    doubled = 2 * table.numbers(table.names.find("y", "y_column"), choices)
    table = table.with_column("double", doubled).keeping(np.array(X) > 1)
    dataset = read_table(table, choices, LIMITS)
    assert (numbers(dataset), dataset.rows.tolist()) == ([[2, 4], [7.8, 16.2]], [2, 4])
    assert (dataset.excluded_rows.tolist(), dataset.is_outside.tolist()) == ([1, 3], [True, False])


def test_a_further_role_stays_with_its_rows():
    choices = Choices(further_roles=(FurtherRole("trials", "n"),), exclude="2")
    dataset = read_table(
        open_table("x,n,y\n1,20,2\n2,22,5\n4,19,9", choices, LIMITS), choices, LIMITS
    )
    assert (numbers(dataset), dataset.further["trials"].values.tolist()) == (
        [[1, 4], [2, 9]],
        [20, 19],
    )


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        *(("Mass (g)", "g"), ("Stretch[mm]", "mm"), ("T(K)", "K"), ("Mass / g", "g")),
        *(("Speed (knots)", "knots"), ("Rate (1/s)", "1/s"), ("Sales ($000)", "$000")),
        *(("Air, °C (unit no: 4471)", "°C"), ("Time (mm:ss)", "mm:ss"), ("[S] (mM)", "mM")),
        *((each, "") for each in ("ln(k)", "sin(i)", "log[M]", "1/[S]", "v(t)", "Height (n = 3)")),
        ("Absorbance (595 nm)", ""),
    ],
)
def test_a_bracket_is_a_unit_only_if_it_reads_as_one(heading, unit):
    name, found = split_unit(heading)
    assert (found, name == heading) == (unit, not unit)


@pytest.mark.parametrize(("name", "index"), [("Time", 0), ("S", 1), ("Absorbance", 2), ("Km", 3)])
def test_fields_and_formulas_find_a_column_alike(name, index):
    names = Headings(["Time, s", "[S]", "Absorbance (595 nm)", "k_m"])
    assert names.find(name, "x_column") == names.in_formula(name) == index


def test_a_slip_gets_the_nearest_heading():
    names = Headings(["Wavelength (nm)", "Signal"])
    assert_refused(lambda: names.find("Wavelenght", "f"), "f", "mean “Wavelength (nm)”")
    assert names.nearest("Pressure") is None
