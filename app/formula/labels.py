"""A short name for a computed column, such as T², 1/T or ln(hp)."""

from collections.abc import Sequence
from dataclasses import replace

from .expression import Expression
from .notation import PROSE, Binding

_LABEL = replace(
    PROSE,
    indicator="{} = {}".format,
    binding_of_name=lambda name: (
        Binding.ATOM if name.replace(".", "").isidentifier() else Binding.PRODUCT
    ),
)


def label_of(expression: Expression, names: Sequence[str]) -> str:
    """Return the expression as a label, with these names for its variables."""
    return _LABEL.write(expression, names)
