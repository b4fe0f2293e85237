"""The smallest pieces of a result as HTML. A template would take ten times as long over cells."""

import base64
import re
from collections.abc import Callable
from functools import partial
from math import isnan
from operator import add
from sys import float_info
from urllib.parse import urlencode

from markupsafe import Markup, escape

from ..reporting.content import TO, Action, Cell, Figures, Joined, Prose, ResultTable, words_of
from ..rounding import Rounded
from ..typography import typeset_numbers

_UNBROKEN = re.compile(r"(?<![^\s(])[^\s(]{1,16} (?:±|=|&lt;) [−\d][^\s,)]*(?: ± [^\s,)]+)?")
_POWER = re.compile(r"\^([\w.]++(?![-<(])|\((?:[^()]|\([^()]*\))*\))")
_LONG_PRODUCT, _JOINT = re.compile(r"\S{26,}"), re.compile(r"·|/(?=\()")
_BEFORE_SIGN = re.compile(r"(?<![e*=])(?=[-+*/])")
_LONGEST_UNBROKEN = 16
"""A cell with more letters than this may wrap."""
_LEVEL = re.compile(r"\[[^\][<]{1,24} = [^\][<]{1,16}\]")
_INDEXED = re.compile(r"(?<![a-z#])x(\d+)")

_LETTERS_ON_A_PHONE = 44
"""A wider table would scroll on a phone, so its rows are stacked."""
_LETTERS_ON_PAPER = (85, 120, 170, 240)
"""Paper cannot scroll, so a table wider than each of these is printed smaller."""

Rounding = Callable[[Rounded], Rounded]


def table_of(table: ResultTable, identifier: str, rounding: Rounding) -> Markup:
    """Return a table, with the classes by which the style sheets fit it to a screen or a page."""
    classes = _table_classes(table, rounding)
    kinds = [_kind_of_column(table, index) for index in range(len(table.headings))]
    styles = [f' class="{kind}"' if kind else "" for kind in kinds]
    headings = " ".join(map(partial(_heading, table), range(len(styles)), styles))
    if "stacks" in classes:
        labels = (_visible_heading(table, index) for index in range(len(styles)))
        styles = [f'{a} data-label="{escape(b)}"' for a, b in zip(styles, labels, strict=True)]
    opening = f'<table id="{identifier}" class="{" ".join(classes)}">'
    lines = [f"{opening}<thead><tr>{headings}</tr></thead><tbody>"]
    # A line may break at these, and so not within an interval.
    spaces = ["" if isinstance(heading, Joined) else " " for heading in table.headings]
    cell_of = partial(_cell, rounding=rounding, is_sortable=table.is_sortable)
    for index, (first, *others) in enumerate(table.rows):
        wraps = ' class="wraps"' if len(words_of(first)) > _LONGEST_UNBROKEN else ""
        cells = [cell_of("th", f' scope="row"{wraps}', first)]
        cells += map(partial(cell_of, "td"), styles[1:], others)
        style = ' class="excluded"' if index in table.struck else ""
        lines.append(f"<tr{style}>{''.join(map(add, spaces, cells))}</tr>")
    return Markup("\n".join([*lines, "</tbody></table>"]))


def _table_classes(table: ResultTable, rounding: Rounding) -> list[str]:
    letters = table.letters(lambda c: words_of(rounding(c) if isinstance(c, Rounded) else c))
    classes = [f"over-{most}" for most in _LETTERS_ON_PAPER if letters > most][-1:]
    # A grid of plain numbers is read down its columns, and so scrolls in place of stacking.
    is_grid = isinstance(table.rows[0][0], Rounded) and TO not in table.headings
    if letters > _LETTERS_ON_A_PHONE and not is_grid:
        classes.append("stacks")
    return [*classes, "sortable"] if table.is_sortable else classes


def _kind_of_column(table: ResultTable, index: int) -> str:
    """Return a column's class, by which the style sheet joins an error to its value, for one."""
    heading = table.headings[index]
    if isinstance(heading, Prose):
        is_long = any(len(words_of(row[index])) > _LONGEST_UNBROKEN for row in table.rows)
        return "words many" if is_long else "words"
    if index and isinstance(table.rows[0][index], Action):
        return "acts"
    if isinstance(heading, Joined):
        return "to" if heading == TO else "margin"
    return ""


