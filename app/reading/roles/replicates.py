"""Which columns repeat y: those that agree with it, under headings that differ only by a mark."""

from collections.abc import Sequence

import numpy as np

from ...messages import Remedy
from ..evidence import FEWEST_ROWS, Likeness, may_be_replicates
from ..values.words import REPLICATE_WORD
from .samples import MOST_COLUMNS_TRIED, Samples

_MOST_JUDGED = 100
"""Further columns under the same heading are taken to be as unlike y as the worst of these."""


def with_replicates(
    samples: Samples, y: int, x: int | None, spare: Sequence[int], may_group: bool
) -> list[int]:
    """Return y and its replicates, and ask about doubtful ones. With several x, `x` is None."""
    if not (others := [index for index in spare if index != y]):
        return [y]
    stem, headings = samples.stems[y], samples.headings
    if x is not None and _x_recurs(samples, x, y):
        return [y]
    # Under a, b and c, the letters are only names if a is x.
    is_marked = stem or (x is not None and headings[x].lower() not in ("a", "1"))
    marked = [index for index in others if is_marked and samples.stems[index] == stem]
    alike = {index: samples.likeness(y, index, x) for index in marked[:_MOST_JUDGED]}
    if rest := marked[_MOST_JUDGED:]:
        alike |= dict.fromkeys(rest, max(alike.values()))
    if len(alike) > 1 and max(alike.values()) == Likeness.NEAR:
        # Among many pairs, one often seems to differ a little by chance.
        columns = np.array([samples[index] for index in (y, *marked[:_MOST_JUDGED])])
        alike = dict.fromkeys(alike, Likeness.SAME) if may_be_replicates(columns) else alike
    if REPLICATE_WORD.search(stem):
        pooled, doubtful = list(alike), [i for i in alike if alike[i] > Likeness.NEAR]
    else:
        # Where most agree, one that is further off is more likely a poor replicate than none.
        most_agree = 2 * sum(each <= Likeness.NEAR for each in alike.values()) >= len(alike)
        furthest = Likeness.SIMILAR if most_agree else Likeness.NEAR
        pooled = [i for i in alike if alike[i] <= furthest]
        doubtful = [i for i in alike if Likeness.SAME < alike[i] < Likeness.UNRELATED]
    if x is not None and not pooled and samples.table.rows >= FEWEST_ROWS:
        unlike = (index for index in others[:MOST_COLUMNS_TRIED] if index not in alike)
        doubtful += [index for index in unlike if samples.likeness(y, index, x) == Likeness.SAME]
    pooled = sorted([y, *pooled])
    if doubtful:
        _ask_about_replicates(samples, y, pooled, sorted({*pooled, *doubtful}), may_group)
    return pooled


def _ask_about_replicates(
    samples: Samples, y: int, pooled: list[int], every: list[int], may_group: bool
) -> None:
    chosen = {"y_column": samples.value(*every)}
    remedies = [Remedy("Compare them as groups", chosen | {"y_as": "groups"})] if may_group else []
    if pooled == every:
        outcome = "They are fitted together, but they differ by more than their scatter."
        remedies.append(Remedy(f"Fit only {samples.name(y)}", {"y_column": samples.value(y)}))
    else:
        outcome = f"They are alike, but y is only {samples.name(*pooled)}."
        remedies.insert(0, Remedy("Fit them as replicates", chosen))
    samples.ask(f"Are {samples.name(*every)} replicates? {outcome}", *remedies)


def _x_recurs(samples: Samples, x: int, y: int) -> bool:
    """Return whether each y has an x of its own, as in x1, y1, x2, y2 but not in T, T1, T2."""
    stem, pairs = samples.stems[x], zip(samples.headings, samples.stems, strict=True)
    is_repeated = sum(bool(heading) and own == stem for heading, own in pairs) > 1
    return is_repeated and stem != "" and not stem == samples.headings[x] == samples.stems[y]


def series_names(samples: Samples, ys: Sequence[int], x: int) -> list[str]:
    """Return the group of each y column, so that Ref_1 and Ref_2 are one beside Test_1."""
    stems, firsts = samples.stems, {samples.stems[index]: index for index in reversed(ys)}
    bare = {index: REPLICATE_WORD.sub("", stems[index]).strip() for index in ys}
    marked = [i for i in ys if samples.headings[i] not in ("", stems[i])]
    marked = [i for i in marked if not REPLICATE_WORD.search(stems[i])]
    apart = {stems[i] for i in marked if samples.likeness(firsts[stems[i]], i, x) > Likeness.NEAR}
    names = [samples.headings[i] if stems[i] in apart else bare[i] for i in ys]
    return names if len(set(names)) > 1 and all(names) else [""] * len(ys)
