"""The bounds that a fit must keep: the model's, the user's and those of the formula's domain."""

from collections.abc import Mapping, Sequence
from math import inf

import numpy as np

from ...arrays import Floats
from ...fitting.options import Options
from ...fitting.refusals import Fault
from ...fitting.solution import UNBOUNDED
from ...messages import InputError, listing
from .curve import Curve
from .model import PreparedModel

Bounds = Mapping[str, tuple[float, float]]


def stated_bounds(curve: Curve, options: Options) -> Bounds:
    """Return the bounds of every parameter: the model's, narrowed by the user's.

    Bounds that leave no room, or that rule out a fixed or a starting value, are refused.
    """
    for field, given in ((Fault.BOUNDS, options.bounds), (Fault.START, options.start)):
        for name in given.keys() - curve.names:
            known = listing([curve.label(each) for each in curve.names], most=20)
            raise InputError(field, f"{name[:40]} is not one of the parameters: {known}.")
    bounds = {}
    for name in curve.names:
        label, own = curve.label(name), _own_bounds(curve, name, options)
        asked = options.bounds.get(name, UNBOUNDED)
        low, high = bounds[name] = max(own[0], asked[0]), min(own[1], asked[1])
        if not asked[0] < asked[1]:
            message = f"The bounds leave {label} no room. To hold it at one value, fix it."
            raise InputError(Fault.BOUNDS, message)
        if not low < high:
            field = Fault.BOUNDS if options.bounds else Fault.fixing(next(iter(options.fixed)))
            message = f"That leaves {label} no room: in this model it must be {_span(*own)}."
            raise InputError(field, message)
        for field, values in ((Fault.fixing(name), options.fixed), (Fault.START, options.start)):
            if name in values and not low <= values[name] <= high:
                message = (
                    f"{label} must be {_span(low, high)}, so it cannot be {values[name]:.15g}."
                )
                raise InputError(field, message)
    return bounds


def bounds_in_order(bounds: Bounds, model: PreparedModel) -> Floats:
    """Return a row of the low bounds and one of the high, in the model's order."""
    return np.transpose([bounds[name] for name in model.names]).astype(float)


def within_domain(
    bounds: Bounds, model: PreparedModel, points: Sequence[Floats]
) -> tuple[Floats, Floats]:
    """Return each sample's low and high bounds, narrowed to where the formula has a value."""
    low, high = bounds_in_order(bounds, model)[:, None].repeat(len(points[0]), axis=1)
    for edge in model.edges:
        index, (least, most) = model.names.index(edge.name), edge.bounds(points)
        low[:, index] = np.maximum(low[:, index], least)
        high[:, index] = np.minimum(high[:, index], most)
    return low, high


def _own_bounds(curve: Curve, name: str, options: Options) -> tuple[float, float]:
    """Return the model's bounds, where an ordered pair limit each other as top limits bottom."""
    low, high = curve.bounds.get(name, UNBOUNDED)
    if (order := curve.order) and name == order.greater:
        low = max(
            low, options.fixed.get(order.lesser, options.bounds.get(order.lesser, UNBOUNDED)[0])
        )
    elif order and name == order.lesser:
        high = min(
            high, options.fixed.get(order.greater, options.bounds.get(order.greater, UNBOUNDED)[1])
        )
    return low, high


def _span(low: float, high: float) -> str:
    if high == inf:
        return f"{low:.15g} or more"
    return f"{high:.15g} or less" if low == -inf else f"from {low:.15g} to {high:.15g}"
