"""R's names, literals and expressions. Nothing that a user typed is ever written as code."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from ..formula.notation import Notation

_RESERVED = """if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA
NA_integer_ NA_real_ NA_character_ NA_complex_ pi data fit estimates"""
_CALLS = {
    "ln": "log({})",
    "min": "pmin({})",
    "max": "pmax({})",
    "step": "as.numeric({} >= 0)",
    "erf": "(2*pnorm(sqrt(2)*({})) - 1)",
    "erfc": "(2*pnorm(-sqrt(2)*({})))",
}
_GREEK_LETTER = re.compile(r"GREEK \w+ LETTER (\w+)")
_LONGEST_NAME = 40
"""A heading is cut to this length, since its name recurs all through the script."""


def string(text: str) -> str:
    """Return a string literal in plain ASCII, which R reads alike in any locale."""

    def escaped(found: re.Match[str]) -> str:
        code = ord(found[0])
        if found[0] in '"\\':
            return f"\\{found[0]}"
        return f"\\U{{{code:x}}}" if code and not 0xD800 <= code < 0xE000 else " "

    return '"' + re.sub(r'[^ -~]|["\\]', escaped, text) + '"'


def number(value: float) -> str:
    """Return a number as R reads it, with every digit."""
    return repr(float(value)).removesuffix(".0").replace("inf", "Inf").replace("nan", "NA")


def comment(text: str) -> str:
    """Return one line of comment, whatever line ends or other controls the text holds."""
    return "# " + "".join(each if each.isprintable() else " " for each in text)


def call(function: str, items: Iterable[str]) -> str:
    """Return the call of an R function with these arguments."""
    return f"{function}({', '.join(items)})"


def named(function: str, items: Mapping[str, str]) -> str:
    """Return the call of an R function with these named arguments."""
    return call(function, (f"{name} = {value}" for name, value in items.items()))


NOTATION = Notation(
    call=lambda function, argument: _CALLS.get(function, f"{function}({{}})").format(argument),
    indicator=lambda name, level: f"as.numeric({name} == {string(level)})",
)


class Names:
    """The names in a script. Each is like the user's, valid in R, and unlike any other."""

    def __init__(self) -> None:
        self._taken = set(_RESERVED.split())

    def new(self, wanted: str, fallback: str = "x") -> str:
        """Return a name that is valid in R, like the wanted one and not yet taken."""
        letters = "".join(map(_spelled, unicodedata.normalize("NFKD", wanted[:_LONGEST_NAME])))
        stem = "_".join(re.findall("[A-Za-z0-9]+", letters)) or fallback
        stem = stem if stem[0].isalpha() else f"{fallback}_{stem}"
        name, count = stem, 1
        while name in self._taken:
            count += 1
            name = f"{stem}_{count}"
        self._taken.add(name)
        return name


def _spelled(letter: str) -> str:
    """Return a Greek letter's name, nothing for an accent, and any other letter as it is."""
    if greek := _GREEK_LETTER.fullmatch(unicodedata.name(letter, "")):
        return greek[1].lower()
    return "" if unicodedata.combining(letter) else letter
