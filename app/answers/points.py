"""Predictions and x from y, keyed by the user's x and y, whichever is the model's response."""

from collections.abc import Iterator, Sequence
from typing import Any

from ..analysis.single import SingleFit
from ..arrays import Floats
from ..inference.inversion import Inversion
from ..inference.prediction import Predictions
from ..reading import Column
from ..reporting.numbers import cell
from .types import PointAnswer


def point_answers(result: SingleFit) -> dict[str, list[PointAnswer]]:
    x, y = ("y", "x") if result.model.is_sideways else ("x", "y")
    forward = (
        list(_predictions(result.predictions, result.data.design.columns, x, y))
        if result.predictions
        else []
    )
    backward = [_inversion(inversion, x, y) for inversion in result.inversions]
    at_x, from_y = (backward, forward) if result.model.is_sideways else (forward, backward)
    column, *others = result.dataset.predictors
    if result.fit.agreement:
        for entry in at_x:
            for key, name in (("y", "bias"), ("mean_low", "bias_low"), ("mean_high", "bias_high")):
                entry[name] = entry[key] - entry["x"]
    if column.date_origin and not others:
        for entry in at_x:
            entry["date"] = _date(entry["x"], column)
        for entry in from_y:
            for key, name in (("x", "date"), ("low", "low_date"), ("high", "high_date")):
                entry[name] = _date(entry[key], column)
    return {
        "predictions": [PointAnswer(**entry) for entry in at_x],
        "inverse_predictions": [PointAnswer(**entry) for entry in from_y],
    }


def _predictions(
    predictions: Predictions, predictors: Sequence[Column], x: str, y: str
) -> Iterator[dict[str, Any]]:
    columns = {name: values.tolist() for name, values in vars(predictions.band).items()}
    columns |= {y: columns.pop("values"), "extrapolated": predictions.extrapolated.tolist()}
    points = zip(*map(_as_given, predictions.points, predictors), strict=True)
    for index, point in enumerate(points):
        figures = {name: values[index] for name, values in columns.items()}
        yield {x: list(point) if len(point) > 1 else point[0], **figures}


def _as_given(values: Floats, column: Column) -> list[float] | list[str]:
    return [column.levels[int(code)] for code in values] if column.levels else values.tolist()


def _inversion(inversion: Inversion, x: str, y: str) -> dict[str, Any]:
    names = (
        "standard_error",
        "low",
        "high",
        "mean_low",
        "mean_high",
        "other_roots",
        "extrapolated",
    )
    figures = {name: getattr(inversion, name) for name in names}
    return {y: inversion.reading, x: inversion.root, **figures}


def _date(time: float, column: Column) -> str | None:
    return (
        cell(time, column, digits=6)
        if abs(time) * column.time_step.total_seconds() < 1e6 * 86_400
        else None
    )
