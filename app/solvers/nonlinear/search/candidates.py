"""Starting values from the formula's structure and the data's scales.

A parameter's units follow from where it stands. The argument of exp or tanh must vary by a few
units across the data, and that of sin by some whole cycles. Terms that are added must be of like
size, or cancel at some row, as x − c does at a peak. So each node is given a random goal of that
kind, and passes it down until it reaches a parameter. No name or unit plays any part.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ....arrays import TINY, Floats, Integers, Mask
from ....formula.evaluation import value_of
from ....formula.expression import Call, Expression, Operation, Symbol
from ....formula.structure import factors, symbols, terms, variables
from ..model import PERIODIC
from .residual_features import ResidualFeatures


@dataclass(frozen=True)
class _Goal:
    """What a part of the formula should come to. Arrays broadcast to (samples, candidates, 1)."""

    rows: Integers
    level: Floats
    """The value wanted at those rows."""
    spread: Floats | None = None
    """The amount by which a function's argument should vary across the data."""
    is_angle: bool = False

    def times(self, factor: Floats | float) -> "_Goal":
        """Return the goal for this part multiplied by a factor."""
        spread = None if self.spread is None else self.spread * factor
        return _Goal(self.rows, self.level * factor, spread, self.is_angle)


def draw(features: ResidualFeatures, known: Mapping[str, Floats], count: int) -> Floats:
    """Return `count` candidates for each sample, shaped (samples, count, parameters).

    They have the `known` values, and 1 for each linear parameter.
    """
    problem = features.problem
    drawing = _Drawing(features, dict(known), count)
    for term, sign in terms(problem.model.expression):
        if any(name not in drawing.values for name in problem.model.nonlinear_names):
            rows = features.rows(count)
            drawing.aim(term, _Goal(rows, sign * problem.response.take(rows)))
    candidates = np.ones((len(features.samples), count, len(problem.model.names)))
    for index, name in enumerate(problem.model.names):
        candidates[..., index : index + 1] = drawing.values.get(name, 1.0)
    return candidates


