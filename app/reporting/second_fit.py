"""The groups' estimates as a table of data, and the calculators that can fit them next."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from math import inf, isfinite

from ..analysis.grouping.result import GroupedFit
from ..analysis.run import Result
from ..headings import split_unit, without_unit
from ..messages import InputError
from ..preparing.wide import levels_in
from ..reading import Choices
from .content import Action, Element, Handover, NewData, Place, ResultSection
from .single.named import NamedFit, ParameterRow
from .topics.catalogue import narrative_of_groups

_FEWEST_GROUPS = 3
"""A line through two values would have nothing left to estimate its error from."""
_QUANTITIES = {"M": "Concentration", "L": "Concentration", "C": "Temperature", "K": "Temperature"}
"""What a unit measures, by its last letter."""
_TEMPERATURE = re.compile(r"(?i)^temp|\((?:K|°C|℃)\)$")
_CELSIUS = re.compile("°C|℃")
_DIGITS = 10
"""An iterated fit is sure of this many digits."""


def group_values(result: GroupedFit) -> dict[str, list[float]] | None:
    """Return columns of the groups' numbers, estimates and errors, or None if there are no numbers.

    A group whose curve shows no effect has no estimates to hand on.
    """
    labels, data = result.data.dataset.groups, result.data
    groups = [each for each in result.fitted if not each.result.claims.fails("effect")]
    heading, levels = _group_levels(
        labels.heading if labels else "", [g.name for g in groups], data.choices
    )
    if not levels:
        return None
    estimates = [each.result.with_sound_errors.estimates for each in groups if each.name in levels]
    columns = {heading: [*levels.values()]}
    for row in _varying_rows(result):
        columns[_heading(row)] = [each[row.name].value for each in estimates]
        columns[_heading(row, " error")] = [each[row.name].standard_error for each in estimates]
    return columns


def second_fit_sections(result: Result) -> Iterator[ResultSection]:
    """Yield the offer to fit the groups' estimates, where the groups are amounts of something."""
    if isinstance(result, GroupedFit) and (columns := group_values(result)):
        yield ResultSection("second-fit", lambda: _handover(result, columns), Place.BELOW_PLOT)


def _group_levels(
    heading: str, names: Sequence[str], choices: Choices
) -> tuple[str, dict[str, float]]:
    """Return a heading for the groups' numbers, and the number of each group, as 5 for "5 mM".

    There are none unless the groups are amounts of something, which Run 1, Run 2, … are not.
    """
    try:
        levels = levels_in(names, choices)
    except InputError:
        return "", {}
    is_counted = sorted(levels.values) == [*range(1, len(names) + 1)]
    is_worded = not levels.unit and not levels.name and any(map(str.isalpha, names[0]))
    numbered = {
        name: value
        for name, value in zip(names, levels.values.tolist(), strict=True)
        if any(map(str.isdigit, name))
    }
    if len(set(numbered.values())) < _FEWEST_GROUPS or (is_counted and is_worded):
        return "", {}
    name, unit = split_unit(heading)
    unit = levels.unit or unit
    name = name or levels.name or _QUANTITIES.get(unit[-1:], "Group")
    return f"{name} ({unit})" if unit else name, numbered


def _handover(result: GroupedFit, columns: dict[str, list[float]]) -> Iterator[Element]:
    x, narrative, choices = next(iter(columns)), narrative_of_groups(result), []
    rows = {row.name: row for row in _varying_rows(result)}
    for row in map(rows.__getitem__, narrative.chief_first([*rows])):
        name = narrative.column_name(row)
        values, errors = columns[_heading(row)], columns[_heading(row, " error")]
        table = {x: columns[x], f"{name} ({row.unit})" if row.unit else name: values}
        fields = {"x_column": "#1", "y_column": "#2"}
        # The errors set the weights, but the scatter between groups is often larger than they say.
        if all(0 < error < inf for error in errors):
            table["Standard error"] = errors
            fields |= {"y_error_column": "#3", "errors": "scaled"}
        subject = f"{name} against {without_unit(x)}"
        choices.append(NewData(subject, {"table": _as_text(table), **fields}, _targets(x, values)))
    yield Handover("Fit these values", choices)


def _as_text(columns: dict[str, list[float]]) -> str:
    rows = zip(*columns.values(), strict=True)
    cells = ([f"{value:.{_DIGITS}g}" if isfinite(value) else "" for value in row] for row in rows)
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows([columns, *cells])
    return text.getvalue()


def _targets(x: str, values: list[float]) -> list[Action]:
    """Return a button for each likely calculator. From there, the menus lead to any other."""
    # The slopes of a substrate that is used up are negative, and its rates are not.
    as_rates = {"y_transform": "-y"} if sum(values) < 0 else {}
    if _TEMPERATURE.search(x):
        in_kelvins = {"x_transform": "x + 273.15"} if _CELSIUS.search(x) else {}
        first = Action("Arrhenius", "move", "arrhenius", as_rates | in_kelvins)
    else:
        first = Action("Michaelis-Menten", "move", "michaelis-menten", as_rates)
    return [first, Action("Line", "move", "linear"), Action("Compare models", "move", "compare")]


def _varying_rows(result: GroupedFit) -> list[ParameterRow]:
    """Return the parameters that each group has to itself, and the quantities that are quoted."""
    named = NamedFit(result.fitted[0].result)
    own = [row for row in named.parameters if not row.fixed and row.name not in result.shared]
    quoted = named.result.model.quoted
    return own + [row for row in named.derived if row.is_typed or row.name in quoted]


def _heading(row: ParameterRow, ending: str = "") -> str:
    return f"{row.name}{ending} ({row.unit})" if row.unit else row.name + ending
