"""Tables whose cells are set apart by spaces, rewritten with tabs.

A blank cell leaves no trace there but its position, and a heading or a label may hold spaces.
"""

import re
from bisect import bisect
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise

from ...headings import UNIT
from ...messages import InputError
from ..text import lines_of
from ..values.cells import is_value
from ..values.grammar import PLUS_MINUS
from .separators import SPACES, WORD, cells_in, commonest, count_values, sample_lines

_PHRASE = r"[^ \t]+(?: [^ \t]+)*"
"""One cell, where two spaces or more separate them."""
_WITH_UNIT = rf"[-+]?[0-9][0-9.,]*(?:{PLUS_MINUS}[0-9.,]+(?: {UNIT})?| {UNIT})(?:[ \t]|$)|{WORD}"
_MOST_UNEVEN_BYTES = 1_500_000
"""Lines that do not fit are looked at one by one, which is slow."""
_GAP_BEFORE_WORDS = re.compile(r"\n *+\n(?= *+([^\d\n.+ -].{0,200}|1 +2\b.{0,200}(?=\n *A )))")
_MOST_TABLES = 500
"""Each table's columns are found in turn, so their number bounds the time."""
Span = tuple[int, int]


@dataclass(frozen=True)
class _Shape:
    pattern: str
    width: int
    spans: list[Span]
    """The span of each column, if they are lined up."""
    has_labels: bool
    is_numbered: bool
    """The first column counts the rows."""
    above: str
    """The line just above the values."""


def with_tabs(text: str, field: str) -> str:
    """Return the text with tabs between its cells. Each table in it has its own columns."""
    starts = [0]
    for gap in islice(_GAP_BEFORE_WORDS.finditer(text), _MOST_TABLES):
        above = text[max(starts[-1], gap.start() - 2000) : gap.start()].split("\n")[-5:]
        words = gap[1].split()
        if _heads_plate(words) or (count_values(words) < 2 and any(map(_holds_values, above))):
            starts.append(gap.start() + 1)
    tables = [text[start:end] for start, end in pairwise([*starts, len(text)])]
    return "".join(_table_with_tabs(table, field) for table in tables)


def _heads_plate(words: list[str]) -> bool:
    return words == [str(number) for number in range(1, len(words) + 1)]


def _holds_values(line: str) -> bool:
    return count_values(cells_in(line, SPACES)) > 1


def _table_with_tabs(text: str, field: str) -> str:
    sample = sample_lines(text)
    model = _model_lines(sample)
    if not model:
        return text.replace("\t", " ")
    shape = _shape(model, sample)
    lines = lines_of(text)
    cells = lines.str.extract_all(shape.pattern)
    counts = cells.list.len()
    is_comment = lines.str.contains(r"^\s*#")
    uneven = (((counts != shape.width) & (counts > 0)) | is_comment).arg_true()
    if lines.gather(uneven).str.len_bytes().clip(shape.width).sum() > _MOST_UNEVEN_BYTES:
        raise InputError(
            field,
            "The lines have different numbers of cells. Separate the cells with tabs or commas.",
        )
    refitted = ["\t".join(_refit(line, shape)) for line in lines.gather(uneven)]
    rows = cells.list.join("\t").str.replace_all("\t\t", "\t", literal=True)
    return str(rows.scatter(uneven, refitted).str.join("\n").item())


def _model_lines(sample: list[str]) -> list[str]:
    """Return typical lines from the longest run of lines that hold values."""
    rows = [(line, cells_in(line, SPACES)) for line in sample]
    counted = [(line, len(cells), count_values(cells)) for line, cells in rows]
    runs = [list(run) for _, run in groupby(counted, key=lambda row: row[2] > 0)]
    run = max(runs, key=lambda run: sum(n / cells for _, cells, n in run if n > 1), default=[])
    if len(run) > 1 and _heads_plate(run[0][0].split()) and run[1][1] == run[0][1] + 1:
        run = run[1:]
    usual = commonest(values for _, _, values in run if values > 1)
    return [line for line, cells, values in run if values > 1 and values in (usual, cells)]


def _shape(model: list[str], sample: list[str]) -> _Shape:
    pattern = _PHRASE if _has_wide_gaps(model, sample) else WORD
    # In "25 M 170", M is a unit only if the headings leave it no column.
    counts = [len(re.findall(each, model[0])) for each in (_WITH_UNIT, WORD)]
    if pattern == WORD and len(_line_above(model, sample).split()) == counts[0] < counts[1]:
        pattern = _WITH_UNIT
    rows = [list(re.finditer(pattern, line)) for line in model]
    has_labels = not any(is_value(row[0][0]) for row in rows)
    counts = [len(row) for row in rows]
    spans = _merged(
        sorted((m.start(), m.start() + len(m[0].rstrip())) for row in rows for m in row)
    )
    width = min(counts) if has_labels else commonest(counts)
    is_padded = any("  " in line for line in model) and not any("\t" in line for line in model)
    shape = _Shape(
        pattern, len(spans), spans, has_labels, _is_numbered(model), _line_above(model, sample)
    )
    # Ragged lines also leave gutters, but then none of them has a word in every column.
    is_lined_up = is_padded and width <= len(spans) <= max(counts)
    if is_lined_up and all(_by_position(line, shape) for line in model):
        return shape
    return replace(shape, width=width, spans=[])


