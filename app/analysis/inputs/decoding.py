"""Fields by name, from any way in, to a checked `Request`. Nothing that was asked is ignored."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from numbers import Real
from typing import Any

import msgspec
from msgspec import inspect

from ...messages import CombinedInputError, InputError, listing
from ...models.declaration import SUBJECTS, Calculator, Model, Predictors
from ...reading import DecimalMark, Limits, read_number
from ...reading.choices import numbered
from .fields import FIELDS, FieldSpec, fields_of
from .request import Request

_LIST_NAME = re.compile(r"y|x(?:[1-9]\d{0,5})?")
_LEAST_LIKENESS = 0.8
"""This ratio of difflib's lets one slip in five letters pass, but not format for formula."""
_FEWEST_LETTERS = 4
"""A shorter name that starts a field's name may be another word altogether."""
_OFF = ("false", "off", "no", "0")
_MOST_ENTRIES = 20_000
"""A field that is not data never needs more, and each entry costs time."""
_REASONS = {
    "weights": "it has no sound way to weight its rows",
    "y_error": "it cannot use uncertainties of y",
    "x_error": "only the orthogonal calculator allows for errors in both x and y",
    "predict_x": "open one of the models to predict from it",
    "predict_y": "finding x from y needs one model with one predictor",
    "unknowns": "that needs one model of y in one predictor",
    "unknown_rows": "that needs one model of y in one predictor",
    "method": "it has no choice of method",
    "group": "groups need one model with one predictor",
    "share": "it fits each group alone",
    "bounds": "bounds are for curves, so type this model as a formula to bound it",
    "subject": "only least squares and likelihood have errors that allow for subjects",
    "standard_errors": "its errors are not those of least squares",
}
"""Why a calculator that does not take a field cannot."""


def is_field(name: str) -> bool:
    """Return whether any calculator has a field of this name."""
    return name in FIELDS or name.startswith("fix_") or bool(_LIST_NAME.fullmatch(name))


def field_meant(name: str) -> str | None:
    """Return the field of which an unknown name is a slip, as wher is of where, if there is one."""
    typed = re.sub(r"[\s-]", "_", name[:40].strip().lower())
    if is_field(typed):
        return typed
    shortened = [
        each for each in FIELDS if len(typed) >= _FEWEST_LETTERS and each.startswith(typed)
    ]
    shuffled = [each for each in FIELDS if sorted(each) == sorted(typed)]
    near = get_close_matches(typed, FIELDS, 1, _LEAST_LIKENESS)
    return next(iter([*near, *shuffled, *shortened]), None)


def decode(
    calculator: Calculator, fields: Mapping[str, object], limits: Limits, file: bytes | None = None
) -> Request:
    """Return the request, or refuse every faulty field at once. Unknown names are passed over."""
    given = {name: each for name, each in fields.items() if is_field(name) and not is_blank(each)}
    if not SUBJECTS & given.keys() and str(given.get("standard_errors")) == "usual":
        del given["standard_errors"]  # That is what any calculator gives then.
    specs = fields_of(calculator.name)
    values: dict[str, Any] = dict(calculator.defaults)
    if calculator.methods:
        values["method"] = calculator.methods[0].name
    lists, fixed, errors = {}, {}, []
    # The decimal mark comes first, since every number is read by it.
    for name in sorted(given, key=lambda name: name != "decimal"):
        value, decimal = given[name], values.get("decimal", "auto")
        try:
            if name in specs:
                values[name] = typed_value(specs[name], value, decimal)
            elif name in FIELDS:
                _require_default(calculator, name, value)
            elif name.startswith("fix_"):
                parameter = _fixed_parameter(calculator, name)
                fixed[parameter] = _number_value(name, value, decimal)
            else:
                lists[name] = data_value(name, value)
        except InputError as error:
            errors.append(error)
    if not any(error.field == "method" for error in errors):
        errors += islice(_refused_by_method(calculator, values), 1)
    lists, surplus = _named_lists(calculator, lists, limits)
    if errors or surplus:
        raise CombinedInputError([*errors, *surplus])
    return Request(calculator=calculator.name, lists=lists, file=file, fixed=fixed, **values)


def _require_default(calculator: Calculator, name: str, value: object) -> None:
    """Refuse a field that the calculator cannot honour, unless it asks for nothing."""
    with suppress(InputError):
        if FIELDS[name].is_default(typed_value(FIELDS[name], value, "auto")):
            return
    reason = _REASONS.get(name.removesuffix("_column"), "it has no meaning for this model")
    raise InputError(name, f"“{calculator.title}” cannot use {name}: {reason}.")


def _fixed_parameter(calculator: Calculator, field: str) -> str:
    """Return the parameter of a field such as fix_alpha, if the calculator may have it."""
    name = field.removeprefix("fix_")
    is_open = isinstance(calculator, Model) and calculator.has_open_terms
    is_declared = any(parameter.name == name for parameter in calculator.parameters)
    if "fixed" not in calculator.takes or not (is_open or is_declared):
        raise InputError(field[:60], f"This calculator cannot fix a parameter “{name[:56]}”.")
    return name


def _refused_by_method(calculator: Calculator, values: Mapping[str, Any]) -> Iterator[InputError]:
    """Yield a refusal of each field that the chosen method cannot use, though another could."""
    for name, value in values.items():
        takers = [each.name for each in calculator.methods if calculator.method_takes(each, name)]
        if takers and values["method"] not in takers and not FIELDS[name].is_default(value):
            message = f"The method “{values['method']}” cannot use {name}"
            yield InputError(name, f"{message}: only {listing(takers)} can.")


def _named_lists(
    calculator: Calculator, lists: dict[str, Any], limits: Limits
) -> tuple[dict[str, Any], list[InputError]]:
    """Return the lists with the first called x or x1 as the calculator has it, and any refusals."""
    last = max((int(name[1:] or 1) for name in lists), default=1)
    count = calculator.predictors.count or min(last, limits.predictors)
    takes_any = calculator.predictors is Predictors.ANY and isinstance(calculator, Model)
    names = numbered(count) if count > 1 or takes_any else ("x",)
    other_name = "x1" if names[0] == "x" else "x"
    if other_name in lists and names[0] not in lists:
        lists[names[0]] = lists.pop(other_name)
    taken = " and ".join(names) if count < 3 else f"at most {count} predictors"
    return lists, [
        InputError(name, f"This calculator takes {taken}, so it cannot use {name}.")
        for name in lists
        if name not in (*names, "y")
    ]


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


def _number_value(field: str, value: object, decimal: DecimalMark, unit: str = "") -> float:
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
    number = _number_value(spec.name, value, decimal, spec.extra.get("unit", ""))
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
