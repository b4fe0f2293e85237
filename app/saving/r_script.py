"""An R script that repeats a fit with lm, nls or glm, to check it without Leastwise."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from ..analysis.comparing.ranking import Ranking
from ..analysis.grouping.result import GroupedFit
from ..analysis.inputs import FitInput
from ..analysis.run import Result
from ..analysis.single import SingleFit
from ..arrays import Floats
from ..fitting.fit import Fit, Linearized
from ..fitting.solution import UNBOUNDED, Interval
from ..formula.algebra import ONE, ZERO, power, substitute
from ..formula.derivatives import linear_parts
from ..formula.expression import Expression, Number, Symbol
from .csv_files import in_row_order
from .r_data import RData, data_frame
from .r_language import call, comment, named, number, string

_START_DIGITS = 6
"""A start that is rounded so far leaves nls a step to take, by which it confirms the minimum."""
_MOST_RANKED = 5
"""The script of a ranking repeats only the best few models."""
_IN_R = str.maketrans({"α": "alpha", "β": "beta", "−": "-", "·": "*", "₁": "1", "₂": "2"})
_OPENING = (
    "This script uses only R's own functions. It starts from the prepared rows: those that were",
    "fitted, after any computed columns, blank, control, conditions and exclusions.",
)


class _Model(NamedTuple):
    """What one call of lm, nls or glm fits."""

    title: str
    data: FitInput
    results: Mapping[str, SingleFit]
    """The result of each group that the call fits, or of "" if the data have no groups."""
    shared: Sequence[str] = ()

    @property
    def first(self) -> SingleFit:
        return next(iter(self.results.values()))

    def is_by_group(self, parameter: str) -> bool:
        """Return whether each of several groups has its own value of the parameter."""
        return bool(self.shared) and parameter not in self.shared


def r_script(result: Result) -> str:
    """Return the script. It leaves the last model in `fit`, and prints each one's estimates."""
    lines = [comment(result.data.calculator.title), *map(comment, _OPENING)]
    last_rows: list[str] = []
    for _, alike in groupby(_models(result), key=lambda model: id(model.data)):
        models = [*alike]
        frame = RData(models[0].data, _weights(models))
        rows = [*frame.lines()]
        lines += [] if rows == last_rows else ["", *rows]
        last_rows = rows
        for model in models:
            code = [*_fitted(model, frame), "print(summary(fit))", "print(estimates, digits = 10)"]
            if model.title:  # Of several models, one that R cannot fit must not stop the rest.
                code = [f"writeLines({string(model.title)})", "try({", *code, "})"]
            lines += ["", *code]
    return "\n".join([*lines, ""])


def _models(result: Result) -> Iterator[_Model]:
    if isinstance(result, Ranking):
        for entry in reversed(result.distinct[:_MOST_RANKED]):
            for name, single in entry.results.items():
                yield _Model(f"{entry.title} {name}".strip(), single.data, {"": single})
    elif not isinstance(result, GroupedFit):
        yield _Model("", result.data, {"": result})
    elif result.shared:
        results = {group.name: group.result for group in result.fitted}
        yield _Model("", result.data, results, result.shared)
    else:
        for group in result.fitted:
            yield _Model(group.name, result.data, {group.name: group.result})


def _weights(models: Sequence[_Model]) -> Floats | None:
    """Return each row's weight as the fit had it, without its scaling to a mean of 1."""
    weights = {}
    for model in models:
        for name, result in model.results.items():
            if not (weighting := result.fit.sample.weighting):
                return None
            weights[name] = weighting.weights * weighting.mean
    return in_row_order(models[0].data.dataset, weights, missing=1)


