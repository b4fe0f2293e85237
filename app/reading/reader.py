"""Read the columns of a table that have a role, and ask about any rows that are in doubt."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..limits import Limits
from ..messages import Note, Remedy, counted, question
from .choices import GROUP, Choices
from .dataset import Dataset
from .evidence import is_designed, is_sorted
from .exclusions import excluded_observations, excluding
from .pairing.columns import pair_rows
from .roles.assignment import Roles, as_before_export, assign_roles
from .roles.replicates import series_names
from .roles.unused import unused_columns
from .sources.lists import check_size, list_sources, typed_beside
from .table import Table
from .text import quoted
from .values.arrays import Entry
from .values.cells import BLANK, DATED, Source
from .values.column import unstored_formula
from .values.numbers import likely_numbers

_MOST_ROWS_COMPARED = 2000
"""A longer table is no run of standards and unknowns, and is spared the comparison."""
_MOST_OFFERS = 3
"""Each offer is a button, and the menu of tables has the rest."""
_SCALES = (1e3, 1e6)
"""Tables of statistics write their unit as a bare thousand or million."""


def read_table(
    table: Table,
    choices: Choices,
    limits: Limits,
    lists: Mapping[str, Entry] | None = None,
    roles: Roles | None = None,
) -> Dataset:
    """Return the columns that have a role, paired row by row with any `lists` typed beside them."""
    typed = typed_beside(lists, choices) if lists and not table.lists else {}
    roles = roles or assign_roles(table, choices, limits, typed.keys())
    is_grouped = GROUP in roles.columns or GROUP in typed or choices.y_as == "groups"
    ys = roles.columns["y"]
    series = series_names(roles.samples, ys, roles.x) if choices.y_as == "groups" and ys[1:] else []
    if table.lists:
        sources = _sources(table, roles, choices, is_grouped)
        return pair_rows(table, sources, series, choices, limits)
    check_size(choices.size, table.rows, "the table")
    _refuse_unstored(table, choices)
    unused, notes = unused_columns(roles, choices, is_grouped, typed.keys())
    table = _with_x_repeated(table, roles, choices)
    sources = _sources(table, roles, choices, is_grouped or bool(unused.labels))
    for field, source in list_sources(typed, choices, limits, table.rows).items():
        sources[field] = [source]
    dataset = replace(pair_rows(table, sources, series, choices, limits), unused=unused)
    questions = [*roles.samples.questions, *_many_lines_skipped(table, roles, choices)]
    questions += _row_of_thousands(dataset, choices)
    if not is_grouped and len(dataset.predictors) == 1 and len(dataset.rows) <= _MOST_ROWS_COMPARED:
        for name in unused.labels:
            questions += _unknowns_among_standards(dataset, name, choices)
    return replace(dataset, notes=(*questions, *dataset.notes, *notes))


def _sources(
    table: Table, roles: Roles, choices: Choices, has_runs: bool
) -> dict[str, list[Source]]:
    def source(role: str, index: int) -> Source:
        is_label = role in choices.label_roles or index in roles.categories
        found = table.source(index, is_label=is_label)
        found = as_before_export(found) if roles.is_exported else found
        return replace(found, may_restart=True) if has_runs else found

    return {role: [source(role, i) for i in indexes] for role, indexes in roles.columns.items()}


def _refuse_unstored(table: Table, choices: Choices) -> None:
    """Refuse a column of formulas with no values, which the defaults would silently pass over."""
    chosen = [*choices.x_columns, *choices.y_columns]
    is_all_chosen = choices.x_columns and choices.y_columns and all(chosen)
    for index in table.unstored:
        if not is_all_chosen or any(index in table.names.matches(name) for name in chosen):
            name = quoted(table.names.label(index))
            raise unstored_formula(table.field, f"The column {name} has formulas")


def _with_x_repeated(table: Table, roles: Roles, choices: Choices) -> Table:
    """Return the table with an x that is written once, above its replicates, in all their rows."""
    x, ys = roles.x, roles.columns["y"]
    cells = table.columns[x]
    if 3 * cells.count(BLANK) < table.rows or cells.kinds[0] == BLANK or table.dropped is not None:
        return table
    is_written = cells.kinds != BLANK
    is_repeat = ~is_written & (table.columns[ys[0]].kinds >= DATED)
    starts = np.flatnonzero(is_written)
    sizes = np.add.reduceat(is_repeat, starts)
    if len(starts) < 2 or (sizes > 0).mean() < 0.7:
        return table
    steps = np.append(np.nan, np.abs(np.diff(likely_numbers(table.columns[ys[0]]))))
    within, between = (np.nanmedian(np.append(steps[i], 0)) for i in (is_repeat, is_written))
    do_agree = within < between / 2
    excluded = excluded_observations(choices.exclude, table.rows, len(ys), table.rows)
    if not (do_agree or np.ptp(sizes) == 0) or excluded[is_repeat].all():
        return table
    message = f"Each value of {roles.samples.name(x)} holds for the rows below it that have none."
    remedies = excluding("Leave those rows out", np.flatnonzero(is_repeat) + 1, choices.exclude)
    note = Note("x_repeated", message, remedies=remedies)
    note = note if do_agree else question(f"Are these replicates? {message}", *remedies)
    return table.with_values(x, cells[starts[np.cumsum(is_written) - 1]]).with_notes(note)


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


def _row_of_thousands(dataset: Dataset, choices: Choices) -> Iterator[Note]:
    """Ask about a first row with only 1000 or 1,000,000 in it, unless x goes on from there."""
    columns = (*dataset.predictors, dataset.response)
    if dataset.rows[0] > 1 or not all(each.values[0] in _SCALES for each in columns):
        return
    x = columns[0].values
    goes_on = is_sorted(x) and x[np.argmax(x != x[0])] >= x[0] / 10  # As tenfold dilutions do.
    if columns[0].heading and not goes_on:
        yield question(
            "Does row 1 give the units of the columns? It holds only round thousands, and is "
            "fitted as a point.",
            *excluding("Leave out row 1", dataset.rows[:1], choices.exclude),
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
