"""For when no built-in model is the obvious one."""

from ..declaration import TRANSFORMS, WEIGHTS, Calculator, Family
from .adsorption import LANGMUIR
from .typed import FORMULA

COMPARE = Calculator(
    name="compare",
    title="Compare models",
    printed="models ranked by AICc",
    purpose="When you do not know which curve suits your data.",
    example=LANGMUIR.example,
    takes=WEIGHTS | TRANSFORMS | {"models", "formulas"},
)

FAMILY = Family("open-ended", "Any curve", (FORMULA, COMPARE))
