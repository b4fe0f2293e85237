"""How dates and times are written. They are read as microseconds since 1970, NaT if invalid."""

import re
from collections.abc import Iterator, Sequence
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from ..choices import DateOrder

Moments = NDArray[np.datetime64]

# English, German, French, Spanish, Italian, Portuguese and Dutch.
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
_MONTHS = {name: month for month, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_MONTH = rf"(?:{'|'.join(sorted(_MONTHS, key=len, reverse=True))})\.?"
_DAY = r"[0-9]{1,2}(?:st|nd|rd|th|er|\.)?"
_YEAR = "(?:[0-9]{4}|[0-9]{2})"
_PERIOD = "(?:[qtk][1-4]|[hs][12])"
"""A quarter or half a year, by its initial in the languages of the month names."""
_MONTHS_IN = {"q": 3, "t": 3, "k": 3, "h": 6, "s": 6, "m": 1}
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
_CLOCK = (
    r"(?P<hour>[0-9]{1,4}):(?P<minute>[0-9]{2})"
    r"(?::(?P<second>[0-9]{2})(?:[.,](?P<fraction>[0-9]{1,9}))?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?"
    r"(?: ?(?P<zone_hour>[-+][0-9]{2})(?::?(?P<zone_minute>[0-9]{2}))?)?"
)
TIME = "(?i:" + re.sub(r"\?P<\w+>", "?:", _CLOCK) + ")"
_TIME_OF_DAY = TIME.replace("[0-9]{1,4}", "[01]?[0-9]|2[0-4]")
"""Only without a date may the hours run past a day, as on a stopwatch."""
LAP_TIME = r"[0-9]{1,4}:[0-9]{2}[.,][0-9]{1,9}"
"""Minutes and seconds, as only seconds have decimals."""
DATE = rf"(?i:(?:{_WEEKDAY})?(?:{_CALENDAR})(?:(?:t|,? +| at ){_TIME_OF_DAY})?|{LAP_TIME}|{TIME})"
YEAR_LAST = r"[0-9]{1,2}[-/.] ?[0-9]{1,2}[-/.].*"
ZONED = r"(?i).*:[0-9]{2}.*(?:z|utc|gmt|[-+][0-9]{2}(?::?[0-9]{2})?)"
_NO_DATE = "1970-01-01"


def moments(text: pl.Series, orders: Sequence[DateOrder]) -> Iterator[Moments]:
    """Convert tidy cells that match DATE, once for each order. A time alone falls in 1970."""
    text = text.str.to_lowercase()
    day = text.str.replace("[0-9]+:.*", "")
    clock = text.str.strip_prefix(day)
    # Long tables repeat their days and their times, so each is worked out once.
    days, clocks = day.unique(), clock.unique()
    elapsed = clock.replace_strict(clocks, _time_of_day(clocks))
    for order in orders:
        dates = pl.Series([_calendar_date(each or _NO_DATE, order) for each in days], dtype=pl.Date)
        yield (day.replace_strict(days, dates).cast(pl.Datetime("us")) + elapsed).to_numpy()


def _calendar_date(text: str, order: DateOrder) -> date | None:
    words = re.findall(r"[0-9]+|[^\W\d]+", text)
    numbers = [word for word in words if word.isdigit()]
    named = [_MONTHS[word] for word in words if word in _MONTHS]
    year_first = len(numbers[0]) == 4 or (order == "year-first" and len(numbers) == 3)
    year = numbers.pop(0 if year_first else -1)
    rest = [int(number) for number in numbers]
    if not (named or year_first or order == "month-first"):
        rest.reverse()
    month, day, *_ = [*named, *rest, 1]
    century = 0 if len(year) == 4 else 2000 if int(year) < 69 else 1900
    period = (
        next((word for word in words if len(word) == 1), "") if len(rest) == 1 and not named else ""
    )
    try:
        if period == "w":
            return date.fromisocalendar(int(year), month, 1)
        return date(century + int(year), (month - 1) * _MONTHS_IN.get(period, 1) + 1, day)
    except ValueError:
        return None


def _time_of_day(clock: pl.Series) -> pl.Series:
    def number(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.Int64).fill_null(0)

    hour, half = number("hour"), pl.col("half")
    valid = (half.is_null() | (hour <= 12)) & (number("minute") < 60) & (number("second") <= 60)
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "p"))
    west = pl.col("zone_hour").str.starts_with("-").fill_null(False)
    zone = number("zone_hour") * 60 + number("zone_minute") * (1 - 2 * west.cast(pl.Int64))
    seconds = (hour * 60 + number("minute") - zone) * 60 + number("second")
    micros = pl.col("fraction").str.pad_end(6, "0").str.head(6).cast(pl.Int64).fill_null(0)
    fields = clock.str.extract_groups(f"^{_CLOCK}").struct.unnest()
    elapsed = fields.select(pl.when(valid).then(seconds * 1_000_000 + micros)).to_series()
    return elapsed.cast(pl.Duration("us"))
