"""Give a calculator for yes/no outcomes or counts the terms that its data call for."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from ...arrays import Floats
from ...design.design import Design
from ...fitting.fit import Fit
from ...fitting.options import Options
from ...fitting.sample import Sample
from ...formula.algebra import ONE
from ...formula.expression import Call, Expression, Variable
from ...messages import InputError, named_rows
from ...solvers.likelihood.basis import DependentTermsError
from ...solvers.likelihood.solver import NATURAL, LinearPredictor, fit_glm
from ..declaration import Derived, Model

_DOSE_TERMS: Mapping[str, Expression] = {"alpha": ONE, "beta": Call("log10", Variable(0))}
LETHAL_PERCENTAGES = (10, 50, 90, 99)
"""These give the customary doses: LD10, LD50, LD90 and LD99."""


def lethal_doses(quantile: Callable[[Floats], Floats]) -> tuple[Derived, ...]:
    """Return LD10 to LD99, for the link whose inverse is the distribution of tolerances."""
    places = quantile(np.array(LETHAL_PERCENTAGES) / 100).tolist()
    return tuple(
        Derived(
            f"ld{percentage}",
            f"10^(({place!r} - alpha)/beta)",
            f"LD{percentage}",
            f"the dose for a response of {percentage}%",
            is_positive=True,
            unit="{x}",
        )
        for percentage, place in zip(LETHAL_PERCENTAGES, places, strict=True)
    )


def with_likelihood(model: Model, design: Design, method: str, fixed: Mapping[str, float]) -> Model:
    """Return the declaration, with the linear predictor and the solver for these data."""
    family = model.families[method]
    if design.terms:
        slopes = {each.name: each.expression for term in design.terms for each in term.coefficients}
        predictor = LinearPredictor(family, {"alpha": ONE, **slopes})
    else:
        doses, shares = design.columns[0].values, design.response.column.values
        has_natural = NATURAL in fixed or bool(shares[doses == 0].any())
        predictor = LinearPredictor(family, _DOSE_TERMS, is_dose=True, has_natural=has_natural)
        parameters = tuple(each for each in model.parameters if each.name in predictor.names)
        model = replace(model, parameters=parameters, derived=lethal_doses(family.link.response))
    return replace(model, linear_predictor=predictor, solver=partial(_fit, predictor, model.solver))


def _fit(
    predictor: LinearPredictor,
    least_squares: Callable[[Sample, Options], Fit] | None,
    sample: Sample,
    options: Options,
) -> Fit:
    if predictor.is_dose:
        options = _for_doses(predictor, sample, options)
    _require_both_outcomes(predictor, sample)
    try:
        return fit_glm(predictor, sample, options)
    except DependentTermsError:
        if least_squares:  # It meets the same fault, and names the terms that cause it.
            least_squares(sample, options)
        message = (
            "Some predictors vary together so closely that their effects cannot be told apart."
        )
        raise InputError(sample.predictor_fields[-1], f"{message} Remove one of them.") from None


def _for_doses(predictor: LinearPredictor, sample: Sample, options: Options) -> Options:
    """Return the options, with no natural response for a group whose own controls showed none."""
    doses, natural = sample.predictors[0], options.fixed.get(NATURAL)
    needed = len(predictor.terms.keys() - options.fixed.keys())
    if (found := len(np.unique(doses[doses > 0]))) < max(needed, 1):
        message = f"This needs at least 2 different doses above 0, and the data have {found}."
        raise InputError("x", message)
    responded = sample.rows[(doses == 0) & (sample.response > 0)]
    if natural is not None and not 0 <= natural < 1:
        raise InputError("fix_natural", "The natural response is a share, from 0 to below 1.")
    if natural == 0 and len(responded):
        message = (
            f"The natural response cannot be 0: controls responded in {named_rows(responded)}."
        )
        raise InputError("fix_natural", message)
    if predictor.has_natural and natural is None:
        if not len(responded):
            return replace(options, fixed={**options.fixed, NATURAL: 0.0})
        if (sample.response[doses == 0] == 1).all():
            raise InputError(
                "y", "Every control responded, which leaves none for a dose to affect."
            )
    return options


def _require_both_outcomes(predictor: LinearPredictor, sample: Sample) -> None:
    dosed = sample.response[sample.predictors[0] > 0] if predictor.is_dose else None
    if dosed is not None and (dosed.min() == 1 or not dosed.any()):
        who, side = ("All", "below the lowest") if dosed.any() else ("None", "above the highest")
        raise InputError("y", f"{who} responded at every dose, so any LD50 lies {side} dose.")
    if not sample.response.any():
        said = predictor.family.all_zero
    elif sample.response.min() == predictor.family.largest_mean:
        said = "Every outcome is yes"
    else:
        return
    raise InputError("y", f"{said}, so the data cannot show what changes it.")
