"""A small picture of each calculator's curve, over the range of its example."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from ...analysis.inputs import decode
from ...analysis.run import analyse
from ...analysis.single import SingleFit
from ...arrays import Floats, Points
from ...formula.evaluation import value_of
from ...models.catalogue import CALCULATORS
from ...models.declaration import Calculator, Model
from ...reading import Limits

WIDTH, HEIGHT = 120, 80
_PLACES = 41
"""So many points make a smooth curve at this size."""
_FOR_SEVERAL_MODELS = ("linear", "michaelis-menten", "logistic-growth")


@cache
def sketch(name: str) -> str:
    """Return the calculator's curve as an SVG path in a box of WIDTH by HEIGHT."""
    calculator = CALCULATORS[name]
    if not isinstance(calculator, Model):
        return "".join(map(sketch, _FOR_SEVERAL_MODELS))
    x, *others = _example_predictors(calculator)
    if calculator.defaults.get("x_scale") == "log":
        places = np.geomspace(x[x > 0].min(), x.max(), _PLACES)
    else:
        places = np.linspace(x.min(), x.max(), _PLACES)
    height = _example_curve(calculator)
    # With further predictors, a curve each for their least, middle and greatest values.
    levels = np.linspace([*map(np.min, others)], [*map(np.max, others)], 3 if others else 1)
    curves = np.array([height((places, *(np.full(_PLACES, v) for v in each))) for each in levels])
    low, high = np.nanmin(curves), np.nanmax(curves)
    return "".join(map(_path, HEIGHT * (high - curves) / ((high - low) or 1)))


def _example_predictors(calculator: Calculator) -> list[Floats]:
    lists = [text for name, text in calculator.example.items() if name.rstrip("0123456789") == "x"]
    return [np.array(text.split(","), dtype=np.float64) for text in lists]


def _example_curve(model: Model) -> Callable[[Points], Floats]:
    """Return the example's curve, from typical values where they spare the front page a fit."""
    if model.typical:
        return partial(value_of, model.curve.expression, model.typical)
    result = analyse(decode(model, model.example, Limits()), Limits())
    assert isinstance(result, SingleFit)
    return result.fit.surface.values


def _path(heights: Floats) -> str:
    points = zip(np.linspace(0, WIDTH, _PLACES), heights, strict=True)
    return "M" + " ".join(f"{x:.0f},{y:.1f}" for x, y in points if np.isfinite(y))