@dataclass
class _Drawing:
    """The values drawn so far, and the rules that draw the rest.

    The chances and ranges in the rules only spread the candidates, and no result rests on them.
    They were tuned on the seeded problems of benchmarks/accuracy.py.
    """

    features: ResidualFeatures
    values: dict[str, Floats]
    count: int

    def aim(self, node: Expression, goal: _Goal | None) -> None:
        """Give a value to each parameter in the node that has none."""
        if not self.is_open(node):
            return
        if isinstance(node, Symbol):
            self.values[node.name] = self.bounded(node.name, (goal or self.any_goal()).level)
        elif len(added := terms(node)) > 1:
            self.aim_sum(added, goal)
        elif (multiplied := factors(node)) != [(node, 1)]:
            self.aim_product(multiplied, goal)
        elif isinstance(node, Call):
            self.aim_call(node, goal)
        elif isinstance(node, Operation) and node.operator == "^":
            self.aim_power(node.left, node.right, goal)
        elif isinstance(node, Operation):  # min or max, whose sides should cross within the data
            self.aim(Operation("-", node.left, node.right), self.zero_at_a_row())

    def bounded(self, name: str, level: Floats) -> Floats:
        """Return the level, reflected in a bound that it passes, or else drawn between the two."""
        problem = self.features.problem
        cells = self.features.samples, problem.model.names.index(name), None, None
        low, high = problem.low[cells], problem.high[cells]
        level = np.where(level < low, 2 * low - level, level)
        level = np.where(level > high, 2 * high - level, level)
        return np.where(level < low, low + (high - low) * self.uniform(), level)

    def aim_sum(self, added: list[tuple[Expression, float]], goal: _Goal | None) -> None:
        """Aim each term: those of a set size first, and constants last, to place the rest."""
        added.sort(key=lambda t: (self.is_open(t[0]), not variables(t[0]), self.is_elastic(t[0])))
        for index, (term, sign) in enumerate(added):
            if not self.is_open(term):
                continue
            if goal and goal.spread is not None and variables(term):
                spread = self.turns(term) if goal.is_angle else self.spreads()
                self.aim(term, replace(goal, spread=spread * self.signs()) if index else goal)
            elif index:
                self.aim(term, self.beside(added[:index], term, goal).times(sign))
            elif goal and goal.level.any():
                self.aim(term, goal.times(sign * self.between(0.1, 2)))
            else:
                self.aim(term, None)

    def beside(
        self, others: list[tuple[Expression, float]], term: Expression, goal: _Goal | None
    ) -> _Goal:
        """Return a goal for a term that is added to others already known.

        At random, it is of like size, cancels them just beyond the data or at some row, or brings
        the sum to its goal.
        """
        rows = goal.rows if goal else self.rows()
        here = sum(sign * self.value(other, rows) for other, sign in others)
        ratio = np.where(self.chance(0.5), self.between(0.2, 5), self.between(1e-4, 1e4))
        level = here * ratio * self.signs(0.75)
        is_constant = not variables(term)
        if any(variables(other) for other, _ in others):
            across = np.asarray(sum(sign * self.value(other) for other, sign in others))
            low, high = across.min(axis=-1, keepdims=True), across.max(axis=-1, keepdims=True)
            gap = (high - low) * self.between(1e-3, 30)
            past_an_end = np.where(self.chance(0.65), gap - low, -high - gap)
            level = np.where(self.chance(0.4 if is_constant else 0.1), past_an_end, level)
            here = here + (high - low) * (self.uniform() - 0.5) / self.features.problem.size
            level = np.where(self.chance(0.15), -here, level)
        if goal:
            level = np.where(self.chance(0.8 if is_constant else 0.3), goal.level - here, level)
        return _Goal(rows, level)

    def aim_product(self, multiplied: list[tuple[Expression, float]], goal: _Goal | None) -> None:
        """Aim each factor: those with a shape of their own first. The last meets the goal."""
        multiplied.sort(key=lambda f: (isinstance(f[0], Symbol), not variables(f[0])))
        for index, (factor, power) in enumerate(multiplied):
            if not self.is_open(factor):
                continue
            others = multiplied[:index] + multiplied[index + 1 :]
            is_last = not any(self.is_open(other) for other, _ in others)
            if is_last and (goal or isinstance(factor, Symbol)):
                self.aim(factor, self.remainder(goal or self.any_goal(), others, factor, power))
            elif power > 0 and power % 1 == 0 and len(terms(factor)) > 1 and variables(factor):
                self.aim(factor, self.zero_at_a_row())
            else:
                self.aim(factor, None)

    def remainder(
        self, goal: _Goal, others: list[tuple[Expression, float]], factor: Expression, power: float
    ) -> _Goal:
        """Return the goal for one factor of a product, given the others."""
        here = self.product(others, goal.rows)
        wanted = goal.level / here
        if goal.spread is not None and variables(factor):
            spread = np.abs(goal.spread / here) ** (1 / abs(power)) * self.signs()
            level = wanted if power == 1 else self.uniform() - 0.5
            return _Goal(goal.rows, level, spread, goal.is_angle)
        # A squared factor, as in a peak, takes a squared spread.
        degrees = [abs(power) for other, power in others if variables(other)]
        if goal.spread is not None and degrees:
            across = np.ptp(self.product(others), axis=-1, keepdims=True)
            if goal.is_angle:
                wanted = goal.spread / across
            else:
                spread = goal.spread * np.abs(goal.spread) ** (min(max(degrees), 4) - 1)
                wanted = spread / np.where(self.chance(0.8) & (across < np.inf), across, here)
        sign = np.sign(wanted) if power % 2 == 1 else 1
        return _Goal(goal.rows, sign * np.abs(wanted) ** (1 / power))

    def aim_call(self, node: Call, goal: _Goal | None) -> None:
        """Aim a function's argument at the range in which the function does something."""
        rows = goal.rows if goal else self.rows()
        argument, varying = node.argument, variables(node.argument)
        if node.function == "abs":
            self.aim_product([(argument, 1)], goal)
        elif node.function in ("step", "sign"):
            self.aim(argument, self.zero_at_a_row())
        elif node.function in ("ln", "log2", "log10"):
            self.aim(argument, _Goal(rows, np.exp(goal.level)) if goal and not varying else None)
        elif node.function in PERIODIC and varying:
            spread = self.turns(argument) / (2 if node.function == "tan" else 1)
            self.aim(argument, _Goal(rows, 2 * np.pi * (self.uniform() - 0.5), spread, True))
        else:
            level = 4 * (self.uniform() - 0.5)
            if goal and node.function == "exp":
                level = np.log(np.abs(goal.level) + TINY)
            self.aim(argument, _Goal(rows, level, self.spreads() if varying else None))

    def aim_power(self, base: Expression, exponent: Expression, goal: _Goal | None) -> None:
        """Aim the exponent at a modest size, and then the base at the goal."""
        if variables(exponent):
            self.aim(Call("exp", Operation("*", exponent, Call("ln", base))), goal)
            return
        rows = goal.rows if goal else self.rows()
        level = self.between(0.2, 6) * self.signs()
        if not self.is_open(base) and variables(base):
            across = np.ptp(np.log(self.value(base)), axis=-1, keepdims=True)
            level = np.where(self.chance(0.5) & (across < np.inf), self.spreads() / across, level)
        self.aim(exponent, _Goal(rows, level))
        if goal is None:
            self.aim(base, None)
        else:
            size = goal.level if goal.spread is None else self.between(0.2, 5)
            self.aim(base, _Goal(rows, np.abs(size) ** (1 / self.value(exponent, rows))))

    def is_open(self, node: Expression) -> bool:
        """Return whether the node has a parameter with no value yet."""
        return any(name not in self.values for name in symbols(node))

    def is_elastic(self, term: Expression) -> bool:
        """Return whether a parameter that has no value yet can give the term any size."""
        return any(isinstance(part, Symbol) and self.is_open(part) for part, _ in factors(term))

    def value(self, node: Expression, rows: Integers | None = None) -> Floats:
        """Return the node's value at a row for each candidate, or else across the data."""
        if rows is None:
            return value_of(node, self.values, self.features.outline)
        return value_of(node, self.values, [x.take(rows) for x in self.features.problem.points])

    def product(
        self, multiplied: list[tuple[Expression, float]], rows: Integers | None = None
    ) -> Floats:
        """Return the product of these factors to their powers, placed as `value` does."""
        total = np.ones((self.count, 1))
        for factor, power in multiplied:
            total = total * self.value(factor, rows) ** power
        return total

    def zero_at_a_row(self) -> _Goal:
        return _Goal(self.rows(), np.zeros((self.count, 1)))

    def any_goal(self) -> _Goal:
        return _Goal(self.rows(), self.between(0.1, 10) * self.signs(0.8))

    def spreads(self) -> Floats:
        """Return spreads of an argument, from nearly straight to a feature a few rows wide."""
        sharpest = max(100, min(self.features.problem.size, 2000))
        spreads = np.where(self.chance(0.6), self.between(0.5, 30), self.between(0.05, sharpest))
        return spreads * self.signs()

    def turns(self, angle: Expression) -> Floats:
        """Return spreads of an angle across the data, in radians."""
        return 2 * np.pi * self.features.cycles(min(variables(angle)), self.count)

    def rows(self) -> Integers:
        return self.features.rows(self.count)

    def uniform(self) -> Floats:
        return self.features.random.random((self.count, 1))

    def chance(self, probability: float) -> Mask:
        return self.uniform() < probability

    def signs(self, positive: float = 0.5) -> Floats:
        return np.where(self.chance(positive), 1.0, -1.0)

    def between(self, low: float, high: float) -> Floats:
        """Return values drawn evenly in their logarithm."""
        return low * (high / low) ** self.uniform()
