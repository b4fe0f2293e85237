"""Carry a form to another calculator, and set aside what does not suit it until one does."""

from ...analysis.inputs import FIELDS, decode, fields_of
from ...messages import InputError, Note, listing
from ...models.declaration import Predictors
from ..submission import fields_by_name
from .controls import Scope, fields_in
from .draft import Draft
from .fields import FIXED_PREFIX, clear, filled_lists, is_chosen, is_filled, label_of

_NEVER_MISSED = {"method", "x_scale", "degree", "formula", "variable", "models", "formulas"}
_NEVER_MISSED |= {"errors", "azimuth"}
"""Nobody expects these to come along, so no note says that they did not."""
_LONGEST_SET_ASIDE = 100_000  # It travels both ways with each request.


def move(draft: Draft) -> None:
    """Fit the form to its new calculator, and say what stays behind and what comes back.

    The fields that the button itself set are kept in any case.
    """
    fields, aside = draft.fields, draft.memory.set_aside
    clear(fields, *{"show", "open"}.difference(draft.submission.overrides))
    left = _set_aside_own_options(draft)
    _choose_x_columns(draft)
    returned = _bring_back(draft)
    for name in _refused(draft):
        left.append(name)
        if sum(map(len, values := fields.poplist(name))) <= _LONGEST_SET_ASIDE:
            aside[name] = values
    for sentence, names in (
        ("Not carried over from the last calculator", [n for n in left if n not in returned]),
        ("Back from an earlier calculator", [n for n in returned if n not in left]),
    ):
        if labels := [label_of(name) for name in names if name not in _NEVER_MISSED]:
            draft.notes.append(Note("moved", f"{sentence}: {listing([*dict.fromkeys(labels)])}."))


def _set_aside_own_options(draft: Draft) -> list[str]:
    """Put the options of the last calculator's model under its name, and return their fields."""
    fields, memory, asked = draft.fields, draft.memory, draft.submission.overrides
    own = [*fields_in(Scope.MODEL), *(name for name in fields if name.startswith(FIXED_PREFIX))]
    if memory.predictors not in (0, _predictor_count(draft)):
        own.append("predict_x")  # Its points have a value for each of the old predictors.
    left = [name for name in own if name not in asked and is_filled(fields, name)]
    memory.set_aside |= {f"{memory.calculator}/{name}": fields.poplist(name) for name in left}
    return left


def _choose_x_columns(draft: Draft) -> None:
    """Keep as many x columns as the calculator takes, and the whole choice aside."""
    fields, aside = draft.fields, draft.memory.set_aside
    chosen, earlier = fields.poplist("x_column"), aside.pop("x_column", [])
    if chosen == earlier[: len(chosen)] and "x_column" not in draft.submission.overrides:
        chosen = [column for column in earlier if column not in fields.getlist("y_column")]
    count = draft.calculator.predictors.count or len(chosen)
    fields.setlist("x_column", chosen[:count] if len(chosen) >= count else [])
    if chosen and len(chosen) != count:
        aside["x_column"] = chosen


def _bring_back(draft: Draft) -> list[str]:
    """Put back in the form what this calculator may take, and return the names of its fields."""
    fields, calculator, aside = draft.fields, draft.calculator, draft.memory.set_aside
    returned = []
    for key in [*aside]:
        owner, _, name = key.rpartition("/")
        # A further list would change the meaning of a formula.
        is_unwanted = calculator.predictors is Predictors.AS_IN_FORMULA and name not in FIELDS
        if owner == calculator.name or not (owner or is_unwanted or name == "x_column"):
            values = aside.pop(key)
            if not is_chosen(fields, name):
                fields.setlist(name, values)
                returned.append(name)
    return returned


def _predictor_count(draft: Draft) -> int:
    """Return the number of predictors, as far as it can be told before the data are read."""
    fields = draft.fields
    given = len(fields.getlist("x_column")) if draft.uses_table else len(filled_lists(fields)) - 1
    return draft.calculator.predictors.count or given


def _refused(draft: Draft) -> list[str]:
    """Return the fields that this calculator lacks. One with a faulty value stays to be mended."""
    try:
        decode(draft.calculator, fields_by_name(draft.fields), draft.limits)
    except InputError as error:
        own = fields_of(draft.calculator.name)
        return [name for name in error.by_field() if name in draft.fields and name not in own]
    return []
