"""Sum up a ranking: which model leads and how surely, or the type of inhibition."""

from ..analysis.comparing.ranking import CLOSE, Ranking
from ..fitting.fit import Estimate
from ..messages import counted, listing
from ..models.methods.mechanisms import MechanismTests
from .phrases import bracketed, joined, p_is, plus_minus, tested
from .single.named import NamedFit, ParameterRow
from .single.narrative import quoted

_RUNAWAY = 100
"""A ranked fit has no profile intervals, so a parameter that ran away is known by an error of
this many times its value."""
_MOST_PARAMETERS, _MOST_NAMED = 8, 4
"""A sentence that lists more parameters, or more models or groups, is too long to read."""
_FAULTS = {
    "outlier": "it leaves an outlier",
    "dependent_rows": "its rows are not independent",
    "unequal_scatter": "its scatter is unequal",
    "influential": "one point decides much of it",
}


def ranking_summary(result: Ranking) -> str:
    """Return the sentences that sum up a ranking."""
    if tests := result.mechanisms:
        return _mechanism_summary(result, tests)
    leader, count = result.leader, len(result.distinct)
    named, size = NamedFit(leader.result), f"n = {leader.statistics.size:,}"
    if result.claims.fails("effect"):
        return (
            f"Of {counted(count, 'model')}, none follows {named.response} clearly better than a "
            f"flat line ({size})."
        )
    if result.groups:
        groups = counted(len(leader.results), "group")
        found = f"each of {groups} having its own parameters ({size})"
    else:
        found = f"{_parameters(named)} ({named.size})"
    if count == 1:
        lead = f"Only {leader.title} could be ranked, with {found}."
    else:
        lead = f"Of {counted(count, 'model')}, {leader.title} ranks first, with {found}."
    return joined([lead, _groups_that_differ(result) or _how_surely(result)])


def has_run_away(named: NamedFit, estimate: Estimate) -> bool:
    """Return whether a searched parameter's value means nothing."""
    is_searched = named.result.model.solver is None
    return is_searched and estimate.standard_error > _RUNAWAY * abs(estimate.value) > 0


def _parameters(named: NamedFit) -> str:
    """Return a list of the fitted parameters with their errors."""

    def phrase(row: ParameterRow) -> str:
        is_term = named.has_named_terms and row.name in named.terms
        symbol = f"β({row.label})" if is_term else named.symbol(row.name)
        if has_run_away(named, row):
            return f"{symbol} undetermined"
        return f"{symbol} = {plus_minus(row)}{named.unit(row.name)}"

    rows = NamedFit(named.result.with_sound_errors).parameters
    return listing([phrase(row) for row in rows if not row.fixed], _MOST_PARAMETERS)


def _how_surely(result: Ranking) -> str:
    """Return the leader's share of the evidence, which one that misfits the data is not given."""
    best, *others = result.distinct
    if result.leader_misfits:
        return "But the data depart from it in a pattern, so none of these models may be right."
    if not others:
        return ""
    if rivals := [entry.title for entry in result.rivals]:
        return f"The data cannot tell it from {listing(rivals, _MOST_NAMED)} (AICc within {CLOSE})."
    share = "over 99%" if best.weight > 0.99 else f"{best.weight:.0%}"
    faults = _faults(result)
    doubt = f", but {faults}" if faults else ""
    return f"It has {share} of the evidence among them{doubt}; {others[0].title} comes next."


def _faults(result: Ranking) -> str:
    """Return a clause on the checks that the leader fails, or nothing if it passes them all."""
    clauses = (_FAULTS.get(note.code, "it fails a check") for note in result.failed_checks)
    return listing([*dict.fromkeys(clauses)])


def _groups_that_differ(result: Ranking) -> str:
    """Return a sentence on the groups whose own data clearly prefer another model."""
    preferring: dict[str, list[str]] = {}
    for name, group in result.groups.items():
        if isinstance(group, Ranking) and not group.claims.fails("effect"):
            gaps = [each.delta for each in group.entries if each.title == result.leader.title]
            if gaps and gaps[0] >= CLOSE:
                preferring.setdefault(group.leader.title, []).append(name)
    parts = [f"{title} for {listing(names, _MOST_NAMED)}" for title, names in preferring.items()]
    if not parts:
        return ""
    return f"But it does not suit every group: the better model is {listing(parts, _MOST_NAMED)}."


def _mechanism_summary(result: Ranking, tests: MechanismTests) -> str:
    """Return the type of inhibition with its Ki, the tests that show it, and any doubt of them."""
    named = NamedFit(result.leader.result.with_sound_errors)
    if not tests.shows_inhibition:
        details = bracketed(tested(tests.inhibition, tests.significance), named.size)
        return f"The data show no clear inhibition{details}."
    return joined([_type_found(named, tests), _tests_made(tests), _doubt(result)])


def _doubt(result: Ranking) -> str:
    """Return a sentence on any checks that the type of inhibition fails."""
    if result.leader_misfits:
        return "But the data depart from this model in a pattern, so none of the four may be right."
    faults = _faults(result)
    return f"But {faults}, which may mislead these tests." if faults else ""


def _type_found(named: NamedFit, tests: MechanismTests) -> str:
    """Return the sentences that name the type with its Ki, or the types that remain."""
    *others, last = (row for row in (*named.parameters, *named.derived) if row.name.endswith("k_i"))
    constants = [quoted(named, row.label, row) for row in others]
    constants.append(quoted(named, last.label, last, named.allowance, named.size))
    first, *rivals = [*map(_type, tests.plausible)] or ["mixed"]
    if not rivals:
        return f"The data point to {first} inhibition, with {listing(constants)}."
    return (
        f"There is inhibition, but the data cannot choose between {listing([first, *rivals])}. If "
        f"it is {first}, {constants[0]}. Measure at substrate concentrations farther from Km."
    )


def _tests_made(tests: MechanismTests) -> str:
    """Return a sentence on the simple mechanisms that are kept and that are rejected."""
    level, kept, clauses = tests.significance, tests.plausible, []
    if len(kept) == 1:
        clauses.append(f"the mixed model fits no better ({tested(tests.simple[kept[0]], level)})")
    if rejected := {_type(name): test.p for name, test in tests.simple.items() if name not in kept}:
        p = p_is(max(rejected.values()), level)
        verb, p = ("are", p.replace("=", "≤")) if len(rejected) > 1 else ("is", p)
        clauses.append(f"{listing([*rejected])} inhibition {verb} rejected ({p})")
    sentence = ", and ".join(clauses)
    return sentence and f"{sentence[0].upper()}{sentence[1:]}."


def _type(calculator: str) -> str:
    return calculator.removesuffix("-inhibition")
