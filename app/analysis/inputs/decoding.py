"""Fields by name, from any way in, to a checked `Request`. Nothing that was asked is ignored."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Any

from ...messages import CombinedInputError, InputError, listing
from ...models.declaration import SUBJECTS, Calculator, Model, Predictors
from ...reading import Limits
from .fields import FIELDS, fields_of
from .request import Request
from .values import data_value, is_blank, number_value, typed_value

_LIST_NAME = re.compile(r"y|x(?:[1-9]\d{0,5})?")
_LEAST_LIKENESS = 0.8
"""By difflib's ratio, which lets one slip in five letters pass, but not format for formula."""
_FEWEST_LETTERS = 4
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
    decoder = _Decoder(calculator, limits)
    given = {name: value for name, value in fields.items() if not is_blank(value)}
    if not SUBJECTS & given.keys() and str(given.get("standard_errors")) == "usual":
        del given["standard_errors"]  # That is what any calculator gives then.
    # Every number is read by the decimal mark.
    for name in sorted(filter(is_field, given), key=lambda name: name != "decimal"):
        with decoder.collecting():
            decoder.add(name, given[name])
    with decoder.collecting():
        decoder.check_method()
    lists = decoder.named_lists()
    if decoder.errors:
        raise CombinedInputError(decoder.errors)
    return Request(
        calculator=calculator.name, lists=lists, file=file, fixed=decoder.fixed, **decoder.values
    )


class _Decoder:
    """The values and the errors that have been found so far in one request."""

    def __init__(self, calculator: Calculator, limits: Limits) -> None:
        self.calculator, self.limits = calculator, limits
        self.specs = fields_of(calculator.name)
        self.values: dict[str, Any] = dict(calculator.defaults)
        self.lists: dict[str, object] = {}
        self.fixed: dict[str, float] = {}
        self.errors: list[InputError] = []
        if calculator.methods:
            self.values["method"] = calculator.methods[0].name

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Record a refusal that is raised within, and go on."""
        try:
            yield
        except InputError as error:
            self.errors.append(error)

    def add(self, name: str, value: object) -> None:
        """Decode one field, or refuse it if the calculator cannot honour it."""
        decimal = self.values.get("decimal", "auto")
        if name in self.specs:
            self.values[name] = typed_value(self.specs[name], value, decimal)
        elif name in FIELDS:
            self._refuse_unless_default(name, value)
        elif name.startswith("fix_"):
            self._check_fixable(name[4:])
            self.fixed[name[4:]] = number_value(name, value, decimal)
        else:
            self.lists[name] = data_value(name, value)

    def check_method(self) -> None:
        """Refuse a field that the chosen method cannot use, though another could."""
        methods = self.calculator.methods
        chosen = next((each for each in methods if each.name == self.values["method"]), None)
        if chosen is None or any(error.field == "method" for error in self.errors):
            return
        for name, value in self.values.items():
            if not FIELDS[name].is_default(value):
                takers = [m.name for m in methods if self.calculator.method_takes(m, name)]
                if name != "method" and takers and chosen.name not in takers:
                    raise InputError(
                        name,
                        f"The method “{chosen.name}” cannot use {name}: only "
                        f"{listing(takers)} can.",
                    )

    def named_lists(self) -> dict[str, object]:
        """Return the lists, with x called x1 or x1 called x, as the calculator names them."""
        predictors = self.calculator.predictors
        numbers = [int(name[1:]) for name in self.lists if name[1:]]
        count = predictors.count or min(max(numbers, default=1), self.limits.predictors)
        is_numbered = count > 1 or (
            predictors is Predictors.ANY and isinstance(self.calculator, Model)
        )
        names = [f"x{number}" for number in range(1, count + 1)] if is_numbered else ["x"]
        lists = dict(self.lists)
        if (other := "x" if is_numbered else "x1") in lists and names[0] not in lists:
            lists[names[0]] = lists.pop(other)
        taken = " and ".join(names) if count < 3 else f"at most {count} predictors"
        self.errors += [
            InputError(name, f"This calculator takes {taken}, so it cannot use {name}.")
            for name in lists
            if name not in (*names, "y")
        ]
        return lists

    def _refuse_unless_default(self, name: str, value: object) -> None:
        spec = FIELDS[name]
        try:
            if spec.is_default(typed_value(spec, value, "auto")):
                return
        except InputError:
            pass
        reason = _REASONS.get(name.removesuffix("_column"), "it has no meaning for this model")
        raise InputError(name, f"“{self.calculator.title}” cannot use {name}: {reason}.")

    def _check_fixable(self, name: str) -> None:
        model = self.calculator
        is_open = isinstance(model, Model) and model.has_open_terms
        is_declared = any(parameter.name == name for parameter in model.parameters)
        if "fixed" not in model.takes or not (is_open or is_declared):
            message = f"This calculator cannot fix a parameter “{name[:56]}”."
            raise InputError(f"fix_{name[:56]}", message)
