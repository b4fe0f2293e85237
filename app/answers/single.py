"""One fit's answer."""

from collections.abc import Iterable
from functools import cache
from math import nan
from typing import Any, TypeVar

import msgspec

from ..analysis.single import SingleFit
from ..fitting.fit import Fit, LeastSquaresFit, LinearizedFit
from ..messages import Note
from ..models.methods.saturation import NormalDistances
from ..reading import Dataset
from ..reporting.equations import printed_equation
from ..reporting.row_table import row_frame
from . import types
from .points import point_answers

Kind = TypeVar("Kind", bound=types.Answer)
Keys = dict[str, Any]


def copied(kind: type[Kind], source: object, **others: Any) -> Kind:
    """An answer whose other keys are the source's attributes of the same names."""
    names = [name for name in kind.__struct_fields__ if name not in others]
    return kind(**{name: getattr(source, name) for name in names}, **others)


def fit_answer(result: SingleFit) -> types.FitAnswer:
    numbered = tuple(column.field for column in result.dataset.predictors if column.field != "x")
    return _with_sigmas(numbered)(**fit_keys(result))


@cache
def _with_sigmas(fields: tuple[str, ...]) -> type[types.FitAnswer]:
    added = [(f"{kind}sigma_{field}", float) for field in fields for kind in ("", "population_")]
    return msgspec.defstruct("FitAnswer", added, bases=(types.FitAnswer,), kw_only=True)  # type: ignore[return-value]


def fit_keys(result: SingleFit) -> Keys:
    fit, statistics, anova = result.fit, result.fit.statistics, result.anova
    equation = printed_equation(fit)
    keys = _method_keys(fit, equation.text) | sigma_keys(result) | point_answers(result)
    keys |= {
        "calculator": result.model.name,
        "method": fit.method,
        "n": fit.sample.size,
        "degrees_of_freedom": statistics.degrees_of_freedom,
        "parameters": _parameters(result),
        "covariance": types.CovarianceAnswer(
            names=fit.covariance.names, matrix=fit.covariance.matrix.tolist()
        ),
        "equations": copied(types.Equations, equation),
        "r": fit.r,
        "adjusted_r_squared": statistics.adjusted_r_squared,
        "r_squared_about_zero": statistics.r_squared_about_zero
        if result.passes_through_origin
        else nan,
        "f": anova.f if anova else nan,
        "anova": anova and msgspec.convert(anova, types.AnovaAnswer, from_attributes=True),
        "aicc": statistics.aicc if isinstance(fit, LeastSquaresFit) else nan,
        "chi_squared": fit.chi_squared,
        "durbin_watson": result.diagnostics.durbin_watson,
        "alternatives": {name: _alternative(other) for name, other in fit.alternatives.items()},
        "reading": reading_answer(result.dataset),
        "notes": note_answers(result.notes),
    }
    if result.calibration:
        keys["calibration"] = copied(types.CalibrationAnswer, result.calibration)
    return keys | row_keys(result)


def sigma_keys(result: SingleFit) -> Keys:
    keys: Keys = {}
    for field, spread in result.spreads.items():
        keys |= {f"sigma_{field}": spread.sample, f"population_sigma_{field}": spread.population}
    return keys


def row_keys(result: SingleFit) -> Keys:
    """Already as JSON, since a million rows would take seconds as objects."""
    return {"rows": msgspec.Raw(row_frame(result).write_json())} if result.data.request.rows else {}


def reading_answer(dataset: Dataset) -> types.ReadingAnswer:
    headings = {column.field: column.heading for column in (*dataset.predictors, dataset.response)}
    return copied(types.ReadingAnswer, dataset, headings=headings)


def note_answers(notes: Iterable[Note]) -> list[types.NoteAnswer]:
    return [copied(types.NoteAnswer, note) for note in notes]


def brief_parameters(fit: Fit) -> dict[str, types.BriefParameter]:
    return {each.name: copied(types.BriefParameter, each) for each in fit.parameters}


def _parameters(result: SingleFit) -> dict[str, types.ParameterAnswer]:
    has_vif = len(result.fit.sample.predictors) > 1
    return {
        each.name: copied(
            types.ParameterAnswer,
            each,
            label=result.model.symbol(each.name),
            vif=each.vif if has_vif else msgspec.UNSET,
        )
        for each in result.fit.parameters
    }


def _method_keys(fit: Fit, equation: str) -> Keys:
    keys: Keys = {
        "equation": equation,
        "r_squared": fit.statistics.r_squared,
        "sse": fit.statistics.sum_of_squares,
        "standard_error": fit.statistics.standard_error,
    }
    if isinstance(fit, LinearizedFit):
        line = fit.line
        keys["transformed"] = copied(
            types.TransformedLine, line.statistics, n=line.sample.size, r=line.r
        )
    if distances := fit.finding(NormalDistances):
        keys |= vars(distances)
    return keys


def _alternative(fit: Fit) -> types.Alternative:
    keys = _method_keys(fit, printed_equation(fit).text)
    return types.Alternative(parameters=brief_parameters(fit), **keys)
