"""Outcomes that are yes or no, and counts. The examples are made up."""

from ...fitting.glm import Binomial, Poisson
from ...fitting.links import LOG, LOGIT, PROBIT
from ..declaration import (
    ANY_FIT,
    GROUPS,
    OTHER_ERRORS,
    Family,
    Method,
    Model,
    Parameter,
    Predictors,
)
from ..domain import Domain
from ..methods.counts import lethal_doses

_ANY_COUNTS = ANY_FIT | GROUPS | OTHER_ERRORS | {"predict_y", "fixed", "share", "reference"}
_TERMS = frozenset({"x_transform", "interactions", "squares", "categorical", "reference", "terms"})
_OUTCOMES = frozenset({"trials", "trials_column", "percentages", "event"})
_LINKS = {"logit": Binomial(LOGIT), "probit": Binomial(PROBIT)}
_LOGIT, _PROBIT = Method("logit", "Logit"), Method("probit", "Probit")
_PROBABILITY = "A probability, such as 0.5."

LOGISTIC = Model(
    name="logistic",
    title="Logistic regression",
    printed="logit(p) = α + β₁x₁ + … + βₖxₖ",
    purpose="The chance of an outcome that is yes or no, with odds ratios.",
    source="McCullagh and Nelder (1989), Generalized Linear Models",
    aliases=("binary", "binomial", "odds ratio", "proportion", "ROC curve", "AUC", "GLM", "Firth"),
    parameters=(Parameter("alpha", "α", "the intercept"),),
    predictors=Predictors.ANY,
    takes=_ANY_COUNTS | _TERMS | _OUTCOMES | {"cutoff"},
    methods=(_LOGIT, _PROBIT),
    families=_LINKS,
    has_open_terms=True,
    hints={
        "y": "0 and 1, two labels such as no and yes, or counts.",
        "trials": "Only if y holds counts: one total for all rows, or one for each.",
        "predict_y": _PROBABILITY,
    },
    example={
        "x": "0.5, 1, 1.5, 2, 2, 2.5, 3, 3, 3.5, 4, 4, 4.5, 5, 5.5, 6, 6, 6.5, 7, 8, 9",
        "y": "0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 1, 1, 1, 0, 1, 1, 1",
    },
)
POISSON_REGRESSION = Model(
    name="poisson",
    title="Poisson regression",
    printed="ln(rate) = α + β₁x₁ + … + βₖxₖ",
    purpose="Counts of events, with rate ratios.",
    source="McCullagh and Nelder (1989), Generalized Linear Models",
    aliases=("count data", "incidence rate", "log-linear", "quasi-Poisson", "offset", "GLM"),
    parameters=(Parameter("alpha", "α", "the intercept"),),
    predictors=Predictors.ANY,
    takes=_ANY_COUNTS | _TERMS | {"exposure", "exposure_column"},
    families={"": Poisson(LOG)},
    has_open_terms=True,
    hints={"y": "Counts: whole numbers from 0.", "predict_y": "A count, or a rate."},
    example={
        "x": "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12",
        "y": "2, 4, 1, 5, 7, 4, 9, 8, 14, 11, 19, 21",
    },
)
LETHAL_DOSE = Model(
    name="lethal-dose",
    title="Lethal dose (LD50)",
    printed="probit(p) = α + β·log₁₀(dose)",
    purpose="How many of those tested respond at each dose: LD50, LC50 and relative potency.",
    source="Finney (1971), Probit Analysis",
    aliases=("probit analysis", "LC50", "LD90", "ED50", "quantal", "bioassay", "mortality"),
    parameters=(
        Parameter("alpha", "α", "the intercept"),
        Parameter("beta", "β", "the slope, for each tenfold dose"),
        Parameter("natural", "natural", "the share that responds with no dose", (0, 1)),
    ),
    derived=lethal_doses(PROBIT.response),
    quoted=("ld50", "ld90"),
    potency="ld50",
    takes=_ANY_COUNTS | _OUTCOMES,
    methods=(_PROBIT, _LOGIT),
    families=_LINKS,
    domain=Domain(
        "A dose must be 0 or more (not its log)", remedy="For logarithms, use Logistic regression."
    ),
    defaults={"x_scale": "log"},
    hints={
        "x": "Doses, not their logarithms. 0 is a control.",
        "y": "How many died, or responded, at each dose.",
        "trials": "How many were tested: one number for all doses, or one for each.",
        "predict_y": _PROBABILITY,
    },
    axis_labels={"x": "Dose"},
    example={"x": "2, 4, 8, 16, 32, 64", "y": "1, 3, 8, 14, 17, 20", "trials": "20"},
)

FAMILY = Family("counts", "Yes/no and counts", (LOGISTIC, POISSON_REGRESSION, LETHAL_DOSE))
