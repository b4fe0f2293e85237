"""What only some lines find: the agreement of two methods, and Mann-Kendall's test for a trend."""

from collections.abc import Iterator
from math import nan

from ...inference.percent_differences import percent_differences
from ...rounding import probability, shown, to_uncertainty, whole
from ..content import (
    TO,
    Element,
    Figure,
    Figures,
    Paragraph,
    Place,
    Plots,
    ResultSection,
    ResultTable,
)
from ..estimates import if_defined
from ..single.named import NamedFit
from .topic import Topic


def _difference(named: NamedFit) -> str:
    return f"{named.response} − {named.predictor}"


def _agreement_tiles(named: NamedFit) -> Iterator[Figure]:
    agreement = named.fit.agreement
    assert agreement
    mean = to_uncertainty(agreement.mean_difference, (agreement.mean_high - agreement.mean_low) / 4)
    yield Figure("Mean difference", mean, _difference(named))


def _agreement(named: NamedFit) -> Iterator[Element]:
    agreement = named.fit.agreement
    assert agreement
    low, high, margin = agreement.low_limit, agreement.high_limit, agreement.limit_margin
    figures = {
        "Mean": (agreement.mean_difference, agreement.mean_low, agreement.mean_high),
        "Standard deviation": (agreement.standard_deviation, nan, nan),
        "Lower limit of agreement": (low, low - margin, low + margin),
        "Upper limit of agreement": (high, high - margin, high + margin),
    }
    error = (agreement.mean_high - agreement.mean_low) / 4
    rows = [
        [name, *(if_defined(to_uncertainty(value, error)) for value in values)]
        for name, values in figures.items()
    ]
    headings = [_difference(named), "Value", f"{named.level} interval from", TO]
    yield ResultTable("Agreement", headings, rows)
    hint = f"About {named.level} of the differences between single readings lie within the limits."
    yield Paragraph(hint, "hint")


def _agreement_sections(named: NamedFit) -> Iterator[ResultSection]:
    yield ResultSection("agreement", lambda: _agreement(named), sheet="Tests")
    if differences := percent_differences(named.fit):
        figures = {
            "Mean": differences.mean_difference,
            "Lower limit of agreement": differences.low_limit,
            "Upper limit of agreement": differences.high_limit,
        }
        error = differences.standard_deviation
        rounded = [Figure(name, to_uncertainty(value, error)) for name, value in figures.items()]
        elements: list[Element] = [
            Plots("percent-differences"),
            Figures(f"{_difference(named)}, as a percentage of their mean", rounded),
        ]
        title = "Differences in percent"
        yield ResultSection("percent-differences", lambda: elements, Place.FOLDED, title, "Tests")


def _mann_kendall(named: NamedFit) -> Iterator[Element]:
    test = named.fit.mann_kendall
    assert test
    figures = [
        Figure("S", whole(test.s), "rising pairs of points less falling ones"),
        Figure("τ", shown(test.tau, 3), "Kendall’s tau-b, from −1 to 1"),
        Figure("p", probability(test.p), "of so steady a trend by chance"),
    ]
    yield Figures("Mann-Kendall test for a trend", figures)


AGREEMENT = Topic(
    applies=lambda named: named.fit.agreement,
    tiles=_agreement_tiles,
    sections=_agreement_sections,
    keys=lambda named: {
        "agreement": named.fit.agreement,
        "percent_agreement": percent_differences(named.fit),
    },
)
MANN_KENDALL = Topic(
    applies=lambda named: named.fit.mann_kendall,
    sections=lambda named: [ResultSection("trend", lambda: _mann_kendall(named), sheet="Tests")],
    keys=lambda named: {"mann_kendall": named.fit.mann_kendall},
)
