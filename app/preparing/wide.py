"""Stack a wide table, whose y columns are headed by the values of a second predictor."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_

import numpy as np

from ..arrays import Floats
from ..headings import UNIT, split_unit
from ..messages import InputError, Note, listing, question
from ..reading import REPLICATE_WORD, Choices, Column, Dataset, Table

_LEVEL = re.compile(rf"(?<![\w.,])(-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)(?: ?({UNIT})(?!\w))?")
_POWERS = {"p": -12, "n": -9, "µ": -6, "μ": -6, "u": -6, "m": -3}
"""The power of ten for which each prefix of a unit stands."""
_MOST_LEVELS = 200
"""Only so many columns are taken as levels without being chosen."""


@dataclass(frozen=True, eq=False)
class Levels:
    """The second predictor's value in each y column."""

    name: str
    unit: str
    values: Floats
    notes: tuple[Note, ...] = ()


def with_wide_columns(choices: Choices, table: Table) -> Choices:
    """Return the choices that read a wide table as one predictor and several columns of y.

    Unless that is asked for, the headings must plainly be amounts: 0, 5, 20, or 5 µM, or I = 5.
    Where any number of predictors will do, headings such as 450 nm more likely name just those.
    """
    is_asked, fields = choices.y_as == "x2", choices.predictor_fields
    xs, ys = ([*filter(str.strip, names)] for names in (choices.x_columns, choices.y_columns))
    has_two = len(fields) == 2 if fields else is_asked or len(table.numeric) == 3
    may_be_wide = choices.y_as == "replicates" and len(xs) < 2 and not table.roles
    if not (is_asked or (has_two and may_be_wide)):
        return choices
    chosen = [table.names.find(name, "x_column") for name in xs]
    chosen_ys = [index for name in ys for index in table.names.find_all(name, "y_column")]
    spare = [
        i for i in table.numeric[:_MOST_LEVELS] if i < table.width and i not in chosen + chosen_ys
    ]
    x = chosen[:1] or spare[:1]
    y = [*dict.fromkeys(chosen[1:] + chosen_ys)] or [index for index in spare if index not in x]
    is_possible = has_two and x and len(y) > 1
    if is_asked and not is_possible:
        message = "This needs a model with two predictors, a column of x, and two or more of y."
        raise InputError("y_as", message)
    if not (is_asked or (is_possible and _are_amounts(*(table.headings[i] for i in x + y)))):
        return choices
    first, *others = map(table.names.value, x + y)
    return replace(
        choices, y_as="x2", predictor_fields=("x1",), x_columns=(first,), y_columns=tuple(others)
    )


def levels_in(headings: Sequence[str], choices: Choices) -> Levels:
    """Return the number in each heading. One heading with none, such as Control, stands for 0."""
    possible = _possible_levels(headings)
    found = [next(iter(each), None) for each in possible]
    lacking = [each for each, number in zip(headings, found, strict=True) if not number]
    numbers = [number for number in found if number]
    if len(set(lacking)) > 1 or not numbers or not all(lacking):
        named = listing([f"“{heading[:40]}”" for heading in lacking])
        message = (
            f"Head each y column with the second predictor’s value, such as 5 µM, not {named}."
        )
        raise InputError("y_as", message)
    unit, factors = _in_one_unit([(number and number[2]) or "" for number in found])
    texts = [number[1] if number else "0" for number in found]
    values = Table.of([("the headings", texts)], "y_as").numbers(0, replace(choices, exclude=""))
    values = np.array([float(f"{value:.15g}") for value in values * factors])
    stated = listing([f"{value:.15g}" for value in np.unique(values)], 12)
    notes = [
        Note("stacked", f"The headings give the second predictor: {stated} {unit}".strip() + ".")
    ]
    if lacking:
        message = (
            f"Is the second predictor 0 in “{lacking[0]}”? If not, put its value in the heading."
        )
        notes.append(question(message))
    if first := next((each[0] for each in possible if each and _is_doubtful(*each)), None):
        message = (
            f"Is the second predictor {first[0]} in “{first.string[:40]}”? If not, leave only its "
            "value in each heading."
        )
        notes.append(question(message))
    return Levels(_name_before(numbers[0]), unit, values, tuple(notes))


