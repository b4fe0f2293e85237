"""Prepare a formula for fitting, by finding all that its structure tells the search."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ...arrays import Floats, Mask, Points
from ...formula.algebra import ONE, ZERO, add, substitute, subtract
from ...formula.derivatives import derivative
from ...formula.evaluation import Program, value_of
from ...formula.expression import Call, Expression, Number, Operation, Symbol
from ...formula.structure import factors, nodes, symbols, terms, variables

PERIODIC = ("sin", "cos", "tan")
_JUMPS = ("sign", "step")

_PROBES = 400
"""A hidden scale is sought at so many random places that many lie in any formula's domain."""
_STEEPEST_PROBE = 1e3
"""A place with a greater relative slope is near a pole or a zero, and would drown the others."""
_PROBE_ROUNDING = 1e-9
"""A power or a miss below this is 0 but for the rounding of the least squares."""


@dataclass(frozen=True)
class Scaling:
    """The change in each parameter that makes the whole curve s times as high.

    In k·q²·x/(1 + k·q·x), it is q times s with k over s. In exp(a + b·x), it is ln s added to a.
    The best s then has a closed form, although no parameter is linear.
    """

    powers: Floats
    shifts: Floats

    def applied(self, values: Floats, scales: Floats) -> Floats:
        """Return the values times s to their powers, plus their shifts times ln s."""
        return values * scales**self.powers + self.shifts * np.log(scales)


@dataclass(frozen=True, eq=False)
class PreparedModel:
    """A formula with its free parameters. Each fact about it is worked out when first needed."""

    expression: Expression
    names: tuple[str, ...]
    """The free parameters, linear ones first. Arrays of values are in this order."""
    linear: int
    """How many can be solved for in closed form, given the others."""
    slopes: tuple[Expression, ...]
    """The derivative by each parameter."""

    @property
    def nonlinear_names(self) -> tuple[str, ...]:
        return self.names[self.linear :]

    @cached_property
    def is_linear(self) -> Mask:
        return np.arange(len(self.names)) < self.linear

    @cached_property
    def is_phase(self) -> Mask:
        return np.array([name in self.phases for name in self.names])

    @cached_property
    def value(self) -> Program:
        return Program([self.expression], self.names)

    @cached_property
    def gradient(self) -> Program:
        """The derivative by each parameter, and then the value."""
        return Program([*self.slopes, self.expression], self.names)

    @cached_property
    def linear_parts(self) -> Program:
        """What each linear parameter or the hidden scale multiplies, and then the rest."""
        if self.scaling:
            return Program([self.expression, ZERO], self.names)
        rest = _without(self.expression, self.names[: self.linear])
        return Program([*self.slopes[: self.linear], rest], self.names)

    @cached_property
    def terms(self) -> Program | None:
        """What is added together, and then the sum, where a search could make that cancel."""
        added = [term for term, _ in terms(self.expression)]
        can_cancel = len(added) > 1 and 0 < self.linear < len(self.names)
        return Program([*added, self.expression], self.names) if can_cancel else None

    @cached_property
    def divisors(self) -> Program | None:
        """The sums whose zeros are poles that move with the parameters."""
        sums = {
            factor: None
            for node in nodes(self.expression)
            for factor, power in factors(node)
            if power < 0 and len(terms(factor)) > 1 and _is_adjustable(factor)
        }
        return Program(list(sums), self.names) if sums else None

    @cached_property
    def angles(self) -> tuple[Expression, ...]:
        """The arguments of the periodic functions whose frequency or phase is free."""
        arguments = (call.argument for call in _calls(self.expression, PERIODIC))
        return tuple(dict.fromkeys(filter(_is_adjustable, arguments)))

    @cached_property
    def phases(self) -> Mapping[str, Expression]:
        """The parameters that only shift an angle, each with how fast it does."""
        rates = [(n, derivative(angle, n)) for angle in self.angles for n in symbols(angle)]
        return {n: rate for n, rate in rates if not variables(rate) and n not in symbols(rate)}

    @cached_property
    def has_kinks(self) -> bool:
        """Whether the curve has a corner or a jump that moves with the parameters."""
        operations = (n for n in nodes(self.expression) if isinstance(n, Operation))
        kinks: list[Expression] = [node for node in operations if node.operator in ("min", "max")]
        kinks += _calls(self.expression, ("abs", *_JUMPS))
        return any(map(_is_adjustable, kinks))

    @cached_property
    @np.errstate(all="ignore")
    def scaling(self) -> Scaling | None:
        """The scale that hides in the parameters of a formula that has no linear one.

        By Euler's theorem, Σ (power·θ + shift)·∂f/∂θ = f everywhere, and so at random places.
        """
        if self.linear:
            return None
        random = np.random.default_rng(0)
        values = random.uniform(0.2, 2, (len(self.names), _PROBES))
        points = random.uniform(0.2, 2, (1 + max(variables(self.expression), default=0), _PROBES))
        *slopes, fitted = np.broadcast_arrays(*self.gradient(values, list(points)), values[0])[:-1]
        rows = (np.vstack([values * slopes, slopes]) / fitted).T
        rows = rows[(np.abs(rows) < _STEEPEST_PROBE).all(axis=1)]
        if len(rows) < 2 * rows.shape[1]:  # So few could be fitted by chance.
            return None
        solution = np.linalg.lstsq(rows, np.ones(len(rows)), rcond=_PROBE_ROUNDING / 10)[0]
        powers, shifts = np.where(np.abs(solution) > _PROBE_ROUNDING, solution, 0).reshape(2, -1)
        if np.abs(rows @ solution - 1).max() > _PROBE_ROUNDING or (powers * shifts).any():
            return None
        return Scaling(powers, shifts)

    def domain(self, points: Points) -> tuple[Floats, Floats]:
        """Return the bounds beyond which the formula has no value, shaped (samples, parameters).

        In (x − h)^b, h can be no more than the least x.
        """
        high = np.full((len(points[0]), len(self.names)), np.inf)
        low = -high
        for index, offset, slope in self._edges:
            offsets, slopes = value_of(offset, {}, points), value_of(slope, {}, points)
            zeros = np.broadcast_to(0.0 - offsets / slopes, points[0].shape)
            is_known = np.isfinite(zeros)
            least = zeros.max(axis=1, where=is_known & (slopes > 0), initial=-np.inf)
            most = zeros.min(axis=1, where=is_known & (slopes < 0), initial=np.inf)
            low[:, index] = np.maximum(low[:, index], least)
            high[:, index] = np.minimum(high[:, index], most)
        return low, high

    @cached_property
    def _edges(self) -> list[tuple[int, Expression, Expression]]:
        """Each condition offset + slope·parameter ≥ 0, as the parameter, offset and slope."""
        edges = []
        for part in _never_negative(self.expression):
            if len(symbols(part)) != 1:
                continue
            [name] = symbols(part)
            index, slope = self.names.index(name), derivative(part, name)
            if not symbols(slope):
                edges.append((index, substitute(part, {name: ZERO}), slope))
            elif [each for each in factors(part) if symbols(each[0])] == [(Symbol(name), -1)]:
                edges.append((index, ZERO, substitute(part, {name: ONE})))
        return edges


