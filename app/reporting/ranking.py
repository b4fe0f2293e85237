"""Describe a comparison of models: their ranking, their tests and their coefficients."""

from collections.abc import Iterator

from ..analysis.comparing.evidence import RankedModel
from ..analysis.comparing.ranking import MOST_DRAWN, WHOLE_LIBRARY, Ranking
from ..messages import InputError, counted
from ..rounding import near_one, to_digits, to_uncertainty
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
from .estimates import Columns, columns_of_tests, error_of, value_of
from .notes import note_paragraphs
from .phrases import plus_minus
from .ranking_sentences import has_run_away, ranking_summary
from .rows import data_section
from .single.method_line import with_closing_remarks
from .single.named import NamedFit, ParameterRow
from .topics.equation import EquationTopic
from .topics.methods import RECIPROCAL_PLOT, has_reciprocal_plot
from .topics.parameters import Parameters

_MOST_REASONS_UNFOLDED = 4
"""A longer list of the models left out would crowd the results, and is folded."""
_MOST_SIDE_BY_SIDE = 5
"""More columns of values with their errors would not fit the page."""
_MOST_UNSORTED = 12
"""A table with no more rows is taken in at a glance, and needs no sorting."""
_ABOUT_AICC = (
    "AICc weighs the fit against the number of parameters. Lower is better, and a gap under 2 "
    "means little. The weight is each model’s share of the evidence among these."
)
_ABOUT_TESTS = (
    "Each is an extra-sum-of-squares test of a model against one that contains it. A small "
    "p-value says that the fuller model fits better. They are not adjusted for their number."
)


def describe_ranking(result: Ranking) -> Description:
    """Return the description, which leads with the best model or with the type of inhibition."""
    leader, summary = NamedFit(result.leader.result), ranking_summary(result)
    weighted = "weighted " if leader.fit.sample.weighting else ""
    each = "each group’s " if result.groups else ""
    method = (
        f"Each model was fitted by {weighted}least squares to {each}{leader.response}, and ranked "
        "by Akaike’s corrected criterion, AICc."
    )
    if result.mechanisms:
        method += " Each simple mechanism was tested against the mixed one by an F test."
    notes = [note for note in result.notes if note.code != "too_close"]  # The summary says it.
    has_type = result.mechanisms and result.claims.holds("mechanism", result.leader.calculator)
    heading = result.leader.title if result.groups else leader.equation.in_names(leader.variables)
    return Description(
        heading=heading,
        summary=summary,
        method=with_closing_remarks(method, summary, leader.fit, result.data.dataset),
        headline=[*Parameters(leader).tiles()] if has_type else (),
        notes=note_paragraphs(notes, result.data),
        sections=[*_sections(result), data_section(result.data)],
        sure_digits=leader.fit.sure_digits,
    )


def _sections(result: Ranking) -> Iterator[ResultSection]:
    """Yield the ranking, and then whichever further tables these models call for."""
    yield ResultSection("ranking", lambda: _ranking(result), sheet="Ranking")
    if result.groups:
        yield ResultSection("groups", lambda: _by_group(result), sheet="Ranking")
    place = Place.BELOW_PLOT if result.has_few_models else Place.FOLDED
    yield ResultSection(
        "nested", lambda: _nested(result), place, "Tests of nested models", "Ranking"
    )
    if not result.groups:
        title = "Coefficients side by side"
        yield ResultSection("coefficients", lambda: _side_by_side(result), place, title)
    if has_reciprocal_plot(result):
        yield RECIPROCAL_PLOT
    if omitted := result.omitted:
        rows = [(each.title, each.refusal) for each in omitted]
        reasons = [ResultTable("Left out", ["Model", Prose("Reason")], rows)]
        place = Place.FOLDED if omitted[_MOST_REASONS_UNFOLDED:] else Place.BELOW_PLOT
        title = f"The {counted(len(omitted), 'model')} left out"
        yield ResultSection("omitted", lambda: reasons, place, title, "Ranking")
    title = "Each model’s equation and parameters"
    yield ResultSection("parameters", lambda: _details(result), Place.FOLDED, title, "Parameters")
    if not result.groups:
        yield from EquationTopic(NamedFit(result.leader.result)).sections()


