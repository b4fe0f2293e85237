"""What a model of several predictors finds: whether each term matters, and where it is level."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...fitting.parts import StationaryPoint
from ...inference.conclusions.optimum import stationary_interval
from ...rounding import Rounded
from ..content import Cell, Element, Figure, Paragraph, ResultSection, ResultTable
from ..estimates import columns_of_tests
from ..single.named import NamedFit
from ..values import in_column_units
from .topic import Keys, Topic


class TermTests(Topic):
    """The test of each term, where a model has terms."""

    def sections(self) -> Iterator[ResultSection]:
        # Where each term has one coefficient and no interaction, its t test says the same.
        terms = self.named.result.data.design.terms
        if any(term.coefficients[1:] or term.factors[1:] for term in terms):
            yield ResultSection("terms", self._table, sheet="Tests")

    def keys(self) -> Keys:
        return {"term_tests": self.named.result.term_tests or None}

    def _table(self) -> Iterator[Element]:
        if tests := self.named.result.term_tests:
            columns = [("Term", [test.term for test in tests]), *columns_of_tests(tests)]
            yield ResultTable.of_columns("Does each term matter?", columns)
            hint = "Each is dropped from the model without its interactions (type II tests)."
            if self.named.result.data.options.squares:
                hint += " Squares and products are taken about the means, here and in the VIFs."
            yield Paragraph(hint, "hint")


@dataclass(frozen=True)
class StationaryPointTopic(Topic):
    """The maximum, the minimum or the saddle of a response surface."""

    point: StationaryPoint

    def tiles(self) -> Iterator[Figure]:
        if not self.named.result.claims.holds("optimum"):
            return
        *places, height = self._figures.items()
        for heading, value in (height, *places):
            if isinstance(value, Rounded):
                where = "the" if heading == height[0] else "at the"
                yield Figure(heading, value, f"{where} {self.point.kind}")

    def sections(self) -> Iterator[ResultSection]:
        yield ResultSection("stationary", self._table, sheet="Tests")

    def keys(self) -> Keys:
        low, high = self._interval
        return {"stationary_point": vars(self.point) | {"low": low, "high": high}}

    @property
    def _interval(self) -> tuple[list[float], list[float]]:
        return stationary_interval(self.named.fit, self.named.result.data.design, self.point)

    @property
    def _figures(self) -> dict[str, Cell]:
        """The point's place and then its height, by the heading of each column."""
        design = self.named.result.data.design
        headings = map(self.named.original_heading, (*design.columns, design.response.column))
        return dict(zip(headings, stationary_cells(self.named, self.point), strict=True))

    def _table(self) -> Iterator[Element]:
        named, point, figures = self.named, self.point, self._figures
        rows = [[point.kind.capitalize(), *figures.values()]]
        meaning = "The fitted surface is level there."
        if named.result.claims.holds("optimum"):
            for heading, x in zip(
                (f"{named.level} interval from", "to"), self._interval, strict=True
            ):
                rows.append(
                    [heading, *stationary_cells(named, replace(point, x=tuple(x)))[:-1], ""]
                )
        elif named.result.claims.holds("saddle"):
            meaning += " It rises one way and falls another, so that is no optimum."
        elif point.extrapolated:
            meaning += " That lies outside the data, so it is an extrapolation."
        else:
            meaning += " It does not clearly curve in every direction, so that place may be chance."
        yield ResultTable("Stationary point", ["Kind", *figures], rows)
        yield Paragraph(meaning, "hint")


def stationary_cells(named: NamedFit, point: StationaryPoint) -> list[Cell]:
    """Return the point's place and then its height, each to about a hundredth of its range."""
    design = named.result.data.design
    columns = (*design.columns, design.response.column)
    return [
        in_column_units(value, column, float(np.ptp(column.values)) / 10)
        for value, column in zip((*point.x, point.y), columns, strict=True)
    ]
