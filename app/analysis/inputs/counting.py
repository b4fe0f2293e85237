"""Check yes/no outcomes and counts, and turn each into its share of the trials, or its rate."""

import re
from dataclasses import replace

import numpy as np

from ...arrays import Mask
from ...design.transforms import name_of
from ...fitting.glm import GlmFamily, are_counts
from ...messages import InputError, Remedy, listing, named_rows, question
from ...reading import Column, Dataset, level_index
from .count_columns import EXPOSURE, TRIALS

_COUNTS = "counts"
_YES = re.compile(
    r"yes|y|true|t|1|\+|positive|pos|present|success|pass|passed|dead|died|case|event"
    r"|ja|oui|si|sí|sim|tak|wahr|vrai"
)
_NO = re.compile(
    r"no|n|false|f|0|-|negative|neg|absent|none|control|alive|nein|non|não|nee|nie|(?s:not? .*)"
)
_PERCENT_ROUNDING = 0.0051
"""A share that was rounded to a whole percentage is within this of the true one."""


def sizes_of(dataset: Dataset) -> Column | None:
    """Return the trials or the exposure of each row, if the data have either."""
    return dataset.further.get(TRIALS) or dataset.further.get(EXPOSURE)


def counts_of(dataset: Dataset) -> Column:
    """Return y as it was given: outcomes or counts, and not the shares or rates that are fitted."""
    return dataset.further.get(_COUNTS, dataset.response)


def event_of(dataset: Dataset) -> str:
    """Return what is counted, such as "Dead", "Result = pass" or "y = 1"."""
    counts = counts_of(dataset)
    if sizes_of(dataset):
        return name_of(counts) if counts.label else "response"
    return f"{name_of(counts)} = {counts.levels[1] if counts.levels else 1}"


def is_percentage(column: Column) -> bool:
    """Return whether the cells or the heading say that a column holds percentages."""
    return column.is_percent or "%" in column.heading or "percent" in column.heading.casefold()


def as_rates(dataset: Dataset, family: GlmFamily) -> Dataset:
    """Return the data with each count divided by its exposure, if it has one."""
    response = dataset.response
    _require_numbers(response, family.observation)
    need = f"{family.observation} must be {family.domain}"
    _refuse(dataset, response, ~family.is_possible(response.values), need)
    if (exposure := sizes_of(dataset)) is None:
        return dataset
    _refuse(dataset, exposure, exposure.values <= 0, "An exposure must be above 0")
    per = name_of(exposure) if exposure.label else "unit of exposure"
    return _divided(dataset, response, exposure, f"{name_of(response)} per {per}")


def as_shares(dataset: Dataset, trials: Column, event: str, are_percentages: bool) -> Dataset:
    """Return the data with y as the share of each row's trials that were yes."""
    response = dataset.response
    if response.levels or event:
        message = "Totals are for counts, and an event is for outcomes of two kinds. Give only one."
        raise InputError("event" if event else _field(trials), message)
    _require_counts(dataset, trials, "A total")
    _refuse(dataset, trials, trials.values == 0, "A total must be 1 or more")
    is_whole = (response.values == response.values.round()).all()
    if response.is_percent or (response.values.max() <= 1 and not is_whole):
        response = _counted(dataset, trials, 1)
    elif are_percentages or is_percentage(response):
        response = _counted(dataset, trials, 100)
    _require_counts(dataset, response, "A count")
    if (too_many := response.values > trials.values).any():
        first = too_many.argmax()
        could_be = response.values.max() <= 100 and not _misses(response, trials, 100).any()
        raise InputError(
            "y",
            f"A count cannot be more than its total, which rules out "
            f"{named_rows(dataset.rows[too_many])}: {response.values[first]:.15g} out of "
            f"{trials.values[first]:.15g}.",
            [Remedy("They are percentages", {"percentages": "on"})] if could_be else [],
        )
    return _as_probabilities(dataset, response, trials)


def as_outcomes(dataset: Dataset, event: str, trials_field: str) -> Dataset:
    """Return the data with y as 0 and 1, and with any two labels as its levels.

    `event` is the label that counts as yes, if it was given. A y of more than two kinds is refused
    beside `trials_field`, where its totals would be given.
    """
    response = dataset.response
    codes, labels = _kinds(response, trials_field)
    if not response.levels and not event and labels == ("0", "1"):
        return _as_probabilities(dataset, response, None)
    yes = _event(replace(response, levels=labels), event)
    if yes is None:  # The later one, as in R.
        yes = int(labels[1].casefold() > labels[0].casefold()) if response.levels else 1
        message = f"Which outcome is the event? “{labels[yes]}” is counted as yes."
        other = Remedy(f"Count “{labels[1 - yes]}” as yes", {"event": labels[1 - yes]})
        dataset = replace(dataset, notes=(*dataset.notes, question(message, other)))
    left_out = [response.excluded_values == codes[place] for place in (1 - yes, yes)]
    outcomes = replace(
        response,
        values=(response.values == codes[yes]).astype(np.float64),
        excluded_values=np.select(left_out, [0.0, 1.0], np.nan),
        levels=(labels[1 - yes], labels[yes]),
    )
    return _as_probabilities(dataset, outcomes, None)


