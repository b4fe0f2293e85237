"""How much each row bears on the fit."""

from collections.abc import Iterator

from ..content import Element, Paragraph, Place, Plots, ResultSection
from ..single.named import NamedFit
from .topic import RowFigure, Topic

_UNCERTAINTY = 0.01
"""The measures have no units, and three decimal places are enough to judge them by."""


def _row_figures(named: NamedFit) -> Iterator[RowFigure]:
    diagnostics = named.result.diagnostics
    yield RowFigure("leverage", "Leverage", diagnostics.leverages, _UNCERTAINTY)
    yield RowFigure("studentized", "Studentized", diagnostics.studentized, _UNCERTAINTY)
    yield RowFigure("cooks_distance", "Cook’s distance", diagnostics.cooks_distances, _UNCERTAINTY)


def _elements(named: NamedFit) -> Iterator[Element]:
    fit, hint = named.result.diagnostics.fit, "Leverage is defined only for least squares."
    if fit.is_least_squares:
        hint = (
            "Leverage is a row’s pull on its own fitted value, from 0 to 1. A studentized residual "
            "is in standard errors, judged by the other rows. Cook’s distance is how far the fit "
            "moves without the row."
        )
        if fit is not named.fit:
            hint += " These three and the plots describe the line through the transformed data."
    yield from (Plots("diagnostics"), Paragraph(hint, "hint"))


DIAGNOSTICS = Topic(
    applies=lambda named: named.fit.family.is_normal,
    row_figures=_row_figures,
    sections=lambda named: [ResultSection("diagnostics", lambda: _elements(named), Place.FOLDED)],
)
