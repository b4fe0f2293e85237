"""From an uploaded file and the fields sent with it, to the fields that repeat a saved analysis."""

from collections.abc import Mapping
from typing import NamedTuple

from ..analysis.inputs import FIELDS, fields_of, is_blank
from ..limits import Limits
from ..messages import Note, Remedy, listing
from ..models.catalogue import CALCULATORS
from .analysis import SavedAnalysis, TypedFields
from .sheets import analysis_in

_OF_ONE_MODEL = ("method", "fix_", "start", "bounds", "derive", "share", "x_scale")
"""These speak of one calculator's parameters, and mean something else to another, or nothing."""


class Opened(NamedTuple):
    """The fields and the file to decode, with notes on how they came about."""

    fields: dict[str, object]
    file: bytes | None
    notes: tuple[Note, ...] = ()


def with_saved_fields(
    calculator: str, sent: Mapping[str, object], file: bytes | None, limits: Limits
) -> Opened:
    """Return the fields of a saved workbook, under those that were sent with it.

    Any other file stays a file, and so does a workbook of which one sheet is asked for.
    """
    saved = analysis_in(file, limits) if file and is_blank(sent.get("sheet")) else None
    if saved is None:
        return Opened(dict(sent), file)
    is_own = calculator == saved.calculator
    fields, notes = (saved.fields, ()) if is_own else _moved(saved, calculator)
    # An empty field wins too, since that is how a saved choice is taken back.
    sent = {name: value for name, value in sent.items() if value is not None and name != "source"}
    return Opened({**as_arguments(fields), **sent}, None, notes)


def as_arguments(fields: TypedFields) -> dict[str, object]:
    """Return a list for each field that may be repeated, and the text of each other."""
    return {
        name: texts if name in FIELDS and FIELDS[name].is_repeated else texts[0]
        for name, texts in fields.items()
    }


def _moved(saved: SavedAnalysis, calculator: str) -> tuple[TypedFields, tuple[Note]]:
    """Return the fields that another calculator can take, and a warning that lists the rest."""
    taken = fields_of(calculator)
    lost = [
        name
        for name in saved.fields
        if name.startswith(_OF_ONE_MODEL) or (name in FIELDS and name not in taken)
    ]
    title = CALCULATORS[saved.calculator].title
    message = f"This workbook was saved from “{title}”, so this is another analysis of its data."
    if lost:
        message += f" It leaves out {listing(lost, 12)}."
    remedy = Remedy(f"Open it in {title}", {}, saved.calculator)
    kept = {name: texts for name, texts in saved.fields.items() if name not in lost}
    return kept, (Note("other_calculator", message, "warning", remedies=(remedy,)),)
