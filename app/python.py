"""`leastwise.fit`, and the results that it gives."""

import os
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar, overload

import msgspec
import numpy as np

from .analysis.comparing.ranking import Ranking
from .analysis.grouping.result import GroupedFit
from .analysis.inputs import FitInput, data_value, decode, fields_of, is_field
from .analysis.run import analyse, fit_data
from .analysis.single import SingleFit
from .analysis.suggesting import suggestions
from .analysis.suggesting.suggestions import Suggestion
from .answers.answer import answer_of, as_json
from .answers.filling import filled
from .answers.types import Answer, PointAnswer, RowAnswer
from .messages import InputError, listing
from .models.catalogue import CALCULATORS
from .reading import Entry, Limits
from .reporting.single.named import NamedFit
from .reporting.tables import TABLE_NAMES, table_of
from .reporting.topics.catalogue import predictions_of
from .saving.opening import as_arguments, with_saved_fields
from .saving.sheets import analysis_in

if TYPE_CHECKING:
    from matplotlib.axes import Axes

__all__ = [
    "FitResult",
    "GroupedResult",
    "InputError",
    "RankingResult",
    "Result",
    "Suggestion",
    "calculators",
    "fit",
    "open",
    "suggest",
]

Analysed = TypeVar("Analysed", bound=SingleFit | GroupedFit | Ranking, covariant=True)

calculators: tuple[str, ...] = tuple(CALCULATORS)
"""The names that `fit` takes."""

_LIMITS = Limits(rows=100_000_000)
_SUFFIXES = ("xlsx", "csv", "py", "r", "svg", "png", "pdf", "gif")
_FOR_THE_WEB = {
    "download": "Use the result’s save().",
    "show": "It opens sections of the page.",
    "file": "Give the path as the second argument.",
}


