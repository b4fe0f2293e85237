"""The prepared rows as an R data frame, and the model's expressions in its columns' names."""

from collections.abc import Iterator, Sequence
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

    def __init__(self, data: FitInput, weights: Floats | None, *, is_counts: bool) -> None:
        self._data, self._names = data, Names()
        self._columns: dict[str, Floats] = {}
        self._levels: dict[str, Sequence[str]] = {}
        self._remarks: list[str] = []
        self._parameters: dict[str, str] = {}
        dataset, design = data.dataset, data.design
        self.predictors = [self._add(column, column.values) for column in design.columns]
        response = counts_of(dataset) if is_counts else design.response.column
        self.response = self._add(response, response.values, is_factor=False)
        sizes = sizes_of(dataset)
        self.sizes = self._add(sizes, sizes.values) if sizes else ""
        self.weights = self.group = ""
        if weights is not None:
            self.weights = self._names.new("weight")
            self._columns[self.weights] = weights
        if groups := dataset.groups:
            self.group = self._names.new(groups.heading, "group")
            self._columns[self.group] = groups.codes.astype(np.float64)
            self._levels[self.group] = groups.names

    def _add(self, column: Column, values: Floats, *, is_factor: bool = True) -> str:
        name = self._names.new(name_of(column))
        self._columns[name] = values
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
