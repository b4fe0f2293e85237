"""Signs for setting numbers and names in plain text."""

import re

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ASCII_NUMBER = re.compile(r"(?<![\w.“`)\]-])(?:-?\d[\d.]*e[-+]?\d+|-\d[\d.]*)(?![\w-])")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscripted(name: str) -> str:
    """x12 becomes x₁₂."""
    return name.translate(_SUBSCRIPTS)


def times_ten_to(digits: str, power: int) -> str:
    return f"{digits}×10{superscript(power)}"


def typeset_number(text: str) -> str:
    """-1.5e-7 becomes −1.5×10⁻⁷."""
    digits, _, power = text.partition("e")
    if power[-1:].isdecimal():
        text = times_ten_to(digits, int(power))
    return text.replace("-", MINUS)


def typeset_numbers(sentence: str) -> str:
    """Dates, ranges such as 7-9 and what is quoted keep their hyphens."""
    return _ASCII_NUMBER.sub(lambda number: typeset_number(number[0]), sentence)
