"""A fit as a calibration: its limits, and how well each weighting reads the standards."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...inference.calibration import Calibration, spans_decades
from ...rounding import UNDEFINED, near_one, percent, to_digits, whole
from ..choices import options_of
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
from ..estimates import Columns
from ..names import WEIGHTS
from ..rows import MOST_ROWS_SHOWN
from ..single.named import NamedFit
from ..values import in_column_units
from .topic import Keys, Topic
from .unknowns import standards_table

_MOST_STANDARDS, _MOST_ROWS = 15, 200
"""Standards are made up by hand, at a few levels with a few replicates each."""
_LEAST_R_SQUARED = 0.98
"""No laboratory would accept a calibration that fits less closely."""
_MOST_PERCENT_OFF = 20
"""The usual limit in bioanalysis for the error of the lowest standard, read back."""
_ADVICE = (
    "R² hardly notices the lowest standards. Prefer the weighting with the least relative "
    "standard error. A dash marks a weighting that some row cannot take."
)


class CalibrationTopic(Topic):
    """What a fit tells as a calibration, where its data look like standards or it is so used."""

    def sections(self) -> Iterator[ResultSection]:
        named, result = self.named, self.named.result
        is_asked = {"calibration", "standards"} & {*options_of(result.data).show}
        is_wanted = is_asked or result.inversions or result.unknowns
        if not (self._is_possible and (is_wanted or self._looks_like_standards())):
            return
        if calibration := result.calibration:
            place = Place.UNFOLDED if (is_misread := any(self.remarks())) else Place.FOLDED
            sheet = "Standards" if is_wanted or is_misread or named.fit.sample.weighting else ""
            make, title = (
                partial(_elements, named, calibration),
                "Calibration: limits and standards",
            )
            yield ResultSection("calibration", make, place, title, sheet)
        elif not result.unknowns:
            title, sheet = "Calibration: standards read back", "Standards" if is_wanted else ""
            make = partial(standards_table, named)
            yield ResultSection("standards", make, Place.FOLDED, title, sheet)

    def remarks(self) -> Iterator[Paragraph]:
        """Yield a remark if the line reads its lowest standard badly, though R² looks excellent."""
        calibration = self.named.result.calibration
        if not (calibration and self._is_possible and self._looks_like_standards()):
            return
        error = calibration.percent_errors[calibration.lowest]
        if calibration.spans_decades and abs(error) > _MOST_PERCENT_OFF:
            yield Paragraph(
                f"As a calibration, this line reads its lowest standard {abs(error):.0f}% "
                f"{'high' if error > 0 else 'low'}. The weightings are compared under Calibration.",
                "aside",
            )

    def keys(self) -> Keys:
        return {"calibration": self.named.result.calibration}

    @property
    def _is_possible(self) -> bool:
        return "unknowns" in self.named.result.model.takes and not self.named.columns[0].date_origin

    def _looks_like_standards(self) -> bool:
        """Return whether a few levels of x, from near zero, lie close to a usable curve."""
        result, model = self.named.result, self.named.result.model
        x = result.data.design.columns[0].values
        if len(x) > _MOST_ROWS or not result.fit.statistics.r_squared > _LEAST_R_SQUARED:
            return False
        if not (0 <= x.min() <= x.max() / 2 and len(np.unique(x)) <= _MOST_STANDARDS):
            return False
        # Curved calibrations are polynomials, powers or the curves of assays, with a log axis.
        is_customary = model.is_classic or model.defaults.get("x_scale") == "log"
        is_dilution = is_customary and spans_decades(x)
        return bool(result.calibration or (is_dilution and result.standards))


def _elements(named: NamedFit, calibration: Calibration) -> Iterator[Element]:
    """Yield the limits, the weightings side by side, and each standard under each of them."""
    yield Figures("Limits", _limits(named, calibration))
    weighted = named.result.calibrations_by_weighting
    headings = ["Weights", "α", "β", "R²", "Relative standard error, %", "Lowest standard, % off"]
    rows = [_weighting(named, rule, each) for rule, each in weighted.items()]
    yield ResultTable("Weightings side by side", headings, rows)
    yield Paragraph(_ADVICE, "hint")

    sample = named.fit.sample
    chosen = np.argsort(np.abs(calibration.standards), kind="stable")[:MOST_ROWS_SHOWN]
    errors = calibration.percent_errors[chosen].tolist()
    columns: Columns = [
        ("Row", [*map(whole, sample.rows[chosen].tolist())]),
        ("Standard", [in_column_units(x, named.columns[0]) for x in calibration.standards[chosen]]),
        ("Read back", [to_digits(value, 4) for value in calibration.read_back[chosen].tolist()]),
        ("Recovery, %", [percent(100 + error) for error in errors]),
    ]
    for rule, each in weighted.items():
        if each:
            heading = f"% off, {'unweighted' if rule == 'none' else WEIGHTS[rule]}"
            columns.append((heading, [percent(v, "+") for v in each.percent_errors[chosen]]))
    which = "Standards" if len(chosen) == sample.size else f"The lowest {len(chosen)} standards"
    yield ResultTable.of_columns(f"{which} under each weighting", columns)


def _limits(named: NamedFit, calibration: Calibration) -> list[Figure]:
    noise, about, din = "s", "", f"DIN 32645, one-sided at {named.level}"
    if calibration.replicates > 1:
        din += f", for a mean of {calibration.replicates} readings"
    if (weighting := named.fit.sample.weighting) and not weighting.is_even:
        noise = "√(s₀² + SE(α)²)"
        din = "omitted: DIN 32645 assumes equal scatter"
        about = ", where s₀ is the scatter of the lowest standard"
    relative = to_digits(calibration.relative_standard_error, 3)
    return [
        Figure("Limit of detection, LOD", to_digits(calibration.lod, 4), f"3.3·{noise}/|β|{about}"),
        Figure("Limit of quantitation, LOQ", to_digits(calibration.loq, 4), f"10·{noise}/|β|"),
        Figure("Decision limit", to_digits(calibration.decision_limit, 4), din),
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
        *(to_digits(parameter.value) for parameter in calibration.fit.parameters),
        near_one(calibration.fit.statistics.r_squared),
        to_digits(calibration.relative_standard_error, 3),
        percent(calibration.percent_errors[calibration.lowest], "+"),
    ]
