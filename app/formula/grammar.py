"""Turn tokens into a tree, as a formula is read on paper. Where it could mean two things, ask."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Literal, get_args

from .algebra import ONE
from .conditions import CHOICES, choice, comparison, negated
from .evaluation import FUNCTIONS
from .expression import Call, Comparison, Expression, Negation, Number, Operation, Pi, Symbol
from .functions import ARGUMENTS, DEFINITIONS, EXTREMES, is_function
from .structure import children, variables
from .tokens import BRACKETS, FormulaError, Token, Tokens, texts_of, tokenize

MAX_DEPTH = 60
"""Deep enough for any formula on paper, and far short of Python's limit on recursion."""
MAX_NODES = 4000
"""Definitions that use each other can double a formula's size with every line."""
EULER = Call("exp", ONE)
ONE_LETTER = re.compile(r"[^\W\d_](?:_?\d+)?")
COMPARISONS: dict[str, Comparison] = {sign: sign for sign in get_args(Comparison)} | {"=": "=="}
AND, OR, NOT = ("and", "&", "&&"), ("or", "|", "||"), ("not", "!")

Resolver = Callable[[Token, bool], Expression]
"""This returns what a name stands for, given whether a bracket follows it."""

_TIMES_E = re.compile(rf"({ONE_LETTER.pattern})?([xX])?e")
_CONCENTRATION = re.compile(r"\[[A-WYZ]\w*\]")  # as in Vmax[S]
_CONSTANTS: dict[str, Expression] = {"pi": Pi(), "Pi": Pi(), "PI": Pi(), "ℯ": EULER}
_TOO_DEEP = f"The formula is more than {MAX_DEPTH} operations deep. Simplify it."


def is_constant(token: Token) -> bool:
    """Return whether the token is π or ℯ. A column headed Pi, for phosphate, is neither."""
    return token.text in _CONSTANTS and not (token.is_whole and token.text != "pi")


def tree(tokens: Tokens, resolve: Resolver) -> Expression:
    """Return the tree of a model's expression, in which `resolve` gives each name its meaning."""
    parser = Parser(tokens, resolve)
    return parser.finished(parser.sum())


