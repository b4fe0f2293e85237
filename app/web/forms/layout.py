"""The controls that a form needs now, and their HTML. Untouched ones are rendered only once."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import NamedTuple
from zlib import crc32

from markupsafe import Markup

from ...analysis.inputs import FIELDS, FieldSpec, fields_of
from ...messages import listing
from ...models.catalogue import CALCULATORS
from ...models.comparable import COMPARABLE
from ...models.declaration import Calculator, Model, Predictors
from ...plotting.choices import default_drawn
from ...typography import subscripted
from ..submission import Fields
from .adapting import SHARE_ID, fixed_spec, part_menus, standard_errors_spec
from .controls import CONTROLS, FOLDS, Place
from .draft import Draft
from .fields import COLUMN_FIELDS, UNKNOWN_ROLES, is_filled, predictor_lists, x_names
from .widgets import Specs, as_checkboxes, rendered, with_looks

_TRANSFORMS = ("ln({})", "log10({})", "1/{}", "sqrt({})", "{}^2")
_DRAWN = {
    "band": "Confidence band",
    "prediction": "Prediction band",
    "residuals": "Residuals",
    "methods": "Other methods",
    "excluded": "Excluded points",
    "equation": "Equation and R²",
}


class Problem(NamedTuple):
    """An error's message, with the id and the label of the place where it can be mended."""

    message: str
    control: str = ""
    label: str = ""


class Layout:
    """The controls of a form whose fit has been tried, each in its place and with its error."""

    def __init__(self, draft: Draft) -> None:
        self._draft, name = draft, draft.calculator.name
        self._base, self._placed, self.parts = _base_specs(name), _placed(draft), part_menus(draft)
        self.lists = (*_show_predictor_lists(draft), "y")
        self._specs = {key: spec for place in self._placed.values() for key, spec in place.items()}
        self._specs |= {key: _base_spec(name, key) for key in ("n", "table", *self.lists)}
        looks = [
            key if spec == self._base.get(key) else (key, spec.label, spec.hint, spec.choices)
            for key, spec in self._specs.items()
        ]
        self.checksum = crc32(ascii((name, looks)).encode())
        """It changes whenever the form needs other controls. The script always gets the parts."""
        self._specs |= self.parts
        refused = draft.error.by_field() if draft.error else {}
        self.problems = [self._problem(f, each) for f, texts in refused.items() for each in texts]
        self.errors: dict[str, str] = {}
        """The messages, by the id of the place where they are shown."""
        for message, key, _ in self.problems:
            self.errors[key] = f"{self.errors.get(key, '')} {message}".lstrip()
        self._to_see = {*self.errors, *draft.fields.getlist("open")}

    @property
    def can_add_list(self) -> bool:
        """Whether the calculator takes one more predictor than the form has lists for."""
        takes_any = self._draft.calculator.predictors is Predictors.ANY
        return takes_any and len(self.lists) <= self._draft.limits.predictors

    def control(self, key: str) -> Markup:
        """Return the HTML of the control with this id."""
        spec = self._specs[key]
        if self._is_in_use(key) or spec != self._base.get(key):
            return rendered(key, spec, self._draft.fields, self.errors.get(key, ""))
        return _untouched(self._draft.calculator.name, key)

    def controls(self, place: str) -> list[Markup]:
        return [*map(self.control, self._placed[Place(place)])]

    def box(self, name: str) -> tuple[Markup, str, Markup]:
        """Return a box of data as its opening, its escaped text and its end.

        Joining megabytes of text would copy them again. The page's script has the data already.
        """
        if name in self.errors:
            html = rendered(name, self._specs[name], Fields(), self.errors[name])
        else:
            html = _untouched(self._draft.calculator.name, name)
        opening, end, closing = html.partition(Markup("</textarea>"))
        text = "" if self._draft.submission.is_in_place else self._draft.fields.get(name, "")
        if "&" in text or "<" in text:  # A textarea needs no other escapes.
            text = text.replace("&", "&amp;").replace("<", "&lt;")
        return opening, text, end + closing

    def folds(self) -> Iterator[tuple[Place, bool]]:
        """Yield each fold, and whether it is open: it holds an error or a change to the fit."""
        for place in FOLDS:
            if keys := self._placed[place].keys():
                is_changed = place is not Place.PLOT and any(map(self._is_in_use, keys))
                yield place, is_changed or not keys.isdisjoint(self._to_see)

    def _is_in_use(self, key: str) -> bool:
        return key in self._to_see or _is_set(self._draft.fields, self._specs[key])

    def _problem(self, field: str, message: str) -> Problem:
        key = {"x": self.lists[0], "x1": self.lists[0], "share": SHARE_ID}.get(field, field)
        if key in UNKNOWN_ROLES.values():
            key = "unknowns"
        if key in self._specs:
            return Problem(message, key, self._specs[key].label)
        if key in COLUMN_FIELDS:
            return Problem(message, "columns", FIELDS[key].label)
        return Problem(message, "file", "File") if key == "file" else Problem(message)


