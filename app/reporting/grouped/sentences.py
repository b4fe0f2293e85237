"""Whether the groups differ, in a plain sentence for each claim that was tested."""

from collections.abc import Iterator, Sequence
from math import isnan

from ...analysis.grouped import HEIGHT, Contrast, Group, GroupedFit, pair_subject
from ...fitting.fit import Estimate, Fit
from ...inference.claims import WHOLE, Claim
from ...inference.standard_errors import CLUSTER
from ...messages import counted, listing
from ...rounding import to_uncertainty
from ..names import group_name
from ..phrases import (
    agreeing_interval,
    bracketed,
    interval,
    is_determined,
    joined,
    p_is,
    plus_minus,
    scaled,
    tested,
    uncertainty_of,
)
from ..single.method_line import fitted, method_of
from ..single.named import NamedFit
from .gaps import leads_with_means

_MOST_NAMED = 3
"""More groups than this are counted, and not named."""


def first_fit(result: GroupedFit) -> NamedFit:
    """Return a group whose names and symbols stand for all: the first that has an effect."""
    return NamedFit((result.with_effect or result.fitted)[0].result)


def group_summary(result: GroupedFit) -> str:
    """Return how the groups differ, which are flat, and what they share."""
    result, named = result.with_sound_errors, first_fit(result)
    sentences = [*_differences(result, named), *_flat_groups(result), *_means(result, named)]
    shared = [each for each in named.fit.parameters if each.name in result.shared]
    if shared and result.tests.whole and result.with_effect:
        sentences.append(f"For all groups, {listing([_value(named, each) for each in shared])}.")
    if failed := len(result.groups) - len(result.fitted):
        sentences.append(f"{counted(failed, 'group')} could not be fitted.")
    return joined(sentences)


def group_method(result: GroupedFit, named: NamedFit) -> str:
    """Return how the groups were fitted and tested."""
    how = f"{fitted(named)} to each group"
    if result.shared:
        shared = listing([*map(named.symbol, result.shared)])
        how = f"{fitted(named)} to all groups with one {shared}"
    tests = ""
    if whole := result.tests.whole:
        kind = "likelihood-ratio" if named.fit.counts else "extra-sum-of-squares"
        kind = kind if named.fit.covariance.estimator in ("usual", "scaled") else "Wald"
        tests = f"Tests are {kind} {'χ²' if whole.df2 is None else 'F'} tests."
        if CLUSTER in (
            named.fit.covariance.estimator,
            result.allowance and result.sound and result.sound.standard_errors,
        ):
            tests = "Tests are Hotelling’s, from the errors by subject."
        elif result.allowance and kind == "likelihood-ratio":
            tests = "Tests are F tests of the deviance, over the dispersion of all groups."
        elif result.allowance or kind == "Wald":
            tests = (
                f"{tests[:-1]}, corrected for each group’s own errors as Brown and Forsythe’s is."
            )
    return joined([f"{how} by {method_of(named)}; n = {result.pooled.size:,} in all.", tests])


