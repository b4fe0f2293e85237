"""Read a formula as it is written on paper. Where it could mean two things, ask."""

import re
from collections.abc import Callable, Mapping
from functools import partial, reduce
from typing import Literal

from ..messages import InputError, listing
from .evaluation import FUNCTIONS
from .expression import Call, Expression, Negation, Number, Operation, Pi, Symbol, Variable
from .names import closest
from .structure import children, variables
from .tokens import FormulaError, Token, tokenize

MAX_DEPTH = 60

_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_VARIABLE = re.compile(r"[xX]([1-9][0-9]*)?")
_ONE_LETTER = re.compile(r"[^\W\d_](?:_?\d+)?")
_TIMES_E = re.compile(rf"(?:{_ONE_LETTER.pattern})?[xX]?e")
_TOO_DEEP = f"The formula is more than {MAX_DEPTH} operations deep. Simplify it."

_EULER = Call("exp", Number(1))

Builder = Callable[[Expression], Expression]


def _function_spellings() -> dict[str, Builder]:
    def over(function: str, argument: Expression) -> Expression:
        return Operation("/", Number(1), Call(function, argument))

    def of_reciprocal(function: str, argument: Expression) -> Expression:
        return Call(function, Operation("/", Number(1), argument))

    spellings: dict[str, Builder] = {name: partial(Call, name) for name in FUNCTIONS}
    for name, reciprocal in (("sec", "cos"), ("csc", "sin"), ("cot", "tan")):
        for h in ("", "h"):
            spellings[name + h] = partial(over, reciprocal + h)
            spellings[f"a{name}{h}"] = partial(of_reciprocal, f"a{reciprocal}{h}")
    inverses = {name[1:]: build for name, build in spellings.items() if name[1:] in spellings}
    spellings |= {arc + name: build for name, build in inverses.items() for arc in ("ar", "arc")}
    return spellings | {"log": spellings["ln"]}


_SPELLINGS = _function_spellings()
_EXTREMES: dict[str, Literal["min", "max"]] = {"min": "min", "max": "max"}
# Without a bracket these are ordinary names, as in "base + step".
_ALSO_NAMES = {"sign", "step", "erfc"}
_ANY_FUNCTION = "|".join(sorted(_SPELLINGS.keys() - _ALSO_NAMES, key=len, reverse=True))
# A function with no brackets, as in "sin x", "blnx", "cos2x" or "ln2".
_BARE_FUNCTION = re.compile(
    rf"({_ANY_FUNCTION})|(?:\w\d*)??({_ANY_FUNCTION})\d*\w?x\d*|(ln|log|sqrt)\d+"
)


def parse(formula: str, predictors: int = 1) -> Expression:
    return _shallow(_Parser(_right_side(tokenize(formula)), predictors).whole())


def parse_over(text: str, names: Mapping[str, Expression], field: str) -> Expression:
    """Read an expression that may use only `names`, each of which stands for its value."""
    try:
        return _shallow(_Parser(tokenize(text, names), 0, names).whole())
    except FormulaError as error:
        raise InputError(field, f"In “{text.strip()[:60]}”: {error.args[0]}") from None


def _shallow(expression: Expression) -> Expression:
    level = [expression]
    for _ in range(MAX_DEPTH):
        level = [child for node in level for child in children(node)]
    if level:
        raise FormulaError(_TOO_DEEP)
    return expression


def _right_side(tokens: list[Token]) -> list[Token]:
    texts = [token.text for token in tokens]
    if "=" not in texts:
        return tokens
    equals = texts.index("=")
    name = tokens[0]
    is_response = name.kind == "name" and not _VARIABLE.fullmatch(name.text)
    if not is_response or name.text.lower() in _SPELLINGS or not _is_of_x(texts[1:equals]):
        raise FormulaError("only y can stand before “=”. Solve the formula for y.", name.position)
    return tokens[equals + 1 :]


def _is_of_x(texts: list[str]) -> bool:
    return "".join(texts).lower() in ("", "(x)")


