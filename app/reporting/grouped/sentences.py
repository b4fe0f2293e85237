"""Whether the groups differ, in a plain sentence for each test."""

from collections.abc import Iterator
from math import isnan

from ...analysis.grouped import GroupedFit
from ...fitting.fit import Estimate, Fit
from ...fitting.nested import FTest
from ...messages import counted, listing
from ...rounding import to_uncertainty
from ..names import group_name
from ..phrases import bracketed, interval, joined, p_is, plus_minus, scaled, tested, uncertainty_of
from ..single.method_line import fitted, method_of
from ..single.named import NamedFit

_MOST_NAMED = 3


def first_fit(result: GroupedFit) -> NamedFit:
    """Its names are those of every group."""
    return NamedFit(result.fitted[0].result)


def group_summary(result: GroupedFit) -> str:
    named = first_fit(result)
    tell = _line_tests if named.fit.is_line else _curve_tests
    sentences = [*tell(result, named)] or [_untested(result, named)]
    shared = [each for each in named.fit.parameters if each.name in result.shared]
    if shared and result.tests.whole:
        sentences.append(f"For all groups, {listing([_value(named, each) for each in shared])}.")
    if failed := len(result.groups) - len(result.fitted):
        sentences.append(f"{counted(failed, 'group')} could not be fitted.")
    return joined(sentences)


def group_method(result: GroupedFit, named: NamedFit) -> str:
    how = f"{fitted(named)} to each group"
    if result.shared:
        shared = listing([*map(named.symbol, result.shared)])
        how = f"{fitted(named)} to all groups with one {shared}"
    tests = ""
    if whole := result.tests.whole:
        kind = "extra-sum-of-squares" if named.fit.covariance.estimator == "usual" else "Wald"
        tests = f"Tests are {kind} {'χ²' if whole.df2 is None else 'F'} tests."
    return joined([f"{how} by {method_of(named)}; n = {result.pooled.size:,} in all.", tests])


def _among(result: GroupedFit) -> str:
    names = [group_name(result.data, group.name) for group in result.fitted]
    if len(names) > _MOST_NAMED:
        return f"among the {len(names):,} groups"
    return f"{'between' if len(names) == 2 else 'among'} {listing(names)}"


def _is_done(test: FTest | None) -> bool:
    return test is not None and not isnan(test.p)


def _gap(result: GroupedFit, named: NamedFit, name: str) -> str:
    """How far apart two groups are in one parameter."""
    first, second, *others = result.fitted
    if others:
        return ""
    one, other = (group_name(result.data, group.name) for group in (first, second))
    if (ratio := second.ratios.get(name)) and not isnan(ratio.low):
        details = bracketed(interval(ratio, named.level))
        times = to_uncertainty(ratio.value, uncertainty_of(ratio), briefly=True).typeset
        subject = f"For {other}, {named.symbol(name)}"
        return f"{subject} is {times} times that for {one}{details}."
    if difference := second.differences.get(name):
        size = scaled(difference, -1 if difference.value < 0 else 1)
        way = "lower" if difference.value < 0 else "higher"
        details = bracketed(interval(size, named.level))
        amount = plus_minus(size) + named.unit(name)
        return f"{named.symbol(name)} is {amount} {way} for {other}{details}."
    return ""


def _curve_tests(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    level, among, whole = named.significance, _among(result), result.tests.whole
    every = result.tests.parameters
    tests = {name: every[name] for name in named.quoted_first(every) if _is_done(every[name])}
    differing = [name for name, test in tests.items() if test.p < level]
    alike = [name for name in tests if name not in differing]
    if differing:
        first, *rest = differing
        yield f"{named.symbol(first)} differs {among} ({tested(tests[first], level)})."
        if others := [f"{named.symbol(name)} ({tested(tests[name], level)})" for name in rest]:
            yield f"So {'do' if rest[1:] else 'does'} {listing(others, len(others))}."
    doubts = [f"{named.symbol(name)} does ({p_is(tests[name].p, level)})" for name in alike]
    if differing and alike:
        yield f"There is no evidence that {', or that '.join(doubts)}."
    if differing:
        yield _gap(result, named, differing[0])
    if not differing and whole and _is_done(whole):
        if whole.p < level:
            alone = ", though no one parameter does by itself" if tests else ""
            yield f"The curves differ {among} ({tested(whole, level)}){alone}."
        else:
            yield f"There is no evidence that the curves differ {among} ({tested(whole, level)})."


def _line_tests(result: GroupedFit, named: NamedFit) -> Iterator[str]:
    """In the usual order: do the slopes differ, and if not, do the heights?"""
    level, among, tests = named.significance, _among(result), result.tests
    slopes, heights = tests.parameters.get("beta"), tests.heights
    if slopes and _is_done(slopes):
        if slopes.p < level:
            yield f"The slopes differ {among} ({tested(slopes, level)})."
            yield _gap(result, named, "beta")
            return
        yield f"There is no evidence that the slopes differ {among} ({tested(slopes, level)})."
        among = ""
    else:
        heights, among = tests.parameters.get("alpha"), f" {among}"
    if heights and _is_done(heights):
        claim = "" if heights.p < level else "there is no evidence that "
        yield f"With one slope, {claim}the heights differ{among} ({tested(heights, level)})."
        if heights.p < level and "beta" in result.shared:
            yield _gap(result, named, "alpha")
    elif tests.whole and tests.whole.p < level:
        yield f"Taken whole, the lines do differ ({tested(tests.whole, level)})."


def _untested(result: GroupedFit, named: NamedFit) -> str:
    def values(fit: Fit) -> str:
        return listing([_value(named, each) for each in fit.parameters if not each.fixed])

    groups = result.fitted
    if all(each.fixed or each.name in result.shared for each in named.fit.parameters):
        return f"For all groups together, {values(named.fit)} (n = {result.pooled.size:,})."
    if len(groups) > _MOST_NAMED:
        return f"{len(groups):,} groups were fitted, with no test of whether they differ."
    fits = {group_name(result.data, group.name): group.result.fit for group in groups}
    return joined(
        f"For {name} (n = {fit.sample.size:,}), {values(fit)}." for name, fit in fits.items()
    )


def _value(named: NamedFit, estimate: Estimate) -> str:
    details = bracketed(interval(estimate, named.level)) if isnan(estimate.standard_error) else ""
    amount = plus_minus(estimate) + named.unit(estimate.name)
    return f"{named.symbol(estimate.name)} = {amount}{details}"
