"""Carry a form's data to another calculator, without the options that do not suit it."""

from collections.abc import Mapping

from ...analysis.decoding import decode
from ...analysis.fields import FIELDS, fields_of
from ...messages import InputError, Note, listing
from ...models.declaration import Calculator, Predictors
from ...reading import Limits
from ..fields import fields_by_name
from ..serving.submission import Fields
from .conditional_controls import FIXED_PREFIX
from .controls import Scope, fields_in
from .lists import filled_lists, is_filled, predictor_lists
from .memory import Memory

_OF_ONE_MODEL = (*fields_in(Scope.MODEL), "show")
_NEVER_MISSED = {"method", "x_scale", "show", "degree", "formula", "variable", "models", "formulas"}
_NEVER_MISSED |= {"errors", "azimuth"}
# Unlike a weighting, these cannot change a fit unseen when they come back.
_WORTH_KEEPING = {"unknowns", "predict_x", "predict_y", "replicates", "formula", "formulas"}
_LONGEST_KEPT = 100_000


def move(
    calculator: Calculator, fields: Fields, asked: Fields, memory: Memory, limits: Limits
) -> tuple[list[Note], dict[str, str]]:
    """Removes what cannot come along, unless the button `asked` for it. Gives a note on that, and
    the typed text to set aside for a later calculator that can take it."""
    count = calculator.predictors.count
    if count and len(chosen := fields.poplist("x_column")) >= count:
        fields.setlist("x_column", chosen[:count])
    set_aside = _bring_back(calculator, fields, memory.set_aside)
    lost = [name for name in fields if name in _OF_ONE_MODEL or name.startswith(FIXED_PREFIX)]
    lost = [name for name in lost if name not in asked]
    if "predict_x" in fields and memory.predictors not in (0, _predictors(calculator, fields)):
        lost.append("predict_x")  # Its points have a value for each of the old predictors.
    missed = [name for name in lost if is_filled(fields, name)]
    for name in lost:
        del fields[name]

    worth_keeping = _WORTH_KEEPING.union(predictor_lists(fields))
    for name in _refused(calculator, fields, limits):
        missed.append(name)
        if len(text := fields.pop(name)) <= _LONGEST_KEPT and name in worth_keeping:
            set_aside[name] = text
    labels = [_label(name) for name in missed if name not in (*_NEVER_MISSED, *memory.set_aside)]
    message = f"Not carried over from the last calculator: {listing(labels)}."
    return [Note("left_behind", message)] if labels else [], set_aside


def _bring_back(calculator: Calculator, fields: Fields, kept: Mapping[str, str]) -> dict[str, str]:
    """Gives what stays aside: a further list would change the meaning of a formula."""
    staying = {}
    for name, text in kept.items():
        if name not in FIELDS and calculator.predictors is Predictors.AS_IN_FORMULA:
            staying[name] = text
        elif not is_filled(fields, name):
            fields[name] = text
    return staying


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
