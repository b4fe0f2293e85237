"""How numbers are written. Every style is rewritten to the plain one, which polars converts.

Patterns here are understood by both polars and `re`.
"""

import numpy as np
import polars as pl

from ..arrays import Floats, Mask
from .dataset import DecimalMark

LARGEST = 1e150
SMALLEST = 1e-150
MOST_CHARACTERS = 400
_WORTH_THREADS = 50_000
_TINY = np.finfo(float).tiny

_LOOK_ALIKES = {
    **dict.fromkeys("−–—‐‑‒﹣－⁻", "-"),
    **dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " "),
    **dict.fromkeys("’‘ʼ´٬", "'"),
    **dict(zip("＋⁺．٫，％٪：／（）＄￥", "++..,%%:/()$¥", strict=True)),
    **{chr(ord(zero) + digit): str(digit) for zero in "０٠۰०০" for digit in range(10)},
    **{raised: str(digit) for digit, raised in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}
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


def matches(text: pl.Series, pattern: str) -> Mask:
    return text.str.contains(f"^(?:{pattern})$").to_numpy()


def plain_values(text: pl.Series) -> Floats:
    """Numbers as a program writes them, correctly rounded; NaN for anything else."""
    if len(text) < _WORTH_THREADS:
        return text.cast(pl.Float64, strict=False).to_numpy()
    query = text.to_frame().lazy().cast(pl.Float64, strict=False)
    return query.collect(engine="streaming").to_series().to_numpy()


def tidy(text: pl.Series) -> pl.Series:
    """Cells without padding or quotes, and with ASCII for its typographic look-alikes."""
    if text.str.contains("[^ -~]").any():
        text = text.str.replace("[⁺⁻⁰¹²³⁴-⁹]+", "^$0").str.replace_many(_LOOK_ALIKES)
    return text.str.strip_chars(" \t\n'\"“”")


def styled_values(text: pl.Series, mark: DecimalMark) -> Floats:
    """Convert tidy cells that match the grammar of this decimal mark."""
    group = "." if mark == "comma" else ","
    if text.str.contains("[^-0-9.,]").any():
        text = (
            text.str.replace_all(rf"{_CURRENCY}|[ '){{}}]", "")
            .str.replace(rf"[dD]|{_TIMES_TEN}\(?", "e")
            .str.replace(r"10\^\(?", "1e")
            # Moving the exponent keeps 7.1% the double nearest 0.071; dividing would not.
            .str.replace_many({"(": "-", "%": "e-2"})
        )
    text = text.str.replace_all(group, "", literal=True)
    return plain_values(text.str.replace(",", ".", literal=True) if mark == "comma" else text)


def out_of_range(text: pl.Series, values: Floats) -> Mask:
    """Numbers too large, too small or too long to calculate with."""
    refused: Mask = (values > LARGEST) | (values < -LARGEST)
    refused[(text.str.len_bytes() > MOST_CHARACTERS).arg_true().to_numpy()] = True
    tiny = (values < _TINY) & (values > -_TINY)
    if tiny.any():
        refused[tiny] |= text.filter(tiny).str.contains("^[^eEdDxX×*·⋅]*[1-9]").to_numpy()
    return refused
