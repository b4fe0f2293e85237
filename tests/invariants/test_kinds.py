"""Only a few files ask a fit what kind it is. The rest are handed the parts that they need."""

import ast
from dataclasses import fields
from pathlib import Path

import leastwise
from leastwise.fitting.fit import Fit

NAMES = [each.name for each in fields(Fit)]
KINDS = {*NAMES[NAMES.index("is_least_squares") :], "is_exact", "is_line", "is_normal"}
CHOOSERS = {
    "fitting/fit.py",
    "inference/catalogue.py",
    "inference/checks/verdict.py",
    "inference/standard_errors.py",
    "analysis/grouping/joining.py",
    "reporting/topics/catalogue.py",
    "reporting/topics/methods.py",
    "plotting/plots.py",
    "saving/r_script.py",
}


def asks_for_a_kind(path):
    """A class may read the part that it was handed, and any code one that it asserts is there."""
    tree = ast.parse(path.read_text("utf-8"))
    asserted = {ast.unparse(n.test) for n in ast.walk(tree) if isinstance(n, ast.Assert)}
    return any(
        node.attr in KINDS and ast.unparse(node) not in asserted
        for node in ast.walk(tree)
        if isinstance(node, ast.Attribute)
        and (ast.unparse(node.value) != "self" or path.name == "fit.py")
    )


def test_only_the_files_that_choose_ask_for_a_kind():
    root = Path(leastwise.__file__).parent
    asking = filter(asks_for_a_kind, root.rglob("*.py"))
    assert {path.relative_to(root).as_posix() for path in asking} == CHOOSERS
