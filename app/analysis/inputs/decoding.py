"""Fields by name, from any way in, to a checked `Request`. Nothing that was asked is ignored."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from difflib import get_close_matches
from itertools import islice
from typing import Any

from ...messages import CombinedInputError, InputError, listing
from ...models.declaration import SUBJECTS, Calculator, Model, Predictors
from ...reading import Limits
from ...reading.choices import numbered
from .fields import FIELDS, fields_of
from .request import Request
from .values import data_value, is_blank, number_value, typed_value

_LIST_NAME = re.compile(r"y|x(?:[1-9]\d{0,5})?")
_LEAST_LIKENESS = 0.8
"""By difflib's ratio, which lets one slip in five letters pass, but not format for formula."""
_FEWEST_LETTERS = 4
"""A shorter name that starts a field's name may be another word altogether."""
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
                fixed[parameter] = number_value(name, value, decimal)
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
