"""How numbers, quantities, dates and gaps are written, in patterns that polars and `re` share."""

import re

from ...headings import UNIT

# Numbers

CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|[ACRS])?\$|[¢£¥₠-₿元円฿]|zł|Kč|Ft|kr\.?|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|PLN|SEK|NOK|DKK)"
)
TIMES_TEN = r"[xX×*·⋅] ?10(?:\^|\*\*)"
_POWER = r"(?:[-+]?[0-9]+|\([-+]?[0-9]+\)|\{[-+]?[0-9]+\})"


def _number(mark: str, group: str) -> str:
    """Return the pattern of a number with this decimal mark, and this mark between thousands."""
    thousands = "|".join(rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+" for gap in (group, " ", "'"))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group == "," else ""
    fraction = rf"{mark}(?:[0-9]+|(?:[0-9]{{3}} )+[0-9]{{1,3}})"
    ending = rf"(?:{fraction}|\.)?" if group == "," else rf"(?:{fraction})?"
    digits = rf"(?:(?:[0-9]+|{thousands}{lakhs}){ending}|{fraction})"
    exponent = rf"(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+| ?{TIMES_TEN}{_POWER})"
    amount = rf"(?:{digits}(?:{exponent}| ?%| ?{CURRENCY})?|10\^{_POWER})"
    signed = rf"(?:[-+] ?)?(?:{CURRENCY} ?)?{amount}|{CURRENCY} ?[-+]{amount}"
    return rf"(?:{signed}|\((?:{CURRENCY} ?)?{amount}\)|{CURRENCY} ?\({amount}\))"


WITH_POINT, WITH_COMMA = _number(r"\.", ","), _number(",", r"\.")
NUMBER = f"(?:{WITH_POINT}|{WITH_COMMA})"
FRACTION = r"[-+]? ?(?:[0-9]{1,9} )?[0-9]{1,9}(?:/| / )0?[1-9][0-9]{0,11}"
PERCENTAGE = r".*%\)?"
PLUS_MINUS = r" ?(?:±|\+/?-|\\pm) ?"
_ANY_UNIT = rf"(?: ?{UNIT}|x|(?: [^\W\d_]|[^\W\d_]{{2}})[^\W\d_]{{0,11}}(?:/[^\s,;]{{1,12}})?)"
_AMOUNT = rf"(?:{NUMBER}|{FRACTION})"
WITH_UNIT_OR_ERROR = (
    rf"{_AMOUNT}{_ANY_UNIT}?(?:{PLUS_MINUS}{_AMOUNT}{_ANY_UNIT}?)?"
    rf"|\([-+0-9.,]+{PLUS_MINUS}[0-9.,]+\){_ANY_UNIT}?"
)
# "Na" is left out: it is sodium.
NO_VALUE = (
    r"[-.?_*/…:;,=#·×†‡ ]+|\( ?[-.*]* ?\)|\[ ?[-.*]* ?\]|NA|na"
    r"|(?i:#?n/a|#na|#nv|#n/d|n\. ?[ad]\.?|n/?d|-?nan|nat|null|none|missing|<na>|k\. ?a\.|\\n)"
)

# Dates and times

# In English, German, French, Spanish, Italian, Portuguese and Dutch.
_MONTH_NAMES = (
    "jan january januar jänner janv janvier ene enero gen gennaio janeiro januari",
    "feb february februar fév févr février febrero febbraio fev fevereiro februari",
    "mar march mär mrz märz mars marzo março mrt maart",
    "apr april avr avril abr abril aprile",
    "may mai mayo mag maggio maio mei",
    "jun june juni juin junio giu giugno junho",
    "jul july juli juil juillet julio lug luglio julho",
    "aug august août ago agosto augustus",
    "sep sept september septembre septiembre set settembre setembro",
    "oct october okt oktober octobre octubre ott ottobre out outubro",
    "nov november novembre noviembre novembro",
    "dec december dez dezember déc décembre dic diciembre dicembre dezembro",
)
MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_PERIOD = "(?:[qtk][1-4]|[hs][12])"
"""A quarter or half a year, by its initial in the languages of the month names."""
_CALENDAR = "|".join(
    [
        r"[0-9]{4}(?:[-/][0-9]{1,2}[-/]|\. ?[0-9]{1,2}\. ?)[0-9]{1,2}",
        rf"[0-9]{{1,2}}(?:[-/][0-9]{{1,2}}[-/]|\. ?[0-9]{{1,2}}\. ?){_YEAR}",
        rf"{_DAY}(?: de | of |[-/ ])?{_MONTH}(?: de |, |[-/ ])?{_YEAR}",
        rf"{_MONTH}[-/ ]{_DAY}(?:, ?|[-/ ])[0-9]{{4}}",
        rf"[0-9]{{4}}[-/ ]{_MONTH}(?:[-/][0-9]{{1,2}})?",
        rf"{_MONTH}(?:[-/ ][0-9]{{4}}|-[0-9]{{2}})",
        rf"[0-9]{{4}}[- .:/]?(?:{_PERIOD}|m[01]?[0-9]|w[0-5][0-9])",
        rf"{_PERIOD}[- ./']{{0,2}}[0-9]{{4}}|q[1-4][- ./']{{1,2}}[0-9]{{2}}|[1-4]q[- ]?{_YEAR}",
        "[12][0-9]{3}[-/](?:19|20)[0-9]{2}",
        "[0-9]{4}[-/][0-9]{2}|(?:0?[1-9]|1[0-2])/(?:1[89]|2[01])[0-9]{2}",
        "[0-9]{4}[年년] ?[0-9]{1,2}[月월](?: ?[0-9]{1,2}[日일])?",
    ]
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,? "
CLOCK = (
    r"(?P<hour>[0-9]{1,4}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,9}))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?"
    r"(?: ?(?P<zone_hour>[-+][0-9]{2})(?::?(?P<zone_minute>[0-9]{2}))?)?"
)
TIME = "(?i:" + re.sub(r"\?P<\w+>", "?:", CLOCK) + ")"
_TIME_OF_DAY = TIME.replace("[0-9]{1,4}", "[01]?[0-9]|2[0-4]")
"""Only without a date may the hours run past a day, as on a stopwatch."""
LAP_TIME = r"[0-9]{1,4}:[0-9]{2}[.,][0-9]{1,9}"
"""This is minutes and seconds, since only seconds have decimals."""
DATE = rf"(?i:(?:{_WEEKDAY})?(?:{_CALENDAR})(?:(?:t|,? +| at ){_TIME_OF_DAY})?|{LAP_TIME}|{TIME})"
YEAR_LAST = r"[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.].*"
ZONED = r"(?i).*:[0-9]{2}.*(?:z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?)"
