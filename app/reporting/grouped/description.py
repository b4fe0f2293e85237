"""The description of a fit to groups: one table of their parameters, and how they differ."""

from collections.abc import Callable, Iterator, Sequence

from ...analysis.grouped import Group, GroupedFit
from ...analysis.single import SingleFit
from ...fitting.fit import Estimate
from ..content import (
    FURTHER_PLOTS,
    PLUS_MINUS,
    Cell,
    Description,
    Element,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
)
from ..equations import prose_equation
from ..estimates import Columns, error_of, estimate_columns, p_column, value_of
from ..names import group_name
from ..notes import note_paragraphs
from ..phrases import is_determined, joined
from ..rounding import near_one, whole
from ..single.answers import answer_sections
from ..single.formula_names import understanding
from ..single.method_line import about_errors, closed
from ..single.named import NamedFit
from ..single.rows import data_section
from .comparisons import group_tests
from .sentences import first_fit, group_method, group_summary
from .troubles import in_a_word, opening, trouble_paragraphs, trouble_sections

_FEW = 4
"""Up to this many groups have their details unfolded."""


def describe_groups(result: GroupedFit) -> Description:
    named, fitted = first_fit(result), result.fitted
    detail = Place.BELOW_PLOT if len(fitted) <= _FEW else Place.FOLDED
    sections = [
        ResultSection("groups", lambda: _by_group(result, named), sheet="Parameters"),
        *trouble_sections(result),
        FURTHER_PLOTS,
        *answer_sections(named, {group.name: group.result for group in fitted}),
        ResultSection("tests", lambda: group_tests(result, named), sheet="Tests"),
    ]
    if any(group.differences for group in fitted):
        title = "Differences and ratios"
        sections.append(ResultSection("gaps", lambda: _gaps(result, named), detail, title, "Tests"))
    sections += [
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
    def column(cell: Callable[[Group], Cell]) -> list[Cell]:
        return [cell(group) if isinstance(group, Group) else "" for group in result.groups]

    def pair(name: str, heading: str) -> Columns:
        if name in result.shared:
            heading += ", shared"
        elif name in result.data.options.fixed:
            heading += ", fixed"
        cells = [
            _with_error(listed[g.name][name]) if g.name in listed else ("", "")
            for g in result.groups
        ]
        values, errors = zip(*cells, strict=True)
        return [(heading, values), (PLUS_MINUS, errors)]

    labels, headings = result.data.dataset.groups, _headings(named)
    listed = {group.name: _estimates(group.result) for group in result.fitted}
    columns: Columns = [((labels and labels.heading) or "Group", [*map(opening, result.groups)])]
    for name in named.quoted_first(headings):
        columns += pair(name, headings[name])
    # After the first figure and its error, where they are seen without scrolling.
    columns.insert(3, (Prose("Warnings"), [*map(in_a_word, result.groups)]))
    columns += [
        ("n", column(lambda group: whole(group.result.fit.sample.size))),
        ("R²", column(lambda group: near_one(group.result.fit.statistics.r_squared, 3))),
    ]
    is_long = len(result.groups) > _FEW
    yield ResultTable.of_columns("Parameters by group", columns, is_sortable=is_long)
    if key := joined([named.meanings, about_errors(named.fit)]):
        yield Paragraph(key, "hint")
    yield Paragraph("Choose a group’s name for its full result.", "guide")


def _with_error(estimate: Estimate) -> tuple[Cell, Cell]:
    if not is_determined(estimate):
        return "undetermined", ""
    return value_of(estimate), "" if estimate.fixed else error_of(estimate)


def _estimates(result: SingleFit) -> dict[str, Estimate]:
    return {each.name: each for each in (*result.fit.parameters, *result.derived)}


def _headings(named: NamedFit) -> dict[str, str]:
    """By name: the parameters, and the derived quantities that were asked for or are quoted."""
    headings = {each.name: named.symbol(each.name) for each in named.fit.parameters}
    for each in named.result.derived:
        if not each.is_declared or each.name in named.result.model.quoted:
            headings[each.name] = each.symbol
    return headings


def _listed(named: NamedFit, rows: Sequence[tuple[str, str, Estimate]], heading: str) -> Columns:
    groups, names, estimates = zip(*rows, strict=True)
    symbols = _headings(named) | {each.name: each.symbol for each in named.result.derived}
    return [
        ("Group", groups),
        ("Parameter", [symbols[name] for name in names]),
        *estimate_columns(estimates, named.level, heading),
    ]


def _gaps(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    first, *others = result.fitted
    base, is_long = group_name(result.data, first.name), len(others) > _FEW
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
    rows = [(g.name, *each) for g in fitted for each in _estimates(g.result).items()]
    yield ResultTable.of_columns(
        "Intervals by group", _listed(named, rows, "Value"), is_sortable=True
    )
    equations = [(g.name, NamedFit(g.result).equation.in_names(named.variables)) for g in fitted]
    yield ResultTable("Equations by group", ["Group", Prose("Equation")], equations)
