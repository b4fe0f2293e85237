"""What the page shows of a result. Folded sections are made only when they are opened."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import NamedTuple

import msgspec
from markupsafe import Markup

from ..analysis.run import Result
from ..plotting.formats import Drawing
from ..plotting.plots import Plot, plot_named, plots_in
from ..reading import Table
from ..reporting.choices import chosen, opened_group, subject_of
from ..reporting.content import Element, Figures, Place, ResultSection, ResultTable
from ..reporting.description import describe
from ..rounding import Rounded
from .dragging import draggable_axis
from .result_markup import button, code, data_address, figures_table, sentence, table_of, typeset

FILTERS: dict[str, Callable[..., str]] = {
    "button": button,
    "code": code,
    "data_address": data_address,
    "json": lambda value: msgspec.json.encode(value).decode(),
    "sentence": sentence,
    "typeset": typeset,
}


class Fold(NamedTuple):
    """A section that the user can open. Only an open one has elements."""

    key: str
    title: str
    is_open: bool
    elements: Iterable[Element]


class ResultView:
    """A result's description and main plot, and the means to show the rest of it."""

    def __init__(self, result: Result, table: Table | None, *, is_narrow: bool) -> None:
        self.request = result.data.request
        self._subject = subject = subject_of(result)
        self.group = group.name if (group := opened_group(result)) else ""
        self.description = describe(subject)
        self.has_all_digits = chosen(self.request, "digits") == "all"
        self._tables = count(1)
        self._is_narrow, main = is_narrow, plot_named(subject)
        self.plot, self.azimuth, self.turning = self.drawing(main), main.azimuth, ""
        self.x_axis = draggable_axis(subject.data, self.plot.x_axis, table)
        if "turning" in self.request.show and main.azimuth is not None:
            self.turning = data_address(main.file("gif"), "gif")

    @property
    def downloads(self) -> list[str]:
        return ["svg", "png", "pdf", *([] if self.azimuth is None else ["gif"])]

    @property
    def above_plot(self) -> list[Element]:
        return self._elements_at(Place.ABOVE_PLOT)

    @property
    def below_plot(self) -> list[Element]:
        return self._elements_at(Place.BELOW_PLOT)

    @property
    def folds(self) -> Iterator[Fold]:
        """Yield each fold, with the elements of all the sections that have its key."""
        by_key: dict[str, list[ResultSection]] = {}
        for section in self.description.sections:
            if section.place in (Place.UNFOLDED, Place.FOLDED):
                by_key.setdefault(section.key, []).append(section)
        for key, sections in by_key.items():
            is_open = sections[0].place is Place.UNFOLDED or key in self.request.show
            elements = [each for section in sections if is_open for each in section.make()]
            yield Fold(key, max(section.title for section in sections), is_open, elements)

    @property
    def kept_open(self) -> list[str]:
        """Return the values of `show` that the next request must repeat to show the same."""
        keys = {
            each.key: None for each in self.description.sections if each.key in self.request.show
        }
        choices = {kind: chosen(self.request, kind) for kind in ("digits", "errors", "sort")}
        choices["group"] = self.group
        return [*keys, *(f"{kind}:{value}" for kind, value in choices.items() if value)]

    def plots(self, section: str) -> list[Plot]:
        return plots_in(self._subject, section)

    def drawing(self, plot: Plot) -> Drawing:
        return plot.drawing(is_narrow=self._is_narrow)

    def number(self, figure: Rounded) -> Rounded:
        return figure.to_digits(self.description.sure_digits) if self.has_all_digits else figure

    def next_id(self) -> str:
        return f"table-{next(self._tables)}"

    def table(self, element: ResultTable | Figures, identifier: str) -> Markup:
        """Return the HTML of a table or of named figures, with the digits that were chosen."""
        if isinstance(element, ResultTable):
            return table_of(element, identifier, self.number)
        return figures_table(element, identifier, self.number)

    def _elements_at(self, place: Place) -> list[Element]:
        sections = (each for each in self.description.sections if each.place is place)
        return [element for section in sections for element in section.make()]
