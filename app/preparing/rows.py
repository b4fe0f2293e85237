"""Choose the rows to fit by a condition."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Mask
from ..messages import InputError, Note, Remedy, named_rows
from ..reading import Choices, Dataset, Table
from ..reading.values.cells import TEXT
from .expressions import evaluate_over
from .plates import plate_of
from .scope import Scope


def condition_on(
    table: Table, text: str, field: str, roles: dict[str, list[int]], choices: Choices
) -> tuple[Floats, list[Note]]:
    """Return 1 for each row that meets a condition, 0 for each that fails it, and NaN for a gap."""
    names = {role: indexes[0] for role, indexes in roles.items() if len(indexes) == 1}
    scope = Scope(table, choices, field, roles={"x": next(iter(names.values())), **names})
    holds = evaluate_over(" ".join(text.splitlines()), scope, is_condition=True)
    return np.broadcast_to(holds, table.rows), [*scope.notes, *_unread_cells(scope)]


def keeping_rows(table: Table, holds: Floats, text: str) -> Table:
    """Return the table with the rows that do not meet the condition marked as outside it."""
    kept: Mask = holds == 1
    if not (kept if table.dropped is None else kept & ~table.dropped).any():
        remedy = Remedy("Use all rows", {"where": ""})
        raise InputError("where", f"No row to fit has {text.strip()[:100]}.", [remedy])
    return table.keeping(kept)


def without_idle_notes(table: Table, code: str) -> Table:
    """Return the table less its notes of this code whose rows are not fitted anyway."""
    if not any(note.code == code for note in table.notes):
        return table
    masks = [mask for mask in (table.outside, table.dropped) if mask is not None]
    unfitted = np.any([np.zeros(table.rows, bool), *masks], axis=0)

    def is_idle(note: Note) -> bool:
        return note.code == code and bool(note.rows and unfitted[np.array(note.rows) - 1].all())

    return replace(table, notes=tuple(note for note in table.notes if not is_idle(note)))


def without_idle_groupings(dataset: Dataset, table: Table) -> Dataset:
    """Return the data with no offer to group by a column that has one label in the rows left."""
    if table.outside is None and table.dropped is None:
        return dataset
    plate = plate_of(table)

    def has_groups(name: str) -> bool:
        if plate and plate.has_unknowns:  # Its labels are the standards themselves.
            return False
        codes = dataset.labels(name).codes
        return bool(((codes >= 0) & (codes != codes.max())).any())

    labels = {name: read for name, read in dataset.unused.labels.items() if has_groups(name)}
    return replace(dataset, unused=replace(dataset.unused, labels=labels))


def _unread_cells(scope: Scope) -> list[Note]:
    """Return a warning for each column compared that has a mistyped number, such as 1o.5."""
    notes = []
    for values in scope.used.values():
        if values.is_clean:
            continue
        cells = values.source.cells
        rows = np.flatnonzero(np.isnan(values.numbers) & (cells.kinds >= TEXT))
        if len(rows := rows[cells[rows].text.str.contains(r"^\W*\d").to_numpy()]):
            message = (
                f"The condition cannot be tested in {named_rows(rows + 1)}, where "
                f"{values.source.name} cannot be read: “{cells.at(rows[0])[:40]}”."
            )
            notes.append(Note("condition_untested", message, "warning"))
    return notes
