"""Several models on the same data, best first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..design.typed import with_angles
from ..formula.pasted import read_formula
from ..formula.tokens import FormulaError
from ..inference.claims import Claims
from ..messages import InputError, Note, listing, warnings_first
from ..models.comparable import Entrant, entrants_named
from ..models.evidence import Omitted as Omitted
from ..models.evidence import Ranked as Ranked
from ..models.evidence import weigh
from ..models.families.typed import typed_model
from .data import Data
from .single import SingleFit

CLOSE = 2
"""The gap in AICc below which two models have much the same support."""
MAX_FORMULAS = 20
_MOST_DRAWN = 3


@dataclass(frozen=True)
class Ranking:
    data: Data
    entries: tuple[Ranked, ...]
    omitted: tuple[Omitted, ...]
    formula_notes: tuple[Note, ...] = ()

    @property
    def distinct(self) -> list[Ranked]:
        """Each curve in one notation."""
        return [entry for entry in self.entries if not entry.same_as]

    @property
    def drawn(self) -> list[Ranked]:
        return self.distinct[:_MOST_DRAWN]

    @property
    def rivals(self) -> list[Ranked]:
        """Those that the data cannot tell from the first."""
        return [entry for entry in self.distinct[1:] if entry.delta < CLOSE]

    @property
    def notes(self) -> list[Note]:
        notes = [
            *self.data.notes,
            *self.data.dataset.notes,
            *self.formula_notes,
            *self._own_notes(),
        ]
        return warnings_first(notes)

    @property
    def claims(self) -> Claims:
        """Return the claims of the best model."""
        return self.single(self.entries[0]).claims

    def single(self, entry: Ranked) -> SingleFit:
        return SingleFit(entry.model, self.data, entry.fit)

    def _own_notes(self) -> Iterator[Note]:
        best = self.entries[0]
        if rivals := [entry.title for entry in self.rivals]:
            message = (
                f"The data cannot tell {best.title} from {listing(rivals, 4)}: their AICc differ "
                f"by less than {CLOSE}. Choose by theory, or measure where the curves part."
            )
            yield Note("too_close", message)
        for note in best.fit.notes:
            yield replace(note, message=f"{best.title}: {note.message}")


def rank(data: Data) -> Ranking:
    for name in data.options.fixed:
        raise InputError(f"fix_{name}", "Parameters cannot be fixed when models are compared.")
    typed, notes = _typed_entrants(data)
    if not (entrants := [*entrants_named(data.request.models), *typed]):
        raise InputError("models", "Choose some models, or type some formulas.")
    sample = data.sample()
    entries, omitted = weigh(entrants, sample, data.options.confidence)
    if not entries:
        simplest = min(omitted, key=lambda each: each.parameter_count)
        message = f"No model can be ranked. For {simplest.title}: {simplest.reason}"
        raise InputError(sample.predictor_fields[0], message)
    return Ranking(data, tuple(entries), tuple(omitted), tuple(dict.fromkeys(notes)))


def _typed_entrants(data: Data) -> tuple[list[Entrant], list[Note]]:
    lines = dict.fromkeys(filter(None, map(str.strip, data.request.formulas.splitlines())))
    if len(lines) > MAX_FORMULAS:
        raise InputError("formulas", f"At most {MAX_FORMULAS} formulas can be compared at once.")
    dataset, entrants, notes = data.dataset, [], []
    headings = [dataset.predictors[0].heading, dataset.response.heading]
    for line in lines:
        try:
            formula = read_formula(line, headings if all(headings) else (), predictors=1)
            if formula.y_transform or formula.response.column == 0:
                raise FormulaError("All models must be of the same y, so solve it for y.")
            if len(formula.variables) > 1 or formula.variables[0].column == 1:
                raise FormulaError("Its one variable must be x.")
        except InputError as refusal:
            raise InputError("formulas", f"In “{line[:60]}”: {refusal.message}") from None
        expression, remarks = with_angles(formula.expression, data.design)
        model = typed_model(replace(formula, expression=expression))
        entrants.append(Entrant(model=model, title=line, formula=line))
        notes += [*formula.notes, *remarks]
    return entrants, notes
