"""The controls whose labels or choices depend on the data. Each function returns them by id."""

from collections.abc import Collection
from dataclasses import replace
from itertools import islice

from ...analysis.grouping.result import GroupedFit
from ...analysis.inputs import FIELDS, FieldSpec
from ...analysis.single import SingleFit
from ...messages import listing
from ...models.declaration import SUBJECTS, Model, Predictors
from ...reading import ENCODINGS, Column
from ...typography import subscripted
from .conditions import has_several_y_columns, labels_of_y, predictor_columns
from .draft import Draft
from .fields import FIXED_PREFIX, is_filled, x_names
from .widgets import Specs, as_checkboxes, entries, with_looks

SHARE_ID = "shared"
"""The id of the control for `share`, whose own name is the id of the result's link."""

_MOST_CONTROLS_OF_A_FIELD = 40  # More would bury the rest of the form.
_MOST_GROUPS_OFFERED = 400  # Enough for a screening plate.
_MOST_BLOCKS_OFFERED = 500  # Nobody could find a table in a longer menu.


def part_menus(draft: Draft) -> Specs:
    """Return the menus of the sheet, the encoding and the table, where there is a choice."""
    specs, source = {}, draft.memory.source
    if source.sheets:
        unchosen = {} if draft.part("sheet") else {"": "Choose a sheet"}
        sheets = unchosen | {name: name for name in source.sheets}
        specs["sheet"] = replace(FIELDS["sheet"], choices=sheets)
    if source.encoding or draft.part("encoding"):
        automatic = "Automatic" if draft.part("encoding") else f"Automatic: {source.encoding}"
        specs["encoding"] = replace(
            FIELDS["encoding"], hint="", choices={"": automatic} | ENCODINGS
        )
    if draft.table and len(draft.table.blocks) > 1:
        blocks = {"": "Automatic"} | {
            str(number): f"{number}. {block.title} ({block.rows:,} × {block.columns:,})"
            for number, block in enumerate(draft.table.blocks[:_MOST_BLOCKS_OFFERED], 1)
        }
        specs["block"] = replace(FIELDS["block"], hint="", choices=blocks)
    return specs


def event_menu(draft: Draft, spec: FieldSpec) -> Specs:
    """Return a menu of y's two labels, if they are known."""
    if labels := labels_of_y(draft):
        no, yes = labels
        chosen = draft.fields[spec.name] if is_filled(draft.fields, spec.name) else ""
        spec = replace(spec, hint="", choices={chosen: yes, no: no})
    return {spec.name: spec}


def group_menu(draft: Draft, spec: FieldSpec) -> Specs:
    """Return a menu of the columns that hold labels, if there are any."""
    table, dataset = draft.table, draft.dataset
    if table is None:
        return {}
    chosen = draft.fields.get(spec.name, "").strip()
    choices = {
        f"#{index + 1}" if index < table.width else name: table.names.label(index)
        for name in (*(dataset.group_candidates if dataset else ()), chosen)
        for index in table.names.matches(name)[:1]
    }
    if chosen:
        choices.setdefault(chosen, chosen)
    return {spec.name: replace(spec, choices={"": "Nothing"} | choices)} if choices else {}


def share_boxes(draft: Draft, spec: FieldSpec) -> Specs:
    """Return a box for each parameter, if there are groups to share it among."""
    ticked = entries(draft.fields.getlist(spec.name))[:_MOST_CONTROLS_OF_A_FIELD]
    if not ticked and not (draft.dataset and draft.dataset.groups):
        return {}
    symbols = _parameter_symbols(draft)
    unknown = {name: name for name in ticked if name not in symbols}
    return {SHARE_ID: as_checkboxes(spec, symbols | unknown)}


