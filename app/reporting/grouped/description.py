"""The description of a fit to groups: one table of their parameters, and how they differ."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...analysis.grouped import GroupedFit
from ...fitting.fit import Estimate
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
from ..equations import prose_equation
from ..estimates import Columns, estimate_columns, p_column
from ..names import group_name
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
from .sentences import first_fit, group_method, group_summary
from .table import FEW_GROUPS, group_table
from .troubles import trouble_paragraphs, trouble_sections


def describe_groups(result: GroupedFit) -> Description:
    result = result.with_sound_errors
    named, fitted = first_fit(result), result.fitted
    detail = Place.BELOW_PLOT if len(fitted) <= FEW_GROUPS else Place.FOLDED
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
    ]
    if any(group.differences for group in fitted):
        title = "Differences and ratios"
        sections.append(ResultSection("gaps", lambda: _gaps(result, named), detail, title, "Tests"))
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
        heading=prose_equation(named.fit.equations[0].expression, named.variables, symbols),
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


def _listed(named: NamedFit, rows: Sequence[tuple[str, str, Estimate]], heading: str) -> Columns:
    groups, names, estimates = zip(*rows, strict=True)
    headings = {row.name: row.heading for row in (*named.parameters, *named.derived)}
    return [
        ("Group", groups),
        ("Parameter", [headings[name] for name in names]),
        *estimate_columns(estimates, named.level, heading),
    ]


def _gaps(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    first, *others = result.fitted
    base, is_long = group_name(result.data, first.name), len(others) > FEW_GROUPS
    if rows := [(g.name, *each) for g in others for each in g.differences.items()]:
        columns = _listed(named, rows, "Difference")
        # Two groups have their test already, and a second p could disagree with it.
        if others[1:]:
            columns += p_column([row[2] for row in rows])
        yield ResultTable.of_columns(f"Differences from {base}", columns, is_sortable=is_long)
    if rows := [(g.name, *each) for g in others for each in g.ratios.items()]:
        columns = _listed(named, rows, "Ratio")
        yield ResultTable.of_columns(f"Ratios to {base}", columns, is_sortable=is_long)
    if not (named.fit.is_linear or named.fit.is_line):
        yield Paragraph("These intervals are approximate. The tests above decide.", "hint")
    if others[1:]:
        yield Paragraph("Each interval and p is for one comparison, not for all at once.", "hint")


def _intervals(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    fitted = result.fitted
    rows = [
        (g.name, *each) for g in fitted for each in g.result.with_sound_errors.estimates.items()
    ]
    yield ResultTable.of_columns(
        "Intervals by group", _listed(named, rows, "Value"), is_sortable=True
    )
    equations = [(g.name, NamedFit(g.result).equation.in_names(named.variables)) for g in fitted]
    yield ResultTable("Equations by group", ["Group", Prose("Equation")], equations)
