"""Evaluate an expression or a condition over a table's columns, with the formula parser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial, reduce
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from ..formula.conditions import negated
from ..formula.expression import Comparison, Expression, Number, Operation
from ..formula.grammar import AND, COMPARISONS, EULER, OR, Parser
from ..formula.parser import refuse_bare_function, refused_in
from ..formula.tokens import BRACKETS, FormulaError, Token, tokenize
from ..headings import folded
from ..messages import Note, listing
from ..reading import TIME_UNITS
from ..reading.values.cells import QUANTITY, STYLED, TEXT, kind_of
from .scope import EMPTY, LABELS_SEEN, Scope, rows_labelled

AGGREGATES: dict[str, Callable[[Floats], Any]] = {
    "mean": np.mean,
    "average": np.mean,
    "median": np.median,
    "sd": lambda values: np.std(values, ddof=1) if len(values) > 1 else np.nan,
    "sum": np.sum,
    "min": np.min,
    "max": np.max,
    "first": lambda values: values[0],
    "last": lambda values: values[-1],
}
"""The functions that make one number of a column. They pass over its gaps."""

QUOTES = "\"'`“”"

_MIRRORED: dict[Comparison, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ONLY_EQUALITY = "holds labels, which can only be compared with = or !=."
_LEAST_LIKENESS = 0.75
"""This ratio of difflib's lets one slip in a label of four letters pass."""


@np.errstate(all="ignore")
def evaluate_over(text: str, scope: Scope, *, is_condition: bool = False) -> Floats:
    """Return the expression's value in each row, or one number if it varies with no column.

    A condition gives 1 where it holds and 0 where it fails. A gap in a column gives NaN.
    """
    with refused_in(scope.field, text):
        parser = _ColumnParser(text, scope)
        expression = parser.finished(parser.condition())
        if is_condition and not _is_test(expression):
            raise FormulaError("Compare something with =, !=, <, <=, > or >=, as in x <= 60.")
        return scope.value_of(expression)


@dataclass(frozen=True)
class _Operand:
    """One side of a comparison, as a range of tokens and as it was typed."""

    start: int
    stop: int
    text: str
    column: int | None
    """The column, if the operand is nothing else."""
    uses_columns: bool


class _ColumnParser(Parser):
    """Reads names as columns, and what is compared with a column as one of that column's values."""

    def __init__(self, text: str, scope: Scope) -> None:
        super().__init__(tokenize(text, scope.spellings_in(text)), self._resolve)
        self.text, self.scope = text, scope

    def is_function(self, name: str) -> bool:
        return name.lower() in AGGREGATES or super().is_function(name)

    def call(self, token: Token, arguments: list[Expression]) -> Expression:
        aggregate = AGGREGATES.get(token.text.lower())
        if aggregate and len(arguments) == 1:
            values = np.atleast_1d(self.scope.value_of(arguments[0]))
            present = values[~np.isnan(values)]
            return Number(float(aggregate(present)) if len(present) else np.nan)
        if aggregate and not super().is_function(token.text):
            raise FormulaError(f"{token.text} takes one column. Across a row, write (a + b)/2.")
        return super().call(token, arguments)

    def joined(self, left: Expression, word: Literal["and", "or"], right: Expression) -> Expression:
        if not (_is_test(left) and _is_test(right)):
            raise FormulaError(f"Write a whole comparison on each side of “{word}”.")
        return Operation(word, left, right)

    def chosen(self, test: Expression, then: Expression, otherwise: Expression) -> Expression:
        holds = Operation("!=", test, Number(0))
        branches = Operation("when", holds, then), Operation("when", negated(holds), otherwise)
        return Operation("+", *branches)

    def comparison(self) -> Expression:
        operands = self._operands()
        if len(operands) == 1:
            return self.sum()

        @cache
        def parsed(operand: _Operand) -> Expression:
            self.index = operand.start
            expression = self.sum()
            if self.index != operand.stop:
                raise self.unexpected()
            return expression

        tests = []
        for left, right in pairwise(operands):
            sign = COMPARISONS[self.tokens[left.stop].text]
            test = _with_value(self.scope, left, sign, right)
            test = test or _with_value(self.scope, right, _MIRRORED.get(sign, sign), left)
            tests.append(test or Operation(sign, parsed(left), parsed(right)))
        self.index = operands[-1].stop
        return self.all_of(tests)

    def _resolve(self, token: Token, is_called: bool) -> Expression:
        scope, name = self.scope, token.text
        if name in scope.constants:
            scope.used_constants.add(name)
            return Number(scope.constants[name])
        if (index := scope.column(token)) is not None:
            if scope.table.is_text(index):
                raise FormulaError(f"{name} {_ONLY_EQUALITY}")
            return scope.numbers(index)
        if name == "e":
            return EULER
        refuse_bare_function(token)
        if is_called and not scope.table.names.nearest(name):
            raise FormulaError(f"“{name}” is not a known function.")
        raise FormulaError(scope.no_such_column(name))

    def _operands(self) -> list[_Operand]:
        """Return the sides of the comparisons that start here. With none, there is one side."""
        edges, depth = [self.index - 1], 0
        for index in range(self.index, len(self.tokens)):
            token = self.tokens[index]
            sign = token.text if token.kind == "sign" else ""
            depth += (sign in BRACKETS) - (sign in BRACKETS.values())
            # Outside any bracket a comma separates nothing, so it may be a decimal mark.
            ends = sign in (*AND, *OR) or (sign == "," and self.depth > 0)
            if token.kind == "end" or depth < 0 or (depth == 0 and ends):
                break
            if depth == 0 and sign in COMPARISONS:
                edges.append(index)
        return [self._operand(edge + 1, stop) for edge, stop in pairwise([*edges, index])]

    def _operand(self, start: int, stop: int) -> _Operand:
        after = self.tokens[stop]
        end = len(self.text) if after.kind == "end" else after.position
        text = self.text[self.tokens[start].position : end].strip().strip(QUOTES)
        columns = [self.scope.column(token) for token in self.tokens[start:stop]]
        uses_columns = any(column is not None for column in columns)
        return _Operand(start, stop, text, columns[0] if len(columns) == 1 else None, uses_columns)


