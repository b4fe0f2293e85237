"""The words around data: names, units, and the labels of rows that are not data."""

import re

# Patterns in capitals are matched against whole cells by polars.
COMMENT = r"(?s:(?:#|//|%).*)"
SHEET_ERROR = r"#[A-ZÜ¡¿/0]+[!?]"
_TOTAL = (
    r"(?:(?:sub|grand|overall|column)[- ]?)?"
    r"(?:totals?|totale|totaal|totaux|sum|summe|somme|suma|soma|gesamt|insgesamt|итого|всего"
    r"|合计|合計|总计|σ|∑|means?|averages?|avg|mittelwert|durchschnitt|moyenne|promedio|média"
    r"|gemiddelde|среднее|平均|median|std\.? ?dev\.?|st\.? ?dev|standard (?:deviation|error))"
)
_STATISTIC = (
    r"(?:min|max|minimum|maximum|s\.?d|std|se|sem|rsd|%? ?cv|var|variance|n|count|range|media|all"
    r"|slope|intercept|r|r2|r²|r\^2|[0-9]+%)"
)
_TRIMMING = r"[\s*_.:=]*(?:\(.*\)|values?|[0-9]{4}|[xy])?[\s*_.:=]*"
SUMMARY = rf"(?i)[\s*_]*{_TOTAL}{_TRIMMING}"
LOOSE_SUMMARY = rf"(?i)[\s*_]*(?:{_STATISTIC}{_TRIMMING}|(?:.* )?{_TOTAL}(?:\W.*)?)"
"""Words that could also be names, such as Max, SD or Total protein."""
FOOTNOTE = r"(?is)(?:sources?|notes?|quelle|fuente|fonte|bron) ?:.*"
PROSE = r"(?s:[*†‡].*|.*\pL: .*|.*\pL:|(?:.*\pL\S* +){2}.*\pL.*)"

_UNIT = re.compile(
    r"[(\[].*[)\]]|(?:in )?(?:[-–1%‰]|°.?|deg ?[CF]?|a\.?u\.?|AU|ppm|ppb|rpm|mph|psi|atm|NTU|USD|EUR"
    r"|[$€£]|in|inch(?:es)?|ft|lbs?|min|hr?s?|sec|d|(?:day|year|second|minute|hour|count|unit)s?"
    r"|[pnµμumcdhkMG]?(?:[mgslLMVAWJNKCFTΩ]|mol|Pa|Hz|eV|bar|rad|Wh|cal|[oO]hm))"
    r"(?:\^?-?[0-9²³]|⁻[¹²³])?(?:[/·*]\S{1,12})?"
)
_NAME = re.compile(r"(?![-+]?inf(?:inity)?$)(?:[^\W\d]|[(\[°%#*]|1/\D|2[θt])", re.IGNORECASE)
_TRAILING_UNIT = re.compile(r"\s?(?:[(\[（].*[)\]）]|/.*)$")
_MOST_CHARACTERS = 200


def is_unit(text: str) -> bool:
    return _UNIT.fullmatch(text) is not None


def is_name(text: str) -> bool:
    """Whether text starts as a name does, and not as a mistyped number such as 1o.5 or <0.05."""
    return _NAME.match(text) is not None


def heading_of(text: str, unit: str = "") -> str:
    name = " ".join(text[:_MOST_CHARACTERS].split())
    name = re.sub(r"^'(?=[=+\-@])|^(?:#+|//) ?(?!of )(?=[^#])", "", name)
    name = re.sub(r'^(\*\*|"|`)(.+)\1$', r"\2", name)
    if unit in ("", "-", "–", "1"):
        return name
    return f"{name} {unit if unit[0] in '([' else f'({unit})'}".strip()


def without_unit(heading: str) -> str:
    return _TRAILING_UNIT.sub("", heading)
