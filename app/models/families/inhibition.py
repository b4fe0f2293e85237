"""Enzyme inhibition, with the substrate as x1 and the inhibitor as x2. The examples are made up."""

import re
from dataclasses import dataclass
from functools import partial

from ...fitting.sample import Sample
from ...messages import InputError
from ..declaration import (
    CURVE,
    GROUPS,
    INVERSE,
    WEIGHTS,
    Comparison,
    Derived,
    Family,
    Model,
    Predictors,
    positive,
)
from ..domain import CONCENTRATIONS, Domain
from ..methods.mechanisms import fit_mixed

_INHIBITOR = re.compile(r"\[?I\b|(?i:\[?inhib)")
_EXCHANGE = "The substrate comes first and the inhibitor second, so exchange them."


@dataclass(frozen=True)
class SubstrateFirst(Domain):
    """A domain that refuses data in which the substrate and the inhibitor seem to be swapped."""

    def check(self, sample: Sample) -> None:
        super().check(sample)
        blanks = sample.response[sample.predictors[0] == 0]
        if blanks.size and blanks.mean() > sample.response.max() / 4 > 0:
            message = "There is a high rate where the substrate, x1, is 0."
            raise InputError(sample.predictor_fields[0], f"{message} {_EXCHANGE}")

    def check_label(self, field: str, label: str) -> None:
        if field == "x1" and _INHIBITOR.match(label):
            message = f"“{label.strip()[:40]}” is taken as the substrate."
            raise InputError(field, f"{message} {_EXCHANGE}")


_inhibition = partial(
    Model,
    source="Cornish-Bowden (2012), Fundamentals of Enzyme Kinetics, 4th edition",
    predictors=Predictors.TWO,
    is_drawn_by_level=True,
    takes=CURVE - INVERSE - GROUPS - {"share"},
    domain=SubstrateFirst(CONCENTRATIONS.need),
    advice="Measure with no inhibitor and with enough to halve the rate, each at substrate "
    "concentrations on both sides of Km.",
    hints={
        "x1": "Substrate concentrations S.",
        "x2": "The inhibitor concentration I for each, 0 for none.",
        "y": "Rates v.",
    },
    axis_labels={"x1": "Substrate S", "x2": "Inhibitor I", "y": "Rate v"},
)
_UNINHIBITED = (
    positive("v_max", "Vmax", "the rate at saturation, with no inhibitor", "{y}"),
    positive("k_m", "Km", "the substrate concentration at half that rate", "{x}"),
)
_K_I = partial(positive, "k_i", "Ki", unit="{x2}")
_FROM_ENZYME = _K_I("the inhibitor’s dissociation constant from the free enzyme")
_FROM_COMPLEX = _K_I("the inhibitor’s dissociation constant from the enzyme-substrate complex")
_FROM_BOTH = _K_I("the inhibitor’s dissociation constant, with substrate bound or not")
_TYPICAL = {"v_max": 100, "k_m": 4, "k_i": 6}
_GRID = {
    "x1": "1, 2, 5, 10, 20, 40, 1, 2, 5, 10, 20, 40, 1, 2, 5, 10, 20, 40",
    "x2": "0, 0, 0, 0, 0, 0, 5, 5, 5, 5, 5, 5, 15, 15, 15, 15, 15, 15",
}

