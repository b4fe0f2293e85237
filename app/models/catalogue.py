"""Every calculator, in the order of the index page."""

from .declaration import Family
from .families import (
    adsorption,
    curves,
    dose,
    engineering,
    enzymes,
    growth,
    kinetics,
    lines,
    open_ended,
    peaks,
    several,
)

_GENERAL = (lines, several, curves, open_ended)
_BY_FIELD = (enzymes, dose, adsorption, kinetics, growth, peaks, engineering)
FAMILIES: tuple[Family, ...] = tuple(module.FAMILY for module in (*_GENERAL, *_BY_FIELD))
CALCULATORS = {member.name: member for family in FAMILIES for member in family.members}
