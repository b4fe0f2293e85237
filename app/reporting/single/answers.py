"""What was asked of a fit: y at chosen x, and x from y. Groups add a column to each table."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from math import inf, isnan

import numpy as np

from ...analysis.single import SingleFit
from ...inference.inversion import Inversion
from ...inference.unknowns import Unknown
from ...reading import Column
from ...typography import subscripted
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
from ..dates import natural_step
from ..estimates import Columns, if_defined
from ..names import original_name
from ..rounding import percent, reading, shown, to_uncertainty, whole
from .named import NamedFit

_OUTSIDE = "Extrapolated"
_MOST_ROWS_ABOVE_PLOT, _MOST_ROWS = 4, 10_000
_ABOUT = {
    "inversions": "The first interval is for a sample that gave this reading, and includes its "
    "scatter. The second is for the place where the fit itself has this value.",
    "unknowns": "A result and its interval allow for any dilution. CV is the standard deviation "
    "of a sample’s readings, as a percentage of their mean.",
}

ByGroup = Mapping[str, SingleFit]
"""A single fit has an empty name."""
Tabulation = Callable[[NamedFit, SingleFit], Columns]


def answer_sections(named: NamedFit, results: ByGroup | None = None) -> Iterator[ResultSection]:
    result, results = named.result, results or {"": named.result}
    x, y = named.predictor, named.response
    if (design := result.data.design).is_transformed:
        x, y = original_name(design.columns[0]), original_name(design.response.column)
    if result.predictions:
        is_comparison = named.fit.agreement
        title = "Bias at chosen levels" if is_comparison else f"Predicted {y}"
        count = len(result.predictions.extrapolated)
        yield _section("predictions", title, count, _predictions, named, results)
    if result.inversions:
        count = len(result.inversions)
        yield _section("inversions", f"{x} from {y}", count, _inversions, named, results)
    if result.unknowns:
        yield _section("unknowns", "Unknowns", len(result.unknowns), _unknowns, named, results)


def _section(
    key: str, title: str, count: int, tabulate: Tabulation, named: NamedFit, results: ByGroup
) -> ResultSection:
    def make() -> Iterator[Element]:
        names = [*results][: max(1, _MOST_ROWS // count)]
        parts = [tabulate(named, results[name]) for name in names]
        columns: Columns = [("Group", [name for name in names for _ in range(count)])]
        for alike in zip(*parts, strict=True):
            columns.append((alike[0][0], [*chain.from_iterable(cells for _, cells in alike)]))
        yield ResultTable.of_columns(title, columns, is_sortable=not is_short)
        if len(names) < len(results):
            yield Paragraph(f"The first {len(names):,} groups. Open any other for its own.", "hint")
        if key in _ABOUT:
            yield Paragraph(_ABOUT[key], "hint")

    is_short = count * len(results) <= _MOST_ROWS_ABOVE_PLOT
    place = Place.ABOVE_PLOT if is_short else Place.BELOW_PLOT
    return ResultSection(key, make, place, sheet="Unknowns" if key == "unknowns" else "Predictions")


def heading_of(named: NamedFit, column: Column) -> str:
    """Questions and answers are in the original units, whatever was fitted."""
    if named.result.data.design.is_transformed:
        return column.label or subscripted(column.field)
    return named.labels.get(column.field) or column.label


def _predictions(named: NamedFit, result: SingleFit) -> Columns:
    assert result.predictions
    design, predictions, band = result.data.design, result.predictions, result.predictions.band
    response = design.response.column
    errors = ((band.mean_high - band.mean_low) / 4).tolist()

    def figures(values: Sequence[float]) -> list[Cell]:
        pairs = zip(values, errors, strict=True)
        return ["" if isnan(value) else reading(value, response, error) for value, error in pairs]

    columns: Columns = [
        (heading_of(named, column), [_given(value, column) for value in values.tolist()])
        for column, values in zip(design.columns, predictions.points, strict=True)
    ]
    columns.append((heading_of(named, response), figures(band.values.tolist())))
    if result.fit.agreement:
        levels = predictions.points[0]
        spans = {"Bias": band.values, f"{named.level} interval from": band.mean_low}
        spans = {name: ends - levels for name, ends in (spans | {TO: band.mean_high}).items()}
        columns += [(name, figures(values.tolist())) for name, values in spans.items()]
    else:
        columns += [
            (f"{named.level} interval for the mean, from", figures(band.mean_low.tolist())),
            (TO, figures(band.mean_high.tolist())),
            ("For a new reading, from", figures(band.low.tolist())),
            (TO, figures(band.high.tolist())),
        ]
    remarks = [
        "The model has no value here" if isnan(value) else _OUTSIDE if is_outside else ""
        for value, is_outside in zip(band.values, predictions.extrapolated, strict=True)
    ]
    return [*columns, (Prose("Remark"), remarks)]


def _given(value: float, column: Column) -> Cell:
    return column.levels[int(value)] if column.levels else reading(value, column)


def _inversions(named: NamedFit, result: SingleFit) -> Columns:
    design, inversions = result.data.design, result.inversions
    predictor, response = design.columns[0], design.response.column
    unit, step = natural_step(predictor) if predictor.date_origin else ("", 1)
    of_error = f"Standard error, {unit}" if unit else "Standard error"

    figures = partial(_found, inversions, predictor)
    errors = [each.standard_error / step for each in inversions]
    are_averaged = any(each.replicates > 1 for each in inversions)
    return [
        (heading_of(named, response), [reading(each.reading, response) for each in inversions]),
        ("Readings", [whole(each.replicates) if are_averaged else "" for each in inversions]),
        (heading_of(named, predictor), [root or "none" for root in figures("root")]),
        (of_error, ["" if isnan(e) else to_uncertainty(e, e) for e in errors]),
        (f"{named.level} interval for an unknown, from", figures("low")),
        (TO, figures("high")),
        (f"For the {'line' if named.is_line else 'curve'} itself, from", figures("mean_low")),
        (TO, figures("mean_high")),
        (Prose("Remark"), [_remark(each, predictor) for each in inversions]),
    ]


def _found(answers: Sequence[Inversion | Unknown], predictor: Column, name: str) -> list[Cell]:
    """One figure of each answer, rounded to that answer's error."""
    pairs = [(getattr(each, name), each.standard_error) for each in answers]
    return ["" if isnan(value) else reading(value, predictor, error) for value, error in pairs]


