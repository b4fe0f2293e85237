"""Carry a form's data to another calculator, without the options that do not suit it."""

from ...analysis.decoding import decode
from ...analysis.fields import FIELDS, fields_of
from ...messages import InputError, Note, listing
from ...models.declaration import Calculator
from ...reading import Limits
from ..fields import fields_by_name
from ..serving.submission import Fields
from .lists import filled_lists, is_filled
from .memory import Memory

_OF_ONE_MODEL = ("method", "fix_", "start", "bounds", "derive", "share", "x_scale", "show")
_NEVER_MISSED = {"method", "x_scale", "show", "degree", "formula", "variable", "models", "formulas"}
_NEVER_MISSED |= {"errors", "azimuth"}


def move(
    calculator: Calculator, fields: Fields, asked: Fields, memory: Memory, limits: Limits
) -> list[Note]:
    """Removes what cannot come along, unless the button `asked` for it, and says what it was."""
    count = calculator.predictors.count
    if count and len(chosen := fields.poplist("x_column")) >= count:
        fields.setlist("x_column", chosen[:count])
    lost = [name for name in fields if name.startswith(_OF_ONE_MODEL) and name not in asked]
    if "predict_x" in fields and memory.predictors not in (0, _predictors(calculator, fields)):
        lost.append("predict_x")  # Its points have a value for each of the old predictors.
    missed = [name for name in lost if is_filled(fields, name)]
    for name in lost:
        del fields[name]
    for name in _refused(calculator, fields, limits):
        missed.append(name)
        del fields[name]
    if missed := [_label(name) for name in missed if name not in _NEVER_MISSED]:
        message = f"Not carried over from the last calculator: {listing(missed)}."
        return [Note("left_behind", message)]
    return []


def _predictors(calculator: Calculator, fields: Fields) -> int:
    """As far as can be told before the data are read."""
    if fields.get("source") == "table":
        return calculator.predictors.count or len(fields.getlist("x_column"))
    return calculator.predictors.count or len(filled_lists(fields)) - 1


def _label(name: str) -> str:
    return f"“{FIELDS[name].label}”" if name in FIELDS else name.replace("fix_", "the fixed ")


def _refused(calculator: Calculator, fields: Fields, limits: Limits) -> list[str]:
    """A field that this calculator has stays, even with a faulty value, to be corrected there."""
    try:
        decode(calculator, fields_by_name(fields), limits)
    except InputError as error:
        own = fields_of(calculator.name)
        return [name for name in error.by_field() if name in fields and name not in own]
    return []