def _line_above(model: list[str], sample: list[str]) -> str:
    return sample[sample.index(model[0]) - 1] if model[0] in sample[1:] else ""


def _is_numbered(model: list[str]) -> bool:
    firsts = [line.split()[0] for line in model[:20]]
    return firsts in ([str(n + first) for n in range(len(firsts))] for first in (0, 1))


def _merged(extents: list[Span]) -> list[Span]:
    spans: list[Span] = []
    for start, end in extents:
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def _has_wide_gaps(model: list[str], sample: list[str]) -> bool:
    """Return whether single spaces lie only inside cells, as in "Sample 1" or "12 500"."""
    rows = [re.findall(_PHRASE, line) for line in model]
    if any(count_values(row) < 2 for row in rows) or '"' in model[0]:
        return False
    joined = [cell for row in rows for cell in row if sum(map(is_value, cell.split())) > 1]
    if not all(map(is_value, joined)):
        return False
    # "1 200" may also be two columns, set close.
    above = _line_above(model, sample)
    is_headed = len(re.findall(_PHRASE, above)) == len(rows[0]) and not _is_numbered(model)
    is_uneven = len({len(line.split()) for line in model}) > 1
    return not joined or is_headed or is_uneven or any(" 0" in cell for cell in joined)


def _refit(line: str, shape: _Shape) -> list[str]:
    """Return the cells of a line with too many words or too few, or else the whole line."""
    whole = [line.strip().replace("\t", " ")]
    words = [word.strip() for word in cells_in(line, SPACES)]
    if not count_values(words) or not any(is_value(word) for word in words[-2:] + words[:1]):
        return _headings(line, shape) or whole
    if line.lstrip().startswith("#"):
        return whole
    if len(words) == shape.width:
        return words
    if shape.has_labels and len(words) == shape.width - 1 and _heads_plate(words):
        return ["", *words]
    if cells := _by_position(line, shape):
        return cells
    extra = len(words) - shape.width
    if extra > 0 and shape.has_labels and not is_value(words[0]):
        return [" ".join(words[: extra + 1]), *words[extra + 1 :]]
    if extra > 0 and is_value(words[0]) and not is_value(words[shape.width]):  # A remark follows.
        return words[: shape.width]
    if extra == -1 and all(re.fullmatch(r"(19|20)\d\d", word) for word in words):
        return ["", *words]
    return (not is_value(words[0]) and _headings(line, shape)) or whole


def _headings(line: str, shape: _Shape) -> list[str]:
    prefix = re.match(r"\s*(#+|//|%(?= )|\w+:(?= ))?", line)
    mark = prefix[1] or "" if prefix else ""
    bare = line.replace(mark, " " * len(mark), 1)
    with_units = r'"[^"]*"|\S+(?: / \S+| in \S+| [(\[][^)\]]*[)\]])?'
    splits = [re.findall(pattern, bare) for pattern in (_PHRASE, with_units, r"\S+")]
    for cells in splits:
        if len(cells) == shape.width:
            return [f"# {cells[0]}", *cells[1:]] if mark[:1] in ("#", "/", "%") else cells
    if mark == "#" and shape.is_numbered and len(splits[1]) == shape.width - 1:
        return [mark, *splits[1]]
    if mark:
        return []
    placed = _by_position(line, shape)
    # R and pandas leave the column of row names without a heading.
    is_title = (
        bool(shape.above.strip())
        and line != shape.above
        and len(shape.above.split()) < shape.width - 1
    )
    if len(splits[1]) == shape.width - 1 > 1 and not (placed and placed[0]) and not is_title:
        return ["", *splits[1]]
    return placed if sum(map(bool, placed)) > 1 else []


def _by_position(line: str, shape: _Shape) -> list[str]:
    """Return each word in the column that it lies nearest, or nothing if values would collide."""
    if not shape.spans:
        return []
    columns: list[list[str]] = [[] for _ in shape.spans]
    for word in re.finditer(shape.pattern, line):
        start, end = word.span()
        first = max(bisect(shape.spans, (start, end)) - 1, 0)
        near = enumerate(shape.spans[first : first + 3], first)
        overlaps = {index: min(end, high) - max(start, low) for index, (low, high) in near}
        if sum(overlap > 0 for overlap in overlaps.values()) != 1 and is_value(word[0]):
            return []
        columns[max(overlaps, key=overlaps.__getitem__)].append(word[0].strip())
    if any(len(words) > 1 and is_value(words[0]) for words in columns):
        return []
    return [" ".join(words) for words in columns]
