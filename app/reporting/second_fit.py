"""The groups' estimates as a table of data, and the calculators that can fit them next."""

import csv
import io
import re
from collections.abc import Iterator
from math import isfinite

from ..analysis.grouped import GroupedFit
from ..analysis.run import Result
from ..headings import split_unit
from ..models.catalogue import CALCULATORS
from ..preparing.second_fit import group_levels
from .content import Action, Element, Handover, Place, ResultSection
from .single.named import NamedFit, ParameterRow

_TEMPERATURE = re.compile(r"(?i)^temp|\((?:K|°C|℃)\)$")
_CELSIUS = re.compile("°C|℃")


def group_values(result: GroupedFit) -> dict[str, list[float]] | None:
    """Return columns of the groups' numbers, estimates and errors, or None if there are no numbers.

    A group whose curve shows no effect has no estimates to hand on.
    """
    labels, data = result.data.dataset.groups, result.data
    groups = [each for each in result.fitted if not each.result.claims.fails("effect")]
    heading, levels = group_levels(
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


def _handover(result: GroupedFit, columns: dict[str, list[float]]) -> Iterator[Element]:
    text = io.StringIO()
    rows = ([v if isfinite(v) else "" for v in row] for row in zip(*columns.values(), strict=True))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([columns, *rows])
    x, is_line = next(iter(columns)), result.fitted[0].result.fit.is_line
    choices = {}
    for row in _varying_rows(result):
        name = row.meaning.capitalize() if is_line and " " not in row.meaning else ""
        label = f"{name or row.label} ({row.unit})" if row.unit else name or row.label
        fields = {"x_column": "#1", "y_column": _heading(row), "y_label": label}
        # The errors set the weights, but the scatter between groups is often larger than they say.
        if all(0 < error < float("inf") for error in columns[_heading(row, " error")]):
            fields |= {"y_error_column": _heading(row, " error"), "errors": "scaled"}
        choices[f"{name or row.label} against {split_unit(x)[0]}"] = [*_targets(x, fields)]
    # A line's slope, which is a rate, is wanted far more often than its intercept.
    ordered = dict(reversed(choices.items())) if is_line else choices
    yield Handover("Fit these values", text.getvalue(), ordered)


def _targets(x: str, fields: dict[str, str]) -> Iterator[Action]:
    """Yield a button for each likely calculator. From there, the menus lead to any other."""
    if _TEMPERATURE.search(x):
        in_kelvins = {"x_transform": "x + 273.15"} if _CELSIUS.search(x) else {}
        yield Action(CALCULATORS["arrhenius"].title, "move", "arrhenius", fields | in_kelvins)
    else:
        yield Action("Michaelis-Menten", "move", "michaelis-menten", fields)
    yield Action("Straight line", "move", "linear", fields)
    yield Action("Compare models", "move", "compare", fields)


def _varying_rows(result: GroupedFit) -> list[ParameterRow]:
    """Return the parameters that each group has to itself, and the quantities that are quoted."""
    named = NamedFit(result.fitted[0].result)
    own = [row for row in named.parameters if not row.fixed and row.name not in result.shared]
    quoted = named.result.model.quoted
    return own + [row for row in named.derived if row.is_typed or row.name in quoted]


def _heading(row: ParameterRow, ending: str = "") -> str:
    return f"{row.name}{ending} ({row.unit})" if row.unit else row.name + ending
