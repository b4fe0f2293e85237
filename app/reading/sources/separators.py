"""Find what separates the cells of a table in text, from a sample of its lines."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

from ..values.cells import DATED, is_value, kind_of
from ..values.grammar import DATE

SPACES = " "
_COMMA_SPACE = ", "
WORD = rf'"[^"]*"|{DATE}(?:[ \t]|$)|[^ \t]+'
"""One cell of a line that spaces separate."""

_MARKS = ("\t", ";", "|", "&", "，")
_TORN = re.compile(r"\d[\s,;|]|[\s,;|]\d")
_WORD = re.compile(WORD)
_SAMPLE_CHARACTERS = 30_000
"""The separator is found from the text's two ends, at a cost that does not grow with it."""
MOST_POINT_CHARACTERS = 16_000_000
"""Points in brackets are rewritten in Python, which would be too slow for longer text."""
_SAMPLE_LINES = 100
"""These lines from each end reach past an ordinary preamble or footer."""
_SAMPLE_CELLS = 30
"""The first cells of a line show whether a separator cuts it into values."""
_LINE = re.compile(r'(?:(?<![^,;\t\n])"[^"]{0,999}+"(?![^,;\t\n])|[^"\n]++|")++\n?|\n')
"""A quoted cell may hold line ends."""
_ROW_IN_BRACKETS = re.compile(r"[(\[{]([^()\[\]{}]*+)[)\]}]")
_FIRST_BRACKET = re.compile(
    r"\s{0,99}(?:\w{1,30} ?(?:=|<-|:) ?)?[a-zA-Z.]{0,20}[(\[{][\s(\[{]*+['\"]?[-−+.\d]"
)


