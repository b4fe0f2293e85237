"""From a table to its suggestions: what kind of data it holds, and then which curve."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

import msgspec
import numpy as np
from msgspec.structs import replace

from ...arrays import Floats
from ...headings import folded
from ...messages import InputError, listing
from ...models.catalogue import CALCULATORS
from ...preparing.plates import plate_of
from ...reading import Dataset, Limits, Table, evidence
from ...reading.values.words import LABELS_HEADING
from ..inputs import FitInput, counts_in, decode, opening_steps, read_data
from ..run import Result, analyse
from ..single import SingleFit
from .curves import Trial, best_curves, score_of
from .experiment import Experiment
from .shapes import LINE

READING_FIELDS = (
    *("table", "sheet", "block", "layout", "encoding", "decimal", "date_order", "missing"),
    *("exclude", "x_column", "y_column", "group_column", "plate_map"),
)
"""The fields that a request for suggestions takes."""

_MOST_SUGGESTED, _MOST_CURVES = 5, 3  # A longer list would not help anyone to choose.
_WELL_EXPLAINED = 0.8  # The R² above which a further column is not needed to account for y.
_AS_BY_DESIGN = 0.9  # A surface that fits so well is no chance pattern among numbered groups.
_SURFACE_HANDICAP = 4  # On the scale of `shapes.py`.
_MOST_FACTORS = 5  # Designs for a response surface seldom have more.
_MOST_SETTINGS = 8  # Nor does a designed factor have more levels.
_ROWS_SEEN, _COLUMNS_SEEN = 2000, 24  # More would take longer, and show nothing new.
_MOST_UNLIKE = 20  # Runs of one experiment differ in size by less than this factor.
_SPAN_OF_A_PRODUCT = 5  # Where y varies by a smaller factor, a product looks like a sum.
_RARE = 0.02  # Counts below this share of their totals are rates over an exposure.
_TWO_YEARS = 730  # Over more days than this, a slope reads better in years.


class Suggestion(msgspec.Struct, frozen=True):
    """A calculator that suits a table, the fields to send it with the table, and why."""

    calculator: str
    fields: dict[str, str]
    reason: str


class SuggestionList(msgspec.Struct):
    """The calculators that suit a table, the likeliest first."""

    suggestions: list[Suggestion]


_LIBRARY = Suggestion("compare", {"models": "all"}, "Ranks every curve in the library.")


class Source:
    """A table that is opened once, and then read or fitted in several ways."""

    def __init__(self, fields: Mapping[str, object], limits: Limits, file: bytes | None) -> None:
        for name in fields:
            if name not in READING_FIELDS:
                raise InputError(name[:40], f"Suggestions take only {listing(READING_FIELDS, 20)}.")
        self._fields, self._limits, self._file = {**fields, "source": "table"}, limits, file
        request, tables = decode(CALCULATORS["linear"], self._fields, limits, file), []
        try:
            for table in opening_steps(request, limits):
                tables.append(table)
        except InputError:
            # A plate with no map cannot be fitted yet, but a calculator can be suggested for it.
            if request.plate_map or not (tables and plate_of(tables[-1])):
                raise
        self.table = tables[-1]

    def read(self, calculator: str, **fields: str) -> FitInput:
        """Return the data as a calculator reads them with these further fields."""
        request = decode(CALCULATORS[calculator], self._fields | fields, self._limits, self._file)
        return read_data(request, self.table, self._limits)

    def fit(self, calculator: str, **fields: str) -> Result:
        """Return a calculator's result with these further fields."""
        request = decode(CALCULATORS[calculator], self._fields | fields, self._limits, self._file)
        return analyse(request, self._limits, self.table)

    def single_fit(self, calculator: str, **fields: str) -> SingleFit | None:
        """Return the fit, or None if the calculator refuses the table or fits it in groups."""
        with suppress(InputError):
            if isinstance(result := self.fit(calculator, **fields), SingleFit):
                return result
        return None


