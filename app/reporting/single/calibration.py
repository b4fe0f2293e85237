"""A fit as a calibration: its limits, and its standards read back."""

from collections.abc import Iterator
from math import isnan

import numpy as np

from ...inference.calibration import Calibration, by_each_weighting
from ...inference.unknowns import MOST_STANDARDS
from ...reading import Column
from ..content import (
    Action,
    Cell,
    Element,
    Figure,
    Figures,
    Paragraph,
    Place,
    ResultSection,
    ResultTable,
)
from ..estimates import Columns, if_defined
from ..names import WEIGHTS
from ..numbers import UNDEFINED
from ..rounding import near_one, percent, reading, shown, whole
from .answers import heading_of, mean_of
from .named import NamedFit
from .rows import MOST_ROWS_SHOWN

_NO_STANDARDS = (
    "Standards are read back from a fit of one predictor that only rises or only falls, "
    f"for up to {MOST_STANDARDS:,} different values."
)
_ADVICE = (
    "R² hardly notices the lowest standards. Prefer the weighting with the least relative "
    "standard error. A dash marks a weighting that some row cannot take."
)


def standard_sections(named: NamedFit) -> Iterator[ResultSection]:
    """Beside the unknowns that rest on them. A line's have a place in its own section."""
    result = named.result
    if result.unknowns:
        yield ResultSection("standards", lambda: _standards(named), sheet="Standards")


def calibration_sections(named: NamedFit) -> Iterator[ResultSection]:
    result = named.result
    is_in_use = result.inversions or result.unknowns or result.fit.sample.weighting
    if calibration := result.calibration:
        place = Place.UNFOLDED if misreading(named) else Place.FOLDED
        is_wanted = (
            is_in_use or place is Place.UNFOLDED or "calibration" in result.data.request.show
        )
        title, sheet = "Calibration: limits and standards", "Standards" if is_wanted else ""
        yield ResultSection(
            "calibration", lambda: _elements(named, calibration), place, title, sheet
        )
    elif _could_calibrate(named) and not result.unknowns:
        sheet = "Standards" if result.inversions else ""
        title = "As a calibration: standards read back"
        yield ResultSection("standards", lambda: _standards(named), Place.FOLDED, title, sheet)


def _could_calibrate(named: NamedFit) -> bool:
    if named.fit.agreement or named.columns[0].date_origin:
        return False
    return "unknowns" in named.result.model.takes


def _standards(named: NamedFit) -> Iterator[Element]:
    if not (standards := named.result.standards):
        yield Paragraph(_NO_STANDARDS, "hint")
        return
    design = named.result.data.design
    predictor, response = design.columns[0], design.response.column
    is_repeated = any(each.readings > 1 for each in standards)
    signal = f"{'Mean ' if is_repeated else ''}{heading_of(named, response)}"
    columns: Columns = [
        (heading_of(named, predictor), [reading(each.x, predictor) for each in standards]),
        ("Readings", [whole(each.readings) if is_repeated else "" for each in standards]),
        (signal, [mean_of(each.y, response) for each in standards]),
        ("CV, %", [if_defined(percent(each.cv)) for each in standards]),
        ("Read back", [_read_back(each.read_back, predictor) for each in standards]),
        ("Recovery, %", [if_defined(percent(each.recovery)) for each in standards]),
    ]
    yield ResultTable.of_columns("Standards read back", columns, is_sortable=len(standards) > 15)


def _read_back(value: float, predictor: Column) -> Cell:
    if isnan(value):
        return "none"
    scale = min(abs(value), float(np.ptp(predictor.values[:10_000])))
    return reading(value, predictor, scale / 100 if predictor.date_origin is None else 0)


def misreading(named: NamedFit) -> Paragraph | None:
    """Of the lowest standard, although R² looks excellent."""
    calibration = named.result.calibration
    if not (calibration and named.fit.statistics.r_squared > 0.99 and calibration.spans_decades):
        return None
    if not abs(error := calibration.percent_errors[calibration.lowest]) > 20:
        return None
    return Paragraph(
        f"As a calibration, this line reads its lowest standard {abs(error):.0f}% "
        f"{'high' if error > 0 else 'low'}. The weightings are compared under Calibration.",
        "aside",
    )


def _elements(named: NamedFit, calibration: Calibration) -> Iterator[Element]:
    yield Figures("Limits", _limits(named, calibration))
    weighted = by_each_weighting(named.fit, named.result.data.options)
    headings = ["Weights", "α", "β", "R²", "Relative standard error, %", "Lowest standard, % off"]
    rows = [_weighting(named, rule, each) for rule, each in weighted.items()]
    yield ResultTable("Weightings side by side", headings, rows)
    yield Paragraph(_ADVICE, "hint")

    sample = named.fit.sample
    chosen = np.argsort(np.abs(calibration.standards), kind="stable")[:MOST_ROWS_SHOWN]
    errors = calibration.percent_errors[chosen].tolist()
    columns: Columns = [
        ("Row", [*map(whole, sample.rows[chosen].tolist())]),
        ("Standard", [shown(value, 17) for value in calibration.standards[chosen].tolist()]),
        ("Read back", [shown(value, 4) for value in calibration.read_back[chosen].tolist()]),
        ("Recovery, %", [percent(100 + error) for error in errors]),
    ]
    for rule, each in weighted.items():
        if each:
            heading = f"% off, {'unweighted' if rule == 'none' else WEIGHTS[rule]}"
            columns.append((heading, [percent(v, "+") for v in each.percent_errors[chosen]]))
    which = "Standards" if len(chosen) == sample.size else f"The lowest {len(chosen)} standards"
    yield ResultTable.of_columns(f"{which} under each weighting", columns)


def _limits(named: NamedFit, calibration: Calibration) -> list[Figure]:
    noise, din = "s", f"DIN 32645, one-sided at {named.level}"
    if calibration.replicates > 1:
        din += f", for a mean of {calibration.replicates} readings"
    if (weighting := named.fit.sample.weighting) and not weighting.is_even:
        noise, din = "(standard error of α)", "omitted: DIN 32645 assumes equal scatter"
    relative = shown(calibration.relative_standard_error, 3)
    return [
        Figure("Limit of detection, LOD", shown(calibration.lod, 4), f"3.3·{noise}/|β|"),
        Figure("Limit of quantitation, LOQ", shown(calibration.loq, 4), f"10·{noise}/|β|"),
        Figure("Decision limit", shown(calibration.decision_limit, 4), din),
        Figure("Relative standard error, %", relative, "of the standards, without blanks"),
    ]


def _weighting(named: NamedFit, rule: str, calibration: Calibration | None) -> list[Cell]:
    if calibration is None:
        return [WEIGHTS[rule], *[UNDEFINED] * 5]
    name: Cell = WEIGHTS[rule]
    if not named.result.dataset.error_columns:
        name = Action(WEIGHTS[rule], "set", "", {"weights": rule}, f"Weights: {WEIGHTS[rule]}")
    return [
        name,
        *(shown(parameter.value) for parameter in calibration.fit.parameters),
        near_one(calibration.fit.statistics.r_squared),
        shown(calibration.relative_standard_error, 3),
        percent(calibration.percent_errors[calibration.lowest], "+"),
    ]
