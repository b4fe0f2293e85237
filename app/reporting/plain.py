"""A result as text for a terminal, and as HTML for a notebook."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from ..analysis.run import Result
from .content import Action, Block, Description, Figures, Grid, Paragraph, Place, words_of
from .description import describe

_MOST_ROWS = 30
_SHOWN = (Place.ABOVE_PLOT, Place.BELOW_PLOT)


@np.errstate(all="ignore")
def as_text(result: Result) -> str:
    description = describe(result)
    lines = [description.heading, "", description.summary, description.method]
    for block in _blocks(description):
        if isinstance(block, Paragraph):
            lines.append(sentence_of(block))
        else:
            lines += ["", block.title, *_aligned(block)]
    return "\n".join(lines)


@np.errstate(all="ignore")
def as_html(result: Result) -> str:
    description = describe(result)
    parts = [
        f"<p><strong>{escape(description.heading)}</strong></p>",
        f"<p>{escape(description.summary)}<br><small>{escape(description.method)}</small></p>",
    ]
    for block in _blocks(description):
        if isinstance(block, Paragraph):
            parts.append(f"<p>{escape(sentence_of(block))}</p>")
        else:
            headings, *rows = _lines(block)
            body = "".join(_html_row("td", row) for row in rows)
            parts.append(
                f"<table><caption>{escape(block.title)}</caption>"
                f"<thead>{_html_row('th', headings)}</thead><tbody>{body}</tbody></table>"
            )
    return "\n".join(parts)


def as_grid(figures: Figures) -> Grid:
    """Figures in three or four columns, for where they cannot flow as on the page."""
    items = figures.items
    return Grid.of_columns(
        figures.title,
        [
            ("Figure", [each.symbol for each in items]),
            ("Value", [each.value for each in items]),
            ("±", [each.error or "" for each in items]),
            ("Meaning", [each.meaning for each in items]),
        ],
        prose=["Meaning"],
    )


def without_buttons(grid: Grid) -> Grid:
    """A button that heads its row stays, as its label."""
    first, *others = zip(grid.headings, zip(*grid.rows, strict=True), strict=True)
    kept = [each for each in others if not any(isinstance(cell, Action) for cell in each[1])]
    if len(kept) == len(others):
        return grid
    return Grid.of_columns(grid.title, [first, *kept], prose=grid.prose)


def _blocks(description: Description) -> Iterator[Paragraph | Grid]:
    blocks: list[Block] = [*description.notes]
    if description.headline:
        blocks.append(Figures("Result", description.headline))
    blocks += [b for each in description.sections if each.place in _SHOWN for b in each.make()]
    for block in blocks:
        match block:
            case Paragraph() if block.tone != "guide":
                yield block
            case Figures():
                yield as_grid(block)
            case Grid():
                yield without_buttons(block)


def sentence_of(paragraph: Paragraph) -> str:
    return f"Check this. {paragraph.text}" if paragraph.tone == "warning" else paragraph.text


def _lines(grid: Grid) -> list[Sequence[str]]:
    lines = [grid.headings, *([*map(words_of, row)] for row in grid.rows[:_MOST_ROWS])]
    if (more := len(grid.rows) - _MOST_ROWS) > 0:
        lines.append([f"and {more:,} more", *[""] * (len(grid.headings) - 1)])
    return lines


def _aligned(grid: Grid) -> list[str]:
    lines = _lines(grid)
    pattern = "  ".join(
        f"{{:{'<' if index == 0 or cells[0] in grid.prose else '>'}{max(map(len, cells))}}}"
        for index, cells in enumerate(zip(*lines, strict=True))
    )
    return [pattern.format(*line).rstrip() for line in lines]


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
