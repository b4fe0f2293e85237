"""What the request's type says of each field, and which fields a calculator takes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from ...models.catalogue import CALCULATORS
from ...models.declaration import Calculator, Predictors
from .request import CHOICE_LABELS, Fields


@dataclass(frozen=True)
class FieldSpec:
    """One field's type, default and wording, as the request declares them."""

    name: str
    label: str
    hint: str
    annotation: Any
    kind: inspect.Type
    """The type of the value without its None, or of each entry if the field may be repeated."""
    is_repeated: bool
    default: Any
    choices: Mapping[str, str]
    """The label of each choice, by its value. It is empty for a field that is no choice."""
    extra: Mapping[str, Any]

    def is_default(self, value: object) -> bool:
        return value is None if self.default is None else bool(value == self.default)


def _spec(field: msgspec.structs.FieldInfo) -> FieldSpec:
    described = inspect.type_info(field.type)
    assert isinstance(described, inspect.Metadata)
    kind, about = described.type, described.extra_json_schema or {}
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    return FieldSpec(
        field.name,
        label=about["title"],
        hint=about.get("description", ""),
        annotation=field.type,
        kind=kind.item_type if isinstance(kind, inspect.VarTupleType) else kind,
        is_repeated=isinstance(kind, inspect.VarTupleType),
        default=field.default,
        choices={
            each: CHOICE_LABELS.get(each, each.capitalize()) for each in _literals(field.type)
        },
        extra=described.extra or {},
    )


def _literals(annotation: Any) -> list[str]:
    """Return a choice's values in the order declared, which msgspec does not keep."""
    if isinstance(annotation, str):
        return [annotation]
    return [value for part in getattr(annotation, "__args__", ()) for value in _literals(part)]


FIELDS = {field.name: _spec(field) for field in msgspec.structs.fields(Fields)}


def _particular(calculator: Calculator) -> frozenset[str]:
    """Return the fields that this calculator or one of its methods takes, and others may not."""
    return calculator.takes.union(*(method.adds for method in calculator.methods))


_FOR_ALL = frozenset(FIELDS).difference({"method"}, *map(_particular, CALCULATORS.values()))


@cache
def fields_of(name: str) -> dict[str, FieldSpec]:
    """Return a calculator's fields, with its own defaults, hints and methods."""
    calculator = CALCULATORS[name]
    taken = _FOR_ALL | _particular(calculator)
    specs = {
        field: replace(
            spec,
            default=calculator.defaults.get(field, spec.default),
            hint=calculator.hints.get(field, spec.hint),
        )
        for field, spec in FIELDS.items()
        if field in taken or (field == "method" and calculator.methods)
    }
    if methods := {method.name: method.label for method in calculator.methods}:
        specs["method"] = replace(specs["method"], choices=methods, default=next(iter(methods)))
    uses = dict(specs["y_as"].choices)
    if "group" not in calculator.takes:
        del uses["groups"]
    if calculator.predictors is Predictors.ONE:
        del uses["x2"]
    specs["y_as"] = replace(specs["y_as"], choices=uses)
    if len(uses) == 1:
        del specs["y_as"]
    return specs
