"""The nearest minimum of a function of one variable, from its derivative."""

from collections.abc import Callable

from scipy.optimize import brentq


def descend(
    derivative: Callable[[float], float], start: float, step: float, tolerance: float = 1e-15
) -> float:
    """Walk downhill in doubling steps until the ground rises, then close in."""
    direction = -1 if derivative(start) > 0 else 1
    for _ in range(64):
        end = start + direction * step
        if direction * derivative(end) >= 0:
            return float(
                brentq(derivative, start, end, xtol=1e-15 * step, rtol=tolerance, disp=False)
            )
        start, step = end, 2 * step
    return start
