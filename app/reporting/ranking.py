"""Several models on the same data: which leads, and by how much."""

from collections.abc import Callable, Iterator

from ..analysis.ranking import CLOSE, Ranked, Ranking
from ..messages import counted, listing
from ..rounding import near_one, shown, to_uncertainty
from .content import (
    Action,
    Cell,
    Description,
    Element,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
)
from .estimates import Columns, error_of, value_of
from .notes import note_paragraphs
from .phrases import plus_minus
from .rows import data_section
from .single.method_line import closed
from .single.named import NamedFit
from .topics.equation import EQUATION

_MOST_REASONS_UNFOLDED = 4
_RUNAWAY = 1e4
_ABOUT = (
    "AICc weighs the fit against the number of parameters. Lower is better, and a gap under 2 "
    "means little. The weight is each model’s share of the evidence among these."
)


def describe_ranking(result: Ranking) -> Description:
    best = _named(result, result.entries[0])
    sections = [ResultSection("ranking", lambda: _ranking(result), sheet="Ranking")]
    if omitted := result.omitted:
        rows = [(each.title, each.reason) for each in omitted]
        reasons = [ResultTable("Left out", ["Model", Prose("Reason")], rows)]
        place = Place.FOLDED if omitted[_MOST_REASONS_UNFOLDED:] else Place.BELOW_PLOT
        title = f"The {len(omitted)} models left out"
        sections.append(ResultSection("omitted", lambda: reasons, place, title, "Ranking"))
    title = "Each model’s equation and parameters"
    sections.append(
        ResultSection("parameters", lambda: _details(result), Place.FOLDED, title, "Parameters")
    )
    weighted = "weighted " if best.fit.sample.weighting else ""
    method = (
        f"Each model was fitted by {weighted}least squares to {best.response} itself, and ranked "
        "by Akaike’s corrected criterion, AICc."
    )
    # The summary says it.
    notes = [note for note in result.notes if note.code != "too_close"]
    summary = ranking_summary(result)
    return Description(
        heading=best.equation.in_names(best.variables),
        summary=summary,
        method=closed(method, summary, best.fit, result.data.dataset),
        headline=(),
        notes=note_paragraphs(notes, result.data),
        sections=[*sections, *EQUATION.sections(best), data_section(result.data)],
        sure_digits=10,
    )


def ranking_summary(result: Ranking) -> str:
    best, *others = result.distinct
    named = _named(result, best)
    found = f"{listing(_parameters(best, named.unit), 8)} ({named.size})"
    if not others:
        return f"Only {best.title} could be ranked, with {found}."
    lead = f"Of {counted(len(result.distinct), 'model')}, {best.title} ranks first, with {found}."
    if rivals := [entry.title for entry in result.rivals]:
        return f"{lead} The data cannot tell it from {listing(rivals, 4)} (AICc within {CLOSE})."
    share = "over 99%" if best.weight > 0.99 else f"{best.weight:.0%}"
    return f"{lead} It has {share} of the evidence among them; {others[0].title} comes next."


def _named(result: Ranking, entry: Ranked) -> NamedFit:
    return NamedFit(result.single(entry))


def _parameters(entry: Ranked, unit: Callable[[str], str] = lambda _: "") -> list[str]:
    """A ranked fit has no profile intervals, so a parameter that ran away is known by its error."""
    return [
        f"{entry.model.symbol(each.name)} undetermined"
        if each.standard_error > _RUNAWAY * abs(each.value) > 0
        else f"{entry.model.symbol(each.name)} = {plus_minus(each)}{unit(each.name)}"
        for each in entry.fit.parameters
    ]


def _ranking(result: Ranking) -> Iterator[Element]:
    def opening(entry: Ranked) -> Action:
        return Action(entry.title, "move", entry.calculator, entry.fields, f"Open {entry.title}")

    def parameters(entry: Ranked) -> str:
        twin = f" (the same curve as {entry.same_as})" if entry.same_as else ""
        return ", ".join(_parameters(entry)) + twin

    entries = result.entries
    statistics = [entry.fit.statistics for entry in entries]
    weights: list[Cell] = ["" if e.same_as else to_uncertainty(e.weight, 0.01) for e in entries]
    columns: Columns = [
        ("Model", [*map(opening, entries)]),
        ("R²", [near_one(each.r_squared, 4) for each in statistics]),
        ("SSE", [shown(each.sum_of_squares, 3) for each in statistics]),
        ("AICc", [to_uncertainty(each.aicc, 1) for each in statistics]),
        ("Gap", [to_uncertainty(entry.delta, 1) for entry in entries]),
        ("Weight", weights),
        (Prose("Parameters"), [*map(parameters, entries)]),
    ]
    yield ResultTable.of_columns("Ranking", columns, is_sortable=len(entries) > 12)
    yield Paragraph(_ABOUT, "hint")
    yield Paragraph("Choose a model to open it with your data.", "guide")


def _details(result: Ranking) -> Iterator[Element]:
    rows = [
        (entry.title, entry.model.symbol(each.name), value_of(each), error_of(each))
        for entry in result.entries
        for each in entry.fit.parameters
    ]
    yield ResultTable(
        "Parameters by model", ["Model", "Parameter", "Value", "Standard error"], rows
    )
    fits = [(entry.title, _named(result, entry)) for entry in result.entries]
    equations = [(title, named.equation.in_names(named.variables)) for title, named in fits]
    yield ResultTable("Equations", ["Model", Prose("Equation")], equations)
