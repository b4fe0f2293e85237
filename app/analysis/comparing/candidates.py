"""The models that a request compares, each with the data as that model sees them."""

from dataclasses import dataclass, replace
from functools import cached_property

from ...fitting.fit import Fit
from ...formula.algebra import substitute
from ...formula.expression import Variable
from ...formula.linear_models import read_linear_formula
from ...formula.pasted import read_formula
from ...formula.tokens import FormulaError
from ...headings import Headings
from ...messages import InputError, Note, counted
from ...models.comparable import CandidateModel, broken_meaning, candidates_named
from ...models.declaration import Model
from ..inputs import SAME_Y, FitInput, formula_lines, named_models, refusing_line
from ..single import SingleFit


@dataclass(frozen=True)
class Candidate(CandidateModel):
    """A model with the data to fit it to. All candidates have the same rows and the same y."""

    data: FitInput
    """The data with the model's own design and options."""
    refusal: str = ""
    """The reason why it is not to be fitted, or why it was left out of a ranking."""

    @property
    def is_typed(self) -> bool:
        return "formula" in self.fields

    @property
    def parameter_count(self) -> int:
        return super().parameter_count - len(self.data.options.fixed)

    @cached_property
    def outcomes(self) -> dict[str, SingleFit | str]:
        """Its fit to each group, or why it has none. Data with no groups have the name ""."""
        parts = self.data.by_group() if self.data.dataset.groups else {"": self.data}
        if self.refusal:
            return dict.fromkeys(parts, self.refusal)
        fits = self.model.fit_each([part.sample() for part in parts.values()], self.data.options)
        return dict(zip(parts, map(self._outcome, parts.values(), fits), strict=True))

    def _outcome(self, part: FitInput, fit: Fit | InputError) -> SingleFit | str:
        if isinstance(fit, InputError):
            return fit.message
        fault = "" if self.is_typed else broken_meaning(self.model, fit)
        return fault or SingleFit(self.model.worded_for(fit), part, fit)


def candidates_of(data: FitInput) -> tuple[list[Candidate], list[Note]]:
    """Return the named models and then the typed ones, with notes on how those were read."""
    data = replace(data, options=replace(data.options, intervals=False), notes=())
    typed = [_typed(line, data) for line in formula_lines(data.request)]
    # Whoever writes R's models has said what to compare.
    has_linear_models = any(each.model.solver for each in typed)
    names = named_models(data.request) or (["none"] if has_linear_models else [])
    named = [_named(each, data) for each in candidates_named(names, len(data.dataset.predictors))]
    if not (candidates := [*named, *typed]):
        raise InputError("models", "Choose some models, or type some formulas.")
    if len({each.data.design.response.expression for each in candidates}) > 1:
        raise InputError("formulas", f"{SAME_Y}, so give them all the same left side.")
    return candidates, [*dict.fromkeys(note for each in typed for note in each.data.notes)]


def _named(candidate: CandidateModel, data: FitInput) -> Candidate:
    """Return one of the library's models on these data, with its refusal of them if it has one."""
    model, fields, columns = candidate.model, candidate.fields, data.dataset.predictors
    own, refusal = replace(data, calculator=model, options=candidate.options(data.options)), ""
    try:
        if not candidate.suits(len(columns)):
            needed = counted(model.predictors.count or 2, "predictor")
            raise InputError("models", f"It needs {needed}, and the data have {len(columns)}.")
        if "interactions" in model.takes:
            squares, interactions = "squares" in fields, "interactions" in fields
            own = own.with_terms(model, squares=squares, interactions=interactions)
        elif any(column.levels for column in columns):
            raise InputError("models", "It takes no categories.")
        own.check_units()
    except InputError as error:
        refusal = error.message
    assert isinstance(own.calculator, Model)
    # The axes of every candidate keep the names that the comparison gives them.
    common = replace(own, calculator=data.calculator, notes=())
    return Candidate(own.calculator, candidate.title, fields, common, refusal)


def _typed(line: str, data: FitInput) -> Candidate:
    """Return the candidate for a linear model as R writes it, or for a formula with parameters."""
    columns = data.dataset.predictors
    headings = [each.heading for each in (*columns, data.dataset.response)]
    headings = headings if all(headings) else []
    predictors = headings[:-1] or [column.field for column in columns]
    with refusing_line(line):
        linear = read_linear_formula(line, Headings(headings), lambda: predictors)
        own = data.with_linear_formula(linear) if linear else _with_formula(line, headings, data)
    assert isinstance(own.calculator, Model)
    common = replace(own, calculator=data.calculator)
    return Candidate(own.calculator, line, {"formula": line}, common)


def _with_formula(line: str, headings: list[str], data: FitInput) -> FitInput:
    """Return the data with the model of a formula that has parameters."""
    columns = data.dataset.predictors
    formula = read_formula(line, headings, predictors=len(columns))
    places = [i if each.column is None else each.column for i, each in enumerate(formula.variables)]
    if formula.y_transform or formula.response.column not in (None, len(columns)):
        raise FormulaError(f"{SAME_Y}, so solve it for y.")
    if max(places) >= len(columns):
        raise FormulaError("Its variables must be the columns that are chosen as x.")
    if any(columns[place].levels for place in places):
        raise FormulaError("Only a linear model, such as y ~ a + b, can use a category.")
    expression = substitute(formula.expression, {}, [*map(Variable, places)])
    return data.with_formula(replace(formula, expression=expression))
