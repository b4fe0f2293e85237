"""The four-parameter logistic curve."""

from dataclasses import replace

from ...fitting.fit import (
    Fit,
)
from ...fitting.options import Options
from ...fitting.requirements import free_names, require_spread
from ...fitting.sample import Sample
from ...formula.expression import Equation
from ...formula.parser import parse
from ...messages import InputError
from ...solvers.nonlinear.curve import POSITIVE, Curve, Order
from ...solvers.nonlinear.solver import fit_curve
from .methods import refuse_rows

DOSE_RESPONSE = Curve(
    parse("bottom + (top - bottom)/(1 + (ec50/x)^hill)"),
    ("bottom", "top", "ec50", "hill"),
    "Add doses until the response is flat at both ends, and some on the slope between; "
    "or fix top or bottom at a control's value.",
    bounds={"ec50": POSITIVE},
    order=Order("top", "bottom", negate=("hill",)),
)
# At a dose of 0 a spreadsheet would divide by it, so the equation is then written in x/EC50.
_RISING = parse("top - (top - bottom)/(1 + (x/ec50)^hill)")
_FALLING = parse("bottom + (top - bottom)/(1 + (x/ec50)^-hill)")


def fit_dose_response(sample: Sample, options: Options) -> Fit:
    doses, fixed = sample.predictors[0], options.fixed
    refuse_rows(
        sample, doses < 0, sample.predictor_fields[0], "A dose must be 0 or more (not its log)"
    )
    if fixed.get("ec50", 1) <= 0:
        raise InputError("fix_ec50", "EC50 is a dose, so it must be above 0.")
    require_spread(sample, len(free_names(DOSE_RESPONSE.names, sample, fixed)))
    fit = fit_curve(DOSE_RESPONSE, sample, options)
    if fixed and fit.values["top"] < fit.values["bottom"]:
        raise InputError(
            f"fix_{next(iter(fixed))}",
            "With these fixed values, top would be below bottom. Top is the higher plateau, and "
            "a falling curve has a negative hill.",
        )
    if doses.all():
        return fit
    form = _RISING if fit.values["hill"] > 0 else _FALLING
    return replace(fit, equations=(Equation(form, fit.values),))
