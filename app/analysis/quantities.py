"""The quantities to derive from a fit: those that its model declares, then the user's."""

import unicodedata
from functools import lru_cache
from math import nan

from ..fitting.fit import Fit
from ..formula.algebra import substitute
from ..formula.expression import Expression, Number, Symbol
from ..formula.parser import closest, parse_over
from ..formula.statements import parse_derived
from ..inference.derived import Quantity, must_be_positive
from ..inference.significance import Bounds
from ..models.declaration import Derived, Model
from .inputs import FitInput

Aliases = tuple[tuple[str, str], ...]
"""What the page calls something, and its name."""


def quantities_of(model: Model, data: FitInput, fit: Fit, bounds: Bounds) -> tuple[Quantity, ...]:
    """Return the quantities that the model declares, and then those that the user typed."""
    parameters = tuple(parameter.name for parameter in fit.parameters)
    void = frozenset(q.name for q in model.derived if q.requires and not q.requires(fit))
    declared = _declared(model.derived, parameters, void)
    if not data.request.derive.strip():
        return declared
    positive = frozenset(name for name, (low, _) in bounds.items() if low >= 0)
    # IC50 must do for every group, whichever way its own curve runs.
    aliases = (
        *((label, name) for name, label in data.design.labels.items()),
        *model.spellings.items(),
        *((each.symbol, each.name) for each in model.worded_for().derived),
    )
    return _with_typed(declared, data.request.derive, parameters, aliases, positive)


@lru_cache(maxsize=128)
def _declared(
    declared: tuple[Derived, ...], parameters: tuple[str, ...], void: frozenset[str]
) -> tuple[Quantity, ...]:
    """Return the model's own quantities. Those named in `void` have no value in this fit."""
    names: dict[str, Expression] = {name: Symbol(name) for name in parameters}
    quantities = []
    for each in declared:
        expression = Number(nan) if each.name in void else parse_over(each.formula, names, "derive")
        names[each.name] = expression
        quantities.append(
            Quantity(each.name, expression, each.symbol, each.meaning, each.is_positive, True)
        )
    return tuple(quantities)


@lru_cache(maxsize=2)  # Every group asks for the same.
def _with_typed(
    declared: tuple[Quantity, ...],
    text: str,
    parameters: tuple[str, ...],
    aliases: Aliases,
    positive: frozenset[str],
) -> tuple[Quantity, ...]:
    """Return both kinds. A typed line may use a declared quantity, or take its name and place."""
    lines = text.replace(";", "\n").splitlines()
    defined = {line.partition("=")[0].strip() for line in lines if "=" in line}
    kept = [each for each in declared if each.name not in defined]
    meanings: dict[str, Expression] = {name: Symbol(name) for name in parameters}
    meanings |= {each.name: each.expression for each in kept}
    positives = {*positive, *(each.name for each in kept if each.is_positive)}
    for alias, name in aliases:
        is_word = unicodedata.normalize("NFKC", alias).replace(".", "_").isidentifier()
        if is_word and name in meanings and not closest(alias, [*meanings, *defined]):
            meanings[alias] = meanings[name]
            if name in positives:
                positives.add(alias)
    typed = [
        Quantity(name, substitute(tree, meanings), name, "", must_be_positive(tree, positives))
        for name, tree in parse_derived(text, meanings).items()
    ]
    return (*kept, *typed)
