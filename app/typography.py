"""Signs for setting numbers and names in plain text."""

MINUS = "−"
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def superscript(power: int) -> str:
    return str(power).translate(_SUPERSCRIPTS)


def subscripted(name: str) -> str:
    """x12 becomes x₁₂."""
    return name.translate(_SUBSCRIPTS)


def times_ten_to(digits: str, power: int) -> str:
    return f"{digits}×10{superscript(power)}"
