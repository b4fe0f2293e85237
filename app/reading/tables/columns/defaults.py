"""Which columns are x and y when the user has not said."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

import numpy as np

from ....headings import folded, without_unit
from ...choices import ERROR_FIELDS
from ...values.cells import DATED
from ...values.words import marked_as_replicate
from ..layout.summaries import SUMMARY
from ..table import Table
from .calendar import DECIMAL_DATE

_SAMPLE_ROWS = 1000
_IDENTIFIER = re.compile(
    r"|#|№|(?:\w+[ _])?id|index|idx|row ?(?:names?|number)?|n[or]\.?|n[°º]|s[.l]? ?no\.?|s/n"
    r"|obs\.?|observation|(?:sample|subject|case)(?: no\.?| #)?|unnamed: 0|\.\.\.1"
)
_COUNTER = re.compile(
    r"(?:trial|cycle|run|rep|replicate|repeat|point|pt|reading|measurement|test|experiment|exp|scan"
    r"|frame|record|tube|well|standard|std|patient|participant|student|number|item|entry|step|seq"
    r"|data point|sample|subject|versuch|messung|essai|ensayo|prueba)"
    r"\.?(?:[ _]?(?:n[or]\.?|#|num|number|n[°º]))?"
)
_SPREAD = r"s\.?d\.?|sem|se|std\.? ?(?:dev|err)\w*|err|error|unc|uncertainty"
_UNCERTAINTY = re.compile(
    rf"(?:.*[ _])?(?:{_SPREAD}|%? ?cv|rsd)"
    r"|(?:±|\+/-|σ|sigma[ _]|sd[ _]|err(?:or)?[ _]|unc(?:ertainty)?[ _]).*"
)
_TEMPERATURE = re.compile(r"temp\w*\.?|t°.*")
_WELL = re.compile(r"[A-P][0-2]?[0-9]")
_REPLICATE = re.compile(r"rep(?:licate)?[ _.#-]*\d", re.IGNORECASE)


def numbered(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def named_roles(table: Table) -> dict[str, list[int]]:
    """Columns headed x, y, x1, x2 and so on, with or without a unit."""
    roles: dict[str, list[int]] = {}
    for index, heading in enumerate(table.headings):
        if heading[:1] in ("x", "X", "y", "Y"):
            name = re.sub(r"[ _]?values?$|[ _]", "", folded(without_unit(heading)))
            if re.fullmatch(r"x\d*|y", name):
                roles.setdefault(name, [index])
    in_turn = takewhile(roles.__contains__, numbered(len(roles)))
    return {name: roles[name] for name in ("x", "y", *in_turn) if name in roles}


def replicates_of(
    table: Table, index: int, xs: Collection[int], taken: Collection[int]
) -> list[int]:
    """The column with those headed alike, or as its replicates."""
    family = _family(table.headings[index])
    if not table.headings[index] or _has_sibling(table, xs):
        return [index]
    free = [each for each in table.numeric if each == index or each not in taken]
    alike = [
        each for each in free if table.headings[each] and _family(table.headings[each]) == family
    ]
    return alike if index in alike else [index]


def _family(heading: str) -> str:
    """The same for all the replicates of one measurement."""
    return marked_as_replicate(heading).lower()


def _has_sibling(table: Table, xs: Collection[int]) -> bool:
    """In x, y, x, y each y has its own x, and is no replicate."""
    if len(xs) != 1 or not (heading := table.headings[next(iter(xs))]):
        return False

    def stem(text: str) -> str:
        return _family(text).rstrip("0123456789")

    return (
        sum(stem(other) == stem(heading) for other in table.headings if other[:1] == heading[0]) > 1
    )


def spare_columns(table: Table, taken: Collection[int], needed: int, is_curve: bool) -> list[int]:
    """Unused columns of numbers, the likeliest x first, less poor ones while enough remain."""
    spare = [index for index in table.numeric if index not in taken]
    if table.joined:  # The whole date stands for its parts, unless one of them has a role.
        has_decimal = any(map(DECIMAL_DATE.fullmatch, table.headings[: table.width]))
        is_whole = is_curve and not set(table.joined) & set(taken)
        is_whole &= len(spare) - len(table.joined) - has_decimal >= needed
        unwanted = set(table.joined if is_whole else ())
        if has_decimal or not is_whole:
            unwanted.add(table.width)
        spare = [index for index in spare if index not in unwanted]
    if len(spare) > needed:
        families = Counter(_family(table.headings[index]) or str(index) for index in spare)
        # A curve takes the first few, so only those are looked at.
        for index in spare[: 12 if is_curve else None]:
            if _is_identifier(table, index):
                enough = len(spare) > needed
            elif is_counter(table, index) or _is_poor(table, index, is_curve):
                enough = len(+families) > needed
            else:
                continue
            if enough:
                spare.remove(index)
                families[_family(table.headings[index]) or str(index)] -= 1
    dated = [index for index in spare if table.columns[index][:_SAMPLE_ROWS].has(DATED)]
    first = next((index for index in dated if not _is_constant(table, index)), None)
    if first is None and is_curve and spare and _REPLICATE.match(table.headings[spare[0]]):
        others = (i for i in spare if not _REPLICATE.match(table.headings[i]))
        first = next((i for i in others if not re.match(SUMMARY, table.headings[i])), None)
    if first is not None and (is_curve or first == spare[-1]):
        spare = [first, *(index for index in spare if index != first)]
    return spare


def is_uncertainty_of(measured: str, heading: str) -> bool:
    """As in SD, Error, dT, σ(T) or "T error", beside a column headed T."""
    name = re.escape(folded(without_unit(measured)))
    own = rf"(?:{_SPREAD}|[dδ∆σsue±]|delta|sigma)[ _(]*{name}\)?|{name}[ _]*(?:{_SPREAD})"
    return bool(re.fullmatch(rf"(?:{_SPREAD}|±|σ|{own})(?: ?[(\[].*)?", folded(heading)))


def is_counter(table: Table, index: int) -> bool:
    if _is_identifier(table, index):
        return True
    if not _COUNTER.fullmatch(folded(table.headings[index])):
        return False
    numbers = table.columns[index].plain[:_SAMPLE_ROWS]
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) < 2 or numbers[0] not in (0, 1):
        return False
    counts_on = np.isin(np.diff(numbers), (0, 1)) | (numbers[1:] == numbers[0])
    return bool(counts_on.mean() > 0.7)


def _is_identifier(table: Table, index: int) -> bool:
    if index != table.numeric[0] or not any(table.headings):
        return False
    if not _IDENTIFIER.fullmatch(folded(table.headings[index])):
        return False
    numbers = table.columns[index].plain[:_SAMPLE_ROWS]
    return bool((numbers == np.round(numbers)).mean() > 0.5)


def _is_poor(table: Table, index: int, is_curve: bool) -> bool:
    """Uncertainties, a second date or time, and settings such as a plate's temperature."""
    heading = folded(without_unit(table.headings[index]))
    pair = table.columns[max(index - 1, 0) : index + 1]
    is_second_date = 0 < index < table.width and all(cells[:99].has(DATED) for cells in pair)
    if heading in ERROR_FIELDS or (is_second_date and not _is_constant(table, index - 1)):
        return True
    following = "".join(table.headings[index + 1 : index + 2])
    is_incubator = _TEMPERATURE.fullmatch(heading) and _WELL.fullmatch(following) and index > 0
    return is_curve and bool(
        is_incubator or _UNCERTAINTY.fullmatch(heading) or _is_constant(table, index)
    )


def _is_constant(table: Table, index: int) -> bool:
    cells = table.columns[index]
    if len(cells) < 3 or cells.at(0) != cells.at(len(cells) - 1):
        return False
    return cells.text.n_unique() == 1