@np.errstate(all="ignore")
def suggest(source: Source) -> list[Suggestion]:
    """Return the calculators that suit a table, the likeliest first, and each of them once."""
    plate = plate_of(source.table)
    if plate and not plate.labels:
        reason = "This is a plate. Label its wells, and then fit"
        return [
            Suggestion("dose-response", {}, f"{reason} an S-shaped curve, as for an ELISA."),
            Suggestion("linear", {}, f"{reason} a straight standard curve."),
        ]
    try:
        found = _for_numbers(source, source.read("linear").dataset)
    except InputError:  # There may still be labels to predict, or to predict from.
        if not (found := [*_outcomes(source), *_categories(source)]):
            raise
    distinct: dict[str, Suggestion] = {}
    for suggestion in found:
        distinct.setdefault(suggestion.calculator, suggestion)
    return [*distinct.values()][:_MOST_SUGGESTED]


def _for_numbers(source: Source, dataset: Dataset) -> list[Suggestion]:
    """Return the suggestions for a table in which the reader found an x and a y."""
    grouping, remark, shown = _grouping(source, dataset)
    experiment = Experiment(shown.predictors[0], shown.response)
    curves = best_curves(experiment)
    is_explained = curves[0].fit.statistics.r_squared > _WELL_EXPLAINED
    curved = (*_leading(experiment, curves), *_shaped(source, dataset, experiment, curves))
    first, *others = (
        replace(each, fields=each.fields | grouping)
        for each in (*curved, *_for_a_line(source, experiment, curves), _LIBRARY)
        if not grouping or "group" in CALCULATORS[each.calculator].takes
    )
    one_x = [replace(first, reason=f"{first.reason} {remark}".strip()), *others]
    outcomes = _outcomes(source)
    # Two labels in runs, or beside a y that x explains, are more likely groups than an outcome.
    are_groups = grouping and (is_explained or _ends_in_two_runs(source.table))
    if outcomes and not (are_groups and outcomes[0].calculator == "logistic"):
        return [*outcomes, *one_x]
    several: list[Suggestion] = []
    is_first = False
    if (spare := dataset.unused.variables) and "y_as" not in grouping:
        several, r_squared = _several_predictors(source)
        is_better = len(spare) > 1 and r_squared > _WELL_EXPLAINED
        is_first = is_better or not is_explained or _is_a_setting(dataset.response.values)
    if factor := _second_factor(source, dataset, grouping):
        several, r_squared = _several_predictors(source, **factor)
        is_first = r_squared > _AS_BY_DESIGN
    return [*several, *one_x] if is_first else [*one_x[:2], *several, *outcomes, *one_x[2:]]


def _ends_in_two_runs(table: Table) -> bool:
    """Return whether the last column is text that changes only once."""
    last = table.width - 1
    return table.is_text(last) and len(table.columns[last].text.rle()) == 2


def _is_a_setting(values: Floats) -> bool:
    """Return whether a few values recur, as a factor of a designed experiment's do."""
    return 2 < len(np.unique(values)) <= min(len(values) / 2, _MOST_SETTINGS)


def _second_factor(source: Source, dataset: Dataset, grouping: Mapping[str, str]) -> dict[str, str]:
    """Return the fields that make the groups' column a second predictor, if it holds numbers."""
    table = source.table
    columns = table.names.matches(grouping.get("group_column", ""))
    if not columns or columns[0] not in table.numeric or dataset.unused.variables[1:]:
        return {}
    is_named = LABELS_HEADING.fullmatch(folded(table.headings[columns[0]]))
    if is_named or not _is_a_setting(table.columns[columns[0]].plain[:_ROWS_SEEN]):
        return {}
    ys = ",".join(f"#{place}" for place in dataset.response.positions)
    return {"x_column": f"#{dataset.predictors[0].positions[0]},#{columns[0] + 1}", "y_column": ys}


def _grouping(source: Source, dataset: Dataset) -> tuple[dict[str, str], str, Dataset]:
    """Return the fields that make groups, a remark on them, and the data to take the shape from.

    Pooled groups would hide their shape, so the one whose y varies most speaks for all.
    """
    ways = [({"group_column": name}, f"“{name}”") for name in dataset.group_candidates[:1]]
    if dataset.unused.variables and not dataset.replicates:
        ways.append(({"y_as": "groups"}, "column"))
    for fields, what in [({}, "group")] if dataset.groups else ways:
        with suppress(InputError):
            groups = [*source.read("linear", **fields).dataset.by_group().values()]
            if _can_be_fitted_apart(groups) and ("y_as" not in fields or _are_series(groups)):
                liveliest = max(groups, key=lambda group: group.response.values.std())
                return fields, f"One fit for each {what}.", liveliest
    return {}, "", dataset


