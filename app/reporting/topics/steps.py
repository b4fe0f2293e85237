"""The calculation as a student would set it out, from the solver's own sums."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations_with_replacement, groupby
from math import isnan

from ...fitting.fit import Fit
from ...fitting.parts import NormalEquations
from ...fitting.statistics import square_root
from ...formula.expression import Call, Expression, Number, Operation, Symbol
from ...rounding import LongDecimal, number_text
from ...typography import superscript
from ..notations import FLAT_MATHML, MATHML

_SHORT_FRACTION = 10**7
"""A fraction with a larger numerator or denominator is no help to a reader."""
_RESULT_DIGITS = 10
"""A pocket calculator shows about this many digits."""

Step = list[str]
"""MathML for the sides of one chain of equalities."""


@dataclass(frozen=True)
class Calculation:
    """The steps by which a reader can check a linear fit by hand."""

    fit: Fit
    equations: NormalEquations
    letters: Sequence[str]
    """These stand for each predictor, and then for the response."""
    symbols: Sequence[Symbol]
    digits: int
    """The numbers that a reader calculates with have this many digits."""

    @property
    def _has_correlation(self) -> bool:
        """Whether the terms are those of a straight line, whose r is Pearson's."""
        return len(self.equations.terms) == 2

    @cached_property
    def sums(self) -> dict[tuple[int, ...], Fraction]:
        """Each sum by the columns that it multiplies, lowest powers first. () is the count."""
        terms = [*self.equations.terms, (len(self.letters) - 1,)]
        pairs = combinations_with_replacement(range(len(terms)), 2)
        found = {tuple(sorted(terms[i] + terms[j])): self.equations.sums[i][j] for i, j in pairs}
        if self.fit.sample.weighting is None:
            del found[()]
        return dict(sorted(found.items(), key=lambda item: (len(item[0]), item[0])))

    @property
    def headings(self) -> list[str]:
        return [self._product_name(term) for term in self.sums]

    def equations_to_solve(self, rows: Sequence[int]) -> Iterator[tuple[Step, Step]]:
        """Yield these normal equations in symbols, each again with the numbers in."""
        terms, sums, parameters = self.equations.terms, self.equations.sums, self.fit.parameters
        symbols = self.symbols
        unknowns = [
            Number(p.value) if p.fixed else s for p, s in zip(parameters, symbols, strict=True)
        ]
        for i in rows:
            names = [self._sum_name(terms[i] + term) for term in (*terms, (len(self.letters) - 1,))]
            numbers = [self._number(total) for total in sums[i]]
            yield (
                _step(_dot(symbols, names[:-1]), names[-1]),
                _step(_dot(numbers[:-1], unknowns), numbers[-1]),
            )

    def solution(self) -> Iterator[Step]:
        """Yield each free parameter as a fraction, if that is short, and as a decimal."""
        solved = zip(self.fit.parameters, self.symbols, self.equations.solution, strict=True)
        for parameter, symbol, value in solved:
            if parameter.fixed:
                continue
            sides: list[Expression] = [symbol, self._number(value)]
            if 1 < value.denominator < _SHORT_FRACTION and abs(value.numerator) < _SHORT_FRACTION:
                sides.insert(1, _over(Number(value.numerator), Number(value.denominator)))
            yield _step(*sides)

    def spreads(self) -> Iterator[Step]:
        """Yield the steps to the sums of squares and of products about the means."""
        last = len(self.letters) - 1
        pairs = [(i, i) for i in range(last + 1)] + [(0, 1)] * self._has_correlation
        count = self.equations.sums[0][0]
        for i, j in pairs:
            terms = (i, j), (i,), (j,)
            yield _step(
                self._spread_name(i, j),
                _about_means(*map(self._sum_name, terms), self._sum_name(())),
                _about_means(*(self._number(self.sums[t]) for t in terms), self._number(count)),
                _result(self._spread(i, j)),
            )

    def figures(self) -> Iterator[Step]:
        """Yield the steps to SSE, r, the standard error and each standard deviation."""
        statistics, last = self.fit.statistics, len(self.letters) - 1
        sse, total = _result(statistics.deviance), _result(statistics.null_deviance)
        yield _step(Symbol("SSE"), *self._sse_sides(), sse)
        if not isnan(self.fit.r):
            if self._has_correlation:
                pairs = (0, 1), (0, 0), (1, 1)
                names = _correlation(*(self._spread_name(*pair) for pair in pairs))
                numbers = _correlation(*(_result(self._spread(*pair)) for pair in pairs))
            else:
                names = _root_of_share(Symbol("SSE"), self._spread_name(last, last))
                numbers = _root_of_share(sse, total)
            yield _step(Symbol("r"), names, numbers, _figure(self.fit.r))
        if statistics.degrees_of_freedom:
            yield _root_step(
                "s", Symbol("SSE"), statistics.deviance, statistics.size, statistics.free_parameters
            )
        if self.fit.sample.weighting is None and statistics.size > 1:
            for i, letter in enumerate(self.letters):
                name, spread = self._spread_name(i, i), self._spread(i, i)
                yield _root_step(f"σ_{letter}", name, spread, statistics.size, 1)

    def _sse_sides(self) -> list[Expression]:
        if any(parameter.fixed for parameter in self.fit.parameters):
            return [Symbol(f"Σ{'w' if self.fit.sample.weighting else ''}e²")]
        last = (len(self.letters) - 1,)
        names = [self._sum_name(term + last) for term in self.equations.terms]
        *totals, squares = map(self._number, self.equations.sums[-1])
        return [
            Operation("-", self._sum_name(last + last), _dot(self.symbols, names)),
            Operation("-", squares, _dot([*map(self._number, self.equations.solution)], totals)),
        ]

    def _number(self, value: Fraction) -> Expression:
        return Number(LongDecimal.of(value, self.digits))

    def _spread(self, i: int, j: int) -> Fraction:
        return self.sums[i, j] - self.sums[i,] * self.sums[j,] / self.equations.sums[0][0]

    def _spread_name(self, i: int, j: int) -> Symbol:
        return Symbol(f"S_{self.letters[i]}{self.letters[j]}")

    def _product_name(self, term: Sequence[int]) -> str:
        powers = ((self.letters[i], len(list(run))) for i, run in groupby(sorted(term)))
        name = "".join(letter + (superscript(k) if k > 1 else "") for letter, k in powers)
        return f"w{name}" if self.fit.sample.weighting else name

    def _sum_name(self, term: Sequence[int]) -> Symbol:
        return Symbol(f"Σ{name}" if (name := self._product_name(term)) else "n")


