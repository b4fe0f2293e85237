"""The edges of a formula's domain, as bounds: in (x − h)^b, h can be no more than the least x."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats
from ...formula.algebra import ONE, ZERO, add, substitute, subtract
from ...formula.derivatives import derivative
from ...formula.evaluation import value_of
from ...formula.expression import Call, Expression, Number, Operation, Symbol
from ...formula.structure import factors, nodes, symbols


@dataclass(frozen=True)
class Edge:
    """The condition that offset + slope·parameter is not negative at any row."""

    name: str
    offset: Expression
    slope: Expression

    def bounds(self, points: Sequence[Floats]) -> tuple[Floats, Floats]:
        """Return the parameter's low and high bound for each sample of points."""
        offsets, slopes = (value_of(part, {}, points) for part in (self.offset, self.slope))
        zeros = np.broadcast_to(0.0 - offsets / slopes, points[0].shape)
        is_known = np.isfinite(zeros)
        return (
            zeros.max(axis=1, where=is_known & (slopes > 0), initial=-np.inf),
            zeros.min(axis=1, where=is_known & (slopes < 0), initial=np.inf),
        )


def edges_of(expression: Expression) -> tuple[Edge, ...]:
    """Return the edges that involve one parameter, in a part that is linear in it or in 1/it."""
    edges: dict[Edge, None] = {}
    for part in _never_negative(expression):
        if len(names := symbols(part)) > 1 or not names:
            continue
        if not symbols(slope := derivative(part, names[0])):
            edges[Edge(names[0], substitute(part, {names[0]: ZERO}), slope)] = None
        elif [each for each in factors(part) if symbols(each[0])] == [(Symbol(names[0]), -1)]:
            edges[Edge(names[0], ZERO, substitute(part, {names[0]: ONE}))] = None
    return tuple(edge for edge in edges if edge.slope != ZERO)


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