class _Parser:
    def __init__(
        self, tokens: list[Token], predictors: int, names: Mapping[str, Expression] | None = None
    ) -> None:
        self.names = names
        self.tokens = tokens
        self.predictors = predictors
        self.index = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        self.index += 1
        return self.tokens[self.index - 1]

    def skip(self, text: str) -> bool:
        found = self.next.text == text
        self.index += found
        return found

    def factor_follows(self) -> bool:
        return self.next.kind == "name" or self.next.text in _BRACKETS

    def whole(self) -> Expression:
        expression = self.sum()
        if self.next.kind != "end":
            raise self.unexpected()
        return expression

    def unexpected(self) -> FormulaError:
        token = self.next
        if token.kind == "end":
            return FormulaError("the formula stops where a value should follow.", token.position)
        if token.kind == "number":
            return FormulaError(f"put a sign such as * or ^ before {token.text}.", token.position)
        if token.text == ",":
            message = "write decimals with a point. Only min and max take several arguments."
            return FormulaError(message, token.position)
        return FormulaError(f"“{token.text}” is not expected here.", token.position)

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
        if base in (Symbol("e"), _EULER) and "e" not in (self.names or ()):
            return Call("exp", exponent)
        if base == Symbol(first.text) and _TIMES_E.fullmatch(first.text) and variables(exponent):
            factor = parse(first.text[:-1], self.predictors)  # ae^(bx)
            return Operation("*", factor, Call("exp", exponent))
        return Operation("^", base, exponent)

    def exponent(self, base: Expression) -> Expression:
        is_bracketed = self.next.text in _BRACKETS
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
        if self.next.kind == "number":
            return Number(float(self.take().text))
        if self.next.kind == "name":
            return self.named(self.take())
        if self.next.text not in _BRACKETS:
            raise self.unexpected()
        return self.bracketed(several=False)[0]

    def bracketed(self, several: bool) -> list[Expression]:
        opening = self.take()
        inside = [self.sum()]
        while several and self.skip(","):
            inside.append(self.sum())
        if self.skip(_BRACKETS[opening.text]):
            return inside
        if self.next.kind == "end":
            raise FormulaError(f"this “{opening.text}” is never closed.", opening.position)
        raise self.unexpected()

    def named(self, token: Token) -> Expression:
        name, is_called = token.text, self.next.text in _BRACKETS
        if name.lower() in _SPELLINGS and is_called:
            return _SPELLINGS[name.lower()](self.atom())
        if is_called and (extreme := _EXTREMES.get(name.lower())):
            return self.extreme(extreme, token)
        if self.names and (known := closest(name, self.names)):
            return self.names[known]
        if bare := _BARE_FUNCTION.fullmatch(name.lower()):
            function = next(filter(None, bare.groups()))
            message = f"{function} needs brackets straight after it, as in {function}(x)."
            raise FormulaError(message, token.position)
        if name in ("pi", "Pi", "PI"):
            return Pi()
        return self.unlisted(token, is_called)

    def unlisted(self, token: Token, is_called: bool) -> Expression:
        name = token.text
        if self.names is not None:
            if name == "e":
                return _EULER
            advice = f" Use {listing(list(self.names), 12)}." if self.names else ""
            raise FormulaError(f"“{name}” is not known here.{advice}", token.position)
        if match := _VARIABLE.fullmatch(name):
            return self.variable(match[1], token)
        if name == "y":
            raise FormulaError("y cannot stand on the right. Solve for y.", token.position)
        if is_called and not _ONE_LETTER.fullmatch(name):
            message = f"“{name}” is not a known function. To multiply, write * between the factors."
            raise FormulaError(message, token.position)
        return Symbol(name)

    def extreme(self, name: Literal["min", "max"], token: Token) -> Expression:
        arguments = self.bracketed(several=True)
        if len(arguments) < 2:
            message = f"{name} needs two values, as in {name}(x, 0). To multiply, write {name}*."
            raise FormulaError(message, token.position)
        return reduce(partial(Operation, name), arguments)

    def variable(self, number: str | None, token: Token) -> Variable:
        index = int(number or 1) - 1
        if index < self.predictors and (number or self.predictors == 1):
            return Variable(index)
        if self.predictors == 1:
            message = f"the data have only x, and no {token.text}. For a power, write x^{number}."
        else:
            message = f"the data have x1 to x{self.predictors}, and no {token.text}."
        raise FormulaError(message, token.position)
