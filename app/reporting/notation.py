"""Write an expression as plain text, a spreadsheet formula, Python, LaTeX or MathML."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from html import escape

from ..formula.expression import Call, Expression, Negation, Number, Operation, Pi, Symbol, Variable
from .numbers import in_full


class Binding(IntEnum):
    SUM, SIGN, PRODUCT, POWER, ATOM = range(5)


@dataclass(frozen=True)
class Notation:
    """Each pattern takes its operands in order."""

    name: Callable[[str], str] = str
    number: Callable[[str], str] = str
    call: Callable[[str, str], str] = "{}({})".format
    pi: str = "pi"
    brackets: str = "({})"
    plus: str = "{} + {}"
    minus: str = "{} - {}"
    negative: str = "-{}"
    times: str = "{}*{}"
    coefficient: str = "{}*{}"
    """A plain number times a variable."""
    over: str = "{}/{}"
    power: str = "{}^{}"
    is_stacked: bool = False
    """Fractions and exponents group their parts without brackets."""
    sign_binds_first: bool = False
    """Spreadsheets read -x^2 as (-x)^2."""

    def write(self, expression: Expression, variables: Sequence[str] = ()) -> str:
        return self._written(expression, variables)[0]

    def _written(self, node: Expression, variables: Sequence[str]) -> tuple[str, Binding]:
        match node:
            case Number(value) if value < 0:
                return self._written(Negation(Number(-value)), variables)
            case Number(value):
                text = in_full(value)
                is_product = self.is_stacked and "e" in text
                return self.number(text), Binding.PRODUCT if is_product else Binding.ATOM
            case Pi():
                return self.pi, Binding.ATOM
            case Variable(index):
                return self.name(variables[index]), Binding.ATOM
            case Symbol(name):
                return self.name(name), Binding.ATOM
            case Call(function, argument):
                return self.call(function, self.write(argument, variables)), Binding.ATOM
            case Negation(operand):
                least = Binding.ATOM if self.sign_binds_first else Binding.PRODUCT
                return self.negative.format(self._operand(operand, least, variables)), Binding.SIGN
            case Operation():
                return self._operation(node, variables)

    def _operation(self, node: Operation, variables: Sequence[str]) -> tuple[str, Binding]:
        stacked = Binding.SUM if self.is_stacked else None
        if node.operator in "+-":
            flipped = _without_leading_minus(node.right)
            pattern = self.plus if (node.operator == "+") == (flipped is None) else self.minus
            node = replace(node, right=flipped or node.right)
            left, right, binding = Binding.SUM, Binding.PRODUCT, Binding.SUM
        elif node.operator == "*":
            pattern = self.coefficient if _is_coefficient(node) else self.times
            left, right, binding = Binding.SIGN, Binding.PRODUCT, Binding.PRODUCT
        elif node.operator == "/":
            pattern, binding = self.over, Binding.PRODUCT
            left, right = (Binding.SIGN, Binding.POWER) if stacked is None else (stacked, stacked)
        else:
            pattern, binding = self.power, Binding.POWER
            left, right = Binding.ATOM, Binding.ATOM if stacked is None else stacked
        operands = (
            self._operand(node.left, left, variables),
            self._operand(node.right, right, variables),
        )
        if binding == Binding.PRODUCT and _without_leading_minus(node):
            binding = Binding.SIGN
        return pattern.format(*operands), binding

    def _operand(self, node: Expression, least: Binding, variables: Sequence[str]) -> str:
        text, binding = self._written(node, variables)
        return text if binding >= least else self.brackets.format(text)


def _without_leading_minus(node: Expression) -> Expression | None:
    match node:
        case Number(value) if value < 0:
            return Number(-value)
        case Negation(operand):
            return operand
        case Operation("*" | "/", left) if positive := _without_leading_minus(left):
            return replace(node, left=positive)
    return None


def _is_coefficient(node: Operation) -> bool:
    base = node.right
    if isinstance(base, Operation) and base.operator == "^":
        base = base.left
    return (
        isinstance(node.left, Number)
        and "e" not in in_full(node.left.value)
        # 2e1 would read as 20.
        and (isinstance(base, Variable) or (isinstance(base, Symbol) and base.name[0] not in "eE"))
    )


def _spreadsheet_call(function: str, argument: str) -> str:
    return f"LOG({argument},2)" if function == "log2" else f"{function.upper()}({argument})"


def _python_call(function: str, argument: str) -> str:
    name = {"ln": "math.log", "abs": "abs"}.get(function, f"math.{function}")
    return f"{name}({argument})"


def _latex_call(function: str, argument: str) -> str:
    special = {"exp": "e^{%s}", "sqrt": r"\sqrt{%s}", "abs": r"\left|%s\right|"}
    name = re.sub(r"log(\d+)", r"log_{\1}", function)
    return special.get(function, rf"\operatorname{{{name}}}\left(%s\right)") % argument


@lru_cache(maxsize=512)
def _mathml_name(name: str) -> str:
    """One symbol a letter, as in Σx₁²y, with anything after _ as a subscript."""
    base, _, subscript = name.partition("_")
    if subscript:
        return f"<msub>{_mathml_name(base)}{_mathml_name(subscript)}</msub>"
    symbols = []
    for letter, index, power in re.findall("([A-Z]{3}|.)([₀-₉ˌ]*)([⁰¹²³⁴-⁹]*)", name):
        tag = "mi" if len(letter) == 1 and letter.isalpha() and letter != "Σ" else "mtext"
        symbol = f"<{tag}>{escape(letter)}</{tag}>"
        for script, digits in (("msub", index), ("msup", power)):
            if digits:
                plain = unicodedata.normalize("NFKC", digits).replace("ˌ", ",")
                symbol = f"<{script}>{symbol}<mn>{plain}</mn></{script}>"
        symbols.append(symbol)
    return f"<mrow>{''.join(symbols)}</mrow>" if symbols[1:] else symbols[0]


def _mathml_number(text: str) -> str:
    digits, _, power = text.partition("e")
    if not power:
        return f"<mn>{digits}</mn>"
    return f"<mrow><mn>{digits}</mn><mo>×</mo><msup><mn>10</mn><mn>{power}</mn></msup></mrow>"


TEXT = Notation(coefficient="{}{}")
SPREADSHEET = Notation(
    call=_spreadsheet_call, pi="PI()", plus="{}+{}", minus="{}-{}", sign_binds_first=True
)
PYTHON = Notation(call=_python_call, pi="math.pi", power="{}**{}")
LATEX = Notation(
    name=lambda name: re.sub(r"(\d+)$", r"_{\1}", name),
    number=lambda text: re.sub(r"e(.+)", r" \\times 10^{\1}", text),
    call=_latex_call,
    pi=r"\pi",
    brackets=r"\left({}\right)",
    times=r"{} \cdot {}",
    coefficient=r"{}\,{}",
    over=r"\frac{{{}}}{{{}}}",
    power="{{{}}}^{{{}}}",
    is_stacked=True,
)
MATHML = Notation(
    name=_mathml_name,
    number=_mathml_number,
    call=lambda function, argument: (
        f"<msqrt>{argument}</msqrt>"
        if function == "sqrt"
        else f"<mi>{function}</mi><mrow><mo>(</mo>{argument}<mo>)</mo></mrow>"
    ),
    pi="<mi>π</mi>",
    brackets="<mrow><mo>(</mo>{}<mo>)</mo></mrow>",
    plus="{}<mo>+</mo>{}",
    minus="{}<mo>−</mo>{}",
    negative='<mo form="prefix">−</mo>{}',
    times="{}<mo>·</mo>{}",
    coefficient="{}{}",
    over="<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
    power="<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
    is_stacked=True,
)
# Where no maths font is installed, a root sign does not stretch over a stacked fraction.
FLAT_MATHML = replace(MATHML, over='{}<mo lspace="0" rspace="0">/</mo>{}', is_stacked=False)