def _placed(draft: Draft) -> dict[Place, Specs]:
    """Return the controls that the calculator has and the data call for, by place and by id.

    A search result can also ask for controls, by naming them in the field `open`.
    """
    calculator, wanted = draft.calculator, draft.fields.getlist("open")
    needed = {*(draft.error.by_field() if draft.error else ()), *calculator.leading, *wanted}
    base = _base_specs(calculator.name)
    placed: dict[Place, Specs] = {place: {} for place in CONTROLS}
    for place, controls in CONTROLS.items():
        for control in controls:
            if (spec := base.get(control.name)) is None:
                continue
            if control.name in wanted:
                spec = with_looks(spec, is_wanted=True)
            if control.name in needed or control.when(draft) or _is_set(draft.fields, spec):
                placed[place] |= control.adapt(draft, spec)
    leading = {
        key: specs.pop(key)
        for key in calculator.leading
        for specs in placed.values()
        if key in specs
    }
    return placed | {Place.LEADING: leading | placed[Place.LEADING]}


def _is_set(fields: Fields, spec: FieldSpec) -> bool:
    """Return whether a control was sent with a value other than this calculator's default."""
    sent = fields.getlist(spec.name)
    return any(sent) and sent != [str(spec.default)]


def _show_predictor_lists(draft: Draft) -> tuple[str, ...]:
    """Return the lists to show, and name the first one x where it is alone and x1 among others.

    Empty lists come and go as a formula needs them.
    """
    fields, predictors = draft.fields, draft.calculator.predictors
    filled = [number for name, number in predictor_lists(fields).items() if is_filled(fields, name)]
    if predictors is Predictors.ANY:
        count = draft.open_lists
    else:
        count = predictors.count or max([draft.predictors, *filled])
    names = x_names(min(count, draft.limits.predictors))
    other = "x1" if names[0] == "x" else "x"
    if other in fields and not is_filled(fields, names[0]):
        fields.setlist(names[0], fields.poplist(other))
    return names


@cache
def _untouched(calculator: str, key: str) -> Markup:
    return rendered(key, _base_spec(calculator, key), Fields(), "")


@cache
def _base_spec(calculator: str, key: str) -> FieldSpec:
    """Return one of `_base_specs`, or else the box for a list of values such as x, x2 or y."""
    if spec := _base_specs(calculator).get(key):
        return spec
    declared = CALCULATORS[calculator]
    meaning = f"{declared.axis_labels[key]}." if key in declared.axis_labels else ""
    usual = "Type with commas, or paste a column." if key in ("x", "x1") else ""
    hint = declared.hints.get(key, f"{meaning} {usual}".strip())
    label = f"{subscripted(key)} values"
    return with_looks(replace(FIELDS["x_error"], name=key, label=label, hint=hint), rows=3)


@cache
def _base_specs(name: str) -> Specs:
    """Return the controls of the calculator with this name, before any data adapt them."""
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
    if errors := specs.get("standard_errors"):
        specs[errors.name] = standard_errors_spec(errors, "usual", hidden=("usual", "cluster"))
    if "fixed" in calculator.takes:
        specs["fixed"] = fixed_spec("", "")  # It stands for the boxes of all the parameters.
        boxes = (fixed_spec(each.name, each.symbol) for each in calculator.parameters)
        specs |= {box.name: box for box in boxes}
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