class Result(Generic[Analysed]):
    """Each key of the API's answer is an attribute. An undefined figure is NaN."""

    def __init__(self, analysed: Analysed) -> None:
        self._analysed = analysed

    def to_dict(self) -> dict[str, Any]:
        """Return the API's JSON answer as a dict, with None for null."""
        return msgspec.json.decode(as_json(self._answer), type=dict[str, Any])

    @np.errstate(all="ignore")
    def table(self, name: str = "parameters") -> dict[str, Any]:
        """Return a table as a dict of columns, which pandas and polars both take as a DataFrame.

        `name` is "parameters", "statistics", "rows" or "claims". A table holds every group or
        model of the result, and has the errors that the page and the summary use.
        """
        if name not in TABLE_NAMES:
            raise InputError("name", f"The tables are {listing(TABLE_NAMES)}.")
        return {
            column.name: column.to_numpy() if column.dtype.is_numeric() else column.to_list()
            for column in table_of(self._analysed, name)
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the data and the fit on matplotlib axes, or on a new figure. Returns the axes."""
        from .plotting.axes import draw_on_axes

        return draw_on_axes(self._analysed, ax)

    def save(self, path: str | os.PathLike[str], figure: str = "") -> None:
        """Write the file that the path's suffix names: xlsx, csv, py, r, svg, png, pdf or gif.

        The workbook holds the whole analysis, which `leastwise.open` repeats. `figure` names a
        plot other than the main one.
        """
        from .files import file_of

        path = Path(path).expanduser()
        if (kind := path.suffix[1:].lower()) not in _SUFFIXES:
            raise InputError("path", f"The name must end in one of {listing(_SUFFIXES, 20)}.")
        path.write_bytes(file_of(self._analysed, kind, figure))

    @cached_property
    def _answer(self) -> Answer:
        return answer_of(self._analysed)

    def __getattr__(self, name: str) -> Any:
        found = msgspec.UNSET if name[0] == "_" else getattr(self._answer, name, msgspec.UNSET)
        if found is msgspec.UNSET:
            raise AttributeError(f"This result has no {name!r}.")
        if isinstance(found, msgspec.Raw):
            return msgspec.json.decode(found, type=list[RowAnswer])
        return found

    def __dir__(self) -> list[str]:
        keys = [key for key in self._answer.__struct_fields__ if hasattr(self, key)]
        return [*super().__dir__(), *keys]

    def __repr__(self) -> str:
        from .reporting.plain import as_text

        return as_text(self._analysed)

    def _repr_html_(self) -> str:
        from .plotting.plots import plot_named
        from .reporting.plain import as_html

        return as_html(self._analysed) + plot_named(self._analysed).drawing().as_html()

    def __reduce__(self) -> tuple[Any, ...]:
        """Return the data that were read, from which unpickling makes the same fit."""
        return _refitted, (self._analysed.data,)


class FitResult(Result[SingleFit]):
    """One model fitted to one set of data."""

    def predict(self, x: Entry | float) -> list[PointAnswer]:
        """Return y at each x, or each row of several predictors, as the API's `predictions`."""
        return _predictions(self._analysed, x)

    def invert(self, y: Entry | float, replicates: Entry | int = 1) -> list[PointAnswer]:
        """Return x from each y, as the API's `inverse_predictions`.

        Each y is taken to be the mean of `replicates` observations.
        """
        return _inversions(self._analysed, y, replicates)


class GroupedResult(Result[GroupedFit]):
    """One model fitted to each group, with the tests of whether they differ."""

    def predict(self, x: Entry | float) -> dict[str, list[PointAnswer]]:
        """Return what `FitResult.predict` does, for each group by its name."""
        return {group.name: _predictions(group.result, x) for group in self._analysed.fitted}

    def invert(self, y: Entry | float, replicates: Entry | int = 1) -> dict[str, list[PointAnswer]]:
        """Return what `FitResult.invert` does, for each group by its name."""
        fitted = self._analysed.fitted
        return {group.name: _inversions(group.result, y, replicates) for group in fitted}


class RankingResult(Result[Ranking]):
    """Several models on the same data, best first in `ranking`."""


@overload
def fit(calculator: Literal["compare"], table: Any = None, **fields: Any) -> RankingResult: ...
@overload
def fit(calculator: str, table: Any = None, **fields: Any) -> FitResult | GroupedResult: ...
def fit(calculator: str, table: Any = None, **fields: Any) -> Result[Any]:
    """Fit a model, as `POST /api/<calculator>` does.

    `calculator` is one of `leastwise.calculators`. `table` is a path, a dict of columns, a list
    of records, a pandas or polars DataFrame, or text of several lines. The keywords are the
    API's fields, such as `x`, `y`, `y_column`, `weights` or `fix_alpha`.

    Raises `InputError`, whose `field` names the argument at fault.
    """
    if calculator not in CALCULATORS:
        message = f"There is no calculator “{calculator}”.{_hint(calculator, calculators)}"
        raise InputError("calculator", f"{message} See leastwise.calculators.")
    for name in fields:
        if name in _FOR_THE_WEB:
            raise InputError(name, f"{name} is for the web. {_FOR_THE_WEB[name]}")
        if not is_field(name):
            known = list(fields_of(calculator))
            raise InputError(name, f"No calculator has a field named {name}.{_hint(name, known)}")
    table, file = _table_or_file(table)
    fields, file, notes = with_saved_fields(calculator, fields | {"table": table}, file, _LIMITS)
    request = decode(CALCULATORS[calculator], fields, _LIMITS, file)
    request = msgspec.structs.replace(request, notes=notes)
    if request.lists and request.has_table and request.source == "auto":
        message = "Give a table or lists, not both. Choose columns with x_column and y_column."
        raise InputError(next(iter(request.lists)), message)
    return _result(analyse(request, _LIMITS))


def suggest(table: Any, **fields: Any) -> list[Suggestion]:
    """Return the calculators that suit a table, the likeliest first, as `POST /api/suggest` does.

    `table` is as for `fit`. The keywords say how to read it, as `sheet` and `y_column` do. To
    follow a suggestion `s`, call `fit(s.calculator, table, **s.fields)` with the same keywords.
    """
    table, file = _table_or_file(table)
    return suggestions.suggest(suggestions.Source(fields | {"table": table}, _LIMITS, file))


def _table_or_file(table: Any) -> tuple[Any, bytes | None]:
    """Return the table and no file, or else no table and the content of the file that it names."""
    is_path = isinstance(table, os.PathLike) or (isinstance(table, str) and "\n" not in table)
    return (None, _content(Path(table))) if is_path else (table, None)


def open(path: str | os.PathLike[str], table: Any = None, **fields: Any) -> Result[Any]:
    """Repeat the analysis that a workbook holds, from the page or from a result's `save`.

    With `table`, which is anything that `fit` takes, the analysis runs on those data: columns are
    found by their headings, and choices that belong to the saved rows, such as `exclude`, are left
    out. Keywords replace the saved fields of the same names.
    """
    saved = analysis_in(_content(Path(path)), _LIMITS)
    if saved is None:
        message = f"{path} holds no saved analysis. To fit its rows, use fit(calculator, path)."
        raise InputError("path", message)
    has_other_data = table is not None or "y" in fields
    own = as_arguments(saved.for_other_data() if has_other_data else saved.fields)
    saved_table = own.pop("table", None)
    # With no line end, the text would be taken for a path.
    table = f"{saved_table}\n" if table is None and saved_table else table
    return fit(saved.calculator, table, **(own | fields))


def _hint(name: str, known: Sequence[str]) -> str:
    close = get_close_matches(str(name), known, n=1)
    return f" Did you mean {listing(close)}?" if close else ""


def _content(path: Path) -> bytes:
    try:
        return path.expanduser().read_bytes()
    except OSError as error:
        raise InputError("table", f"{path} cannot be read: {error.strerror}.") from error


def _refitted(data: FitInput) -> Result[Any]:
    return _result(fit_data(data))


def _result(analysed: SingleFit | GroupedFit | Ranking) -> Result[Any]:
    match analysed:
        case SingleFit():
            return FitResult(analysed)
        case GroupedFit():
            return GroupedResult(analysed)
        case Ranking():
            return RankingResult(analysed)


@np.errstate(all="ignore")
def _predictions(single: SingleFit, x: object) -> list[PointAnswer]:
    asked = single.asked(data_value("predict_x", x), None, None)
    return _points(asked, "predictions")


@np.errstate(all="ignore")
def _inversions(single: SingleFit, y: object, replicates: object) -> list[PointAnswer]:
    asked = single.asked(None, data_value("predict_y", y), data_value("replicates", replicates))
    return _points(asked, "inverse_predictions")


def _points(asked: SingleFit, key: str) -> list[PointAnswer]:
    return [filled(PointAnswer, point) for point in predictions_of(NamedFit(asked)).keys()[key]]
