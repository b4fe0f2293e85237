"""What it takes to declare a calculator."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from ..fitting.fit import (
    Fit,
)
from ..fitting.options import Options
from ..fitting.sample import Sample
from ..models.methods.comparison import Comparison
from .forms import DataForm


class Predictors(Enum):
    ONE = auto()
    TWO = auto()
    ANY = auto()
    AS_IN_FORMULA = auto()

    @property
    def count(self) -> int | None:
        """None where the user decides."""
        return {Predictors.ONE: 1, Predictors.TWO: 2}.get(self)


class Effort(Enum):
    """Decides how large a request may be before it goes to a worker process."""

    SOLVED = auto()
    ITERATED = auto()
    SEARCHED = auto()


@dataclass(frozen=True)
class Calculator:
    name: str
    title: str
    model: str
    purpose: str
    form: type[DataForm]
    fit: Callable[[Sample, Options], Fit | Comparison]
    example: Mapping[str, str]
    predictors: Predictors = Predictors.ONE
    effort: Effort = Effort.ITERATED
    leading_fields: tuple[str, ...] = ()
    """Options that belong on the first screen."""
    about_methods: str = ""
    """Shown beside the table of methods."""
    is_sideways: bool = False
    """With x as the response."""
    calibrates: bool = False
    has_numbered_terms: bool = False
    """Any of beta1, beta2, beta1_2, … may be fixed, though the form does not list them all."""
    asymptote: str = ""
    """The parameter to draw as one."""
    axis_labels: Mapping[str, str] = field(default_factory=dict)
    """By field, for data with no headings."""
    presets: Mapping[str, str] = field(default_factory=dict)
    """Formulas, by name."""
