"""A fit with the user's names and units for its parts, and its table of parameters."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

from ...analysis.single import SingleFit
from ...fitting.fit import Estimate, Fit
from ...headings import split_unit
from ...inference.standard_errors import CLUSTER
from ...reading import Column
from ...rounding import RELIABLE_DIGITS, Rounded, digits_to_resolve, to_digits
from ...typography import subscripted, without_markup
from ..choices import options_of
from ..dates import positions
from ..equations import PrintedEquation, printed_equation
from ..names import column_labels, column_names, confidence_level, significance
from ..phrases import plus_minus
from ..units import parameter_unit

_ESTIMATE_FIELDS = [each.name for each in fields(Estimate)]


@dataclass(frozen=True, kw_only=True)
class ParameterRow(Estimate):
    """A parameter or a derived quantity, as every output gives it."""

    label: str
    unit: str
    meaning: str
    is_derived: bool = False
    is_typed: bool = False
    """Whether the user asked for it in `derive`."""

    @property
    def heading(self) -> str:
        """Return the label with its unit, such as "Km, mM"."""
        return f"{self.label}, {self.unit}" if self.unit else self.label


@dataclass(frozen=True)
class NamedFit:
    """What every sentence and table about one fit is made from."""

    result: SingleFit

    @cached_property
    def parameters(self) -> list[ParameterRow]:
        """Return a row for each of the model's parameters."""
        return [
            self._row(each, label=self.label(each.name), meaning=self.meaning(each.name))
            for each in self.fit.parameters
        ]

    @cached_property
    def derived(self) -> list[ParameterRow]:
        """Return a row for each quantity that is derived from the parameters."""
        return [
            self._row(
                each,
                label=each.symbol,
                meaning=each.meaning,
                is_derived=True,
                is_typed=not each.is_declared,
            )
            for each in self.result.derived
        ]

    def _row(self, estimate: Estimate, **words: Any) -> ParameterRow:
        figures = {name: getattr(estimate, name) for name in _ESTIMATE_FIELDS}
        return ParameterRow(**figures, unit=self.unit(estimate.name).strip(), **words)

    @property
    def is_classic(self) -> bool:
        """Return whether the page leads with the parameters, r, the standard error and each σ."""
        return self.result.model.is_classic and not self.result.data.options.squares

    @property
    def fit(self) -> Fit:
        return self.result.fit

    @property
    def size(self) -> str:
        """Return the number of observations as a phrase, such as "n = 12"."""
        is_taken = any(self.symbol(each.name) == "n" for each in self.fit.parameters)
        return f"{self.fit.sample.size:,} points" if is_taken else f"n = {self.fit.sample.size:,}"

    @property
    def level(self) -> str:
        return confidence_level(self.result.data)

    @property
    def significance(self) -> float:
        return significance(self.result.data)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Return each column's label with its unit, by field."""
        labels = column_labels(self.result.data)
        return {field: without_markup(label) for field, label in labels.items()}

    @cached_property
    def names(self) -> dict[str, str]:
        """Return each column's name without its unit, by field."""
        return column_names(self.result.data)

    @property
    def predictor(self) -> str:
        return self.names[self.fit.sample.predictor_fields[0]]

    @property
    def response(self) -> str:
        return self.names[self.fit.sample.response_field]

    @cached_property
    def variables(self) -> list[str]:
        """The equation's names for the predictors and then the response. A date counts days."""
        names = [self.names[column.field] for column in self.columns]
        dated = [(i, column) for i, column in enumerate(self.columns) if column.date_origin]
        for index, column in dated if len(dated) == 1 else ():
            if column.label and column.time_unit not in names:
                names[index] = column.time_unit
        return names

    @cached_property
    def equation(self) -> PrintedEquation:
        return printed_equation(self.fit, self.result.data.design)

    @cached_property
    def terms(self) -> dict[str, str]:
        """Return what each coefficient multiplies, in a model of several predictors."""
        return self.result.data.design.labels

    @cached_property
    def columns(self) -> list[Column]:
        """Return the predictors and then the response as they were fitted, in their axes' units."""
        dataset, options = self.result.data.as_fitted, options_of(self.result.data)
        columns = [*dataset.predictors, dataset.response]
        if options.x_label or options.y_label:
            units = [split_unit(self.labels[column.field])[1] or column.unit for column in columns]
            columns = [replace(c, unit=unit) for c, unit in zip(columns, units, strict=True)]
        return self.result.model.in_model_order(columns)

    @cached_property
    def dated(self) -> set[str]:
        """Return the names of the parameters that stand for dates."""
        if self.result.data.as_fitted.predictors[0].date_origin is None:
            return set()
        return positions(self.fit.equations[0].expression)

    def unit(self, name: str) -> str:
        """Return a space and the unit of a parameter or a derived quantity, if that is known."""
        is_typed = any(q.name == name and not q.is_declared for q in self.result.quantities)
        if is_typed or name in self.dated:
            return ""
        unit = parameter_unit(self.result.model, name, self.columns)
        return f" {unit}" if unit else ""

    def original_heading(self, column: Column) -> str:
        """Return a column's heading in the units that were typed, whatever was fitted."""
        if self.result.data.design.is_transformed:
            return column.label or subscripted(column.field)
        return self.labels.get(column.field) or column.label

    def quoted_first(self, names: Iterable[str]) -> list[str]:
        """Return the names in order, with those that sum up the model first."""
        quoted = self.result.model.quoted
        return sorted(names, key=lambda name: quoted.index(name) if name in quoted else len(quoted))

    def has_note(self, code: str) -> bool:
        """Return whether the result has a warning or a remark with this code."""
        return any(note.code == code for note in self.result.notes)

    @property
    def allowance(self) -> str:
        """Return what the trusted errors allow for, or nothing if they are the usual ones."""
        if sound := self.result.sound:
            return sound.label
        # Whoever named the subjects knows their column, and need not be told of it.
        is_by_subject = self.fit.covariance.estimator == CLUSTER
        return "allowing for the subjects" if is_by_subject else self.fit.covariance.allowance

    def symbol(self, name: str) -> str:
        """Return the printed symbol of a parameter or a derived quantity."""
        return self.result.model.symbol(name)

    @property
    def symbols(self) -> dict[str, str]:
        """The symbol of each parameter, by its name."""
        return {each.name: self.symbol(each.name) for each in self.fit.parameters}

    def amount(self, estimate: Estimate) -> str:
        """Return a value with its error and its unit, such as "0.064 ± 0.008 mM"."""
        return plus_minus(estimate) + self.unit(estimate.name)

    def label(self, name: str) -> str:
        """Return a parameter's term if the columns have headings, or else its symbol."""
        return self.terms.get(name, "Intercept") if self.has_named_terms else self.symbol(name)

    @property
    def has_named_terms(self) -> bool:
        return bool(self.terms) and any(column.label for column in self.columns[:-1])

    def meaning(self, name: str) -> str:
        """Return what a parameter stands for, or nothing if its model does not say."""
        return next((p.meaning for p in self.result.model.parameters if p.name == name), "")

    @property
    def meanings(self) -> str:
        """Return a sentence that says what each parameter means."""
        parameters = self.result.model.parameters
        parts = [f"{each.symbol}: {each.meaning}" for each in parameters if each.meaning]
        return f"{'; '.join(parts)}." if parts else ""

    def as_in_equation(self, parameter: Estimate) -> Rounded:
        """Return a parameter's value with no fewer digits than the equation needs."""
        most = self.fit.sure_digits
        resolved = digits_to_resolve(parameter.value, parameter.standard_error, most)
        digits = max(resolved, min(most, self.equation.digits))
        return to_digits(parameter.value, RELIABLE_DIGITS if parameter.fixed else digits)
