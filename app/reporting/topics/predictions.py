"""What was asked of a fit: y at chosen x, and x from y. Groups add a column to each table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from math import inf, isnan
from typing import Any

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
from ..single.named import NamedFit
from ..values import column_text, in_column_units
from .topic import Keys, Topic

Point = dict[str, Any]
"""One answer under its JSON keys, where x is the model's predictor and y its response."""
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


def predictions(result: SingleFit) -> list[Point]:
    """Return y at each point that was asked for, with its intervals."""
    if (found := result.predictions) is None:
        return []
    columns: dict[str, Any] = vars(found.band) | {
        "y": found.band.values,
        "extrapolated": found.extrapolated,
    }
    if result.fit.agreement:
        for key, name in (("y", "bias"), ("mean_low", "bias_low"), ("mean_high", "bias_high")):
            columns[name] = columns[key] - found.points[0]
    given = [
        [column.levels[int(code)] for code in values] if column.levels else values.tolist()
        for values, column in zip(found.points, result.data.design.columns, strict=True)
    ]
    places = [[*point] for point in zip(*given, strict=True)] if given[1:] else given[0]
    rows = zip(places, *(values.tolist() for values in columns.values()), strict=True)
    return [dict(zip(["x", *columns], row, strict=True)) for row in rows]


def inversions(result: SingleFit) -> list[Point]:
    """Return x from each y that was asked for, with its intervals."""
    return [vars(each) | {"x": each.root, "y": each.reading} for each in result.inversions]


def point_keys(result: SingleFit) -> Keys:
    """Return both kinds of answer under the user's x and y, whichever is the model's response."""
    at_x, from_y = predictions(result), inversions(result)
    if result.model.x_is_response:
        from_y, at_x = (
            [point | {"x": point["y"], "y": point["x"]} for point in points]
            for points in (at_x, from_y)
        )
    column, *others = result.dataset.predictors
    if column.date_origin and not others:
        for point in (*at_x, *from_y):
            point["date"] = _date(point["x"], column)
        for point in from_y:
            point |= {f"{end}_date": _date(point[end], column) for end in ("low", "high")}
    return {"predictions": at_x, "inverse_predictions": from_y}


def _date(time: float, column: Column) -> str | None:
    is_near = abs(time) * column.time_step.total_seconds() < _MOST_DAYS * 86_400
    return column_text(time, column, digits=6) if is_near else None


def prediction_sections(named: NamedFit, groups: ByGroup | None = None) -> Iterator[ResultSection]:
    """Yield the tables of answers, for one fit or for each of the `groups`."""
    result, x, y = named.result, named.predictor, named.response
    groups = groups or {"": result}
    if (design := result.data.design).is_transformed:
        x, y = original_name(design.columns[0]), original_name(design.response.column)

    def section(key: str, count: int, make: Callable[[], Iterator[Element]]) -> ResultSection:
        is_short = count * len(groups) <= _MOST_ROWS_ABOVE_PLOT
        place = Place.ABOVE_PLOT if is_short else Place.BELOW_PLOT
        return ResultSection(key, make, place, sheet="Predictions")

    if result.predictions:
        title = f"Predicted {'median ' if result.predicts_median else ''}{y}"
        title = "Bias at chosen levels" if named.fit.agreement else title
        make = partial(table_by_group, title, partial(_prediction_columns, named), groups)
        yield section("predictions", len(result.predictions.extrapolated), make)
    if result.inversions:
        hint = (
            "The first interval is for a sample that gave this value, and includes its scatter. "
            "The second is for the place where the fit itself has this value."
        )
        columns = partial(_inversion_columns, named)
        hint = "" if named.fit.counts else hint
        make = partial(table_by_group, f"{x} from {y}", columns, groups, hint)
        yield section("inversions", len(result.inversions), make)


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


def _error(point: Point) -> float:
    if "standard_error" in point:
        return float(point["standard_error"])
    return float(point["mean_high"] - point["mean_low"]) / 4


def _prediction_columns(named: NamedFit, result: SingleFit) -> Columns:
    design, points = result.data.design, predictions(result)
    figures = partial(figures_of, points, design.response.column)
    places = [point["x"] if design.columns[1:] else [point["x"]] for point in points]
    columns: Columns = [
        (
            named.original_heading(column),
            [value if column.levels else in_column_units(value, column) for value in values],
        )
        for column, *values in zip(design.columns, *places, strict=True)
    ]
    columns.append((named.original_heading(design.response.column), figures("y")))
    if result.fit.agreement:
        keys = {"Bias": "bias", f"{named.level} interval from": "bias_low", TO: "bias_high"}
        columns += [(heading, figures(key)) for heading, key in keys.items()]
    else:
        middle = "median" if result.predicts_median else "mean"
        of_what = "" if result.fit.counts else f" for the {middle},"
        columns += [
            (f"{named.level} interval{of_what} from", figures("mean_low")),
            (TO, figures("mean_high")),
            ("For a new observation, from", figures("low")),
            (TO, figures("high")),
        ]
    remarks = [
        "The model has no value here" if isnan(point["y"]) else _OUTSIDE * point["extrapolated"]
        for point in points
    ]
    return [*columns, (Prose("Remark"), remarks)]


def _inversion_columns(named: NamedFit, result: SingleFit) -> Columns:
    design, points = result.data.design, inversions(result)
    predictor, response = design.columns[0], design.response.column
    unit, step = natural_step(predictor) if predictor.date_origin else ("", 1)
    figures = partial(figures_of, points, predictor)
    errors = [point["standard_error"] / step for point in points]
    counts = [point["replicates"] for point in points]
    intervals: Columns = [
        (f"{named.level} interval for an unknown, from", figures("low")),
        (TO, figures("high")),
        (f"For the {'line' if named.is_line else 'curve'} itself, from", figures("mean_low")),
        (TO, figures("mean_high")),
    ]
    if named.fit.counts:  # A probability is not measured, so the two intervals are the same.
        intervals = [(f"{named.level} interval from", figures("low")), intervals[1]]
    return [
        (named.original_heading(response), [in_column_units(p["y"], response) for p in points]),
        ("Replicates", [whole(count) if max(counts) > 1 else "" for count in counts]),
        (named.original_heading(predictor), [x or "no solution" for x in figures("x")]),
        (
            f"Standard error{unit and ', '}{unit}",
            [if_defined(to_uncertainty(e, e)) for e in errors],
        ),
        *intervals,
        (Prose("Remark"), [_remark(point, predictor) for point in points]),
    ]


def _remark(point: Point, predictor: Column) -> str:
    if isnan(point["x"]):
        return "The fit never gives this value"
    remarks = [_OUTSIDE] if point["extrapolated"] else []
    if point["high"] - point["low"] == inf:
        remarks.append("The data do not bound it")
    if others := [in_column_units(x, predictor, _error(point)) for x in point["other_roots"]]:
        remarks.append(f"Also at {', '.join(map(words_of, others))}")
    return ". ".join(remarks)


PREDICTIONS = Topic(sections=prediction_sections, keys=lambda named: point_keys(named.result))
