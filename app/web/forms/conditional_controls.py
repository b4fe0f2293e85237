"""When the data call for a control, and how it adapts to them. `controls.py` names these."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import islice

import numpy as np

from ...analysis.inputs import FIELDS, FieldSpec, counts_of
from ...arrays import Floats
from ...messages import listing
from ...models.declaration import SUBJECTS, Model, Predictors
from ...preparing.offers import MOST_ASSAY_ROWS, REFERENCES_OFFERED, UNKNOWNS_OFFERED
from ...preparing.plates import plate_of
from ...reading import Column
from ...typography import subscripted
from .lists import is_filled
from .situation import Situation
from .widgets import Specs, as_checkboxes, entries, with_looks

FIXED_PREFIX = "fix_"
SHARE_ID = "shared"
"""The id of the control for `share`, whose own name is the id of the result's link."""

_MOST_CONTROLS_OF_A_FIELD = 40  # More would bury the rest of the form.
_MOST_GROUPS_OFFERED = 400  # Enough for a screening plate.
_ROWS_SEARCHED_FOR_REPEATS = 10_000  # Sorting a million would slow the page noticeably.
_CHARACTERS_SEARCHED = 100_000
_LIKE_A_CODE = re.compile(r"(?<![\w.])(?:-[1-9]|99|888)")
"""The numbers that people write for no value: -1, -999, 99, 8888 and their like."""
_HAS_DECIMAL_POINT = re.compile(r"(?<![\d.])\d+\.(?:\d{1,2}|\d{4,})(?![\d.])")
_DEPENDS_ON_DECIMAL_MARK = re.compile(r"(?<![\d.])[1-9]\d{0,2}[.,]\d{3}(?!\d)")


def only_when_set(_: Situation) -> bool:
    """Return False, for a control that a button or a link brings up by filling it."""
    return False


def uses_table(situation: Situation) -> bool:
    return situation.uses_table


def has_table(situation: Situation) -> bool:
    return situation.table is not None


def has_plate(situation: Situation) -> bool:
    return plate_of(situation.table) is not None


def may_have_references(situation: Situation) -> bool:
    """Return whether a table may hold a blank or a control: it has rows at x = 0, or with no x."""
    table, dataset = situation.table, situation.dataset
    if table is None or dataset is None or table.rows > MOST_ASSAY_ROWS or dataset.predictors[1:]:
        return False
    x, codes = dataset.predictors[0], {note.code for note in dataset.notes}
    has_zero = x.date_origin is None and bool((x.values == 0).any())
    is_partial = dataset.rows_given > len(np.union1d(dataset.rows, dataset.excluded_rows))
    return has_zero or is_partial or REFERENCES_OFFERED in codes or has_plate(situation)


def has_rows_without_x(situation: Situation) -> bool:
    notes = situation.dataset.notes if situation.dataset else ()
    return any(note.code == UNKNOWNS_OFFERED for note in notes)


def has_one_predictor(situation: Situation) -> bool:
    return situation.predictors == 1


def has_two_predictors(situation: Situation) -> bool:
    return situation.predictors == 2


def has_one_x_list(situation: Situation) -> bool:
    return situation.predictors == 1 and not situation.uses_table


def has_several_y_columns(situation: Situation) -> bool:
    return situation.dataset is not None and len(situation.dataset.response.positions) > 1


def lacks_table(situation: Situation) -> bool:
    return not situation.uses_table


def lacks_totals(situation: Situation) -> bool:
    """Return whether y may be counts whose totals no column gives."""
    dataset = situation.dataset
    return not situation.uses_table or dataset is None or bool(situation.fields.get("trials"))


def has_labels_as_y(situation: Situation) -> bool:
    return situation.dataset is not None and bool(counts_of(situation.dataset).levels)


def event_menu(situation: Situation, spec: FieldSpec) -> Specs:
    """Return a menu of y's two labels, if they are known."""
    if not (situation.dataset and (labels := counts_of(situation.dataset).levels)):
        return {spec.name: spec}
    no, yes = labels
    is_chosen = is_filled(situation.fields, spec.name)
    choices = {situation.fields[spec.name] if is_chosen else "": yes, no: no}
    return {spec.name: replace(spec, hint="", choices=choices)}


def may_use_y_columns_otherwise(situation: Situation) -> bool:
    """Return whether there are several y columns, or spare ones that may be a wide table's.

    A table that was stacked by its headings has no other reading to offer.
    """
    table, result = situation.table, situation.result
    if result and result.data.choices.y_as == "x2":
        return False
    may_be_wide = situation.calculator.predictors is Predictors.TWO
    return has_several_y_columns(situation) or bool(may_be_wide and table and table.numeric[3:])


