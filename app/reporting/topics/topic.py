"""How a method, a model or a response family adds its results to every output."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...arrays import Floats
from ...rounding import Rounded
from ..content import Figure, Paragraph, ResultSection
from ..single.named import NamedFit

Keys = Mapping[str, Any]
"""Keys of the JSON answer. A value may be any object or dict with the fields of its answer type."""


class Statistic(NamedTuple):
    """One figure about a fit as a whole."""

    key: str
    """Its name in JSON and in Python's table. It is empty for one that JSON gives elsewhere."""
    symbol: str
    """Its name on the page. It is empty for one that only programs read."""
    value: Rounded
    meaning: str = ""

    @property
    def figure(self) -> Figure:
        return Figure(self.symbol, self.value, self.meaning)


class RowFigure(NamedTuple):
    """One column of the table of rows."""

    key: str
    heading: str
    values: Floats
    uncertainty: float
    """The page rounds the values to this."""


class Shape(NamedTuple):
    """The words that differ between a straight line and a curve."""

    noun: str = "curve"
    r_squared: str = "η²"
    """The symbol for R² where methods are compared."""
    about_symbol: str = "η² is R² for a curve, on the original axes."
    about_r_squared: str = "for a curve, also called η²"
    about_r: str = "√R²"
    about_r_if_fixed: str = "√R²"
    """What r is, where a parameter is fixed."""


@dataclass(frozen=True)
class Topic:
    """One subject of a result, such as its parameters or its limits of agreement.

    A subclass has a field for each part of the fit that it needs, and `catalogue.py` gives it
    those. The page passes the fit with its sound errors, if a check called for them, and JSON
    passes it with the errors that the request asked for.
    """

    named: NamedFit

    def statistics(self) -> Iterable[Statistic]:
        """Return the figures that become keys of JSON, and the rows of "Goodness of fit"."""
        return ()

    def in_brief(self) -> Iterable[Statistic]:
        """Return the few statistics that stand for the fit in a table of many groups."""
        return ()

    def row_figures(self) -> Iterable[RowFigure]:
        """Return the columns of `rows` and of "Diagnostics by row"."""
        return ()

    def tiles(self) -> Iterable[Figure]:
        """Return the figures that lead the page."""
        return ()

    def remarks(self) -> Iterable[Paragraph]:
        """Return the paragraphs that stand with the notes, above the plot."""
        return ()

    def sections(self) -> Iterable[ResultSection]:
        """Return the parts of the page and of the workbook."""
        return ()

    def keys(self) -> Keys:
        """Return further keys of JSON, each of which has a field in `answers.types.FitAnswer`."""
        return {}
