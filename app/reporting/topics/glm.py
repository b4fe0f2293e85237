"""The figures of a generalized linear model, and its use as a classifier."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import nan

import numpy as np

from ...analysis.inputs import counts_of, event_of
from ...fitting.fit import Glm
from ...inference.classification import Classifier, Confusion
from ...messages import counted
from ...rounding import percent, probability, statistic, to_digits, whole
from ..choices import options_of
from ..content import (
    TO,
    Cell,
    Element,
    Figure,
    Figures,
    Paragraph,
    Place,
    Plots,
    ResultSection,
    ResultTable,
)
from ..estimates import Columns
from ..ratios import ratio_rows, ratio_text
from ..single.named import ParameterRow
from .diagnostics import UNITLESS
from .parameters import Parameters
from .predictions import Cells, Predictions
from .topic import Keys, RowFigure, Statistic, Topic

_MOST_TILES = 4
"""More ratios than this would bury the sentence."""
_AUC = "area under the ROC curve"


@dataclass(frozen=True)
class Deviances(Topic):
    """What stands for the sums of squares where the response is not normal."""

    glm: Glm

    def statistics(self) -> Iterator[Statistic]:
        statistics, dispersion = self.named.fit.statistics, self.glm.dispersion
        freedom = f"on {counted(statistics.degrees_of_freedom, 'degree')} of freedom"
        yield Statistic("deviance", "Deviance", to_digits(float(statistics.deviance)), freedom)
        null = to_digits(float(statistics.null_deviance))
        yield Statistic("null_deviance", "Null deviance", null, "with no predictors")
        yield Statistic("aic", "AIC", to_digits(self._aic), "lower is better")
        # For single outcomes, Pearson's χ² says nothing about the fit.
        symbol = "Dispersion" if dispersion.can_exceed else ""
        meaning = "Pearson’s χ² over its degrees of freedom: near 1 if the model is right"
        yield Statistic("dispersion", symbol, to_digits(dispersion.ratio, 3), meaning)
        if dispersion.can_exceed:
            meaning = "the chance of so large a misfit"
            yield Statistic("", "p of Pearson’s χ²", probability(dispersion.p), meaning)

    @property
    def _aic(self) -> float:
        """Akaike's criterion from the whole likelihood, as R's glm gives it."""
        sample, statistics = self.named.fit.sample, self.named.fit.statistics
        saturated = self.glm.family.saturated_log_likelihood(sample.response, sample.prior_weights)
        return float(statistics.deviance) - 2 * saturated + 2 * statistics.free_parameters

    def in_brief(self) -> Iterator[Statistic]:
        deviance = float(self.named.fit.statistics.deviance)
        yield Statistic("deviance", "Deviance", statistic(deviance, 3))

    def row_figures(self) -> Iterator[RowFigure]:
        fit = self.named.fit
        uncertainty = float(np.median(fit.fitted)) / 100
        yield RowFigure("fitted", f"Fitted {self.named.response}", fit.fitted, uncertainty)
        yield RowFigure("residual", "Residual", fit.residuals, uncertainty)
        yield RowFigure("deviance_residual", "Deviance residual", fit.deviance_residuals, UNITLESS)

    def keys(self) -> Keys:
        return {} if self.named.result.classifier else {"auc": nan}


@dataclass(frozen=True)
class Ratios(Topic):
    """The odds ratios or the rate ratios, where the link gives them a meaning."""

    glm: Glm

    def tiles(self) -> Iterator[Figure]:
        named, rows = self.named, ratio_rows(self.named, self.glm)
        if named.result.claims.fails("effect") or len(rows) > _MOST_TILES:
            return
        for row, ratio in rows:
            ends = " to ".join(ratio_text(end, ratio).typeset for end in (ratio.low, ratio.high))
            symbol = f"{self.glm.family.ratio_name.capitalize()}, {named.terms[row.name]}"
            yield Figure(symbol, ratio_text(ratio.value, ratio), f"{named.level} interval {ends}")

    def sections(self) -> Iterator[ResultSection]:
        if ratio_rows(self.named, self.glm):
            yield ResultSection("ratios", self._table, sheet="Parameters")

    def _table(self) -> Iterator[Element]:
        name = self.glm.family.ratio_name
        rows: list[list[Cell]] = [
            [
                self.named.terms[row.name],
                *(ratio_text(figure, ratio) for figure in (ratio.value, ratio.low, ratio.high)),
                probability(row.p),
            ]
            for row, ratio in ratio_rows(self.named, self.glm)
        ]
        headings = ["Term", name.capitalize(), f"{self.named.level} interval from", TO, "p"]
        yield ResultTable(f"{name.capitalize()}s", headings, rows)
        hint = f"Each multiplies the {name.split()[0]} when its term rises by 1, so 1 is no effect."
        yield Paragraph(hint, "hint")


@dataclass(frozen=True)
class GlmParameters(Parameters):
    """The parameters of a generalized linear model."""

    glm: Glm

    def statistic_column(self, rows: list[ParameterRow]) -> Columns:
        """Return no column where p is the likelihood ratio's, and so does not rest on z."""
        return [] if self.glm.deviance_rises else super().statistic_column(rows)

    def parameter_keys(self) -> dict[str, dict[str, object]]:
        keys = super().parameter_keys()
        for row, ratio in ratio_rows(self.named, self.glm):
            keys[row.name]["ratio"] = ratio
        return keys