def has_dates(situation: Situation) -> bool:
    return any(column.date_origin for column in _predictors(situation))


def lacks_dates(situation: Situation) -> bool:
    return not has_dates(situation)


def has_choice_of_method(situation: Situation) -> bool:
    """Return False for the line with nothing fixed, whose two methods then give the same fit."""
    is_fixed = any(is_filled(situation.fields, FIXED_PREFIX + name) for name in ("alpha", "beta"))
    return is_fixed or situation.calculator.name != "linear" or situation.table is None


def x_spans_decades(situation: Situation) -> bool:
    is_usual = "x_scale" in situation.calculator.defaults
    if is_usual or situation.table is None or situation.dataset is None:
        return True
    return lacks_dates(situation) and any(_spans_decades(x.values) for x in _predictors(situation))


def y_spans_decades(situation: Situation) -> bool:
    dataset = situation.dataset
    return situation.table is None or dataset is None or _spans_decades(dataset.response.values)


def may_hold_dates(situation: Situation) -> bool:
    return bool(situation.faulty) or has_dates(situation)


def may_hold_codes(situation: Situation) -> bool:
    return _may_hold(situation, _LIKE_A_CODE)


def may_have_either_decimal_mark(situation: Situation) -> bool:
    """Return whether a number such as 1,200 or 1.200 may be there, and none settles its mark."""
    is_settled = _HAS_DECIMAL_POINT.search(_fitted_text(situation))
    return not is_settled and _may_hold(situation, _DEPENDS_ON_DECIMAL_MARK)


def may_lie_in_rows(situation: Situation) -> bool:
    """Return whether the table was refused or turned, or is about as wide as it is long."""
    table = situation.table
    if table is None or situation.result is None:
        return situation.uses_table and bool(situation.faulty)
    return table.is_turned or table.width >= table.rows


def is_in_trouble(situation: Situation) -> bool:
    """Return whether the fit was refused or has a warning."""
    notes = situation.result.notes if situation.result else ()
    return bool(situation.faulty) or any(note.level == "warning" for note in notes)


def finds_x_from_y(situation: Situation) -> bool:
    return is_filled(situation.fields, "predict_y")


def lacks_error_column(field: str) -> Callable[[Situation], bool]:
    """Return the condition that no column of the table holds these uncertainties."""

    def is_lacking(situation: Situation) -> bool:
        columns = situation.dataset.error_columns if situation.dataset else ()
        return not (situation.uses_table and any(column.field == field for column in columns))

    return is_lacking


def lacks_uncertainties(situation: Situation) -> bool:
    return not has_uncertainties(situation)


def has_uncertainties(situation: Situation) -> bool:
    is_typed = any(is_filled(situation.fields, name) for name in ("x_error", "y_error"))
    return is_typed or bool(situation.dataset and situation.dataset.error_columns)


def has_repeated_x(situation: Situation) -> bool:
    if situation.dataset is None or situation.predictors > 1:
        return False
    x = situation.dataset.predictors[0].values[:_ROWS_SEARCHED_FOR_REPEATS]
    return len(np.unique(x)) < len(x)


def group_column_menu(situation: Situation, spec: FieldSpec) -> Specs:
    """Return a menu of the columns that hold labels, if there are any."""
    table, dataset = situation.table, situation.dataset
    if table is None:
        return {}
    chosen = situation.fields.get(spec.name, "").strip()
    choices = {
        f"#{index + 1}" if index < table.width else name: table.names.label(index)
        for name in (*(dataset.group_candidates if dataset else ()), chosen)
        for index in table.names.matches(name)[:1]
    }
    if chosen:
        choices.setdefault(chosen, chosen)
    return {spec.name: replace(spec, choices={"": "Nothing"} | choices)} if choices else {}


def shared_parameter_boxes(situation: Situation, spec: FieldSpec) -> Specs:
    """Return a box for each parameter, if there are groups to share it among."""
    ticked = entries(situation.fields.getlist(spec.name))[:_MOST_CONTROLS_OF_A_FIELD]
    if not ticked and not (situation.dataset and situation.dataset.groups):
        return {}
    unknown = {name: name for name in ticked if name not in situation.parameters}
    return {SHARE_ID: as_checkboxes(spec, situation.parameters | unknown)}


