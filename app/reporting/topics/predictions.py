"""What was asked of a fit: y at chosen x, and x from y. Groups add a column to each table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from math import inf, isnan
from typing import Any, ClassVar

from ...analysis.single import SingleFit
from ...reading import Column
from ...rounding import to_uncertainty, whole
from ..content import (
    TO,
    Cell,
    Element,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
    words_of,
)
from ..dates import natural_step
from ..estimates import Columns, if_defined
from ..names import original_name
from ..values import column_text, in_column_units
from .topic import Keys, Shape, Topic

Point = dict[str, Any]
"""One answer under its JSON keys, where x is the model's predictor and y its response."""
Cells = Callable[[str], list[Cell]]
"""Gives the figure that each answer has under one key."""
ByGroup = Mapping[str, SingleFit]

_OUTSIDE = "Extrapolated"
_MOST_ROWS_ABOVE_PLOT = 4
"""More would push the plot off the first screen."""
_MOST_UNSORTED = 12
"""More rows than this are not taken in at a glance, and so can be sorted."""
_MOST_ROWS = 10_000
"""Many groups times many questions would make a page too large to send."""
_MOST_DAYS = 1e6
"""The end of an interval that is further than this from the data is given no date."""


@dataclass(frozen=True)
class Predictions(Topic):
    """The answers for a measured response, with intervals for the curve and for a new value."""

    shape: Shape

    about_intervals_of_x: ClassVar[str] = (
        "The first interval is for a sample that gave this value, and includes its scatter. "
        "The second is for the place where the fit itself has this value."
    )

    def keys(self) -> Keys:
        """Return both kinds of answer under the user's x and y, whichever is the response."""
        result = self.named.result
        at_x, from_y = self.at_x(result), _from_y(result)
        if result.model.x_is_response:
            at_x, from_y = [*map(_swapped, from_y)], [*map(_swapped, at_x)]
        column, *others = result.dataset.predictors
        if column.date_origin and not others:
            for point in (*at_x, *from_y):
                point["date"] = _date(point["x"], column)
            for point in from_y:
                point |= {f"{end}_date": _date(point[end], column) for end in ("low", "high")}
        return {"predictions": at_x, "inverse_predictions": from_y}

    def sections(self) -> Iterator[ResultSection]:
        return self.of_groups({"": self.named.result})

    def of_groups(self, groups: ByGroup) -> Iterator[ResultSection]:
        """Yield the tables of each group's answers."""
        result, x, y = self.named.result, self.named.predictor, self.named.response
        if (design := result.data.design).is_transformed:
            x, y = original_name(design.columns[0]), original_name(design.response.column)

        def section(key: str, count: int, make: Callable[[], Iterator[Element]]) -> ResultSection:
            is_short = count * len(groups) <= _MOST_ROWS_ABOVE_PLOT
            place = Place.ABOVE_PLOT if is_short else Place.BELOW_PLOT
            return ResultSection(key, make, place, sheet="Predictions")

        if result.predictions:
            make = partial(table_by_group, self.title(y), self._columns_at_x, groups)
            yield section("predictions", len(result.predictions.extrapolated), make)
        if result.inversions:
            hint = self.about_intervals_of_x
            make = partial(table_by_group, f"{x} from {y}", self._columns_from_y, groups, hint)
            yield section("inversions", len(result.inversions), make)

    def at_x(self, result: SingleFit) -> list[Point]:
        """Return y at each point that was asked for, with its intervals."""
        if (found := result.predictions) is None:
            return []
        columns = vars(found.band) | {"y": found.band.values, "extrapolated": found.extrapolated}
        given = [
            [column.levels[int(code)] for code in values] if column.levels else values.tolist()
            for values, column in zip(found.points, result.data.design.columns, strict=True)
        ]
        places = [[*point] for point in zip(*given, strict=True)] if given[1:] else given[0]
        rows = zip(places, *(values.tolist() for values in columns.values()), strict=True)
        return [dict(zip(["x", *columns], row, strict=True)) for row in rows]

    def title(self, y: str) -> str:
        """Return the title of the table of predictions."""
        return f"Predicted median {y}" if self.named.result.predicts_median else f"Predicted {y}"

    def intervals_of_y(self, cells: Cells) -> Columns:
        """Return the columns that follow a predicted y."""
        middle = "median" if self.named.result.predicts_median else "mean"
        of_observation = [("For a new observation, from", cells("low")), (TO, cells("high"))]
        return [*self.interval(cells, f" for the {middle},", "mean_"), *of_observation]

    def intervals_of_x(self, cells: Cells) -> Columns:
        """Return the columns that follow an x that was found from y."""
        heading = f"For the {self.shape.noun} itself, from"
        of_curve = [(heading, cells("mean_low")), (TO, cells("mean_high"))]
        return [*self.interval(cells, " for an unknown,", ""), *of_curve]

    def interval(self, cells: Cells, of_what: str, prefix: str) -> Columns:
        """Return the two columns of the interval whose keys have this prefix."""
        heading = f"{self.named.level} interval{of_what} from"
        return [(heading, cells(f"{prefix}low")), (TO, cells(f"{prefix}high"))]

    def _columns_at_x(self, result: SingleFit) -> Columns:
        design, points, heading = result.data.design, self.at_x(result), self.named.original_heading
        cells = partial(figures_of, points, design.response.column)
        places = [point["x"] if design.columns[1:] else [point["x"]] for point in points]
        columns: Columns = [
            (heading(column), values if column.levels else _in_units(values, column))
            for column, *values in zip(design.columns, *places, strict=True)
        ]
        return [
            *columns,
            (heading(design.response.column), cells("y")),
            *self.intervals_of_y(cells),
            (Prose("Remark"), [*map(_remark_on_y, points)]),
        ]

    def _columns_from_y(self, result: SingleFit) -> Columns:
        design, points, heading = result.data.design, _from_y(result), self.named.original_heading
        predictor, response = design.columns[0], design.response.column
        unit, step = natural_step(predictor) if predictor.date_origin else ("", 1)
        cells = partial(figures_of, points, predictor)
        errors = [point["standard_error"] / step for point in points]
        counts = [point["replicates"] for point in points]
        return [
            (heading(response), _in_units([point["y"] for point in points], response)),
            ("Replicates", [whole(count) if max(counts) > 1 else "" for count in counts]),
            (heading(predictor), [x or "no solution" for x in cells("x")]),
            (
                f"Standard error, {unit}" if unit else "Standard error",
                [if_defined(to_uncertainty(error, error)) for error in errors],
            ),
            *self.intervals_of_x(cells),
            (Prose("Remark"), [_remark_on_x(point, predictor) for point in points]),
        ]


