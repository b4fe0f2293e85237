"""The controls that the data call for: "Group by" once a table has labels, and so on."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ...analysis.fields import FieldSpec
from ...messages import listing
from ...models.declaration import Calculator, Model
from ...reading import Dataset, Table
from ...typography import subscripted
from ..serving.submission import Fields
from .controls import entries
from .lists import is_filled
from .roles import index_of
from .standing import FIXED, SHARING, fixed_spec, looking, standing_specs, ticks

_ON_CALL = {"variable", "group_column", "y_as", "share", "reference", "time_unit", "points"}
_ON_CALL |= {"layout", "group", "azimuth", "errors"}
_OF_ONE_PREDICTOR = ("predict_y", "replicates", "unknowns", "group")
_MOST_FIXED = 40
_MOST_ROWS_TRIED = 10_000


@dataclass(frozen=True)
class Situation:
    """All that is known of the data, which is less when they could not be fitted."""

    calculator: Calculator
    fields: Fields
    uses_table: bool
    predictors: int
    parameters: dict[str, str]
    """Each one's symbol."""
    table: Table | None = None
    dataset: Dataset | None = None
    faulty: Collection[str] = ()

    def is_set(self, spec: FieldSpec) -> bool:
        sent = self.fields.getlist(spec.name)
        return any(sent) and sent != [str(spec.default)]


def controls_for(situation: Situation) -> dict[str, FieldSpec]:
    """By id. A control that holds a value always stays, so that the value can be taken back."""
    standing = standing_specs(situation.calculator.name)
    absent = _ON_CALL.union(_OF_ONE_PREDICTOR if situation.predictors > 1 else ())
    specs = {
        name: spec
        for name, spec in standing.items()
        if name not in absent or name in situation.faulty or situation.is_set(spec)
    }
    for name in ("reference", "group_column", "share"):  # These offer what the data hold.
        specs.pop(name, None)
    specs |= {name: standing[name] for name in _plain_calls(situation) if name in standing}
    for shape in (_group_by, _sharing, _references, _several_predictors, _models):
        specs |= dict(shape(situation, standing))
    return specs | _fixed(situation)


def _plain_calls(situation: Situation) -> Iterator[str]:
    dataset = situation.dataset
    if situation.uses_table:
        yield "layout"
    elif situation.predictors == 1:
        yield "group"
    if situation.predictors == 2:
        yield "azimuth"
    has_typed_errors = any(is_filled(situation.fields, name) for name in ("x_error", "y_error"))
    if has_typed_errors or (dataset and dataset.error_columns):
        yield "errors"
    if dataset is None:
        return
    if len(dataset.response.positions) > 1:
        yield "y_as"
    if any(column.date_origin for column in dataset.predictors):
        yield "time_unit"
    first = dataset.predictors[0].values[:_MOST_ROWS_TRIED]
    if situation.predictors == 1 and len(np.unique(first)) < len(first):
        yield "points"


Shaped = Iterator[tuple[str, FieldSpec]]


def _group_by(situation: Situation, standing: dict[str, FieldSpec]) -> Shaped:
    table, dataset = situation.table, situation.dataset
    if table is None or "group_column" not in standing:
        return
    likely = dataset.group_candidates if dataset else ()
    choices = {
        f"#{index + 1}": table.names.label(index)
        for name in likely
        for index in table.names.matches(name)[:1]
    }
    if chosen := situation.fields.get("group_column", "").strip():
        index = index_of(chosen)
        is_there = index is not None and index < len(table.headings)
        choices[chosen] = table.names.label(index or 0) if is_there else chosen
    if choices:
        yield "group_column", replace(standing["group_column"], choices={"": "Nothing"} | choices)


def _sharing(situation: Situation, standing: dict[str, FieldSpec]) -> Shaped:
    shared = {name: name for name in entries(situation.fields.getlist("share"))[:_MOST_FIXED]}
    if "share" in standing and (shared or (situation.dataset and situation.dataset.groups)):
        choices = situation.parameters | shared | situation.parameters
        yield SHARING, ticks(standing["share"], choices)


def _references(situation: Situation, standing: dict[str, FieldSpec]) -> Shaped:
    if "reference" not in standing:
        return
    spec, given = standing["reference"], [*filter(None, situation.fields.getlist("reference"))]
    menus = []
    if dataset := situation.dataset:
        for column in (*dataset.predictors, *dataset.extras.values()):
            name = column.heading or subscripted(column.field)
            levels = {
                level if level in given else f"{column.heading or column.field} = {level}": level
                for level in column.levels
            }
            if levels:
                menus.append((f"Compare {name} against", {"": "Its first level"} | levels))
    offered = {value for _, choices in menus for value in choices}
    strays = [value for value in given[:_MOST_FIXED] if value not in offered]
    menus += [(spec.label, {"": "The first level", value: value}) for value in strays]
    for number, (label, choices) in enumerate(menus, 1):
        key = "reference" if number == 1 else f"reference-{number}"
        yield key, replace(spec, label=label, choices=choices)


def _several_predictors(situation: Situation, standing: dict[str, FieldSpec]) -> Shaped:
    if situation.predictors == 1:
        return
    names = [subscripted(f"x{number}") for number in range(1, situation.predictors + 1)]
    if dataset := situation.dataset:
        columns = (*dataset.predictors, *dataset.extras.values())
        names = [column.heading or subscripted(column.field) for column in columns]
    if "predict_x" in standing:
        hint = f"One point a line, in this order: {listing(names, 100)}."
        spec = replace(standing["predict_x"], label="Predict y at", hint=hint)
        yield "predict_x", looking(spec, rows=2)
    hint = "One for each predictor, separated by semicolons."
    yield "x_label", replace(standing["x_label"], label="x labels", hint=hint)


def _models(situation: Situation, standing: dict[str, FieldSpec]) -> Shaped:
    """A link may name a model in a way that no box does."""
    if spec := standing.get("models"):
        named = entries(situation.fields.getlist("models"))[:_MOST_FIXED]
        if others := {name: name for name in named if name not in spec.choices}:
            yield "models", replace(spec, choices=others | dict(spec.choices))


def _fixed(situation: Situation) -> dict[str, FieldSpec]:
    """Some parameters come from the formula or the terms, and some change their symbol: IC50."""
    model, fields = situation.calculator, situation.fields
    if not (isinstance(model, Model) and "fixed" in model.takes):
        return {}
    symbols = dict(islice(situation.parameters.items(), _MOST_FIXED))
    if model.has_open_terms:
        typed = [name[len(FIXED) :] for name in fields if name.startswith(FIXED)]
        symbols = {n: model.symbol(n) for n in typed if is_filled(fields, FIXED + n)} | symbols
    declared = {each.name: each.symbol for each in model.parameters}
    return {
        FIXED + name: fixed_spec(name, symbol)
        for name, symbol in symbols.items()
        if symbol != declared.get(name) and (model.has_open_terms or name in declared)
    }
