"""Every calculator, in the order of the index page."""

from .declaration import Family
from .families import adsorption, curves, dose, enzymes, lines, open_ended, several

FAMILIES: tuple[Family, ...] = tuple(
    module.FAMILY for module in (lines, several, curves, open_ended, enzymes, dose, adsorption)
)
CALCULATORS = {member.name: member for family in FAMILIES for member in family.members}
