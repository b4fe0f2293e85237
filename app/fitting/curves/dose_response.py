"""The four-parameter logistic curve."""

from ...messages import InputError
from ..fit import Fit
from ..formula.parser import parse
from ..nonlinear.solver import Curve, NoFitError, fit_curve, free_names
from ..options import Options
from ..sample import Sample
from .methods import refuse_rows, require_spread

DOSE_RESPONSE = Curve(
    parse("bottom + (top - bottom)/(1 + (ec50/x)^hill)"),
    ("bottom", "top", "ec50", "hill"),
    "Add doses until the response is flat at both ends, and some on the slope between; "
    "or fix top or bottom at a control's value.",
    allows=lambda values: (values["top"] >= values["bottom"]) & (values["ec50"] > 0),
)


def fit_dose_response(sample: Sample, options: Options, *, intervals: bool = True) -> Fit:
    doses, fixed = sample.predictors[0], options.fixed
    refuse_rows(
        sample, doses < 0, sample.predictor_fields[0], "A dose must be 0 or more (not its log)"
    )
    if fixed.get("ec50", 1) <= 0:
        raise InputError("fix_ec50", "EC50 is a dose, so it must be above 0.")
    require_spread(sample, len(free_names(DOSE_RESPONSE, sample, fixed)))
    try:
        return fit_curve(DOSE_RESPONSE, sample, options, intervals=intervals)
    except NoFitError as refusal:
        if not fixed:
            raise
        raise InputError(
            refusal.field,
            "With these fixed values, top would be below bottom. Top is the higher plateau, and "
            "a falling curve has a negative hill.",
        ) from None
