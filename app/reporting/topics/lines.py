"""What only a straight line has: a slope in time, and Mann-Kendall's test for a trend."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import nan

from ...fitting.parts import MannKendall
from ...rounding import probability, to_digits, whole
from ..content import Element, Figure, Figures, ResultSection
from ..dates import natural_step
from ..phrases import scaled
from ..single.named import ParameterRow
from .parameters import Parameters
from .topic import Keys, Topic


class LineParameters(Parameters):
    """A dated line gives its slope again, in the unit that suits its length."""

    def table_rows(self) -> list[ParameterRow]:
        (intercept, slope), column = self.named.parameters, self.named.columns[0]
        if not column.date_origin:
            return [intercept, slope]
        unit, factor = natural_step(column)
        if unit == column.time_unit:
            return [intercept, slope]
        return [
            intercept,
            replace(slope, unit=f"per {column.time_unit.removesuffix('s')}"),
            replace(scaled(slope, factor), t=nan, p=nan, unit=f"per {unit.removesuffix('s')}"),
        ]


@dataclass(frozen=True)
class MannKendallTopic(Topic):
    """The figures of the Mann-Kendall test."""

    test: MannKendall

    def sections(self) -> Iterator[ResultSection]:
        yield ResultSection("trend", self._figures, sheet="Tests")

    def keys(self) -> Keys:
        return {"mann_kendall": self.test}

    def _figures(self) -> Iterator[Element]:
        figures = [
            Figure("S", whole(self.test.s), "rising pairs of points less falling ones"),
            Figure("τ", to_digits(self.test.tau, 3), "Kendall’s tau-b, from −1 to 1"),
            Figure("p", probability(self.test.p), "of so steady a trend by chance"),
        ]
        yield Figures("Mann-Kendall test for a trend", figures)
