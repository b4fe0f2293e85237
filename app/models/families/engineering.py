"""Water, soil and fluids, and lines with a break. The examples are made up."""

from math import inf

from ..declaration import Derived, Family, Model, Parameter, positive
from ..domain import Domain
from ..methods.wide_range import fit_wide_range

_BOTH_SIDES = "Measure at several values of x on each side of the break."

RATING_CURVE = Model(
    name="rating-curve",
    title="Rating curve",
    printed="Q = C·(h − h₀)^b",
    purpose="A river’s discharge from its stage.",
    source="Rantz et al. (1982), US Geological Survey Water-Supply Paper 2175",
    aliases=("stage-discharge", "weir", "shifted power law"),
    formula="c*(x - h0)^b",
    parameters=(
        positive("c", "C", "the discharge at a depth of 1"),
        Parameter("h0", "h₀", "the stage at which the flow stops"),
        positive("b", "b", "the exponent, set by the shape of the channel"),
    ),
    advice="Add gaugings at low flow, or fix h₀ from a survey.",
    axis_labels={"x": "Stage h", "y": "Discharge Q"},
    contains=("freundlich", "power"),
    typical={"c": 14, "h0": 0.3, "b": 1.8},
    example={
        "x": "0.55, 0.7, 0.85, 1, 1.2, 1.45, 1.7, 2, 2.3, 2.7",
        "y": "0.9, 2.7, 4.7, 7.0, 11.8, 17.8, 25.8, 36.2, 48.5, 67.3",
    },
)
INTENSITY_DURATION = Model(
    name="intensity-duration",
    title="Rainfall intensity and duration",
    printed="i = a/(t + b)^m",
    purpose="How the intensity of a design storm falls with its duration.",
    source="Sherman (1931), Transactions of the American Society of Civil Engineers 95",
    aliases=("IDF curve", "Sherman", "Talbot", "Omori"),
    formula="a/(x + b)^m",
    parameters=(
        positive("a", "a", "the scale of the intensity"),
        Parameter("b", "b", "the time that flattens the curve for short storms"),
        positive("m", "m", "the exponent for long storms"),
    ),
    domain=Domain("A duration must be 0 or more"),
    advice="Add both shorter and longer durations.",
    axis_labels={"x": "Duration t", "y": "Intensity i"},
    contains=("hyperbolic",),
    typical={"a": 1100, "b": 9, "m": 0.78},
    example={
        "x": "5, 10, 15, 20, 30, 45, 60, 90, 120, 180",
        "y": "140.3, 111.6, 94.8, 80.0, 65.2, 47.8, 41.7, 31.9, 25.2, 16.6",
    },
)
HERSCHEL_BULKLEY = Model(
    name="herschel-bulkley",
    title="Herschel-Bulkley fluid",
    printed="τ = τ₀ + K·γ̇^n",
    purpose="The flow curve of a paste, mud or gel that has a yield stress.",
    source="Herschel and Bulkley (1926), Kolloid-Zeitschrift 39",
    aliases=("yield stress", "Bingham", "rheology", "power law with offset", "Ludwik"),
    formula="y0 + k*x^m",
    parameters=(
        Parameter("y0", "τ₀", "the yield stress"),
        Parameter("k", "K", "the consistency"),
        positive("m", "n", "the flow index, below 1 for shear thinning"),
    ),
    domain=Domain("A shear rate must be 0 or more"),
    advice="Measure at both lower and higher shear rates.",
    axis_labels={"x": "Shear rate", "y": "Shear stress τ"},
    contains=("freundlich", "power", "linear"),
    typical={"y0": 12, "k": 2.4, "m": 0.55},
    example={
        "x": "1, 3, 6, 12, 25, 50, 100, 170, 260, 400",
        "y": "13.8, 17.0, 19.2, 21.7, 24.7, 32.5, 42.6, 53.1, 63.0, 76.8",
    },
)
ANTOINE = Model(
    name="antoine",
    title="Antoine equation",
    printed="p = 10^(A − B/(C + T))",
    purpose="A liquid’s vapour pressure at each temperature.",
    source="Antoine (1888), Comptes rendus de l’Académie des sciences 107",
    aliases=("vapour pressure", "vapor pressure", "Clausius-Clapeyron"),
    formula="10^(a - b/(c + x))",
    parameters=(
        Parameter("a", "A", "the limit of log₁₀ p, which depends on the unit of p"),
        positive("b", "B", "in proportion to the heat of vaporization"),
        Parameter("c", "C", "the offset, which depends on the scale of T"),
    ),
    advice="Measure over a wider range of temperatures, or fix C.",
    procedure=fit_wide_range,
    hints={"y": "Pressures, not their logarithms."},
    axis_labels={"x": "Temperature T", "y": "Vapour pressure p"},
    typical={"a": 7.2, "b": 1730, "c": 233},
    example={
        "x": "20, 30, 40, 50, 60, 70, 80, 90, 100",
        "y": "2.32, 4.23, 7.25, 12.20, 19.73, 30.88, 47.07, 69.80, 101.00",
    },
)
VAN_GENUCHTEN = Model(
    name="van-genuchten",
    title="Van Genuchten retention curve",
    printed="θ = θr + (θs − θr)/(1 + (αh)^n)^(1 − 1/n)",
    purpose="The water that a soil holds at each suction.",
    source="van Genuchten (1980), Soil Science Society of America Journal 44",
    aliases=("soil water retention", "SWCC", "pF curve", "Mualem"),
    formula="theta_r + (theta_s - theta_r)/(1 + (a*x)^n)^(1 - 1/n)",
    parameters=(
        Parameter("theta_r", "θr", "the residual water content"),
        Parameter("theta_s", "θs", "the water content at saturation"),
        positive("a", "α", "about 1 over the suction at which air enters"),
        Parameter("n", "n", "the evenness of the pore sizes, above 1", (1, inf)),
    ),
    domain=Domain(
        "A suction must be 0 or more", remedy="For negative pressure heads, transform x by -x."
    ),
    advice="Measure near saturation and at the dry end, or fix θs or θr.",
    defaults={"x_scale": "log"},
    axis_labels={"x": "Suction h", "y": "Water content θ"},
    typical={"theta_r": 0.08, "theta_s": 0.43, "a": 0.03, "n": 1.6},
    example={
        "x": "1, 3, 10, 20, 40, 60, 100, 330, 1000, 3000, 15000",
        "y": "0.431, 0.430, 0.414, 0.388, 0.327, 0.291, 0.250, 0.164, 0.126, 0.099, 0.088",
    },
)
TWO_SEGMENT = Model(
    name="two-segment",
    title="Two joined lines",
    printed="y = a + b₁x + (b₂ − b₁)·max(x − x₀, 0)",
    purpose="A line whose slope changes at a point that is to be found.",
    source="Hudson (1966), Journal of the American Statistical Association 61",
    aliases=("segmented", "piecewise linear", "broken stick", "breakpoint", "hockey stick", "CMC"),
    formula="a + b1*x + (b2 - b1)*max(x - x0, 0)",
    parameters=(
        Parameter("a", "a", "the first line’s intercept"),
        Parameter("b1", "b₁", "the slope before the break"),
        Parameter("b2", "b₂", "the slope after it"),
        Parameter("x0", "x₀", "x at the break"),
    ),
    derived=(Derived("y_break", "a + b1*x0", "y₀", "y at the break"),),
    quoted=("x0", "b1", "b2"),
    advice=_BOTH_SIDES,
    contains=("linear", "linear-plateau"),
    typical={"a": 10, "b1": 66, "b2": 25, "x0": 8.3},
    example={
        "x": "1, 2.5, 4, 5.5, 7, 8, 9.5, 11, 12.5, 14, 16, 18",
        "y": "76, 173, 256, 365, 472, 533, 596, 613, 656, 705, 762, 805",
    },
)
LINEAR_PLATEAU = Model(
    name="linear-plateau",
    title="Line with a plateau",
    printed="y = a + b·min(x, x₀)",
    purpose="A response that stops at a threshold, as a crop’s does to fertilizer.",
    source="Anderson and Nelson (1975), Biometrics 31",
    aliases=("linear response and plateau", "broken line", "critical value", "Liebig"),
    formula="a + b*min(x, x0)",
    parameters=(
        Parameter("a", "a", "the intercept"),
        Parameter("b", "b", "the slope up to the threshold"),
        Parameter("x0", "x₀", "the threshold"),
    ),
    derived=(Derived("plateau", "a + b*x0", "plateau", "y beyond the threshold"),),
    quoted=("x0", "plateau"),
    advice=_BOTH_SIDES,
    axis_labels={"x": "Amount applied x", "y": "Yield y"},
    contains=("linear",),
    typical={"a": 4.1, "b": 0.04, "x0": 138},
    example={
        "x": "0, 25, 50, 75, 100, 125, 150, 175, 200, 225, 250",
        "y": "4.14, 5.20, 5.98, 7.16, 8.00, 9.20, 9.65, 9.54, 9.62, 9.43, 9.62",
    },
)

FAMILY = Family(
    "engineering",
    "Engineering",
    (
        RATING_CURVE,
        INTENSITY_DURATION,
        HERSCHEL_BULKLEY,
        ANTOINE,
        VAN_GENUCHTEN,
        TWO_SEGMENT,
        LINEAR_PLATEAU,
    ),
)
