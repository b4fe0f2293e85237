"""The quantities to derive from a fit: those that its model declares, then the user's."""

from functools import lru_cache

from ..fitting.fit import Fit
from ..formula.algebra import substitute
from ..formula.expression import Expression, Symbol
from ..formula.parser import parse_over
from ..formula.statements import parse_derived
from ..inference.derived import Quantity, must_be_positive
from ..inference.significance import Bounds
from ..models.declaration import Derived, Model


def quantities_of(model: Model, fit: Fit, typed: str, bounds: Bounds) -> tuple[Quantity, ...]:
    parameters = tuple(parameter.name for parameter in fit.parameters)
    declared = _declared(model.derived, parameters)
    if not typed.strip():
        return declared
    positive = frozenset(name for name, (low, _) in bounds.items() if low >= 0)
    return _with_typed(declared, typed, parameters, positive)


@lru_cache(maxsize=128)
def _declared(declared: tuple[Derived, ...], parameters: tuple[str, ...]) -> tuple[Quantity, ...]:
    names: dict[str, Expression] = {name: Symbol(name) for name in parameters}
    quantities = []
    for each in declared:
        expression = names[each.name] = parse_over(each.formula, names, "derive")
        quantities.append(
            Quantity(each.name, expression, each.symbol, each.meaning, each.is_positive, True)
        )
    return tuple(quantities)


@lru_cache(maxsize=1)  # Every group asks for the same.
def _with_typed(
    declared: tuple[Quantity, ...], text: str, parameters: tuple[str, ...], positive: frozenset[str]
) -> tuple[Quantity, ...]:
    """A typed line may use a declared quantity, or take its name and so its place."""
    defined = {line.partition("=")[0].strip() for line in text.replace(";", "\n").splitlines()}
    kept = {each.name: each for each in declared if each.name not in defined}
    meanings = {name: each.expression for name, each in kept.items()}
    positive |= {name for name, each in kept.items() if each.is_positive}
    typed = [
        Quantity(name, substitute(formula, meanings), name, "", must_be_positive(formula, positive))
        for name, formula in parse_derived(text, [*parameters, *kept]).items()
    ]
    return (*kept.values(), *typed)
