"""The description of a fit to groups: one table of their parameters, and how they differ."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.grouping.result import GroupedFit
from ..choices import error_choice
from ..content import (
    FURTHER_PLOTS,
    Description,
    Element,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
)
from ..notes import note_paragraphs
from ..phrases import joined
from ..rows import data_section
from ..single.formula_names import understanding
from ..single.method_line import about_errors, with_closing_remarks
from ..single.named import NamedFit
from ..topics.catalogue import narrative_of, narrative_of_groups, predictions_of
from ..topics.methods import RECIPROCAL_PLOT, has_reciprocal_plot
from ..topics.unknowns import Unknowns
from .comparisons import group_tests, pooled_statistics
from .gaps import gap_sections, listed
from .table import group_table
from .warnings import warning_paragraphs, warning_sections


def describe_groups(result: GroupedFit) -> Description:
    """Return the description, in which every test and difference rests on one set of errors."""
    narrative = narrative_of_groups(result)
    result, named, fitted = narrative.result, narrative.named, result.fitted
    shown = {group.name: group.result.with_sound_errors for group in fitted}
    complete = partial(group_table, result, is_complete=True)
    sections = [
        *Unknowns(named).of_groups(shown),
        ResultSection("groups", lambda: _by_group(result, named)),
        ResultSection("groups", lambda: [complete()], Place.WORKBOOK_ONLY, sheet="Parameters"),
        *warning_sections(result),
        FURTHER_PLOTS,
        *predictions_of(named).of_groups(shown),
        ResultSection("tests", lambda: group_tests(narrative), sheet="Tests"),
        *gap_sections(narrative),
    ]
    if has_reciprocal_plot(result):
        sections.append(RECIPROCAL_PLOT)
    sections += [
        ResultSection(
            "goodness",
            lambda: [pooled_statistics(result)],
            Place.FOLDED,
            "Goodness of fit",
            "Tests",
        ),
        ResultSection(
            "intervals",
            lambda: _intervals(result, named),
            Place.FOLDED,
            "Each group’s intervals and equation",
            "Intervals",
        ),
        data_section(result.data),
    ]
    notes = [*warning_paragraphs(result), *note_paragraphs(result.notes, result.data)]
    if result.data.formula:
        notes.append(Paragraph(understanding(named, result.data.formula), "hint"))
    notes += error_choice([result, *(group.result for group in fitted)])
    summary = narrative.summary()
    return Description(
        heading=narrative.first.model_in_symbols(),
        summary=summary,
        method=with_closing_remarks(narrative.method(), summary, named.fit, result.data.dataset),
        headline=(),
        notes=notes,
        sections=sections,
        sure_digits=named.fit.sure_digits,
    )


def _by_group(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    yield replace(group_table(result), download="groups")
    if key := joined([named.meanings, about_errors(named.fit)]):
        yield Paragraph(key, "hint")
    yield Paragraph("Choose a group’s name for its full result.", "guide")


def _intervals(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    fitted = result.fitted
    rows = [
        (g.name, each) for g in fitted for each in g.result.with_sound_errors.estimates.values()
    ]
    columns = listed(named, "Group", rows, "Value")
    yield ResultTable.of_columns("Intervals by group", columns, is_sortable=True)
    equations = [(g.name, narrative_of(NamedFit(g.result)).equation()) for g in fitted]
    yield ResultTable("Equations by group", ["Group", Prose("Equation")], equations)
