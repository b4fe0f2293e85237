"""How a fit was made, in a line for a report."""

from ...fitting.fit import Fit
from ...formula.parser import closest
from ...messages import counted, listing
from ...reading import Dataset
from ...rounding import to_digits
from ..choices import options_of
from ..names import WEIGHTS
from ..phrases import joined
from .named import NamedFit
from .narrative import Narrative

_METHODS = {
    "balanced": "making the residuals sum to zero",
    "x-on-y": "least squares of x on y",
    "perpendicular": "least squares of perpendicular distances",
    "deming": "Deming regression",
    "weighted-deming": "weighted Deming regression",
    "passing-bablok": "Passing-Bablok regression",
    "york": "York’s method",
    "absolute": "least absolute deviations",
    "huber": "Huber’s M-estimator",
    "power": "least powers",
    "theil-sen": "the Theil-Sen median of slopes",
    "linearized": "least squares on the linearized data",
    "v-nlls": "nonlinear least squares of vertical distances (v-NLLS)",
    "n-nlls": "nonlinear least squares of distances normal to the curve (n-NLLS)",
    "lineweaver-burk": "the Lineweaver-Burk line",
    "eadie-hofstee": "the Eadie-Hofstee line",
    "scatchard": "the Scatchard line",
    "hanes-woolf": "the Hanes-Woolf line",
    "logit": "maximum likelihood, with the logit link",
    "probit": "maximum likelihood, with the probit link",
    "maximum-likelihood": "maximum likelihood",
}
_ESTIMATORS = {
    "hc3": "allowing for unequal scatter by HC3",
    "newey-west": "allowing for autocorrelation by Newey-West",
    "ar1": "allowing for autocorrelation by AR(1)",
    "cluster": "allowing for the subjects by the jackknife",
}


def method_line(narrative: Narrative, summary: str) -> str:
    """Return how the fit was made, and what a reader of this summary must also know."""
    named, fit = narrative.named, narrative.named.fit
    held = [
        f"{named.label(each.name)} fixed at {to_digits(each.value, 15).typeset}"
        for each in fit.parameters
        if each.fixed
    ]
    if shared := [
        closest(name, fit.values) or name for name in options_of(named.result.data).share
    ]:
        held.append(f"one {listing([*map(named.symbol, shared)])} for all groups")
    how = f"{narrative.opening()} by {method_of(named)}{', with ' + listing(held) if held else ''}."
    return with_closing_remarks(how, summary, fit, named.result.dataset)


def with_closing_remarks(method: str, summary: str, fit: Fit, dataset: Dataset) -> str:
    """Return the method, followed by what was left out and by what ± means in the summary."""
    needs_errors = "±" in summary or fit.covariance.estimator in _ESTIMATORS
    return joined([method, _exclusions(dataset), about_errors(fit) if needs_errors else ""])


def method_of(named: NamedFit) -> str:
    """Return a phrase such as "least squares, weighted by 1/x²"."""
    fit = named.fit
    method = _METHODS.get(fit.method, "least squares")
    if weighting := fit.sample.weighting:
        return f"{method}, weighted by {WEIGHTS.get(weighting.rule, 'the uncertainties')}"
    return method


def _exclusions(dataset: Dataset) -> str:
    if not (count := int((~dataset.is_outside).sum())):
        return ""
    what = counted(count, "reading" if dataset.replicates else "row")
    return f"{what} {'was' if count == 1 else 'were'} excluded."


def about_errors(fit: Fit) -> str:
    """Return a sentence on what ± means, or nothing if the fit has no errors."""
    if not any(each.standard_error > 0 for each in fit.parameters):
        return ""
    if how := _ESTIMATORS.get(fit.covariance.estimator):
        return f"Each ± is one standard error, {how}."
    return "Each ± is one standard error."
