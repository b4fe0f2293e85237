"""How things change with time, and rates with temperature. The examples are made up."""

from functools import partial

from ...solvers.nonlinear.curve import Order
from ..declaration import Derived, Family, Model, Parameter, positive
from ..domain import TIMES, Kelvins, NearZero
from ..methods.wide_range import fit_wide_range

_SIGNAL = {"x": "Time t", "y": "Signal y"}
_CONCENTRATION = {"x": "Time t", "y": "Concentration C"}
_MINUTES = "2, 5, 10, 15, 20, 30, 45, 60, 90, 120"
_LONGER = "Measure for longer, until the curve levels off, and early, while it still changes fast."
_PLATEAU = Parameter("plateau", "plateau", "the value after a long time")
_in_time = partial(Model, domain=TIMES, advice=_LONGER, axis_labels=_SIGNAL)
_uptake = partial(_in_time, axis_labels={"x": "Time t", "y": "Amount taken up q"})

PSEUDO_FIRST_ORDER = _uptake(
    name="pseudo-first-order",
    title="Pseudo-first-order uptake",
    printed="q = qe·(1 − e^(−k₁t))",
    purpose="A rise from 0 to a plateau, at a rate in proportion to what is left to go.",
    source="Lagergren (1898), Kungliga Svenska Vetenskapsakademiens Handlingar 24",
    aliases=("Lagergren", "PFO", "BOD curve", "Box-Lucas", "exponential rise to maximum"),
    formula="q_e*(1 - exp(-k*x))",
    parameters=(
        Parameter("q_e", "qe", "the amount at equilibrium", is_scale=True),
        positive("k", "k₁", "the rate constant"),
    ),
    derived=(Derived("half_time", "ln(2)/k", "t½", "the time to half of qe", is_positive=True),),
    asymptote="q_e",
    typical={"q_e": 42, "k": 0.055},
    example={"x": _MINUTES, "y": "4.3, 10.5, 17.3, 23.7, 28.0, 34.2, 38.4, 40.8, 41.3, 42.3"},
)
PSEUDO_SECOND_ORDER = _uptake(
    name="pseudo-second-order",
    title="Pseudo-second-order uptake",
    printed="q = k₂·qe²·t/(1 + k₂·qe·t)",
    purpose="Uptake that starts fast and nears its plateau slowly.",
    source="Ho and McKay (1999), Process Biochemistry 34",
    aliases=("Ho-McKay", "PSO", "Blanchard"),
    formula="k*q_e^2*x/(1 + k*q_e*x)",
    parameters=(
        positive("q_e", "qe", "the amount at equilibrium"),
        positive("k", "k₂", "the rate constant"),
    ),
    derived=(Derived("initial_rate", "k*q_e^2", "h", "the rate at the start", is_positive=True),),
    asymptote="q_e",
    typical={"q_e": 48, "k": 0.002},
    example={"x": _MINUTES, "y": "7.8, 16.0, 23.3, 28.5, 31.7, 35.8, 38.6, 40.4, 42.4, 44.1"},
)
ELOVICH = _uptake(
    name="elovich",
    title="Elovich uptake",
    printed="q = ln(1 + αβt)/β",
    purpose="Chemisorption that keeps slowing, and reaches no plateau.",
    source="Chien and Clayton (1980), Soil Science Society of America Journal 44",
    aliases=("Roginsky-Zeldovich",),
    formula="ln(1 + a*b*x)/b",
    parameters=(
        positive("a", "α", "the rate at the start"),
        positive("b", "β", "how fast the rate falls as q grows"),
    ),
    advice="Measure both earlier and later.",
    typical={"a": 6, "b": 0.12},
    example={"x": _MINUTES, "y": "6.7, 12.5, 17.4, 20.6, 23.3, 25.7, 29.0, 31.5, 34.7, 37.4"},
)
EXPONENTIAL_PLATEAU = _in_time(
    name="exponential-plateau",
    title="Exponential approach to a plateau",
    printed="y = plateau + (y₀ − plateau)·e^(−kt)",
    purpose="A decay or a rise to a steady value: cooling, charging, washout, infiltration.",
    source="Horton (1940), Soil Science Society of America Proceedings 5",
    aliases=(
        "one-phase decay",
        "one-phase association",
        "Horton infiltration",
        "Newton's law of cooling",
        "half-life",
        "RC time constant",
        "Mitscherlich",
        "asymptotic regression",
    ),
    formula="plateau + (y0 - plateau)*exp(-k*x)",
    parameters=(
        _PLATEAU,
        Parameter("y0", "y₀", "the value at time 0"),
        positive("k", "k", "the rate constant"),
    ),
    derived=(
        Derived("half_life", "ln(2)/k", "t½", "the time to go half the way", is_positive=True),
        Derived("tau", "1/k", "τ", "the time constant", is_positive=True),
    ),
    quoted=("k", "half_life", "plateau"),
    domain=NearZero(),
    asymptote="plateau",
    contains=("pseudo-first-order", "exponential"),
    typical={"plateau": 22, "y0": 88, "k": 0.045},
    example={
        "x": "0, 5, 10, 15, 20, 30, 40, 50, 60, 75, 90",
        "y": "87.7, 73.7, 64.9, 56.0, 48.3, 39.3, 31.9, 29.0, 25.6, 22.8, 23.0",
    },
)
TWO_PHASE_DECAY = _in_time(
    name="two-phase-decay",
    title="Two-phase decay",
    printed="y = plateau + A₁·e^(−k₁t) + A₂·e^(−k₂t)",
    purpose="A fast process and a slow one at once.",
    source="Gibaldi and Perrier (1982), Pharmacokinetics, 2nd edition",
    aliases=("biexponential", "double exponential", "two-compartment", "two-phase association"),
    formula="plateau + a1*exp(-k1*x) + a2*exp(-k2*x)",
    parameters=(
        _PLATEAU,
        Parameter("a1", "A₁", "the size of the fast phase"),
        positive("k1", "k₁", "its rate constant"),
        Parameter("a2", "A₂", "the size of the slow phase"),
        positive("k2", "k₂", "its rate constant"),
    ),
    order=Order("k1", "k2", swap=(("a1", "a2"),)),
    derived=(
        Derived("half_life1", "ln(2)/k1", "t½ fast", "the fast half-life", is_positive=True),
        Derived("half_life2", "ln(2)/k2", "t½ slow", "the slow half-life", is_positive=True),
    ),
    quoted=("half_life1", "half_life2"),
    domain=NearZero(),
    advice="Measure both earlier and later, fix the plateau, or fit a single phase.",
    asymptote="plateau",
    contains=("exponential-plateau", "oral-dose"),
    typical={"plateau": 5, "a1": 60, "k1": 0.8, "a2": 35, "k2": 0.07},
    example={
        "x": "0, 0.5, 1, 1.5, 2, 3, 4, 6, 9, 12, 18, 24, 36, 48, 60",
        "y": "100.1, 78.1, 63.9, 54.8, 47.5, 37.3, 33.8, 29.8, "
        "23.5, 21.0, 14.3, 11.2, 6.6, 5.7, 4.8",
    },
)
STRETCHED_EXPONENTIAL = _in_time(
    name="stretched-exponential",
    title="Stretched exponential",
    printed="y = c + A·e^(−(t/τ)^β)",
    purpose="Relaxation with a spread of rates, as in glasses, polymers and luminescence.",
    source="Williams and Watts (1970), Transactions of the Faraday Society 66",
    aliases=("Kohlrausch-Williams-Watts", "KWW", "Weibull decay"),
    formula="c + a*exp(-(x/tau)^b)",
    parameters=(
        Parameter("c", "c", "the value after a long time"),
        Parameter("a", "A", "the size of the decay"),
        positive("tau", "τ", "the relaxation time"),
        positive("b", "β", "the stretching, 1 for a plain exponential"),
    ),
    quoted=("tau", "b"),
    asymptote="c",
    contains=("exponential-plateau", "avrami"),
    typical={"c": 0.1, "a": 0.9, "tau": 12, "b": 0.6},
    example={
        "x": "0, 0.5, 1, 2, 4, 7, 12, 20, 35, 60, 100, 150",
        "y": "1.006, 0.867, 0.818, 0.741, 0.624, 0.535, 0.431, 0.346, 0.242, 0.171, 0.125, 0.123",
    },
)
SECOND_ORDER_DECAY = _in_time(
    name="second-order-decay",
    title="Second-order decay",
    printed="C = C₀/(1 + k·C₀·t)",
    purpose="A reactant that is used up at a rate in proportion to its square.",
    source="Laidler (1987), Chemical Kinetics, 3rd edition",
    aliases=("second-order reaction", "dimerization", "integrated rate law"),
    formula="y0/(1 + k*y0*x)",
    parameters=(
        positive("y0", "C₀", "the concentration at time 0"),
        positive("k", "k", "the rate constant"),
    ),
    derived=(Derived("half_life", "1/(k*y0)", "t½", "the first half-life", is_positive=True),),
    advice="Measure from the start, until well over half is gone.",
    axis_labels=_CONCENTRATION,
    typical={"y0": 0.5, "k": 0.09},
    example={
        "x": "0, 5, 10, 20, 30, 45, 60, 90, 120",
        "y": "0.490, 0.406, 0.342, 0.264, 0.220, 0.161, 0.132, 0.097, 0.075",
    },
)
AVRAMI = _in_time(
    name="avrami",
    title="Avrami transformation",
    printed="X = Xmax·(1 − e^(−(kt)^n))",
    purpose="Crystallization, and other changes of phase that nucleate and then grow.",
    source="Avrami (1939), Journal of Chemical Physics 7",
    aliases=("JMAK", "Johnson-Mehl-Avrami-Kolmogorov", "Weibull dissolution", "Rosin-Rammler"),
    formula="y_max*(1 - exp(-(k*x)^m))",
    parameters=(
        Parameter("y_max", "Xmax", "the amount transformed in the end"),
        positive("k", "k", "the rate constant"),
        positive("m", "n", "the Avrami exponent"),
    ),
    derived=(
        Derived("half_time", "ln(2)^(1/m)/k", "t½", "the time to half of Xmax", is_positive=True),
    ),
    quoted=("k", "m", "half_time"),
    axis_labels={"x": "Time t", "y": "Amount transformed X"},
    asymptote="y_max",
    contains=("pseudo-first-order",),
    typical={"y_max": 0.96, "k": 0.08, "m": 2.8},
    example={
        "x": "4, 6, 8, 10, 12, 14, 16, 18, 21, 25, 30",
        "y": "0.020, 0.101, 0.239, 0.398, 0.565, 0.715, 0.799, 0.894, 0.950, 0.957, 0.971",
    },
)
ARRHENIUS = Model(
    name="arrhenius",
    title="Arrhenius equation",
    printed="k = A·e^(−Ea/(RT))",
    purpose="The activation energy, from rate constants at several temperatures in kelvins.",
    source="Arrhenius (1889), Zeitschrift für physikalische Chemie 4",
    aliases=("activation energy",),
    formula="a*exp(-e_a/(8.314462618*x))",
    parameters=(
        positive("a", "A", "the pre-exponential factor"),
        Parameter("e_a", "Ea", "the activation energy, in J/mol", unit="J/mol"),
    ),
    quoted=("e_a", "a"),
    domain=Kelvins(),
    procedure=fit_wide_range,
    advice="Measure over a wider range of temperatures.",
    hints={"x": "Temperatures in kelvins.", "y": "Rate constants, not their logarithms."},
    axis_labels={"x": "Temperature T (K)", "y": "Rate constant k"},
    typical={"a": 2e7, "e_a": 48_000},
    example={
        "x": "293, 298, 303, 308, 313, 318, 323, 328",
        "y": "0.054, 0.078, 0.110, 0.144, 0.194, 0.266, 0.340, 0.452",
    },
)
ORAL_DOSE = _in_time(
    name="oral-dose",
    title="Oral dose, one compartment",
    printed="C = A·(e^(−ke·t) − e^(−ka·t))",
    purpose="A concentration that rises by absorption and falls by elimination.",
    source="Gibaldi and Perrier (1982), Pharmacokinetics, 2nd edition",
    aliases=("Bateman", "pharmacokinetics", "PK", "first-order absorption", "AUC"),
    formula="a*(exp(-k_e*x) - exp(-k_a*x))",
    parameters=(
        positive("a", "A", "the elimination phase, traced back to time 0"),
        positive("k_e", "ke", "the rate constant of elimination"),
        positive("k_a", "ka", "the rate constant of absorption, taken to be the faster"),
    ),
    order=Order("k_a", "k_e", negate=("a",)),
    derived=(
        Derived("t_max", "ln(k_a/k_e)/(k_a - k_e)", "tmax", "the peak’s time", is_positive=True),
        Derived("auc", "a*(1/k_e - 1/k_a)", "AUC", "the area to infinity", is_positive=True),
        Derived("half_life", "ln(2)/k_e", "t½", "the half-life of elimination", is_positive=True),
    ),
    quoted=("t_max", "auc", "half_life"),
    advice="Sample before the peak, and for some half-lives after it.",
    axis_labels=_CONCENTRATION,
    typical={"a": 11, "k_e": 0.12, "k_a": 1.4},
    example={
        "x": "0.25, 0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24",
        "y": "2.92, 4.85, 7.03, 7.80, 7.99, 7.58, 6.76, 5.32, 4.18, 2.52, 1.28, 0.68",
    },
)

FAMILY = Family(
    "kinetics",
    "Kinetics",
    (
        EXPONENTIAL_PLATEAU,
        TWO_PHASE_DECAY,
        STRETCHED_EXPONENTIAL,
        SECOND_ORDER_DECAY,
        PSEUDO_FIRST_ORDER,
        PSEUDO_SECOND_ORDER,
        ELOVICH,
        AVRAMI,
        ARRHENIUS,
        ORAL_DOSE,
    ),
)
