"""For when no built-in model is the obvious one."""

from ..declaration import GROUPS, TRANSFORMS, WEIGHTS, Comparison, Family, Predictors
from .adsorption import LANGMUIR
from .typed import FORMULA

COMPARE = Comparison(
    name="compare",
    title="Compare models",
    printed="models ranked by AICc",
    purpose="When you do not know which curve suits your data.",
    example=LANGMUIR.example,
    aliases=("AIC", "model selection", "nested F test", "extra sum of squares", "best fit"),
    predictors=Predictors.ANY,
    hints={"formulas": "One a line, such as a*x/(b + x), or mpg ~ wt + hp as in R."},
    takes=WEIGHTS | TRANSFORMS | GROUPS | {"models", "formulas", "curves"},
)

FAMILY = Family("open-ended", "Any curve", (FORMULA, COMPARE))
