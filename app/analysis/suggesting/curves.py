"""Choose the weights for one x and one y, and then the curves that fit best with them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import dropwhile
from math import inf, log

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from ...arrays import Floats
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.refusals import attempt
from ...fitting.sample import Sample
from ...fitting.weighting import provisional_weights, weight_by_rule
from ...messages import InputError
from ...models.comparable import CandidateModel, broken_meaning
from .experiment import Experiment
from .shapes import LINE, Shape, shapes_for

_MOST_ROWS_FITTED = 400  # A random few show an everyday shape as well as all do.
_MOST_ROWS_AS_EVIDENCE = 40  # With more, a bend too slight to matter would always be significant.
_MOST_RELATIVE_SCATTER = 0.25  # Beyond it, y is a poor stand-in for its fitted value.
_LEAST_SPAN_FOR_WEIGHTS = 5  # Where y varies less, weights by its size change little.
_FLEXIBLE_DEGREE = 4  # It has one parameter more than most of the shapes.
_MEDIAN_SQUARE = 0.455  # Of a standard normal variable. A median passes over a steep rise.
_BY_CHANCE = 0.85  # A shape may leave somewhat less than an estimate of the noise.
_ROUNDING = 1e-20
"""Fits that leave less than this share of the variation of y are equally exact."""
_WEIGHTS = {"1/fit2": 3, "1/fit": 6}
"""The handicap of each rule. Errors in proportion to y are the more usual kind."""
_SPAN_OF_STANDARDS, _WEIGHTS_BY_CUSTOM = 30, 4
"""Diluted standards whose y spans this factor nearly always have errors in proportion to y, and
so take this much off the handicaps of the weights."""
_NEARLY_AS_GOOD = 10  # The usual gap in BIC beyond which a model has next to no support.


@dataclass(frozen=True)
class Trial:
    """One shape, fitted with one weighting."""

    shape: Shape
    weights: str
    """The rule for the weights as their field takes it, or empty for none."""
    fit: Fit
    score: float
    """The score with its handicaps. It is on the scale of BIC, so that less is better."""


def best_curves(experiment: Experiment) -> list[Trial]:
    """Return the best curve, any that are nearly as good, and the line, all with the best weights.

    Fits are slow where the shape is wrong. So they are tried in the order of the best score that
    the noise in the data would allow them, until none that is left could win.
    """
    samples, shapes = _weighted_samples(experiment), shapes_for(experiment)
    trials, untried = [], []
    for rule, (sample, cost) in samples.items():
        trials.append(_trial(LINE, rule, sample, cost))
        noise = _least_variance(sample, is_monotonic=not experiment.may_turn)
        levels = len(np.unique(sample.predictors[0]))
        for shape, handicap in shapes.items():
            if (count := shape.candidate.parameter_count) < levels:
                least = _score(sample, noise * (sample.size - count), count)
                untried.append((least + handicap + cost, shape, rule, handicap + cost))
    for best_possible, shape, rule, handicap in sorted(untried, key=lambda each: each[0]):
        is_customary = handicap <= 0
        if is_customary or best_possible < min(trial.score for trial in trials):
            with suppress(InputError):
                trials.append(_trial(shape, rule, samples[rule][0], handicap))
    trials.sort(key=lambda trial: trial.score)
    trials = [*dropwhile(_fails_to_settle, trials)]
    rule, limit = trials[0].weights, trials[0].score + _NEARLY_AS_GOOD
    alike = (trial for trial in trials if trial.weights == rule)
    return [trial for trial in alike if trial.score < limit or trial.shape is LINE]


def score_of(fit: Fit) -> float:
    """Return a fit's score, of which less is better."""
    return _score(fit.sample, float(fit.statistics.deviance), fit.statistics.free_parameters)


def _score(sample: Sample, deviance: float, parameters: int) -> float:
    """Return minus twice the log of the evidence for a fit, apart from a constant.

    It is BIC with a further cost for each parameter, ln(SST/SSE), as under Zellner's g-prior with
    g taken from the fit. That keeps a curve with few points to spare from winning by chance.
    """
    total = float(sample.about_mean) or 1.0
    left = max(deviance / total, _ROUNDING)
    size = min(sample.size, _MOST_ROWS_AS_EVIDENCE)
    log_weight = sample.weighting.log_sum / sample.size if sample.weighting else 0.0
    misfit = size * (log(left) + log(total) - log_weight)
    return misfit + parameters * (log(size) - log(min(left, 1)))


