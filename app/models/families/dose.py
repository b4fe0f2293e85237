"""Dose and response."""

from ..declaration import Family, Model, Parameter
from ..methods.dose_response import fit_dose_response

DOSE_RESPONSE = Model(
    name="dose-response",
    title="Dose-response",
    printed="y = bottom + (top − bottom)/(1 + (EC50/x)^hill)",
    purpose="An S-shaped response on a log dose axis: EC50, IC50, ELISA.",
    example={
        "x": "0, 0, 0.1, 0.3, 1, 3, 10, 30, 100, 300",
        "y": "3.1, 4.6, 5.9, 10.4, 24.8, 52.1, 78.6, 93.5, 97.2, 100.4",
    },
    parameters=(
        Parameter("bottom", "bottom", "the lower plateau"),
        Parameter("top", "top", "the upper plateau"),
        Parameter("ec50", "EC50", "the dose halfway between them"),
        Parameter("hill", "hill", "the steepness, negative for a falling curve"),
    ),
    formula="bottom + (top - bottom)/(1 + (ec50/x)^hill)",
    solver=fit_dose_response,
    defaults={"x_scale": "log"},
    hints={"x": "Doses, not their logarithms. Zero is allowed.", "y": "Responses."},
    axis_labels={"x": "Dose", "y": "Response"},
)

FAMILY = Family("dose", "Dose and response", (DOSE_RESPONSE,))
