"""Find where a condition stops holding, to the last digit, for many brackets at once."""

from collections.abc import Callable

import numpy as np

from .arrays import Floats, Integers, Mask

_PLACES_A_STEP = 1024
"""Up to about this many, evaluating a curve costs little more than it does at one place."""
_MOST_SECTIONS = 256
"""So many sections narrow a bracket by 8 of a double's 64 bits in each step."""
_SIGN_BIT = np.iinfo(np.int64).min


def boundaries(holds: Callable[[Floats], Mask], inside: Floats, outside: Floats) -> Floats:
    """Return the last double at which `holds` is true, on the way from each inside to its outside.

    `holds` is given a row of places for each bracket. The brackets are cut by the doubles' ranks,
    so one that spans many orders of magnitude takes no longer than any other.
    """
    brackets = np.arange(len(inside))
    # For a few brackets a step costs the same however finely it cuts. Many are bisected.
    sections = int(np.clip(_PLACES_A_STEP // max(len(inside), 1), 2, _MOST_SECTIONS))
    cuts = np.arange(sections + 1)
    good, bad = _ranks(inside), _ranks(outside)
    while ((good < bad - 1) | (good > bad + 1)).any():
        # These are weighted means of the two ends, in parts that cannot overflow.
        wholes, rests = np.divmod([good[:, None], bad[:, None]], sections)
        ranks = wholes[0] * cuts[::-1] + wholes[1] * cuts
        ranks += (rests[0] * cuts[::-1] + rests[1] * cuts) // sections
        held = np.zeros(ranks.shape, dtype=bool)
        held[:, 1:-1] = holds(_doubles(ranks[:, 1:-1]))
        held = (held & (ranks != bad[:, None])) | (ranks == good[:, None])
        first_out = np.argmin(held, axis=1)
        good, bad = ranks[brackets, first_out - 1], ranks[brackets, first_out]
    return _doubles(good)


def _ranks(values: Floats) -> Integers:
    """Return each double's place among all doubles."""
    bits = values.view(np.int64)
    return np.where(bits < 0, _SIGN_BIT - bits, bits)


def _doubles(ranks: Integers) -> Floats:
    return np.asarray(np.copysign(np.abs(ranks).view(np.float64), ranks))
