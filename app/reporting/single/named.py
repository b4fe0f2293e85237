"""A fit with the user's names for its parts."""

from dataclasses import dataclass
from functools import cached_property

from ...analysis.single import SingleFit
from ...fitting.fit import Estimate, ExactFit, Fit
from ..equations import PrintedEquation, printed_equation
from ..names import column_labels, column_names, confidence_level, significance
from ..numbers import digits_to_resolve
from ..rounding import Rounded, shown


@dataclass(frozen=True)
class NamedFit:
    result: SingleFit

    @property
    def fit(self) -> Fit:
        return self.result.fit

    @property
    def level(self) -> str:
        return confidence_level(self.result.data)

    @property
    def significance(self) -> float:
        return significance(self.result.data)

    @property
    def sure_digits(self) -> int:
        """An iterated fit is good to about ten."""
        return 15 if isinstance(self.fit, ExactFit) else 10

    @cached_property
    def labels(self) -> dict[str, str]:
        return column_labels(self.result.data)

    @cached_property
    def names(self) -> dict[str, str]:
        return column_names(self.result.data)

    @property
    def predictor(self) -> str:
        return self.names[self.fit.sample.predictor_fields[0]]

    @property
    def response(self) -> str:
        return self.names[self.fit.sample.response_field]

    @cached_property
    def variables(self) -> list[str]:
        """For equations: the predictors, then the response. A date counts days or the like."""
        sample, dataset = self.fit.sample, self.result.data.as_fitted
        names = dict(self.names)
        dated = [each for each in (*dataset.predictors, dataset.response) if each.date_origin]
        if len(dated) == 1 and dated[0].heading and dated[0].time_unit not in names.values():
            names[dated[0].field] = dated[0].time_unit
        return [names[field] for field in (*sample.predictor_fields, sample.response_field)]

    @cached_property
    def equation(self) -> PrintedEquation:
        return printed_equation(self.fit, self.result.data.design)

    @cached_property
    def terms(self) -> dict[str, str]:
        """What each coefficient multiplies, in a model of several predictors."""
        return self.result.data.design.labels

    def symbol(self, name: str) -> str:
        return self.result.model.symbol(name)

    def label(self, name: str) -> str:
        """Its term if the columns have headings, or else its symbol."""
        has_headings = any(column.heading for column in self.result.dataset.predictors)
        if has_headings and self.terms:
            return self.terms.get(name, "Intercept")
        return self.symbol(name)

    def meaning(self, name: str) -> str:
        return next((p.meaning for p in self.result.model.parameters if p.name == name), "")

    def as_in_equation(self, parameter: Estimate) -> Rounded:
        """With no fewer digits than the equation needs."""
        resolved = digits_to_resolve(parameter.value, parameter.standard_error, self.sure_digits)
        digits = max(resolved, min(self.sure_digits, self.equation.digits))
        return shown(parameter.value, 15 if parameter.fixed else digits)
