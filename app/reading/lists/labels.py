"""A list of names, such as each row's group."""

import re

from ..text import uniform
from ..values.cells import cells_of
from .splitting import Split, filled_and_blanks
from .wrappers import without_code

_SEPARATORS = ("\t", ";", ",", "，")
_WORD = re.compile(r'"[^"]*"|\S+')


def split_labels(text: str) -> Split:
    """Return a list of names. They may hold spaces, which separate only if nothing else does."""
    heading, text = without_code(uniform(text))
    if "\n" in text.strip() and not text.strip().partition("\n")[0].rstrip().endswith(","):
        names = text.split("\n")
    elif separator := next((each for each in _SEPARATORS if each in text), None):
        names = text.strip().split(separator)
    else:
        names = _WORD.findall(text)
    cells = cells_of([name.strip().strip("\"'") for name in names])
    end, blanks = filled_and_blanks(cells)
    return Split(cells[:end], heading, blanks, is_label=True)