def _can_be_fitted_apart(groups: list[Dataset]) -> bool:
    levels = [len(np.unique(group.predictors[0].values)) for group in groups]
    return len(groups) > 1 and bool(np.median(levels) > 2)


def _are_series(groups: list[Dataset]) -> bool:
    """Return whether columns are of one size, and most follow x, as runs of one experiment do."""
    pairs = [
        (group.predictors[0].values[:_ROWS_SEEN], group.response.values[:_ROWS_SEEN])
        for group in groups[:_COLUMNS_SEEN]
    ]
    sizes = np.array([np.abs(y).max() for _, y in pairs])
    is_alike = np.abs(np.log(sizes / np.median(sizes))).max() < np.log(_MOST_UNLIKE)
    is_set = evidence.is_designed(pairs[0][0]) or evidence.is_sorted(pairs[0][0])
    following = sum(
        evidence.explains(x, y) or np.corrcoef(x, y)[0, 1] ** 2 > _WELL_EXPLAINED for x, y in pairs
    )
    return bool(is_alike and is_set and 2 * following > len(pairs))


def _shaped(
    source: Source, dataset: Dataset, experiment: Experiment, curves: list[Trial]
) -> Iterator[Suggestion]:
    """Yield the best curves and the line, with the weights or the error bars that suit them."""
    common, remark = {}, ""
    column, table = dataset.unused.error_bars, source.table
    if column and not (table.columns[table.names.matches(column)[0]].plain <= 0).any():
        # Scaled, they give the same fit whether they are standard deviations or standard errors.
        common = {"y_error_column": column, "errors": "scaled"}
        remark = f" “{column}” gives the weights."
    elif curves[0].weights and not dataset.y_error and dataset.response.values.min() > 0:
        common = {"weights": curves[0].weights}
        remark = " The scatter grows with y, so it is weighted."
    if experiment.x_column.date_origin and np.ptp(experiment.levels) > _TWO_YEARS:
        common["time_unit"] = "years"
    for place, trial in enumerate(curves):
        reason, statistics = trial.shape.reason, trial.fit.statistics
        name, fields = trial.shape.candidate.model.name, {**trial.shape.candidate.fields, **common}
        if trial.shape is LINE and place:
            reason = "A straight line is simpler, but fits less well."
        elif trial.shape is LINE and not trial.fit.parameters[1].p < 1 - statistics.confidence:
            reason = "No trend or curve stands out. A line shows how large a trend could be."
        if place < _MOST_CURVES or trial.shape is LINE:
            yield Suggestion(name, fields, reason if place else reason + remark)


def _leading(experiment: Experiment, curves: list[Trial]) -> Iterator[Suggestion]:
    """Yield the calculators for kinds of data that a curve of y on x would misrepresent."""
    if experiment.are_two_methods and not evidence.is_designed(experiment.x):
        yield Suggestion("method-comparison", {}, "x and y look like two measures of one thing.")
    if _are_peaks(experiment, curves):
        yield Suggestion("peaks", {}, "Several peaks stand on a baseline.")
    if experiment.are_small_counts and not (experiment.must_turn and curves[0].shape.turns):
        yield Suggestion("poisson", {}, "y holds small counts, whose scatter grows with them.")


def _for_a_line(
    source: Source, experiment: Experiment, curves: list[Trial]
) -> Iterator[Suggestion]:
    """Yield the other ways of fitting a line that these data may call for."""
    if experiment.is_calendar:
        reason = "Sen's slope and the Mann-Kendall test, which wild values do not sway."
        yield Suggestion("robust", {"method": "theil-sen"}, reason)
    elif curves[0].shape is LINE and not curves[0].weights:
        line = source.single_fit("linear")
        if line and any(note.code == "outlier" for note in line.notes):
            yield Suggestion("robust", {"method": "huber"}, "A point lies far from the others.")
    if experiment.are_two_methods:
        yield Suggestion("method-comparison", {}, "x and y may measure the same thing.")


