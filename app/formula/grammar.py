"""Turn tokens into a tree, as a formula is read on paper. Where it could mean two things, ask."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial, reduce

from .algebra import ONE
from .conditions import CHOICES, choice, comparison
from .evaluation import FUNCTIONS
from .expression import Call, Expression, Negation, Number, Operation, Pi, Symbol
from .functions import ARGUMENTS, DEFINITIONS, EXTREMES, is_function
from .structure import children, variables
from .tokens import BRACKETS, FormulaError, Token, tokenize

MAX_DEPTH = 60
MAX_NODES = 4000
EULER = Call("exp", ONE)
ONE_LETTER = re.compile(r"[^\W\d_](?:_?\d+)?")

Resolver = Callable[[Token, bool], Expression]
"""What a name stands for, given whether a bracket follows it."""

_TIMES_E = re.compile(rf"({ONE_LETTER.pattern})?([xX])?e")
_CONCENTRATION = re.compile(r"\[[A-WYZ]\w*\]")  # as in Vmax[S]
_CONSTANTS: dict[str, Expression] = {"pi": Pi(), "Pi": Pi(), "PI": Pi(), "ℯ": EULER}
_TOO_DEEP = f"The formula is more than {MAX_DEPTH} operations deep. Simplify it."


def is_constant(name: str) -> bool:
    return name in _CONSTANTS


def tree(tokens: Sequence[Token], resolve: Resolver) -> Expression:
    expression = _Parser([token for token in tokens if token.kind != "break"], resolve).whole()
    level, count = [expression], 0
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in children(node)]
        if not level:
            return expression
        if (count := count + len(level)) > MAX_NODES:
            raise FormulaError("Written out in full, the formula is too long. Simplify it.")
    raise FormulaError(_TOO_DEEP)


def _call(token: Token, arguments: list[Expression]) -> Expression:
    name = token.text.lower()
    if name in FUNCTIONS and len(arguments) == 1:
        return Call(name, arguments[0])
    if name in EXTREMES and len(arguments) > 1:
        return reduce(partial(Operation, "min" if name == "min" else "max"), arguments)
    if name in CHOICES and len(arguments) == 3:
        return choice(*arguments)
    if definition := DEFINITIONS.get((name, len(arguments))):
        values = dict(zip(ARGUMENTS, arguments, strict=False))
        return tree(tokenize(definition), lambda argument, _: values[argument.text])
    counts = [count for known, count in DEFINITIONS if known == name]
    if name in FUNCTIONS or 1 in counts:
        message = f"{token.text} takes one value. Write decimals with a point."
    else:
        wanted = max(counts, default=3 if name in CHOICES else 2)
        message = f"{token.text} takes {wanted} values, separated by commas."
    raise FormulaError(message, token.position)


class _Parser:
    def __init__(self, tokens: list[Token], resolve: Resolver) -> None:
        end = tokens[-1].position + len(tokens[-1].text) if tokens else 0
        self.tokens = [*tokens, Token("end", "", end)]
        self.resolve = resolve
        self.index = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def skip(self, *texts: str) -> bool:
        ahead = self.tokens[self.index : self.index + len(texts)]
        found = tuple(token.text for token in ahead) == texts
        if found:
            self.index += len(texts)
        return found

    def factor_follows(self) -> bool:
        return self.next.kind == "name" or self.next.text in BRACKETS

    def whole(self) -> Expression:
        expression = self.sum()
        if self.next.kind != "end":
            raise self.unexpected()
        return expression

    def unexpected(self) -> FormulaError:
        token = self.next
        if token.kind == "end":
            message = "the formula stops where a value should follow."
        elif token.kind == "number":
            message = f"put a sign such as * or ^ before {token.text}."
        elif token.text == ",":
            message = "“,” is not expected here. Write decimals with a point."
        elif token.text == "|":
            message = "write abs(…) for an absolute value."
        elif token.kind == "other":
            message = f"“{token.text}” has no meaning in a formula."
        else:
            message = f"“{token.text}” is not expected here."
        return FormulaError(message, token.position)

    def comparison(self) -> Expression:
        left = self.sum()
        if self.next.text not in ("<", "<=", ">", ">="):
            return left
        return comparison(left, self.take().text, self.sum())

    def sum(self) -> Expression:
        total = self.product()
        while self.next.text in ("+", "-"):
            total = Operation("+" if self.take().text == "+" else "-", total, self.product())
        return total

    def product(self) -> Expression:
        product = self.signed()
        while True:
            if self.skip("*") or self.factor_follows():
                product = Operation("*", product, self.signed())
            elif self.skip("/"):
                product = Operation("/", product, self.signed())
                if self.factor_follows():
                    raise FormulaError(
                        "this could be above or below the division line. "
                        "Add brackets, as in 1/(2x) or (1/2)x.",
                        self.next.position,
                    )
            else:
                return product

    def signed(self) -> Expression:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise FormulaError(_TOO_DEEP)
        if self.skip("-"):
            value: Expression = Negation(self.signed())
        else:
            value = self.signed() if self.skip("+") else self.power()
        self.depth -= 1
        return value

    def power(self) -> Expression:
        first = self.next
        base = self.atom()
        if not self.skip("^"):
            return base
        exponent = self.exponent(base)
        if base in (Symbol("e"), EULER):
            return Call("exp", exponent)
        times_e = _TIMES_E.fullmatch(first.text)  # ae^(bx)
        if times_e and base == Symbol(first.text) and variables(exponent):
            names = [Token("name", name, first.position) for name in times_e.groups() if name]
            return Operation("*", tree(names, self.resolve), Call("exp", exponent))
        return Operation("^", base, exponent)

    def exponent(self, base: Expression) -> Expression:
        is_bracketed = self.next.text in BRACKETS
        exponent = self.signed()
        last = self.tokens[self.index - 1]
        is_apart = self.next.position > last.position + len(last.text) or self.next.kind == "sign"
        if self.factor_follows() and not is_bracketed and not (is_apart and variables(base)):
            raise FormulaError(
                "this could be inside or outside the power. "
                "Add brackets or *, as in e^(2x) or e^2*x.",
                self.next.position,
            )
        return exponent

    def atom(self) -> Expression:
        token = self.next
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise FormulaError(f"{token.text} is too large a number.", token.position)
            return Number(float(self.take().text))
        if token.kind == "name":
            return self.named(self.take())
        if token.text not in BRACKETS:
            raise self.unexpected()
        return self.bracketed(several=False)[0]

    def bracketed(self, several: bool) -> list[Expression]:
        opening = self.take()
        inside = [self.comparison()]
        while several and self.skip(","):
            self.skip("base", "=")
            inside.append(self.comparison())
        if self.skip(BRACKETS[opening.text]):
            return inside
        if self.next.kind == "end":
            raise FormulaError(f"this “{opening.text}” is never closed.", opening.position)
        raise self.unexpected()

    def named(self, token: Token) -> Expression:
        if token.text.lower() in ("sin", "cos", "tan") and any(
            self.skip(*square) for square in ("^2", "^(2)", "^{2}")
        ):
            return Operation("^", self.named(token), Number(2))
        is_called = self.next.text in BRACKETS
        if not (is_called and is_function(token.text)):
            ahead = "".join(token.text for token in self.tokens[self.index : self.index + 3])
            is_called &= not _CONCENTRATION.fullmatch(ahead)
            return _CONSTANTS.get(token.text) or self.resolve(token, is_called)
        opening = self.next.text
        arguments = self.bracketed(several=True)
        if token.text == "frac" and self.next.text == "{":
            arguments += self.bracketed(several=False)
        elif (token.text, opening, self.next.text) == ("sqrt", "[", "{"):  # LaTeX's nth root
            return Operation("^", self.atom(), Operation("/", ONE, arguments[0]))
        return _call(token, arguments)