def table_by_group(
    title: str, columns_of: Callable[[SingleFit], Columns], groups: ByGroup, hint: str = ""
) -> Iterator[Element]:
    """Yield one table with each group's rows in turn. A single fit's name is empty."""
    first, *others = groups.values()
    parts = [columns_of(first)]
    count = len(parts[0][0][1])
    names = [*groups][: max(1, _MOST_ROWS // count)]
    parts += map(columns_of, others[: len(names) - 1])
    columns: Columns = [("Group", [name for name in names for _ in range(count)])]
    for alike in zip(*parts, strict=True):
        columns.append((alike[0][0], [*chain.from_iterable(cells for _, cells in alike)]))
    is_long = count * len(groups) > _MOST_UNSORTED
    yield ResultTable.of_columns(title, columns, is_sortable=is_long)
    if len(names) < len(groups):
        yield Paragraph(f"The first {len(names):,} groups. Open any other for its own.", "hint")
    if hint:
        yield Paragraph(hint, "hint")


def figures_of(points: Sequence[Point], column: Column, key: str) -> list[Cell]:
    """Return one figure of each answer, rounded to that answer's error."""
    return [
        "" if isnan(point[key]) else in_column_units(point[key], column, _error(point))
        for point in points
    ]


def _from_y(result: SingleFit) -> list[Point]:
    return [dict(vars(each)) for each in result.inversions]


def _swapped(point: Point) -> Point:
    return point | {"x": point["y"], "y": point["x"]}


def _in_units(values: Sequence[float], column: Column) -> list[Cell]:
    return [in_column_units(value, column) for value in values]


def _date(time: float, column: Column) -> str | None:
    is_near = abs(time) * column.time_step.total_seconds() < _MOST_DAYS * 86_400
    return column_text(time, column, digits=6) if is_near else None


def _error(point: Point) -> float:
    if "standard_error" in point:
        return float(point["standard_error"])
    return float(point["mean_high"] - point["mean_low"]) / 4


def _remark_on_y(point: Point) -> str:
    if isnan(point["y"]):
        return "The model has no value here"
    return _OUTSIDE if point["extrapolated"] else ""


def _remark_on_x(point: Point, predictor: Column) -> str:
    if isnan(point["x"]):
        return "The fit never gives this value"
    remarks = [_OUTSIDE] if point["extrapolated"] else []
    if point["high"] - point["low"] == inf:
        remarks.append("The data do not bound it")
    if others := [in_column_units(x, predictor, _error(point)) for x in point["other_roots"]]:
        remarks.append(f"Also at {', '.join(map(words_of, others))}")
    return ". ".join(remarks)
