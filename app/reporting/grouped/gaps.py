"""The tables of how far apart the groups are, and of their means."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...analysis.grouping.result import Contrast, Gaps
from ...fitting.fit import Estimate
from ...rounding import whole
from ..content import Element, Paragraph, Place, ResultSection, ResultTable
from ..estimates import Columns, estimate_columns, p_column
from ..single.named import NamedFit
from .narrative import FEW_GROUPS, GroupNarrative

RELATIVE_POTENCY = "Relative potency"
_FEWEST_FOR_A_MEAN = 3
"""The interval of a mean of two is 13 standard errors wide each way."""


def gap_sections(narrative: GroupNarrative) -> Iterator[ResultSection]:
    """Yield the sections that the groups call for."""
    result = narrative.result
    compared, count = result.comparisons, len(result.fitted)
    place = Place.BELOW_PLOT if count <= FEW_GROUPS else Place.FOLDED
    has_gaps = any(gaps.all for gaps in compared.from_reference.values())
    makers = {
        "potency": (result.relative_potencies, _potencies, place, RELATIVE_POTENCY),
        "pairs": (
            len(compared.pairs) > 1,
            _every_pair,
            place if result.claims.holds("differs") else Place.FOLDED,
            "Every pair",
        ),
        "gaps": (
            has_gaps,
            _from_reference,
            place if count == 2 else Place.FOLDED,
            f"Differences from {narrative.name(compared.reference)}",
        ),
        "means": (
            count >= _FEWEST_FOR_A_MEAN and result.across_groups,
            _means,
            Place.UNFOLDED if narrative.leads_with_means else Place.FOLDED,
            "Mean over the groups",
        ),
    }
    for key, (applies, make, where, title) in makers.items():
        if applies:
            yield ResultSection(key, partial(make, narrative), where, title, "Tests")


def listed(
    named: NamedFit, who: str, rows: Sequence[tuple[str, Estimate]], heading: str
) -> Columns:
    """Return the columns of a table with a row for each of several groups' estimates."""
    groups, estimates = zip(*rows, strict=True)
    return [
        (who, groups),
        ("Parameter", [_heading(named, each.name) for each in estimates]),
        *estimate_columns(estimates, named.level, heading),
    ]


def _heading(named: NamedFit, name: str) -> str:
    rows = (*named.parameters, *named.derived)
    return next((row.heading for row in rows if row.name == name), "Height, given one slope")


def _potencies(narrative: GroupNarrative) -> Iterator[Element]:
    result, named = narrative.result, narrative.named
    base = narrative.name(result.comparisons.reference)
    potencies, symbol = result.relative_potencies, named.symbol(result.model.potency)
    columns: Columns = [
        ("Group", [*potencies]),
        *estimate_columns([*potencies.values()], named.level, RELATIVE_POTENCY),
    ]
    title = f"Potency relative to {base}"
    yield ResultTable.of_columns(title, columns, is_sortable=len(potencies) > FEW_GROUPS)
    hint = f"It is the {symbol} of {base} over the group’s own, so above 1 is more potent."
    if len(result.tests.parameters) > 1:
        hint += f" Unless the curves are parallel, it holds only at the {symbol}."
    yield Paragraph(hint, "hint")


def _tables(
    narrative: GroupNarrative, who: str, rows: dict[str, Gaps], titles: tuple[str, str], has_p: bool
) -> Iterator[Element]:
    """Yield a table of the differences and one of the ratios, with each quantity in one of them."""
    named = narrative.named
    differences: list[tuple[str, Contrast]] = []
    ratios: list[tuple[str, Contrast]] = []
    for label, gaps in rows.items():
        ratios += [(label, each) for each in gaps.ratios.values()]
        shown = [each for name, each in gaps.differences.items() if name not in gaps.ratios]
        # The intercepts differ by the heights' difference only where x is 0.
        differences += [
            (label, each) for each in ([gaps.height, *shown[1:]] if gaps.height else shown)
        ]
    order = {row.name: place for place, row in enumerate((*named.parameters, *named.derived))}
    for found, title, heading in [
        (ratios, titles[1], "Ratio"),
        (differences, titles[0], "Difference"),
    ]:
        if found:
            found.sort(key=lambda row: order.get(row[1].name, -1))
            columns = listed(named, who, found, heading)
            if found is ratios:  # A ratio has no unit.
                columns[1] = ("Parameter", [named.symbol(each.name) for _, each in found])
            columns += p_column([each for _, each in found]) if has_p else []
            yield ResultTable.of_columns(title, columns, is_sortable=len(rows) > 2 * FEW_GROUPS)
    if not narrative.first.has_exact_intervals:
        yield Paragraph("These intervals are approximate. The tests above decide.", "hint")


def _every_pair(narrative: GroupNarrative) -> Iterator[Element]:
    result = narrative.result
    rows = {f"{pair.second} against {pair.first}": pair.gaps for pair in result.comparisons.pairs}
    yield from _tables(
        narrative, "Pair", rows, ("Differences, pair by pair", "Ratios, pair by pair"), True
    )
    method = "Games-Howell" if result.comparisons.has_own_scatters else "Tukey-Kramer"
    yield Paragraph(
        f"Intervals and p-values are adjusted for the number of pairs ({method}).", "hint"
    )


def _from_reference(narrative: GroupNarrative) -> Iterator[Element]:
    result = narrative.result
    rows = dict(result.comparisons.from_reference)
    base = narrative.name(result.comparisons.reference)
    # Two groups have their test already, and a second p could disagree with it.
    yield from _tables(
        narrative, "Group", rows, (f"Differences from {base}", f"Ratios to {base}"), len(rows) > 1
    )
    if len(rows) > 1:
        yield Paragraph("Each interval and p is for one comparison, not for all at once.", "hint")


def _means(narrative: GroupNarrative) -> Iterator[Element]:
    result, named = narrative.result, narrative.named
    means = [*result.across_groups.values()]
    columns: Columns = [
        ("Parameter", [_heading(named, each.name) for each in means]),
        *estimate_columns(means, named.level, "Mean"),
        ("Groups", [whole(each.n) for each in means]),
        ("Kind", ["geometric" if each.is_geometric else "" for each in means]),
    ]
    yield ResultTable.of_columns("Mean over the groups", columns)
    yield Paragraph(
        "Use this where each group is one subject or one run. The interval comes from how much "
        "the groups differ. A group that is flat, or does not determine a value, is left out.",
        "hint",
    )
