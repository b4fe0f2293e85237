"""What a result says of the steps that prepared its data, and its plate of concentrations."""

from collections.abc import Iterator

from ..analysis.inputs import FitInput
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..messages import counted
from ..preparing.references import Reference
from ..preparing.wells import Wells
from ..rounding import to_digits
from .choices import options_of
from .content import Element, Paragraph, Place, ResultSection
from .plates import plate_picture
from .single.named import NamedFit
from .topics.unknowns import found_values

_CORRECTED = {
    (True, False): "the reading less the blank",
    (False, True): "a percentage of the control",
    (True, True): "100·(reading − blank)/(control − blank)",
}
"""The key says whether there is a blank, and whether there is a control."""


def condition_sentence(data: FitInput) -> str:
    """Return the sentence that limits the summary to the rows that were chosen, if some were."""
    condition = " ".join(options_of(data).where.split())
    return f"Only the rows where {condition} are used." if condition else ""


def correction_sentences(data: FitInput) -> str:
    """Return what the method line must say of a blank and a control."""
    references = data.preparation.references
    if not references:
        return ""
    fields = [each.field for each in references]
    formula = _CORRECTED["blank" in fields, "control" in fields]
    is_by_group = len(set(data.preparation.corrections.values())) > 1
    sources = ", and ".join(
        f"the {each.field} is {_described(each, is_by_group)}" for each in references
    )
    whose = " or ".join(f"the {field}" for field in fields)
    return f"y is {formula}, where {sources}. The errors do not include those of {whose}."


def preparation_sections(result: Result) -> Iterator[ResultSection]:
    """Yield the plate, if the data are one."""
    data = result.data
    if (wells := data.preparation.wells) and not data.group:
        yield ResultSection("plate", lambda: _plate(result, wells), Place.BELOW_PLOT, sheet="Plate")


def _described(reference: Reference, is_by_group: bool) -> str:
    if reference.rows is None:
        return to_digits(reference.value, 15).typeset
    rows = "each group’s rows" if is_by_group else counted(int(reference.rows.sum()), "row")
    link = "with" if any(sign in reference.text for sign in "=<>≤≥≠") else "labelled"
    return f"the mean of {rows} {link} {reference.text}" + " (or of common ones)" * is_by_group


def _plate(result: Result, wells: Wells) -> Iterator[Element]:
    """Yield the plate with each unknown's concentration in its wells, or else with its readings."""
    if isinstance(result, SingleFit) and result.unknowns and wells.plate.has_unknowns:
        named = NamedFit(result)
        predictor = result.data.design.columns[0]
        samples = ((each.name, each.dilution) for each in result.unknowns)
        found = dict(zip(samples, found_values(result), strict=True))
        cells = [found.get(each, "") for each in wells.plate.samples]
        title = f"{named.original_heading(predictor)} on the plate"
        yield plate_picture(title, wells.plate, wells.readings, cells, wells)
        hint = "Each unknown’s wells show its result, allowing for its dilution. "
        yield Paragraph(f"{hint}Wells are shaded by their readings.", "guide")
    elif wells.disagreeing:
        yield plate_picture("Readings on the plate", wells.plate, wells.readings, None, wells)
