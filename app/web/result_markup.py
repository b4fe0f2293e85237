"""The smallest pieces of a result as HTML. A template would take ten times as long over cells."""

import base64
import re
from collections.abc import Callable
from functools import partial
from itertools import zip_longest
from math import isnan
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
_LEVEL = re.compile(r"\[[^\][<]{1,24} = [^\][<]{1,16}\]")
_INDEXED = re.compile(r"(?<![a-z#])x(\d+)")

Rounding = Callable[[Rounded], Rounded]


def table_of(table: ResultTable, identifier: str, rounding: Rounding) -> Markup:
    kinds = [*map(partial(_kind_of_column, table), range(len(table.headings)))]
    styles = [f' class="{kind}"' if kind else "" for kind in kinds]
    headings = "".join(
        f'<th scope="col"{style}>{_heading(text, following)}</th>'
        for text, following, style in zip_longest(table.headings, table.headings[1:], styles)
    )
    style = f"{_width_class(table, rounding)}{' sortable' if table.is_sortable else ''}"
    lines = [f'<table id="{identifier}" class="{style}"><thead><tr>{headings}</tr></thead><tbody>']
    for index, (first, *others) in enumerate(table.rows):
        wraps = ' class="wraps"' if len(words_of(first)) > _LONGEST_UNBROKEN else ""
        cells = [
            _cell("th", f' scope="row"{wraps}', first, rounding, is_sortable=table.is_sortable)
        ]
        for cell, style in zip(others, styles[1:], strict=True):
            cells.append(_cell("td", style, cell, rounding, is_sortable=table.is_sortable))
        style = ' class="excluded"' if index in table.struck else ""
        lines.append(f"<tr{style}>{' '.join(cells)}</tr>")
    return Markup("\n".join([*lines, "</tbody></table>"]))


def _kind_of_column(table: ResultTable, index: int) -> str:
    """The style sheet joins an error, or the end of an interval, to the figure before it."""
    heading = table.headings[index]
    if isinstance(heading, Prose):
        is_long = any(len(words_of(row[index])) > 30 for row in table.rows)
        return "words many" if is_long else "words"
    if index and isinstance(table.rows[0][index], Action):
        return "acts"
    if isinstance(heading, Joined):
        return "to" if heading == TO else "margin"
    return ""


def _heading(text: str, following: str) -> Markup:
    """What is plain from the joined figures is kept only for screen readers and copies."""
    seen = "" if isinstance(text, Joined) else text
    if following is TO:
        seen = seen.removesuffix(" from").removesuffix(",")
    markup = escape(seen)
    if isinstance(following, Joined):
        markup = Markup('<span class="spanning">{}</span>').format(seen)
    if seen != text:
        markup += Markup('<span class="unseen">{}</span>').format(text.removeprefix(seen))
    return markup


def _width_class(table: ResultTable, rounding: Rounding) -> str:
    """Paper cannot scroll, so a wide table is printed smaller."""
    if len(table.headings) < 5:
        return ""
    letters = 0
    for heading, *cells in zip(table.headings, *table.rows[:100], table.rows[-1], strict=True):
        texts = [words_of(rounding(each) if isinstance(each, Rounded) else each) for each in cells]
        longest = (
            16 if isinstance(heading, Prose) else max(map(len, [*texts, *str(heading).split()]))
        )
        letters += longest + 3
    return next((f"over-{most}" for most in (240, 170, 120, 85) if letters > most), "")


def figures_table(figures: Figures, identifier: str, rounding: Rounding) -> Markup:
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
        content = typeset(sentence(cell)) if "words" in attributes else escape(cell)
    return f"<{tag}{attributes}>{content}</{tag}>"


def button(action: Action, style: str = "") -> Markup:
    """It sends the form again, with what the action changes."""
    if action.kind == "move":
        sent = {"formaction": f"{action.target}?{urlencode({'action': 'move', **action.fields})}"}
    else:
        sent = {"name": action.kind, "value": action.target or urlencode(action.fields)}
    attributes = sent | {"class": style, "aria-label": action.description}
    written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value)
    return Markup(f'<button form="calculator"{written}>{escape(action.label)}</button>')


def sentence(text: str) -> Markup:
    """With true minus signs, and no break within "Km = 0.064 ± 0.008"."""
    safe = str(escape(typeset_numbers(text)))
    return Markup(_UNBROKEN.sub(r'<span class="whole">\g<0></span>', safe))


def typeset(equation: str) -> Markup:
    """Sets powers and indexes. ^ stays, unseen, so that a copy still has it."""
    lowered = _INDEXED.sub(r"x<sub>\1</sub>", str(escape(equation)))
    raised = _POWER.sub(r'<span class="caret">^</span><sup>\1</sup>', lowered)
    loosened = _LONG_PRODUCT.sub(lambda run: _JOINT.sub(r"\g<0><wbr>", run[0]), raised)
    return Markup(_LEVEL.sub(r'<wbr><span class="whole">\g<0></span>', loosened))


def code(text: str) -> Markup:
    """A formula with no spaces may break at its signs, and so need not within a number."""
    return Markup("<wbr>").join(_BEFORE_SIGN.split(text))


def data_address(content: bytes, kind: str = "svg+xml") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
