"""The sections for what only some models find: one part for each kind of finding."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from ...fitting.parts import (
    Agreement,
    MannKendall,
    StationaryPoint,
)
from ..content import TO, Cell, Element, Figure, Figures, Paragraph, ResultSection, ResultTable
from ..estimates import columns_of_tests
from ..rounding import Rounded, probability, reading, shown, to_uncertainty, whole
from .answers import heading_of
from .named import NamedFit


def finding_sections(named: NamedFit) -> Iterator[ResultSection]:
    if named.terms:
        yield ResultSection("terms", lambda: _terms(named), sheet="Tests")
    for name, part in _PARTS.items():
        if finding := getattr(named.fit, name):
            yield ResultSection("finding", partial(part, named, finding), sheet="Tests")


def mean_difference(named: NamedFit, agreement: Agreement) -> Figure:
    value = _as_difference(agreement.mean_difference, agreement)
    return Figure("Mean difference", value, f"{named.response} − {named.predictor}")


def _as_difference(value: float, agreement: Agreement) -> Rounded:
    return to_uncertainty(value, (agreement.mean_high - agreement.mean_low) / 4)


def stationary_cells(named: NamedFit, point: StationaryPoint) -> list[Cell]:
    """Its place and then its height, each to about a hundredth of the data's range."""
    design = named.result.data.design
    columns = (*design.columns, design.response.column)
    return [
        reading(value, column, float(np.ptp(column.values)) / 10)
        for value, column in zip((*point.x, point.y), columns, strict=True)
    ]


def _terms(named: NamedFit) -> Iterator[Element]:
    """Where each has one coefficient and no interaction, its t test says the same."""
    terms = named.result.data.design.terms
    has_more = any(t.coefficients[1:] or t.factors[1:] for t in terms)
    if has_more and (tests := named.result.term_tests):
        columns = [("Term", [test.term for test in tests]), *columns_of_tests(tests)]
        yield ResultTable.of_columns("Does each term matter?", columns)
        hint = "Each is dropped from the model without its interactions (type II tests)."
        yield Paragraph(hint, "hint")


def _agreement(named: NamedFit, agreement: Agreement) -> Iterator[Element]:
    def row(name: str, *values: float) -> list[Cell]:
        cells: list[Cell] = [_as_difference(value, agreement) for value in values]
        return [name, *cells, "", ""][:4]

    rows = [
        row("Mean", agreement.mean_difference, agreement.mean_low, agreement.mean_high),
        row("Standard deviation", agreement.standard_deviation),
        row("Lower limit of agreement", agreement.low_limit),
        row("Upper limit of agreement", agreement.high_limit),
    ]
    difference = f"{named.response} − {named.predictor}"
    yield ResultTable("Agreement", [difference, "Value", f"{named.level} interval from", TO], rows)
    yield Paragraph(f"About {named.level} of differences lie between the limits.", "hint")


def _mann_kendall(_: NamedFit, test: MannKendall) -> Iterator[Element]:
    figures = [
        Figure("S", whole(test.s), "rising pairs of points less falling ones"),
        Figure("τ", shown(test.tau, 3), "Kendall’s tau-b, from −1 to 1"),
        Figure("p", probability(test.p), "of so steady a trend by chance"),
    ]
    yield Figures("Mann-Kendall test for a trend", figures)


def _stationary(named: NamedFit, point: StationaryPoint) -> Iterator[Element]:
    design = named.result.data.design
    headings = [heading_of(named, each) for each in (*design.columns, design.response.column)]
    row = [point.kind.capitalize(), *stationary_cells(named, point)]
    yield ResultTable("Stationary point", ["Kind", *headings], [row])
    meaning = "The surface is level there"
    if point.kind == "saddle":
        meaning += ", but rises one way and falls another, so it is no optimum"
    doubt = " It lies outside the data, so it is an extrapolation." if point.extrapolated else ""
    yield Paragraph(f"{meaning}.{doubt}", "hint")


_PARTS: dict[str, Callable[[NamedFit, Any], Iterator[Element]]] = {
    "agreement": _agreement,
    "mann_kendall": _mann_kendall,
    "stationary_point": _stationary,
}
