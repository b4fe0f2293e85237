"""How well two methods of measurement agree, and how that changes the other topics."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

from ...analysis.single import SingleFit
from ...fitting.parts import Agreement
from ...inference.percent_differences import PercentDifferences, percent_differences
from ...rounding import to_uncertainty
from ..content import (
    TO,
    Element,
    Figure,
    Figures,
    Paragraph,
    Place,
    Plots,
    ResultSection,
    ResultTable,
)
from ..estimates import Columns, if_defined
from .least_squares import SumsOfSquares
from .lines import LineParameters
from .predictions import Cells, Point, Predictions
from .topic import Keys, Statistic, Topic


@dataclass(frozen=True)
class LimitsOfAgreement(Topic):
    """Bland and Altman's mean difference and limits, also in percent."""

    agreement: Agreement

    def tiles(self) -> Iterator[Figure]:
        mean = to_uncertainty(self.agreement.mean_difference, self._error)
        yield Figure("Mean difference", mean, self._difference)

    def sections(self) -> Iterator[ResultSection]:
        yield ResultSection("agreement", self._table, sheet="Tests")
        if found := percent_differences(self.named.fit):
            key, title = "percent-differences", "Differences in percent"
            yield ResultSection(key, lambda: self._in_percent(found), Place.FOLDED, title, "Tests")

    def keys(self) -> Keys:
        in_percent = percent_differences(self.named.fit)
        return {"agreement": self.agreement, "percent_agreement": in_percent}

    @property
    def _difference(self) -> str:
        return f"{self.named.response} − {self.named.predictor}"

    @property
    def _error(self) -> float:
        """About the standard error of the mean difference, to which figures are rounded."""
        return (self.agreement.mean_high - self.agreement.mean_low) / 4

    def _table(self) -> Iterator[Element]:
        agreement, level = self.agreement, self.named.level
        low, high, margin = agreement.low_limit, agreement.high_limit, agreement.limit_margin
        figures = {
            "Mean": (agreement.mean_difference, agreement.mean_low, agreement.mean_high),
            "Standard deviation": (agreement.standard_deviation, nan, nan),
            "Lower limit of agreement": (low, low - margin, low + margin),
            "Upper limit of agreement": (high, high - margin, high + margin),
        }
        rows = [
            [name, *(if_defined(to_uncertainty(value, self._error)) for value in values)]
            for name, values in figures.items()
        ]
        headings = [self._difference, "Value", f"{level} interval from", TO]
        yield ResultTable("Agreement", headings, rows)
        hint = f"About {level} of the differences between single readings lie within the limits."
        yield Paragraph(hint, "hint")

    def _in_percent(self, differences: PercentDifferences) -> Iterator[Element]:
        figures = {
            "Mean": differences.mean_difference,
            "Lower limit of agreement": differences.low_limit,
            "Upper limit of agreement": differences.high_limit,
        }
        error = differences.standard_deviation
        rounded = [Figure(name, to_uncertainty(value, error)) for name, value in figures.items()]
        yield Plots("percent-differences")
        yield Figures(f"{self._difference}, as a percentage of their mean", rounded)


class AgreementParameters(LineParameters):
    """The parameters of a line between two methods, whose slope is tested against 1."""

    about_tests = "α is tested against 0, and β against 1."


class AgreementFigures(SumsOfSquares):
    """R² says nothing of whether two methods agree, so it has no tile."""

    def leading(self) -> list[Statistic]:
        return [each for each in super().leading() if each.key != "r_squared"]


class BiasPredictions(Predictions):
    """A prediction is told as its bias: how far y lies above x."""

    def at_x(self, result: SingleFit) -> list[Point]:
        keys = {"bias": "y", "bias_low": "mean_low", "bias_high": "mean_high"}
        return [
            point | {bias: point[key] - point["x"] for bias, key in keys.items()}
            for point in super().at_x(result)
        ]

    def title(self, y: str) -> str:
        return "Bias at chosen levels"

    def intervals_of_y(self, cells: Cells) -> Columns:
        return [("Bias", cells("bias")), *self.interval(cells, "", "bias_")]
