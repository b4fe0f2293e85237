"""The figures of a fit to yes/no outcomes or counts, and its use as a classifier."""

from collections.abc import Iterator
from math import nan

import numpy as np

from ...analysis.inputs import counts_of, event_of
from ...fitting.fit import Fit
from ...inference.classification import Confusion
from ...messages import counted
from ...rounding import percent, probability, shown, statistic, whole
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
from ..ratios import ratio_kind, ratio_rows, ratio_text
from ..single.named import NamedFit
from .topic import Keys, RowFigure, Statistic, Topic

_MOST_TILES = 4
_UNCERTAINTY = 0.01
"""Residuals and leverages have no units, and three decimal places are enough to judge them by."""


def _statistics(named: NamedFit) -> Iterator[Statistic]:
    assert named.fit.counts
    statistics, dispersion = named.fit.statistics, named.fit.counts.dispersion
    freedom = f"on {counted(statistics.degrees_of_freedom, 'degree')} of freedom"
    yield Statistic("deviance", "Deviance", shown(float(statistics.deviance)), freedom)
    null = shown(float(statistics.null_deviance))
    yield Statistic("null_deviance", "Null deviance", null, "with no predictors")
    yield Statistic("aic", "AIC", shown(_aic(named.fit)), "lower is better")
    # For single outcomes, Pearson's χ² says nothing about the fit.
    symbol = "Dispersion" if dispersion.can_exceed else ""
    meaning = "Pearson’s χ² over its degrees of freedom: near 1 if the model is right"
    yield Statistic("dispersion", symbol, shown(dispersion.ratio, 3), meaning)
    if dispersion.can_exceed:
        meaning = "the chance of so large a misfit"
        yield Statistic("", "p of Pearson’s χ²", probability(dispersion.p), meaning)
    if classifier := named.result.classifier:
        meaning = "area under the ROC curve"
        yield Statistic("auc", "AUC" * _classifies(named), shown(classifier.area, 3), meaning)


def _aic(fit: Fit) -> float:
    """Return Akaike's criterion from the whole likelihood, as R's glm gives it."""
    assert fit.counts
    sample = fit.sample
    saturated = fit.counts.family.saturated_log_likelihood(sample.response, sample.prior_weights)
    return float(fit.statistics.deviance) - 2 * saturated + 2 * fit.statistics.free_parameters


def _in_brief(named: NamedFit) -> Iterator[Statistic]:
    yield Statistic("deviance", "Deviance", statistic(float(named.fit.statistics.deviance), 3))


def _tiles(named: NamedFit) -> Iterator[Figure]:
    rows = [] if named.result.claims.fails("effect") else ratio_rows(named)
    for row, ratio in rows if len(rows) <= _MOST_TILES else ():
        ends = " to ".join(ratio_text(end, ratio).typeset for end in (ratio.low, ratio.high))
        symbol = f"{ratio_kind(named).capitalize()}, {named.terms[row.name]}"
        yield Figure(symbol, ratio_text(ratio.value, ratio), f"{named.level} interval {ends}")
    if _classifies(named) and (classifier := named.result.classifier):
        yield Figure("AUC", shown(classifier.area, 3), "area under the ROC curve")


def _ratios(named: NamedFit) -> Iterator[Element]:
    kind = ratio_kind(named)
    rows: list[list[Cell]] = [
        [
            named.terms[row.name],
            *(ratio_text(figure, ratio) for figure in (ratio.value, ratio.low, ratio.high)),
            probability(row.p),
        ]
        for row, ratio in ratio_rows(named)
    ]
    if rows:
        headings = ["Term", kind.capitalize(), f"{named.level} interval from", TO, "p"]
        yield ResultTable(f"{kind.capitalize()}s", headings, rows)
        hint = f"Each multiplies the {kind.split()[0]} when its term rises by 1, so 1 is no effect."
        yield Paragraph(hint, "hint")


