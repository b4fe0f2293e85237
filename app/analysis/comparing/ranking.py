"""Rank several models on the same data, and say how far the first can be trusted."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan, nan

from ...fitting.refusals import Fault, attempt
from ...inference.claims import WHOLE, Claim, Claims
from ...messages import InputError, Note, Remedy, listing, warnings_first
from ...models.comparable import names_everything
from ...models.families.inhibition import MIXED_INHIBITION, SIMPLE_MECHANISMS
from ...models.methods.mechanisms import MechanismTests, mechanism_tests
from ..inputs import FitInput
from ..single import SingleFit, build_result
from .candidates import Candidate, candidates_of
from .evidence import RankedModel, weigh
from .nesting import NestedTest, nested_tests
from .screening import FAR_BEHIND, screened

CLOSE = 2
"""The gap in AICc below which two models have much the same support."""
MOST_DRAWN = 6
"""More curves than this cannot be told apart by their lines."""
_USUALLY_DRAWN = 3
"""The leader and its two nearest rivals show how much the choice of model matters."""
_FEW = 5
"""Up to this many models were chosen one by one, as the four mechanisms of inhibition are."""
WHOLE_LIBRARY = Remedy("Try the whole library", {"models": "all"})
_MISFITS = ("lack_of_fit", "curvature", "autocorrelation", "error_bars")
"""The warnings that a model of another shape may answer."""


@dataclass(frozen=True)
class Ranking:
    """The result of comparing models: those that were ranked, best first, and those left out."""

    data: FitInput
    entries: tuple[RankedModel, ...]
    leader: RankedModel
    """The model that the summary quotes: the type of inhibition, or else the first."""
    omitted: tuple[Candidate, ...]
    """The models that could not be ranked, each with the reason as its `refusal`."""
    mechanisms: MechanismTests | None = None
    """The tests that name the type of inhibition, if the four mechanisms are compared."""
    groups: Mapping[str, "Ranking | InputError"] = field(default_factory=dict)
    """Each group's own ranking, or why it has none. `entries` are then of all groups together."""

    @property
    def distinct(self) -> list[RankedModel]:
        """The entries with each curve in only one notation."""
        return [entry for entry in self.entries if not entry.same_as]

    @property
    def has_few_models(self) -> bool:
        """Whether the user picked a few models to compare closely, and did not try many."""
        return len(self.entries) + len(self.omitted) <= _FEW

    @property
    def rivals(self) -> list[RankedModel]:
        """The models that the data cannot tell from the first."""
        return [entry for entry in self.distinct[1:] if entry.delta < CLOSE]

    @property
    def drawn(self) -> list[RankedModel]:
        """The leader, and then the models that the user ticked, or else the next best."""
        others = [entry for entry in self.entries if entry.title != self.leader.title]
        if ticked := self.data.request.curves:
            return [self.leader, *(each for each in others if each.title in ticked)][:MOST_DRAWN]
        is_crowded = self.groups or len(self.data.dataset.predictors) > 1
        usual = [] if is_crowded else [each for each in others if not each.same_as]
        return [self.leader, *usual][:_USUALLY_DRAWN]

    @cached_property
    def nested_tests(self) -> list[NestedTest]:
        """The F test of each pair of models of which one contains the other."""
        return nested_tests(self.entries, are_few=self.has_few_models)

    @cached_property
    def claims(self) -> Claims:
        """The leader's claim to follow the data, allowing for the number of models tried."""
        significance = 1 - self.data.options.confidence
        if tests := self.mechanisms:
            inhibition = Claim("effect", WHOLE, tests.inhibition.p, test=tests.inhibition)
            mechanism = Claim("mechanism", self.leader.calculator, tests.p)
            return Claims((inhibition, mechanism), significance)
        results = self.leader.results.values()
        # For a line, the claim of a trend is that of an effect.
        found = [
            each.claims.find("effect") or next(iter(each.claims.tested), None) for each in results
        ]
        least = min((claim.p for claim in found if claim and not isnan(claim.p)), default=nan)
        # Models with as many parameters fit noise much alike, and count as one trial.
        trials = len(results) * len({entry.statistics.free_parameters for entry in self.entries})
        return Claims((Claim("effect", WHOLE, min(least * trials, 1.0)),), significance)

    @cached_property
    def failed_checks(self) -> list[Note]:
        """The warnings that the leader's residuals draw, each naming its group if it has one."""
        leader = self.leader
        return [
            replace(note, message=f"{leader.title}{name and f', for {name}'}: {note.message}")
            for name, result in leader.results.items()
            for note in result.checked.notes
            if note.level == "warning"
        ]

    @property
    def leader_misfits(self) -> bool:
        """Whether the leader's residuals show a pattern, so that no model tried may be right."""
        return any(note.code in _MISFITS for note in self.failed_checks)

    @property
    def can_try_more(self) -> bool:
        """Whether the library has models for these data that were not tried."""
        data = self.data
        has_choice = "models" in data.calculator.takes and len(data.dataset.predictors) == 1
        return has_choice and not names_everything(data.request.models)

    @cached_property
    def notes(self) -> list[Note]:
        return warnings_first([*self.data.notes, *self.data.dataset.notes, *self._own_notes()])

    def _own_notes(self) -> Iterator[Note]:
        leader = self.leader
        if failed := [name for name, each in self.groups.items() if isinstance(each, InputError)]:
            yield Note("group_failed", f"No model can be ranked for {listing(failed)}.", "warning")
        if self.claims.fails("effect"):
            shown = "inhibition" if self.mechanisms else "more than a flat line"
            message = f"The data do not show {shown}, so the ranking means little."
            yield Note("no_effect", message, "warning")
            return
        if not self.mechanisms and (rivals := [entry.title for entry in self.rivals]):
            message = (
                f"The data cannot tell {leader.title} from {listing(rivals, 4)}: their AICc differ "
                f"by less than {CLOSE}. Choose by theory, or measure where the curves part."
            )
            yield Note("too_close", message)
        for note in () if self.groups else leader.fit.notes:
            yield replace(note, message=f"{leader.title}: {note.message}")
        takes = {"exclude", *self.data.calculator.takes}
        for note in {each.code: each for each in reversed(self.failed_checks)}.values():
            remedies = [each for each in note.remedies if each.fields and takes >= {*each.fields}]
            more = [WHOLE_LIBRARY] if note.code in _MISFITS and self.can_try_more else []
            yield replace(note, remedies=(*more, *remedies))


