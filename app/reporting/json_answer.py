"""The API's answer."""

from dataclasses import asdict
from math import nan
from typing import Any

import orjson

from ..fitting.fit import (
    Fit,
    LeastSquaresFit,
    LinearizedFit,
)
from ..inference.inversion import Inversion
from ..inference.prediction import Predictions
from ..models.methods.comparison import Comparison
from ..models.methods.saturation import NormalDistances
from ..reading.dataset import Column
from .equations import printed_equation
from .numbers import cell
from .report import Report
from .row_table import row_frame

Json = dict[str, Any]


def json_answer(report: Report, *, with_rows: bool) -> bytes:
    """orjson writes NaN and infinity as null."""
    answer: Json = {
        "calculator": report.calculator,
        "method": report.fit.method,
        "equation": report.equation.text,
        "n": report.fit.sample.size,
        "reading": {
            "summary": report.dataset.summary,
            "rows_given": report.dataset.rows_given,
            "headings": {column.field: column.heading for column in report.columns},
        },
        "notes": report.notes,
    }
    answer |= _comparison(report.comparison) if report.comparison else _figures(report)
    for field, spread in report.spreads.items():
        answer[f"sigma_{field}"] = spread.sample
        answer[f"population_sigma_{field}"] = spread.population
    if with_rows:
        answer["rows"] = orjson.Fragment(row_frame(report).write_json())
    return orjson.dumps(answer, option=orjson.OPT_SERIALIZE_NUMPY)


def _figures(report: Report) -> Json:
    fit, statistics, equation = report.fit, report.fit.statistics, report.equation
    hidden = {"name"} if len(fit.sample.predictors) > 1 else {"name", "vif"}
    figures: Json = {
        **_shared_figures(fit),
        "parameters": {
            parameter.name: {k: v for k, v in vars(parameter).items() if k not in hidden}
            for parameter in fit.parameters
        },
        "equations": {
            "spreadsheet": equation.spreadsheet,
            "python": equation.python,
            "latex": equation.latex,
        },
        "r": fit.r,
        "adjusted_r_squared": statistics.adjusted_r_squared,
        "r_squared_about_zero": statistics.r_squared_about_zero
        if report.passes_through_origin
        else nan,
        "f": report.anova.f if report.anova else nan,
        "anova": report.anova,
        "aicc": statistics.aicc if isinstance(fit, LeastSquaresFit) else nan,
        "chi_squared": report.chi_squared,
        "durbin_watson": report.diagnostics.durbin_watson,
        "alternatives": {name: _alternative(other) for name, other in fit.alternatives.items()},
        **_uses(report),
    }
    if calibration := report.calibration:
        names = ("lod", "loq", "decision_limit", "relative_standard_error")
        figures["calibration"] = {name: getattr(calibration, name) for name in names}
    return figures


def _shared_figures(fit: Fit) -> Json:
    figures: Json = {
        "r_squared": fit.statistics.r_squared,
        "sse": fit.statistics.sum_of_squares,
        "standard_error": fit.statistics.standard_error,
    }
    if isinstance(fit, LinearizedFit):
        line = fit.line
        figures["transformed"] = {
            "n": line.sample.size,
            "r": line.r,
            "r_squared": line.statistics.r_squared,
            "standard_error": line.statistics.standard_error,
        }
    if distances := fit.finding(NormalDistances):
        figures |= {"eta_star_squared": distances.eta_star_squared, "acf": distances.acf}
    return figures


def _alternative(fit: Fit) -> Json:
    parameters = {
        p.name: {"value": p.value, "standard_error": p.standard_error, "fixed": p.fixed}
        for p in fit.parameters
    }
    return {
        "equation": printed_equation(fit).text,
        "parameters": parameters,
        **_shared_figures(fit),
    }


def _uses(report: Report) -> Json:
    """Keyed by the user's x and y, whichever of them the model takes as its response."""
    x, y = ("y", "x") if report.is_sideways else ("x", "y")
    forward = _predictions(report.predictions, x, y) if report.predictions else []
    backward = [_inversion(inversion, x, y) for inversion in report.inversions]
    predictions, inversions = (backward, forward) if report.is_sideways else (forward, backward)
    column = report.dataset.predictors[0]
    if column.date_origin and len(report.dataset.predictors) == 1:
        for entry in predictions:
            entry["date"] = _date(entry["x"], column)
        for entry in inversions:
            for key, name in (("x", "date"), ("low", "low_date"), ("high", "high_date")):
                entry[name] = _date(entry[key], column)
    return {"predictions": predictions, "inverse_predictions": inversions}


def _predictions(predictions: Predictions, x: str, y: str) -> list[Json]:
    figures = asdict(predictions.band)
    columns = {y: figures.pop("values"), **figures, "extrapolated": predictions.extrapolated}
    return [
        {x: point if len(point) > 1 else point[0], **{k: v[i] for k, v in columns.items()}}
        for i, point in enumerate(zip(*predictions.points, strict=True))
    ]


def _inversion(inversion: Inversion, x: str, y: str) -> Json:
    figures = asdict(inversion)
    return {y: figures.pop("reading"), x: figures.pop("root"), **figures}


def _date(days: float, column: Column) -> str | None:
    return cell(days, column, digits=6) if abs(days) < 1e6 else None


def _comparison(comparison: Comparison) -> Json:
    ranking = [
        {
            "calculator": entry.calculator,
            "degree": entry.degree,
            "method": entry.method or None,
            "equation": printed_equation(entry.fit).text,
            "aicc": entry.fit.statistics.aicc,
            "weight": entry.weight,
            "r_squared": entry.fit.statistics.r_squared,
        }
        for entry in comparison.ranking
    ]
    return {"ranking": ranking, "omitted": comparison.omitted}
