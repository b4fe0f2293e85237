"""Find what separates the cells of a table in text, from a sample of its lines."""

import re
from collections import Counter
from collections.abc import Iterable

from .cells import is_value
from .dates import DATE

SPACES = " "
COMMA_SPACE = ", "
WORD = rf'"[^"]*"|{DATE}(?:[ \t]|$)|[^ \t]+'
"""One cell of a line that spaces separate."""

_WORD = re.compile(WORD)
_SAMPLE_CHARACTERS = 60_000
_MOST_SAMPLE_CHARACTERS = 2_000_000
_SAMPLE_LINES = 150
_SAMPLE_CELLS = 30
_LINE = re.compile(r'(?:(?<![^,;\t\n])"[^"]{0,999}+"(?![^,;\t\n])|[^"\n]++|")++\n?|\n')
"""A quoted cell may hold line ends."""
_ROW_IN_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
_FIRST_BRACKET = re.compile(
    r"\s{0,99}(?:\w{1,30} ?(?:=|<-|:) ?)?[a-zA-Z.]{0,20}[(\[{][\s(\[{]*+[-−+.\d]"
)


def sample_lines(text: str) -> list[str]:
    """The first lines, without comments, and with each run of empty ones as one."""
    lines: list[str] = []
    for found in _LINE.finditer(text, 0, _MOST_SAMPLE_CHARACTERS):
        # Wide tables get a few lines at least, however long those are.
        if len(lines) == _SAMPLE_LINES or (len(lines) > 5 and found.end() > _SAMPLE_CHARACTERS):
            break
        line = found[0].removesuffix("\n")
        if not line.startswith("#") and (line.strip() or (lines and lines[-1].strip())):
            lines.append(line)
    return lines


def cells_in(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return _WORD.findall(line)
    if '"' in line:  # Hide the separators inside quotes.
        line = re.sub('"[^"]*"', lambda cell: "0" if is_value(cell[0]) else '"text"', line)
    return line.split(separator)


def count_values(cells: list[str]) -> int:
    return sum(map(is_value, cells[:_SAMPLE_CELLS]))


def commonest(counts: Iterable[int]) -> int:
    """The smallest of the most frequent counts; 0 if there are none."""
    tally = Counter(counts)
    return max(sorted(tally), key=tally.__getitem__, default=0)


def find_separator(sample: list[str]) -> str:
    lines = [line[:1000] for line in sample if line.strip()]
    lines = lines[:2] + lines[2:][::-1][:: len(lines) // 20 + 1]
    # Ties go to the first: a comma is the likeliest to be part of a number.
    present = [s for s in ("\t", ";", "|", "&", SPACES, COMMA_SPACE, ",") if s in "".join(lines)]
    if len(present) < 2:
        best = present[0] if present else ","
    else:
        best = max(present, key=lambda separator: _score(lines, separator))
    if best == COMMA_SPACE and not any(re.search(r",\S", line) for line in lines):
        return ","
    if best == "\t" and any("\t\t" in line for line in lines):
        # Tabs that only line the columns up vary in number while the cells do not.
        tabs = {line.rstrip().count("\t") for line in lines}
        if len(tabs) > 1 and len({len(re.split("\t+", line.strip())) for line in lines}) == 1:
            return SPACES
    return best


def _score(lines: list[str], separator: str) -> float:
    """How well the separator gives rows of values, of one width, under as many headings."""
    rows = [cells_in(line, separator)[:_SAMPLE_CELLS] for line in lines]
    values = [count_values(row) for row in rows]
    width = commonest(len(row) for row, count in zip(rows, values, strict=True) if count)
    score = 0.0
    for row, count in zip(rows, values, strict=True):
        torn = sum(
            bool(re.search(r"\d[\s,;|]|[\s,;|]\d", cell.strip())) and not is_value(cell)
            for cell in row
        )
        if width > 1 and len(row) == width:
            score += 1 / (1 + torn) if count > 1 else 0.2 if torn else 0.6
        elif count > 1:
            # Only with spaces does a row's width say little, as a blank cell leaves no trace.
            score += (0.4 if separator in (",", COMMA_SPACE, SPACES) else 0.9) / (1 + torn)
    return score


def unbracketed(text: str) -> str:
    """Points copied from code or a book, such as [(1, 2), (3, 4)], as one a line."""
    start = _FIRST_BRACKET.match(text)
    if not start:
        return text
    rows = _ROW_IN_BRACKETS.findall(text)
    between = _ROW_IN_BRACKETS.sub("", text[len(start[0].rstrip("-−+.0123456789([{ \n\t")) :])
    if not rows or re.search(r"\d", between) or all(map(str.isdigit, rows[:9])):
        return text
    if len(rows) == 1:  # A matrix: [1 2; 3 4].
        return re.sub(r";\s*", "\n", rows[0])
    return "\n".join(" ".join(row.split()) for row in rows)
