"""What the request's type says of each field, and which fields a calculator takes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from ...models.catalogue import CALCULATORS
from ...models.declaration import Calculator, Predictors
from .request import Fields


@dataclass(frozen=True)
class FieldSpec:
    """One field's type, default and wording, as the request declares them."""

    name: str
    label: str
    hint: str
    annotation: Any
    kind: inspect.Type
    """Of one value, without its None, or of each entry if the field may be repeated."""
    is_repeated: bool
    default: Any
    choices: Mapping[str, str]
    """Each one's label. Empty for a field that is no choice."""
    extra: Mapping[str, Any]

    def is_default(self, value: object) -> bool:
        return value is None if self.default is None else bool(value == self.default)


def _spec(field: inspect.Field, annotation: Any) -> FieldSpec:
    assert isinstance(field.type, inspect.Metadata)
    kind, about, extra = field.type.type, field.type.extra_json_schema or {}, field.type.extra or {}
    if isinstance(kind, inspect.UnionType):
        kind = kind.types[0]
    is_repeated = isinstance(kind, inspect.VarTupleType)
    if isinstance(kind, inspect.VarTupleType):
        kind = kind.item_type
    choices = extra.get("labels") or {value: value.capitalize() for value in _literals(annotation)}
    label, hint = about["title"], about.get("description", "")
    return FieldSpec(
        field.name, label, hint, annotation, kind, is_repeated, field.default, choices, extra
    )


def _literals(annotation: Any) -> list[str]:
    """Return a choice's values in the order declared, which msgspec does not keep."""
    if isinstance(annotation, str):
        return [annotation]
    return [value for part in getattr(annotation, "__args__", ()) for value in _literals(part)]


def _specs() -> dict[str, FieldSpec]:
    described = inspect.type_info(Fields)
    assert isinstance(described, inspect.StructType)
    pairs = zip(described.fields, msgspec.structs.fields(Fields), strict=True)
    return {field.name: _spec(field, declared.type) for field, declared in pairs}


FIELDS = _specs()


def _particular(calculator: Calculator) -> frozenset[str]:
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
    if len(uses := _uses_of_y_columns(calculator)) > 1:
        specs["y_as"] = replace(specs["y_as"], choices=uses)
    else:
        del specs["y_as"]
    return specs


def _uses_of_y_columns(calculator: Calculator) -> dict[str, str]:
    """Return the choices of `y_as` that the calculator can honour, with their labels."""
    is_possible = {
        "groups": "group" in calculator.takes,
        "x2": calculator.predictors is not Predictors.ONE,
    }
    return {
        use: label for use, label in FIELDS["y_as"].choices.items() if is_possible.get(use, True)
    }
