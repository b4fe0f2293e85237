"""How much each row bears on the fit."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..content import Element, Paragraph, Place, Plots, ResultSection
from .topic import RowFigure, Topic

UNITLESS = 0.01
"""The uncertainty of measures with no units. Three decimal places are enough to judge them by."""

_LEVERAGE = "Leverage is a row’s pull on its own fitted value, from 0 to 1."
_COOK = "Cook’s distance is how far the fit moves without the row."
ABOUT_INFLUENCE = (
    f"{_LEVERAGE} A studentized residual is in standard errors, judged by the other rows. {_COOK}"
)
ABOUT_LINEARIZED = (
    f"{ABOUT_INFLUENCE} These three and the plots describe the line through the transformed data."
)
ABOUT_GLM = (
    f"A deviance residual is the signed root of a row’s part of the deviance. {_LEVERAGE} {_COOK}"
)
NO_INFLUENCE = "Leverage is defined only for least squares."


@dataclass(frozen=True)
class Influence(Topic):
    """Each row's leverage, studentized residual and Cook's distance."""

    explanation: str
    plots: str = "diagnostics"

    def row_figures(self) -> Iterator[RowFigure]:
        found = self.named.result.diagnostics
        yield RowFigure("leverage", "Leverage", found.leverages, UNITLESS)
        yield RowFigure("studentized", "Studentized", found.studentized, UNITLESS)
        yield RowFigure("cooks_distance", "Cook’s distance", found.cooks_distances, UNITLESS)

    def sections(self) -> Iterator[ResultSection]:
        elements: list[Element] = [Plots(self.plots), Paragraph(self.explanation, "hint")]
        yield ResultSection("diagnostics", lambda: elements, Place.FOLDED)
