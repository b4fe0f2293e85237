"""Make a calculator's form from submitted fields, with as many lists as they need."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from werkzeug.datastructures import MultiDict
from wtforms.fields.core import UnboundField

from ..formula.parser import parse
from ..formula.structure import symbols, variables
from ..messages import InputError
from ..reading.dataset import Limits
from ..reporting.names import parameter_symbol
from .calculator import Calculator, Predictors
from .catalogue import CALCULATORS
from .forms import DataForm, SeveralPredictors, data_list, fixed

Fields = MultiDict[str, str]

_LIST_NAME = re.compile(r"x([1-9]\d{0,5})")
_TERM_NAME = re.compile(r"beta\d{1,3}(_\d{1,3})?")
_MOST_FIXED = 200
_NO_EFFECT = {"weights": "none", "errors": "absolute", "interactions": "off"}
_REASONS = {
    "weights": "it has no sound way to weight its rows",
    "y_error": "it cannot use uncertainties of y",
    "x_error": "only the orthogonal calculator allows for errors in both x and y",
    "predict_x": "open one of the models to predict from it",
    "predict_y": "finding x from y needs one model with one predictor",
    "method": "it has no choice of method",
}


def list_names(form: DataForm) -> list[str]:
    numbered = [name for name in form._fields if _LIST_NAME.fullmatch(name)]
    return sorted(numbered, key=lambda name: int(name[1:])) or ["x"]


def fill_form(
    calculator: Calculator, fields: Fields, limits: Limits, extra_lists: int = 0
) -> DataForm:
    """Renames x to x1 in `fields`, or back, where the form calls the first list the other."""
    added: dict[str, object] = {}
    fixable = [name[4:] for name in fields if name.startswith("fix_")][:_MOST_FIXED]
    count = calculator.predictors.count
    if count is None:
        given = (int(match[1]) for name in fields if (match := _LIST_NAME.fullmatch(name)))
        count = max(given, default=1)

    if calculator.predictors is Predictors.AS_IN_FORMULA:
        needed, parameters = _formula_shape(fields.get("formula", ""), limits)
        count = max(count, needed)
        typed = [name for name in fixable if fields[f"fix_{name}"].strip()]
        added = {f"fix_{name}": fixed(name) for name in parameters + typed}
    elif calculator.has_numbered_terms:
        terms = filter(_TERM_NAME.fullmatch, fixable)
        added = {f"fix_{name}": fixed(parameter_symbol(name)) for name in terms}

    if calculator.predictors is Predictors.ANY:
        count = max(count, 2)
    count = min(count + extra_lists, limits.predictors)
    names = [f"x{number}" for number in range(1, count + 1)] if count > 1 else ["x"]
    other = "x1" if count == 1 else "x"
    if other in fields and not fields.get(names[0], "").strip():
        fields.setlist(names[0], fields.poplist(other))
    added |= {name: data_list(name) for name in names}
    added = {name: field for name, field in added.items() if not hasattr(calculator.form, name)}
    if count > 1 and calculator.predictors is Predictors.AS_IN_FORMULA:
        added |= {"predict_x": SeveralPredictors.predict_x, "x_label": SeveralPredictors.x_label}
        added |= {"predict_y": None, "replicates": None}
    form_class = type("FilledForm", (calculator.form,), added) if added else calculator.form
    form: DataForm = form_class(fields)
    return form


def unusable_fields(calculator: Calculator, form: DataForm, fields: Fields) -> Iterator[InputError]:
    """What was asked for and cannot be honoured."""
    for name, value in fields.items():
        if name in form or not value.strip() or value.strip().lower() == _NO_EFFECT.get(name):
            continue
        if name == "x" or _LIST_NAME.fullmatch(name):
            names = list_names(form)
            taken = " and ".join(names) if len(names) < 3 else f"at most {len(names)} predictors"
            yield InputError(name, f"This calculator takes {taken}, so it cannot use {name}.")
        elif name.startswith("fix_"):
            yield InputError(name[:60], f"This calculator cannot fix a parameter “{name[4:60]}”.")
        elif name in known_fields():
            reason = _REASONS.get(name.removesuffix("_column"), "it has no meaning for this model")
            yield InputError(name, f"“{calculator.title}” cannot use {name}: {reason}.")


@cache
def known_fields() -> frozenset[str]:
    forms = [calculator.form for calculator in CALCULATORS.values()]
    return frozenset(
        name
        for form in forms
        for name in dir(form)
        if isinstance(getattr(form, name), UnboundField)
    )


def _formula_shape(text: str, limits: Limits) -> tuple[int, list[str]]:
    """How many predictors it needs, and its parameters. Fitting reports its faults."""
    for predictors in (1, limits.predictors):
        with suppress(InputError):
            expression = parse(text, predictors)
            return max(variables(expression), default=0) + 1, list(symbols(expression))
    return 1, []
