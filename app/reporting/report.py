"""Everything known about one calculation, from which the page, JSON and files are made."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..fitting.fit import (
    ExactFit,
    Fit,
)
from ..fitting.options import Options
from ..inference.calibration import Calibration
from ..inference.checks import warnings_for
from ..inference.diagnostics import Diagnostics
from ..inference.inversion import Inversion
from ..inference.prediction import Predictions
from ..inference.summary import Anova, Spread, anova, spreads
from ..messages import Note
from ..models.methods.comparison import Comparison
from ..reading.dataset import Column, Dataset
from .equations import PrintedEquation, printed_equation
from .names import parameter_symbol
from .remarks import remarks


@dataclass(frozen=True)
class Report:
    calculator: str
    dataset: Dataset
    options: Options
    fit: Fit
    predictions: Predictions | None = None
    inversions: Sequence[Inversion] = ()
    calibration: Calibration | None = None
    comparison: Comparison | None = None
    """With `fit` as its best model."""
    input_notes: Sequence[Note] = ()

    @property
    def is_sideways(self) -> bool:
        """Whether x is the response."""
        return self.fit.sample.response_field == "x"

    @property
    def columns(self) -> list[Column]:
        """In the user's order, with y last."""
        return [*self.dataset.predictors, self.dataset.response]

    @property
    def model_columns(self) -> list[Column]:
        """The fit's predictors, then its response."""
        return self.columns[::-1] if self.is_sideways else self.columns

    @cached_property
    def equation(self) -> PrintedEquation:
        return printed_equation(self.fit)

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
    def level(self) -> str:
        return f"{100 * self.options.confidence:g}%"

    @property
    def chi_squared(self) -> float:
        return self.fit.chi_squared

    @property
    def passes_through_origin(self) -> bool:
        """A linear model's first parameter is its intercept; a formula's may be anything."""
        first = self.fit.parameters[0]
        return isinstance(self.fit, ExactFit) and first.fixed and first.value == 0

    @cached_property
    def notes(self) -> list[Note]:
        """Warnings first."""
        notes = [*self.input_notes, *self.dataset.notes]
        if self.comparison is None:
            notes += [*self.fit.notes, *warnings_for(self.fit, self.diagnostics)]
            notes += remarks(self.fit, self.inversions)
        return sorted(notes, key=lambda note: note.level != "warning")

    def symbol(self, name: str) -> str:
        return name if self.options.formula else parameter_symbol(name)
