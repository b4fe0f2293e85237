"""Signs for setting numbers and names in plain text."""

import re

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WHOLE_POWER = re.compile(r"\^(?:\{(-?\d{1,3})\}|(-?\d{1,3})(?![\d.]))")
_LOWERED = re.compile(r"_\{([^{}]*)\}")
_ASCII_NUMBER = re.compile(r"(?<![\w.“`)\]-])(?:-?\d[\d.]*e[-+]?\d+|-\d[\d.]*)(?![\w-])")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscripted(name: str) -> str:
    """x12 becomes x₁₂."""
    return name.translate(_SUBSCRIPTS)


def without_markup(label: str) -> str:
    """A plot's label as plain text: C_{max} (m^2) becomes Cmax (m²)."""
    if "^" not in label and "_{" not in label:
        return label
    raised = _WHOLE_POWER.sub(lambda power: superscript(int(power[1] or power[2])), label)
    return _LOWERED.sub(lambda index: subscripted(index[1]), raised)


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