def _as_probabilities(dataset: Dataset, counts: Column, trials: Column | None) -> Dataset:
    event = event_of(replace(dataset, response=counts))
    return _divided(dataset, counts, trials, f"P({event})")


def _divided(dataset: Dataset, counts: Column, sizes: Column | None, label: str) -> Dataset:
    """Return the data with y divided by the sizes, and with the counts kept beside it."""
    ratios = replace(counts, stem=label, levels=(), unit="")
    if sizes:
        excluded = counts.excluded_values / sizes.excluded_values
        excluded[~np.isfinite(excluded)] = np.nan
        ratios = replace(ratios, values=counts.values / sizes.values, excluded_values=excluded)
    return replace(dataset, response=ratios, further={**dataset.further, _COUNTS: counts})


def _misses(shares: Column, trials: Column, whole: float) -> Mask:
    """Return where a share of its total is no whole number, even allowing for its rounding."""
    counts = shares.values / whole * trials.values
    return np.asarray(np.abs(counts - counts.round()) > _PERCENT_ROUNDING * trials.values)


def _counted(dataset: Dataset, trials: Column, whole: float) -> Column:
    """Return the counts that y stands for, where y is `whole` if every trial is yes."""
    shares = dataset.response
    need = "Each share of its total must come to a whole number"
    _refuse(dataset, shares, _misses(shares, trials, whole), need)
    return replace(
        shares,
        values=np.rint(shares.values / whole * trials.values),
        excluded_values=shares.excluded_values / whole * trials.excluded_values,
        heading=shares.heading.replace("%", "").replace("()", "").replace("[]", "").strip(),
        unit="",
        is_percent=False,
    )


def _kinds(response: Column, trials_field: str) -> tuple[list[float], tuple[str, ...]]:
    """Return the values that y takes and their labels, if there are no more than two."""
    name, values = name_of(response), response.values
    low, high = float(values.min()), float(values.max())
    if response.levels and len(response.levels) != 2:
        shown = listing([f"“{each}”" for each in response.levels])
        raise InputError("y", f"{name} must have two outcomes, and it has {shown}.")
    if response.levels:
        return [0, 1], response.levels
    if low in (0, 1) and high in (0, 1):
        low, high = 0, 1
    if low == high or ((values > low) & (values < high)).any() or response.date_origin:
        example = values[np.argmax((values != 0) & (values != 1))]
        raise InputError(
            trials_field,
            f"{name} is not just yes or no: it holds {example:.15g}. If those are counts, say what "
            "each is out of.",
        )
    return [low, high], (f"{low:.15g}", f"{high:.15g}")


def _event(response: Column, event: str) -> int | None:
    """Return which of the two labels is yes, by the user's word or its own, or else None."""
    if event:
        if (code := level_index(response, event)) is None:
            outcomes = listing([f"“{each}”" for each in response.levels])
            raise InputError("event", f"There is no outcome “{event}”, only {outcomes}.")
        return code
    words = [label.casefold() for label in response.levels]
    scores = [bool(_YES.fullmatch(word)) - bool(_NO.fullmatch(word)) for word in words]
    is_numbered = all(word.lstrip("-").isdecimal() for word in words) and "0" not in words
    return None if scores[0] == scores[1] or is_numbered else scores.index(max(scores))


def _require_numbers(column: Column, what: str) -> None:
    if column.levels or column.date_origin:
        raise InputError(_field(column), f"{what} must be a number, and {name_of(column)} is not.")


def _require_counts(dataset: Dataset, column: Column, what: str) -> None:
    _require_numbers(column, what)
    _refuse(dataset, column, ~are_counts(column.values), f"{what} must be a whole number from 0")


def _refuse(dataset: Dataset, column: Column, impossible: Mask, need: str) -> None:
    """Refuse the `impossible` rows of a column, if any, with the `need` that they fail."""
    if len(values := column.values[impossible]):
        rows, such_as = named_rows(dataset.rows[impossible]), "such as " if len(values) > 1 else ""
        message = f"{need}, which rules out {rows} ({such_as}{values[0]:.15g})."
        raise InputError(_field(column), message)


def _field(column: Column) -> str:
    """Return the field beside which a message about this column belongs."""
    is_chosen = column.field != "y" and column.positions
    return f"{column.field}_column" if is_chosen else column.field
