"""The other names that R, Python, Prism and spreadsheets give to functions, in terms of ours."""

import re

from .conditions import CHOICES
from .evaluation import FUNCTIONS

ARGUMENTS = "uvwpq"
EXTREMES = ("min", "max")

_RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}
_RECIPROCALS |= {f"{name}h": f"{other}h" for name, other in _RECIPROCALS.items()}
_ON_PAPER = {
    **{name: f"1/{other}(u)" for name, other in _RECIPROCALS.items()},
    **{f"a{name}": f"a{other}(1/u)" for name, other in _RECIPROCALS.items()},
    **{
        f"{arc}{name}": f"a{name}(u)"
        for pair in _RECIPROCALS.items()
        for name in pair
        for arc in ("ar", "arc")
    },
    "log": "ln(u)",
}
_IN_PROGRAMS = {
    "log1p": "ln(1 + u)",
    "expm1": "exp(u) - 1",
    "exp2": "2^u",
    "expit plogis": "1/(1 + exp(-u))",
    "pnorm": "erfc(-u/sqrt(2))/2",
    "sqr square": "u^2",
    "cbrt": "sign(u)*abs(u)^(1/3)",
    "fabs absolute": "abs(u)",
    "sgn": "sign(u)",
    "heaviside": "step(u)",
    "rad radians deg2rad": "u*pi/180",
    "deg degrees rad2deg": "u*180/pi",
}
_OF_SEVERAL = {
    ("log", 2): "ln(u)/ln(v)",
    ("ln", 2): "ln(u)/ln(v)",
    ("pow power", 2): "u^v",
    ("pmin minimum fmin", 2): "min(u, v)",
    ("pmax maximum fmax", 2): "max(u, v)",
    ("heaviside", 2): "step(u) + (v - 1)*step(u)*step(-u)",
    ("frac", 2): "u/v",
    ("clip", 3): "min(max(u, v), w)",
    # R's self-starting models.
    ("ssmicmen", 3): "v*u/(w + u)",
    ("sslogis", 4): "v/(1 + exp((w - u)/p))",
    ("ssasymp", 4): "v + (w - v)*exp(-exp(p)*u)",
    ("ssgompertz", 4): "v*exp(-w*p^u)",
    ("ssfpl", 5): "v + (w - v)/(1 + exp((p - u)/q))",
    ("ssbiexp", 5): "v*exp(-exp(w)*u) + p*exp(-exp(q)*u)",
}
DEFINITIONS: dict[tuple[str, int], str] = {
    (name, 1): text for names, text in (_ON_PAPER | _IN_PROGRAMS).items() for name in names.split()
} | {(name, count): text for (names, count), text in _OF_SEVERAL.items() for name in names.split()}
"""Each function in terms of `ARGUMENTS`, by its name in lower case and its number of arguments."""

_NAMES = {*FUNCTIONS, *EXTREMES, *CHOICES, *(name for name, _ in DEFINITIONS)}
# The others are ordinary names where no bracket follows, as in "base + step".
_RESERVED = {*FUNCTIONS, *_ON_PAPER} - {"sign", "step", "erfc"}
_ANY = "|".join(sorted(_RESERVED, key=len, reverse=True))
_BARE = re.compile(rf"({_ANY})|(?:\w\d*)??({_ANY})\d*\w?x\d*|(ln|log|sqrt)\d+")


def is_function(name: str) -> bool:
    """Return whether a formula may call a function of this name, in any letter case."""
    return name.lower() in _NAMES


def bare_function(name: str) -> str | None:
    """Return the function that lacks its brackets in a name such as sin, blnx or ln2."""
    match = _BARE.fullmatch(name.lower())
    return match and next(filter(None, match.groups()))
