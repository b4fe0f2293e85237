"""A result as text for a terminal, and as HTML for a notebook."""

from collections.abc import Iterator, Sequence
from html import escape

import numpy as np

from ..analysis.run import Result
from .content import (
    Action,
    Description,
    Element,
    Figures,
    Paragraph,
    Place,
    Prose,
    ResultTable,
    words_of,
)
from .description import describe

_MOST_ROWS = 30
"""A longer table would push the summary off a terminal's screen."""
_SHOWN = (Place.ABOVE_PLOT, Place.BELOW_PLOT)


@np.errstate(all="ignore")
def as_text(result: Result) -> str:
    """Return what the page shows unfolded, with its tables aligned for a terminal."""
    description = describe(result)
    lines = [description.heading, "", description.summary, description.method]
    for element in _elements(description):
        if isinstance(element, Paragraph):
            lines.append(sentence_of(element))
        else:
            lines += ["", element.title, *_aligned(element)]
    return "\n".join(lines)


@np.errstate(all="ignore")
def as_html(result: Result) -> str:
    """Return the same as plain HTML, for a notebook."""
    description = describe(result)
    parts = [
        f"<p><strong>{escape(description.heading)}</strong></p>",
        f"<p>{escape(description.summary)}<br><small>{escape(description.method)}</small></p>",
    ]
    for element in _elements(description):
        if isinstance(element, Paragraph):
            parts.append(f"<p>{escape(sentence_of(element))}</p>")
        else:
            headings, *rows = _lines(element)
            body = "".join(_html_row("td", row) for row in rows)
            parts.append(
                f"<table><caption>{escape(element.title)}</caption>"
                f"<thead>{_html_row('th', headings)}</thead><tbody>{body}</tbody></table>"
            )
    return "\n".join(parts)


def as_table(figures: Figures) -> ResultTable:
    """Return named figures as a table, for where they cannot flow as they do on the page."""
    items = figures.items
    return ResultTable.of_columns(
        figures.title,
        [
            ("Figure", [each.symbol for each in items]),
            ("Value", [each.value for each in items]),
            ("±", [each.error or "" for each in items]),
            (Prose("Meaning"), [each.meaning for each in items]),
        ],
    )


def without_buttons(table: ResultTable) -> ResultTable:
    """Return a table without its columns of buttons. One that heads its row stays, as a label."""
    first, *others = zip(table.headings, zip(*table.rows, strict=True), strict=True)
    kept = [each for each in others if not any(isinstance(cell, Action) for cell in each[1])]
    if len(kept) == len(others):
        return table
    return ResultTable.of_columns(table.title, [first, *kept])


def _elements(description: Description) -> Iterator[Paragraph | ResultTable]:
    elements: list[Element] = [*description.notes]
    if description.headline:
        elements.append(Figures("Result", description.headline))
    elements += [b for each in description.sections if each.place in _SHOWN for b in each.make()]
    for element in elements:
        match element:
            case Paragraph() if element.tone != "guide":
                yield element
            case Figures():
                yield as_table(element)
            case ResultTable():
                yield without_buttons(element)


def sentence_of(paragraph: Paragraph) -> str:
    """Return a paragraph's text, marked if it is a warning."""
    return (
        f"Check this. {paragraph.text}"
        if paragraph.tone in ("warning", "question")
        else paragraph.text
    )


def _lines(table: ResultTable) -> list[Sequence[str]]:
    lines = [table.headings, *([*map(words_of, row)] for row in table.rows[:_MOST_ROWS])]
    if (more := len(table.rows) - _MOST_ROWS) > 0:
        lines.append([f"and {more:,} more", *[""] * (len(table.headings) - 1)])
    return lines


def _aligned(table: ResultTable) -> list[str]:
    lines = _lines(table)
    pattern = "  ".join(
        f"{{:{'<' if index == 0 or isinstance(cells[0], Prose) else '>'}{max(map(len, cells))}}}"
        for index, cells in enumerate(zip(*lines, strict=True))
    )
    return [pattern.format(*line).rstrip() for line in lines]


def _html_row(tag: str, cells: Sequence[str]) -> str:
    return f"<tr>{''.join(f'<{tag}>{escape(cell)}</{tag}>' for cell in cells)}</tr>"