def sample_lines(text: str) -> list[str]:
    """Return the first lines and the last, without comments or repeated empty lines."""
    lines: list[str] = []
    end = 0
    for found in islice(_LINE.finditer(text), 20 * _SAMPLE_LINES):
        # Wide tables get a few lines at least, however long those are.
        if len(lines) == _SAMPLE_LINES or (len(lines) > 5 and end > _SAMPLE_CHARACTERS):
            break
        line, end = found[0].removesuffix("\n"), found.end()
        if not line.startswith("#") and (line.strip() or (lines and lines[-1].strip())):
            lines.append(line)
    tail = text[max(end, len(text) - _SAMPLE_CHARACTERS) :].split("\n")[1:][-_SAMPLE_LINES:]
    # A long preamble and a long footer must not hide the table between them.
    middle = max(end, len(text) // 2)
    rest = text[middle : min(middle + 2000, len(text) - sum(map(len, tail)) - len(tail))]
    return lines + [line for line in rest.split("\n")[1:-1][:40] + tail if not line.startswith("#")]


def cells_in(line: str, separator: str) -> list[str]:
    """Return the cells of one line, well enough to count them and to tell values from text."""
    if separator == SPACES:
        return _WORD.findall(line)
    if '"' in line:  # Hide the separators inside quotes.
        line = re.sub('"[^"]*"', lambda cell: "0" if is_value(cell[0]) else '"text"', line)
    return line.split(separator)


def count_values(cells: list[str]) -> int:
    """Return how many of a line's first cells are numbers or dates."""
    return sum(map(is_value, cells[:_SAMPLE_CELLS]))


def commonest(counts: Iterable[int]) -> int:
    """Return the smallest of the most frequent counts, or 0 if there are none."""
    tally = Counter(counts)
    return max(sorted(tally), key=tally.__getitem__, default=0)


def find_separator(sample: list[str]) -> str:
    """Return what best cuts these lines into rows of values."""
    lines = [line[:1000] for line in sample if line.strip()]
    lines = lines[:2] + lines[2:][::-1][:: len(lines) // 20 + 1]
    # Ties go to the first: a comma is the likeliest to be part of a number.
    text = "\n".join(lines)
    present = [each for each in (*_MARKS, SPACES, _COMMA_SPACE, ",") if each in text]
    if "\t" in present and _has_padding_tabs(lines):
        return SPACES
    if len(present) < 2:
        return present[0] if present else ","
    if present[0] in ("\t", ";") and _is_regular(lines, present[0]):
        return present[0]
    scores = {separator: _score(lines, separator) for separator in present}
    if any(2 * sum(mark in line for line in lines) > len(lines) for mark in (*_MARKS, " , ")):
        scores[SPACES] = scores.get(SPACES, 0) / 2  # They are most likely padding.
    if any(_leaves_nothing_to_spaces(lines, mark) for mark in ("\t", ";") if mark in present):
        scores[SPACES] = 0
    best = max(present, key=scores.__getitem__)
    if best == _COMMA_SPACE and not any(re.search(r",\S", line) for line in lines):
        return ","
    return best


def _is_regular(lines: list[str], mark: str) -> bool:
    """Return whether it cuts every line alike, and the last into values."""
    last = lines[min(2, len(lines) - 1)].split(mark)[:_SAMPLE_CELLS]
    return len({line.count(mark) for line in lines}) == 1 and count_values(last) == len(last) > 1


def _leaves_nothing_to_spaces(lines: list[str], mark: str) -> bool:
    """Return whether the mark is in most lines of values, and spaces hardly part any others."""
    data = [line for line in lines if count_values(cells_in(line, SPACES)) > 1]
    marked = [line for line in data if mark in line.strip()]
    parted = [
        line
        for line in marked
        if any(count_values(cell.split()) > 1 and not is_value(cell) for cell in line.split(mark))
    ]
    return 2 * (len(marked) - len(parted)) > len(data)


def _has_padding_tabs(lines: list[str]) -> bool:
    """Return whether tabs only line the columns up: they vary in number, and the cells do not."""
    tabs = {line.rstrip().count("\t") for line in lines}
    return len(tabs) > 1 and len({len(re.split("\t+", line.strip())) for line in lines}) == 1


def _score(lines: list[str], separator: str) -> float:
    """Return how well the separator gives rows of values of one width, under as many headings."""
    rows = [cells_in(line, separator)[:_SAMPLE_CELLS] for line in lines]
    values = [sum(kind_of(cell) >= DATED for cell in row) for row in rows]
    width = commonest(len(row) for row, count in zip(rows, values, strict=True) if count)
    score = 0.0
    for row, count in zip(rows, values, strict=True):
        torn = sum(map(_is_torn, row))
        if width > 1 and len(row) == width:
            score += 1 / (1 + torn) if count > 1 else 0.3 if count or torn else 0.6
        elif count > 1:
            # Only with spaces does a row's width say little, as a blank cell leaves no trace.
            score += (0.4 if separator in (",", _COMMA_SPACE, SPACES) else 0.9) / (1 + torn)
    return score


def _is_torn(cell: str) -> bool:
    """Return whether a cell looks like several run together, or like the tail of 1 000."""
    cell = cell.strip()
    return cell.startswith("000") or (bool(_TORN.search(cell)) and kind_of(cell) < DATED)


def unbracketed(text: str) -> str:
    """Return points copied from code or a book, such as [(1, 2), (3, 4)], as one a line."""
    start = _FIRST_BRACKET.match(text)
    if not start or len(text) > MOST_POINT_CHARACTERS:
        return text
    rows = _ROW_IN_BRACKETS.findall(text)
    between = _ROW_IN_BRACKETS.sub("", text[len(start[0].rstrip("-−+.0123456789([{ \n\t'\"")) :])
    if not rows or re.search(r"\d", between) or all(map(str.isdigit, rows[:9])):
        return text
    if len(rows) == 1:  # A matrix: [1 2; 3 4].
        return re.sub(r";\s*", "\n", rows[0])
    return "\n".join(" ".join(row.split()) for row in rows)