def rank(data: FitInput) -> Ranking:
    """Return the ranking of the models that the request names, or else of the usual ones."""
    for name in data.options.fixed:
        raise InputError(Fault.fixing(name), "Parameters cannot be fixed when models are compared.")
    if data.dataset.groups and len(data.dataset.predictors) > 1:
        field = "group_column" if data.request.uses_table else "group"
        raise InputError(field, "Groups need models with one predictor.")
    candidates, notes = candidates_of(data)
    design = replace(data.design, response=candidates[0].data.design.response)
    data = replace(data, design=design).with_notes(*notes)
    if data.dataset.groups:
        return _ranking_of_groups(data, candidates)
    if names_everything(data.request.models):
        return _ranking_of_library(data, candidates)
    return _with_mechanism(_ranking(data, candidates), candidates)


def _ranking_of_library(data: FitInput, candidates: Sequence[Candidate]) -> Ranking:
    """Return the ranking of the promising models, or of all if the best of those misfits."""
    promising = screened(candidates, data.sample())
    ranking = _ranking(data, promising)
    if not ranking.leader_misfits:
        return ranking
    # The short search may have missed the very model that these data need.
    pairs = zip(candidates, promising, strict=True)
    return _ranking(data, [whole if each.refusal == FAR_BEHIND else each for whole, each in pairs])


def _ranking_of_groups(data: FitInput, candidates: Sequence[Candidate]) -> Ranking:
    """Return the ranking of all the groups that any model fits, with each group's own inside it."""
    parts = data.by_group()
    groups = {name: attempt(_ranking, part, candidates, [name]) for name, part in parts.items()}
    usable = [name for name in groups if any(_has_fit(each, name) for each in candidates)]
    return replace(_ranking(data, candidates, usable or [*groups]), groups=groups)


def _has_fit(candidate: Candidate, group: str) -> bool:
    return isinstance(candidate.outcomes[group], SingleFit)


def _ranking(
    data: FitInput, candidates: Sequence[Candidate], groups: Sequence[str] = ("",)
) -> Ranking:
    """Return the ranking of these groups together, from the models that fit all of them."""
    models, omitted = [], []
    for candidate in candidates:
        outcomes = {name: candidate.outcomes[name] for name in groups}
        results = {name: each for name, each in outcomes.items() if isinstance(each, SingleFit)}
        model = RankedModel(candidate, results)
        if failed := [name for name in groups if name not in results]:
            whose = f"For “{failed[0]}”: " if results else ""
            omitted.append(replace(candidate, refusal=f"{whose}{outcomes[failed[0]]}"))
        elif reason := model.too_few_points:
            omitted.append(replace(candidate, refusal=reason))
        else:
            models.append(model)
    if not models:
        simplest = min(omitted, key=lambda each: each.parameter_count)
        message = f"No model can be ranked. For {simplest.title}: {simplest.refusal}"
        raise InputError(data.dataset.predictors[0].field, message)
    entries = weigh(models)
    return Ranking(data, entries, entries[0], tuple(omitted))


def _with_mechanism(ranking: Ranking, candidates: Sequence[Candidate]) -> Ranking:
    """Return the ranking led by the type of inhibition, if it is of just the four mechanisms."""
    by_name = {each.model.name: each for each in candidates}
    if by_name.keys() != {each.name for each in (*SIMPLE_MECHANISMS, MIXED_INHIBITION)}:
        return ranking
    # A mechanism may have too few points for AICc and yet be tested, so each is fitted afresh.
    sample, options = ranking.data.sample(), ranking.data.options
    mixed = MIXED_INHIBITION.fit(sample, replace(options, intervals=False))
    tests = mechanism_tests(SIMPLE_MECHANISMS, mixed)
    if not tests.shows_inhibition:
        return replace(ranking, mechanisms=tests)
    # Its Ki is the answer, and so gets a profile interval.
    named = by_name[tests.plausible[0] if tests.plausible else MIXED_INHIBITION.name]
    data = replace(named.data, options=options)
    result = build_result(named.model, data, named.model.fit(sample, options))
    return replace(ranking, mechanisms=tests, leader=RankedModel(named, {"": result}))
