"""Make a table of each group's estimates, against the number that names the group."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..headings import split_unit
from ..messages import InputError
from ..reading import Choices
from .wide import levels_in

_FEWEST_GROUPS = 3
"""A line through two values would have nothing left to estimate its error from."""
_QUANTITIES = {"M": "Concentration", "L": "Concentration", "C": "Temperature", "K": "Temperature"}
"""What a unit measures, by its last letter."""


def group_levels(
    heading: str, names: Sequence[str], choices: Choices
) -> tuple[str, Mapping[str, float]]:
    """Return a heading for the groups' numbers, and the number of each group, as 5 for "5 mM".

    There are none unless the groups are amounts of something, which Run 1, Run 2, … are not.
    """
    try:
        levels = levels_in(names, choices)
    except InputError:
        return "", {}
    is_counted = np.array_equal(np.sort(levels.values), np.arange(1, len(names) + 1))
    is_worded = not levels.unit and not levels.name and any(map(str.isalpha, names[0]))
    numbered = {
        name: value
        for name, value in zip(names, levels.values.tolist(), strict=True)
        if any(map(str.isdigit, name))
    }
    if len(set(numbered.values())) < _FEWEST_GROUPS or (is_counted and is_worded):
        return "", {}
    name, unit = split_unit(heading)
    unit = levels.unit or unit
    name = name or levels.name or _QUANTITIES.get(unit[-1:], "Group")
    return f"{name} ({unit})" if unit else name, numbered