def reference_menus(situation: Situation, spec: FieldSpec) -> Specs:
    """Return a menu of the groups or of each category's levels, and one for any other value."""
    given = [value for value in situation.fields.getlist(spec.name) if value]
    menus = []
    for column in _predictors(situation):
        levels = {
            level if level in given else f"{column.heading or column.field} = {level}": level
            for level in column.levels
        }
        if levels:
            menus.append((f"Compare {_name(column)} against", {"": "Its first level"} | levels))
    if situation.dataset and (groups := situation.dataset.groups):
        names = groups.names[:_MOST_GROUPS_OFFERED]
        choices = {"": "The first group"} | {name: name for name in (*names, *given[:1])}
        menus = [("Compare the groups against", choices)]
    offered = {value for _, choices in menus for value in choices}
    strays = [value for value in given[:_MOST_CONTROLS_OF_A_FIELD] if value not in offered]
    menus += [(spec.label, {"": "The first level", value: value}) for value in strays]
    return {
        f"{spec.name}-{number}".removesuffix("-1"): replace(spec, label=label, choices=choices)
        for number, (label, choices) in enumerate(menus, 1)
    }


def standard_errors_menu(situation: Situation, spec: FieldSpec) -> Specs:
    """Return the kinds of errors, with the automatic one named for what it is."""
    has_subjects = any(is_filled(situation.fields, name) for name in SUBJECTS)
    automatic = "cluster" if has_subjects else "usual"
    hidden = {automatic} if has_several_y_columns(situation) else {automatic, "cluster"}
    hidden -= {situation.fields.get(spec.name, "")}
    choices = {value: label for value, label in spec.choices.items() if value not in hidden}
    return {spec.name: replace(spec, choices=choices | {"auto": spec.choices[automatic]})}


def prediction_box(situation: Situation, spec: FieldSpec) -> Specs:
    """Return the box for new points, which names the predictors if there are several."""
    if situation.predictors == 1:
        return {spec.name: spec}
    numbered = [subscripted(f"x{number}") for number in range(1, situation.predictors + 1)]
    names = [_name(column) for column in _predictors(situation)] or numbered
    hint = f"One point a line, in this order: {listing(names, 100)}."
    return {spec.name: with_looks(replace(spec, label="Predict y at", hint=hint), rows=2)}


def x_label_box(situation: Situation, spec: FieldSpec) -> Specs:
    """Return the box for the label of x, or for those of several predictors."""
    if situation.predictors > 1:
        hint = "One for each predictor, separated by semicolons."
        spec = replace(spec, label="x labels", hint=hint)
    return {spec.name: spec}


def model_boxes(situation: Situation, spec: FieldSpec) -> Specs:
    """Return the models' boxes, with one more for each that a link names in another way."""
    named = entries(situation.fields.getlist(spec.name))[:_MOST_CONTROLS_OF_A_FIELD]
    if others := {name: name for name in named if name not in spec.choices}:
        spec = replace(spec, choices=others | dict(spec.choices))
    return {spec.name: spec}


def fixed_parameter_boxes(situation: Situation, _: FieldSpec) -> Specs:
    """Return a box for each parameter, including those that a formula or the terms bring."""
    model, fields = situation.calculator, situation.fields
    symbols = {parameter.name: parameter.symbol for parameter in model.parameters}
    fitted = dict(islice(situation.parameters.items(), _MOST_CONTROLS_OF_A_FIELD))
    if isinstance(model, Model) and model.has_open_terms:
        typed = [name for name in fields if name.startswith(FIXED_PREFIX)]
        filled = [name.removeprefix(FIXED_PREFIX) for name in typed if is_filled(fields, name)]
        symbols |= {name: model.symbol(name) for name in filled} | fitted
    else:  # The fit may still change a symbol: a falling curve's EC50 is its IC50.
        symbols = {name: fitted.get(name, symbol) for name, symbol in symbols.items()}
    return {FIXED_PREFIX + name: fixed_spec(name, symbol) for name, symbol in symbols.items()}


def fixed_spec(name: str, symbol: str) -> FieldSpec:
    """Return the control that fixes one parameter, which takes a number as `y_min` does."""
    return replace(FIELDS["y_min"], name=FIXED_PREFIX + name, label=f"Fix {symbol} at")


def _may_hold(situation: Situation, pattern: re.Pattern[str]) -> bool:
    """Return True unless the table was fitted, and its whole text is known to lack the pattern."""
    text = _fitted_text(situation)
    return not text or pattern.search(text) is not None


def _fitted_text(situation: Situation) -> str:
    """Return the text of a table that was fitted, or nothing if it is too long to search."""
    text = situation.fields.get("table", "") if situation.table and situation.result else ""
    return text if len(text) <= _CHARACTERS_SEARCHED else ""


def _spans_decades(values: Floats) -> bool:
    """Return whether a log axis would look unlike a linear one, as it does over a decade."""
    positive = values[values > 0]
    return positive.size > 0 and bool(positive.max() >= 10 * positive.min())


def _predictors(situation: Situation) -> tuple[Column, ...]:
    dataset = situation.dataset
    return (*dataset.predictors, *dataset.extras.values()) if dataset else ()


def _name(column: Column) -> str:
    return column.heading or subscripted(column.field)
