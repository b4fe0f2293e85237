"""What the columns in use show about a table's rows: an x written once, or rows in doubt."""

from collections.abc import Iterable, Iterator

import numpy as np

from ...messages import Note, Remedy, counted, question
from ..choices import Choices
from ..dataset import Dataset
from ..evidence import is_designed, is_sorted
from ..exclusions import excluded_observations, excluding
from ..text import quoted
from ..values.cells import BLANK, DATED
from ..values.conventions import likely_numbers
from .columns.roles import Roles
from .table import Table

_MOST_ROWS_COMPARED = 2000
_MOST_OFFERS = 3


def with_x_repeated(table: Table, roles: Roles, choices: Choices) -> Table:
    """Return the table with an x that is written once, above its replicates, in all their rows."""
    x, y = next(iter(roles.columns.values()))[0], roles.columns["y"][0]
    cells = table.columns[x]
    if 3 * cells.count(BLANK) < table.rows or cells.kinds[0] == BLANK or table.dropped is not None:
        return table
    is_written = cells.kinds != BLANK
    is_repeat = ~is_written & (table.columns[y].kinds >= DATED)
    starts = np.flatnonzero(is_written)
    sizes = np.add.reduceat(is_repeat, starts)
    if len(starts) < 2 or (sizes > 0).mean() < 0.7:
        return table
    steps = np.append(np.nan, np.abs(np.diff(likely_numbers(table.columns[y]))))
    within, between = (np.nanmedian(np.append(steps[i], 0)) for i in (is_repeat, is_written))
    do_agree = within < between / 2
    excluded = excluded_observations(
        choices.exclude, table.rows, len(roles.columns["y"]), table.rows
    )
    if not (do_agree or np.ptp(sizes) == 0) or excluded[is_repeat].all():
        return table
    message = f"Each value of {roles.samples.name(x)} holds for the rows below it that have none."
    remedies = excluding("Leave those rows out", np.flatnonzero(is_repeat) + 1, choices.exclude)
    note = Note("x_repeated", message, remedies=remedies)
    note = note if do_agree else question(f"Are these replicates? {message}", *remedies)
    return table.with_values(x, cells[starts[np.cumsum(is_written) - 1]]).with_notes(note)


def questions_about_rows(
    table: Table, roles: Roles, choices: Choices, dataset: Dataset, labels: Iterable[str]
) -> Iterator[Note]:
    """Yield the doubts about which rows belong in the fit."""
    yield from _many_lines_skipped(table, roles, choices)
    if len(dataset.predictors) == 1 and len(dataset.rows) <= _MOST_ROWS_COMPARED:
        for name in labels:
            yield from _unknowns_among_standards(dataset, name, choices)


def _many_lines_skipped(table: Table, roles: Roles, choices: Choices) -> Iterator[Note]:
    """Ask if a fifth or more of the lines with numbers in these columns lie outside the table."""
    if table.skipped is None or table.is_turned:
        return
    columns = [index for each in roles.columns.values() for index in each if index < table.width]
    is_chosen = choices.block is not None or any(map(table.names.has, choices.named_columns))
    lines = table.skipped.with_numbers_in(columns, but_other_tables=is_chosen)
    if len(lines) > 1 and 4 * len(lines) >= table.rows:
        titles = {n: each.title for n, each in enumerate(table.blocks, 1) if n != table.block}
        offers = [Remedy(f"Read {quoted(titles[n])}", {"block": str(n)}) for n in titles]
        yield question(
            f"Is this the right table? It has {counted(table.rows, 'row')}, and {len(lines):,} "
            "more lines with numbers in its columns are not used, such as "
            f"{quoted(table.skipped.source.line(lines[0]))}.",
            *offers[:_MOST_OFFERS],
        )


def _unknowns_among_standards(dataset: Dataset, column: str, choices: Choices) -> Iterator[Note]:
    """Ask about rows whose x an instrument worked out from y, beside standards with round ones."""
    labels, x, y = dataset.labels(column), dataset.predictors[0].values, dataset.response.values
    if len(labels.names) > 5 or is_designed(x):
        return
    parts = {name: labels.codes == code for code, name in enumerate(labels.names)}
    standards = [name for name, rows in parts.items() if is_designed(x[rows])]
    for name, rows in parts.items():
        is_exact = (x[rows] % 1 > 0).sum() > 2 and is_sorted(y[rows][np.argsort(x[rows])])
        if standards and name not in standards and is_exact:
            yield question(
                f"Are the rows marked {quoted(name)} standards? They are fitted with those marked "
                f"{quoted(standards[0])}, but their x looks as if it was worked out from y.",
                *excluding(f"Leave out {quoted(name)}", dataset.rows[rows], choices.exclude),
            )
