"""Several models on the same data, best first."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import isnan, nan

from ...fitting.refusals import attempt
from ...inference.claims import WHOLE, Claim, Claims
from ...messages import InputError, Note, Remedy, listing, warnings_first
from ...models.comparable import names_everything
from ...models.families.inhibition import MIXED_INHIBITION, SIMPLE_MECHANISMS
from ...models.methods.mechanisms import MechanismTests, mechanism_tests
from ..inputs import FitInput
from ..single import SingleFit, build_result
from .candidates import Candidate, candidates_of
from .evidence import OmittedModel, RankedModel, weigh
from .fitting import FAR_BEHIND, Outcomes, fitted, fitted_if_promising
from .nesting import NestedTest, nested_tests

CLOSE = 2
"""The gap in AICc below which two models have much the same support."""
MOST_DRAWN = 6
"""More curves than this cannot be told apart by their lines."""
_USUALLY_DRAWN = 3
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
    omitted: tuple[OmittedModel, ...]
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

    @cached_property
    def leader(self) -> RankedModel:
        """The model that the summary quotes: the type of inhibition, or else the first."""
        tests = self.mechanisms
        if not (tests and tests.shows_inhibition):
            return self.entries[0]
        name = (tests.plausible or [MIXED_INHIBITION.name])[0]
        # It may have too few points for AICc. Its Ki is the answer, and gets a profile interval.
        candidate = self._candidates[name]
        data = replace(candidate.data, options=self.data.options)
        fit = candidate.model.fit(data.sample(), data.options)
        return RankedModel(candidate, {"": build_result(candidate.model, data, fit)})

    @property
    def _candidates(self) -> dict[str, Candidate]:
        """Every model that was tried, by the name of its calculator."""
        tried = [each.candidate for each in self.entries] + [
            each.candidate for each in self.omitted
        ]
        return {candidate.model.name: candidate for candidate in tried}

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
    def mechanisms(self) -> MechanismTests | None:
        """The tests that name the type of inhibition, if the four mechanisms are compared."""
        if self._candidates.keys() != {
            each.name for each in (*SIMPLE_MECHANISMS, MIXED_INHIBITION)
        }:
            return None
        data = self._candidates[MIXED_INHIBITION.name].data
        mixed = MIXED_INHIBITION.fit(data.sample(), data.options)
        return mechanism_tests(SIMPLE_MECHANISMS, mixed)

    @cached_property
    def claims(self) -> Claims:
        """The leader's claim to follow the data, allowing for the number of models tried."""
        significance = 1 - self.data.options.confidence
        if tests := self.mechanisms:
            inhibition = Claim("effect", WHOLE, tests.inhibition.p, test=tests.inhibition)
            return Claims(
                (inhibition, Claim("mechanism", self.leader.calculator, tests.p)), significance
            )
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
        request = self.data.request
        has_choice = "models" in self.data.calculator.takes
        return (
            has_choice
            and len(self.data.dataset.predictors) == 1
            and not names_everything(request.models)
        )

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
        raise InputError(f"fix_{name}", "Parameters cannot be fixed when models are compared.")
    if data.dataset.groups and len(data.dataset.predictors) > 1:
        field = "group_column" if data.request.uses_table else "group"
        raise InputError(field, "Groups need models with one predictor.")
    candidates, notes = candidates_of(data)
    design = replace(data.design, response=candidates[0].data.design.response)
    data = replace(data, design=design, notes=tuple(dict.fromkeys([*data.notes, *notes])))
    if data.dataset.groups:
        return _ranking_of_groups(data, candidates)
    if not names_everything(data.request.models):
        return _ranking(data, candidates, [*map(fitted, candidates)], [""])
    outcomes = fitted_if_promising(candidates, data.sample())
    if not (ranking := _ranking(data, candidates, outcomes, [""])).leader_misfits:
        return ranking
    # The short search may have missed the very model that these data need.
    pairs = zip(candidates, outcomes, strict=True)
    outcomes = [fitted(each) if outcome[""] == FAR_BEHIND else outcome for each, outcome in pairs]
    return _ranking(data, candidates, outcomes, [""])


def _ranking_of_groups(data: FitInput, candidates: Sequence[Candidate]) -> Ranking:
    """Return the ranking of all the groups that any model fits, with each group's own inside it."""
    outcomes = [*map(fitted, candidates)]
    groups = {
        name: attempt(_ranking, part, candidates, outcomes, [name])
        for name, part in data.by_group().items()
    }
    usable = [
        name for name in groups if any(isinstance(each[name], SingleFit) for each in outcomes)
    ]
    return replace(_ranking(data, candidates, outcomes, usable or [*groups]), groups=groups)


def _ranking(
    data: FitInput, candidates: Sequence[Candidate], fits: Sequence[Outcomes], names: list[str]
) -> Ranking:
    """Return the ranking of the named groups together, from the models that fit all of them."""
    models, omitted = [], []
    for candidate, outcomes in zip(candidates, fits, strict=True):
        results = {name: each for name in names if isinstance(each := outcomes[name], SingleFit)}
        model = RankedModel(candidate, results)
        if failed := [name for name in names if name not in results]:
            whose = f"For “{failed[0]}”: " if results else ""
            omitted.append(OmittedModel(candidate, f"{whose}{outcomes[failed[0]]}"))
        elif reason := model.too_few_points:
            omitted.append(OmittedModel(candidate, reason))
        else:
            models.append(model)
    if not models:
        simplest = min(omitted, key=lambda each: each.candidate.parameter_count)
        message = f"No model can be ranked. For {simplest.candidate.title}: {simplest.reason}"
        raise InputError(data.dataset.predictors[0].field, message)
    return Ranking(data, weigh(models), tuple(omitted))
