"""The controls that a calculator has whatever its data, and where each control goes."""

from dataclasses import replace
from functools import cache
from typing import Any

from ...analysis.fields import FIELDS, FieldSpec, fields_of
from ...messages import listing
from ...models.catalogue import CALCULATORS
from ...models.comparable import COMPARABLE
from ...models.declaration import Model, Predictors
from ...plotting.choices import DEFAULT_DRAWN
from ...typography import subscripted
from .belonging import GRID_FIELDS

FIXED = "fix_"
SHARING = "shared"
"""The id of the control for `share`, whose own name is the id of the result's link."""
WITH_THE_DATA = ("group_column", "y_as", SHARING, "reference", "time_unit")
FOLDS = {
    "Models": ("models", "formulas"),
    "Options": (
        *("method", "degree", "exponent", "variance_ratio", "interactions", "squares", "terms"),
        *(FIXED, "acf", "start", "bounds", "x_transform", "y_transform"),
        *("weights", "x_error", "y_error", "errors", "standard_errors", "confidence"),
        *("group", "exclude", "missing", "layout", "decimal", "date_order"),
    ),
    "Predict": ("predict_x", "predict_y", "replicates", "unknowns", "derive"),
    "Plot": (
        *("title", "x_label", "y_label", "x_scale", "y_scale"),
        *("x_min", "x_max", "y_min", "y_max", "draw", "points", "size", "azimuth"),
    ),
}

_ROWS = {"table": 7, "unknowns": 3, "formula": 2, "formulas": 2, "terms": 2, "derive": 1}
_ROWS |= dict.fromkeys(("x_error", "y_error", "group", "predict_x", "predict_y"), 1)
_TRANSFORMS = ("ln({})", "log10({})", "1/{}", "sqrt({})", "{}^2")
_DRAWN = {
    "band": "Confidence band",
    "prediction": "Prediction band",
    "residuals": "Residuals",
    "methods": "Other methods",
    "excluded": "Excluded points",
    "equation": "Equation and R²",
}


def looking(spec: FieldSpec, **looks: Any) -> FieldSpec:
    return replace(spec, extra={**spec.extra, **looks})


def ticks(spec: FieldSpec, choices: dict[str, str], **looks: Any) -> FieldSpec:
    return looking(replace(spec, choices=choices), has_ticks=True, **looks)


def fixed_spec(name: str, symbol: str) -> FieldSpec:
    return replace(FIELDS["y_min"], name=FIXED + name, label=f"Fix {symbol} at")


@cache
def list_spec(calculator: str, name: str) -> FieldSpec:
    declared = CALCULATORS[calculator]
    meaning = f"{declared.axis_labels[name]}." if name in declared.axis_labels else ""
    usual = "Type with commas, or paste a column." if name in ("x", "x1") else ""
    hint = declared.hints.get(name, f"{meaning} {usual}".strip())
    label = f"{subscripted(name)} values"
    return looking(replace(FIELDS["x_error"], name=name, label=label, hint=hint), rows=3)


@cache
def standing_specs(name: str) -> dict[str, FieldSpec]:
    calculator, specs = CALCULATORS[name], dict(fields_of(name))
    for field in GRID_FIELDS:
        specs.pop(field, None)
    for field in specs.keys() & _ROWS:
        specs[field] = looking(specs[field], rows=_ROWS[field])
    for field in specs.keys() & {"x_transform", "y_transform"}:
        specs[field] = looking(specs[field], menu=[each.format(field[0]) for each in _TRANSFORMS])
    drawn = replace(specs["draw"], default=tuple(DEFAULT_DRAWN), hint="")
    has_others = isinstance(calculator, Model) and bool(calculator.about_methods)
    offered = {name: label for name, label in _DRAWN.items() if has_others or name != "methods"}
    specs["draw"] = ticks(drawn, offered, when_none="nothing")
    hint = "In the title and the labels, V_{max} and Ca^{2+} are set low and high."
    specs["title"] = replace(specs["title"], hint=hint)
    if "derive" in specs and "derive" not in calculator.hints:
        names = [parameter.name for parameter in calculator.parameters]
        known = f" In terms of {listing(names, 8)}." if len(names) > 1 else ""
        hint = f"One a line, such as inverse = 1/{(names or ['a'])[-1]}.{known}"
        specs["derive"] = replace(specs["derive"], hint=hint)
    if "models" in specs:
        specs["models"] = _models_spec(specs["models"])
    if "weights" in specs and calculator.predictors in (Predictors.TWO, Predictors.ANY):
        rules = {rule: label for rule, label in specs["weights"].choices.items() if "x" not in rule}
        specs["weights"] = replace(specs["weights"], choices=rules)
    if "fixed" in calculator.takes:
        specs |= {FIXED + p.name: fixed_spec(p.name, p.symbol) for p in calculator.parameters}
    return specs


def _models_spec(spec: FieldSpec) -> FieldSpec:
    choices, members = {"all": "All models"}, set[str]()
    for family in COMPARABLE:
        curves = {model.name: model.title for model in family.members}
        choices |= {family.name: family.title, **curves}
        members.update(curves)
    hint = "With none ticked, nine common curves."
    return ticks(replace(spec, label="Models to compare", hint=hint), choices, indented=members)
