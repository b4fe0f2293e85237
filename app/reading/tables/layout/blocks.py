"""Join a grid's sections into tables, and choose the one to read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ....headings import folded
from ....messages import InputError, counted
from ...choices import Choices
from ...values.words import LABELS_HEADING
from .cutting import cut
from .grid import Grid
from .sections import Section, read_section, upright
from .summaries import are_statistics

_SETTINGS_DISCOUNT = 4
"""Named lines with no headings above them count for this much less than rows of a table."""


@dataclass(frozen=True)
class Runs:
    """The sections that make one table: a single one, or repeated runs."""

    sections: list[Section]

    @property
    def first(self) -> Section:
        return self.sections[0]

    @property
    def points(self) -> int:
        return sum(section.points for section in self.sections)

    @property
    def rows(self) -> int:
        return sum(section.data.height for section in self.sections)

    @property
    def are_repeated(self) -> bool:
        """Return whether a later section starts anew, with a title or with headings."""
        return any(each.header.rows or _has_title(each) for each in self.sections[1:])

    @property
    def may_be_settings(self) -> bool:
        return not self.first.is_headed and bool(self.first.grid.labelled[0])


def find_tables(grid: Grid, choices: Choices, field: str) -> tuple[list[Runs], int]:
    """Return the tables in order, and the index of the one to read."""
    if not grid.has_data.any():
        raise InputError(
            field,
            "No rows of numbers were found. Give one row a line, with tabs, commas, semicolons or "
            "spaces between the columns.",
        )
    found = _joined([read_section(grid, span) for span in cut(grid, field)], choices)
    if not found:
        raise InputError(field, "No rows of data were found.")
    tables, default = found, found[0]
    if len(found) > 1:
        default = max(found, key=lambda runs: _merit(runs, choices))
        tables = [runs for runs in found if runs is default or _is_table(runs)]
    if choices.block is None:
        return tables, next(index for index, runs in enumerate(tables) if runs is default)
    if not 1 <= choices.block <= len(tables):
        raise InputError(
            "block",
            f"There is no table {choices.block}: the data hold {counted(len(tables), 'table')}.",
        )
    return tables, choices.block - 1


def _is_table(runs: Runs) -> bool:
    return runs.points >= (_SETTINGS_DISCOUNT if runs.may_be_settings else 2)


def _merit(runs: Runs, choices: Choices) -> tuple[int, float, int]:
    asked = sum(map(runs.first.names.has, choices.named_columns[:100]))
    discount = _SETTINGS_DISCOUNT if runs.may_be_settings else 1
    return asked, runs.points / discount, runs.rows


def _joined(sections: Sequence[Section], choices: Choices) -> list[Runs]:
    tables: list[Runs] = []
    by_headings: dict[tuple[str, ...], Runs] = {}
    latest: Runs | None = None
    for section in sections:
        if latest and section.body.any() and (more := _continuation(latest, section)):
            latest.sections.append(more)
            continue
        section = upright(section, choices)
        if not section.body.any():
            continue
        key = tuple(map(folded, section.names.all)) if len(sections) > 1 else ()
        if section.is_headed and key in by_headings:
            latest = by_headings[key]
            latest.sections.append(section)
            continue
        tables.append(Runs([section]))
        if section.is_headed:
            by_headings[key] = tables[-1]
        if section.points or latest is None or not latest.points:
            latest = tables[-1]
    return tables


def _continuation(runs: Runs, section: Section) -> Section | None:
    """Return a section that has no headings as more of the table above, or None if it is not."""
    first, grid = runs.first, section.grid
    if first.turned_rows is not None:
        return None
    is_remark = _is_under_comment(section) and not _is_under_comment(first)
    if (section.is_headed and not is_remark) or not _fits(first, section):
        return None
    if grid.labelled.any() and are_statistics(section.data):
        return None
    above = slice(0, int(section.body.argmax()))
    titles = (grid.filled[above] > 0) & ~grid.comments[above]
    if not titles.any() or (_has_title(first) and section.data.height > 1):
        return section
    if (grid.filled[above] == 0).any():
        return None
    # Words amid the rows, that nothing explains, stay there to be reported.
    return replace(section, body=section.body | np.pad(titles, (0, grid.height - above.stop)))


def _is_under_comment(section: Section) -> bool:
    return bool(section.header.rows) and bool(section.grid.comments[section.header.start])


def _fits(first: Section, section: Section) -> bool:
    """Return whether the section has its numbers and its labels where the first has."""
    above, below = first.grid, section.grid
    is_headed = np.array([*map(bool, first.names.all)])
    has_room = (above.numeric | is_headed) & ~above.labelled
    misplaced = below.labelled & above.numeric
    # Sample numbers may well go on as S4, S5; and <0.05 is a value, to be reported.
    if LABELS_HEADING.fullmatch(first.names.all[0]):
        misplaced[0], has_room[0] = False, True
    if misplaced.any() and not section.data.says(r"(?s)[<>≤≥\d].*")[misplaced].all():
        return False
    return bool((has_room | ~below.numeric).all())


def _has_title(section: Section) -> bool:
    """Return whether a title stands directly above the rows, as it does above a run."""
    above = section.grid.filled[: int(section.body.argmax())]
    start = section.header.end if section.header.rows else 0
    return bool((above[start:] > 0).any())