def _remark(inversion: Inversion, predictor: Column) -> str:
    if isnan(inversion.root):
        return "The fit never gives this value"
    remarks = [_OUTSIDE] if inversion.extrapolated else []
    if inversion.high - inversion.low == inf:
        remarks.append("The data do not bound it")
    if inversion.other_roots:
        others = (reading(x, predictor, inversion.standard_error) for x in inversion.other_roots)
        remarks.append(f"Also at {', '.join(map(words_of, others))}")
    return ". ".join(remarks)


def _unknowns(named: NamedFit, result: SingleFit) -> Columns:
    design, unknowns = result.data.design, result.unknowns
    predictor, response = design.columns[0], design.response.column

    figures = partial(_found, unknowns, predictor)
    is_diluted = any(each.dilution != 1 for each in unknowns)
    return [
        ("Sample", [each.name for each in unknowns]),
        (heading_of(named, predictor), [x or "none" for x in figures("x")]),
        (f"{named.level} interval from", figures("low")),
        (TO, figures("high")),
        (Prose("Remark"), [_flag(each, result) for each in unknowns]),
        (f"Mean {heading_of(named, response)}", [mean_of(each.y, response) for each in unknowns]),
        ("CV, %", [if_defined(percent(each.cv)) for each in unknowns]),
        ("Dilution", [shown(each.dilution) if is_diluted else "" for each in unknowns]),
        ("Readings", [whole(each.readings) for each in unknowns]),
    ]


def mean_of(value: float, response: Column) -> Cell:
    """Of a few readings: to about a thousandth of the range of the standards."""
    return reading(value, response, float(np.ptp(response.values[:10_000])) / 100)


def _flag(unknown: Unknown, result: SingleFit) -> str:
    if unknown.is_below_lowest:
        return "Below the lowest standard"
    if not unknown.extrapolated:
        return "Not the only answer" if unknown.as_fitted.other_roots else ""
    if isnan(unknown.x):
        return "Beyond the curve"
    is_above = unknown.x / unknown.dilution > result.data.design.columns[0].values.min()
    return f"{'Above' if is_above else 'Below'} the standards"
