"""A calculator's controls as they are before any data adapt them."""

from dataclasses import replace
from functools import cache

from ...analysis.inputs import FIELDS, FieldSpec, fields_of
from ...messages import listing
from ...models.catalogue import CALCULATORS
from ...models.comparable import COMPARABLE
from ...models.declaration import Calculator, Model
from ...plotting.choices import default_drawn
from ...typography import subscripted
from .conditional_controls import FIXED_PREFIX, fixed_spec
from .controls import CONTROLS, Place
from .widgets import as_checkboxes, with_looks

_TRANSFORMS = ("ln({})", "log10({})", "1/{}", "sqrt({})", "{}^2")
_DRAWN = {
    "band": "Confidence band",
    "prediction": "Prediction band",
    "residuals": "Residuals",
    "methods": "Other methods",
    "excluded": "Excluded points",
    "equation": "Equation and R²",
}


@cache
def list_spec(calculator: str, name: str) -> FieldSpec:
    """Return the box for one list of values, such as x, x2 or y."""
    declared = CALCULATORS[calculator]
    meaning = f"{declared.axis_labels[name]}." if name in declared.axis_labels else ""
    usual = "Type with commas, or paste a column." if name in ("x", "x1") else ""
    hint = declared.hints.get(name, f"{meaning} {usual}".strip())
    label = f"{subscripted(name)} values"
    return with_looks(replace(FIELDS["x_error"], name=name, label=label, hint=hint), rows=3)


@cache
def base_specs(name: str) -> dict[str, FieldSpec]:
    """Return the controls of the calculator with this name, by their fields' names."""
    calculator, specs = CALCULATORS[name], dict(fields_of(name))
    heights = {control.name: control.rows for place in CONTROLS.values() for control in place}
    for field, rows in (heights | {"table": 7}).items():
        if rows and field in specs:
            specs[field] = with_looks(specs[field], rows=rows)
    for control in CONTROLS[Place.STEPS]:
        specs[control.name] = with_looks(specs[control.name], is_folded=True)
    specs["where"] = replace(specs["where"], hint="Such as Time <= 60. Or drag across the plot.")
    for field in specs.keys() & {"x_transform", "y_transform"}:
        menu = [transform.format(field[0]) for transform in _TRANSFORMS]
        specs[field] = with_looks(specs[field], menu=menu)
    drawn = replace(specs["draw"], default=default_drawn(name), hint="")
    specs["draw"] = as_checkboxes(drawn, _drawable(calculator), when_none="nothing")
    hint = "In the title and the labels, V_{max} and Ca^{2+} are set low and high."
    specs["title"] = replace(specs["title"], hint=hint)
    if "derive" in specs and "derive" not in calculator.hints:
        names = [parameter.name for parameter in calculator.parameters]
        known = f" In terms of {listing(names, 8)}." if len(names) > 1 else ""
        hint = f"One a line, such as inverse = 1/{(names or ['a'])[-1]}.{known}"
        specs["derive"] = replace(specs["derive"], hint=hint)
    if "models" in specs:
        specs["models"] = _models_spec(specs["models"])
    if "weights" in specs and "x2" in calculator.example:
        rules = {rule: label for rule, label in specs["weights"].choices.items() if "x" not in rule}
        specs["weights"] = replace(specs["weights"], choices=rules)
    if "fixed" in calculator.takes:
        specs["fixed"] = fixed_spec("", "")  # It stands for the boxes of all the parameters.
        for parameter in calculator.parameters:
            specs[FIXED_PREFIX + parameter.name] = fixed_spec(parameter.name, parameter.symbol)
    return specs


def _models_spec(spec: FieldSpec) -> FieldSpec:
    choices, members = {"all": "All models"}, set[str]()
    for family in COMPARABLE:
        curves = {model.name: model.title for model in family.members}
        choices |= {family.name: family.title, **curves}
        members.update(curves)
    spec = replace(spec, label="Models to compare", hint="With none ticked, the common curves.")
    return as_checkboxes(spec, choices, indented=members)


def _drawable(calculator: Calculator) -> dict[str, str]:
    """Return the label of each thing that the calculator's plot can show."""
    offered = dict(_DRAWN)
    if not (isinstance(calculator, Model) and calculator.about_methods):
        del offered["methods"]
    if isinstance(calculator, Model) and calculator.families:
        del offered["prediction"]
        offered["equation"] = "Equation"
    return offered
