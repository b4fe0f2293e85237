"""One fit to one set of data, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..fitting.fit import ExactFit, Fit
from ..inference.calibration import Calibration, calibration_of
from ..inference.checks import warnings_for
from ..inference.diagnostics import Diagnostics
from ..inference.inversion import Inversion, invert
from ..inference.prediction import Predictions, predict
from ..inference.remarks import remarks
from ..inference.summary import Anova, Spread, anova, spreads
from ..messages import InputError, Note, counted
from ..models.declaration import Model
from ..reading import Column, Dataset, Entry, read_points, read_values
from .data import Data


@dataclass(frozen=True)
class SingleFit:
    model: Model
    data: Data
    fit: Fit
    predictions: Predictions | None = None
    inversions: Sequence[Inversion] = ()

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def columns(self) -> list[Column]:
        """In the user's order, with y last."""
        return [*self.dataset.predictors, self.dataset.response]

    @property
    def model_columns(self) -> list[Column]:
        """The fit's predictors, then its response."""
        return self.columns[::-1] if self.model.is_sideways else self.columns

    @cached_property
    def calibration(self) -> Calibration | None:
        return calibration_of(self.fit) if self.model.calibrates else None

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics.of(self.fit)

    @cached_property
    def spreads(self) -> dict[str, Spread]:
        by_field = spreads(self.fit)
        return {column.field: by_field[column.field] for column in self.columns}

    @cached_property
    def anova(self) -> Anova | None:
        return anova(self.fit)

    @property
    def passes_through_origin(self) -> bool:
        """A linear model's first parameter is its intercept; a formula's may be anything."""
        first = self.fit.parameters[0]
        return isinstance(self.fit, ExactFit) and first.fixed and first.value == 0

    @cached_property
    def notes(self) -> list[Note]:
        """Warnings first."""
        notes = [*self.data.notes, *self.dataset.notes, *self.fit.notes]
        notes += [*warnings_for(self.fit, self.diagnostics), *remarks(self.fit, self.inversions)]
        return sorted(notes, key=lambda note: note.level != "warning")

    def asked(
        self, predict_x: Entry | None, predict_y: Entry | None, replicates: Entry | None
    ) -> "SingleFit":
        """With y at each of `predict_x`, and x from each of `predict_y`."""
        *predictors, response = self.model_columns
        choices, result = self.data.choices, self
        questions = [("predict_x", predict_x), ("predict_y", predict_y)]
        (forward, places), (backward, heights) = questions[:: -1 if self.model.is_sideways else 1]
        if places is not None:
            if len(predictors) > 1:
                points = read_points(places, forward, predictors, choices)
            else:
                points = (read_values(places, forward, predictors[0], choices),)
            result = replace(result, predictions=predict(self.fit, points))
        if heights is not None:
            if len(predictors) > 1:
                raise InputError(backward, "Finding x from y needs a model with one predictor.")
            readings = read_values(heights, backward, response, choices)
            counts = self._replicates(replicates, len(readings))
            result = replace(result, inversions=invert(self.fit, readings, counts))
        return result

    def _replicates(self, entry: Entry | None, readings: int) -> Floats:
        plain = replace(self.model_columns[-1], date_origin=None)
        counts = read_values(
            "1" if entry is None else entry, "replicates", plain, self.data.choices
        )
        if not ((counts >= 1) & (counts == counts.round())).all():
            raise InputError("replicates", "The number of readings must be a whole number from 1.")
        if len(counts) not in (1, readings):
            raise InputError(
                "replicates",
                f"There are {len(counts)} counts for {counted(readings, 'value')}. "
                "Give one count, or one for each.",
            )
        return np.broadcast_to(counts, readings)


def put_to_use(model: Model, data: Data, fit: Fit) -> SingleFit:
    """Answer what the request asks of a fit. Each group's fit comes this way too."""
    request = data.request
    result = SingleFit(model, data, fit)
    return result.asked(request.predict_x, request.predict_y, request.replicates)
