"""The ways to cut the text of one list into values or names, with any heading or code around it."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from ...headings import UNIT
from ...limits import Limits
from ..choices import DecimalMark
from ..text import replaced, too_many_rows, uniform
from ..values.cells import BLANK, PLAIN, QUANTITY, STYLED, TEXT, Cells, cells_of, is_value, kind_of
from ..values.grammar import DATE, FRACTION, PLUS_MINUS, WITH_POINT
from ..values.patterns import matches
from ..values.words import heading_of, is_name, is_unit

_FIRST_SEPARATOR = re.compile(r"[-+.0-9eE]{1,40}(, ?|; ?|\r?\n|\t| )")
_COMMA_SPACE = r",(?: *\n| +|\z)"
_DECIMAL = r"[-+−]?[0-9]+(?:[.,][0-9]+)?"
_WHOLE_VALUE = rf"{DATE}|{_DECIMAL}(?:{PLUS_MINUS}{_DECIMAL}%?(?: {UNIT}\b)?| {UNIT}\b)"
"""A value that may hold spaces."""
_MOST_HEADING_CELLS = 6
"""A heading such as "Mass of sample (g)" is cut into a few cells where spaces separate."""
_LONG_LIST_CHARACTERS = 120_000
"""A longer list is cut by polars, whose start costs more than a short list takes in Python."""
_ASSIGNMENT = re.compile(
    r"\s{0,99}([^\W\d][^\n=:,;]{0,60}?)(?:\[\d*\])? ?"
    r"(?:=|<-|:=|:(?!\d\d\b|[a-z:]{1,9}[)\]\n])) *+\n?"
)
_OPENING = re.compile(r"\s{0,99}(?:[A-Za-z.]{0,30}(\())?([\[{]{0,2})")
_DTYPE = re.compile(r", ?dtype=[\w.'\"]+(?=\))")
_R_INDEX = r"(?m)^ *\[\d+\] +"
_MOST_HEADING_LINES = 3
"""A title, a heading and a unit."""


@dataclass(frozen=True)
class Split:
    """One way to cut a list."""

    cells: Cells
    heading: str = ""
    blanks: int = 0
    """The number of empty cells at the end, which count only beside a list that much longer."""
    is_doubtful: bool = False
    """Its decimal commas may be separators that lack their space, as in 1, 2,3, 4."""
    separator: str = ""
    is_label: bool = False
    may_be_value: bool = False
    """The heading stood in line with the values, and may be the first of them, mistyped."""
    labelled: int = 0
    """The number of cells that hold a row's label, such as Blank, which is no fault."""

    @property
    def faults(self) -> int:
        """Return the number of cells that are no values."""
        # In "1 kg, 2 kg" the units are no fault, but in "1 2 and 3" nothing has a unit.
        quantities = self.cells.count(QUANTITY)
        words = self.cells.count(TEXT) - self.labelled
        return words + (quantities if 2 * quantities <= len(self.cells) else 0)


class Splits:
    """The ways to cut one list. Those after the first faultless one are made only if needed."""

    def __init__(self, splits: Iterable[Split]) -> None:
        self._pending = iter(splits)
        self._made: list[Split] = []
        for split in self._pending:
            self._made.append(split)
            if not split.faults:
                break
        self.likeliest = min(self._made, key=lambda split: split.faults)

    def sound(self) -> list[Split]:
        """Return all those with no more faults than the likeliest."""
        self._made.extend(self._pending)
        return [split for split in self._made if split.faults <= self.likeliest.faults]

    def of_length(self, size: int) -> Split | None:
        """Return the likeliest sound way to cut the list into so many cells, if there is one."""
        if len(self.likeliest.cells) == size:
            return self.likeliest
        return next((split for split in self.sound() if len(split.cells) == size), None)


def split_values(
    text: str, field: str, decimal: DecimalMark, limits: Limits, labels: Collection[str] = ()
) -> Splits:
    """Return the ways to cut a list of numbers or dates, among which these `labels` may stand."""
    plain = text.isascii() and _plain_split(text, limits)
    return Splits([plain] if plain else _every_split(text, field, decimal, limits, labels))


def _every_split(
    text: str, field: str, decimal: DecimalMark, limits: Limits, labels: Collection[str]
) -> Iterator[Split]:
    if text.count(",") + text.count(";") > 4 * limits.rows:  # However they are read.
        raise too_many_rows(field, limits)
    heading, text = _unwrapped(uniform(text), labels)
    for separator in _separators(text):
        if separator == _WHOLE_VALUE:
            lines = replaced(text, rf"({_WHOLE_VALUE}|[^\s,;]+)[\s,;]*", "$1\n")
        else:
            lines = replaced(text.strip(" "), separator, "\n")
        # Decimal commas can double the count; the exact limit is checked once they are known.
        if lines.count("\n") > 2 * limits.rows + _MOST_HEADING_CELLS:
            raise too_many_rows(field, limits)
        split = trimmed(cells_of(lines.split("\n")), heading, labels)
        if separator != _COMMA_SPACE or not _has_decimal_commas(split.cells):
            yield split
        elif decimal != "point":
            yield replace(split, is_doubtful=decimal == "auto" and split.cells.has(PLAIN))


def _plain_split(text: str, limits: Limits) -> Split | None:
    """Return the values of a list of plain numbers with one separator, or None for any other."""
    start = _FIRST_SEPARATOR.match(text)
    if not start or re.search(r"[,;\s]", text[:200].strip()[:-1].replace(start[1], "")):
        return None
    separator = start[1]
    text = text if text.endswith(separator) else text.rstrip()
    if len(text) < _LONG_LIST_CHARACTERS:
        cells = cells_of(text.removesuffix(separator).split(separator))
    else:
        cells = cells_of(_cut_as_csv(text, separator, limits))
    return Split(cells, separator=separator) if len(cells) and cells.is_plain else None


