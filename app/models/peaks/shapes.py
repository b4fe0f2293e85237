"""The formula of a sum of peaks, in the positions, heights and widths that people quote."""

from dataclasses import dataclass
from functools import lru_cache

from ...formula.expression import Expression
from ...formula.parser import parse

MOST_PEAKS = 10
"""Each further peak is another search, with three or four more parameters."""

# In each of these, # stands for the number of the peak.
_BELL = "exp(-4*ln(2)*((x - position#)/fwhm#)^2)"
_TAILS = "(1 + 4*((x - position#)/fwhm#)^2)"
_BELL_AREA = "sqrt(pi/ln(2))/2"


@dataclass(frozen=True)
class Shape:
    """The formula of one kind of peak, and that of its area."""

    title: str
    formula: str
    area: str
    parameters: tuple[str, ...] = ("position", "height", "fwhm")


SHAPES = {
    "gaussian": Shape("Gaussian", f"height#*{_BELL}", f"height#*fwhm#*{_BELL_AREA}"),
    "lorentzian": Shape("Lorentzian", f"height#/{_TAILS}", "height#*fwhm#*pi/2"),
    "pseudo-voigt": Shape(
        "pseudo-Voigt",
        f"height#*(eta#/{_TAILS} + (1 - eta#)*{_BELL})",
        f"height#*fwhm#*(eta#*pi/2 + (1 - eta#)*{_BELL_AREA})",
        ("position", "height", "fwhm", "eta"),
    ),
}
BASELINES = {"constant": ("baseline",), "none": (), "linear": ("baseline", "slope")}
"""The parameters of each kind of baseline."""
_BASELINE_TERMS = {"baseline": "baseline", "slope": "slope*x"}


@dataclass(frozen=True)
class Layout:
    """How many peaks there are, of which shape, and on which kind of baseline."""

    count: int
    shape: str
    baseline: str

    @property
    def numbers(self) -> range:
        return range(1, self.count + 1)

    @property
    def peak_names(self) -> tuple[str, ...]:
        """The parameters of the first peak, then those of the second, and so on."""
        kinds = SHAPES[self.shape].parameters
        return tuple(f"{kind}{number}" for number in self.numbers for kind in kinds)

    @property
    def names(self) -> tuple[str, ...]:
        return (*self.peak_names, *BASELINES[self.baseline])

    @property
    def baseline_formula(self) -> str:
        return " + ".join(_BASELINE_TERMS[name] for name in BASELINES[self.baseline])

    @property
    def peak_formulas(self) -> list[str]:
        return [SHAPES[self.shape].formula.replace("#", str(number)) for number in self.numbers]

    @property
    def formula(self) -> str:
        return " + ".join(filter(None, [self.baseline_formula, *self.peak_formulas]))

    @property
    def expression(self) -> Expression:
        return _parsed(self.formula)


_parsed = lru_cache(maxsize=128)(parse)
