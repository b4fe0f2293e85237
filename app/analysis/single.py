"""One fit to one set of data, and all that follows from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, nan

from ..design.term_tests import TermTest
from ..design.transforms import name_of
from ..fitting.fit import Estimate, Fit
from ..fitting.links import Link
from ..fitting.nested import FTest
from ..formula.derivatives import derivative
from ..formula.expression import Variable
from ..formula.structure import variables
from ..inference import catalogue, remarks
from ..inference.calibration import Calibration, by_each_weighting
from ..inference.checks.findings import CheckContext, SoundErrors, Verdict
from ..inference.checks.verdict import check
from ..inference.claims import Claims, Evidence
from ..inference.classification import Classifier
from ..inference.conclusions.potency import POTENCY, PotencyLimit, potency_limit
from ..inference.derived import DerivedQuantity, Quantity
from ..inference.diagnostics import Diagnostics
from ..inference.goodness import ChiSquaredTest, chi_squared_test, lack_of_fit
from ..inference.inversion import Inversion, Inverter
from ..inference.original_units import restored_inversions, restored_predictions
from ..inference.prediction import Predictions, predict
from ..inference.significance import Bounds, with_sound_tests
from ..inference.standard_errors import with_standard_errors
from ..inference.summary import Anova, Spread
from ..inference.unknowns import Standard, Unknown, find_unknowns, read_back
from ..messages import Note, warnings_first
from ..models.declaration import Model
from ..reading import Column, Dataset, Entry
from .inputs import FitInput, Questions, read_questions, read_request, with_prepared_unknowns
from .quantities import quantities_of


@dataclass(frozen=True)
class SingleFit:
    """A fit and its answers, which are in the units that were typed unless called fitted."""

    model: Model
    data: FitInput
    fit: Fit
    quantities: tuple[Quantity, ...] = ()
    questions: Questions = field(default_factory=Questions)
    predictions: Predictions | None = None
    fitted_predictions: Predictions | None = None
    inversions: Sequence[Inversion] = ()
    fitted_inversions: Sequence[Inversion] = ()
    unknowns: tuple[Unknown, ...] = ()
    original: "SingleFit | None" = None
    """The result that this one restates with other errors, and whose checks it shares."""
    keeps_usual_errors: bool = False

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def columns(self) -> list[Column]:
        """The columns in the user's order, with y last."""
        return [*self.dataset.predictors, self.dataset.response]

    def label(self, name: str) -> str:
        """Return what the user calls a parameter: its column, or else its symbol."""
        return self._term_labels.get(name) or self.model.symbol(name)

    @cached_property
    def derived(self) -> tuple[DerivedQuantity, ...]:
        return tuple(catalogue.derived_from(self.fit, quantity) for quantity in self.quantities)

    @property
    def sound(self) -> SoundErrors | None:
        """Return the errors to trust, where a check found that the usual ones mislead."""
        return None if self.keeps_usual_errors else self.checked.sound

    @cached_property
    def with_sound_errors(self) -> "SingleFit":
        """Return the result with every interval, test and answer made from the errors to trust."""
        if self.sound is None or self.original:
            return self
        return replace(self, fit=self.sound.fit, original=self).answering(self.questions)

    @property
    def with_usual_errors(self) -> "SingleFit":
        """Return the result with its warnings, but with no other errors in place of the usual."""
        return replace(self, original=self, keeps_usual_errors=True) if self.sound else self

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        """Return the parameters and the derived quantities, by name."""
        return {each.name: each for each in (*self.fit.parameters, *self.derived)}

    @cached_property
    def calibration(self) -> Calibration | None:
        """The calibration figures, which only a line in the units that were typed has."""
        if not self.model.calibrates or self.data.design.is_transformed:
            return None
        return catalogue.as_calibration(self.fit, int(self.questions.replicates.min()))

    @property
    def calibrations_by_weighting(self) -> dict[str, Calibration | None]:
        """Return the line refitted under each rule for weights, to compare them."""
        return by_each_weighting(self.fit, self.data.options)

    @cached_property
    def predicts_median(self) -> bool:
        """Return whether predictions come back from a curved transform of y, such as ln y.

        Such a transform keeps the order of values, and so the median, but not the mean.
        """
        slope = derivative(self.data.design.response.expression, Variable(0))
        is_linked = self.fit.error_scale[1].response is not Link().response
        return is_linked or bool(variables(slope))

    @cached_property
    def standards(self) -> Sequence[Standard]:
        return read_back(self._inverter, self.data.design) if "unknowns" in self.model.takes else ()

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return catalogue.diagnostics_of(self.fit)

    @cached_property
    def classifier(self) -> Classifier | None:
        """Return the fit as a rule for calling outcomes, if they are yes or no."""
        return catalogue.as_classifier(self.fit)

    @cached_property
    def spreads(self) -> dict[str, Spread]:
        """The standard deviations of each column, by its field."""
        by_field = catalogue.spreads_of(self.fit)
        return {column.field: by_field[column.field] for column in self.columns}

    @cached_property
    def anova(self) -> Anova | None:
        return catalogue.anova_of(self.fit)

    @cached_property
    def term_tests(self) -> tuple[TermTest, ...]:
        return catalogue.tests_of_terms(self.fit, self.data.design, self.data.options.squares)

    @cached_property
    def lack_of_fit(self) -> FTest | None:
        return lack_of_fit(self.diagnostics)

    @cached_property
    def chi_squared_test(self) -> ChiSquaredTest | None:
        return chi_squared_test(self.fit)

    @cached_property
    def checked(self) -> Verdict:
        """What the checks found. A fit with other errors keeps the verdict of the original."""
        if self.original:
            return self.original.checked
        return check(self.fit, self.diagnostics, self.check_context)

    @property
    def check_context(self) -> CheckContext:
        """What the checks must know besides the fit, to word their warnings and remedies."""
        data, (*predictors, response) = self.data, self._fitted_names
        method = next((each for each in self.model.methods if each.name == self.fit.method), None)
        takes = (self.model.takes | method.adds) - method.refuses if method else self.model.takes
        bounds, excluded = _bounds(self.model, data), data.request.exclude
        return CheckContext(data.dataset, predictors, response, bounds, takes, excluded)

    @cached_property
    def claims(self) -> Claims:
        """Return what the summary may assert, judged with the errors that can be trusted."""
        if (trusted := self.with_sound_errors) is not self:
            return trusted.claims
        return catalogue.claims_of(Evidence(self.fit, self.data.design, self.term_tests))

    @cached_property
    def potency_limit(self) -> PotencyLimit | None:
        """Return the dose that a weak or a very strong effect's EC50 lies beyond, if it does."""
        if POTENCY not in self.model.quoted or self.claims.fails("effect"):
            return None
        return potency_limit(self.fit, self.estimates.values())

    @cached_property
    def notes(self) -> list[Note]:
        """Every note on the data, the fit and its answers, with the warnings first."""
        design, plate = self.data.design, self.questions.unknowns
        x, y = name_of(design.columns[0]), name_of(design.response.column)
        notes = [
            *self.data.notes,
            *self.dataset.notes,
            *remarks.with_the_effect(self.claims, [*self.fit.notes, *self.checked.notes]),
            *catalogue.remarks_on(self.fit, self._fitted_names[-1]),
            *(plate.notes if plate else ()),
            *remarks.on_missing_roots(self.inversions, self.unknowns, x, y),
            *remarks.on_derived(self.derived),
        ]
        if self.questions.replicates.max() > 1 and not (self.inversions or self.calibration):
            notes.append(remarks.REPLICATES_UNUSED)
        if self.predictions and self.predicts_median:
            notes.append(remarks.on_median(y))
        return warnings_first(notes)

    def asked(
        self, predict_x: Entry | None, predict_y: Entry | None, replicates: Entry | None
    ) -> "SingleFit":
        """Return the result with y at each of `predict_x`, and x from each of `predict_y`."""
        return self.answering(read_questions(self.data, predict_x, predict_y, replicates))

    def answering(self, questions: Questions) -> "SingleFit":
        """Return the result with the answers to these questions, in place of any others."""
        fit, design = self.fit, self.data.design
        result = SingleFit(
            self.model, self.data, fit, self.quantities, questions, original=self.original
        )
        if (points := questions.points) is not None:
            fitted = predict(fit, design.forward(points))
            restored = restored_predictions(design, fitted, points)
            result = replace(result, predictions=restored, fitted_predictions=fitted)
        if (readings := questions.readings) is not None:
            found = self._inverter.invert(design.response.forward(readings), questions.replicates)
            inversions = restored_inversions(design, found, readings)
            result = replace(result, inversions=inversions, fitted_inversions=found)
        if questions.unknowns is not None:
            lod = result.calibration.lod if result.calibration else nan
            result = replace(
                result, unknowns=find_unknowns(self._inverter, design, questions.unknowns, lod)
            )
        return result

    @cached_property
    def _inverter(self) -> Inverter:
        return catalogue.inverter_of(self.fit)

    @cached_property
    def _term_labels(self) -> dict[str, str]:
        return self.data.design.labels

    @cached_property
    def _fitted_names(self) -> list[str]:
        """The names of the fit's predictors, and then that of its response."""
        design = self.data.design
        return [transform.label for transform in (*design.predictors, design.response)]


def build_result(
    model: Model, data: FitInput, fit: Fit, questions: Questions | None = None
) -> SingleFit:
    """Return a fit with all that the request asks of it. Groups share their `questions`."""
    model = model.worded_for(fit)
    bounds, chosen = _bounds(model, data), data.estimator
    if chosen and chosen.name != fit.covariance.estimator:
        fit = with_standard_errors(fit, chosen, bounds)
    quantities = quantities_of(model, data, fit, bounds)
    # A scale is not bounded in the search, but zero is no more possible for it.
    scales = {each.name: (0.0, inf) for each in model.parameters if each.is_scale}
    result = SingleFit(model, data, with_sound_tests(fit, {**bounds, **scales}), quantities)
    return result.answering(with_prepared_unknowns(questions or read_request(data), data))


def _bounds(model: Model, data: FitInput) -> Bounds:
    """Return what each parameter can be, by its meaning and by the user's bounds."""
    bounds = {each.name: each.bounds for each in model.parameters}
    for name, (low, high) in data.options.bounds.items():
        own_low, own_high = bounds.get(name, (low, high))
        bounds[name] = max(low, own_low), min(high, own_high)
    return bounds
