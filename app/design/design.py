"""How named columns became what was fitted, kept so that it can be replayed for predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..arrays import Points
from ..reading import Column
from .terms import Term
from .transforms import Transform


@dataclass(frozen=True)
class Design:
    """The transforms and terms that lead from the user's columns to the fit's."""

    predictors: tuple[Transform, ...]
    """The transform of each predictor: first the chosen ones, and then any that only terms use."""
    response: Transform
    terms: tuple[Term, ...] = ()
    """The terms of a model with several predictors, apart from its constant."""

    @property
    def columns(self) -> tuple[Column, ...]:
        """The predictors as they were read, which is how points are given."""
        return tuple(transform.column for transform in self.predictors)

    @property
    def is_transformed(self) -> bool:
        return not all(transform.is_identity for transform in (*self.predictors, self.response))

    @property
    def labels(self) -> dict[str, str]:
        """What the user calls each term's parameters, such as "wt" or "Species = virginica"."""
        return {each.name: each.label for term in self.terms for each in term.coefficients}

    def forward(self, points: Points) -> Points:
        """Return points on the fit's scales, with NaN outside a transform's domain."""
        return [each.forward(values) for each, values in zip(self.predictors, points, strict=True)]

    def on(self, predictors: Sequence[Column], response: Column) -> "Design":
        """Return the same design for other rows of the same columns, such as one group's."""
        pairs = zip(self.predictors, predictors, strict=True)
        transforms = tuple(replace(transform, column=column) for transform, column in pairs)
        return Design(transforms, replace(self.response, column=response), self.terms)
