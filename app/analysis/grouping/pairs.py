"""How far apart the groups are: each from the reference, and every pair."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np

from ...inference.tukey import tukey_critical_values, tukey_p_values
from ...messages import InputError, listing
from ...reading import level_index
from .contrasts import Contrasts
from .result import Comparisons, Contrast, Gaps, Group, GroupedFit, GroupTests, Pair

MOST_GROUPS_IN_PAIRS = 12
"""Twelve groups make 66 pairs, which are as many as anyone reads."""


def reference_group(result: GroupedFit) -> Group:
    """Return the group that the request names, or else the first that has an effect."""
    named = [entry for entry in result.data.request.reference if entry.strip()]
    if not named:
        return (result.with_effect or result.fitted)[0]
    labels, names = result.data.dataset.groups, [group.name for group in result.fitted]
    heading, _, level = named[0].partition("=")
    is_headed = labels and heading.strip().casefold() == labels.heading.casefold()
    groups = replace(result.data.dataset.response, levels=tuple(names))
    index = level_index(groups, level if level and is_headed else named[0])
    if index is None or named[1:]:
        message = f"The reference is one of the groups that were fitted: {listing(names, 12)}."
        raise InputError("reference", message)
    return result.fitted[index]


def comparisons(result: GroupedFit, contrasts: Contrasts, tests: GroupTests) -> Comparisons:
    """Return the tests, with the differences and ratios that rest on the same errors."""
    groups, reference = result.fitted, reference_group(result)
    ratio_names = {each.name for each in result.model.parameters if each.has_ratio}
    ratio_names |= {each.name for each in contrasts.derived}
    # Lines of unlike slopes differ in height by an amount that depends on x.
    slopes = tests.parameters[groups[0].result.fit.slope.name] if tests.heights else None
    has_heights = slopes is not None and slopes.p >= 1 - result.data.options.confidence

    @cache  # The reference's gaps are among the pairs' too.
    def gaps(first: int, second: int) -> Gaps:
        """Return how two groups differ, but not in a flat curve or a potency beyond the doses."""
        pair = groups[first].result, groups[second].result
        if any(each.claims.fails("effect") for each in pair):
            return Gaps()
        limits = {result.model.potency for each in pair if each.potency_limit}
        return Gaps(
            contrasts.differences(first, second),
            contrasts.ratios(first, second, ratio_names - limits),
            contrasts.height(first, second, slopes) if slopes and has_heights else None,
        )

    base = next(index for index, group in enumerate(groups) if group is reference)
    from_reference = {g.name: gaps(base, i) for i, g in enumerate(groups) if g is not reference}
    indexes = combinations(range(len(groups)), 2) if len(groups) <= MOST_GROUPS_IN_PAIRS else ()
    pairs = [Pair(groups[i].name, groups[j].name, gaps(i, j)) for i, j in indexes]
    if (compared := len(result.with_effect)) > 2 and pairs:
        pairs = _adjusted(pairs, compared, result.data.options.confidence)
    return Comparisons(tests, reference.name, from_reference, pairs, contrasts.has_own_scatters)


def _adjusted(pairs: Sequence[Pair], groups: int, confidence: float) -> list[Pair]:
    """Return the pairs with Tukey's p-values and intervals, which hold for all of them at once.

    With each pair's own degrees of freedom, as Welch's, these are Games and Howell's.
    """
    contrasts = [contrast for pair in pairs for contrast in pair.gaps.all]
    t = np.array([each.t for each in contrasts])
    freedom = np.array([each.degrees_of_freedom for each in contrasts], float)
    p_values = tukey_p_values(t, freedom, groups).tolist()
    critical_values = tukey_critical_values(confidence, freedom, groups).tolist()
    adjusted = map(Contrast.widened, contrasts, critical_values, p_values)
    return [replace(pair, gaps=pair.gaps.with_all(adjusted)) for pair in pairs]
