"""A Python script that repeats an analysis from the data as they were given."""

from keyword import iskeyword

from ..models.catalogue import CALCULATORS
from .analysis import SavedAnalysis
from .opening import as_arguments

_LINE_LENGTH = 80
"""Longer text with line ends is written over several lines, so that the script can be read."""


def python_script(saved: SavedAnalysis) -> str:
    """Return the script. All that the user typed is inside string literals."""
    fields = as_arguments(saved.fields)
    table = fields.pop("table", None)
    lines = [
        f'"""{CALCULATORS[saved.calculator].title}: every step, from the data as given."""',
        "",
        "import leastwise",
        "",
    ]
    arguments = [repr(saved.calculator)]
    if table is not None:
        # With no line end, the text would be taken for a path.
        lines += ["table = " + _literal(f"{str(table).rstrip()}\n", indent=""), ""]
        arguments.append("table")
    for name, value in fields.items():
        literal = _literal(value, "    ") if isinstance(value, str) else repr(value)
        is_plain = name.isascii() and name.isidentifier() and not iskeyword(name)
        arguments.append(f"{name}={literal}" if is_plain else f"**{{{name!r}: {literal}}}")
    call = ["fit = leastwise.fit(", *(f"    {each}," for each in arguments), ")"]
    return "\n".join([*lines, *call, "print(fit)", ""])


def _literal(text: str, indent: str) -> str:
    """Return a string literal, with a line of the script for each line of a long text."""
    if len(text) <= _LINE_LENGTH or "\n" not in text:
        return repr(text)
    lines = [f"{indent}    {line!r}" for line in text.splitlines(keepends=True)]
    return "\n".join(["(", *lines, f"{indent})"])
