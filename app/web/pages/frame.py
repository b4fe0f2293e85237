"""The parts of a calculator's page that are the same for everyone, rendered once."""

from dataclasses import dataclass
from functools import cache

from markupsafe import Markup

from ...models.catalogue import CALCULATORS, FAMILIES, LIBRARY
from ...models.declaration import Derived, Model, Parameter
from ..rendering import macro

_FAMILIES_IN_EVERY_MENU = len(FAMILIES) - len(LIBRARY)


@dataclass(frozen=True)
class Frame:
    name: str
    title: str
    head: Markup
    menus: Markup
    heading: Markup
    presets: Markup
    about: Markup


@cache
def frame_of(name: str) -> Frame:
    """Return the head, menus, heading and description of the calculator with this name."""
    calculator = CALCULATORS[name]
    families = [
        family
        for place, family in enumerate(FAMILIES)
        if place < _FAMILIES_IN_EVERY_MENU or any(each.name == name for each in family.members)
    ]
    model = calculator if isinstance(calculator, Model) else None
    quantities: list[Parameter | Derived] = [
        *calculator.parameters,
        *(model.derived if model else ()),
    ]
    return Frame(
        name,
        calculator.title,
        macro("frame.html", "head")(),
        macro("frame.html", "menus")(families, name),
        macro("frame.html", "heading")(calculator),
        macro("frame.html", "presets")(model.presets if model else {}),
        macro("frame.html", "about")(calculator, [each for each in quantities if each.meaning]),
    )