def _visible_heading(table: ResultTable, index: int) -> str:
    """Return a heading without the words that its joined figures make plain."""
    text = table.headings[index]
    if TO in table.headings[index + 1 : index + 2]:
        return text.removesuffix(" from").removesuffix(",")
    return "" if isinstance(text, Joined) else text


def _heading(table: ResultTable, index: int, attributes: str) -> str:
    """Return a column's heading. What is not visible is kept for screen readers and copies."""
    text, seen = table.headings[index], _visible_heading(table, index)
    markup = escape(seen)
    if table.is_sortable and table.order is not None and seen:
        order = f"{'-' if table.order == f'+{text}' else '+'}{text}"
        markup = button(Action(seen, "set", fields={"show": f"sort:{order}"}), "sorts")
        attributes += f' data-order="{escape(text)}"'
        if table.order[1:] == text:
            attributes += f' aria-sort="{"de" if table.order[0] == "-" else "a"}scending"'
    if any(isinstance(each, Joined) for each in table.headings[index + 1 : index + 2]):
        markup = Markup('<span class="spanning">{}</span>').format(markup)
    if seen != text:
        markup += Markup('<span class="unseen">{}</span>').format(text.removeprefix(seen))
    return f'<th scope="col"{attributes}>{markup}</th>'


def figures_table(figures: Figures, identifier: str, rounding: Rounding) -> Markup:
    """Return named figures as a table whose rows flow into columns."""
    rows = [
        f'<tr><th scope="row">{escape(each.symbol)} <span class="hint">{escape(each.meaning)}'
        f"</span></th> {_cell('td', '', each.value, rounding, is_sortable=False)}</tr>"
        for each in figures.items
    ]
    opening = f'<table id="{identifier}" class="figures" aria-label="{escape(figures.title)}">'
    return Markup("\n".join([opening, *rows, "</table>"]))


def _cell(tag: str, attributes: str, cell: Cell, rounding: Rounding, *, is_sortable: bool) -> str:
    if isinstance(cell, Rounded):
        number = rounding(cell)
        if (content := number.typeset) != number.text:
            attributes += f' data-plain="{number.text}"'
        if is_sortable and not isnan(cell.value):
            attributes += f' data-sort="{max(-float_info.max, min(float_info.max, cell.value))}"'
        content = content.replace("<", "&lt;")
    elif isinstance(cell, Action):
        content = button(cell, "quiet")
    else:
        content = typeset(sentence(cell)) if 'class="words' in attributes else escape(cell)
    return f"<{tag}{attributes}>{content}</{tag}>"


def button(action: Action, style: str = "") -> Markup:
    """Return a button that sends the form again, with what the action changes."""
    if action.kind == "move":
        sent = {"formaction": f"{action.target}?{urlencode({'action': 'move', **action.fields})}"}
    else:
        sent = {"name": action.kind, "value": action.target or urlencode(action.fields)}
    attributes = sent | {"class": style, "aria-label": action.description}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
    return Markup(f'<button form="calculator"{written}>{escape(action.label)}</button>')


def sentence(text: str) -> Markup:
    """Return text with true minus signs, and no line break within "Km = 0.064 ± 0.008"."""
    safe = str(escape(typeset_numbers(text)))
    return Markup(_UNBROKEN.sub(r'<span class="whole">\g<0></span>', safe))


def typeset(equation: str) -> Markup:
    """Return an equation with its powers and indexes set. ^ stays unseen, for a copy to have."""
    lowered = _INDEXED.sub(r"x<sub>\1</sub>", str(escape(equation)))
    raised = _POWER.sub(r'<span class="caret">^</span><sup>\1</sup>', lowered)
    loosened = _LONG_PRODUCT.sub(lambda run: _JOINT.sub(r"\g<0><wbr>", run[0]), raised)
    return Markup(_LEVEL.sub(r'<wbr><span class="whole">\g<0></span>', loosened))


def code(text: str) -> Markup:
    """Return a formula that may break at its signs, and so need not break within a number."""
    return Markup("<wbr>").join(_BEFORE_SIGN.split(text))


def data_address(content: bytes, kind: str = "svg+xml") -> str:
    """Return a data: address that holds an image."""
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
