"""The form's controls as HTML, each in its place. Untouched ones are rendered once for everyone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from ...analysis.inputs import FieldSpec
from ...models.declaration import Predictors
from ..forms.base_controls import base_specs, list_spec
from ..forms.controls import CONTROLS, FOLDS, Place
from ..forms.situation import Situation
from ..forms.widgets import Specs, rendered, with_looks
from ..serving.job import Job


@dataclass(frozen=True)
class DataBox:
    """A textarea in three parts, since joining megabytes of text would copy them again."""

    opening: Markup
    text: str
    closing: Markup

    @property
    def escaped_text(self) -> str:
        """Return the text with & and < escaped, which is all that a textarea needs."""
        if "&" in self.text or "<" in self.text:
            return self.text.replace("&", "&amp;").replace("<", "&lt;")
        return self.text


@dataclass(frozen=True)
class Fold:
    title: str
    controls: Sequence[Markup]
    is_open: bool


@dataclass(frozen=True)
class Controls:
    leading: Sequence[Markup]
    size: Markup
    lists: Sequence[DataBox]
    can_add_list: bool
    table: DataBox
    steps: Sequence[Markup]
    with_the_data: Sequence[Markup]
    folds: Sequence[Fold]


def controls_for(situation: Situation) -> dict[Place, dict[str, FieldSpec]]:
    """Return the controls that the calculator has and the data call for, by place and by id.

    A search result can also ask for controls, by naming them in the field `open`.
    """
    calculator = situation.calculator
    base, wanted = base_specs(calculator.name), situation.fields.getlist("open")
    placed: dict[Place, dict[str, FieldSpec]] = {place: {} for place in CONTROLS}
    for place, controls in CONTROLS.items():
        for control in controls:
            if (spec := base.get(control.name)) is None:
                continue
            is_needed = control.name in (*situation.faulty, *calculator.leading, *wanted)
            if control.name in wanted:
                spec = with_looks(spec, is_wanted=True)
            if is_needed or not control.when or control.when(situation) or situation.is_set(spec):
                adapted = control.adapt(situation, spec) if control.adapt else {spec.name: spec}
                placed[place] |= adapted
    leading = {
        key: specs.pop(key)
        for key in calculator.leading
        for specs in placed.values()
        if key in specs
    }
    return placed | {Place.LEADING: leading | placed[Place.LEADING]}


def laid_out(
    situation: Situation,
    placed: Mapping[Place, Specs],
    specs: Specs,
    lists: Sequence[str],
    errors: Mapping[str, str],
    job: Job,
) -> Controls:
    """Return the controls as HTML. `lists` names the predictors' boxes.

    The page's script already has the data, so a reply to it leaves their boxes empty.
    """
    calculator, fields = situation.calculator, situation.fields
    base = base_specs(calculator.name)
    shown = ["n", *(key for place in placed.values() for key in place)]
    to_see = {*errors, *fields.getlist("open")}
    in_use = {key for key in shown if key in to_see or situation.is_set(specs[key])}
    touched = [key for key in shown if key in in_use or not _is_stock(specs[key], base.get(key))]
    html = rendered({key: specs[key] for key in touched}, fields, errors)
    faulty = {name: specs[name] for name in (*lists, "y", "table") if name in errors}
    html |= rendered(faulty, MultiDict(), errors)

    def control(key: str) -> Markup:
        choices = specs[key].choices if key in specs else {}
        return html.get(key) or _untouched(calculator.name, key, tuple(choices.items()))

    def box(name: str) -> DataBox:
        opening, end, closing = control(name).partition(Markup("</textarea>"))
        return DataBox(opening, "" if job.is_in_place else fields.get(name, ""), end + closing)

    def fold(place: Place) -> Fold:
        """Return a fold, which is open if it holds an error or anything that changes the fit."""
        keys, reasons = placed[place], to_see if place is Place.PLOT else in_use
        return Fold(place, [*map(control, keys)], any(key in reasons for key in keys))

    return Controls(
        [*map(control, placed[Place.LEADING])],
        control("n"),
        [*map(box, (*lists, "y"))],
        calculator.predictors is Predictors.ANY and len(lists) < job.settings.limits.predictors,
        box("table"),
        [*map(control, placed[Place.STEPS])],
        [*map(control, placed[Place.WITH_THE_DATA])],
        [fold(place) for place in FOLDS if placed[place]],
    )


def _is_stock(spec: FieldSpec, base: FieldSpec | None) -> bool:
    """Return whether a control holds only declared words, so that its HTML may be kept."""
    if base is None or spec is base:
        return spec is base
    is_narrowed = spec.choices.keys() <= base.choices.keys()
    has_stock_labels = {*spec.choices.values()} <= {*base.choices.values()}
    return is_narrowed and has_stock_labels and replace(spec, choices=base.choices) == base


@cache
def _untouched(calculator: str, name: str, choices: tuple[tuple[str, str], ...]) -> Markup:
    spec = base_specs(calculator).get(name) or list_spec(calculator, name)
    return rendered({name: replace(spec, choices=dict(choices))}, MultiDict(), {})[name]
