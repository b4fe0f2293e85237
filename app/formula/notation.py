"""Write an expression with no more brackets than a notation needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum

from ..rounding import in_full
from ..typography import superscript, typeset_number
from .expression import (
    Call,
    Expression,
    Indicator,
    Negation,
    Number,
    Operation,
    Pi,
    Symbol,
    Variable,
)


class Binding(IntEnum):
    """How tightly a piece of text holds together, from the loosest."""

    SUM, SIGN, PRODUCT, POWER, ATOM = range(5)


_IN_LINE = {
    "+": (Binding.SUM, Binding.PRODUCT, Binding.SUM),
    "-": (Binding.SUM, Binding.PRODUCT, Binding.SUM),
    "*": (Binding.SIGN, Binding.PRODUCT, Binding.PRODUCT),
    "/": (Binding.SIGN, Binding.POWER, Binding.PRODUCT),
    "^": (Binding.ATOM, Binding.ATOM, Binding.POWER),
}
"""The binding that each operator's left and right operands need to go unbracketed, and its own."""
_STACKED = _IN_LINE | {
    "/": (Binding.SUM, Binding.SUM, Binding.PRODUCT),
    "^": (Binding.ATOM, Binding.SUM, Binding.POWER),
}


@dataclass(frozen=True)
class Notation:
    """How one language writes an expression. Each pattern takes its operands in order."""

    name: Callable[[str], str] = str
    number: Callable[[str], str] = str
    call: Callable[[str, str], str] = "{}({})".format
    indicator: Callable[[str, str], str] = "[{} = {}]".format
    """It takes a category's name and one of its levels."""
    comma: str = ", "
    pi: str = "pi"
    brackets: str = "({})"
    plus: str = "{} + {}"
    minus: str = "{} - {}"
    negative: str = "-{}"
    times: str = "{}*{}"
    coefficient: str = "{}*{}"
    """The pattern for a plain number times a variable."""
    over: str = "{}/{}"
    power: str = "{}^{}"
    is_stacked: bool = False
    """Fractions and exponents group their parts without brackets."""
    spells_out_tens: bool = False
    """2e9 is written as a product."""
    sign_binds_first: bool = False
    """Spreadsheets read -x^2 as (-x)^2."""
    raises_whole_powers: bool = False
    """x^2 is written x²."""
    binding_of_name: Callable[[str], Binding] = lambda _: Binding.ATOM

    def write(self, expression: Expression, variables: Sequence[str] = ()) -> str:
        """Return the expression as text, with these names for its variables."""
        return self._written(expression, variables)[0]

    def _written(self, node: Expression, variables: Sequence[str]) -> tuple[str, Binding]:
        match node:
            case Operation():
                return self._operation(node, variables)
            case Number(value) if value < 0:
                return self._written(Negation(Number(-value)), variables)
            case Number(value):
                text = in_full(value)
                is_product = self.spells_out_tens and "e" in text
                return self.number(text), Binding.PRODUCT if is_product else Binding.ATOM
            case Pi():
                return self.pi, Binding.ATOM
            case Variable(index):
                return self.name(variables[index]), self.binding_of_name(variables[index])
            case Indicator(index, _, level):
                return self.indicator(self.name(variables[index]), level), Binding.ATOM
            case Symbol(name):
                return self.name(name), Binding.ATOM
            case Call(function, argument):
                return self.call(function, self.write(argument, variables)), Binding.ATOM
            case Negation(operand):
                least = Binding.ATOM if self.sign_binds_first else Binding.PRODUCT
                return self.negative.format(self._operand(operand, least, variables)), Binding.SIGN

    def _operation(self, node: Operation, variables: Sequence[str]) -> tuple[str, Binding]:
        if node.operator in ("min", "max"):
            arguments = self.write(node.left, variables), self.write(node.right, variables)
            return self.call(node.operator, self.comma.join(arguments)), Binding.ATOM
        if node.operator == "^" and self.raises_whole_powers:
            exponent = self.write(node.right, variables).replace("−", "-")
            if exponent.removeprefix("-").isdecimal():
                base = self._operand(node.left, Binding.ATOM, variables)
                return base + superscript(int(exponent)), Binding.POWER
        if node.operator in "+-" and (positive := _without_leading_minus(node.right)):
            node = Operation("-" if node.operator == "+" else "+", node.left, positive)
        times = self.coefficient if _is_coefficient(node) else self.times
        patterns = {"+": self.plus, "-": self.minus, "*": times, "/": self.over, "^": self.power}
        on_left, on_right, binding = (_STACKED if self.is_stacked else _IN_LINE)[node.operator]
        if binding == Binding.PRODUCT and _without_leading_minus(node):
            binding = Binding.SIGN
        left = self._operand(node.left, on_left, variables)
        right = self._operand(node.right, on_right, variables)
        return patterns[node.operator].format(left, right), binding

    def _operand(self, node: Expression, least: Binding, variables: Sequence[str]) -> str:
        text, binding = self._written(node, variables)
        return text if binding >= least else self.brackets.format(text)


PROSE = Notation(
    number=typeset_number,
    pi="π",
    minus="{} − {}",
    negative="−{}",
    times="{}·{}",
    coefficient="{}·{}",
    spells_out_tens=True,
    raises_whole_powers=True,
)
"""The notation for people to read."""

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


def _without_leading_minus(node: Expression) -> Expression | None:
    match node:
        case Number(value) if value < 0:
            return Number(-value)
        case Negation(operand):
            return operand
        case Operation("*" | "/", left) if positive := _without_leading_minus(left):
            return Operation(node.operator, positive, node.right)
    return None


def _is_coefficient(node: Operation) -> bool:
    base = node.right
    if isinstance(base, Operation) and base.operator == "^":
        base = base.left
    return (
        isinstance(node.left, Number)
        # 2e1 would read as 20.
        and (isinstance(base, Variable) or (isinstance(base, Symbol) and base.name[0] not in "eE"))
        and "e" not in in_full(node.left.value)
    )
