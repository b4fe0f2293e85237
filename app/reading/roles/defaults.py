"""Which columns are x and y when the user has not said. The values decide; words break ties."""

import re
from collections.abc import Collection

import numpy as np

from ...arrays import TINY
from ...headings import without_unit
from ...messages import Remedy
from ..evidence import (
    FEWEST_ROWS,
    Likeness,
    are_whole,
    correlation,
    explains,
    is_designed,
    is_rather_x,
    is_sorted,
    may_be_errors_of,
    scatter,
)
from ..values.words import REPLICATE_WORD
from .samples import MOST_COLUMNS_TRIED, Samples

_CLOSE_CORRELATION = 0.9
"""Five or six rows seldom prove that y follows x, so this much is enough to ask about."""
_INCUBATOR = re.compile(r"(?i)(?:temp|t°).* [a-p][0-2]?[0-9]")
"""A plate reader gives its temperature before the first well."""


def variables(
    samples: Samples, taken: Collection[int], needed: int, predictors: int, is_x_open: bool
) -> list[int]:
    """Return the unused columns of numbers, the likeliest x first.

    Those that are no variables are passed over while more than `needed` remain. `predictors` is 0
    where the calculator takes any number.
    """
    is_curve = predictors == 1
    spare = _with_one_date(samples, taken, needed, is_curve)
    date = next((i for i in spare if samples.is_dated(i) and not samples.is_constant(i)), None)
    if date is not None and (is_curve or date == spare[-1]):
        spare.sort(key=lambda index: index != date)
    for index in spare[: MOST_COLUMNS_TRIED if is_curve else 10 * MOST_COLUMNS_TRIED]:
        if len(spare) > needed and (reason := _no_variable(samples, index, spare, is_curve)):
            samples.passed_over[index] = reason
            spare.remove(index)
    are_both_open = is_x_open and needed == 2
    for index in spare[: needed + 2]:
        is_x = are_both_open and index == spare[0]
        is_in_question = len(spare) > needed and (not is_curve or index in spare[:needed])
        others = [each for each in spare if each != index]
        if is_in_question and _is_label(samples, index, others, is_x, predictors):
            samples.passed_over[index], spare = "label", others
    return _with_x_first(samples, spare) if are_both_open and spare[1:] else spare


def _with_one_date(
    samples: Samples, taken: Collection[int], needed: int, is_curve: bool
) -> list[int]:
    """Return the unused columns of numbers, with either a joined date or its parts."""
    parts, whole = samples.table.joined, samples.table.width
    spare = [index for index in samples.table.numeric if index not in taken]
    if not parts:
        return spare
    others = [index for index in spare if index not in (*parts, whole)]
    if not (others and (np.floor(samples[others[0]]) == samples[parts[0]]).all()):
        others += [whole] if whole in spare else []  # No decimal year stands for it.
    is_whole = is_curve and set(parts).isdisjoint(taken) and len(others) >= needed
    return others if is_whole else [index for index in spare if index != whole]


def _no_variable(samples: Samples, index: int, spare: list[int], is_curve: bool) -> str:
    """Return what a column holds if that is errors, a mean or a setting, and else nothing."""
    is_later = index != spare[0]
    if is_later and (is_curve or index == spare[-1]) and samples.is_headed_as_errors(index):
        return "errors"
    if is_curve and spare[1:2] == [index] and _are_errors_of_x(samples, *spare[:4]):
        return "errors"
    if samples.is_mean(index, spare):
        return "mean"
    is_second_date = is_later and samples.is_dated(index) and samples.is_dated(spare[0])
    is_incubator = is_later and _INCUBATOR.fullmatch(" ".join(samples.headings[index : index + 2]))
    is_setting = is_second_date or (is_curve and (is_incubator or samples.is_constant(index)))
    return "setting" if is_setting else ""


def _are_errors_of_x(samples: Samples, x: int, errors: int, *later: int) -> bool:
    """Return whether the columns are x, its error bars and y, as in U, dU, I, dI."""
    if not (later and may_be_errors_of(samples[errors], samples[x])):
        return False
    name, own = (without_unit(samples.headings[index]) for index in (x, errors))
    if re.fullmatch(rf"[dδΔ∆sσue][_( ]?{re.escape(name)}\)?", own):
        return True
    y = samples[later[0]]
    if not (later[1:] and may_be_errors_of(samples[later[1]], y) and explains(samples[x], y)):
        return False
    if is_noisy := scatter(samples[x], samples[errors]) > np.nanstd(samples[errors]) / 4:
        reason = "It looks like the error bars of x, and is not used."
        samples.ask(f"Is {samples.name(errors)} y? {reason}", samples.use_as("y", errors))
    return bool(is_noisy)


