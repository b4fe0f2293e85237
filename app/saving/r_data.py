"""The prepared rows as an R data frame, and the model's expressions in its columns' names."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np
import polars as pl

from ..analysis.inputs import FitInput, counts_of, sizes_of
from ..arrays import Floats
from ..design.transforms import name_of
from ..formula.algebra import substitute
from ..formula.expression import Expression, Indicator, Variable
from ..formula.structure import nodes
from ..reading import Column
from .r_language import NOTATION, Names, call, comment, string


class RData:
    """The rows that were fitted, in their original units."""

    def __init__(self, data: FitInput, weights: Floats | None) -> None:
        self._data, self._names = data, Names()
        self._columns: dict[str, Floats] = {}
        self._levels: dict[str, Sequence[str]] = {}
        self._remarks: list[str] = []
        self._parameters: dict[str, str] = {}
        dataset, design = data.dataset, data.design
        self.predictors = [*map(self._add, design.columns)]
        response = design.response.column if data.calculator.x_is_response else counts_of(dataset)
        self.response = self._add(response, is_factor=False)
        self.sizes = self._add(sizes) if (sizes := sizes_of(dataset)) else ""
        self._weights = self.group = ""
        if weights is not None:
            self._weights = self._names.new("weight")
            self._columns[self._weights] = weights
        if groups := dataset.groups:
            self.group = self._names.new(groups.heading, "group")
            self._columns[self.group] = groups.codes.astype(np.float64)
            self._levels[self.group] = groups.names

    def _add(self, column: Column, *, is_factor: bool = True) -> str:
        name = self._names.new(name_of(column))
        self._columns[name] = column.values
        if column.levels and is_factor:
            self._levels[name] = column.levels
        elif column.levels:
            self._remarks.append(f"{name} is 1 for {string(column.levels[1])}.")
        elif column.date_origin:
            self._remarks.append(f"{name} is in {column.time_unit} from {column.date_origin}.")
        return name

    def lines(self) -> Iterator[str]:
        """Yield the code that makes `data`."""
        yield from map(comment, self._remarks)
        yield from data_frame("data", self._columns)
        for name, levels in self._levels.items():
            # R compares each level with the first.
            codes = sorted(range(len(levels)), key=lambda code: (name, code) in self._compared)
            labels = call("c", (string(levels[code]) for code in codes))
            yield f"data${name} <- factor(data${name}, {call('c', map(str, codes))}, {labels})"

    def rows(self, groups: Iterable[str], *conditions: str) -> str:
        """Return a model's arguments that choose these groups' rows, and give their weights."""
        if self.group:
            conditions = (f"{self.group} %in% {call('c', map(string, groups))}", *conditions)
        rows = f"droplevels(subset(data, {' & '.join(conditions)}))" if conditions else "data"
        return f"data = {rows}, weights = {self._weights}" if self._weights else f"data = {rows}"

    def parameter(self, name: str) -> str:
        """Return R's name for a parameter, which is no column's."""
        if name not in self._parameters:
            self._parameters[name] = self._names.new(name, "p")
        return self._parameters[name]

    def written(self, expression: Expression) -> str:
        """Return an expression in the fit's predictors, with their transforms written out."""
        transforms = enumerate(self._data.design.predictors)
        columns = [substitute(each.expression, {}, [Variable(index)]) for index, each in transforms]
        return NOTATION.write(substitute(expression, {}, columns), self.predictors)

    def as_term(self, expression: Expression) -> str:
        """Return the same inside I(), where a formula does not take its signs for its own."""
        code = self.written(expression)
        return code if code.isidentifier() else f"I({code})"

    @property
    def left_side(self) -> str:
        return NOTATION.write(self._data.design.response.expression, [self.response])

    @cached_property
    def _compared(self) -> set[tuple[str, int]]:
        """The levels that have a coefficient of their own, by column and code."""
        plain = (term for term in self._data.design.terms if len(term.factors) == 1)
        parts = (n for term in plain for each in term.coefficients for n in nodes(each.expression))
        return {(self.predictors[n.index], n.code) for n in parts if isinstance(n, Indicator)}


def data_frame(name: str, columns: dict[str, Floats]) -> Iterator[str]:
    """Yield the code for a data frame of numbers, with all their digits."""
    texts = pl.DataFrame(columns).select(pl.all().cast(pl.String).str.strip_suffix(".0"))
    yield f'{name} <- read.csv(colClasses = "numeric", text = "'
    yield texts.write_csv() + '")'
