"""The words that name data: headings and units."""

import re

_TYPE = r"<(?:dbl|int|chr|fct|date|dttm|lgl)>|[fiu](?:32|64)|str"
"""What R and polars print where a unit would be."""
_UNIT = re.compile(
    rf"{_TYPE}|[(\[].*[)\]]|(?:in )?(?:[-–1%‰$€£]|°.?|deg ?[CF]?|a\.?u\.?|AU|pp[mb]|rpm|mph|psi|atm"
    r"|NTU|USD|EUR|in|inch(?:es)?|ft|feet|lbs?|min|hr?s?|sec|d"
    r"|(?:day|year|second|minute|hour|count|unit|degree|volt|gram|met(?:er|re))s?"
    r"|[pnµμumcdhkMG]?(?:[mgslLMVAWJNKCFTΩ]|mol|Pa|Hz|eV|bar|rad|Wh|cal|[oO]hm))"
    r"(?:\^?-?[0-9²³]|⁻[¹²³])?(?:[/·*]\S{1,12})?"
)
_NAME = re.compile(r"(?![-+]?inf(?:inity)?$)(?:[^\W\d]|[(\[°%#*]|1/\D|2[θt])", re.IGNORECASE)
_TRAILING_UNIT = re.compile(r"\s?(?:[(\[（].*[)\]）]|/.*)$")
_MOST_CHARACTERS = 200


def is_unit(text: str) -> bool:
    return len(text) < _MOST_CHARACTERS and _UNIT.fullmatch(text) is not None


def is_name(text: str) -> bool:
    """Whether text starts as a name does, and not as a mistyped number such as 1o.5 or <0.05."""
    return _NAME.match(text) is not None


def heading_of(text: str, unit: str = "") -> str:
    name = " ".join(text[:_MOST_CHARACTERS].split())
    name = re.sub(r"^'(?=[=+\-@])|^(?:#+|//) ?(?!of )(?=[^#])", "", name)
    name = re.sub(r'^(\*\*|"|`)(.+)\1$', r"\2", name)
    if re.fullmatch(f"[-–1]?|{_TYPE}", unit):
        return name
    return f"{name} {unit if unit[0] in '([' else f'({unit})'}".strip()


def without_unit(heading: str) -> str:
    return _TRAILING_UNIT.sub("", heading)
