"""One fit's answer."""

import io
from collections.abc import Iterable, Iterator
from functools import cache
from math import nan
from typing import Any, TypeVar

import msgspec

from ..analysis.single import SingleFit
from ..design.design import Design
from ..fitting.fit import Estimate, Fit
from ..inference.claims import Claims
from ..messages import Note
from ..reading import Dataset
from ..reporting.description import summary
from ..reporting.equations import printed_equation
from ..reporting.row_table import row_frame
from . import types
from .points import point_answers

Kind = TypeVar("Kind", bound=types.Answer)
Keys = dict[str, Any]

_FINDINGS: dict[str, type[types.Answer]] = {
    "stationary_point": types.StationaryAnswer,
    "mann_kendall": types.MannKendallAnswer,
    "agreement": types.AgreementAnswer,
}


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
    equation, chi_squared = printed_equation(fit, result.data.design), result.chi_squared_test
    keys = _method_keys(fit, equation.text) | sigma_keys(result) | point_answers(result)
    keys |= {
        "calculator": result.model.name,
        "method": fit.method,
        "summary": summary(result),
        "claims": claim_answers(result.claims),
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
        "aicc": statistics.aicc if fit.is_least_squares else nan,
        "chi_squared": fit.chi_squared,
        "reduced_chi_squared": chi_squared.reduced if chi_squared else nan,
        "chi_squared_p": chi_squared.p if chi_squared else nan,
        "lack_of_fit": result.lack_of_fit and copied(types.TestAnswer, result.lack_of_fit),
        "derived": by_name(types.Interval, result.derived),
        "durbin_watson": result.diagnostics.durbin_watson,
        "alternatives": {
            name: _alternative(other, result.data.design)
            for name, other in fit.alternatives.items()
        },
        "reading": reading_answer(result.dataset),
        "notes": note_answers(result.notes),
    }
    return keys | dict(_occasional_keys(result)) | row_keys(result)


def _occasional_keys(result: SingleFit) -> Iterator[tuple[str, object]]:
    """Those that only some models, methods or data have."""
    for key, kind in _FINDINGS.items():
        if finding := getattr(result.fit, key):
            yield key, copied(kind, finding)
    if result.fit.is_robust:
        yield "robust_deviation", result.fit.observation_deviation
    if result.calibration:
        yield "calibration", copied(types.CalibrationAnswer, result.calibration)
    if result.unknowns:
        yield (
            "unknowns",
            [
                copied(types.UnknownAnswer, each, below_lowest=each.is_below_lowest)
                for each in result.unknowns
            ],
        )
        yield "standards", [copied(types.StandardAnswer, each) for each in result.standards]
    if result.term_tests:
        yield "term_tests", [copied(types.TermTestAnswer, each) for each in result.term_tests]
    if sound := result.sound:
        parameters = by_name(types.Difference, sound.fit.parameters)
        derived = by_name(types.Interval, result.sound_derived)
        yield (
            "sound",
            types.SoundAnswer(
                code=sound.code,
                standard_errors=sound.estimator,
                parameters=parameters,
                derived=derived,
            ),
        )


def sigma_keys(result: SingleFit) -> Keys:
    keys: Keys = {}
    for field, spread in result.spreads.items():
        keys |= {f"sigma_{field}": spread.sample, f"population_sigma_{field}": spread.population}
    return keys


def row_keys(result: SingleFit) -> Keys:
    """Already as JSON, since a million rows would take seconds as objects."""
    if not result.data.request.rows:
        return {}
    content = io.BytesIO()
    row_frame(result).write_json(content)
    return {"rows": msgspec.Raw(content.getvalue())}


def reading_answer(dataset: Dataset) -> types.ReadingAnswer:
    headings = {column.field: column.heading for column in (*dataset.predictors, dataset.response)}
    return copied(types.ReadingAnswer, dataset, headings=headings)


def claim_answers(claims: Claims) -> list[types.ClaimAnswer]:
    return [copied(types.ClaimAnswer, claim) for claim in claims]


def note_answers(notes: Iterable[Note]) -> list[types.NoteAnswer]:
    return [
        copied(
            types.NoteAnswer, note, remedies=[copied(types.RemedyAnswer, r) for r in note.remedies]
        )
        for note in notes
    ]


def by_name(kind: type[Kind], estimates: Iterable[Estimate]) -> dict[str, Kind]:
    return {each.name: copied(kind, each) for each in estimates}


def _parameters(result: SingleFit) -> dict[str, types.ParameterAnswer]:
    has_vif = len(result.fit.sample.predictors) > 1
    return {
        each.name: copied(
            types.ParameterAnswer,
            each,
            label=result.label(each.name),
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
    if fit.linearized:
        line = fit.linearized.line
        keys["transformed"] = copied(
            types.TransformedLine, line.statistics, n=line.sample.size, r=line.r
        )
    if distances := fit.normal_distances:
        keys |= vars(distances)
    return keys


def _alternative(fit: Fit, design: Design) -> types.Alternative:
    keys = _method_keys(fit, printed_equation(fit, design).text)
    return types.Alternative(parameters=by_name(types.BriefParameter, fit.parameters), **keys)
