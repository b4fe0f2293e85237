"""Samples of unknown x, and the standards read back as if they were unknown too."""

from collections.abc import Iterator
from functools import partial
from math import isnan

import numpy as np

from ...analysis.single import SingleFit
from ...inference.unknowns import MOST_STANDARDS, Standard, Unknown
from ...reading import Column
from ...rounding import percent, to_digits, whole
from ..content import (
    TO,
    Cell,
    Element,
    Paragraph,
    Place,
    Prose,
    ResultSection,
    ResultTable,
    words_of,
)
from ..estimates import Columns, if_defined
from ..single.named import NamedFit
from ..values import in_column_units
from .predictions import ByGroup, figures_of, table_by_group
from .topic import Keys, Topic

_NO_STANDARDS = (
    "Standards are read back from a fit of one predictor that only rises or only falls, "
    f"for up to {MOST_STANDARDS:,} different values."
)


class Unknowns(Topic):
    """The unknowns and the standards, where there are any unknowns."""

    def sections(self) -> Iterator[ResultSection]:
        if self.named.result.unknowns:
            yield from self.of_groups({"": self.named.result})
            standards = partial(standards_table, self.named)
            yield ResultSection("standards", standards, sheet="Standards")

    def keys(self) -> Keys:
        result = self.named.result
        if not result.unknowns:
            return {}
        return {"unknowns": result.unknowns, "standards": result.standards}

    def of_groups(self, groups: ByGroup) -> Iterator[ResultSection]:
        """Yield the table of the unknowns as each group's fit reads them."""
        if not (unknowns := self.named.result.unknowns):
            return
        hints = []
        if any(each.dilution != 1 for each in unknowns):
            hints.append("Each result and its interval allow for the dilution.")
        if any(each.readings > 1 for each in unknowns):
            hints.append("CV is the replicates’ standard deviation, as a percentage of their mean.")
        columns = partial(_unknown_columns, self.named)
        make = partial(table_by_group, "Unknowns", columns, groups, " ".join(hints))
        yield ResultSection("unknowns", make, Place.ABOVE_PLOT, sheet="Unknowns")


def _unknown_columns(named: NamedFit, result: SingleFit) -> Columns:
    unknowns, predictor = result.unknowns, result.data.design.columns[0]
    figures = partial(figures_of, [*map(vars, unknowns)], predictor)
    is_diluted = any(each.dilution != 1 for each in unknowns)
    return [
        ("Sample", [each.name for each in unknowns]),
        (named.original_heading(predictor), found_values(result)),
        (f"{named.level} interval from", figures("low")),
        (TO, figures("high")),
        (Prose("Remark"), [*map(_remark, unknowns)]),
        *_measured(named, [*unknowns]),
        ("Dilution", [to_digits(each.dilution) if is_diluted else "" for each in unknowns]),
    ]


def found_values(result: SingleFit) -> list[Cell]:
    """Return each unknown's x, or else the limit that it lies beyond."""
    unknowns, predictor = result.unknowns, result.data.design.columns[0]
    values = figures_of([*map(vars, unknowns)], predictor, "x")
    return [x or _limit(each, predictor) for x, each in zip(values, unknowns, strict=True)]


def _limit(unknown: Unknown, predictor: Column) -> str:
    """Return what is known of an x that the curve never reaches, such as "> 500"."""
    if unknown.range not in ("above", "below"):
        return "no solution"
    sign = ">" if unknown.range == "above" else "<"
    return f"{sign} {words_of(in_column_units(unknown.nearest_standard, predictor))}"


def _remark(unknown: Unknown) -> str:
    if unknown.below_lod:
        return "Below the limit of detection"
    if unknown.range in ("above", "below"):
        return f"{unknown.range.capitalize()} the standards"
    if unknown.range is None:
        return "Beyond the curve"
    if unknown.below_lowest:
        return "Below the lowest standard"
    return "Not the only answer" if unknown.as_fitted.other_roots else ""


def _measured(named: NamedFit, samples: list[Unknown | Standard]) -> Columns:
    """Return the columns of y. A single value is shown as it was typed."""
    response = named.result.data.design.response.column
    heading, is_repeated = named.original_heading(response), any(s.readings > 1 for s in samples)
    are_unequal = len({each.readings for each in samples}) > 1
    values = [in_column_units(s.y, response, 0 if s.readings > 1 else None) for s in samples]
    return [
        (f"Mean {heading}" if is_repeated else heading, values),
        ("CV, %", [if_defined(percent(each.cv)) for each in samples]),
        ("Replicates", [whole(each.readings) if are_unequal else "" for each in samples]),
    ]


def standards_table(named: NamedFit) -> Iterator[Element]:
    """Yield the table that shows how well the fit reads its own standards."""
    if not (standards := named.result.standards):
        yield Paragraph(_NO_STANDARDS, "hint")
        return
    predictor = named.result.data.design.columns[0]
    columns: Columns = [
        (named.original_heading(predictor), [in_column_units(s.x, predictor) for s in standards]),
        *_measured(named, [*standards]),
        ("Read back", [_read_back(each, predictor) for each in standards]),
        ("Recovery, %", [if_defined(percent(each.recovery)) for each in standards]),
    ]
    yield ResultTable.of_columns("Standards read back", columns, is_sortable=len(standards) > 15)


def _read_back(standard: Standard, predictor: Column) -> Cell:
    """Return a standard's x as the fit gives it, finely enough to show a tenth of a percent."""
    if isnan(x := standard.read_back):
        return "beyond the curve"
    return in_column_units(x, predictor, min(abs(x), float(np.ptp(predictor.values))) / 100)
