"""The rows on the page: as they were read, and with what the fit makes of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..analysis.inputs import FitInput, counts_of, sizes_of
from ..arrays import Floats, Integers
from ..reading import Column, Dataset, Labels
from ..rounding import UNDEFINED, whole
from .content import Action, Cell, Element, Paragraph, Place, ResultSection, ResultTable
from .estimates import Columns
from .values import in_column_units

MOST_ROWS_SHOWN = 100
"""A longer table on the page would not be read. The CSV has every row."""
_MOST_PREDICTORS_SHOWN = 12
"""With more columns, y and the figures of each row would be far out of sight."""


def data_section(data: FitInput) -> ResultSection:
    """Return the fold that shows the rows as they were read."""

    def make() -> Iterator[Element]:
        count = len(data.dataset.rows)
        if count > MOST_ROWS_SHOWN:
            yield Paragraph(f"The first and last {MOST_ROWS_SHOWN // 2} rows used.", "hint")
        yield table_of_rows(
            "Rows as read", data.dataset, first_and_last(count, MOST_ROWS_SHOWN // 2), []
        )

    return ResultSection("data", make, Place.FOLDED, "Data as read")


def first_and_last(count: int, each_end: int) -> Integers:
    """Return the indexes of all the rows, or of the first and the last few."""
    if count <= 2 * each_end:
        return np.arange(count)
    return np.append(np.arange(each_end), np.arange(count - each_end, count))


def named_exclusions(dataset: Dataset, most: int) -> list[tuple[str, str]]:
    """Return the first few exclusions, each as a value and in words, as "4:3" and "4 of Rep 3"."""
    places = _excluded_places(dataset, most)
    rows, replicates = dataset.excluded_rows[places].tolist(), dataset.replicates
    readings = [(str(row), str(row)) for row in rows]
    if replicates:
        for index in np.flatnonzero(np.isin(rows, dataset.rows)):
            row, code = rows[index], replicates.excluded_codes[places[index]]
            readings[index] = f"{row}:{code + 1}", f"{row} of {replicates.names[code]}"
    return readings


def table_of_rows(title: str, dataset: Dataset, chosen: Integers, figures: Columns) -> ResultTable:
    """Return the chosen observations with their `figures`, and the excluded ones, in row order."""
    excluded = named_exclusions(dataset, MOST_ROWS_SHOWN)
    count, places = len(excluded), _excluded_places(dataset, MOST_ROWS_SHOWN)
    numbers = np.append(dataset.rows[chosen], dataset.excluded_rows[places])
    columns: Columns = [("Row", [*map(whole, numbers.tolist())])]
    for heading, labels in (("Group", dataset.groups), ("Replicate", dataset.replicates)):
        if labels:
            columns.append((labels.heading or heading, _labels(labels, chosen, places)))
    predictors = dataset.predictors[:_MOST_PREDICTORS_SHOWN]
    sizes = filter(None, [sizes_of(dataset)])
    for column in (*predictors, counts_of(dataset), *sizes, *dataset.error_columns):
        heading = column.label or column.field.replace("_error", " ±")
        values = np.append(column.values[chosen], column.excluded_values[places])
        columns.append((heading, _cells(values, column)))
    columns += [(heading, [*cells, *[""] * count]) for heading, cells in figures]
    actions = [_toggle("Exclude", dataset.exclusion(index)) for index in chosen.tolist()]
    columns.append(("Use", actions + [_toggle("Restore", each) for each, _ in excluded]))

    table, order = ResultTable.of_columns(title, columns), np.argsort(numbers, kind="stable")
    struck = frozenset(np.flatnonzero(order >= len(chosen)).tolist())
    return replace(table, rows=[table.rows[index] for index in order], struck=struck)


def _excluded_places(dataset: Dataset, most: int) -> Integers:
    """Return the first few readings that the user excluded, and not a condition."""
    return np.flatnonzero(~dataset.is_outside)[:most]


def _toggle(verb: str, target: str) -> Action:
    return Action(verb, "toggle_row", target, description=f"{verb} row {target}")


def _labels(labels: Labels, chosen: Integers, excluded: Integers) -> Sequence[Cell]:
    codes = np.append(labels.codes[chosen], labels.excluded_codes[excluded])
    return [labels.names[code] if code >= 0 else UNDEFINED for code in codes.tolist()]


def _cells(values: Floats, column: Column) -> Sequence[Cell]:
    if column.levels:
        return [column.levels[int(code)] if code >= 0 else UNDEFINED for code in values.tolist()]
    return [in_column_units(value, column) for value in values.tolist()]
