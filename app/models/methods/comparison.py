"""Rank the built-in models of one predictor on the same data."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from ...fitting.fit import (
    Fit,
)
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...messages import InputError
from ...solvers.exact.models import fit_line, fit_polynomial
from .classic import fit_exponential, fit_hyperbolic, fit_logarithmic, fit_power
from .dose_response import fit_dose_response
from .saturation import fit_michaelis_menten


@dataclass(frozen=True)
class Ranked:
    calculator: str
    degree: int | None
    method: str
    """What to send to that calculator for the same numbers; empty for its default."""
    fit: Fit
    weight: float
    """Akaike's: the model's share of the evidence among those ranked."""


@dataclass(frozen=True)
class Omitted:
    calculator: str
    degree: int | None
    reason: str


@dataclass(frozen=True)
class Comparison:
    ranking: tuple[Ranked, ...]
    omitted: tuple[Omitted, ...]


@dataclass(frozen=True)
class _Entrant:
    calculator: str
    fit: Callable[[Sample, Options], Fit]
    method: str = ""
    degree: int | None = None
    parameters: int = 2


_ENTRANTS = (
    _Entrant("linear", fit_line),
    _Entrant("polynomial", fit_polynomial, degree=2, parameters=3),
    _Entrant("polynomial", fit_polynomial, degree=3, parameters=4),
    _Entrant("power", fit_power, "direct"),
    _Entrant("exponential", fit_exponential, "direct"),
    _Entrant("logarithmic", fit_logarithmic),
    _Entrant("hyperbolic", fit_hyperbolic, "direct"),
    _Entrant("michaelis-menten", fit_michaelis_menten, "v-nlls"),
    _Entrant("dose-response", fit_dose_response, parameters=4),
)


def compare_models(sample: Sample, options: Options) -> Comparison:
    for name in options.fixed:
        raise InputError(f"fix_{name}", "Parameters cannot be fixed when models are compared.")
    fits, omitted = [], []
    for entrant in _ENTRANTS:
        try:
            fits.append((entrant, _fit(entrant, sample, options.confidence)))
        except InputError as refusal:
            omitted.append(Omitted(entrant.calculator, entrant.degree, refusal.message))
    if not fits:
        raise InputError(sample.predictor_fields[0], omitted[0].reason)
    fits.sort(key=lambda pair: (pair[1].statistics.aicc, pair[0].parameters))
    evidence = [_evidence(fit, fits[0][1]) for _, fit in fits]
    ranking = (
        Ranked(entrant.calculator, entrant.degree, entrant.method, fit, share / sum(evidence))
        for (entrant, fit), share in zip(fits, evidence, strict=True)
    )
    return Comparison(tuple(ranking), tuple(omitted))


def _fit(entrant: _Entrant, sample: Sample, confidence: float) -> Fit:
    if sample.size < (needed := entrant.parameters + 3):
        raise InputError(
            sample.predictor_fields[0],
            f"Ranking a model of {entrant.parameters} parameters by AICc needs at least {needed} "
            f"points, and the data have {sample.size}.",
        )
    return entrant.fit(
        sample, Options(entrant.method, confidence, degree=entrant.degree or 1, intervals=False)
    )


def _evidence(fit: Fit, best: Fit) -> float:
    """Relative to the best. Among exact fits, only the simplest count."""
    if best.statistics.sse == 0:
        simplest = fit.statistics.free_parameters == best.statistics.free_parameters
        return float(fit.statistics.sse == 0 and simplest)
    return math.exp((best.statistics.aicc - fit.statistics.aicc) / 2)
