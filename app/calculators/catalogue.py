"""Every calculator, in the order of the index page."""

from .curves import CURVES
from .lines import LINES
from .open_ended import OPEN_ENDED
from .several import SEVERAL_PREDICTORS

GROUPS = {"Lines": LINES, "Several predictors": SEVERAL_PREDICTORS, "Curves": CURVES + OPEN_ENDED}
CALCULATORS = {calculator.name: calculator for group in GROUPS.values() for calculator in group}
