"""From a request's data to a dataset: the reader and the steps of preparing, in their order."""

from collections.abc import Iterator
from dataclasses import replace

from ...headings import Headings
from ...messages import InputError, Note, Remedy
from ...models.catalogue import CALCULATORS
from ...preparing.computed import computed_left_side, with_computed_columns, with_formula_columns
from ...preparing.plate_maps import labelled, require_doses
from ...preparing.plates import unfolded
from ...preparing.preparation import Preparation, Steps, prepare
from ...preparing.raw_data import RawData
from ...preparing.wide import stacked
from ...reading import (
    Choices,
    Column,
    Dataset,
    Entry,
    Limits,
    Roles,
    Table,
    assign_roles,
    open_table,
    table_of_lists,
)
from .choosing import choices_of
from .request import Request

_LISTS_BESIDE = ("x_error", "y_error", "group", "subject", "trials", "exposure")


def open_source(request: Request, limits: Limits) -> Table | None:
    """Return the table with its plate unfolded and its columns computed, or None for lists."""
    tables = list(opening_steps(request, limits))
    return tables[-1] if tables else None


def opening_steps(request: Request, limits: Limits) -> Iterator[Table]:
    """Yield the table after each step, so that the page can show it even if the next one fails."""
    if not request.uses_table:
        return
    if not request.has_table:
        raise InputError("file", "Choose a file, or paste a table.")
    choices = choices_of(request)
    table = open_table(request.table if request.file is None else request.file, choices, limits)
    yield table
    for step in (unfolded, labelled):
        table = step(table, request.plate_map, choices)
        yield table
    require_doses(table)
    yield _with_columns(request, table, choices)


def computed_lists(request: Request, limits: Limits) -> Table | None:
    """Return the lists as a table with the columns computed from them, or None if none is."""
    names = Headings(tuple(request.lists))
    if not (request.compute.strip() or computed_left_side(request.formula, names)):
        return None
    choices = choices_of(request)
    if "x" in request.lists and not choices.predictor_fields:
        choices = replace(choices, predictor_fields=("x",))
    return _with_columns(request, _table_of_lists(request, choices, limits), choices)


def read_dataset(
    request: Request, table: Table | None, choices: Choices, limits: Limits
) -> tuple[Dataset, Preparation]:
    """Return the data to fit, and the record of how they were prepared."""
    table = table or _table_of_lists(request, choices, limits)
    if request.plate_map.strip() and table.lists:
        raise InputError("plate_map", "A map needs a plate, given as a table or a file.")
    beside = {} if table.lists else _beside(request)
    roles = assign_roles(table, choices, limits, beside)
    takes = CALCULATORS[request.calculator].takes
    steps = Steps(
        request.blank, request.control, request.where, request.unknown_rows, "unknowns" in takes
    )
    table = table.with_notes(*_idle_column(request, table, roles))
    dataset, preparation = prepare(RawData(table, roles, choices, limits, beside), steps)
    if choices.y_as == "x2":
        dataset = stacked(dataset, [table.headings[i] for i in roles.columns["y"]], choices)
    return _with_new_extras(dataset), preparation


def _with_columns(request: Request, table: Table, choices: Choices) -> Table:
    if request.compute.strip():
        table = with_computed_columns(table, request.compute, choices)
    return with_formula_columns(table, request.formula, choices) if request.formula else table


def _beside(request: Request) -> dict[str, Entry]:
    """Return the lists that may be typed beside either a table or the lists of x and y."""
    lists = {name: getattr(request, name) for name in _LISTS_BESIDE}
    return {name: entry for name, entry in lists.items() if entry is not None}


def _table_of_lists(request: Request, choices: Choices, limits: Limits) -> Table:
    lists, fields = request.lists, choices.predictor_fields or ()
    if request.formula and "x" in lists and len(fields) > 1 and "y" in lists:
        message = f"The formula uses {fields[-1]}, and there is only one list of x."
        raise InputError(fields[1], f"{message} Enter {fields[1]}, or for a square write x^2.")
    return table_of_lists(lists | _beside(request), choices, limits)


def _idle_column(request: Request, table: Table, roles: Roles) -> list[Note]:
    """Return a note if the last column that was computed has no use, with the likely roles."""
    last, name = len(table.columns) - 1, table.headings[-1]
    if not name or not table.added or name not in request.compute:
        return []
    has_role = any(last in indexes for indexes in roles.columns.values())
    if has_role or name.split()[0] in f"{request.where} {request.blank} {request.control}":
        return []
    remedies = tuple(
        Remedy(f"Use {name} as {role}", {f"{role}_column": table.names.value(last)})
        for role in ("y", "x")
        if role in roles.columns
    )
    return [Note("column_idle", f"{name} is computed, but has no role.", remedies=remedies)]


def _with_new_extras(dataset: Dataset) -> Dataset:
    """Return the data with the columns that only terms use, numbered after the predictors."""
    chosen = {column.positions for column in dataset.predictors}
    extras: dict[str, Column] = {}
    for name, column in dataset.extras.items():
        if column.positions[0] in dataset.response.positions:
            raise InputError("terms", f"{name} is the column being fitted, so no term can use it.")
        if column.positions not in chosen:
            extras[name] = replace(column, field=f"x{len(dataset.predictors) + len(extras) + 1}")
    return replace(dataset, extras=extras) if dataset.extras else dataset
