"""A request's field as a WTForms field, and as HTML. Checking its value is left to `decode`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markupsafe import Markup
from msgspec import inspect
from wtforms import BooleanField, SelectField, SelectMultipleField, StringField, TextAreaField
from wtforms.fields import SelectChoice
from wtforms.form import BaseForm
from wtforms.widgets import CheckboxInput

from ...analysis.inputs import FieldSpec, typed_value
from ...messages import InputError
from ..rendering import macro
from ..submission import Fields

Specs = dict[str, FieldSpec]
"""Specs by the ids of their controls. Several controls may share a field's name."""


class Choice(SelectField):
    """A menu that keeps a value that is not on offer, so that the error about it makes sense."""

    def __init__(self, spec: FieldSpec, **options: Any) -> None:
        super().__init__(choices=_offered(spec.choices), default=spec.default or "", **options)
        self.spec = spec

    def process_formdata(self, valuelist: list[str]) -> None:
        if self.spec.is_repeated:
            valuelist = [value for value in valuelist if value in self.spec.choices]
        if not (valuelist and valuelist[0].strip()):
            return
        self.data = valuelist[0]
        if self.data not in self.spec.choices:
            try:
                self.data = typed_value(self.spec, self.data, "auto")
            except InputError:
                self.choices = _offered({**self.spec.choices, self.data: self.data[:40]})


class CheckboxList(SelectMultipleField):
    """A box for each choice. A link may name several in one value."""

    def __init__(self, spec: FieldSpec, **options: Any) -> None:
        super().__init__(
            choices=_offered(spec.choices),
            default=spec.default,
            option_widget=CheckboxInput(),
            **options,
        )

    def process_formdata(self, valuelist: list[str]) -> None:
        if ticked := entries(valuelist):
            self.data = ticked


class Checkbox(BooleanField):
    """A box that is ticked by whatever the request takes for yes."""

    def __init__(self, spec: FieldSpec, **options: Any) -> None:
        super().__init__(**options)
        self.spec = spec

    def process_formdata(self, valuelist: list[str]) -> None:
        self.data = any(value and typed_value(self.spec, value, "auto") for value in valuelist[:1])


def _offered(labels: Mapping[str, str]) -> list[SelectChoice]:
    return [SelectChoice(value, label) for value, label in labels.items()]


def with_looks(spec: FieldSpec, **looks: Any) -> FieldSpec:
    """Return the spec with the `rows` of its box, or a `menu` of values that may also be typed."""
    return replace(spec, extra={**spec.extra, **looks})


def as_checkboxes(spec: FieldSpec, choices: dict[str, str], **looks: Any) -> FieldSpec:
    """Return the spec as a list of boxes, with a label for each value in `choices`."""
    return with_looks(replace(spec, choices=choices), has_checkboxes=True, **looks)


def entries(values: list[str]) -> list[str]:
    """Return the entries of a field that may be repeated, or separated by commas."""
    return [entry for value in values for entry in map(str.strip, value.split(",")) if entry]


def rendered(key: str, spec: FieldSpec, fields: Fields, error: str) -> Markup:
    """Return the HTML of the control with this id, with its label, hint, value and error."""
    form = BaseForm({key: _unbound(key, spec)})
    form.process(fields)
    return macro("form/control.html", "control")(form[key], spec.extra, error)


def _unbound(key: str, spec: FieldSpec) -> Any:
    about: dict[str, Any] = {"label": spec.label, "description": spec.hint}
    about |= {"id": key, "name": spec.name}
    if spec.extra.get("has_checkboxes"):
        return CheckboxList(spec, **about)
    if spec.choices:
        return Choice(spec, **about)
    if isinstance(spec.kind, inspect.BoolType):
        return Checkbox(spec, render_kw={"value": "on"}, **about)
    if rows := spec.extra.get("rows"):
        looks = {"rows": rows, "spellcheck": "false", "autocapitalize": "off", "class": "values"}
        return TextAreaField(render_kw=looks, **about)
    default = f"{spec.default:g}" if isinstance(spec.default, int | float) else " "
    looks = {"placeholder": default}
    if isinstance(spec.kind, inspect.IntType):
        looks["inputmode"] = "numeric"
    if spec.extra.get("menu"):
        looks |= {"list": f"{key}-menu", "autocapitalize": "off"}
    return StringField(render_kw=looks, **about)
