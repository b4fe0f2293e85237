"""A result with what the page prints of it."""

from dataclasses import dataclass
from functools import cached_property

from ..analysis.ranking import Ranking
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..models.catalogue import CALCULATORS
from ..models.declaration import Model
from .equations import PrintedEquation, printed_equation


@dataclass(frozen=True)
class Report(SingleFit):
    comparison: Ranking | None = None

    @classmethod
    def of(cls, result: Result) -> "Report":
        if isinstance(result, Ranking):
            model = CALCULATORS[result.entries[0].calculator]
            assert isinstance(model, Model)
            report = cls(model, result.data, result.entries[0].fit, comparison=result)
            vars(report).update(notes=result.notes, calibration=None)
            return report
        single = result if isinstance(result, SingleFit) else result.fitted[0].result
        report = cls(single.model, single.data, single.fit)
        vars(report).update(vars(single))
        return report

    @property
    def is_sideways(self) -> bool:
        return self.model.is_sideways

    @cached_property
    def equation(self) -> PrintedEquation:
        return printed_equation(self.fit)

    @property
    def level(self) -> str:
        return f"{self.data.request.confidence:g}%"

    def symbol(self, name: str) -> str:
        return self.model.symbol(name)
