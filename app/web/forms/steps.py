"""The steps of a form, in their order: edit it, open its table, fit it, and update its memory."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from urllib.parse import parse_qs

from ...analysis.inputs import FIELDS, decode, one_column_each, opening_steps, read_data
from ...analysis.run import analyse
from ...messages import InputError, Note
from ...models.catalogue import CALCULATORS
from ...models.declaration import Calculator
from ...plotting.choices import default_drawn
from ...saving.sheets import analysis_in
from ...typography import subscripted
from ..submission import MOST_FIELDS, Fields, Submission, fields_by_name
from . import following, roles, source, stale_choices
from .controls import GRID_FIELDS
from .draft import Draft
from .fields import (
    COLUMN_FIELDS,
    PART_FIELDS,
    UNKNOWN_ROLES,
    clear,
    filled_lists,
    is_filled,
    predictor_lists,
)
from .memory import Memory
from .moving import move


def draft_of(submission: Submission) -> Draft:
    """Return the form after the button that was pressed, and any change of data, have acted."""
    calculator = CALCULATORS[submission.name]
    fields, memory = submission.fields.copy(), Memory.of(submission.fields)
    for name, values in memory.grid_fields.items():
        fields.setlistdefault(name, values)
    _press_button(calculator, fields, memory)
    for name in ("x_column", "y_column"):
        fields.setlist(name, one_column_each(fields.getlist(name)))

    file = submission.upload if submission.upload is not None else source.carried_file(fields)
    draft = Draft(calculator, submission, fields, memory, file, _uses_table(fields, file))
    if draft.uses_table:
        source.choose_source(draft)
        if not draft.is_other_table:
            roles.change_roles(draft)
    if fields.get("action") == "move":
        move(draft)
    stale_choices.mark_stale_choices(draft)
    roles.change_unknown_roles(draft)
    if observation := fields.get("toggle_row"):
        stale_choices.toggle_exclusion(draft, observation)
    following.follow_grouping(draft)
    return draft


def saved_draft(submission: Submission) -> Draft | None:
    """Return the form of the analysis in the uploaded file, or None if it holds none."""
    sent, file = submission.fields, submission.upload
    # A form's fields belong to the data before, where a program means every field that it sends.
    is_form = "memory" in sent
    if file is None or (is_filled(sent, "sheet") and not is_form):
        return None
    if (saved := analysis_in(file, submission.settings.limits)) is None:
        return None
    fields = Fields({**saved.fields, "show": list(saved.view)})
    if not is_form:
        for name, values in sent.lists():
            fields.setlist(name, values)
    fields["source"], fields["whole_form"] = "table" if "table" in fields else "lists", "on"
    draft = draft_of(replace(submission, name=saved.calculator, fields=fields, upload=None))
    return replace(draft, submission=submission, is_from_workbook=True)


def open_table(draft: Draft) -> None:
    """Decode the request and open its table, to whose headings the roles are then moved."""
    if not draft.uses_table:
        return _decode(draft)
    columns = draft.memory.columns
    # These hold positions in the earlier table, which must not steer the reading of a new one.
    carried = draft.carried_over(columns.choices) if draft.is_other_table else []
    positions = set(carried).intersection(COLUMN_FIELDS)
    _open(draft, without=positions)
    if draft.is_other_source and following.new_positions(columns, draft.table) is None:
        # The earlier sheet, block and layout suit only a source that is laid out alike.
        names = PART_FIELDS if draft.reads_file else ("block", "layout")
        if part := [name for name in names if draft.part(name) and not draft.has_changed(name)]:
            clear(draft.fields, *part)
            _open(draft, without=positions)
    if draft.table and draft.has_table and following.follow_headings(draft, draft.table):
        # A plate map or a computed column may have gone with the roles.
        return _open(draft) if draft.error or draft.table.added else _decode(draft)
    return None


def calculate(draft: Draft) -> None:
    """Give a draft whose table is open its result, or else the reason that it has none."""
    if draft.error or draft.request is None:
        return
    if draft.uses_table and (role := draft.memory.columns.vacant_role):
        message = f"No column is {subscripted(role)} now. Give that role to one of them."
        draft.error = InputError("x_column", message)
        return
    if following.fixed_coefficients(draft):
        with suppress(InputError):
            terms = read_data(draft.request, draft.table, draft.limits).design.labels
            following.follow_terms(draft, terms)
        _decode(draft)
    _fit(draft)
    if stale_choices.excludes_other_values(draft):
        whole = replace(draft, result=None)
        _decode(whole, without={"exclude"})
        _fit(whole)
        if whole.result or draft.result:
            draft.stale.append("exclude")
            draft.request, draft.result, draft.error = whole.request, whole.result, whole.error


def update_fields(draft: Draft) -> None:
    """Put a file's table in the form as text, and clear what was chosen for earlier data."""
    fields, table = draft.fields, draft.table
    fields["source"] = "table" if draft.uses_table else "lists"
    if table and draft.reads_file:
        fields["table"] = table.as_text(source.MOST_TEXT_BYTES) or ""
    if table:
        following.name_by_position(fields, table)
    stale_choices.forget_stale_choices(draft)
    # Text that is no table yet may be a slip, so the file that it would replace is kept.
    if draft.reads_file or draft.has_table:
        source.remember_source(draft)


