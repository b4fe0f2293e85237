"""The description of a fit to groups: one table of their parameters, and how they differ."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...analysis.grouped import GroupedFit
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
from ..equations import equation_in_symbols
from ..notes import note_paragraphs
from ..phrases import joined
from ..rows import data_section
from ..single.formula_names import understanding
from ..single.method_line import about_errors, closed
from ..single.named import NamedFit
from ..topics.methods import RECIPROCAL_PLOT, has_reciprocal_plot
from ..topics.predictions import prediction_sections
from ..topics.unknowns import unknown_sections
from .comparisons import group_tests, pooled_statistics
from .gaps import gap_sections, listed
from .sentences import first_fit, group_method, group_summary
from .table import group_table
from .troubles import trouble_paragraphs, trouble_sections


def describe_groups(result: GroupedFit) -> Description:
    result = result.with_sound_errors
    named, fitted = first_fit(result), result.fitted
    shown = {group.name: group.result.with_sound_errors for group in fitted}
    complete = partial(group_table, result, is_complete=True)
    sections = [
        *unknown_sections(named, shown),
        ResultSection("groups", lambda: _by_group(result, named)),
        ResultSection("groups", lambda: [complete()], Place.WORKBOOK_ONLY, sheet="Parameters"),
        *trouble_sections(result),
        FURTHER_PLOTS,
        *prediction_sections(named, shown),
        ResultSection("tests", lambda: group_tests(result, named), sheet="Tests"),
        *gap_sections(result, named),
    ]
    if has_reciprocal_plot(result):
        sections.append(RECIPROCAL_PLOT)
    sections += [
        ResultSection(
            "goodness",
            lambda: [pooled_statistics(result, named)],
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
    notes = [*trouble_paragraphs(result), *note_paragraphs(result.notes, result.data)]
    if result.data.formula:
        notes.append(Paragraph(understanding(named, result.data.formula), "hint"))
    notes += error_choice([result, *(group.result for group in fitted)])
    summary = group_summary(result)
    symbols = {each.name: named.symbol(each.name) for each in named.fit.parameters}
    return Description(
        heading=equation_in_symbols(named.fit, named.variables, symbols),
        summary=summary,
        method=closed(group_method(result, named), summary, named.fit, result.data.dataset),
        headline=(),
        notes=notes,
        sections=sections,
        sure_digits=named.sure_digits,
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
    equations = [(g.name, NamedFit(g.result).equation.in_names(named.variables)) for g in fitted]
    yield ResultTable("Equations by group", ["Group", Prose("Equation")], equations)
