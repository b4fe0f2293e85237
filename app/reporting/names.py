"""What parameters and methods are called on the page."""

import re

from ..typography import subscripted

_GREEK = {"alpha": "α", "beta": "β"}
_PARAMETERS = {"v_max": "Vmax", "k_m": "Km", "gamma_max": "Γmax", "k": "K", "ec50": "EC50"}
METHODS = {
    "auto": "Linearized where possible",
    "least-squares": "Least squares",
    "balanced": "Balanced",
    "x-on-y": "x on y",
    "y-on-x": "y on x",
    "perpendicular": "Perpendicular",
    "deming": "Deming",
    "york": "York",
    "absolute": "Least absolute deviations",
    "huber": "Huber",
    "power": "Least powers",
    "linearized": "Linearized",
    "direct": "Direct",
    "v-nlls": "v-NLLS",
    "n-nlls": "n-NLLS",
    "lineweaver-burk": "Lineweaver-Burk",
    "eadie-hofstee": "Eadie-Hofstee",
    "scatchard": "Scatchard",
    "hanes-woolf": "Hanes-Woolf",
}
WEIGHTS = {"none": "None", "1/x": "1/x", "1/x2": "1/x²", "1/y": "1/y", "1/y2": "1/y²"}


def method_label(method: str) -> str:
    return METHODS[method]


def parameter_symbol(name: str) -> str:
    """For built-in models; a typed formula keeps its own names."""
    if match := re.fullmatch(r"(alpha|beta|b)([\d_]*)", name):
        return _GREEK.get(match[1], match[1]) + subscripted(match[2]).replace("_", "ˌ")
    return _PARAMETERS.get(name, name)