class Parser:
    """A recursive-descent parser with a method for each level of precedence, loosest first.

    Conditions become steps, as models need. The parser of computed columns overrides that.
    """

    def __init__(self, tokens: Tokens, resolve: Resolver) -> None:
        kept = [token for token in tokens if token.kind != "break"]
        end = kept[-1].position + len(kept[-1].text) if kept else 0
        self.tokens = [*kept, Token("end", "", end)]
        self.resolve = resolve
        self.index = 0
        self.depth = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self) -> Token:
        """Return the next token, and move past it."""
        self.index += 1
        return self.tokens[self.index - 1]

    def skip(self, *texts: str) -> bool:
        """Move past these tokens if they come next, in this order, and return whether they did."""
        found = texts_of(self.tokens[self.index : self.index + len(texts)]) == list(texts)
        if found:
            self.index += len(texts)
        return found

    def skip_sign(self, spellings: Sequence[str]) -> bool:
        """Move past a sign that has any of these spellings, and return whether one came next."""
        return self.next.kind == "sign" and any(map(self.skip, spellings))

    def factor_follows(self) -> bool:
        return self.next.kind == "name" or self.next.text in BRACKETS

    def finished(self, expression: Expression) -> Expression:
        """Return the expression, provided that it used every token and is within the limits."""
        if self.next.kind != "end":
            raise self.unexpected()
        level, count = [expression], 0
        for _ in range(MAX_DEPTH):
            level = [child for node in level for child in children(node)]
            if not level:
                return expression
            if (count := count + len(level)) > MAX_NODES:
                raise FormulaError("Written out in full, the formula is too long. Simplify it.")
        raise FormulaError(_TOO_DEEP)

    def unexpected(self) -> FormulaError:
        """Return the refusal of the next token."""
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

    def condition(self) -> Expression:
        """Return the next condition, whose parts `or` joins."""
        test = self.conjunction()
        while self.skip_sign(OR):
            test = self.joined(test, "or", self.conjunction())
        return test

    def conjunction(self) -> Expression:
        """Return the next run of conditions that `and` joins."""
        test = self.negation()
        while self.skip_sign(AND):
            test = self.joined(test, "and", self.negation())
        return test

    def negation(self) -> Expression:
        """Return the next comparison, after any number of `not`."""
        is_negated = False
        while self.skip_sign(NOT):
            is_negated = not is_negated
        return negated(self.comparison()) if is_negated else self.comparison()

    def comparison(self) -> Expression:
        """Read a value, or a chain such as 2 < x <= 60, which holds where each link does."""
        operands, signs = [self.sum()], []
        while self.next.text in COMPARISONS:
            signs.append(COMPARISONS[self.take().text])
            operands.append(self.sum())
        links = zip(pairwise(operands), signs, strict=True)
        tests = [comparison(left, sign, right) for (left, right), sign in links]
        return self.all_of(tests) if tests else operands[0]

    def all_of(self, tests: Sequence[Expression]) -> Expression:
        return reduce(lambda left, right: self.joined(left, "and", right), tests)

    def joined(self, left: Expression, word: Literal["and", "or"], right: Expression) -> Expression:
        """Return the test that both of two tests hold, or that either does."""
        return Operation("*" if word == "and" else "max", left, right)

    def chosen(self, test: Expression, then: Expression, otherwise: Expression) -> Expression:
        """Return the value of if(test, then, otherwise)."""
        return choice(test, then, otherwise)

    def sum(self) -> Expression:
        """Return the next run of products that + and − join."""
        total = self.product()
        while self.next.text in ("+", "-"):
            total = Operation("+" if self.take().text == "+" else "-", total, self.product())
        return total

    def product(self) -> Expression:
        """Return the next run of factors. One such as a/b c, which reads two ways, is refused."""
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
        """Return the next power, with any signs before it."""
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
        """Read a power. Under an exponent that varies with x, e is Euler's number."""
        first = self.next
        base = self.atom()
        if not self.skip("^"):
            return base
        exponent = self.exponent(base)
        if base == EULER or (base == Symbol("e") and variables(exponent)):
            return Call("exp", exponent)
        times_e = _TIMES_E.fullmatch(first.text)  # ae^(bx)
        if times_e and base == Symbol(first.text) and variables(exponent):
            names = [Token("name", name, first.position) for name in times_e.groups() if name]
            return Operation("*", tree(names, self.resolve), Call("exp", exponent))
        return Operation("^", base, exponent)

    def exponent(self, base: Expression) -> Expression:
        """Read an exponent, and refuse a factor after it that may be meant as part of it."""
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
        """Return the next number, name or expression in brackets."""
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
        """Read a bracket, in which commas may separate `several` values."""
        opening = self.take()
        inside = [self.condition()]
        while several and self.skip(","):
            self.skip("base", "=")
            inside.append(self.condition())
        if self.skip(BRACKETS[opening.text]):
            return inside
        if self.next.kind == "end":
            raise FormulaError(f"this “{opening.text}” is never closed.", opening.position)
        raise self.unexpected()

    def named(self, token: Token) -> Expression:
        """Read what starts with a name: a constant, a variable, a parameter or a function."""
        if token.text.lower() in ("sin", "cos", "tan") and any(
            self.skip(*square) for square in ("^2", "^(2)", "^{2}")
        ):
            return Operation("^", self.named(token), Number(2))
        is_called = self.next.text in BRACKETS
        if not (is_called and self.is_function(token.text)):
            ahead = "".join(texts_of(self.tokens[self.index : self.index + 3]))
            is_called &= not _CONCENTRATION.fullmatch(ahead)
            return _CONSTANTS[token.text] if is_constant(token) else self.resolve(token, is_called)
        opening = self.next.text
        arguments = self.bracketed(several=True)
        if token.text == "frac" and self.next.text == "{":
            arguments += self.bracketed(several=False)
        elif (token.text, opening, self.next.text) == ("sqrt", "[", "{"):  # LaTeX's nth root
            return Operation("^", self.atom(), Operation("/", ONE, arguments[0]))
        return self.call(token, arguments)

    def is_function(self, name: str) -> bool:
        return is_function(name)

    def call(self, token: Token, arguments: list[Expression]) -> Expression:
        """Return a function of these arguments, in terms of those that can be evaluated."""
        name = token.text.lower()
        if name in FUNCTIONS and len(arguments) == 1:
            return Call(name, arguments[0])
        if name in EXTREMES and len(arguments) > 1:
            return reduce(partial(Operation, "min" if name == "min" else "max"), arguments)
        if name in CHOICES and len(arguments) == 3:
            return self.chosen(*arguments)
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