def prepare_with_fixed(
    expression: Expression, free: tuple[str, ...], fixed: Mapping[str, float]
) -> PreparedModel:
    """Return the formula prepared with the fixed parameters replaced by their values."""
    constants = {name: Number(value) for name, value in fixed.items()}
    return prepare(substitute(expression, constants), free)


@lru_cache(maxsize=256)
def prepare(expression: Expression, free: tuple[str, ...]) -> PreparedModel:
    """Return the formula prepared for a search for the `free` parameters."""
    slopes = {name: derivative(expression, name) for name in free}
    linear = _linear_names(expression, slopes)
    names = (*linear, *(name for name in free if name not in linear))
    return PreparedModel(expression, names, len(linear), tuple(slopes[name] for name in names))


def _linear_names(expression: Expression, slopes: dict[str, Expression]) -> tuple[str, ...]:
    """Return parameters that are linear together, preferring a set that carries y's scale.

    In a(x + b) either is linear, but not both.
    """
    involved = {name: set(symbols(slope)) for name, slope in slopes.items()}
    # A parameter that places a jump has no slope to show that it is not linear.
    placing = {name for jump in _calls(expression, _JUMPS) for name in symbols(jump)}
    singly = [name for name in slopes if name not in involved[name] | placing]
    choices: dict[tuple[str, ...], None] = {(): None}
    for first in singly:
        chosen = {first}
        for name in singly:
            if not involved[name] & chosen:
                chosen.add(name)
        choices[tuple(name for name in singly if name in chosen)] = None
    return max(choices, key=lambda names: (_without(expression, names) == ZERO, len(names)))


def _never_negative(expression: Expression) -> Iterator[Expression]:
    """Yield the parts of a formula that cannot be negative, such as what is under a root."""
    for node in nodes(expression):
        match node:
            case Operation("^", base, Number(exponent)) if exponent % 1:
                yield base
            case Operation("^", base, exponent) if symbols(exponent):
                yield base
            case Call("ln" | "log2" | "log10" | "sqrt", argument):
                yield argument
            case Call("asin" | "acos" | "atanh", argument):
                yield from (add(ONE, argument), subtract(ONE, argument))
            case Call("acosh", argument):
                yield subtract(argument, ONE)


def _calls(expression: Expression, functions: tuple[str, ...]) -> list[Call]:
    return [n for n in nodes(expression) if isinstance(n, Call) and n.function in functions]


def _is_adjustable(node: Expression) -> bool:
    return bool(symbols(node) and variables(node))


def _without(expression: Expression, names: tuple[str, ...]) -> Expression:
    return substitute(expression, dict.fromkeys(names, ZERO))
