"""What a model of several predictors finds: whether each term matters, and where it is level."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ...fitting.parts import StationaryPoint
from ...inference.conclusions.optimum import stationary_interval
from ...rounding import Rounded
from ..content import Cell, Element, Figure, Paragraph, ResultSection, ResultTable
from ..estimates import columns_of_tests
from ..single.named import NamedFit
from ..values import in_column_units
from .topic import Keys, Topic


def _term_tests(named: NamedFit) -> Iterator[Element]:
    # Where each term has one coefficient and no interaction, its t test says the same.
    has_more = any(t.coefficients[1:] or t.factors[1:] for t in named.result.data.design.terms)
    if has_more and (tests := named.result.term_tests):
        columns = [("Term", [test.term for test in tests]), *columns_of_tests(tests)]
        yield ResultTable.of_columns("Does each term matter?", columns)
        hint = "Each is dropped from the model without its interactions (type II tests)."
        if named.result.data.options.squares:
            hint += " Squares and products are taken about the means, here and in the VIFs."
        yield Paragraph(hint, "hint")


def stationary_cells(named: NamedFit, point: StationaryPoint) -> list[Cell]:
    """Return the point's place and then its height, each to about a hundredth of its range."""
    design = named.result.data.design
    columns = (*design.columns, design.response.column)
    return [
        in_column_units(value, column, float(np.ptp(column.values)) / 10)
        for value, column in zip((*point.x, point.y), columns, strict=True)
    ]


def _stationary_figures(named: NamedFit) -> dict[str, Cell]:
    """Return the point's place and then its height, by the heading of each column."""
    point, design = named.fit.stationary_point, named.result.data.design
    assert point
    headings = map(named.original_heading, (*design.columns, design.response.column))
    return dict(zip(headings, stationary_cells(named, point), strict=True))


def _optimum_tiles(named: NamedFit) -> Iterator[Figure]:
    point = named.fit.stationary_point
    if point and named.result.claims.holds("optimum"):
        *places, height = _stationary_figures(named).items()
        for heading, value in (height, *places):
            if isinstance(value, Rounded):
                meaning = f"the {point.kind}" if heading == height[0] else f"at the {point.kind}"
                yield Figure(heading, value, meaning)


def _stationary_point(named: NamedFit) -> Iterator[Element]:
    point, figures = named.fit.stationary_point, _stationary_figures(named)
    assert point
    claims, design = named.result.claims, named.result.data.design
    rows = [[point.kind.capitalize(), *figures.values()]]
    meaning = "The fitted surface is level there."
    if claims.holds("optimum"):
        ends = stationary_interval(named.fit, design)
        for heading, x in zip((f"{named.level} interval from", "to"), ends, strict=True):
            rows.append([heading, *stationary_cells(named, replace(point, x=tuple(x)))[:-1], ""])
    elif claims.holds("saddle"):
        meaning += " It rises one way and falls another, so that is no optimum."
    elif point.extrapolated:
        meaning += " That lies outside the data, so it is an extrapolation."
    else:
        meaning += " It does not clearly curve in every direction, so that place may be chance."
    yield ResultTable("Stationary point", ["Kind", *figures], rows)
    yield Paragraph(meaning, "hint")


def _stationary_keys(named: NamedFit) -> Keys:
    low, high = stationary_interval(named.fit, named.result.data.design)
    return {"stationary_point": vars(named.fit.stationary_point) | {"low": low, "high": high}}


TERM_TESTS = Topic(
    applies=lambda named: named.terms,
    sections=lambda named: [ResultSection("terms", lambda: _term_tests(named), sheet="Tests")],
    keys=lambda named: {"term_tests": named.result.term_tests or None},
)
STATIONARY_POINT = Topic(
    applies=lambda named: named.fit.stationary_point,
    tiles=_optimum_tiles,
    sections=lambda named: [
        ResultSection("stationary", lambda: _stationary_point(named), sheet="Tests")
    ],
    keys=_stationary_keys,
)