SIMPLE_MECHANISMS = (
    _inhibition(
        name="competitive-inhibition",
        title="Competitive inhibition",
        printed="v = Vmax·S/(Km·(1 + I/Ki) + S)",
        purpose="An inhibitor that raises the apparent Km, and leaves Vmax alone.",
        aliases=("Ki", "specific inhibition"),
        formula="v_max*x1/(k_m*(1 + x2/k_i) + x1)",
        parameters=(*_UNINHIBITED, _FROM_ENZYME),
        typical=_TYPICAL,
        example={
            **_GRID,
            "y": "20.7, 33.2, 56.9, 70.6, 82.7, 91.9, 11.0, 22.1, 42.3, "
            "57.0, 74.0, 81.8, 6.8, 11.9, 27.3, 40.8, 59.0, 75.1",
        },
    ),
    _inhibition(
        name="noncompetitive-inhibition",
        title="Noncompetitive inhibition",
        printed="v = Vmax·S/((Km + S)·(1 + I/Ki))",
        purpose="An inhibitor that lowers the apparent Vmax, and leaves Km alone.",
        aliases=("Ki", "non-competitive"),
        formula="v_max*x1/((k_m + x1)*(1 + x2/k_i))",
        parameters=(*_UNINHIBITED, _FROM_BOTH),
        typical=_TYPICAL,
        example={
            **_GRID,
            "y": "19.6, 32.0, 56.6, 71.9, 82.6, 91.2, 9.6, 18.3, 29.3, "
            "37.1, 45.2, 49.9, 5.1, 8.8, 14.8, 21.1, 22.8, 25.8",
        },
    ),
    _inhibition(
        name="uncompetitive-inhibition",
        title="Uncompetitive inhibition",
        printed="v = Vmax·S/(Km + S·(1 + I/Ki))",
        purpose="An inhibitor that lowers the apparent Vmax and Km by the same factor.",
        aliases=("Ki", "anticompetitive", "catalytic inhibition"),
        formula="v_max*x1/(k_m + x1*(1 + x2/k_i))",
        parameters=(*_UNINHIBITED, _FROM_COMPLEX),
        typical=_TYPICAL,
        example={
            **_GRID,
            "y": "19.9, 32.7, 54.5, 70.5, 83.9, 91.0, 17.2, 26.6, 39.7, 45.1, "
            "48.1, 52.6, 13.3, 18.2, 23.9, 26.2, 26.8, 26.3",
        },
    ),
)
MIXED_INHIBITION = _inhibition(
    name="mixed-inhibition",
    title="Mixed inhibition",
    printed="v = Vmax·S/(Km·(1 + I/Ki) + S·(1 + I/(αKi)))",
    purpose="An inhibitor that binds both the free enzyme and its complex, but not equally.",
    aliases=("Ki", "mixed-model inhibition"),
    formula="v_max*x1/(k_m*(1 + x2/k_i) + x1*(1 + x2/(alpha*k_i)))",
    parameters=(
        *_UNINHIBITED,
        _FROM_ENZYME,
        positive("alpha", "α", "how many times more weakly it binds once substrate has"),
    ),
    derived=(
        Derived(
            "alpha_k_i",
            "alpha*k_i",
            "αKi",
            "Ki with substrate bound",
            is_positive=True,
            unit="{x2}",
        ),
    ),
    quoted=("k_i", "alpha_k_i"),
    contains=tuple(each.name for each in SIMPLE_MECHANISMS),
    procedure=partial(fit_mixed, SIMPLE_MECHANISMS),
    typical={**_TYPICAL, "alpha": 3},
    example={
        **_GRID,
        "y": "20.3, 33.9, 55.9, 72.1, 81.5, 89.4, 11.4, 19.3, 36.5, "
        "48.7, 60.7, 66.7, 5.4, 11.1, 22.9, 30.4, 38.9, 47.1",
    },
)
INHIBITION = Comparison(
    name="inhibition",
    title="Type of inhibition",
    printed="competitive, noncompetitive, uncompetitive or mixed",
    purpose="Which mechanism an inhibitor has, and its Ki.",
    aliases=("Ki", "mechanism of inhibition", "mode of inhibition", "enzyme inhibitor"),
    source=MIXED_INHIBITION.source,
    predictors=Predictors.TWO,
    takes=WEIGHTS | {"curves"},
    models=("inhibition",),
    hints=MIXED_INHIBITION.hints,
    axis_labels=MIXED_INHIBITION.axis_labels,
    example=SIMPLE_MECHANISMS[0].example,
)

FAMILY = Family(
    "inhibition", "Enzyme inhibition", (INHIBITION, *SIMPLE_MECHANISMS, MIXED_INHIBITION)
)