def _fitted(model: _Model, frame: RData) -> Iterator[str]:
    """Yield the code that sets `fit` and `estimates`."""
    fit = model.first.fit
    if lacking := _without_equal(model):
        caveat = "What follows is only for comparison, and gives other estimates."
        yield f"message({string(f'R has no plain equal of {lacking}. {caveat}')})"
    yield from map(comment, _remarks(fit))
    if fit.linearized and not model.shared:
        yield from _through_line(fit, fit.linearized)
        return
    formula = fit.glm.linear_predictor if fit.glm else fit.equations[0].expression
    known = {each.name: Number(each.value) for each in fit.parameters if each.fixed}
    formula = substitute(formula, known)
    parts = None if model.first.data.options.bounds else linear_parts(formula)
    if parts and fit.glm:
        yield _glm(model, frame, _right_side(model, frame, *parts))
    elif parts and not _bounds(model):
        yield _lm(model, frame, _right_side(model, frame, *parts))
    else:
        yield from _nls(model, frame, formula)
    yield "estimates <- coef(fit)"


def _without_equal(model: _Model) -> str:
    """Return what R cannot repeat of a model, or nothing."""
    fit, fits = model.first.fit, [each.fit for each in model.results.values()]
    if any(each.glm and each.glm.is_separated for each in fits):
        return "Firth's estimates, which the package brglm2 has"
    if fit.glm and any(each.values.get("natural") for each in fits):
        return "a fit that allows for the controls' natural response"
    if len({each.equations[0].expression for each in fits}) > 1 or (model.shared and fit.linked):
        return "groups that share parameters through their straight lines"
    if fit.glm or fit.linearized or fit.is_least_squares or model.shared:
        return ""
    return f"the method {fit.method}. This is least squares"


def _remarks(fit: Fit) -> Iterator[str]:
    weighting = fit.sample.weighting
    if weighting and "fit" in weighting.rule:
        yield "The weights are those on which the reweighting settled."
    if weighting and weighting.absolute:
        yield "R scales the standard errors to the scatter, where Leastwise took the error bars as"
        yield "given. Divide R's errors by sigma(fit) to compare them."
    if not all(each.standard_error >= 0 or each.fixed for each in fit.parameters):
        yield "The data do not determine every parameter, so R may find the gradient singular."
    if fit.covariance.estimator != "usual":
        yield f"R prints the usual standard errors, and not the {fit.covariance.estimator} ones."


def _right_side(
    model: _Model, frame: RData, slopes: Mapping[str, Expression], rest: Expression
) -> str:
    """Return the terms of a linear model as R writes them."""
    data, terms = model.first.data, []
    if data.design.terms and not (model.shared or data.options.fixed):
        for term in data.design.terms:
            factors = (power(base, Number(exponent)) for base, exponent in term.factors)
            terms.append(":".join(map(frame.as_term, factors)))
        return " + ".join(terms)
    has_intercept = False
    for name, slope in slopes.items():
        if model.is_by_group(name):
            terms.append(frame.group if slope == ONE else f"{frame.group}:{frame.as_term(slope)}")
        elif slope == ONE:
            has_intercept = True
        else:
            terms.append(frame.as_term(slope))
    if rest != ZERO:
        terms.append(f"offset({frame.written(rest)} + 0*{frame.response})")
    return " + ".join(terms if has_intercept else ["0", *terms]) or "1"


def _lm(model: _Model, frame: RData, right: str) -> str:
    arguments = [f"{frame.left_side} ~ {right}", frame.rows(model.results)]
    if "^" in right:  # With its usual tolerance, lm drops a high power as if it added nothing.
        arguments.append("tol = 1e-13")
    return f"fit <- {call('lm', arguments)}"


def _glm(model: _Model, frame: RData, right: str) -> str:
    family, sound, left = model.first.fit.family, model.first.sound, frame.response
    if frame.sizes and family.is_proportion:
        left = f"cbind({left}, {frame.sizes} - {left})"
    elif frame.sizes:
        right += f" + offset(log({frame.sizes}))"
    quasi = "quasi" if sound and sound.code == "overdispersion" else ""
    # A model with no terms is in the logarithm of a dose, which the controls lack.
    dosed = [] if model.first.data.design.terms else [f"{frame.predictors[0]} > 0"]
    arguments = [
        f"{left} ~ {right}",
        f"family = {quasi}{family.r_name}({string(family.link.name)})",
        frame.rows(model.results, *dosed),
        "epsilon = 1e-12",
    ]
    return f"fit <- {call('glm', arguments)}"


