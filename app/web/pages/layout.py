"""The form's controls as HTML, each in its place. Untouched ones are rendered once for everyone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from markupsafe import Markup
from werkzeug.datastructures import MultiDict

from ...models.declaration import Predictors
from ..forms.called_for import Situation
from ..forms.controls import Specs, rendered
from ..forms.standing import FIXED, FOLDS, WITH_THE_DATA, list_spec, standing_specs
from ..serving.job import Job


@dataclass(frozen=True)
class DataBox:
    """Megabytes may pass through it, which escaping and joining would copy several times."""

    opening: Markup
    text: str
    closing: Markup

    @property
    def escaped_text(self) -> str:
        """A textarea needs only & and < escaped."""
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
    with_the_data: Sequence[Markup]
    folds: Sequence[Fold]


def laid_out(
    situation: Situation, specs: Specs, lists: Sequence[str], errors: Mapping[str, str], job: Job
) -> Controls:
    """`lists` are those of the predictors. The page's script has the data, and gets none back."""
    calculator, fields = situation.calculator, situation.fields
    standing = standing_specs(calculator.name)
    leading = [name for name in (*calculator.leading, "variable") if name in specs]
    others = [key for key in specs if key not in leading]
    beside = _in_order(others, WITH_THE_DATA)
    folds = {title: _in_order(others, names) for title, names in FOLDS.items()}
    if "interactions" in calculator.takes:  # So many coefficients would bury the other options.
        folds["Options"].sort(key=lambda key: key.startswith(FIXED))

    shown = [*leading, "n", *beside, *(key for keys in folds.values() for key in keys)]
    in_use = {key for key in shown if key in errors or situation.is_set(specs[key])}
    own = [key for key in shown if key in in_use or specs[key] is not standing.get(key)]
    html = rendered({key: specs[key] for key in own}, fields, errors)
    faulty = {name: specs[name] for name in (*lists, "y", "table") if name in errors}
    html |= rendered(faulty, MultiDict(), errors)

    def control(key: str) -> Markup:
        return html.get(key) or _untouched(calculator.name, key)

    def box(name: str) -> DataBox:
        opening, end, closing = control(name).partition(Markup("</textarea>"))
        return DataBox(opening, "" if job.is_in_place else fields.get(name, ""), end + closing)

    def fold(title: str, keys: list[str]) -> Fold:
        """It stays open while it holds a message, or anything that changes the answer."""
        reasons = errors if title == "Plot" else in_use
        return Fold(title, [*map(control, keys)], any(key in reasons for key in keys))

    return Controls(
        [*map(control, leading)],
        control("n"),
        [*map(box, (*lists, "y"))],
        calculator.predictors is Predictors.ANY and len(lists) < job.settings.limits.predictors,
        box("table"),
        [*map(control, beside)],
        [fold(title, keys) for title, keys in folds.items() if keys],
    )


def _in_order(keys: Sequence[str], names: Sequence[str]) -> list[str]:
    """Some fields have a control for each parameter, or for each category."""
    present, found = set(keys), []
    for name in names:
        if name in (FIXED, "reference"):
            found += [key for key in keys if key.startswith(name)]
        elif name in present:
            found.append(name)
    return found


@cache
def _untouched(calculator: str, name: str) -> Markup:
    spec = standing_specs(calculator).get(name) or list_spec(calculator, name)
    return rendered({name: spec}, MultiDict(), {})[name]
