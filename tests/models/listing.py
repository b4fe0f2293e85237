"""Writes the tables of docs/models.md from the declarations: python -m tests.models.listing"""

from pathlib import Path

from leastwise.models.catalogue import LIBRARY
from leastwise.models.declaration import Model

PAGE = Path(__file__).parents[2] / "docs" / "models.md"
MARK = "<!-- python -m tests.models.listing writes what follows. -->"


def _row(model):
    limits = [
        f"`{each.name} > {low}`" if low else f"`{each.name}`"
        for each in model.parameters
        if (low := each.bounds[0]) >= 0
    ]
    order = f"`{model.order.greater} > {model.order.lesser}`" if model.order else ""
    cells = [
        f"`{model.name}`",
        model.purpose,
        f"`{model.formula}`" if model.formula else "See [Peaks](peaks.md).",
        "; ".join(filter(None, [", ".join(limits), order])),
        ", ".join(f"`{each.name} = {each.formula}`" for each in model.derived),
        ", ".join(f"`{name}`" for name in model.contains),
    ]
    return f"| {' | '.join(cells)} |"


def written():
    """The page as it should be."""
    lines = [PAGE.read_text("utf-8").partition(MARK)[0] + MARK]
    for family in LIBRARY:
        lines += ["", f"## {family.title}: `{family.name}`", ""]
        lines += ["| name | use | y | positive; order | derived | contains |", "| --- " * 6 + "|"]
        lines += [_row(each) for each in family.members if isinstance(each, Model)]
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    PAGE.write_text(written(), "utf-8")
