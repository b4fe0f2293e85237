"""A fit's parameters, and the quantities that are derived from them."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf, isnan

from ...formula.expression import Indicator
from ...rounding import to_digits
from ..content import Element, Figure, Paragraph, Place, Prose, ResultSection, ResultTable
from ..dates import as_date
from ..estimates import Columns, estimate_columns, if_defined, p_column, quotable
from ..phrases import joined
from ..single.named import NamedFit, ParameterRow
from .topic import Keys, Topic

_MOST_TILES = 6
"""More parameters than this would only repeat the equation, and bury the sentence."""
_CENTRED = (
    "Rounded, these values would not give back the fit, so the equation above is written about "
    "the middle of the data."
)


class Parameters(Topic):
    """The tiles and the tables of estimates."""

    place = Place.BELOW_PLOT
    about_tests = ""
    """A sentence for parameters that are not all tested against 0."""

    def tiles(self) -> Iterator[Figure]:
        """Yield what the user asked to derive, and then the figures that sum up the model."""
        named = self.named
        rows, quoted = [*named.parameters, *named.derived], named.result.model.quoted
        yield from (self._tile(row) for row in rows if row.is_typed and not isnan(row.value))
        if named.is_classic:
            are_many = len(named.parameters) > _MOST_TILES
            yield from map(
                self._classic_tile, named.parameters[:1] if are_many else named.parameters
            )
        elif not named.terms and not named.result.claims.fails("effect"):
            declared = {row.name: row for row in rows if not row.is_typed}
            chosen = [declared[name] for name in quoted if name in declared] or named.parameters
            if len(chosen) <= _MOST_TILES:
                yield from map(self._tile, chosen)

    def sections(self) -> Iterator[ResultSection]:
        title = "Parameters and intervals"
        yield ResultSection("parameters", self._tables, self.place, title, "Parameters")

    def keys(self) -> Keys:
        named, covariance = self.named, self.named.fit.covariance
        keys: dict[str, object] = {
            "parameters": self.parameter_keys(),
            "derived": {row.name: row for row in named.derived},
            "covariance": {"names": covariance.names, "matrix": covariance.matrix.tolist()},
        }
        if sound := named.result.sound:
            trusted = replace(self, named=NamedFit(named.result.with_sound_errors))
            keys["sound"] = {
                "code": sound.code,
                "standard_errors": sound.estimator,
                "parameters": trusted.parameter_keys(),
                "derived": {row.name: row for row in trusted.named.derived},
            }
        return keys

    def parameter_keys(self) -> dict[str, dict[str, object]]:
        """Return each parameter's figures under their JSON keys."""
        result, has_vif = self.named.result, len(self.named.fit.sample.predictors) > 1
        keys = {r.name: vars(r) | {"label": result.label(r.name)} for r in self.named.parameters}
        if not has_vif:
            for figures in keys.values():
                del figures["vif"]
        return keys

    def table_rows(self) -> list[ParameterRow]:
        """Return the rows of the table of parameters."""
        return self.named.parameters

    def statistic_column(self, rows: list[ParameterRow]) -> Columns:
        """Return the column of the statistics that the p-values come from."""
        is_z = self.named.fit.covariance.distribution.degrees_of_freedom == inf
        return [("z" if is_z else "t", [if_defined(to_digits(row.t, 3)) for row in rows])]

    def _tile(self, row: ParameterRow) -> Figure:
        value, error = quotable(self.named.result, row)
        return Figure(row.heading, value, "fixed" if row.fixed else row.meaning, error)

    def _classic_tile(self, row: ParameterRow) -> Figure:
        named = self.named
        is_term = named.has_named_terms and row.name in named.terms
        symbol = f"β({row.label})" if is_term else named.symbol(row.name)
        return Figure(symbol, named.as_in_equation(row), "fixed" if row.fixed else row.meaning)

    def _tables(self) -> Iterator[Element]:
        named, rows = self.named, self.table_rows()
        columns: Columns = [
            ("Parameter", [row.heading for row in rows]),
            *estimate_columns(rows, named.level),
            *self.statistic_column(rows),
            *p_column(rows),
        ]
        is_told = named.terms or {row.meaning for row in rows} <= {t.meaning for t in self.tiles()}
        hints = [] if named.is_classic or is_told else [named.meanings]
        hints += [named.fit.error_method, _CENTRED if named.equation.is_centred else ""]
        if len(named.fit.sample.predictors) > 1 and any(row.vif > 0 for row in rows):
            columns.append(("VIF", [if_defined(to_digits(row.vif, 3)) for row in rows]))
            hints.append("VIF is how many times the other terms inflate a term’s variance.")
        hints += [self.about_tests, *self._references()]
        for row in (row for row in rows if row.name in named.dated):
            date, _ = as_date(row, named.columns[0], named.level)
            hints.append(f"As a date, {row.label} is {date}.")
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

    def _references(self) -> Iterator[str]:
        """Yield a sentence on the level that each category's coefficients are differences from."""
        design = self.named.result.data.design
        coded = [each.expression for term in design.terms for each in term.coefficients]
        for index, column in enumerate(design.columns):
            used = {e.level for e in coded if isinstance(e, Indicator) and e.index == index}
            if used and (others := [level for level in column.levels if level not in used]):
                name = self.named.names[column.field]
                yield f"Each level of {name} is compared with {others[0]}."