def _ranking(result: Ranking) -> Iterator[Element]:
    """Yield the table of the models, best first, with the boxes that choose which are drawn."""
    entries, drawn = result.entries, [entry.title for entry in result.drawn]
    statistics = [entry.statistics for entry in entries]
    columns: Columns = [
        ("Model", [*map(_opening, entries)]),
        ("Plot", [_tick(entry.title, drawn) for entry in entries]),
        ("Weight", ["" if each.same_as else to_uncertainty(each.weight, 0.01) for each in entries]),
        ("Gap", [to_uncertainty(entry.delta, 1) for entry in entries]),
        ("AICc", [to_uncertainty(each.aicc, 1) for each in statistics]),
        ("R²", [near_one(each.r_squared, 4) for each in statistics]),
        ("SSE", [to_digits(each.sum_of_squares, 3) for each in statistics]),
        (Prose("Note"), [each.same_as and f"The same curve as {each.same_as}" for each in entries]),
    ]
    yield ResultTable.of_columns("Ranking", columns, is_sortable=len(entries) > _MOST_UNSORTED)
    yield Paragraph(_ABOUT_AICC, "hint")
    more = [Action(WHOLE_LIBRARY.label, "set", fields=WHOLE_LIBRARY.fields)]
    guide = "Tick a model to draw it, or choose its name to open it with your data."
    yield Paragraph(guide, "guide", more if result.can_try_more else ())


def _opening(entry: RankedModel) -> Action:
    """Return the button that opens a model in its own calculator."""
    about = f"Open {entry.title}"
    return Action(entry.title, "move", entry.calculator, entry.candidate.fields, about)


def _tick(title: str, drawn: list[str]) -> Action:
    """Return the box that adds a model to the plot, or takes it off. The leader always stays."""
    leader, *others = drawn
    if title == leader:
        box, about, others = "☑", f"Draw only {title}", []
    elif title in others:
        box, about, others = "☑", f"Stop drawing {title}", [o for o in others if o != title]
    else:
        box, about, others = "☐", f"Draw {title}", [*others[2 - MOST_DRAWN :], title]
    return Action(box, "set", "", {"curves": "\n".join([leader, *others])}, about)


def _by_group(result: Ranking) -> Iterator[Element]:
    def row(name: str, group: Ranking | InputError) -> list[Cell]:
        if isinstance(group, InputError):
            return [name, group.message, "", "", ""]
        best, *others = group.distinct
        second, gap = (others[0].title, to_uncertainty(others[0].delta, 1)) if others else ("", "")
        return [name, best.title, to_uncertainty(best.weight, 0.01), second, gap]

    headings = ["Group", "Ranks first", "Weight", "Comes next", "Gap"]
    rows = [row(name, group) for name, group in result.groups.items()]
    yield ResultTable("Each group by itself", headings, rows, len(rows) > _MOST_UNSORTED)


def _nested(result: Ranking) -> Iterator[Element]:
    if not (tests := result.nested_tests):
        yield Paragraph("None of these models contains another, so there is no F test.", "hint")
        return
    columns: Columns = [
        ("Simpler", [each.simpler.title for each in tests]),
        (Prose("Fuller"), [each.fuller.title for each in tests]),
        *columns_of_tests([each.test for each in tests]),
    ]
    yield ResultTable.of_columns("Tests of nested models", columns)
    yield Paragraph(_ABOUT_TESTS, "hint")


def _side_by_side(result: Ranking) -> Iterator[Element]:
    """Yield a table with a column for each model that is drawn or ranks high, and a row a term."""
    wanted = [*dict.fromkeys(each.title for each in (*result.drawn, *result.distinct))]
    by_model = {}
    for entry in (each for each in result.entries if each.title in wanted[:_MOST_SIDE_BY_SIDE]):
        named = NamedFit(entry.result)
        by_model[entry.title] = {
            _label(named, row): ("undetermined" if has_run_away(named, row) else plus_minus(row))
            for row in named.parameters
        }
    labels = [*dict.fromkeys(label for cells in by_model.values() for label in cells)]
    columns: Columns = [
        (title, [cells.get(label, "") for label in labels]) for title, cells in by_model.items()
    ]
    yield ResultTable.of_columns("Coefficients side by side", [("Parameter", labels), *columns])


def _label(named: NamedFit, row: ParameterRow) -> str:
    """Return a parameter's heading. In a linear model that is its term, as in any other such."""
    is_linear_model = "interactions" in named.result.model.takes
    return named.terms.get(row.name, "Intercept") if is_linear_model else row.heading


def _details(result: Ranking) -> Iterator[Element]:
    """Yield a table of the parameters of every model, and one of their equations."""
    fits = [
        (entry.title, group, NamedFit(single))
        for entry in result.entries
        for group, single in entry.results.items()
    ]
    rows = [(title, group, row) for title, group, named in fits for row in named.parameters]
    columns: Columns = [
        ("Model", [title for title, _, _ in rows]),
        (Prose("Group"), [group for _, group, _ in rows]),
        ("Parameter", [row.heading for *_, row in rows]),
        ("Value", [value_of(row) for *_, row in rows]),
        ("Standard error", [error_of(row) for *_, row in rows]),
    ]
    yield ResultTable.of_columns("Parameters by model", columns)
    columns = [
        ("Model", [title for title, _, _ in fits]),
        (Prose("Group"), [group for _, group, _ in fits]),
        (Prose("Equation"), [named.equation.in_names(named.variables) for *_, named in fits]),
    ]
    yield ResultTable.of_columns("Equations", columns)
