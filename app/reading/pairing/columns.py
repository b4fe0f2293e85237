"""Columns of equal length to a Dataset: rows stay paired while some are skipped or excluded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from ...arrays import Floats, Integers
from ...limits import Limits
from ...messages import InputError, Note, counted
from ..choices import ERROR_FIELDS, EXTRA, GROUP, Choices, is_predictor
from ..dataset import Column, Dataset, Labels
from ..tables.table import Table
from ..values.column import Values, read_column
from ..values.conventions import Conventions
from ..values.labels import in_level_order, in_order_met
from ..values.source import Source
from ..values.words import shared_stem
from .error_bars import in_units_of
from .notes import notes_on_values
from .observations import Observations, choose_observations


def pair_rows(
    table: Table, roles: Mapping[str, Sequence[Source]], choices: Choices, limits: Limits
) -> Dataset:
    """Return the observations in these sources, which are by role, with the predictors first."""
    typed = [] if table.lists else [first for first, *_ in roles.values() if not first.position]
    conventions = table.conventions(choices, [each.cells for each in typed if not each.is_label])
    read = {
        role: [read_column(source, conventions) for source in sources]
        for role, sources in roles.items()
    }
    notes = [*table.notes, *_settle_error_bars(read, conventions)]
    chosen = choose_observations(table, read, choices.exclude)
    columns = {role: _column(role, group, chosen, choices) for role, group in read.items()}
    further = [role.name for role in choices.further_roles]
    for role, column in columns.items():
        if column.levels and role not in further:
            _check_levels(role, column, read[role][0].source, limits)
    replicates = _replicates(roles["y"], chosen)
    groups = _groups(columns[GROUP]) if GROUP in columns else None
    if replicates and choices.y_as == "groups":
        if groups:
            raise InputError("y_as", "Group by a column of labels or by the y columns, not both.")
        groups = _columns_as_groups(roles["y"], replicates)
    excluded = chosen.row_of(chosen.excluded)
    is_outside = np.zeros(len(excluded), bool) if table.outside is None else table.outside[excluded]
    return Dataset(
        predictors=tuple(c for role, c in columns.items() if is_predictor(role)),
        response=columns["y"],
        x_error=columns.get("x_error"),
        y_error=columns.get("y_error"),
        rows=chosen.rows,
        excluded_rows=excluded + 1,
        rows_given=table.rows,
        summary=chosen.summary,
        notes=(*chosen.notes, *notes, *notes_on_values(read, columns, choices)),
        groups=groups,
        replicates=replicates,
        extras={
            role.removeprefix(EXTRA): replace(column, field="extra")
            for role, column in columns.items()
            if role.startswith(EXTRA)
        },
        further={name: columns[name] for name in further if name in columns},
        is_outside=is_outside,
    )


def _settle_error_bars(read: dict[str, list[Values]], conventions: Conventions) -> list[Note]:
    """Take up those typed with their values, as in 1.2 ± 0.1, and put all in the values' units."""
    owners = {"x_error": next(iter(read)), "y_error": "y"}
    unused = {role: group for role, group in read.items() for values in group if values.errors}
    for field, owner in owners.items():
        if owner in unused and field not in read and field in conventions.choices.error_fields:
            sources = [values.errors for values in read[owner] if values.errors]
            if len(sources) == len(read[owner]):
                read[field] = [read_column(source, conventions) for source in sources]
                del unused[owner]
        if errors := read.get(field):
            measured = read[owner]
            pairs = zip(measured, errors * (len(measured) // len(errors)), strict=True)
            read[field] = [in_units_of(*pair) for pair in pairs]
    return [
        Note("columns_unused", f"The ± parts of {group[0].source.name} are not used in this fit.")
        for group in unused.values()
    ]


def _column(role: str, group: Sequence[Values], chosen: Observations, choices: Choices) -> Column:
    first = group[0]
    origin = None
    if dated := next((values for values in group if values.moments is not None), None):
        if len(group) > 1 or role in ERROR_FIELDS:
            message = f"{dated.source.name} holds dates, where numbers are needed."
            raise InputError(dated.source.field, message)
        origin = np.asarray(dated.moments)[chosen.rows - 1].min().item()
    used, excluded = chosen.pick([v.counted_from(origin, choices.time_unit) for v in group])
    levels: tuple[str, ...] = ()
    if first.source.is_label:
        # The order is that of all the rows, so that leaving one out changes no reference.
        met = in_order_met(first.numbers, used)
        order = met if role == GROUP else in_level_order(met, first.labels)
        levels = tuple(first.labels[code] for code in order)
        used, excluded = (_recoded(codes, order, len(first.labels)) for codes in (used, excluded))
    sources = {values.source.position: values.source for values in group}.values()
    return Column(
        field=role,
        heading=", ".join(dict.fromkeys(source.heading for source in sources if source.heading)),
        values=used,
        excluded_values=excluded,
        date_origin=origin,
        is_time_of_day=first.is_time_of_day,
        positions=tuple(source.position for source in sources if source.position),
        decimal=first.decimal,
        date_order=first.date_order,
        time_unit=choices.time_unit,
        levels=levels,
        unit=first.any_unit,
        is_percent=first.is_percent,
        is_in_minutes=first.is_in_minutes,
        stem=shared_stem([source.heading for source in sources]) if len(sources) > 1 else None,
    )


def _recoded(codes: Floats, order: Integers, count: int) -> Floats:
    places = np.full(count + 1, np.nan)
    places[order] = np.arange(len(order))
    return places[np.nan_to_num(codes, nan=count).astype(np.int64)]


def _check_levels(role: str, column: Column, source: Source, limits: Limits) -> None:
    count = len(column.levels)
    if role == GROUP and count > limits.groups:
        raise InputError(
            "group_column" if source.position else GROUP,
            f"{source.name} has {count:,} different labels; the limit is {limits.groups:,} groups.",
        )
    if role != GROUP and (count > limits.predictors or count == len(column.values) > 2):
        limit = "one for every row"
        if count > limits.predictors:
            limit = f"and the limit is {limits.predictors}"
        raise InputError(
            "x_column" if source.position else source.field,
            f"As a category, {source.name} has too many levels: {count:,}, {limit}. Leave it out, "
            "or join some of its levels.",
        )


def _replicates(sources: Sequence[Source], chosen: Observations) -> Labels | None:
    if len(sources) == 1:
        return None
    names = [source.name for source in sources]
    if len(set(names)) < len(names):
        names = [f"{each.heading} (column {each.position})".lstrip() for each in sources]
    used, excluded = (np.asarray(each) % chosen.width for each in (chosen.used, chosen.excluded))
    return Labels("", tuple(names), used, excluded)


def _columns_as_groups(sources: Sequence[Source], replicates: Labels) -> Labels:
    """Return a group for each y column, or for each series where several columns make one."""
    names = [each.series or name for each, name in zip(sources, replicates.names, strict=True)]
    counts = np.bincount(replicates.codes, minlength=len(names))
    places = {name: place for place, name in enumerate(dict.fromkeys(compress(names, counts)))}
    owners = np.array([places.get(name, -1) for name in names])
    return Labels("", tuple(places), owners[replicates.codes], owners[replicates.excluded_codes])


def _groups(column: Column) -> Labels:
    excluded = np.nan_to_num(column.excluded_values, nan=-1).astype(np.int64)
    return Labels(column.heading, column.levels, column.values.astype(np.int64), excluded)


def check_size(size: int | None, found: int, what: str) -> None:
    if size is not None and size != found:
        raise InputError(
            "n",
            f"The array size is {size}, but {what} has {counted(found, 'row')}. Correct the "
            "size, or leave it empty.",
        )
