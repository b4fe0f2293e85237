"""Find the type of inhibition, by testing each simple mechanism against the mixed one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...fitting.fit import Fit
from ...fitting.nested import FTest, nested_test
from ...fitting.options import Options
from ...messages import InputError, Note, Remedy, listing
from ..declaration import FitTask, Model

_NO_BINDING = 1e300
"""A Ki at which any of the mechanisms is plain Michaelis-Menten kinetics."""
_RANK_THEM = Remedy("Rank the mechanisms", {}, "inhibition")


@dataclass(frozen=True)
class MechanismTests:
    """Extra-sum-of-squares F tests of the mixed model against the simpler ones that it contains."""

    inhibition: FTest
    """The test against no inhibition at all."""
    simple: Mapping[str, FTest]
    """The test against each simple mechanism, by the name of its calculator."""
    significance: float

    @property
    def shows_inhibition(self) -> bool:
        return self.inhibition.p < self.significance

    @property
    def plausible(self) -> list[str]:
        """The simple mechanisms that are not rejected, the best first."""
        kept = [name for name, test in self.simple.items() if not test.p < self.significance]
        return sorted(kept, key=lambda name: self.simple[name].f)

    @property
    def p(self) -> float:
        """The largest p-value of the tests that must all reject for one type to be named."""
        others = sorted(test.p for test in self.simple.values())[: -1 if self.plausible else None]
        return max(self.inhibition.p, *others)


def mechanism_tests(simple: Sequence[Model], mixed: Fit) -> MechanismTests:
    """Return the tests of the simple mechanisms, which are fitted here to the same sample."""

    def against_mixed(model: Model, fixed: Mapping[str, float]) -> FTest:
        fit = model.fit(mixed.sample, Options(fixed=fixed, intervals=False))
        return nested_test(fit.statistics, mixed.statistics)

    tests = {model.name: against_mixed(model, {}) for model in simple}
    inhibition = against_mixed(simple[0], {"k_i": _NO_BINDING})
    return MechanismTests(inhibition, tests, 1 - mixed.statistics.confidence)


def fit_mixed(simple: Sequence[Model], task: FitTask) -> Fit:
    """Return the mixed fit. Where a simpler mechanism explains the data, a note says which.

    α or Ki then has no limit by the mechanism's nature, and no further measurement would set one.
    """
    fit, options = task.direct_fit(), task.options
    if options.fixed or options.bounds or not options.intervals:
        return fit
    try:
        tests = mechanism_tests(simple, fit)
    except InputError:
        return fit
    if not (tests.shows_inhibition and tests.plausible):
        return fit
    titles = [each.title.lower() for each in simple if each.name in tests.plausible]
    message = f"The data are explained as well by {listing(titles)}, with one parameter fewer."
    if len(titles) > 1:
        note = Note("simpler_mechanism", message, remedies=(_RANK_THEM,))
        return replace(fit, notes=(*fit.notes, note))
    remedies = (Remedy(f"Fit {titles[0]}", {}, tests.plausible[0]), _RANK_THEM)
    others = [note for note in fit.notes if note.code != "undetermined"]
    is_open = len(others) < len(fit.notes)
    if is_open:
        message += " That is why they do not determine the mixed model. Take Ki from that fit."
    note = Note("simpler_mechanism", message, "warning" if is_open else "info", remedies=remedies)
    return replace(fit, notes=(note, *others))
