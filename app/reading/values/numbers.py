"""How numbers are written. Every style is rewritten to the plain one, which polars converts."""

import numpy as np
import polars as pl

from ...arrays import Floats, Mask
from ..choices import DecimalMark
from .patterns import exchanged, matches

LARGEST = 1e150
SMALLEST = 1e-150
_WORTH_THREADS = 50_000
TINY = float(np.finfo(float).tiny)

_CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|[ACRS])?\$|[¢£¥₠-₿元円฿]|zł|Kč|Ft|kr\.?|Rs\.?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|BRL|PLN|SEK|NOK|DKK)"
)
_TIMES_TEN = r"[xX×*·⋅] ?10(?:\^|\*\*)"
_POWER = r"(?:[-+]?[0-9]+|\([-+]?[0-9]+\)|\{[-+]?[0-9]+\})"


def _grammar(mark: str, group: str) -> str:
    thousands = "|".join(rf"[1-9][0-9]{{0,2}}(?:{gap}[0-9]{{3}})+" for gap in (group, " ", "'"))
    lakhs = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if group == "," else ""
    fraction = rf"{mark}(?:[0-9]+|(?:[0-9]{{3}} )+[0-9]{{1,3}})"
    ending = rf"(?:{fraction}|\.)?" if group == "," else rf"(?:{fraction})?"
    digits = rf"(?:(?:[0-9]+|{thousands}{lakhs}){ending}|{fraction})"
    exponent = rf"(?:[eE][-+]?[0-9]+|[dD][-+][0-9]+| ?{_TIMES_TEN}{_POWER})"
    amount = rf"(?:{digits}(?:{exponent}| ?%| ?{_CURRENCY})?|10\^{_POWER})"
    signed = rf"(?:[-+] ?)?(?:{_CURRENCY} ?)?{amount}|{_CURRENCY} ?[-+]{amount}"
    return rf"(?:{signed}|\((?:{_CURRENCY} ?)?{amount}\)|{_CURRENCY} ?\({amount}\))"


WITH_POINT = _grammar(r"\.", ",")
WITH_COMMA = _grammar(",", r"\.")
NUMBER = f"(?:{WITH_POINT}|{WITH_COMMA})"
FRACTION = r"[-+]? ?(?:[0-9]{1,9} )?[0-9]{1,9}(?:/| / )0?[1-9][0-9]{0,11}"


def plain_values(text: pl.Series) -> Floats:
    """Return numbers as a program writes them, correctly rounded, and NaN for anything else."""
    if len(text) < _WORTH_THREADS:
        return text.cast(pl.Float64, strict=False).to_numpy()
    query = text.to_frame().lazy().cast(pl.Float64, strict=False)
    return query.collect(engine="streaming").to_series().to_numpy()


def styled_values(text: pl.Series, mark: DecimalMark) -> Floats:
    """Convert tidy cells that are fractions, or match the grammar of this decimal mark."""
    group = "." if mark == "comma" else ","
    if not matches(text, "[-0-9.,]*").all():
        if (is_fraction := matches(text, FRACTION)).any():
            values = np.empty(len(text))
            values[is_fraction] = _fractions(text.filter(is_fraction))
            values[~is_fraction] = styled_values(text.filter(~is_fraction), mark)
            return values
        text = (
            text.str.replace_all(rf"{_CURRENCY}|[ '){{}}]", "")
            .str.replace(rf"[dD]|{_TIMES_TEN}\(?", "e")
            .str.replace(r"10\^\(?", "1e")
            # Moving the exponent keeps 7.1% the double nearest 0.071; dividing would not.
            .str.replace_many({"(": "-", "%": "e-2"})
        )
    text = exchanged(text, group, "")
    return plain_values(exchanged(text, ",", ".") if mark == "comma" else text)


def _fractions(text: pl.Series) -> Floats:
    parts = text.str.extract_groups(r"([0-9]+ )?([0-9]+) ?/ ?([0-9]+)").struct.unnest()
    whole, above, below = (np.nan_to_num(plain_values(part.str.strip_chars())) for part in parts)
    return np.where(matches(text, "-.*"), -1, 1) * (whole * below + above) / below


def underflows(text: pl.Series) -> Mask:
    """Return which cells that were read as zero have digits that say otherwise."""
    return matches(text, "(?s)[^eEdDxX×*·⋅/]*[1-9].*")