class GlmPredictions(Predictions):
    """A probability or a rate is not measured, so it has only the interval of the curve."""

    about_intervals_of_x = ""

    def intervals_of_y(self, cells: Cells) -> Columns:
        return self.interval(cells, "", "mean_")

    def intervals_of_x(self, cells: Cells) -> Columns:
        return self.interval(cells, "", "")


@dataclass(frozen=True)
class Classification(Topic):
    """How well the probabilities sort the outcomes. Only a calculator with a cut-off shows it."""

    classifier: Classifier

    def statistics(self) -> Iterator[Statistic]:
        symbol = "AUC" if self._is_shown else ""
        yield Statistic("auc", symbol, to_digits(self.classifier.area, 3), _AUC)

    def tiles(self) -> list[Figure]:
        return [each.figure for each in self.statistics()] if self._is_shown else []

    def sections(self) -> Iterator[ResultSection]:
        if self._is_shown:
            key, title = "classification", "ROC curve, classification and calibration"
            yield ResultSection(key, self._elements, Place.FOLDED, title, "Classification")

    def keys(self) -> Keys:
        return {"classification": self._confusion} if self._is_shown else {}

    @property
    def _is_shown(self) -> bool:
        return "cutoff" in self.named.result.model.takes

    @property
    def _cutoff(self) -> float:
        return options_of(self.named.result.data).cutoff

    @property
    def _confusion(self) -> Confusion:
        return self.classifier.at(self._cutoff)

    def _elements(self) -> Iterator[Element]:
        table, dataset = self._confusion, self.named.result.dataset
        no, yes = counts_of(dataset).levels or ("No", "Yes")
        rows: list[list[Cell]] = [
            [yes, whole(table.true_yes), whole(table.false_no)],
            [no, whole(table.false_yes), whole(table.true_no)],
        ]
        headings = ["Outcome", f"Predicted “{yes}”", f"Predicted “{no}”"]
        of_yes, of_no = table.positive_predictive_value, table.negative_predictive_value
        figures = [
            ("Sensitivity", table.sensitivity, f"of “{yes}” outcomes are predicted"),
            ("Specificity", table.specificity, f"of “{no}” outcomes are predicted"),
            ("Positive predictive value", of_yes, f"of “{yes}” calls are right"),
            ("Negative predictive value", of_no, f"of “{no}” calls are right"),
            ("Accuracy", table.accuracy, "of all calls are right"),
        ]
        items = [Figure(name, percent(100 * share), f"% {words}") for name, share, words in figures]
        yield Plots("classification")
        yield ResultTable(f"Classification at a cut-off of {self._cutoff:g}", headings, rows)
        yield Figures("How often it is right", items)
        yield Paragraph(
            f"A row is predicted as {event_of(dataset)} where its probability reaches the cut-off. "
            "These figures come from the rows that were fitted, so new rows will do worse.",
            "hint",
        )
