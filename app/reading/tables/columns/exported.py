"""The roles in a CSV downloaded from a result.

Its columns are: row, the predictors, the response, x_error, y_error, the group, fitted, residual,
and then any that computed terms need.
"""

import re
from collections.abc import Sequence

from ...choices import ERROR_FIELDS, GROUP, numbered
from ...values.cells import Cells, classify

GROUP_MARK = " (group)"
CATEGORY_MARK = " (category)"
"""These end the headings of the columns that hold labels."""
_INNER_GUARD = r"([;\t] *)'([=+\-@])"


def exported_roles(headings: Sequence[str]) -> dict[str, list[int]]:
    """Return the columns of each role in a download, and nothing for any other table."""
    if "residual" not in headings[1:]:
        return {}
    end = len(headings) - 2 - headings[::-1].index("residual")
    is_numbered = headings[0] == "row"
    if headings[end] != "fitted" or not (is_numbered or end == len(headings) - 2):
        return {}
    indexes = list(range(is_numbered, end))
    roles = {}
    if len(indexes) > 2 and headings[indexes[-1]].endswith(GROUP_MARK):
        roles[GROUP] = [indexes.pop()]
    for field in reversed(ERROR_FIELDS):
        if len(indexes) > 2 and headings[indexes[-1]] == field:
            roles[field] = [indexes.pop()]
    fields = (*numbered(len(indexes) - 1), "y")
    return roles | {field: [index] for field, index in zip(fields, indexes, strict=False)}


def without_mark(heading: str) -> str:
    name = heading.removesuffix(GROUP_MARK).removesuffix(CATEGORY_MARK)
    return re.sub(_INNER_GUARD, r"\1\2", name)


def without_guards(cells: Cells) -> Cells:
    """Return labels as they were before apostrophes kept a spreadsheet from running them."""
    text = cells.text.str.replace(r"^'(['=+\-@])", "$1").str.replace_all(_INNER_GUARD, "$1$2")
    return cells if text.equals(cells.text) else classify(text)
