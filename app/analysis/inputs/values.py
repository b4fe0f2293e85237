"""Convert one field's value, as a form, JSON or Python gave it, to the request's type for it."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import msgspec
from msgspec import inspect

from ...messages import InputError, listing
from ...reading import DecimalMark, read_number
from .fields import FieldSpec

_OFF = ("false", "off", "no", "0")
_MOST_ENTRIES = 20_000
"""A field that is not data never needs more, and each entry costs time."""


def is_blank(value: object) -> bool:
    """Return whether a field was left empty."""
    if isinstance(value, list | tuple):
        return all(isinstance(each, str) and is_blank(each) for each in value)
    return value is None or (isinstance(value, str) and (not value or value.isspace()))


def typed_value(spec: FieldSpec, value: object, decimal: DecimalMark) -> Any:
    """Return a field's value in the type that the request holds, or refuse it."""
    if isinstance(spec.kind, inspect.AnyType):
        return data_value(spec.name, value)
    if not spec.is_repeated:
        return _single(spec, value, decimal)
    entries = [_text(spec, each) for each in _entries(spec.name, value)]
    if separator := spec.extra.get("separator"):
        entries = [part.strip() for each in entries for part in each.split(separator)]
    if spec.name == "x_column":  # There, an empty choice keeps its place.
        entries = one_column_each(entries)
    else:
        entries = [each for each in entries if each.strip()]
    return tuple(_single(spec, each, decimal) for each in entries)


def one_column_each(names: Iterable[str]) -> list[str]:
    """Return the names of columns, with any list of positions such as "#2,#3" taken apart."""
    return [each for name in names for each in re.split(r"(?<=\d),(?=#\d)", name)]


def data_value(field: str, value: object) -> Any:
    """Return a field of data as the reader takes it. Text and arrays stay as they are."""
    if isinstance(value, str | list | Mapping) or len(getattr(value, "shape", ())) > 0:
        return value
    if isinstance(value, bytes | set | frozenset):
        raise InputError(field, "Give text, or values in order, such as a list or an array.")
    return list(value) if isinstance(value, Iterable) else [value]


def number_value(field: str, value: object, decimal: DecimalMark, unit: str = "") -> float:
    """Return a number that was given as one, or as text that may end in its unit."""
    if isinstance(value, Real) and not isinstance(value, bool) and abs(value) <= 1e150:  # type: ignore[operator]
        return float(value)
    return read_number(str(value).strip().removesuffix(unit), field, decimal)


def _single(spec: FieldSpec, value: object, decimal: DecimalMark) -> Any:
    """Return the value of a field that has one, or one entry of a field that may be repeated."""
    if isinstance(spec.kind, inspect.BoolType):
        return str(value).strip().lower() not in _OFF
    if isinstance(spec.kind, inspect.IntType | inspect.FloatType):
        return _number(spec, value, decimal)
    text = _text(spec, value)
    if spec.choices:
        return _choice(spec, text)
    assert isinstance(spec.kind, inspect.StrType)
    if len(text) > (most := spec.kind.max_length or math.inf):
        raise InputError(spec.name, f"This can be at most {most:,} characters long.")
    return text


def _number(spec: FieldSpec, value: object, decimal: DecimalMark) -> Any:
    number = number_value(spec.name, value, decimal, spec.extra.get("unit", ""))
    try:
        return msgspec.convert(number, spec.annotation, strict=False)
    except msgspec.ValidationError:
        expected = spec.extra.get("expected") or _expected(spec.kind)
        message = f"This must be {expected}, not {str(value).strip()[:40]}."
        raise InputError(spec.name, message) from None


def _expected(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.IntType):
        return f"a whole number from {kind.ge} to {kind.le:,}"
    assert isinstance(kind, inspect.FloatType)
    return f"from {kind.ge:g} to {kind.le:g}" if kind.gt is None else f"above {kind.gt:g}"


def _choice(spec: FieldSpec, text: str) -> str:
    spelling = unicodedata.normalize("NFKC", text[:40]).strip().lower().replace("^", "")
    if spelling not in spec.choices:
        choices = listing([*filter(None, spec.choices)], 9)
        message = f"“{spelling}” is not a choice here. The choices are {choices}."
        raise InputError(spec.name, message)
    return spelling


def _text(spec: FieldSpec, value: object) -> str:
    """Return what a person would type: an object as a=1, b=2, and an array one entry a line."""
    if isinstance(value, Mapping):
        return ", ".join(f"{name}={each}" for name, each in value.items())
    entries = [str(each) for each in _entries(spec.name, value) if each is not None]
    return re.sub("\r\n?", "\n", spec.extra.get("separator", "\n").join(entries))


def _entries(field: str, value: object) -> list[object]:
    entries = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if len(entries) > _MOST_ENTRIES:
        raise InputError(
            field, f"There are {len(entries):,} entries; the limit is {_MOST_ENTRIES:,}."
        )
    return entries