def _cut_as_csv(text: str, separator: str, limits: Limits) -> pl.Series:
    """Cut a long list on all cores, as a CSV file of one value a line; empty if it is no such file.

    A separator of two characters ends the value with its first, and the line with its second.
    """
    try:
        lines = pl.read_csv(
            text.encode(),
            has_header=False,
            separator=separator[:-1].strip() or "\0",
            eol_char=separator[-1],
            quote_char=None,
            schema={"value": pl.String, "rest": pl.String},
            missing_columns="insert",
            n_rows=limits.rows + 1,
        )
    except pl.exceptions.PolarsError:
        return pl.Series(dtype=pl.String)
    return lines["value"].clear() if lines["rest"].count() else lines["value"]


def _separators(text: str) -> Iterator[str]:
    """Yield the patterns that may separate this text's values, besides the line end."""
    body = text.strip()
    lines = body[:2000].split("\n")
    has_commas, has_semicolons = "," in body, ";" in body
    # Two entries on every line are two columns, or a value with its unit: not a longer list.
    is_two_columns = len(lines) > 2 and all(len(line.split()) <= 2 for line in lines)
    has_gaps = (" " in body or "\t" in body) and not is_two_columns
    gap = r"[^\S\n]"
    values = re.findall(_WHOLE_VALUE, lines[0][:200])
    likely = {
        "\n": len(lines) > 1 or not (has_gaps or has_commas or has_semicolons),
        r";(?: *\n)?": has_semicolons,
        r"\t": has_gaps and "\t" in body,
        """["'], ?["']""": has_commas and ('",' in body or "'," in body),
        _WHOLE_VALUE: any(" " in value for value in values),
        _COMMA_SPACE: has_gaps and has_commas,
        r"[ \t]*\n[ \t]*|[ \t]+": has_gaps,
        r",(?: *\n| and )?": has_commas,
        rf"{gap}*(?:[,;，、；|](?:{gap}*\n| and )?|\n){gap}*| and |{gap}+": (
            has_gaps or (has_commas and has_semicolons) or (len(lines) == 1 and not body.isascii())
        ),
    }
    return (separator for separator, is_present in likely.items() if is_present)


def _has_decimal_commas(cells: Cells) -> bool:
    styled = cells.kinds == STYLED
    return bool(styled.any() and not matches(cells.tidy(styled), f"{WITH_POINT}|{FRACTION}").all())


def _filled_and_blanks(cells: Cells) -> tuple[int, int]:
    """Return the counts of the cells up to the last value, and of the blanks after it."""
    filled = cells.kinds != BLANK
    end = len(cells) - int(filled[::-1].argmax()) if filled.any() else 0
    return end, max(len(cells) - end - 1, 0)


def trimmed(cells: Cells, heading: str, labels: Collection[str] = ()) -> Split:
    """Return the cells without a heading at their start, and without blanks at their end."""
    end, blanks = _filled_and_blanks(cells)
    start = 0
    while not heading and start < min(end - 1, _MOST_HEADING_CELLS):
        word = cells.at(start)[:200]
        holds_first_value = re.search(r"\s[-+]?[\d.]+$", word)  # "x 1", from "x 1, 2, 3".
        if cells.kinds[start] != TEXT or not is_name(word) or holds_first_value:
            break
        if word.strip().lower() in labels:
            break
        start += 1
    heading = heading or heading_of(" ".join(map(cells.at, range(start))))
    split = Split(cells[start:end], heading, blanks, may_be_value=start == 1)
    if not labels:
        return split
    words = cells.tidy(cells.kinds == TEXT).str.to_lowercase()
    return replace(split, labelled=int(words.is_in([*labels]).sum()))


def split_labels(text: str) -> Split:
    """Return a list of names. They may hold spaces, which separate only if nothing else does."""
    heading, text = _without_code(uniform(text))
    if "\n" in text.strip() and not text.strip().partition("\n")[0].rstrip().endswith(","):
        names = text.split("\n")
    elif separator := next((each for each in "\t;,，" if each in text), None):
        names = text.strip().split(separator)
    else:
        names = re.findall(r'"[^"]*"|\S+', text)
    cells = cells_of([name.strip().strip("\"'") for name in names])
    end, blanks = _filled_and_blanks(cells)
    return Split(cells[:end], heading, blanks, is_label=True)


def _unwrapped(text: str, labels: Collection[str]) -> tuple[str, str]:
    """Return the heading and the values of `x = c(1, 2)`, or of a column with its heading."""
    if "#" in text:
        text = replaced(text, r"(?m)^#(?: .*)?\n", "")
    if "\n" not in text.strip() and re.search(r"\d[,; \t]+[-\d]", text[:99]):
        # A list on one line has no blank rows above it, and may end a sentence.
        text = text.lstrip("\n")
        text = text[:-40] + re.sub(r"(?<=[.,]\d)(\d*)\.\s*$", r"\1", text[-40:])
    heading, text = _without_code(text)
    for _ in range(_MOST_HEADING_LINES):
        line, line_end, rest = text.lstrip("\n").partition("\n")
        line = line.strip()
        if not (line_end and _is_heading(line)) or line.lower() in labels:
            break
        heading = heading_of(heading, line) if heading and is_unit(line) else heading_of(line)
        text = rest
    return heading, text


def _without_code(text: str) -> tuple[str, str]:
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
    """Return what stands inside `[…]`, `c(…)` or `np.array([…])`, and nothing for other text."""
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
