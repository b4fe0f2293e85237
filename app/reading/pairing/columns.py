"""Make a Dataset of columns of equal length, whose rows stay paired while some are left out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np
import polars as pl

from ...arrays import Floats, Integers
from ...limits import Limits
from ...messages import InputError, Note
from ..choices import ERROR_FIELDS, EXTRA, GROUP, Choices, is_predictor
from ..dataset import Column, Dataset, Labels
from ..table import Table
from ..text import quoted
from ..values.cells import Source
from ..values.column import Conventions, Values, read_column
from ..values.labels import typed_numbers
from ..values.quantities import same_unit
from ..values.words import PERCENT_HEADING, shared_stem
from .notes import notes_on_values
from .observations import Observations, choose_observations


def pair_rows(
    table: Table,
    roles: Mapping[str, Sequence[Source]],
    series: Sequence[str],
    choices: Choices,
    limits: Limits,
) -> Dataset:
    """Return the observations in these sources, which are by role, with the predictors first.

    Where the y columns are the groups, `series` has the group of each, or "" if it is its own.
    """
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
    if replicates and series:
        if groups:
            raise InputError("y_as", "Group by a column of labels or by the y columns, not both.")
        groups = _columns_as_groups(series, replicates)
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
    """Add error bars that are typed with their values, as in 1.2 ± 0.1, and convert percentages.

    Return a note for each column whose error bars are of no use.
    """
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
            read[field] = [_in_units_of(*pair) for pair in pairs]
    return [
        Note("columns_unused", f"The ± parts of {group[0].source.name} are not used in this fit.")
        for group in unused.values()
    ]


def _column(role: str, group: Sequence[Values], chosen: Observations, choices: Choices) -> Column:
    """Return the observations of one role, which for y may come from several columns."""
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
        order = _level_order(first, used, is_sorted=role != GROUP)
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


def _level_order(values: Values, used: Floats, *, is_sorted: bool) -> Integers:
    """Return the codes of the labels in use: as they are met or, if they are numbers, sorted.

    The order is that of all the rows, so that leaving one out changes no reference level.
    """
    met = pl.Series(values.numbers).unique(maintain_order=True).to_numpy()
    codes = met[np.isin(met, pl.Series(used).unique())].astype(np.int64)
    if not is_sorted:
        return codes
    numbers = typed_numbers(values.labels[code] for code in codes)
    return codes if np.isnan(numbers).any() else codes[np.argsort(numbers, kind="stable")]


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
    is_over_limit = count > limits.predictors
    if role != GROUP and (is_over_limit or count == len(column.values) > 2):
        limit = f"and the limit is {limits.predictors}" if is_over_limit else "one for every row"
        raise InputError(
            "x_column" if source.position else source.field,
            f"As a category, {source.name} has too many levels: {count:,}, {limit}. Leave it out, "
            "or join some of its levels.",
        )


def _replicates(sources: Sequence[Source], chosen: Observations) -> Labels | None:
    """Return the y column of each observation, or None if there is only one."""
    if len(sources) == 1:
        return None
    names = [source.name for source in sources]
    if len(set(names)) < len(names):
        names = [f"{each.heading} (column {each.position})".lstrip() for each in sources]
    used, excluded = (np.asarray(each) % chosen.width for each in (chosen.used, chosen.excluded))
    return Labels("", tuple(names), used, excluded)


def _columns_as_groups(series: Sequence[str], replicates: Labels) -> Labels:
    """Return a group for each y column, or for each series where several columns make one."""
    names = [each or name for each, name in zip(series, replicates.names, strict=True)]
    counts = np.bincount(replicates.codes, minlength=len(names))
    places = {name: place for place, name in enumerate(dict.fromkeys(compress(names, counts)))}
    owners = np.array([places.get(name, -1) for name in names])
    return Labels("", tuple(places), owners[replicates.codes], owners[replicates.excluded_codes])


def _groups(column: Column) -> Labels:
    excluded = np.nan_to_num(column.excluded_values, nan=-1).astype(np.int64)
    return Labels(column.heading, column.levels, column.values.astype(np.int64), excluded)


def _in_units_of(measured: Values, errors: Values) -> Values:
    """Return the errors on the scale of what they belong to, with a note on any percentages."""
    if not (errors.is_percent or PERCENT_HEADING.search(errors.source.heading)):
        if errors.unit and measured.any_unit and not same_unit(errors.unit, measured.any_unit):
            raise InputError(
                errors.source.field,
                f"The error bars are in {quoted(errors.unit)}, but {measured.source.name} is in "
                f"{quoted(measured.any_unit)}. Give both in one unit.",
            )
        return errors
    rows = errors.percent_cells() if errors.is_percent else ~np.isnan(errors.numbers)
    if not rows.any():
        return errors
    fractions = errors.numbers if errors.is_percent else errors.numbers / 100
    name, first = measured.source.name, fractions[rows.argmax()]
    if measured.moments is not None:
        raise InputError(errors.source.field, f"{name} holds dates, which have no percentages.")
    if measured.is_percent or PERCENT_HEADING.search(measured.source.heading):
        scaled = fractions if measured.is_percent else 100 * fractions
        rule = f"{100 * first:.12g} percentage points, as {name} is itself in percent"
    else:
        scaled = fractions * np.abs(measured.numbers)
        rule = f"a share of its value: {first:.12g} × |{name}|"
    note = Note("percent_errors", f"An error bar of {100 * first:.12g}% is {rule}.")
    # A value's own gap skips its row, and is not to be blamed on the error bar as well.
    numbers = np.where(rows & ~np.isnan(scaled), scaled, errors.numbers)
    return replace(errors, numbers=numbers, is_percent=False, notes=(note,))
