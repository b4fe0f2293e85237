"""How a method, a model or a response family adds its results to every output."""

from collections.abc import Callable, Iterable, Mapping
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


@dataclass(frozen=True, kw_only=True)
class Topic:
    """One subject of a result, such as its parameters or its limits of agreement.

    Each function takes the fit. The page passes it with its sound errors, if a check called for
    them, and JSON passes it with the errors that the request asked for.
    """

    applies: Callable[[NamedFit], object] = lambda _: True
    statistics: Callable[[NamedFit], Iterable[Statistic]] = lambda _: ()
    """These become keys of the JSON answer, and the rows of "Goodness of fit"."""
    in_brief: Callable[[NamedFit], Iterable[Statistic]] = lambda _: ()
    """These few statistics stand for the fit in a table of many groups."""
    row_figures: Callable[[NamedFit], Iterable[RowFigure]] = lambda _: ()
    """These become the columns of `rows` and of "Diagnostics by row"."""
    tiles: Callable[[NamedFit], Iterable[Figure]] = lambda _: ()
    """These figures lead the page."""
    remarks: Callable[[NamedFit], Iterable[Paragraph]] = lambda _: ()
    """These stand with the notes, above the plot."""
    sections: Callable[[NamedFit], Iterable[ResultSection]] = lambda _: ()
    keys: Callable[[NamedFit], Keys] = lambda _: {}
    """Each of these further JSON keys has a field in `answers.types.FitAnswer`."""