def _bounds(model: _Model) -> dict[str, Interval]:
    """Return the bounds of the parameters that the user bounded, or that stopped at a bound."""
    bounds: dict[str, Interval] = {}
    for result in model.results.values():
        for each in result.model.parameters:
            if result.fit.values.get(each.name) in each.bounds:
                bounds[each.name] = each.bounds
        bounds |= result.data.options.bounds
    return bounds


def _nls(model: _Model, frame: RData, formula: Expression) -> Iterator[str]:
    bounds, symbols, starts, ends = _bounds(model), {}, {}, []
    for name in (each.name for each in model.first.fit.parameters if not each.fixed):
        in_r, is_by_group = frame.parameter(name), model.is_by_group(name)
        symbols[name] = Symbol(f"{in_r}[{frame.group}]" if is_by_group else in_r)
        low, high = bounds.get(name, UNBOUNDED)
        owners = model.results.values() if is_by_group else [model.first]
        values = [float(f"{each.fit.values[name]:.{_START_DIGITS}g}") for each in owners]
        texts = [number(min(max(value, low), high)) for value in values]
        starts[in_r] = call("c", texts) if len(texts) > 1 else texts[0]
        ends += [(low, high)] * len(texts)
    if bounds:
        lower, upper = (call("c", map(number, side)) for side in zip(*ends, strict=True))
        search = f'algorithm = "port", lower = {lower}, upper = {upper}'
    else:
        # Without an offset to its test of convergence, nls cannot accept a fit with no residuals.
        has_residuals = 1 - model.first.fit.statistics.r_squared > 1e-12
        offset = "" if has_residuals else ", scaleOffset = 1"
        search = f"control = nls.control(nDcentral = TRUE, warnOnly = TRUE{offset})"
    yield "# nls needs a start. It gets Leastwise's estimates, and moves on if it can do better."
    yield "fit <- nls("
    yield f"  {frame.left_side} ~ {frame.written(substitute(formula, symbols))},"
    yield f"  {frame.rows(model.results)},\n  start = {named('list', starts)},\n  {search}\n)"


def _through_line(fit: Fit, linearized: Linearized) -> Iterator[str]:
    """Yield the code for a straight line through transformed data, and for the way back."""
    sample, labels = linearized.line.sample, linearized.predictor_labels
    across = ["across"] if len(labels) == 1 else [f"across{n}" for n in range(1, len(labels) + 1)]
    meanings = map("{} is {}".format, [*across, "up"], [*labels, linearized.response_label])
    yield comment(f"The straight line: {', '.join(meanings)}.")
    columns = dict(zip([*across, "up"], [*sample.predictors, sample.response], strict=True))
    arguments = ["line"]
    if sample.weights is not None:
        columns["weight"] = sample.weights
        arguments.append("weights = weight")
    yield from data_frame("line", columns)

    known, terms, coefficients = [], [], []
    for each, column in zip(linearized.line.parameters, ["", *across], strict=True):
        if each.fixed:
            known.append(f"{number(each.value)}*{column}" if column else number(each.value))
            terms += [] if column else ["0"]
            coefficients.append(f"{each.name} <- {number(each.value)}")
        else:
            terms += [column] if column else []
            coefficients.append(f"{each.name} <- coef(fit)[[{string(column or '(Intercept)')}]]")
    left, right = f"I(up - ({' + '.join(known)}))" if known else "up", " + ".join(terms) or "1"
    yield f"fit <- {call('lm', [f'{left} ~ {right}', *arguments])}"
    yield from coefficients
    free = [string(each.name) for each in fit.parameters if not each.fixed]
    steps = (step.partition(" = ")[2].translate(_IN_R) for step in linearized.back_substitution)
    yield f"estimates <- {named('c', dict(zip(free, steps, strict=True)))}"
