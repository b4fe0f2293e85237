"""Several models on the same data, best first."""

from dataclasses import dataclass

from ..messages import Note
from ..models.methods.comparison import Omitted, Ranked, compare_models
from .data import Data


@dataclass(frozen=True)
class Ranking:
    data: Data
    entries: tuple[Ranked, ...]
    omitted: tuple[Omitted, ...]

    @property
    def notes(self) -> list[Note]:
        return [*self.data.notes, *self.data.dataset.notes]


def rank(data: Data) -> Ranking:
    comparison = compare_models(data.sample(), data.options)
    return Ranking(data, comparison.ranking, comparison.omitted)
