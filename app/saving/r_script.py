"""An R script that repeats a fit with lm, nls or glm, to check it without Leastwise."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouped import GroupedFit
from ..analysis.inputs import FitInput
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..arrays import Floats
from ..design.terms import Term
from ..fitting.fit import Fit, Linearized
from ..fitting.solution import UNBOUNDED, Interval
from ..formula.algebra import ONE, ZERO, power, substitute
from ..formula.derivatives import linear_parts
from ..formula.expression import Expression, Number, Symbol
from .r_data import RData, data_frame
from .r_language import call, comment, named, number, string

_START_DIGITS = 6
_MOST_MODELS = 5
"""Of a ranking, from its best."""
_IN_R = str.maketrans({"α": "alpha", "β": "beta", "−": "-", "·": "*", "₁": "1", "₂": "2"})
_OPENING = (
    "This script uses only R's own functions. It starts from the prepared rows: those that were",
    "fitted, after any computed columns, blank, control, conditions and exclusions.",
)


@dataclass(frozen=True)
class _Model:
    """One call of lm, nls or glm."""

    title: str
    data: FitInput
    results: Sequence[SingleFit]
    """One, or one for each of the groups that are fitted together."""
    groups: Sequence[str] = ()
    shared: Sequence[str] = ()

    @property
    def first(self) -> SingleFit:
        return self.results[0]

    @property
    def fit(self) -> Fit:
        return self.first.fit

    def is_own(self, parameter: str) -> bool:
        """Return whether each of several groups has its own value of the parameter."""
        return bool(self.shared) and parameter not in self.shared


def r_script(result: Result) -> str:
    """Return the script. It leaves the last model in `fit`, and prints each one's estimates."""
    lines = [comment(result.data.calculator.title), *map(comment, _OPENING)]
    last_rows: list[str] = []
    for _, alike in groupby(_models(result), key=lambda model: id(model.data)):
        models = [*alike]
        frame = RData(models[0].data, _weights(models), is_counts=bool(models[0].fit.counts))
        if (rows := [*frame.lines()]) != last_rows:
            lines += ["", *(last_rows := rows)]
        for model in models:
            lines += ["", *([f"writeLines({string(model.title)})"] if model.title else [])]
            code = [*_fitted(model, frame), "print(summary(fit))", "print(estimates, digits = 10)"]
            # Of several models, one that R cannot fit must not stop the rest.
            lines += ["try({", *code, "})"] if model.title else code
    return "\n".join([*lines, ""])


def _models(result: Result) -> Iterator[_Model]:
    if isinstance(result, Ranking):
        for entry in result.distinct[:_MOST_MODELS][::-1]:
            for group, single in entry.results.items():
                yield _Model(f"{entry.title} {group}".strip(), single.data, [single])
    elif not isinstance(result, GroupedFit):
        yield _Model("", result.data, [result])
    elif result.shared:
        results, names = zip(*((each.result, each.name) for each in result.fitted), strict=True)
        yield _Model("", result.data, results, names, result.shared)
    else:
        for each in result.fitted:
            yield _Model(each.name, result.data, [each.result], [each.name])


def _weights(models: Sequence[_Model]) -> Floats | None:
    """Return each row's weight as the fit had it, without its scaling to a mean of 1."""
    dataset, groups = models[0].data.dataset, models[0].data.dataset.groups
    weights = np.ones(len(dataset.rows))
    members = dict(zip(groups.names, groups.members(), strict=True)) if groups else {}
    for model in models:
        for name, each in zip(model.groups or [""], model.results, strict=True):
            if not (weighting := each.fit.sample.weighting):
                return None
            weights[members[name][0] if groups else slice(None)] = (
                weighting.weights * weighting.mean
            )
    return weights


