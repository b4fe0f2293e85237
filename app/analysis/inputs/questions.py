"""Read what is asked of a fit: where to predict, and the values of y to find x from."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...arrays import Floats, Integers, Points
from ...messages import InputError, counted
from ...reading import (
    Choices,
    Column,
    Entry,
    Unknowns,
    read_points,
    read_readings,
    read_unknowns,
    read_values,
)
from .fit_input import FitInput

_MOST_REPLICATES = 1e9
"""This only keeps a count within what an integer holds."""


@dataclass(frozen=True, eq=False)
class Questions:
    """What is asked of a fit, in the units that were typed."""

    points: Points | None = None
    readings: Floats | None = None
    replicates: Integers = field(default_factory=lambda: np.ones(1, np.int64))
    """The number of measurements averaged in each reading."""
    unknowns: Unknowns | None = None

    @property
    def counts(self) -> dict[str, int]:
        """The number of answers that each field asks for."""
        return {
            "predict_x": len(self.points[0]) if self.points else 0,
            "predict_y": 0 if self.readings is None else len(self.readings),
            "unknowns": len(self.unknowns.names) if self.unknowns else 0,
        }


def read_request(data: FitInput) -> Questions:
    """Return the points to predict at, and the values of y to find x from."""
    request = data.request
    questions = read_questions(data, request.predict_x, request.predict_y, request.replicates)
    if request.unknowns is None:
        return questions
    _require_one_predictor(data, "unknowns")
    plate = read_unknowns(request.unknowns, data.design.response.column, data.choices)
    return replace(questions, unknowns=plate)


def with_prepared_unknowns(questions: Questions, data: FitInput) -> Questions:
    """Return the questions with a group's unknown rows, all corrected as its standards are."""
    unknowns = data.preparation.unknowns_for(data.group, questions.unknowns)
    if unknowns is questions.unknowns:
        return questions
    _require_one_predictor(data, "unknown_rows")
    return replace(questions, unknowns=unknowns)


def read_questions(
    data: FitInput, predict_x: Entry | None, predict_y: Entry | None, replicates: Entry | None
) -> Questions:
    """Return the questions that these entries ask, or refuse an entry that the fit cannot take."""
    entries = [("predict_x", predict_x), ("predict_y", predict_y)]
    (forward, places), (backward, heights) = data.calculator.in_model_order(entries)
    points = None if places is None else _points(places, forward, data)
    response, choices = data.design.response.column, data.choices
    stated = _replicates(replicates, response, choices)
    if heights is None:
        return Questions(points, None, stated)
    _require_one_predictor(data, backward)
    means, pasted = read_readings(heights, backward, response, choices)
    return Questions(points, means, _counts(stated, pasted))


def _require_one_predictor(data: FitInput, field: str) -> None:
    first, *others = data.design.columns
    if others or first.levels:
        raise InputError(field, "Finding x from y needs a model with one numeric predictor.")


def _points(entry: Entry, field: str, data: FitInput) -> Points:
    design, columns = data.design, data.design.columns
    if len(columns) > 1 or columns[0].levels:
        points = read_points(entry, field, columns, data.choices)
    else:
        points = (read_values(entry, field, columns[0], data.choices),)
    for transform, values in zip(design.predictors, points, strict=True):
        if (outside := values[np.isnan(transform.forward(values))]).size:
            raise InputError(field, f"{transform.label} is undefined at {outside[0]:.15g}.")
    return points


def _counts(stated: Integers, pasted: Integers) -> Integers:
    """Return how many measurements each y averages, from `replicates` and the columns pasted."""
    if len(stated) not in (1, len(pasted)):
        raise InputError(
            "replicates",
            f"There are {len(stated)} counts for {counted(len(pasted), 'value')}. "
            "Give one count, or one for each.",
        )
    if (pasted == 1).all():
        return np.broadcast_to(stated, len(pasted))
    # A row with a gap in it still has only the readings that are there.
    if not ((stated == 1) | (stated == pasted) | (stated == pasted.max())).all():
        raise InputError(
            "replicates",
            f"Each row of readings is one unknown, with up to {pasted.max()} replicates. "
            "Leave this empty, or give one column of means.",
        )
    return pasted


def _replicates(entry: Entry | None, like: Column, choices: Choices) -> Integers:
    if entry is None:
        return np.ones(1, np.int64)
    plain = replace(like, date_origin=None, is_percent=False, unit="")
    counts = read_values(entry, "replicates", plain, choices)
    if not ((counts >= 1) & (counts <= _MOST_REPLICATES) & (counts == counts.round())).all():
        raise InputError("replicates", "The number of readings must be a whole number from 1.")
    return counts.astype(np.int64)
