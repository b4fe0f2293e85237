"""The table that has a row for each group."""

from dataclasses import replace

from ...analysis.grouped import GroupedFit
from ...analysis.single import SingleFit
from ...rounding import whole
from ..choices import chosen
from ..content import PLUS_MINUS, Cell, Prose, ResultTable, words_of
from ..estimates import Columns, error_of, quotable, value_of
from ..single.named import NamedFit, ParameterRow
from ..topics.catalogue import brief_statistics_of
from .gaps import FEW_GROUPS, RELATIVE_POTENCY
from .sentences import first_fit
from .troubles import in_a_word, opening

_MOST_LETTERS = 88
"""A wider table would be cut off beside the form. The table of intervals has what is left out."""


def group_table(result: GroupedFit, *, is_complete: bool = False) -> ResultTable:
    """Return the table, in the order that the request asks for.

    A complete table is for a file, and has every parameter and derived quantity.
    """
    named, labels = first_fit(result), result.data.dataset.groups
    fits = {group.name: NamedFit(group.result.with_sound_errors) for group in result.fitted}
    in_turn = [fits[group.name].result if group.name in fits else None for group in result.groups]
    flat = {
        name: "inactive" if name in result.inactive else "no effect"
        for name, fit in fits.items()
        if fit.result.claims.fails("effect")
    }
    columns: Columns = [((labels and labels.heading) or "Group", [*map(opening, result.groups)])]
    for row in _shown_rows(named, is_complete=is_complete):
        state = ", shared" if row.name in result.shared else ", fixed" if row.fixed else ""
        cells = [_with_error(each, row.name) for each in in_turn]
        if not columns[1:]:
            cells = [
                (flat[g.name], "") if g.name in flat else c
                for g, c in zip(result.groups, cells, strict=True)
            ]
        values, errors = zip(*cells, strict=True)
        columns += [(row.heading + state, values), (PLUS_MINUS, errors)]
        if row.name == result.model.potency:
            columns += _potency_columns(result)
    end = len(columns)
    figures = {
        name: {"n": whole(fit.fit.sample.size)}
        | {each.symbol: each.value for each in brief_statistics_of(fit)}
        for name, fit in fits.items()
    }
    for heading in figures[result.fitted[0].name]:
        columns.append((heading, [figures.get(g.name, {}).get(heading, "") for g in result.groups]))
    columns.append((Prose("Warnings"), [*map(in_a_word, result.groups)]))
    is_long = len(result.groups) > FEW_GROUPS
    while True:
        table = ResultTable.of_columns("Parameters by group", columns, is_sortable=is_long)
        if is_complete or end <= 3 or table.letters(words_of) <= _MOST_LETTERS:
            break
        end -= 2
        del columns[end : end + 2]
    table = table.in_order(chosen(result.data.request, "sort"))
    if not (table.order and flat):
        return table
    return replace(table, rows=sorted(table.rows, key=lambda row: words_of(row[0]) in flat))


def _potency_columns(result: GroupedFit) -> Columns:
    potencies = result.with_sound_errors.relative_potencies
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


def _with_error(result: SingleFit | None, name: str) -> tuple[Cell, Cell]:
    if result is None or result.claims.fails("effect"):
        return "", ""
    value, error = quotable(result, result.estimates[name])
    return value, error or ""