def stacked(dataset: Dataset, headings: Sequence[str], choices: Choices) -> Dataset:
    """Return the data with the number in each y column's heading as the second predictor.

    The readings keep their rows and columns, so 4:2 still excludes the second reading of row 4.
    """
    spaced = [re.sub(r"(?<=[^\W\d])(?=\d)|_", " ", each) for each in headings]  # I5 holds 5.
    levels = levels_in(headings if any(map(_LEVEL.search, headings)) else spaced, choices)
    columns, y = dataset.replicates, dataset.response
    assert columns is not None
    heading = f"{levels.name} ({levels.unit})" if levels.name and levels.unit else levels.name
    used, excluded = levels.values[columns.codes], levels.values[columns.excluded_codes]
    second = Column("x2", heading, used, excluded, unit=levels.unit)
    # What is left of the headings without their levels, as v is of "v, I = 5", names y.
    name = re.split(r"\s*[(,]|\s+at\s|\s*\S+ ?=", y.heading)[0]
    name = name if name and not _LEVEL.search(name) and y.heading.count(name) > 1 else ""
    return replace(
        dataset,
        predictors=(*dataset.predictors, second),
        response=replace(y, heading=name, stem=None, unit=""),
        notes=(*(note for note in dataset.notes if note.code != "replicates"), *levels.notes),
    )


def _in_one_unit(units: Sequence[str]) -> tuple[str, list[float]]:
    """Return the commonest of units such as nM and µM, and what converts each to that."""
    usual = max(filter(None, units), key=units.count, default="")
    factors = []
    for unit in (each or usual for each in units):
        has_other_prefix = unit[1:] == usual[1:] != "" and {unit[0], usual[0]} <= {*_POWERS}
        if unit != usual and not has_other_prefix:
            raise InputError("y_as", f"The headings are in {usual} and {unit}. Use one unit.")
        factors.append(1 if unit == usual else 10.0 ** (_POWERS[unit[0]] - _POWERS[usual[0]]))
    return usual, factors


def _possible_levels(headings: Sequence[str]) -> list[list[re.Match[str]]]:
    """Return the numbers in each heading that may be its level, the likeliest first.

    Where there are others, a replicate's number is passed over, as the 1 of "Rep 1 5 µM" is, and
    then one that all the headings share.
    """
    numbers = [[*_LEVEL.finditer(heading)] for heading in headings]
    amounts = [[each for each in found if not _numbers_a_replicate(each)] for found in numbers]
    numbers = amounts if any(amounts) else numbers
    counts = [Counter(number[0] for number in each) for each in numbers]
    shared = reduce(and_, [*filter(None, counts)] or [Counter()])
    own = [
        [each for each in found if count[each[0]] > shared[each[0]]]
        for found, count in zip(numbers, counts, strict=True)
    ]
    return own if any(own) else numbers


def _numbers_a_replicate(number: re.Match[str]) -> bool:
    """Return whether a number has no unit, and comes straight after a word such as Rep or Run."""
    words = REPLICATE_WORD.finditer(number.string)
    return not number[2] and any(word.end() == number.start() for word in words)


def _is_doubtful(level: re.Match[str], *others: re.Match[str]) -> bool:
    """Return whether another number may be the level. One that is bare yields to a stated one."""

    def is_stated(number: re.Match[str]) -> bool:
        return bool(number[2] or _name_before(number))

    return any(each[0] != level[0] and (is_stated(each) or not is_stated(level)) for each in others)


def _name_before(number: re.Match[str]) -> str:
    """Return the name that is set equal to a number, as I is in "v (I = 5)", or else ""."""
    name = re.search(r"([^\s(,]+) ?= ?$", number.string[: number.start()])
    return name[1] if name else ""


def _are_amounts(x_heading: str, *headings: str) -> bool:
    """Return whether the headings after x's give amounts, and do not just number replicates."""
    if _LEVEL.fullmatch(x_heading):
        return False
    found = [next(iter(each), None) for each in _possible_levels(headings)]
    numbers = found if found[0] or len(found) < 3 else found[1:]  # The first may be a control.
    if not all(numbers):
        return False
    values = [number[1] for number in numbers if number]
    counts_replicates = values == [str(count) for count in range(1, len(values) + 1)]
    has_units = any(number and number[2] for number in numbers)
    is_plain = all(n and (n[0] == split_unit(n.string)[0] or "=" in n.string) for n in numbers)
    return len(set(values)) > 1 and (has_units or (is_plain and not counts_replicates))
