"""A short name for a computed column, such as T², 1/T or ln(hp)."""

from collections.abc import Sequence

from .expression import Call, Expression, Indicator, Negation, Number, Operation, Symbol, Variable

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_SIGNS = {"+": " + ", "-": " − ", "*": "·", "/": "/", "^": "^"}
_RANKS = {"+": 1, "-": 1, "*": 2, "/": 2, "^": 3}
_ATOM = 4


def label_of(node: Expression, names: Sequence[str], least: int = 0) -> str:
    """`names` are those of the variables. What binds less tightly than `least` is bracketed."""
    text, rank = _ranked(node, names)
    return text if rank >= least else f"({text})"


def _ranked(node: Expression, names: Sequence[str]) -> tuple[str, int]:
    match node:
        case Variable(index):
            return names[index], _ATOM if names[index].replace(".", "").isidentifier() else 2
        case Indicator(index, _, level):
            return f"{names[index]} = {level}", 0
        case Number(value):
            return f"{value:.12g}".replace("-", "−"), _ATOM if value >= 0 else 1
        case Negation(operand):
            return "−" + label_of(operand, names, 2), 1
        case Call(function, argument):
            return f"{function}({label_of(argument, names)})", _ATOM
        case Operation():
            return _operation(node, names)
    return node.name if isinstance(node, Symbol) else "π", _ATOM


def _operation(node: Operation, names: Sequence[str]) -> tuple[str, int]:
    if node.operator not in _RANKS:
        arguments = label_of(node.left, names), label_of(node.right, names)
        return f"{node.operator}({', '.join(arguments)})", _ATOM
    rank = _RANKS[node.operator]
    left = label_of(node.left, names, _ATOM if node.operator == "^" else rank)
    exponent = label_of(node.right, names).replace("−", "-")
    if node.operator == "^" and exponent.removeprefix("-").isdecimal():
        return left + exponent.translate(_RAISED), rank
    right = label_of(node.right, names, rank if node.operator in "+*" else rank + 1)
    return left + _SIGNS[node.operator] + right, rank