def _is_test(node: Expression) -> bool:
    """Return whether an expression is a comparison, or is made of some by and, or and not."""
    match node:
        case Operation("-", Number(1), denied):
            return _is_test(denied)
        case Operation(operator):
            return operator in (*COMPARISONS, "and", "or")
    return False


def _with_value(
    scope: Scope, side: _Operand, sign: Comparison, other: _Operand
) -> Expression | None:
    """Return the test of a column against a label, a date or a quantity, if it is such a test."""
    index, table = side.column, scope.table
    if index is None or other.start == other.stop:
        return None
    is_equality, kind = sign in ("==", "!="), kind_of(other.text)
    if table.is_text(index):
        if not is_equality:
            raise FormulaError(f"{side.text} {_ONLY_EQUALITY}")
        equal = _has_label(scope, index, other, is_required=sign == "==")
        return equal if sign == "==" else negated(equal)
    if is_equality and kind <= TEXT and table.columns[index].has(TEXT):  # As in Dose = Blank.
        rows = rows_labelled(table.columns[index], other.text)
        if rows.any():
            marks = scope.variable((index, other.text.lower()), lambda: rows.astype(np.float64))
            return Operation(sign, marks, Number(1))
    if other.uses_columns and (other.column is not None or kind <= TEXT):
        return None
    column, is_dated = scope.numbers(index), scope.values(index).moments is not None
    if not is_dated and kind not in (QUANTITY, STYLED):
        return None
    value = scope.on_scale(index, other.text)
    if is_dated and ":" not in other.text:
        day = TIME_UNITS["days"] / TIME_UNITS[scope.choices.time_unit]
        return _against_span(column, sign, value, value + day)
    return Operation(sign, column, Number(value))


def _against_span(column: Expression, sign: Comparison, start: float, end: float) -> Expression:
    """Return the comparison of moments with a whole day, which runs from `start` until `end`."""
    if sign in ("<", ">="):
        return Operation(sign, column, Number(start))
    if sign in ("<=", ">"):
        return Operation("<" if sign == "<=" else ">=", column, Number(end))
    within = Operation(
        "and", Operation(">=", column, Number(start)), Operation("<", column, Number(end))
    )
    return within if sign == "==" else negated(within)


def _has_label(scope: Scope, index: int, other: _Operand, *, is_required: bool) -> Expression:
    """Return the test that a column has the other side's label, or else that of another column."""
    (codes, names), label = scope.labels(index), other.text
    wanted = [code for code, name in enumerate(names) if name == label] if label else [EMPTY]
    wanted = wanted or [code for code, name in enumerate(names) if folded(name) == folded(label)]
    own = scope.variable(("labels", index), lambda: codes)
    if not wanted and (second := other.column) is not None and scope.table.is_text(second):
        theirs = scope.variable((index, second), lambda: _recoded(*scope.labels(second), names))
        return Operation("==", own, theirs)
    if not wanted:
        near = get_close_matches(label, names[:LABELS_SEEN], 1, _LEAST_LIKENESS)
        hint = f" Did you mean “{near[0]}”?" if near else f" It has {listing(names, 12)}."
        message = f"{scope.table.names.label(index)} has no label “{label[:40]}”.{hint}"
        if is_required or near:
            raise FormulaError(message)
        scope.notes.append(Note("label_absent", message, "warning"))
    tests = (Operation("==", own, Number(code)) for code in wanted or [len(names)])
    return reduce(partial(Operation, "or"), tests)


def _recoded(codes: Floats, names: Sequence[str], known: Sequence[str]) -> Floats:
    """Return each row's label as its index among the `known` ones, or as one past their end."""
    places = {folded(name): code for code, name in enumerate(known)}
    new = np.array([*(places.get(folded(name), len(known)) for name in names), EMPTY])
    return np.where(np.isnan(codes), np.nan, new[np.nan_to_num(codes).astype(np.int64)])
