"""The table of tests between groups, from which a parameter can be shared."""

from collections.abc import Iterator
from math import isnan

from ...analysis.grouping.result import GroupedFit
from ...fitting.nested import FTest
from ...rounding import to_digits, whole
from ..content import (
    Action,
    Cell,
    Element,
    Figure,
    Figures,
    Paragraph,
    ResultTable,
)
from ..estimates import Columns, columns_of_tests
from .narrative import GroupNarrative


def _sharing(result: GroupedFit, name: str, symbol: str) -> Action:
    if name in result.shared:
        others = ",".join(each for each in result.shared if each != name)
        return Action("Let it differ", "set", "", {"share": others}, f"Let {symbol} differ")
    shared = {"share": ",".join([*result.shared, name])}
    return Action("Same in all groups", "set", "", shared, f"{symbol}: same in all groups")


def group_tests(narrative: GroupNarrative) -> Iterator[Element]:
    """Yield the table of tests, with a button to share each parameter or to let it differ."""
    result, named, tests = narrative.result, narrative.named, narrative.result.tests
    listed: list[tuple[str, FTest, Cell]] = [
        (named.symbol(name), tests.parameters[name], _sharing(result, name, named.symbol(name)))
        for name in narrative.chief_first([*tests.parameters])
    ]
    if tests.heights:
        listed.insert(1, ("Height, given one slope", tests.heights, ""))
    if tests.whole and len(tests.parameters) != 1:
        listed.append((f"The whole {narrative.noun}", tests.whole, ""))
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


def pooled_statistics(result: GroupedFit) -> Figures:
    """Return the figures about all the groups together."""
    pooled = result.pooled
    figures = [
        Figure("n", whole(pooled.size)),
        Figure("Degrees of freedom", whole(pooled.degrees_of_freedom)),
    ]
    if not isnan(pooled.sse):
        figures.append(Figure("SSE", to_digits(pooled.sse), "sum of squared residuals"))
        figures.append(
            Figure("Standard error", to_digits(pooled.standard_error), "of the estimate")
        )
    return Figures("All groups together", figures)
