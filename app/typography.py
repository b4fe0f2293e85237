"""Signs for setting numbers and names in plain text."""

import re

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_WHOLE_POWER = re.compile(r"\^(?:\{(-?\d{1,3})\}|(-?\d{1,3})(?![\d.]))")
_LOWERED = re.compile(r"_\{([^{}]*)\}")
_ASCII_NUMBER = re.compile(r"(?<![\w.“`)\]-])(?:-?\d[\d.]*e[-+]?\d+|-\d[\d.]*)(?![\w-])")


def superscript(power: int) -> str:
    """Return a whole number in raised digits."""
    return str(power).translate(_SUPERSCRIPTS)


def subscripted(name: str) -> str:
    """Return a name with its digits lowered, so that x12 becomes x₁₂."""
    return name.translate(_SUBSCRIPTS)


def without_markup(label: str) -> str:
    """Return a plot's label as plain text, so that C_{max} (m^2) becomes Cmax (m²)."""
    if "^" not in label and "_{" not in label:
        return label
    raised = _WHOLE_POWER.sub(lambda power: superscript(int(power[1] or power[2])), label)
    return _LOWERED.sub(lambda index: subscripted(index[1]), raised)


def times_ten_to(digits: str, power: int) -> str:
    """Return digits times a power of ten, such as 1.5×10⁻⁷."""
    return f"{digits}×10{superscript(power)}"


def typeset_number(text: str) -> str:
    """Return a number as it is printed, so that -1.5e-7 becomes −1.5×10⁻⁷."""
    digits, _, power = text.partition("e")
    if power[-1:].isdecimal():
        text = times_ten_to(digits, int(power))
    return text.replace("-", MINUS)


def typeset_numbers(sentence: str) -> str:
    """Return a sentence with its numbers typeset, apart from dates, ranges and quotations."""
    return _ASCII_NUMBER.sub(lambda number: typeset_number(number[0]), sentence)
