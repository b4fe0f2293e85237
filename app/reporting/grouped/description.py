"""The description of a fit to groups: one table of their parameters, and how they differ."""

from collections.abc import Callable, Iterator, Sequence

from ...analysis.grouped import Group, GroupedFit
from ...analysis.single import SingleFit
from ...fitting.fit import Estimate, LineFit
from ...fitting.nested import FTest
from ..content import (
    FURTHER_PLOTS,
    PLUS_MINUS,
    Action,
    Cell,
    Description,
    Element,
    Figure,
    Figures,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
)
from ..equations import prose_equation
from ..estimates import Columns, columns_of_tests, error_of, estimate_columns, p_column, value_of
from ..notes import note_paragraphs
from ..rounding import near_one, shown, whole
from ..single.answers import answer_sections
from ..single.formula_names import understanding
from ..single.named import NamedFit
from ..single.rows import data_section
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
        ResultSection("tests", lambda: _tests(result, named), sheet="Tests"),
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
    symbols = {each.name: named.symbol(each.name) for each in named.fit.parameters}
    return Description(
        heading=prose_equation(named.fit.equations[0].expression, named.variables, symbols),
        summary=group_summary(result),
        method=group_method(result, named),
        headline=(),
        notes=notes,
        sections=sections,
        sure_digits=named.sure_digits,
    )


def _by_group(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    def column(cell: Callable[[Group], Cell]) -> list[Cell]:
        return [cell(group) if isinstance(group, Group) else "" for group in result.groups]

    labels = result.data.dataset.groups
    columns: Columns = [
        ((labels and labels.heading) or "Group", [*map(opening, result.groups)]),
        (Prose("Warnings"), [*map(in_a_word, result.groups)]),
        ("n", column(lambda group: whole(group.result.fit.sample.size))),
    ]
    listed = {group.name: _estimates(group.result) for group in result.fitted}
    for name, heading in _headings(named).items():
        estimates = [listed[g.name][name] if g.name in listed else None for g in result.groups]
        if name in result.shared:
            heading += ", shared"
        elif name in result.data.options.fixed:
            heading += ", fixed"
        columns.append((heading, [value_of(each) if each else "" for each in estimates]))
        columns.append(
            (PLUS_MINUS, [error_of(each) if each and not each.fixed else "" for each in estimates])
        )
    columns.append(("R²", column(lambda g: near_one(g.result.fit.statistics.r_squared, 3))))
    is_long = len(result.groups) > _FEW
    yield ResultTable.of_columns("Parameters by group", columns, is_sortable=is_long)
    if named.meanings:
        yield Paragraph(named.meanings, "hint")
    yield Paragraph("Choose a group’s name for its full result.", "guide")


def _estimates(result: SingleFit) -> dict[str, Estimate]:
    return {each.name: each for each in (*result.fit.parameters, *result.derived)}


def _headings(named: NamedFit) -> dict[str, str]:
    """By name: the parameters, and the derived quantities that were asked for or are quoted."""
    headings = {each.name: named.symbol(each.name) for each in named.fit.parameters}
    for each in named.result.derived:
        if not each.is_declared or each.name in named.result.model.quoted:
            headings[each.name] = each.symbol
    return headings


def _sharing(result: GroupedFit, name: str, symbol: str) -> Action:
    if name in result.shared:
        others = ",".join(each for each in result.shared if each != name)
        return Action("Let it differ", "set", "", {"share": others}, f"Let {symbol} differ")
    shared = {"share": ",".join([*result.shared, name])}
    return Action("Same in all groups", "set", "", shared, f"{symbol}: same in all groups")


def _tests(result: GroupedFit, named: NamedFit) -> Iterator[Element]:
    tests, is_line = result.tests, isinstance(named.fit, LineFit)
    rows = [
        (named.symbol(name), test, _sharing(result, name, named.symbol(name)))
        for name, test in tests.parameters.items()
    ]
    listed: list[tuple[str, FTest, Cell]] = [*(rows[::-1] if is_line else rows)]
    if tests.heights:
        listed.insert(1, ("Height, given one slope", tests.heights, ""))
    if tests.whole and len(tests.parameters) != 1:
        listed.append((f"The whole {'line' if is_line else 'curve'}", tests.whole, ""))
    if listed:
        names, each, actions = zip(*listed, strict=True)
        columns: Columns = [("In", names), *columns_of_tests(each), ("Change", actions)]
        yield ResultTable.of_columns("Do the groups differ?", columns)
        yield Paragraph(
            "Each test asks whether the data allow that to be the same in all groups. "
            "A large p does not show that they are the same.",
            "hint",
        )
    for name in result.shared:
        symbol = named.symbol(name)
        yield Paragraph(
            f"{symbol} is the same in all groups.", "hint", [_sharing(result, name, symbol)]
        )
    pooled = result.pooled
    figures = [
        Figure("n", whole(pooled.size)),
        Figure("Degrees of freedom", whole(pooled.degrees_of_freedom)),
        Figure("SSE", shown(pooled.sse), "sum of squared residuals"),
        Figure("Standard error", shown(pooled.standard_error), "of the estimate"),
    ]
    yield Figures("All groups together", figures)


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
    is_long = len(others) > _FEW
    if rows := [(g.name, *each) for g in others for each in g.differences.items()]:
        columns = _listed(named, rows, "Difference") + p_column([row[2] for row in rows])
        yield ResultTable.of_columns(f"Differences from {first.name}", columns, is_sortable=is_long)
    if rows := [(g.name, *each) for g in others for each in g.ratios.items()]:
        columns = _listed(named, rows, "Ratio")
        yield ResultTable.of_columns(f"Ratios to {first.name}", columns, is_sortable=is_long)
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
