"""Several models on the same data: which leads, and by how much."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..analysis.ranking import Ranking
from ..analysis.single import SingleFit
from ..messages import counted, listing
from ..models.catalogue import CALCULATORS
from ..models.declaration import Model
from ..models.methods.comparison import Ranked
from .content import Action, Block, Description, Grid, Paragraph, Place, Section
from .estimates import Columns, error_of, value_of
from .names import model_title
from .notes import note_paragraphs
from .phrases import plus_minus
from .rounding import Rounded, near_one, shown, to_uncertainty
from .single.copies import copy_sections
from .single.named import NamedFit
from .single.rows import data_section

_CLOSE = 2
"""The gap in AICc below which two models have much the same support."""
_ABOUT = (
    "AICc weighs the fit against the number of parameters. Lower is better, and a gap under 2 "
    "means little. The weight is each model’s share of the evidence among these."
)


@dataclass(frozen=True)
class _Entry:
    ranked: Ranked
    named: NamedFit
    gap: float

    @property
    def title(self) -> str:
        return model_title(self.ranked)

    @property
    def opening(self) -> Action:
        fields = {"degree": self.ranked.degree, "method": self.ranked.method}
        given = {name: str(value) for name, value in fields.items() if value}
        return Action(self.title, "move", self.ranked.calculator, given, f"Open {self.title}")

    @property
    def parameters(self) -> list[str]:
        named = self.named
        return [f"{named.symbol(each.name)} = {plus_minus(each)}" for each in named.fit.parameters]


def describe_ranking(result: Ranking) -> Description:
    entries = _entries(result)
    best = entries[0].named
    sections = [
        Section("ranking", lambda: _ranking(result, entries), sheet="Ranking"),
        Section(
            "parameters",
            lambda: _parameters(entries),
            Place.FOLDED,
            "Each model’s equation and parameters",
            "Parameters",
        ),
        *copy_sections(best),
        data_section(result.data),
    ]
    weighted = "weighted " if best.fit.sample.weighting else ""
    return Description(
        heading=best.equation.in_names(best.variables),
        summary=_summary(entries),
        method=f"Each model was fitted by {weighted}least squares to {best.response} itself, and "
        "ranked by Akaike’s corrected criterion, AICc. ± is one standard error.",
        headline=(),
        notes=note_paragraphs(result.notes, result.data),
        sections=sections,
        sure_digits=10,
    )


def ranking_summary(result: Ranking) -> str:
    return _summary(_entries(result))


def _entries(result: Ranking) -> list[_Entry]:
    entries, least = [], result.entries[0].fit.statistics.aicc
    for ranked in result.entries:
        model, aicc = CALCULATORS[ranked.calculator], ranked.fit.statistics.aicc
        assert isinstance(model, Model)
        named = NamedFit(SingleFit(model, result.data, ranked.fit))
        entries.append(_Entry(ranked, named, 0 if aicc == least else aicc - least))
    return entries


def _summary(entries: Sequence[_Entry]) -> str:
    best, *others = entries
    found = f"{listing(best.parameters)} (n = {best.named.fit.sample.size:,})"
    if not others:
        return f"Only {best.title} could be ranked, with {found}."
    lead = f"Of {counted(len(entries), 'model')}, {best.title} ranks first, with {found}."
    if close := [entry.title for entry in others if entry.gap < _CLOSE]:
        return f"{lead} The data cannot tell it from {listing(close, 4)} (AICc within {_CLOSE})."
    share = "over 99%" if best.ranked.weight > 0.99 else f"{best.ranked.weight:.0%}"
    return f"{lead} It has {share} of the evidence among them; {others[0].title} comes next."


def _tenths(value: float) -> Rounded:
    return to_uncertainty(value, 1)


def _ranking(result: Ranking, entries: Sequence[_Entry]) -> Iterator[Block]:
    statistics = [entry.named.fit.statistics for entry in entries]
    columns: Columns = [
        ("Model", [entry.opening for entry in entries]),
        ("Parameters", [", ".join(entry.parameters) for entry in entries]),
        ("R²", [near_one(each.r_squared, 4) for each in statistics]),
        ("SSE", [shown(each.sum_of_squares, 4) for each in statistics]),
        ("AICc", [_tenths(each.aicc) for each in statistics]),
        ("Gap", [_tenths(entry.gap) for entry in entries]),
        ("Weight", [to_uncertainty(entry.ranked.weight, 0.01) for entry in entries]),
    ]
    yield Grid.of_columns("Ranking", columns, prose=["Parameters"], is_sortable=True)
    yield Paragraph(_ABOUT, "hint")
    if result.omitted:
        rows = [(model_title(each), each.reason) for each in result.omitted]
        yield Grid("Left out", ["Model", "Reason"], rows, prose=["Reason"])


def _parameters(entries: Sequence[_Entry]) -> Iterator[Block]:
    equations = [(e.title, e.named.equation.in_names(e.named.variables)) for e in entries]
    yield Grid("Equations", ["Model", "Equation"], equations, prose=["Equation"])
    rows = [
        (entry.title, entry.named.symbol(each.name), value_of(each), error_of(each))
        for entry in entries
        for each in entry.named.fit.parameters
    ]
    yield Grid("Parameters by model", ["Model", "Parameter", "Value", "Its standard error"], rows)
