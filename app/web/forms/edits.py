"""Make a draft of what a form or a link sent. A button edits the fields before they are read."""

from urllib.parse import parse_qs

from ...analysis.inputs import one_column_each
from ...messages import InputError
from ...models.declaration import Calculator
from ...plotting.choices import default_drawn
from ...reading import Limits
from ..serving.submission import MOST_FIELDS, Fields, Submission
from .draft import Draft
from .exclusions import toggled
from .files import carried_file, choose_source
from .lists import grouping_of, predictor_lists, table_is_in_use
from .memory import Memory
from .moving import move
from .roles import change_roles
from .stale_choices import mark_stale_choices
from .unknowns import change_unknown_roles


def draft_of(calculator: Calculator, submission: Submission, limits: Limits) -> Draft:
    """Return the form after the button that was pressed, and any change of data, have acted."""
    fields, memory = submission.fields.copy(), Memory.of(submission.fields)
    for name, values in memory.grid_fields.items():
        fields.setlistdefault(name, values)
    _press_button(calculator, fields, memory)
    for name in ("x_column", "y_column"):
        fields.setlist(name, one_column_each(fields.getlist(name)))

    file = submission.upload if submission.upload is not None else carried_file(fields)
    uses_table = table_is_in_use(fields, has_file=file is not None)
    draft = Draft(calculator, fields, submission.fields, memory, uses_table, file)
    if uses_table:
        choose_source(draft, is_upload=submission.upload is not None)
        if not draft.is_other_table:
            change_roles(draft)
    if fields.get("action") == "move":
        move(draft, submission.overrides, limits)
    mark_stale_choices(draft)
    change_unknown_roles(draft)
    if observation := fields.get("toggle_row"):
        _toggle(draft, observation, limits)
    _follow_grouping(draft)
    return draft


def _press_button(calculator: Calculator, fields: Fields, memory: Memory) -> None:
    if fields.get("example"):
        for name, value in calculator.example.items():
            if name != "n":  # The example's size would refuse the user's own data after it.
                fields.setdefault(name, value)
    if fields.get("action") == "add_list":
        fields[f"x{max(1, *predictor_lists(fields).values(), 0) + 1}"] = ""
    if preset := fields.get("preset"):
        fields["formula"] = preset
    if column := fields.get("go_to_column"):
        fields["first_column"] = column
    if "nothing" in (drawn := fields.getlist("draw")):  # It is sent whichever boxes are ticked.
        ticked = [name for name in drawn if name != "nothing"]
        is_default = set(ticked) == set(default_drawn(calculator.name))
        fields.setlist("draw", [] if is_default else ticked or ["nothing"])
    settings = "&".join(fields.get("set", "").split("&")[:MOST_FIELDS])
    for name, values in parse_qs(settings, keep_blank_values=True).items():
        fields.setlist(name, [*fields.getlist(name), *values] if name == "show" else values)
        memory.values.choices.pop(name, None)  # An answer is meant for the data now in the form.


def _follow_grouping(draft: Draft) -> None:
    """Clear the reference group when the groups change, and the sharing when they go."""
    fields, before = draft.fields, draft.memory.grouping
    if before and (now := grouping_of(fields)) != before:
        fields.poplist("reference")
        if not now:
            fields.poplist("share")


def _toggle(draft: Draft, observation: str, limits: Limits) -> None:
    """Exclude or restore a row, such as "4", or one replicate, such as "4:3"."""
    excluded = "" if "exclude" in draft.stale else draft.fields.get("exclude", "")
    draft.stale = [name for name in draft.stale if name != "exclude"]
    y_columns = min(max(draft.memory.y_columns, 1), limits.groups)
    try:
        draft.fields["exclude"] = toggled(excluded, observation, y_columns, limits.rows)
    except InputError:  # Reading the data will say what is wrong with the list.
        draft.fields["exclude"] = f"{excluded}, {observation}".lstrip(", ")
