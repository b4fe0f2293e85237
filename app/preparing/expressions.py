"""Evaluate an expression or a condition over a table's columns, with the formula parser."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from difflib import get_close_matches
from functools import cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from ..arrays import Floats, Mask
from ..formula.conditions import negated
from ..formula.evaluation import value_of
from ..formula.expression import Comparison, Expression, Number, Operation, Variable
from ..formula.grammar import AND, COMPARISONS, EULER, OR, Parser
from ..formula.parser import refuse_bare_function
from ..formula.tokens import BRACKETS, FormulaError, Token, tokenize
from ..headings import folded, short_name
from ..messages import InputError, Note, listing
from ..reading import TIME_UNITS, Choices, Column, Table
from ..reading.entries import on_scale_of
from ..reading.values.cells import BLANK, MISSING, QUANTITY, STYLED, TEXT, cells_of, kind_of
from ..reading.values.column import Values
from ..reading.values.labels import label_codes
from ..reading.values.missing import question_codes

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

_QUOTES = "\"'`“”"


@dataclass
class Scope:
    """The names that an expression may use, and the columns that it has used so far."""

    table: Table
    choices: Choices
    field: str
    """Where a message about the expression belongs."""
    constants: Mapping[str, float] = dataclasses.field(default_factory=dict)
    roles: Mapping[str, int] = dataclasses.field(default_factory=dict)
    """The columns that x, x1, … and y stand for, where no heading answers to those names."""
    used: dict[int, Values] = dataclasses.field(default_factory=dict)
    used_names: set[str] = dataclasses.field(default_factory=set)
    notes: list[Note] = dataclasses.field(default_factory=list)
    origin: datetime | None = None
    """The moment from which all dates are counted: the earliest of the first such column used."""

    def column(self, token: Token) -> int | None:
        """Return the column that a token names, if it names one."""
        if token.kind != "name" or token.text in self.constants:
            return None
        if token.is_whole and token.text.startswith("#"):
            return next(iter(self.table.names.matches(token.text)), None)
        index = self.table.names.in_formula(token.text, self.field)
        return self.roles.get(token.text.lower()) if index is None else index

    def values(self, index: int) -> Values:
        """Return a column of numbers or dates, which is read once."""
        if index not in self.used:
            values = self.used[index] = self.table.values(index, self.choices)
            if values.may_hide_codes:
                self.notes += question_codes(values.source, values.numbers)
            if values.moments is not None and self.origin is None:
                known = values.moments[~np.isnan(values.numbers)]
                self.origin = known.min().item() if len(known) else None
        return self.used[index]

    def numbers(self, index: int) -> Floats:
        return self.values(index).counted_from(self.origin, self.choices.time_unit)

    def on_scale(self, index: int, text: str) -> float:
        """Return a typed date, percentage or quantity as a number on a column's scale."""
        values, nothing = self.values(index), np.empty(0)
        like = Column(
            self.field,
            "",
            nothing,
            nothing,
            date_origin=None if values.moments is None else self.origin,
            is_time_of_day=values.is_time_of_day,
            decimal=values.decimal,
            date_order=values.date_order,
            time_unit=self.choices.time_unit,
            unit=values.any_unit,
            is_percent=values.is_percent,
            is_in_minutes=values.is_in_minutes,
        )
        return float(on_scale_of(like, cells_of([text]), self.field, self.choices)[0])

    def gaps(self) -> Mask:
        """Return the rows in which one of the columns used has no value."""
        empty = [values.source.cells.kinds <= MISSING for values in self.used.values()]
        return np.asarray(np.any([np.zeros(self.table.rows, bool), *empty], axis=0))

    def spellings_in(self, text: str) -> set[str]:
        """Return the stretches of the text that are headings, in whatever letter case."""
        headings = self.table.headings
        names = {*headings, *map(short_name, headings), *self.constants}
        lowered = text.lower()
        return {
            found[0]
            for name in names
            if name.lower() in lowered and re.search(r"[^\W\d]", name)
            for found in re.finditer(re.escape(name), text, re.IGNORECASE * (len(name) > 1))
        }


