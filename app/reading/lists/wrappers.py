"""What comes with a list copied from a sheet or from code: a heading, a name, brackets."""

import re

from ..text import replaced
from ..values.cells import TEXT, is_value, kind_of
from ..values.words import heading_of, is_name, is_unit

_ASSIGNMENT = re.compile(
    r"\s{0,99}([^\W\d][^\n=:,;]{0,60}?)(?:\[\d*\])? ?"
    r"(?:=|<-|:=|:(?!\d\d\b|[a-z:]{1,9}[)\]\n])) *+\n?"
)
_OPENING = re.compile(r"\s{0,99}(?:[A-Za-z.]{0,30}(\())?([\[{]{0,2})")
_DTYPE = re.compile(r", ?dtype=[\w.'\"]+(?=\))")
_R_INDEX = r"(?m)^ *\[\d+\] +"
_MOST_HEADING_LINES = 3
"""A title, a heading and a unit."""


def unwrapped(text: str) -> tuple[str, str]:
    """Return the heading and the values of `x = c(1, 2)`, or of a column with its heading."""
    if "#" in text:
        text = replaced(text, r"(?m)^#(?: .*)?\n", "")
    if "\n" not in text.strip() and re.search(r"\d[,; \t]+[-\d]", text[:99]):
        # A list on one line has no blank rows above it, and may end a sentence.
        text = text.lstrip("\n")
        text = text[:-40] + re.sub(r"(?<=[.,]\d)(\d*)\.\s*$", r"\1", text[-40:])
    heading, text = without_code(text)
    for _ in range(_MOST_HEADING_LINES):
        line, line_end, rest = text.lstrip("\n").partition("\n")
        line = line.strip()
        if not (line_end and _is_heading(line)):
            break
        heading = heading_of(heading, line) if heading and is_unit(line) else heading_of(line)
        text = rest
    return heading, text


def without_code(text: str) -> tuple[str, str]:
    """Return the name and the items of a list as a program writes or prints it."""
    heading = ""
    if named := _ASSIGNMENT.match(text):
        heading, text = heading_of(named[1]), text[named.end() :]
    if re.match(_R_INDEX, text):
        text = replaced(text, _R_INDEX, "")
    if "(" in text and "np." in text:
        text = replaced(text, r"np\.(?:float|int)\d+\(([^()]*)\)", "$1")
    return heading, _inside_brackets(text) or text


def _inside_brackets(text: str) -> str:
    opening = _OPENING.match(text)
    if not opening or not (opening[1] or opening[2]):
        return ""
    closing = f"{opening[1] or ''}{opening[2]}"[::-1].translate(str.maketrans("([{", ")]}"))
    rest = text[opening.end() :].rstrip(" \t\n;.,'")
    rest = rest[:-40] + _DTYPE.sub("", rest[-40:])
    inner = rest.removesuffix(closing)
    # In "(1), 2, (3)" the brackets belong to the values.
    if inner == rest or ")" in inner.partition("(")[0]:
        return ""
    return inner.replace("[", "").replace("]", "").strip()


def _is_heading(line: str) -> bool:
    if len(line) > 200 or not is_name(line) or line.endswith(","):
        return False
    values = sum(map(is_value, re.split(r"[,;\s]+", line)))
    return values < 2 and kind_of(line) == TEXT
