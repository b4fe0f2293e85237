"""Every calculator, in the order of the index page."""

from .declaration import Family
from .families import (
    adsorption,
    counts,
    curves,
    dose,
    engineering,
    enzymes,
    growth,
    inhibition,
    kinetics,
    lines,
    open_ended,
    peaks,
    several,
)

LIBRARY = tuple(
    module.FAMILY
    for module in (enzymes, inhibition, dose, adsorption, kinetics, growth, peaks, engineering)
)
FAMILIES: tuple[Family, ...] = (
    *(module.FAMILY for module in (lines, several, curves, counts, open_ended)),
    *LIBRARY,
)
CALCULATORS = {member.name: member for family in FAMILIES for member in family.members}