@np.errstate(all="ignore")
def evaluate_over(text: str, scope: Scope, *, is_condition: bool = False) -> Floats:
    """Return the expression's value in each row, or one number if it varies with no column.

    A condition gives 1 where it holds and 0 where it fails. A gap in a column gives NaN.
    """
    try:
        parser = _ColumnParser(text, scope)
        expression = parser.finished(parser.condition())
        if is_condition and not _is_test(expression):
            raise FormulaError("Compare something with =, !=, <, <=, > or >=, as in x <= 60.")
        return np.asarray(value_of(expression, {}, parser.arrays), np.float64)
    except FormulaError as error:
        raise InputError(scope.field, f"In “{text.strip()[:60]}”: {error.args[0]}") from None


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
        self.arrays: list[Floats] = []

    def is_function(self, name: str) -> bool:
        return name.lower() in AGGREGATES or super().is_function(name)

    def call(self, token: Token, arguments: list[Expression]) -> Expression:
        aggregate = AGGREGATES.get(token.text.lower())
        if aggregate and len(arguments) == 1:
            values = np.atleast_1d(value_of(arguments[0], {}, self.arrays))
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
            test = self._with_value(left, sign, right) or self._with_value(
                right, _MIRRORED.get(sign, sign), left
            )
            tests.append(test or Operation(sign, parsed(left), parsed(right)))
        self.index = operands[-1].stop
        return self.all_of(tests)

    def _resolve(self, token: Token, is_called: bool) -> Expression:
        scope, name = self.scope, token.text
        if name in scope.constants:
            scope.used_names.add(name)
            return Number(scope.constants[name])
        if (index := scope.column(token)) is not None:
            if scope.table.is_text(index):
                raise FormulaError(f"{name} holds labels, which can only be compared with = or !=.")
            return self._variable(scope.numbers(index))
        if name == "e":
            return EULER
        refuse_bare_function(token)
        if is_called and not scope.table.names.nearest(name):
            raise FormulaError(f"“{name}” is not a known function.")
        raise FormulaError(_no_such_column(name, scope))

    def _variable(self, array: Floats) -> Variable:
        self.arrays.append(array)
        return Variable(len(self.arrays) - 1)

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
        text = self.text[self.tokens[start].position : end].strip().strip(_QUOTES)
        columns = [self.scope.column(token) for token in self.tokens[start:stop]]
        uses_columns = any(column is not None for column in columns)
        return _Operand(start, stop, text, columns[0] if len(columns) == 1 else None, uses_columns)

    def _with_value(self, side: _Operand, sign: Comparison, other: _Operand) -> Expression | None:
        """Return the test of a column against a label, a date or a quantity, if it is one."""
        scope, index = self.scope, side.column
        if index is None or other.start == other.stop:
            return None
        cells, is_equality = scope.table.columns[index], sign in ("==", "!=")
        if scope.table.is_text(index) and not is_equality:
            raise FormulaError(
                f"{side.text} holds labels, which can only be compared with = or !=."
            )
        if is_equality and (scope.table.is_text(index) or cells.has(TEXT)):
            equal = self._has_label(index, other, is_required=sign == "==")
            if equal is not None:
                return Operation(sign, self._variable(equal), Number(1))
        values, is_dated = scope.numbers(index), scope.values(index).moments is not None
        if other.uses_columns and (other.column is not None or kind_of(other.text) <= TEXT):
            return None
        if not is_dated and kind_of(other.text) not in (QUANTITY, STYLED):
            return None
        value = scope.on_scale(index, other.text)
        if is_dated and ":" not in other.text:  # A date with no time stands for its whole day.
            day = TIME_UNITS["days"] / TIME_UNITS[scope.choices.time_unit]
            values = np.where((values >= value) & (values < value + day), value, values)
        return Operation(sign, self._variable(values), Number(value))

    def _has_label(self, index: int, other: _Operand, *, is_required: bool) -> Floats | None:
        """Return 1 in the rows with the other side's label, or None if that side is no label."""
        scope, table = self.scope, self.scope.table
        if not table.is_text(index):
            rows = rows_labelled(table, index, other.text)
            return rows.astype(np.float64) if rows.any() and kind_of(other.text) <= TEXT else None
        codes, names = _labels(scope, index)
        wanted = [i for i, name in enumerate(names) if name == other.text]
        wanted = wanted or [i for i, name in enumerate(names) if folded(name) == folded(other.text)]
        if not wanted and other.column is not None and table.is_text(other.column):
            theirs, their_names = _labels(scope, other.column)
            places = {folded(name): code for code, name in enumerate(their_names)}
            recoded = np.array([*(places.get(folded(name), -2) for name in names), -1])
            equal = recoded[np.nan_to_num(codes, nan=-1).astype(np.int64)] == theirs
            return np.where(np.isnan(codes + theirs), np.nan, equal)
        if not wanted and other.text:
            near = get_close_matches(other.text, names[:1000], 1, 0.75)
            hint = f" Did you mean “{near[0]}”?" if near else f" It has {listing(names, 12)}."
            message = f"{table.names.label(index)} has no label “{other.text[:40]}”.{hint}"
            if is_required or near:
                raise FormulaError(message)
            scope.notes.append(Note("label_absent", message, "warning"))
        return np.where(np.isnan(codes), np.nan, np.isin(codes, wanted if other.text else [-1]))


_MIRRORED: dict[Comparison, Comparison] = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def _is_test(node: Expression) -> bool:
    """Return whether an expression is a comparison, or is made of some by and, or and not."""
    match node:
        case Operation("-", Number(1), denied):
            return _is_test(denied)
        case Operation(operator):
            return operator in (*COMPARISONS, "and", "or")
    return False


def rows_labelled(table: Table, index: int, label: str) -> Mask:
    """Return the rows in which a column's cell is this text, in any letter case."""
    text = table.columns[index].text.str.strip_chars().str.to_lowercase()
    return np.asarray((text == label.strip().lower()).fill_null(False).to_numpy())


def _labels(scope: Scope, index: int) -> tuple[Floats, tuple[str, ...]]:
    """Return each row's label as a code, and the labels. NA is NaN, but an empty cell is -1.

    So `Flag != bad` keeps the rows that have no flag, as it does in R.
    """
    cells = scope.table.columns[index]
    values = scope.table.values(index, scope.choices, as_labels=True)
    # One label alone is a flag on its row, and not the title of all the rows below it.
    codes = values.numbers if len(values.labels) > 1 else label_codes(cells).codes
    return np.where(np.isnan(codes) & (cells.kinds == BLANK), -1, codes), values.labels


def _no_such_column(name: str, scope: Scope) -> str:
    table = scope.table
    if table.lists:
        names = [*table.lists, *filter(None, table.headings), *scope.constants]
        return f"There is no column “{name[:40]}”. Use {listing(names, 20)}."
    return table.names.no_such_column(name, scope.field).message
