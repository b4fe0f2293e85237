"""How each name in a typed formula was understood."""

from ...formula.pasted import TypedFormula
from ...messages import listing
from .named import NamedFit

_MOST_LISTED = 20
"""A sentence that lists more names than this is not read."""


def understanding(named: NamedFit, formula: TypedFormula) -> str:
    """Return a sentence that says which names were taken for columns, and which for parameters."""
    design, headings, parts = named.result.data.design, [], []
    meanings = (formula.response, *formula.variables)
    for meaning, column in zip(meanings, (design.response.column, *design.columns), strict=True):
        name = meaning.name or column.field
        if name == column.label:
            headings.append(name)
        elif column.heading:
            parts.append(f"{name} is the column “{column.heading}”")
        elif name != column.field:
            parts.append(f"{name} is your {column.field}")
    roles = [
        (headings, "is a column", "are columns"),
        ([*formula.parameters], "is a parameter", "are parameters"),
        (_called(formula, "definition"), "is defined in it", "are defined in it"),
        (_called(formula, "unused"), "is not used", "are not used"),
    ]
    for names, one, several in roles:
        if names:
            parts.append(f"{listing(names, _MOST_LISTED)} {several if names[1:] else one}")
    return f"In the formula, {'; '.join(parts)}."


def _called(formula: TypedFormula, role: str) -> list[str]:
    return [each.name for each in formula.definitions if each.role == role]
