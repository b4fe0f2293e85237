"""The table that has a row for each group."""

from collections import defaultdict
from dataclasses import replace

from ...analysis.grouping.result import FailedGroup, Group, GroupedFit
from ...rounding import whole
from ..choices import chosen_order
from ..content import PLUS_MINUS, Cell, Prose, ResultTable, words_of
from ..estimates import Columns, error_of, quotable, value_of
from ..single.named import NamedFit, ParameterRow
from ..topics.catalogue import brief_statistics_of, narrative_of_groups
from .gaps import RELATIVE_POTENCY
from .narrative import FEW_GROUPS
from .warnings import in_a_word, opening

_MOST_LETTERS = 88
"""A wider table would be cut off beside the form. The table of intervals has what is left out."""


def group_table(result: GroupedFit, *, is_complete: bool = False) -> ResultTable:
    """Return the table, in the order that the request asks for.

    A complete table is for a file, and has every parameter and derived quantity.
    """
    result, labels = result.with_sound_errors, result.data.dataset.groups
    names = (labels and labels.heading) or "Group", [*map(opening, result.groups)]
    estimates, closing = _estimate_columns(result, is_complete), _closing_columns(result)
    is_long = len(result.groups) > FEW_GROUPS
    # Each estimate has two columns. The last are dropped until the table fits, but never the first.
    for count in range(len(estimates), 0, -2):
        columns = [names, *estimates[:count], *closing]
        table = ResultTable.of_columns("Parameters by group", columns, is_sortable=is_long)
        if is_complete or table.letters(words_of) <= _MOST_LETTERS:
            break
    table = table.in_order(chosen_order(result))
    flat = {group.name for group in result.fitted if group.result.claims.fails("effect")}
    last = flat if table.order else set()
    return replace(table, rows=sorted(table.rows, key=lambda row: words_of(row[0]) in last))


def _estimate_columns(result: GroupedFit, is_complete: bool) -> Columns:
    """Return a column of values and one of errors for each quantity, the chief one first."""
    columns: Columns = []

    def cells(group: Group | FailedGroup, name: str) -> tuple[Cell, Cell]:
        if isinstance(group, FailedGroup):
            return "", ""
        if group.result.claims.fails("effect"):
            return (
                "" if columns else "inactive" if group.name in result.inactive else "no effect",
                "",
            )
        fit = group.result.with_sound_errors
        value, error = quotable(fit, fit.estimates[name])
        return value, error or ""

    for row in _shown_rows(narrative_of_groups(result).named, is_complete=is_complete):
        state = ", shared" if row.name in result.shared else ", fixed" if row.fixed else ""
        values, errors = zip(*(cells(group, row.name) for group in result.groups), strict=True)
        columns += [(row.heading + state, values), (PLUS_MINUS, errors)]
        if row.name == result.model.potency:
            columns += _potency_columns(result)
    return columns


def _closing_columns(result: GroupedFit) -> Columns:
    """Return each group's size, the statistics that stand for its fit, and its warnings."""
    figures: dict[str, dict[str, Cell]] = defaultdict(dict)
    for group in result.fitted:
        figures["n"][group.name] = whole(group.result.fit.sample.size)
        for each in brief_statistics_of(NamedFit(group.result)):
            figures[each.symbol][group.name] = each.value
    return [
        *(
            (heading, [cells.get(g.name, "") for g in result.groups])
            for heading, cells in figures.items()
        ),
        (Prose("Warnings"), [*map(in_a_word, result.groups)]),
    ]


def _potency_columns(result: GroupedFit) -> Columns:
    potencies = result.relative_potencies
    if not potencies:
        return []
    cells: dict[str, tuple[Cell, Cell]] = {result.comparisons.reference: (whole(1), "")}
    cells |= {name: (value_of(each), error_of(each)) for name, each in potencies.items()}
    values, errors = zip(*(cells.get(group.name, ("", "")) for group in result.groups), strict=True)
    return [(RELATIVE_POTENCY, values), (PLUS_MINUS, errors)]


def _shown_rows(named: NamedFit, *, is_complete: bool) -> list[ParameterRow]:
    """Return what the user asked to derive, then what sums up the model, and then the rest."""
    rows = {row.name: row for row in (*named.parameters, *named.derived)}
    quoted = [name for name in named.result.model.quoted if name in rows]
    others = [row.name for row in named.parameters]
    if is_complete:
        others = [*rows]
    typed = [name for name, row in rows.items() if row.is_typed]
    return [rows[name] for name in dict.fromkeys([*typed, *quoted, *others])]
