"""The terms of a linear model: columns, categories, computed terms, squares and products."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, product

from ..arrays import Floats
from ..formula.algebra import multiply, power
from ..formula.expression import Expression, Indicator, Number, Variable
from ..formula.notation import label_of
from ..formula.structure import variables, whole_powers
from ..messages import InputError

MOST_PARAMETERS = 200
"""The work of an exact solution grows faster than the cube of their number."""

Factors = tuple[tuple[Expression, int], ...]
"""What a term multiplies, each with its power."""


@dataclass(frozen=True)
class Coefficient:
    """A parameter of a linear model, with the expression that it multiplies."""

    name: str
    """The parameter's name, such as beta1, beta1_2 or beta2[virginica]."""
    label: str
    expression: Expression
    """What it multiplies."""


@dataclass(frozen=True)
class Term:
    """A predictor, or a product of several, with the coefficients that it brings to the model."""

    label: str
    factors: Factors
    coefficients: tuple[Coefficient, ...]
    """A term has one, or else one for each level of a category but its reference."""
    field: str
    """The field in which the user asked for the term."""

    @property
    def name(self) -> str:
        """The name of its coefficient, without any level of a category."""
        return self.coefficients[0].name.partition("[")[0]

    def is_within(self, other: "Term") -> bool:
        """Return whether the other term is one of its interactions."""
        return set(self.factors) < set(other.factors)


@dataclass(frozen=True)
class Predictor:
    """A column from which terms are made."""

    name: str
    field: str
    values: Floats
    levels: tuple[Indicator, ...] = ()
    """A category's levels, with its reference first."""

    @property
    def takes_square(self) -> bool:
        """Whether it has three values or more. With two, a square adds nothing."""
        is_between = (self.values > self.values.min()) & (self.values < self.values.max())
        return not self.levels and bool(is_between.any())


def linear_terms(
    predictors: Sequence[Predictor],
    chosen: int,
    computed: Sequence[Expression] = (),
    *,
    squares: bool = False,
    interactions: bool = False,
    has_intercept: bool = True,
) -> tuple[Term, ...]:
    """Return the terms: the first `chosen` predictors, the `computed` ones, and any products."""
    mains = [*map(Variable, range(chosen)), *computed]
    numbered = {str(n): _factors(main) for n, main in enumerate(mains, 1)}
    # ln(hp) is one more predictor, where wt² or wt·am is already a square or a product.
    plain = {
        number: factors[0][0]
        for number, factors in numbered.items()
        if len(factors) == 1 and factors[0][1] == 1
        if int(number) <= chosen or min(variables(factors[0][0])) >= chosen
    }
    fields = {str(n): each.field for n, each in enumerate(predictors[:chosen], 1)}
    typed = {frozenset(factors) for factors in numbered.values()}
    pairs = combinations(plain.items(), 2) if interactions else ()
    added: dict[str, dict[str, Factors]] = {
        "squares": _squares(plain, predictors) if squares else {},
        "interactions": {f"{i}_{j}": ((a, 1), (b, 1)) for (i, a), (j, b) in pairs},
    }
    for field, products in added.items():
        numbered |= {key: each for key, each in products.items() if frozenset(each) not in typed}
        fields |= dict.fromkeys(products, field)

    present = {frozenset(factors) for factors in [(), *numbered.values()]}
    codings = {key: _coding(each, predictors, present) for key, each in numbered.items()}
    if not has_intercept:  # The first category then has all its levels, which stand in for it.
        for key, factors in numbered.items():
            if (full := _coding(factors, predictors, present - {frozenset()})) != codings[key]:
                codings[key] = full
                break
    _require_room(codings.values(), fields.get(next(reversed(numbered), ""), "terms"))
    names = [predictor.name for predictor in predictors]
    return tuple(
        _term(f"beta{key}", factors, codings[key], names, fields.get(key, "terms"))
        for key, factors in numbered.items()
    )


def _factors(expression: Expression) -> Factors:
    powers: Counter[Expression] = whole_powers(expression)
    return tuple(powers.items()) if all(map(variables, powers)) else ((expression, 1),)


def _squares(
    plain: Mapping[str, Expression], predictors: Sequence[Predictor]
) -> dict[str, Factors]:
    return {
        f"{number}_{number}": ((base, 2),)
        for number, base in plain.items()
        if all(predictors[index].takes_square for index in variables(base))
    }


def _coding(
    factors: Factors,
    predictors: Sequence[Predictor],
    present: set[frozenset[tuple[Expression, int]]],
) -> list[Sequence[Expression]]:
    """Return the columns that stand for each factor.

    A reference level is left out only where the rest of the term is there to stand for it.
    """
    columns: list[Sequence[Expression]] = []
    for base, exponent in factors:
        if isinstance(base, Variable) and (levels := predictors[base.index].levels):
            has_rest = frozenset(factors) - {(base, exponent)} in present
            columns.append(levels[1:] if has_rest else levels)
        else:
            columns.append([power(base, Number(exponent))])
    return columns


def _require_room(codings: Iterable[list[Sequence[Expression]]], field: str) -> None:
    count = 1 + sum(math.prod(map(len, coding)) for coding in codings)
    if count > MOST_PARAMETERS:
        raise InputError(
            field,
            f"That makes {count:,} parameters, and a model may have {MOST_PARAMETERS}. "
            "Use fewer predictors, levels or interactions.",
        )


def _term(
    name: str,
    factors: Factors,
    coding: list[Sequence[Expression]],
    names: Sequence[str],
    field: str,
) -> Term:
    def label(parts: Iterable[Expression]) -> str:
        return " × ".join(label_of(part, names) for part in parts)

    def coefficient(parts: tuple[Expression, ...]) -> Coefficient:
        levels = ":".join(part.level for part in parts if isinstance(part, Indicator))
        return Coefficient(
            f"{name}[{levels}]" if levels else name, label(parts), reduce(multiply, parts)
        )

    whole = label(power(base, Number(exponent)) for base, exponent in factors)
    return Term(whole, factors, tuple(map(coefficient, product(*coding))), field)