def _fit(candidate: CandidateModel, sample: Sample) -> Fit:
    return candidate.model.fit(sample, candidate.options(Options()))


def _fails_to_settle(trial: Trial) -> bool:
    """Return whether the fit would be refused, once its weights follow the fitted values."""
    if not trial.weights:
        return False
    sample = trial.fit.sample
    sample = replace(sample, weighting=provisional_weights(trial.weights, sample.response))
    return isinstance(attempt(_fit, trial.shape.candidate, sample), InputError)


def _trial(shape: Shape, rule: str, sample: Sample, handicap: float) -> Trial:
    """Return a shape's fit, with no chance of winning if it is undetermined or means nothing."""
    model, fit = shape.candidate.model, _fit(shape.candidate, sample)
    is_unsound = broken_meaning(model, fit) or any(note.level == "warning" for note in fit.notes)
    score = inf if is_unsound and shape is not LINE else score_of(fit) + handicap
    return Trial(shape, rule, fit, score)


def _least_variance(sample: Sample, *, is_monotonic: bool) -> float:
    """Return a low estimate of the variance about the true curve, whatever its shape.

    It is the least of those about a few polynomials, and of that between neighbouring points.
    """
    [x], y, weights = sample.predictors, sample.response, sample.prior_weights
    levels, ranks = np.unique(x, return_inverse=True)
    degree = min(_FLEXIBLE_DEGREE, len(levels) - 2)
    if degree < 2:
        return 0.0
    # The variance of a second difference is six times that of one point.
    squares = weights[1:-1] * np.diff(y, 2) ** 2 / 6
    variances = [squares.mean(), np.median(squares) / _MEDIAN_SQUARE if is_monotonic else inf]
    for across in (x, ranks, *([np.log(x)] if x[0] > 0 else [])):
        terms = chebvander(2 * (across - across[0]) / np.ptp(across) - 1, degree)
        fits = [_projected(terms, y, weights)]
        if y.min() > 0:
            fits.append(np.exp(_projected(terms, np.log(y), weights * y * y)))
        variances += [weights @ (y - fitted) ** 2 / (len(y) - degree - 1) for fitted in fits]
    return _BY_CHANCE * float(np.nanmin(variances))


def _projected(terms: Floats, values: Floats, weights: Floats) -> Floats:
    """Return the weighted least-squares fit of the values on the terms."""
    roots = np.sqrt(weights / weights.max())
    return np.asarray(terms @ np.linalg.lstsq(terms * roots[:, None], values * roots)[0])


def _weighted_samples(experiment: Experiment) -> dict[str, tuple[Sample, float]]:
    """Return the rows to fit under each rule for weights that may suit, with its handicap."""
    rows = np.arange(len(experiment.x))
    if len(rows) > _MOST_ROWS_FITTED:
        rows = np.sort(np.random.default_rng(0).choice(len(rows), _MOST_ROWS_FITTED, replace=False))
    y = experiment.y[rows]
    plain = Sample((experiment.x[rows],), y, rows + 1)
    samples = {"": (plain, 0.0)}
    is_wide = 0 < _LEAST_SPAN_FOR_WEIGHTS * y.min() < y.max()
    if not is_wide or len(y) <= _FLEXIBLE_DEGREE or experiment.has_baseline:
        return samples
    # The observed y stands in for the fitted one, so that all curves have the same weights.
    weightings = {
        rule: weight_by_rule(rule.replace("fit", "y"), y, rows, of_response=True)
        for rule in _WEIGHTS
    }
    relative = weightings["1/fit2"]
    variance = _least_variance(replace(plain, weighting=relative), is_monotonic=True)
    if variance * relative.mean < _MOST_RELATIVE_SCATTER**2:
        is_diluted = experiment.decades_of_dilution and y.max() > _SPAN_OF_STANDARDS * y.min()
        gain = _WEIGHTS_BY_CUSTOM if is_diluted else 0
        for rule, weighting in weightings.items():
            samples[rule] = replace(plain, weighting=weighting), _WEIGHTS[rule] - gain
    return samples