def _fitted(model: _Model, frame: RData) -> Iterator[str]:
    """Yield the code that sets `fit` and `estimates`."""
    fit = model.fit
    if difference := _difference(model):
        yield f"message({string(f'R has no plain equal of {difference}')})"
    yield from map(comment, _remarks(model.first))
    if fit.linearized and not model.shared:
        yield from _through_line(fit, fit.linearized)
        return
    formula = fit.counts.linear_predictor if fit.counts else fit.equations[0].expression
    known = {each.name: Number(each.value) for each in fit.parameters if each.fixed}
    formula = substitute(formula, known)
    parts = None if model.first.data.options.bounds else linear_parts(formula)
    if parts and fit.counts:
        yield _glm(model, frame, _right_side(model, frame, *parts))
    elif parts and (fit.is_exact or fit.is_line or not _limits(model)):
        right = _right_side(model, frame, *parts)
        # With its usual tolerance, lm drops a high power of x as if it added nothing.
        options = [*_rows(model, frame), *(["tol = 1e-13"] if "^" in right else [])]
        yield f"fit <- {call('lm', [f'{frame.left_side} ~ {right}', *options])}"
    else:
        yield from _nls(model, frame, formula)
    yield "estimates <- coef(fit)"


def _difference(model: _Model) -> str:
    """Return what R cannot repeat, and what the script does in its place; or nothing."""
    fit, fits = model.fit, [each.fit for each in model.results]
    instead = "What follows is only for comparison, and gives other estimates."
    if any(each.counts and each.counts.is_separated for each in fits):
        return f"Firth's estimates, which the package brglm2 has. {instead}"
    if fit.counts and any(each.values.get("natural") for each in fits):
        return f"a fit that allows for the controls' natural response. {instead}"
    if len({each.equations[0].expression for each in fits}) > 1 or (model.shared and fit.linked):
        return f"groups that share parameters through their straight lines. {instead}"
    if fit.counts or fit.linearized or fit.is_least_squares or model.shared:
        return ""
    return f"the method {fit.method}. This is least squares. {instead}"


def _remarks(result: SingleFit) -> Iterator[str]:
    fit, weighting = result.fit, result.fit.sample.weighting
    if weighting and "fit" in weighting.rule:
        yield "The weights are those on which the reweighting settled."
    if weighting and weighting.absolute:
        yield "R scales the standard errors to the scatter, where Leastwise took the error bars as"
        yield "given. Divide R's errors by sigma(fit) to compare them."
    if not all(each.standard_error >= 0 or each.fixed for each in fit.parameters):
        yield "The data do not determine every parameter, so R may find the gradient singular."
    if fit.covariance.estimator != "usual":
        yield f"R prints the usual standard errors, and not the {fit.covariance.estimator} ones."


def _rows(model: _Model, frame: RData, *conditions: str) -> list[str]:
    """Return the arguments that give the rows and their weights."""
    if model.groups:
        conditions = (f"{frame.group} %in% {call('c', map(string, model.groups))}", *conditions)
    rows = f"droplevels(subset(data, {' & '.join(conditions)}))" if conditions else "data"
    return [f"data = {rows}", *([f"weights = {frame.weights}"] if frame.weights else [])]


def _right_side(
    model: _Model, frame: RData, slopes: Mapping[str, Expression], rest: Expression
) -> str:
    """Return the terms of a linear model as R writes them."""
    terms = model.first.data.design.terms
    if terms and not (model.shared or model.first.data.options.fixed):
        return " + ".join(_term(term, frame) for term in terms)
    written = [] if any(s == ONE and not model.is_own(n) for n, s in slopes.items()) else ["0"]
    for name, slope in slopes.items():
        factors = [frame.group] * model.is_own(name) + [_protected(frame.written(slope))] * (
            slope != ONE
        )
        written += [":".join(factors)] if factors else []
    if rest != ZERO:
        written.append(f"offset({frame.written(rest)} + 0*{frame.response})")
    return " + ".join(written or ["1"])


def _term(term: Term, frame: RData) -> str:
    powers = (power(base, Number(exponent)) for base, exponent in term.factors)
    return ":".join(_protected(frame.written(each)) for each in powers)


def _protected(code: str) -> str:
    """Return arithmetic inside I(), where a formula does not take its signs for its own."""
    return code if code.isidentifier() else f"I({code})"


def _glm(model: _Model, frame: RData, right: str) -> str:
    assert model.fit.counts
    family, left = model.fit.counts.family, frame.response
    if frame.sizes and family.is_binomial:
        left = f"cbind({left}, {frame.sizes} - {left})"
    elif frame.sizes:
        right += f" + offset(log({frame.sizes}))"
    sound = model.first.sound
    quasi = "quasi" if sound and sound.code == "overdispersion" else ""
    dosed = [] if model.first.data.design.terms else [f"{frame.predictors[0]} > 0"]
    arguments = [
        f"{left} ~ {right}",
        f"family = {quasi}{family.r_name}({string(family.link_name)})",
        *_rows(model, frame, *dosed),
        "epsilon = 1e-12",
    ]
    return f"fit <- {call('glm', arguments)}"