def _is_label(samples: Samples, index: int, others: list[int], is_x: bool, predictors: int) -> bool:
    """Return whether a column labels rows that the others explain, and ask if that is unsure."""
    are_all_replicates = all(REPLICATE_WORD.search(samples.stems[each]) for each in others)
    if samples.is_headed_as_label(index) and not (is_x and are_all_replicates):
        return True
    if not samples.is_counter(index):
        return False
    if is_x:
        return _is_label_before(samples, index, others)
    repeats, is_first = len(np.unique(samples[index])) < len(samples[index]), index < min(others)
    if predictors == 1:  # It would be y, and nothing that is measured counts 1, 2, 3, 1, 2, 3.
        if not (repeats or index == samples.table.numeric[0]):
            _ask_about_label(samples, index, samples.use_as("y", index))
        return True
    if is_label := is_first and not repeats and len(others) > 2:
        chosen = samples.value(index, *others[: predictors - 1])
        _ask_about_label(samples, index, Remedy("Use it as a predictor", {"x_column": chosen}))
    return is_label


def _is_label_before(samples: Samples, counter: int, others: list[int]) -> bool:
    """Return whether the next two columns make a better x and y than a counter and the next."""
    x, *later = others[:MOST_COLUMNS_TRIED]
    follows_counter = explains(samples[counter], samples[x])
    y = next((i for i in later if samples.likeness(x, i, counter) > Likeness.NEAR), None)
    if y is None:  # The others are replicates, or two methods.
        return not follows_counter and explains(samples[x], samples[later[0]])
    is_explained, is_set = explains(samples[x], samples[y]), is_designed(samples[x])
    # How many times better the next column explains y than the counter does.
    gain = scatter(samples[counter], samples[y]) / (scatter(samples[x], samples[y]) or TINY)
    # Small counts are round whether they were chosen or not.
    is_surely_set = is_set and not (are_whole(samples[x]) and np.nanmax(samples[x]) < 20)
    start = np.nanmin(samples[counter])
    if is_explained and (not follows_counter or is_surely_set or (start > 1 and gain > 2)):
        return True
    if not follows_counter or is_set or (is_explained and gain > 2):
        _ask_about_label(samples, counter, samples.use_as("x", counter))
        return True
    # A time starts at 0, and serial numbers at 1 or anywhere.
    may_explain = is_explained or correlation(samples[x], samples[y]) > _CLOSE_CORRELATION
    if may_explain and is_sorted(samples[x]) and start and (gain > 0.8 or start > 1):
        samples.ask(
            f"Does {samples.name(counter)} only number the rows? It is fitted as x, but "
            f"{samples.name(x)} also explains {samples.name(y)}.",
            samples.use_as("x", x),
        )
    return False


def _ask_about_label(samples: Samples, index: int, remedy: Remedy) -> None:
    reason = "It counts up, so it is taken to number the rows, and is not fitted."
    samples.ask(f"Is {samples.name(index)} a variable? {reason}", remedy)


def _with_x_first(samples: Samples, spare: list[int]) -> list[int]:
    """Return the columns with x and y first, and ask if y seems to stand before x."""
    first, second = spare[:2]
    x, y = samples[first], samples[second]
    if spare[2:] and samples.headings[first] and samples.stems[first] == samples.stems[second]:
        stems = samples.stems
        other = next((index for index in spare if stems[index] != stems[first]), first)
        do_agree = is_designed(samples[other]) and samples.likeness(first, second) == Likeness.SAME
        # As in x1, x2, y1, y2.
        if stems[first] and stems.count(stems[other]) == stems.count(stems[first]):
            return sorted(spare, key=lambda index: index not in (first, other))
        if stems.count(stems[other]) == 1 and (do_agree or REPLICATE_WORD.search(stems[first])):
            return sorted(spare, key=lambda index: index != other)
    elif samples.table.rows > FEWEST_ROWS and is_rather_x(y, x):
        samples.ask(
            f"Which column is x? {samples.name(first)} comes first and is fitted as x, but the "
            f"values of {samples.name(second)} are round or in order, as if they had been set.",
            samples.use_as("x", second, y_column=samples.value(first)),
        )
    return spare


def is_x_a_response(samples: Samples, x: int) -> bool:
    """Return whether a column headed x is a position, measured at the times in the first column."""
    first = min([x, *samples.table.numeric])
    is_set = is_designed(samples[first]) and not is_designed(samples[x])
    is_before = first < x and not samples.is_headed_as_label(first)
    return is_before and (is_set or samples.is_headed_as_time(first))
