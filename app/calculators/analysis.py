"""From a valid form to a report: read the data, fit them, and put the fit to use."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..fitting.options import Options
from ..fitting.sample import Sample
from ..fitting.weighting import Weighting, weight_by_errors, weight_by_rule
from ..inference.calibration import calibration_of
from ..inference.inversion import invert
from ..inference.prediction import predict
from ..messages import InputError, Note, counted
from ..models.methods.comparison import Comparison
from ..models.methods.typed import read_start
from ..reading.dataset import Choices, Column, Dataset, Limits
from ..reading.entries import read_points, read_values
from ..reading.lists import read_lists
from ..reading.selection import read_table
from ..reading.tables import Table
from ..reporting.report import Report
from .calculator import Calculator, Predictors
from .filling import list_names
from .forms import DataForm


def analyse(
    calculator: Calculator,
    form: DataForm,
    table: Table | None,
    limits: Limits,
    notes: Sequence[Note] = (),
) -> Report:
    choices, options = _choices(calculator, form, table), _options(form)
    errors = {name: form[name].data for name in ("x_error", "y_error") if name in form}
    if table is None:
        lists = {name: form[name].data for name in (*list_names(form), "y")}
        dataset = read_lists(lists | errors, choices, limits)
    else:
        dataset = read_table(table, choices, limits, errors)
    for column in dataset.error_columns:
        if column.field not in form:
            dataset = replace(dataset, **{column.field: None})  # type: ignore[arg-type]
            message = f"This calculator does not use the column {column.field}."
            notes = [*notes, Note("column_unused", message)]

    result = calculator.fit(_sample(calculator, form, dataset), options)
    if isinstance(result, Comparison):
        best = result.ranking[0].fit
        return Report(calculator.name, dataset, options, best, comparison=result, input_notes=notes)
    calibration = calibration_of(result) if calculator.calibrates else None
    report = Report(calculator.name, dataset, options, result, calibration=calibration)
    return _with_predictions(replace(report, input_notes=notes), form, choices)


def _choices(calculator: Calculator, form: DataForm, table: Table | None) -> Choices:
    def columns(name: str) -> tuple[str, ...]:
        return tuple(form[name].data or ()) if name in form else ()

    is_open = calculator.predictors is Predictors.ANY or (
        calculator.predictors is Predictors.AS_IN_FORMULA
        and table is not None
        and len(columns("x_column")) > len(list_names(form))
    )
    return Choices(
        predictor_fields=None if is_open else tuple(list_names(form)),
        size=int(form.number("n") or 0) or None,
        x_columns=columns("x_column"),
        y_columns=columns("y_column"),
        x_error_column="".join(columns("x_error_column")[:1]),
        y_error_column="".join(columns("y_error_column")[:1]),
        decimal=form.decimal.data,
        date_order=form.date_order.data,
        exclude=form.entry("exclude"),
    )


def _options(form: DataForm) -> Options:
    held = {name[4:]: form.number(name) for name in form._fields if name.startswith("fix_")}
    return Options(
        method=form.entry("method"),
        confidence=(form.number("confidence") or 95) / 100,
        fixed={name: value for name, value in held.items() if value is not None},
        degree=int(form.number("degree") or Options.degree),
        interactions="interactions" in form and form["interactions"].data,
        exponent=form.number("exponent"),
        variance_ratio=form.number("variance_ratio"),
        acf=form.number("acf"),
        formula=form.entry("formula"),
        start=read_start(form.entry("start")),
    )


def _sample(calculator: Calculator, form: DataForm, dataset: Dataset) -> Sample:
    predictors, response = dataset.predictors, dataset.response
    predictor_errors, response_errors = dataset.x_error, dataset.y_error
    if calculator.is_sideways:
        predictors, response = (response,), predictors[0]
        predictor_errors, response_errors = response_errors, predictor_errors
    return Sample(
        tuple(column.values for column in predictors),
        response.values,
        dataset.rows,
        tuple(column.field for column in predictors),
        response.field,
        _weighting(form, dataset, response, response_errors),
        predictor_errors.values if predictor_errors else None,
    )


def _weighting(
    form: DataForm, dataset: Dataset, response: Column, errors: Column | None
) -> Weighting | None:
    rule = form.entry("weights") or "none"
    if errors:
        if rule != "none":
            raise InputError("weights", "Uncertainties already give weights. Use one or the other.")
        absolute = form["errors"].data == "absolute"
        return weight_by_errors(errors.values, dataset.rows, errors.field, absolute=absolute)
    if rule == "none":
        return None
    if "x" in rule and len(dataset.predictors) > 1:
        raise InputError("weights", f"With several predictors there is no one x for {rule}.")
    base = dataset.predictors[0] if "x" in rule else dataset.response
    return weight_by_rule(rule, base.values, dataset.rows, of_response=base is response)


def _with_predictions(report: Report, form: DataForm, choices: Choices) -> Report:
    *predictors, response = report.model_columns
    forward, backward = (
        ("predict_y", "predict_x") if report.is_sideways else ("predict_x", "predict_y")
    )
    if text := form.entry(forward):
        if len(predictors) > 1:
            points = read_points(text, forward, predictors, choices)
        else:
            points = (read_values(text, forward, predictors[0], choices),)
        report = replace(report, predictions=predict(report.fit, points))
    if text := form.entry(backward):
        if len(predictors) > 1:
            raise InputError(backward, "Finding x from y needs a model with one predictor.")
        readings = read_values(text, backward, response, choices)
        replicates = _replicates(form, len(readings), replace(response, date_origin=None), choices)
        report = replace(report, inversions=invert(report.fit, readings, replicates))
    return report


def _replicates(form: DataForm, readings: int, plain: Column, choices: Choices) -> Floats:
    counts = read_values(form.entry("replicates") or "1", "replicates", plain, choices)
    if not ((counts >= 1) & (counts == counts.round())).all():
        raise InputError("replicates", "The number of readings must be a whole number from 1.")
    if len(counts) not in (1, readings):
        raise InputError(
            "replicates",
            f"There are {len(counts)} counts for {counted(readings, 'value')}. "
            "Give one count, or one for each.",
        )
    return np.broadcast_to(counts, readings)
