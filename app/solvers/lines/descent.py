"""The nearest minimum of a function of one variable, from its derivative.

scipy.optimize would do this too, but importing it costs every process 23 MB.
"""

from collections.abc import Callable


def descend(
    derivative: Callable[[float], float], start: float, step: float, tolerance: float = 1e-15
) -> float:
    """Walk downhill in doubling steps until the ground rises, then close in."""
    near, near_slope = start, derivative(start)
    stride = -step if near_slope > 0 else step
    for _ in range(64):
        far, far_slope = near + stride, derivative(near + stride)
        if stride * far_slope >= 0:
            break
        near, near_slope, stride = far, far_slope, 2 * stride
    else:
        return near

    # The Illinois method: false position, halving the pull of an end that stays put.
    for _ in range(200):
        if 0 in (near_slope, far_slope) or abs(far - near) <= tolerance * abs(far):
            break
        guess = far - far_slope * (far - near) / (far_slope - near_slope)
        slope = derivative(guess)
        near, near_slope = (
            (near, near_slope / 2) if (slope > 0) == (far_slope > 0) else (far, far_slope)
        )
        far, far_slope = guess, slope
    return near if near_slope == 0 else far
