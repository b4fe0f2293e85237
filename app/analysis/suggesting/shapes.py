"""The everyday shapes, and how much better each must fit before it is preferred to a line.

A handicap is on the scale of AIC and BIC: 6 stands for odds of 20 to 1 against the shape.
"""

from dataclasses import dataclass

from ...models.comparable import CandidateModel, candidates_named
from .experiment import Experiment


@dataclass(frozen=True)
class Shape:
    """A curve that may be suggested, with the reason to give for it."""

    name: str
    """The name by which `compare` knows it."""
    handicap: float
    reason: str
    turns: bool | None = False
    """Whether it both rises and falls; None if it may."""
    needs_zero: bool = False
    """Whether it makes sense only where x counts from a true zero."""

    @property
    def candidate(self) -> CandidateModel:
        return candidates_named([self.name], 1)[0]


_LEVELS_OFF = "y rises from 0 and levels off, as at saturation."
_S_SHAPED = "y passes from one plateau to another along an S."
_RISES_AND_FALLS = "y rises from 0 to a peak, and then falls slowly."

LINE = Shape("linear", 0, "The points follow a straight line.", turns=None)
_CURVES = (
    Shape("exponential", 4, "y changes by a steady percentage."),
    Shape("michaelis-menten", 4, _LEVELS_OFF, needs_zero=True),
    Shape("exponential-plateau", 3, "y approaches a plateau, ever more slowly."),
    Shape("power", 6, "Doubling x multiplies y by a steady factor.", needs_zero=True),
    Shape("logarithmic", 7, "Doubling x adds a steady amount to y.", needs_zero=True),
    Shape("logistic-growth", 4, "y grows faster and faster, and then levels off."),
    Shape("boltzmann", 5, _S_SHAPED),
    Shape("dose-response", 10, "y follows an S along the logarithm of x.", needs_zero=True),
    Shape("quadratic", 6, "The points follow one smooth bend.", turns=None),
    Shape("two-segment", 10, "The slope changes at one point.", turns=None),
    Shape("gaussian", 6, "y has one peak or dip on a level baseline.", turns=True),
    Shape("lorentzian", 10, "y has one peak or dip, with long tails.", turns=True),
    Shape("sine", 10, "y rises and falls with a steady period.", turns=True),
    Shape("damped-sine", 12, "y oscillates, and the swings die away.", turns=True),
    Shape("oral-dose", 6, _RISES_AND_FALLS, turns=True, needs_zero=True),
    Shape("substrate-inhibition", 8, _RISES_AND_FALLS, turns=True, needs_zero=True),
)

_BY_CUSTOM = 10
"""What a shape gains where the design or the headings show that it is the usual one."""
_TIME = r"^t\b|time|zeit|temps\b|tiempo|tempo|\b(?:s|sec|min|h|hr|hour|day|week|year|age)s?\b"
_DOSE_OR_ASSAY = r"dos[ei]|viab|inhib|\bOD|densit|A ?450|elisa"
_RIVALS_OF_A_DOSE_CURVE = (
    *("michaelis-menten", "exponential-plateau", "logistic-growth", "boltzmann"),
    *("exponential", "logarithmic", "two-segment", "quadratic"),
)
_MOST_SUBSTRATE_LEVELS = 30  # Each is made up by hand, so more values of x are no assay.
_DECADES_OF_A_DOSE_SERIES = 2.5  # Substrates for a Km seldom span more; doses seldom span less.


def shapes_for(experiment: Experiment) -> dict[Shape, float]:
    """Return the curves worth trying on an experiment, each with its handicap there."""
    has_zero = experiment.levels[0] >= 0 and not experiment.is_calendar
    shapes = {shape.name: shape for shape in _CURVES if has_zero or not shape.needs_zero}
    _use_customary_names(shapes, experiment)
    shapes = {name: shape for name, shape in shapes.items() if _is_possible(shape, experiment)}
    gains = _gains(experiment)
    # A series in time wanders, and a curve through its wanderings would mean nothing.
    wandering = _BY_CUSTOM if experiment.is_calendar else 0
    return {each: each.handicap + wandering - gains.get(name, 0) for name, each in shapes.items()}


def _is_possible(shape: Shape, experiment: Experiment) -> bool:
    if experiment.has_baseline:
        return shape.name in ("gaussian", "lorentzian", "oral-dose")
    if shape.turns is None:
        return True
    return experiment.may_turn if shape.turns else not experiment.must_turn


def _use_customary_names(shapes: dict[str, Shape], experiment: Experiment) -> None:
    """Replace curves by the same ones as the experiment's field writes them, or by its own."""
    if experiment.is_log_dose:
        shapes["boltzmann"] = Shape("log-dose-response", 0, f"{_S_SHAPED} x is a log dose.")
        del shapes["logistic-growth"]
    if experiment.y_says(r"^q_?e?\b|[ao]rb(?:ed|é)|Γ") and "power" in shapes:
        if experiment.x_says(_TIME):
            shapes["michaelis-menten"] = Shape("pseudo-second-order", 0, _LEVELS_OFF)
        else:
            shapes["michaelis-menten"] = Shape("langmuir", 0, _LEVELS_OFF)
            shapes["power"] = Shape("freundlich", 2, "Adsorption slows, but shows no plateau.")
    if experiment.x_says(r"\bK\b|kelvin") and experiment.y_says(r"^k\b|rate"):
        shapes["exponential"] = Shape("arrhenius", 0, "A rate rises steeply with temperature.")
    if experiment.x_says(_TIME):
        shapes["two-phase-decay"] = Shape("two-phase-decay", 8, "A fast change meets a slow one.")


def _gains(experiment: Experiment) -> dict[str, float]:
    """Return what custom takes off the handicaps, by the names of the everyday curves."""
    gains: dict[str, float] = {}
    if decades := experiment.decades_of_dilution:
        gains["dose-response"] = _BY_CUSTOM
        is_headed = experiment.x_says(_DOSE_OR_ASSAY) or experiment.y_says(_DOSE_OR_ASSAY)
        if is_headed or decades > _DECADES_OF_A_DOSE_SERIES:
            # Doses are diluted in order to be fitted so, even where two parameters would do.
            gains = dict.fromkeys(_RIVALS_OF_A_DOSE_CURVE, -2.0 * _BY_CUSTOM)
            gains["dose-response"] = 1.5 * _BY_CUSTOM
    if len(experiment.levels) > _MOST_SUBSTRATE_LEVELS:
        gains["michaelis-menten"] = gains.get("michaelis-menten", 0) - _BY_CUSTOM / 2
    if not experiment.x_says(_TIME):
        gains["oral-dose"] = -_BY_CUSTOM / 2
    return gains