def reference_menus(draft: Draft, spec: FieldSpec) -> Specs:
    """Return a menu of the groups or of each category's levels, and one for any other value."""
    given = [value for value in draft.fields.getlist(spec.name) if value]
    menus = []
    for column in predictor_columns(draft):
        levels = {
            level if level in given else f"{column.heading or column.field} = {level}": level
            for level in column.levels
        }
        if levels:
            menus.append((f"Compare {_name(column)} against", {"": "Its first level"} | levels))
    if draft.dataset and draft.dataset.groups:
        names = draft.dataset.groups.names[:_MOST_GROUPS_OFFERED]
        effective = draft.result.with_effect if isinstance(draft.result, GroupedFit) else []
        is_passed_over = effective and effective[0].name != names[0]
        usual = "The first group with an effect" if is_passed_over else "The first group"
        choices = {"": usual} | {name: name for name in (*names, *given[:1])}
        menus = [("Compare the groups against", choices)]
    offered = {value for _, choices in menus for value in choices}
    strays = [value for value in given[:_MOST_CONTROLS_OF_A_FIELD] if value not in offered]
    menus += [(spec.label, {"": "The first level", value: value}) for value in strays]
    return {
        f"{spec.name}-{number}".removesuffix("-1"): replace(spec, label=label, choices=choices)
        for number, (label, choices) in enumerate(menus, 1)
    }


def standard_errors_menu(draft: Draft, spec: FieldSpec) -> Specs:
    """Return the kinds of errors that these data allow."""
    automatic = "cluster" if is_filled(draft.fields, *SUBJECTS) else "usual"
    hidden = {automatic} if has_several_y_columns(draft) else {automatic, "cluster"}
    hidden.discard(draft.fields.get(spec.name, ""))
    return {spec.name: standard_errors_spec(spec, automatic, hidden)}


def standard_errors_spec(spec: FieldSpec, automatic: str, hidden: Collection[str]) -> FieldSpec:
    """Return the menu without the hidden kinds, and with the automatic one named for what it is."""
    labels = FIELDS[spec.name].choices
    choices = {value: label for value, label in labels.items() if value not in hidden}
    return replace(spec, choices=choices | {"auto": labels[automatic]})


def prediction_box(draft: Draft, spec: FieldSpec) -> Specs:
    """Return the box for new points, which names the predictors if there are several."""
    if draft.predictors > 1:
        numbered = [*map(subscripted, x_names(draft.predictors))]
        names = [*map(_name, predictor_columns(draft))] or numbered
        hint = f"One point a line, in this order: {listing(names, 100)}."
        spec = with_looks(replace(spec, label="Predict y at", hint=hint), rows=2)
    return {spec.name: spec}


def x_label_box(draft: Draft, spec: FieldSpec) -> Specs:
    """Return the box for the label of x, or for those of several predictors."""
    if draft.predictors > 1:
        hint = "One for each predictor, separated by semicolons."
        spec = replace(spec, label="x labels", hint=hint)
    return {spec.name: spec}


def model_boxes(draft: Draft, spec: FieldSpec) -> Specs:
    """Return the models' boxes, with one more for each that a link names in another way."""
    named = entries(draft.fields.getlist(spec.name))[:_MOST_CONTROLS_OF_A_FIELD]
    others = {name: name for name in named if name not in spec.choices}
    return {spec.name: replace(spec, choices={**others, **spec.choices})}


def fixed_boxes(draft: Draft, _: FieldSpec) -> Specs:
    """Return a box for each parameter, including those that a formula or the terms bring."""
    model, fields = draft.calculator, draft.fields
    symbols = {parameter.name: parameter.symbol for parameter in model.parameters}
    fitted = dict(islice(_parameter_symbols(draft).items(), _MOST_CONTROLS_OF_A_FIELD))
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


def _parameter_symbols(draft: Draft) -> dict[str, str]:
    """Return what the form calls each parameter, from the fit if there is one."""
    result = draft.result
    if isinstance(result, GroupedFit) and result.fitted:
        result = result.fitted[0].result
    if isinstance(result, SingleFit):
        terms = result.data.design.labels if draft.table else {}
        return {
            name: f"the coefficient of {terms[name]}"
            if name in terms
            else result.model.symbol(name)
            for name in result.fit.values
        }
    if draft.calculator.predictors is Predictors.AS_IN_FORMULA:
        return {name: name for name in draft.formula_shape()[1]}
    return {parameter.name: parameter.symbol for parameter in draft.calculator.parameters}


def _name(column: Column) -> str:
    return column.heading or subscripted(column.field)