@np.errstate(all="ignore")
def _row_figures(named: NamedFit) -> Iterator[RowFigure]:
    """Yield the residuals and the measures of influence, as R's functions for a glm give them."""
    fit, leverages = named.fit, named.result.diagnostics.leverages
    assert fit.counts
    assert fit.weights is not None
    residuals = fit.family.residuals(fit.sample, fit.fitted)
    pulls = fit.weights * fit.residuals**2 * leverages / (1 - leverages)
    studentized = np.copysign(np.sqrt(residuals**2 + pulls), residuals)
    distances = pulls / (1 - leverages) / fit.statistics.free_parameters
    uncertainty = float(np.median(fit.fitted)) / 100
    yield RowFigure("fitted", f"Fitted {named.response}", fit.fitted, uncertainty)
    yield RowFigure("residual", "Residual", fit.residuals, uncertainty)
    yield RowFigure("deviance_residual", "Deviance residual", residuals, _UNCERTAINTY)
    yield RowFigure("leverage", "Leverage", leverages, _UNCERTAINTY)
    yield RowFigure("studentized", "Studentized", studentized, _UNCERTAINTY)
    yield RowFigure("cooks_distance", "Cook’s distance", distances, _UNCERTAINTY)


def _diagnostics() -> Iterator[Element]:
    yield Plots("residuals")
    yield Paragraph(
        "A deviance residual is the signed root of a row’s part of the deviance. Leverage is a "
        "row’s pull on its own fitted value, from 0 to 1. Cook’s distance is how far the fit moves "
        "without the row.",
        "hint",
    )


def _classifies(named: NamedFit) -> bool:
    return "cutoff" in named.result.model.takes


def _confusion(named: NamedFit) -> Confusion:
    assert named.result.classifier
    return named.result.classifier.at(named.result.data.request.cutoff)


def _classification(named: NamedFit) -> Iterator[Element]:
    table, cutoff = _confusion(named), named.result.data.request.cutoff
    no, yes = counts_of(named.result.dataset).levels or ("No", "Yes")
    rows: list[list[Cell]] = [
        [yes, whole(table.true_yes), whole(table.false_no)],
        [no, whole(table.false_yes), whole(table.true_no)],
    ]
    headings = ["Outcome", f"Predicted “{yes}”", f"Predicted “{no}”"]
    figures = [
        ("Sensitivity", table.sensitivity, f"of “{yes}” outcomes are predicted"),
        ("Specificity", table.specificity, f"of “{no}” outcomes are predicted"),
        (
            "Positive predictive value",
            table.positive_predictive_value,
            f"of “{yes}” calls are right",
        ),
        (
            "Negative predictive value",
            table.negative_predictive_value,
            f"of “{no}” calls are right",
        ),
        ("Accuracy", table.accuracy, "of all calls are right"),
    ]
    yield Plots("classification")
    yield ResultTable(f"Classification at a cut-off of {cutoff:g}", headings, rows)
    items = [Figure(name, percent(100 * share), f"% {words}") for name, share, words in figures]
    yield Figures("How often it is right", items)
    yield Paragraph(
        f"A row is predicted as {event_of(named.result.dataset)} where its probability reaches the "
        "cut-off. These figures come from the rows that were fitted, so new rows will do worse.",
        "hint",
    )


def _sections(named: NamedFit) -> Iterator[ResultSection]:
    if _classifies(named):
        title = "ROC curve, classification and calibration"
        yield ResultSection(
            "classification", lambda: _classification(named), Place.FOLDED, title, "Classification"
        )
    yield ResultSection("diagnostics", _diagnostics, Place.FOLDED)


def _keys(named: NamedFit) -> Keys:
    if not _classifies(named):
        return {} if named.result.classifier else {"auc": nan}
    return {"classification": _confusion(named)}


RATIOS = Topic(
    applies=ratio_kind,
    sections=lambda named: [ResultSection("ratios", lambda: _ratios(named), sheet="Parameters")],
)
COUNTS = Topic(
    applies=lambda named: named.fit.counts,
    statistics=_statistics,
    in_brief=_in_brief,
    row_figures=_row_figures,
    tiles=_tiles,
    sections=_sections,
    keys=_keys,
)
