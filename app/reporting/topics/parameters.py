"""A fit's parameters, and the quantities that are derived from them."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, isnan, nan

from ...formula.expression import Indicator
from ...rounding import shown
from ..content import Element, Figure, Paragraph, Place, Prose, ResultSection, ResultTable
from ..dates import as_date, natural_step
from ..estimates import Columns, estimate_columns, if_defined, p_column, quotable
from ..phrases import joined, scaled
from ..ratios import ratio_rows
from ..single.named import NamedFit, ParameterRow
from ..single.peak_sentences import peak_model
from .topic import Keys, Topic

_MOST_TILES = 6
"""More parameters than this would only repeat the equation, and bury the sentence."""
_CENTRED = (
    "Rounded, these values would not give back the fit, so the equation above is written about "
    "the middle of the data."
)


def _tiles(named: NamedFit) -> Iterator[Figure]:
    """Yield what the user asked to derive, and then the figures that sum up the model."""
    rows, quoted = [*named.parameters, *named.derived], named.result.model.quoted
    yield from (_tile(named, row) for row in rows if row.is_typed and not isnan(row.value))
    if named.is_classic:
        for row in named.parameters[: 1 if named.parameters[_MOST_TILES:] else None]:
            meaning = "fixed" if row.fixed else row.meaning
            yield Figure(_tile_symbol(named, row), named.as_in_equation(row), meaning)
    elif not named.terms and not named.result.claims.fails("effect"):
        chosen = [row for name in quoted for row in rows if row.name == name and not row.is_typed]
        if len(chosen or named.parameters) <= _MOST_TILES:
            yield from (_tile(named, row) for row in chosen or named.parameters)


def _tile_symbol(named: NamedFit, row: ParameterRow) -> str:
    is_term = named.has_named_terms and row.name in named.terms
    return f"β({row.label})" if is_term else named.symbol(row.name)


def _tile(named: NamedFit, row: ParameterRow) -> Figure:
    value, error = quotable(named.result, row)
    return Figure(row.heading, value, "fixed" if row.fixed else row.meaning, error)


def _sections(named: NamedFit) -> Iterator[ResultSection]:
    """Yield the table, which is folded where a table of peaks gives the same figures."""
    place = Place.FOLDED if peak_model(named) else Place.BELOW_PLOT
    title = "Parameters and intervals"
    yield ResultSection("parameters", lambda: _parameters(named), place, title, "Parameters")


def _parameters(named: NamedFit) -> Iterator[Element]:
    fit, rows = named.fit, _with_natural_slope(named)
    statistic = "z" if fit.covariance.distribution.degrees_of_freedom == inf else "t"
    columns: Columns = [
        ("Parameter", [row.heading for row in rows]),
        *estimate_columns(rows, named.level),
        (statistic, [if_defined(shown(row.t, 3)) for row in rows]),
        *p_column(rows),
    ]
    is_told = named.terms or {row.meaning for row in rows} <= {t.meaning for t in _tiles(named)}
    hints = [] if named.is_classic or is_told else [named.meanings]
    hints += [fit.error_method, _CENTRED if named.equation.is_centred else ""]
    if len(fit.sample.predictors) > 1 and any(row.vif > 0 for row in rows):
        columns.append(("VIF", [if_defined(shown(row.vif, 3)) for row in rows]))
        hints.append("VIF is how many times the other terms inflate a term’s variance.")
    if fit.counts and fit.counts.deviance_rises and fit.covariance.estimator == "usual":
        columns = [column for column in columns if column[0] != statistic]  # p does not rest on it.
    if fit.agreement:
        hints.append("α is tested against 0, and β against 1.")
    hints += _references(named)
    for row in (row for row in rows if row.name in named.dated):
        hints.append(f"As a date, {row.label} is {as_date(row, named.columns[0], named.level)[0]}.")
    yield ResultTable.of_columns("Parameters", columns)
    if any(hints):
        yield Paragraph(joined(hints), "hint")
    if derived := named.derived:
        columns = [
            ("Quantity", [row.heading for row in derived]),
            *estimate_columns(derived, named.level),
            (Prose("Meaning"), [row.meaning for row in derived]),
        ]
        yield ResultTable.of_columns("Derived quantities", columns)


def _with_natural_slope(named: NamedFit) -> list[ParameterRow]:
    """Return the parameters, and a dated line's slope again in the unit that suits its length."""
    rows, column = [*named.parameters], named.columns[0]
    if named.is_line and column.date_origin:
        unit, factor = natural_step(column)
        if unit != column.time_unit:
            slope = scaled(rows[1], factor)
            rows[1] = replace(rows[1], unit=f"per {column.time_unit.removesuffix('s')}")
            rows.append(replace(slope, t=nan, p=nan, unit=f"per {unit.removesuffix('s')}"))
    return rows


def _references(named: NamedFit) -> Iterator[str]:
    """Yield a sentence on the level that each category's coefficients are differences from."""
    design = named.result.data.design
    coded = [each.expression for term in design.terms for each in term.coefficients]
    for index, column in enumerate(design.columns):
        used = {each.level for each in coded if isinstance(each, Indicator) and each.index == index}
        if used and (others := [level for level in column.levels if level not in used]):
            yield f"Each level of {named.names[column.field]} is compared with {others[0]}."


def _with_ratios(named: NamedFit) -> dict[str, dict[str, object]]:
    """Return each parameter's figures, with its odds ratio or rate ratio if it has one."""
    ratios = {row.name: ratio for row, ratio in ratio_rows(named)}
    return {
        row.name: vars(row) | {"label": named.result.label(row.name), "ratio": ratios.get(row.name)}
        for row in named.parameters
    }


def _keys(named: NamedFit) -> Keys:
    result, covariance = named.result, named.fit.covariance
    parameters = _with_ratios(named)
    if len(named.fit.sample.predictors) == 1:
        for figures in parameters.values():
            del figures["vif"]
    keys: dict[str, object] = {
        "parameters": parameters,
        "derived": {row.name: row for row in named.derived},
        "covariance": {"names": covariance.names, "matrix": covariance.matrix.tolist()},
    }
    if sound := result.sound:
        trusted = NamedFit(result.with_sound_errors)
        keys["sound"] = {
            "code": sound.code,
            "standard_errors": sound.estimator,
            "parameters": _with_ratios(trusted),
            "derived": {row.name: row for row in trusted.derived},
        }
    return keys


PARAMETERS = Topic(
    tiles=_tiles,
    sections=_sections,
    keys=_keys,
)