def _are_peaks(experiment: Experiment, curves: list[Trial]) -> bool:
    """Return whether a smooth trace rises from a baseline in a way that no one curve follows."""
    if not experiment.has_baseline or experiment.is_calendar:
        return False
    noise, misfit = evidence.scatter(experiment.x, experiment.y), curves[0].fit.residuals.std()
    return bool(misfit > 1.5 * noise and np.ptp(experiment.y) > 15 * noise)


def _outcomes(source: Source) -> list[Suggestion]:
    """Return the calculators for yes/no outcomes or for counts out of a total, if there are any."""
    table = source.table
    counted = counts_in(table)
    if counted is None or (counted.total is None and counted.y != table.width - 1):
        return []
    name = f"“{table.names.label(counted.y)}”"
    if counted.total is None:
        found = [Suggestion("logistic", {}, f"{name} is yes or no.")]
    else:
        reason = f"{name} is a count out of “{table.names.label(counted.total)}”"
        doses = Suggestion("lethal-dose", {}, f"{reason}, at each dose.")
        found = [doses, Suggestion("logistic", {}, f"{reason}.")]
        counts, totals = (table.columns[index].plain for index in (counted.y, counted.total))
        if np.nansum(counts) < _RARE * np.nansum(totals):
            columns = (table.names.value(index) for index in (counted.y, counted.total))
            fields = dict(zip(("y_column", "exposure_column"), columns, strict=True))
            found.insert(0, Suggestion("poisson", fields, f"{name} counts rare events."))
    return [each for each in found if _can_read(source, each)]


def _can_read(source: Source, suggestion: Suggestion) -> bool:
    """Return whether the calculator reads the table, and for lethal doses finds one dose."""
    try:
        dataset = source.read(suggestion.calculator, **suggestion.fields).dataset
    except InputError:
        return False
    is_one_dose = dataset.predictors[0].values.min() >= 0 and not dataset.unused.variables
    return suggestion.calculator != "lethal-dose" or is_one_dose


def _categories(source: Source) -> list[Suggestion]:
    """Return a comparison of means, for a column of labels beside one of numbers."""
    table = source.table
    labels = [index for index in range(table.width) if table.is_text(index)]
    if len(table.numeric) != 1 or not labels:
        return []
    fields = {"x_column": table.names.value(labels[-1])}
    reason = f"Compares the means for each “{table.names.label(labels[-1])}”."
    can_fit = source.single_fit("multiple", **fields)
    return [Suggestion("multiple", fields, reason)] if can_fit else []


def _several_predictors(source: Source, **columns: str) -> tuple[list[Suggestion], float]:
    """Return the models of one column on the others, the best first, and the R² of that one."""
    if (plain := source.single_fit("multiple", **columns)) is None:
        return [], 0.0
    *xs, y = (f"“{each.heading or each.field}”" for each in plain.columns)
    reason = f"Predicts {y} from {listing(xs, 4)}."
    flat = Suggestion("plane" if len(xs) == 2 else "multiple", columns, reason)
    best, fit, least = flat, plain.fit, score_of(plain.fit)
    for name, model, fields, remark in _surfaces(plain):
        rival = source.single_fit(model, **fields, **columns)
        if rival is None or rival.fit.statistics.size < rival.fit.statistics.free_parameters + 2:
            continue
        if (score := score_of(rival.fit) + _SURFACE_HANDICAP) < least:
            best = Suggestion(name, fields | columns, f"{reason} {remark}")
            fit, least = rival.fit, score
    return [best, flat], fit.statistics.r_squared


def _surfaces(plain: SingleFit) -> Iterator[tuple[str, str, dict[str, str], str]]:
    """Yield each rival of a plane: its calculator, the model to try, the fields and a remark."""
    *xs, y = (column.values for column in plain.columns)
    if len(y) > _ROWS_SEEN or len(xs) > _MOST_FACTORS:
        return
    yield "multiple", "multiple", {"squares": "on", "interactions": "on"}, "The surface is curved."
    if len(xs) == 2 and xs[0].min() >= 0 and xs[1].min() == 0 and _is_a_setting(xs[1]):
        yield "inhibition", "mixed-inhibition", {}, "The second slows a rate that levels off."
    is_wide = 0 < _SPAN_OF_A_PRODUCT * y.min() < y.max()
    if len(xs) == 2 and xs[0].min() > 0 and xs[1].min() > 0 and is_wide:
        yield "power-plane", "power-plane", {"method": "linearized"}, "Their effects multiply."