def _limits(model: _Model) -> dict[str, Interval]:
    """Return the bounds of the parameters that the user bounded, or that stopped at a bound."""
    limits: dict[str, Interval] = {}
    for result in model.results:
        values, declared = result.fit.values, result.model.parameters
        limits |= {
            each.name: each.bounds for each in declared if values.get(each.name) in each.bounds
        }
        limits |= result.data.options.bounds
    return limits


def _nls(model: _Model, frame: RData, formula: Expression) -> Iterator[str]:
    free = [each.name for each in model.fit.parameters if not each.fixed]
    names = {name: frame.parameter(name) for name in free}
    indexed = {n: Symbol(f"{r}[{frame.group}]" if model.is_own(n) else r) for n, r in names.items()}
    limits, starts = _limits(model), {}
    bounds: list[Interval] = []
    for name in free:
        low, high = limits.get(name, UNBOUNDED)
        owners = model.results if model.is_own(name) else model.results[:1]
        values = [float(f"{each.fit.values[name]:.{_START_DIGITS}g}") for each in owners]
        texts = [number(min(max(value, low), high)) for value in values]
        starts[names[name]] = call("c", texts) if texts[1:] else texts[0]
        bounds += [(low, high)] * len(texts)
    # Without an offset to its test of convergence, nls cannot accept a fit with no residuals.
    is_exact = not 1 - model.fit.statistics.r_squared > 1e-12
    control = "nDcentral = TRUE, warnOnly = TRUE" + ", scaleOffset = 1" * is_exact
    arguments = [
        f"{frame.left_side} ~ {frame.written(substitute(formula, indexed))}",
        ", ".join(_rows(model, frame)),
        f"start = {named('list', starts)}",
        f"control = nls.control({control})",
    ]
    if limits:
        lower, upper = (call("c", map(number, ends)) for ends in zip(*bounds, strict=True))
        arguments[-1] = f'algorithm = "port", lower = {lower}, upper = {upper}'
    yield comment(
        "nls needs a start. It gets Leastwise's estimates, and moves on if it can do better."
    )
    yield "fit <- nls(\n  {}\n)".format(",\n  ".join(arguments))


def _through_line(fit: Fit, linearized: Linearized) -> Iterator[str]:
    """Yield the code for a straight line through transformed data, and for the way back."""
    line, labels = linearized.line, linearized.predictor_labels
    across = ["across"] if len(labels) == 1 else [f"across{n}" for n in range(1, len(labels) + 1)]
    meanings = zip([*across, "up"], [*labels, linearized.response_label], strict=True)
    yield comment(
        f"The straight line: {', '.join(f'{name} is {label}' for name, label in meanings)}."
    )
    columns = dict(zip(across, line.sample.predictors, strict=True)) | {"up": line.sample.response}
    weights = line.sample.weights
    yield from data_frame("line", columns if weights is None else columns | {"weight": weights})
    intercept, *slopes = line.parameters
    pairs = list(zip(slopes, across, strict=True))
    known = [number(intercept.value)] * intercept.fixed
    known += [f"{number(each.value)}*{name}" for each, name in pairs if each.fixed]
    terms = ["0"] * intercept.fixed + [name for each, name in pairs if not each.fixed]
    left = f"I(up - ({' + '.join(known)}))" if known else "up"
    arguments = [f"{left} ~ {' + '.join(terms or ['1'])}", "line"]
    yield f"fit <- {call('lm', arguments + ['weights = weight'] * (weights is not None))}"
    for each, name in [(intercept, "(Intercept)"), *pairs]:
        value = number(each.value) if each.fixed else f"coef(fit)[[{string(name)}]]"
        yield f"{each.name} <- {value}"
    free = [each.name for each in fit.parameters if not each.fixed]
    steps = (step.partition(" = ")[2].translate(_IN_R) for step in linearized.back_substitution)
    yield f"estimates <- {named('c', dict(zip(map(string, free), steps, strict=True)))}"