def remember(draft: Draft, shown_roles: roles.Roles) -> None:
    """Note the choices as the form now shows them, with the data that they were made for."""
    fields, memory, name = draft.fields, draft.memory, draft.calculator.name
    memory.calculator, memory.predictors = name, draft.predictors
    memory.grouping = following.grouping_of(fields)
    hidden = (*GRID_FIELDS, *UNKNOWN_ROLES.values())
    memory.grid_fields = {each: fields.getlist(each) for each in hidden if is_filled(fields, each)}
    if draft.table and draft.has_table:
        following.remember_headings(draft, draft.table, shown_roles)
    if draft.result:
        data = draft.result.data
        memory.y_columns = len(data.dataset.response.positions) or 1
        stale_choices.remember_values(draft, data.dataset)
        if data.design.terms:
            memory.terms[name] = data.design.labels
    elif not following.fixed_coefficients(draft):
        memory.terms.pop(name, None)


def request_fields(draft: Draft) -> Fields:
    """Return the fields to calculate with.

    The form also holds those of its other tab, of other methods and of earlier values.
    """
    kept = ((name, values) for name, values in draft.fields.lists() if name not in draft.stale)
    fields = Fields({name: values for name, values in kept if any(values)})
    fields["source"] = "table" if draft.uses_table else "lists"
    if "memory" in draft.fields:  # A link or a program means every field that it sends.
        of_other_tab = ("n",) if draft.uses_table else (*PART_FIELDS, *COLUMN_FIELDS, "y_as")
        clear(fields, *of_other_tab)
        _drop_options_of_other_methods(draft, fields)
    return fields


def _press_button(calculator: Calculator, fields: Fields, memory: Memory) -> None:
    if fields.get("example"):
        for name, value in calculator.example.items():
            if name != "n":  # The example's size would refuse the user's own data after it.
                fields.setdefault(name, value)
    if fields.get("action") == "add_list":
        fields[f"x{max([1, *predictor_lists(fields).values()]) + 1}"] = ""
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


def _uses_table(fields: Fields, file: bytes | None) -> bool:
    """Return whether to fit the table. With its tab chosen, the lists never stand in for it."""
    tab = fields.get("source")
    has_table = file is not None or is_filled(fields, "table")
    return tab == "table" or (has_table and not (tab == "lists" and filled_lists(fields)))


def _drop_options_of_other_methods(draft: Draft, fields: Fields) -> None:
    """Remove them and say so: an exponent left in the form must not block a method with none."""
    methods = draft.calculator.methods
    chosen = next((method for method in methods if method.name == fields.get("method")), None)
    if chosen is None:
        return
    others = {name for method in methods for name in method.adds}
    for name in sorted(others - chosen.adds - draft.calculator.takes):
        if is_filled(fields, name) and not FIELDS[name].is_default(fields.pop(name)):
            message = f"“{FIELDS[name].label}” is not used by the method {chosen.label}."
            if (note := Note("option_unused", message)) not in draft.notes:
                draft.notes.append(note)


def _decode(draft: Draft, without: Collection[str] = ()) -> None:
    """Set the request, with the error of any fields that had to be left out of it."""
    given, file = fields_by_name(request_fields(draft)), draft.file if draft.reads_file else None
    draft.request = draft.error = None
    while draft.request is None:
        given = {name: value for name, value in given.items() if name not in without}
        try:
            draft.request = decode(draft.calculator, given, draft.limits, file)
        except InputError as error:
            draft.error, without = draft.error or error, error.by_field()
            if given.keys().isdisjoint(without):
                return


def _open(draft: Draft, without: Collection[str] = ()) -> None:
    """Decode the request, and set the table as far as its opening steps succeed."""
    _decode(draft, without)
    draft.table = None
    if draft.memory.source.file and draft.file is None and not is_filled(draft.fields, "table"):
        draft.error = InputError("file", "Choose the file again, or paste a table.")
    elif draft.request:
        try:
            for table in opening_steps(draft.request, draft.limits):
                draft.table = table
        except InputError as error:
            draft.error = draft.error or error


def _fit(draft: Draft) -> None:
    if draft.request and not draft.error:
        try:
            draft.result = analyse(draft.request, draft.limits, draft.table)
        except InputError as error:
            draft.error = error