def _differences(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    """Yield first whether the whole curves differ, and only if they do, in what."""
    whole, what = result.claims.find("differs"), "lines" if named.is_line else "curves"
    among = _among(result, result.fitted)
    if whole and isnan(whole.p) and result.sound and result.sound.code == "autocorrelation":
        yield f"There are too few independent points to tell whether the {what} differ {among}."
    elif whole is None or isnan(whole.p):
        yield _untested(result, named)
    elif not result.claims.holds("differs"):
        yield f"There is no evidence that the {what} differ {among}{_test(result, whole)}."
    elif named.fit.counts and (slope := _slope_of_counts(named.fit)):
        yield f"The {what} differ {among}{_test(result, whole)}."
        yield from _parallel_then_gap(result, named, slope)
    elif any(claim.subject != WHOLE for claim in result.claims):
        yield from (_slope_then_height if named.is_line else _parameters)(result, named)
    else:
        is_each_tested = any(result.claims.fails("differs", name) for name in named.fit.values)
        alone = ", though no one parameter clearly does" if is_each_tested else ""
        alone = alone if len(result.with_effect) == len(result.fitted) else ""
        yield f"The {what} differ {among}{_test(result, whole)}{alone}."


def _parameters(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    level, claims = (
        named.significance,
        {each.subject: each for each in result.claims.tested if each.kind == "differs"},
    )
    names = named.quoted_first(name for name in claims if name != WHOLE)
    first, *rest = (name for name in names if claims[name].p < level)
    among = _among(result, result.with_effect)
    yield f"{named.symbol(first)} differs {among}{_test(result, claims[first])}."
    if others := [f"{named.symbol(name)}{_test(result, claims[name], False)}" for name in rest]:
        yield f"So {'do' if rest[1:] else 'does'} {listing(others, len(others))}."
    alike = [name for name in names if claims[name].p >= level]
    if doubts := [f"{named.symbol(name)} does ({p_is(claims[name].p, level)})" for name in alike]:
        yield f"There is no evidence that {', or that '.join(doubts)}."
    yield _gap(result, named, first)


def _slope_then_height(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    among, slope, intercept = _among(result, result.fitted), named.fit.slope, named.fit.intercept
    slopes, heights = (result.claims.find("differs", each.name) for each in (slope, intercept))
    if slopes and slopes.p < named.significance:
        yield f"The slopes differ {among}{_test(result, slopes)}."
        yield _gap(result, named, slope.name)
        return
    if slopes and not isnan(slopes.p):
        yield f"There is no evidence that the slopes differ {among}{_test(result, slopes)}."
        among = ""
    assert heights
    yield f"With one slope, the heights differ {among}".rstrip() + f"{_test(result, heights)}."
    yield _gap(result, named, intercept.name)


def _slope_of_counts(fit: Fit) -> str:
    """Return the name of the slope, if the curve is a straight line on its link's scale."""
    slopes = [name for name in fit.values if name.startswith("beta")]
    return slopes[0] if len(slopes) == 1 else ""


def _parallel_then_gap(result: GroupedFit, named: NamedFit, slope: str) -> Iterator[str]:
    slopes, name = result.claims.find("differs", slope), result.model.potency
    they = "They" if len(result.with_effect) == len(result.fitted) else "Those with an effect"
    if slopes and slopes.p < named.significance:
        so = ", so no one relative potency holds" if name else ""
        yield f"{they} are not parallel{_test(result, slopes, False)}{so}."
        return
    if slopes and not isnan(slopes.p):
        yield f"{they} may be parallel{_test(result, slopes, False)}."
    if name or slope in result.shared:
        yield _gap(result, named, name or "alpha")


def _test(result: GroupedFit, claim: Claim, with_allowance: bool = True) -> str:
    """Return the claim's test in brackets."""
    assert claim.test
    allowance = (result.allowance or _chosen_allowance(result)) if with_allowance else ""
    return bracketed(tested(claim.test, result.claims.significance), allowance)


def _chosen_allowance(result: GroupedFit) -> str:
    estimator = result.data.estimator
    is_used = estimator and result.fitted[0].result.fit.covariance.estimator == estimator.name
    return estimator.purpose if estimator and is_used else ""


def _among(result: GroupedFit, groups: Sequence[Group]) -> str:
    names = [group_name(result.data, group.name) for group in groups]
    if len(names) <= _MOST_NAMED:
        return f"{'between' if len(names) == 2 else 'among'} {listing(names)}"
    return f"among the {len(names):,} groups" + " with an effect" * (
        len(names) < len(result.fitted)
    )


def _gap(result: GroupedFit, named: NamedFit, name: str) -> str:
    """Return how far apart the groups are in a parameter that was found to differ."""
    if not all(is_determined(group.result.estimates[name]) for group in result.with_effect):
        return ""
    compared = result.comparisons
    if len(result.fitted) > 2:
        return _pairs_that_differ(result, named, name)
    ((other, gaps),) = compared.from_reference.items()
    potency = result.relative_potencies.get(other)
    if potency and (name == result.model.potency or potency.p < named.significance):
        ratio = _in_words(result, named, gaps.ratios[potency.name], compared.reference, other)
        return f"{ratio}, a relative potency of {_ratio(named, potency)}."
    is_height = gaps.height is not None and name == named.fit.intercept.name
    contrast = gaps.in_terms_of(HEIGHT if is_height else name)
    return f"{_in_words(result, named, contrast, compared.reference, other)}." if contrast else ""


def _pairs_that_differ(result: GroupedFit, named: NamedFit, name: str) -> str:
    claims = [
        (each, result.claims.find("pair", pair_subject(name, each)))
        for each in result.comparisons.pairs
    ]
    tested = [(pair, claim) for pair, claim in claims if claim and not isnan(claim.p)]
    found = [(pair, claim.estimate) for pair, claim in tested if claim.p < named.significance]
    if not tested:
        return ""
    opening = f"Allowing for the {len(tested)} pairs, " if tested[1:] else ""
    if not found:
        return f"{opening}no one pair clearly differs." if opening else ""
    if len(found) > _MOST_NAMED:
        return f"{opening}{'all' if len(found) == len(tested) else len(found)} of them differ."
    gaps = [_in_words(result, named, gap, pair.first, pair.second) for pair, gap in found if gap]
    return f"{opening}{'; '.join(gaps)}."


def _in_words(result: GroupedFit, named: NamedFit, gap: Estimate, first: str, second: str) -> str:
    """Return a clause such as "Km for B is 2.1 times that for A (95% interval 1.6 to 2.7)"."""
    one, other = (group_name(result.data, name) for name in (first, second))
    if isinstance(gap, Contrast) and gap.is_ratio:
        times = to_uncertainty(gap.value, uncertainty_of(gap), briefly=True).typeset
        details = bracketed(agreeing_interval(gap, named.level, True, 1))
        return f"{named.symbol(gap.name)} for {other} is {times} times that for {one}{details}"
    size = scaled(gap, -1 if gap.value < 0 else 1)
    details = bracketed(agreeing_interval(size, named.level, True))
    is_height = gap.name == HEIGHT or (named.is_line and named.fit.slope.name in result.shared)
    if is_height:
        amount = plus_minus(size) + named.unit(named.fit.intercept.name)
        return f"{other} lies {amount} {'below' if gap.value < 0 else 'above'} {one}{details}"
    amount, way = plus_minus(size) + named.unit(gap.name), "lower" if gap.value < 0 else "higher"
    return f"{named.symbol(gap.name)} is {amount} {way} for {other} than for {one}{details}"


def _ratio(named: NamedFit, ratio: Estimate) -> str:
    value = to_uncertainty(ratio.value, uncertainty_of(ratio), briefly=True).typeset
    return value + bracketed(agreeing_interval(ratio, named.level, True, 1))


def _means(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    """Yield the mean over the groups of the chief parameter, where they may be subjects."""
    if not (leads_with_means(result) and (means := result.across_groups)):
        return
    is_slope = named.is_line and named.fit.slope.name in means
    mean = means[named.fit.slope.name if is_slope else next(iter(named.quoted_first(means)))]
    if mean.n > 1:
        what = "slope" if is_slope else f"of {named.symbol(mean.name)}"
        amount = plus_minus(mean) + named.unit(mean.name) + bracketed(interval(mean, named.level))
        kind = "geometric mean" if mean.is_geometric else "mean"
        yield f"Over {mean.n:,} groups, the {kind} {what} is {amount}."


def _flat_groups(result: GroupedFit) -> Iterator[str]:
    """Yield which groups are inactive, and which others show no effect."""
    flat = [group.name for group in result.fitted if group.result.claims.fails("effect")]
    inactive = [name for name in flat if name in result.inactive]
    others = [name for name in flat if name not in result.inactive]
    for names, one, several in (
        (inactive, "is inactive", "are inactive"),
        (others, "shows no clear effect", "show no clear effect"),
    ):
        if names[_MOST_NAMED:]:
            yield f"{len(names):,} groups {several}."
        elif names:
            who = listing([group_name(result.data, name) for name in names])
            yield f"{who} {several if names[1:] else one}."


def _untested(result: GroupedFit, named: NamedFit) -> str:
    """Return the groups' values, where there is no test of whether they differ."""

    def values(fit: Fit) -> str:
        return listing([_value(named, each) for each in fit.parameters if not each.fixed])

    if not (groups := result.with_effect):
        return ""
    if all(each.fixed or each.name in result.shared for each in named.fit.parameters):
        return f"For all groups together, {values(named.fit)} (n = {result.pooled.size:,})."
    if len(groups) > _MOST_NAMED:
        return f"{len(result.fitted):,} groups were fitted, with no test of whether they differ."
    fits = {group_name(result.data, group.name): group.result.fit for group in groups}
    return joined(
        f"For {name} (n = {fit.sample.size:,}), {values(fit)}." for name, fit in fits.items()
    )


def _value(named: NamedFit, estimate: Estimate) -> str:
    if not is_determined(estimate):
        return f"{named.symbol(estimate.name)} is not determined"
    details = bracketed(interval(estimate, named.level)) if isnan(estimate.standard_error) else ""
    amount = plus_minus(estimate) + named.unit(estimate.name)
    return f"{named.symbol(estimate.name)} = {amount}{details}"
