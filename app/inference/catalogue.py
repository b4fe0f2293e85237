"""Choose the methods of inference that suit a fit. Those methods do not ask what kind it is."""

from collections.abc import Iterator

import numpy as np

from ..design.design import Design
from ..design.term_tests import TermTest, term_tests
from ..fitting.fit import Fit
from ..messages import Note
from . import remarks
from .calibration import Calibration, calibration_of
from .claims import WHOLE, Claim, Claims, Evidence
from .classification import Classifier
from .conclusions.effect import effect_claims, one_shape, shapes_of_peaks, shapes_searched
from .conclusions.optimum import optimum_claim
from .conclusions.trend import mann_kendall_claim, slope_claim
from .derived import DerivedQuantity, Quantity, derive
from .diagnostics import Diagnostics, GlmDiagnostics
from .fieller import fieller_interval
from .inversion import Inverter, LineInverter
from .summary import Anova, Spread, anova, spreads


def diagnostics_of(fit: Fit) -> Diagnostics:
    """Return how each row bears on the fit, or on its line if it was linearized."""
    return GlmDiagnostics(fit) if fit.glm else Diagnostics(fit.error_scale[0])


def inverter_of(fit: Fit) -> Inverter:
    """Return what finds x from y: a closed form for a line, and otherwise a search."""
    line = fit.error_scale[0]
    may_be_flat = line.is_line and line.slope.low < 0 < line.slope.high
    return LineInverter(fit, may_be_flat) if fit.is_line else Inverter(fit, may_be_flat)


def derived_from(fit: Fit, quantity: Quantity) -> DerivedQuantity:
    """Return a quantity's estimate. For counts a ratio has Fieller's interval, as is the custom."""
    return derive(quantity, fit, fieller_interval if fit.glm else None)


def as_calibration(fit: Fit, replicates: int) -> Calibration | None:
    """Return the fit as a calibration, or None unless it is a line with a slope."""
    return calibration_of(fit, replicates) if fit.is_line else None


def as_classifier(fit: Fit) -> Classifier | None:
    """Return the fit as a rule for calling outcomes, or None unless they are yes or no."""
    return Classifier.of(fit) if fit.family.is_proportion else None


def spreads_of(fit: Fit) -> dict[str, Spread]:
    """Return each column's standard deviations, to as many digits as the fit itself has."""
    return spreads(fit.sample, fit.normal_equations)


def anova_of(fit: Fit) -> Anova | None:
    """Return the analysis of variance, which only a linear fit with nothing fixed has."""
    is_linear = fit.error_scale[0].is_exact and fit.is_least_squares
    return anova(fit) if is_linear and not any(each.fixed for each in fit.parameters) else None


def tests_of_terms(fit: Fit, design: Design, about_means: bool) -> tuple[TermTest, ...]:
    """Return a test of each term, by the likelihood ratio if the model can be refitted."""
    rises = fit.glm.deviance_rises if fit.glm else None
    return term_tests(design.terms, fit, about_means, rises)


def remarks_on(fit: Fit, response_name: str) -> Iterator[Note]:
    """Yield the reasons why the standard error, r or R² is undefined or odd."""
    if fit.family.is_normal:
        yield from remarks.on_undefined_figures(fit, response_name)
        # A robust line is meant to miss the wild points, which R² holds against it.
        if fit.statistics.r_squared < 0 and not fit.is_robust:
            yield remarks.worse_than_mean(response_name)


@np.errstate(all="ignore")
def claims_of(evidence: Evidence) -> Claims:
    """Return every claim that was tested, whether or not it holds."""
    fit = evidence.fit
    tested = _claims_of_line(evidence) if fit.is_line else _claims_of_curve(evidence)
    return Claims(tuple(tested), evidence.significance)


def _claims_of_line(evidence: Evidence) -> Iterator[Claim]:
    fit = evidence.fit
    if fit.agreement:
        yield Claim("bias", WHOLE, fit.agreement.bias_p)
    elif fit.mann_kendall:
        yield mann_kendall_claim(evidence, fit.mann_kendall)
    elif not fit.slope.fixed:
        yield slope_claim(evidence)


def _claims_of_curve(evidence: Evidence) -> Iterator[Claim]:
    fit, solved, terms = evidence.fit, evidence.fit.error_scale[0], evidence.design.terms
    if fit.glm and not terms and not fit.slope.fixed:  # It is a line in the logarithm of dose.
        yield slope_claim(evidence)
    if solved.is_exact or fit.glm or terms:
        yield from effect_claims(evidence, one_shape)
    elif solved.background:
        yield from effect_claims(evidence, shapes_of_peaks, solved.background)
    else:
        yield from effect_claims(evidence, shapes_searched)
    if fit.stationary_point:
        yield optimum_claim(evidence, fit.stationary_point)