def _step(*sides: Expression) -> Step:
    return [(FLAT_MATHML if isinstance(side, Call) else MATHML).write(side) for side in sides]


def _result(value: Fraction) -> Expression:
    return Number(LongDecimal.of(value, _RESULT_DIGITS))


def _figure(value: float) -> Expression:
    return Number(float(number_text(value)))


def _over(top: Expression, bottom: Expression) -> Expression:
    return Operation("/", top, bottom)


def _dot(left: Sequence[Expression], right: Sequence[Expression]) -> Expression:
    products: list[Expression] = [Operation("*", a, b) for a, b in zip(left, right, strict=True)]
    return reduce(lambda a, b: Operation("+", a, b), products)


def _about_means(*parts: Expression) -> Expression:
    both, a, b, count = parts
    return Operation("-", both, _over(Operation("*", a, b), count))


def _correlation(xy: Expression, xx: Expression, yy: Expression) -> Expression:
    return _over(xy, Call("sqrt", Operation("*", xx, yy)))


def _root_of_share(part: Expression, whole: Expression) -> Expression:
    return Call("sqrt", Operation("-", Number(1), _over(part, whole)))


def _root_step(name: str, top: Symbol, value: Fraction, count: int, lost: int) -> Step:
    return _step(
        Symbol(name),
        Call("sqrt", _over(top, Operation("-", Symbol("n"), Number(lost)))),
        Call("sqrt", _over(_result(value), Number(count - lost))),
        _figure(square_root(value / (count - lost))),
    )
