"""The tables of a fit's parameters, and of what is derived from them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import nan

from ...fitting.fit import Estimate, Fit
from ...formula.expression import Indicator
from ..content import (
    Element,
    Paragraph,
    Prose,
    ResultSection,
    ResultTable,
)
from ..dates import as_date, natural_step
from ..estimates import Columns, estimate_columns, if_defined, p_column
from ..phrases import joined, scaled
from ..rounding import shown
from .figures import MOST_IN_HEADLINE
from .named import NamedFit

_CENTRED = (
    "Rounded, these values would not give back the fit, so the equation above is written about "
    "the middle of the data."
)


def parameter_sections(named: NamedFit) -> Iterator[ResultSection]:
    for part in (_parameters, _derived, _with_sound_errors):
        yield ResultSection("parameters", partial(part, named), sheet="Parameters")


def _parameters(named: NamedFit) -> Iterator[Element]:
    fit = named.fit
    labels, estimates = _parameter_rows(named, fit)
    columns: Columns = [
        ("Parameter", labels),
        *estimate_columns(estimates, named.level),
        (
            "z" if fit.sample.has_absolute_errors else "t",
            [if_defined(shown(each.t, 3)) for each in estimates],
        ),
        *p_column(estimates),
    ]
    hints = [fit.error_method, _CENTRED if named.equation.is_centred else ""]
    if len(fit.sample.predictors) > 1 and any(each.vif > 0 for each in estimates):
        columns.append(("VIF", [if_defined(shown(each.vif, 3)) for each in estimates]))
        hints.append("VIF is how many times the other terms inflate a term’s variance.")
    if fit.agreement:
        hints.append("α is tested against 0, and β against 1.")
    hints += [*_references(named), *_dates(named)]
    if len(fit.parameters) > MOST_IN_HEADLINE and not named.terms:
        hints.append(named.meanings)
    yield ResultTable.of_columns("Parameters", columns)
    if any(hints):
        yield Paragraph(joined(hints), "hint")


def _derived(named: NamedFit) -> Iterator[Element]:
    if derived := named.result.derived:
        columns = [
            ("Quantity", [each.symbol for each in derived]),
            *estimate_columns(derived, named.level),
            (Prose("Meaning"), [each.meaning for each in derived]),
        ]
        yield ResultTable.of_columns("Derived quantities", columns)


def _with_sound_errors(named: NamedFit) -> Iterator[Element]:
    if sound := named.result.sound:
        labels, estimates = _parameter_rows(named, sound.fit)
        estimates += named.result.sound_derived
        columns = [
            ("Parameter", labels + [each.symbol for each in named.result.sound_derived]),
            *estimate_columns(estimates, named.level),
            *p_column(estimates),
        ]
        yield ResultTable.of_columns(f"Parameters, {sound.label}", columns)


def _parameter_rows(named: NamedFit, fit: Fit) -> tuple[list[str], list[Estimate]]:
    labels, estimates = [named.label(each.name) for each in fit.parameters], [*fit.parameters]
    column = named.columns[0]
    if fit.is_line and column.date_origin:
        unit, factor = natural_step(column)
        if unit != column.time_unit:
            labels[1] += f", per {column.time_unit.removesuffix('s')}"
            labels.append(f"β, per {unit.removesuffix('s')}")
            estimates.append(replace(scaled(fit.slope, factor), t=nan, p=nan))
    return labels, estimates


def _dates(named: NamedFit) -> Iterator[str]:
    dated = named.dated
    for each in (each for each in named.fit.parameters if each.name in dated):
        value, _ = as_date(each, named.columns[0], named.level)
        yield f"As a date, {named.symbol(each.name)} is {value}."


def _references(named: NamedFit) -> Iterator[str]:
    """The level that each category's coefficients are differences from."""
    design = named.result.data.design
    coded = [each.expression for term in design.terms for each in term.coefficients]
    for index, column in enumerate(design.columns):
        used = {each.level for each in coded if isinstance(each, Indicator) and each.index == index}
        if used and (others := [level for level in column.levels if level not in used]):
            yield f"Each level of {named.names[column.field]} is compared with {others[0]}."
