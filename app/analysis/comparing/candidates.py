"""The models that a request compares, each with the data as that model sees them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from ...formula.algebra import substitute
from ...formula.expression import Variable
from ...formula.linear_models import LinearFormula, read_linear_formula
from ...formula.pasted import read_formula
from ...formula.tokens import FormulaError
from ...headings import Headings
from ...messages import InputError, Note, counted
from ...models.comparable import CandidateModel, candidates_named
from ...models.declaration import Model
from ..inputs import SAME_Y, FitInput, formula_lines, named_models, refusing_line


@dataclass(frozen=True)
class Candidate:
    """One model to be compared. All candidates have the same rows and the same y."""

    title: str
    model: Model
    data: FitInput
    """With the model's own design and options."""
    fields: Mapping[str, str]
    """The fields with which the model's own calculator gives the same fit."""
    refusal: str = ""
    """Why the model cannot be fitted to such data, if that is known before trying."""

    @property
    def is_typed(self) -> bool:
        return "formula" in self.fields

    @property
    def parameter_count(self) -> int:
        options = self.data.options
        declared = len(self.model.parameters) - len(options.fixed)
        return options.degree + 1 if "degree" in self.fields else declared


def candidates_of(data: FitInput) -> tuple[list[Candidate], list[Note]]:
    """Return the named models and then the typed ones, with notes on how those were read."""
    data = replace(data, options=replace(data.options, intervals=False), notes=())
    typed, has_linear_models = [], False
    for line in formula_lines(data.request):
        with refusing_line(line):
            linear = _linear_formula(line, data)
            own = data.with_linear_formula(linear) if linear else _with_formula(line, data)
            typed.append(_candidate(line, own, data, {"formula": line}))
            has_linear_models |= linear is not None
    # Whoever writes R's models has said what to compare.
    names = named_models(data.request) or (["none"] if has_linear_models else [])
    named = [_named(each, data) for each in candidates_named(names, len(data.dataset.predictors))]
    if not (candidates := [*named, *typed]):
        raise InputError("models", "Choose some models, or type some formulas.")
    if len({each.data.design.response.expression for each in candidates}) > 1:
        raise InputError("formulas", f"{SAME_Y}, so give them all the same left side.")
    return candidates, [*dict.fromkeys(note for each in typed for note in each.data.notes)]


def _named(candidate: CandidateModel, data: FitInput) -> Candidate:
    model, fields, columns = candidate.model, candidate.fields, data.dataset.predictors
    options = replace(
        data.options,
        method=fields.get("method", ""),
        degree=int(fields.get("degree", 1)),
        squares="squares" in fields,
    )
    own, refusal = replace(data, calculator=model, options=options), ""
    try:
        if not candidate.suits(len(columns)):
            needed = counted(model.predictors.count or 2, "predictor")
            raise InputError("models", f"It needs {needed}, and the data have {len(columns)}.")
        if "interactions" in model.takes:
            regression = own.with_terms(
                model, squares=options.squares, interactions="interactions" in fields
            )
            own = replace(regression, notes=())
        elif any(column.levels for column in columns):
            raise InputError("models", "It takes no categories.")
        own.check_units()
    except InputError as error:
        refusal = error.message
    return replace(_candidate(candidate.title, own, data, fields), refusal=refusal)


def _candidate(title: str, own: FitInput, common: FitInput, fields: Mapping[str, str]) -> Candidate:
    """Return the candidate for the model of `own`. Its axes keep the common names."""
    assert isinstance(own.calculator, Model)
    return Candidate(title, own.calculator, replace(own, calculator=common.calculator), fields)


def _headings(data: FitInput) -> list[str]:
    """Return the headings of the predictors and then of y, or none if any column lacks one."""
    headings = [each.heading for each in (*data.dataset.predictors, data.dataset.response)]
    return headings if all(headings) else []


def _linear_formula(line: str, data: FitInput) -> LinearFormula | None:
    headings = _headings(data)
    predictors = headings[:-1] or [column.field for column in data.dataset.predictors]
    return read_linear_formula(line, Headings(headings), lambda: predictors)


def _with_formula(line: str, data: FitInput) -> FitInput:
    """Return the data with the model of a formula that has parameters."""
    columns = data.dataset.predictors
    formula = read_formula(line, _headings(data), predictors=len(columns))
    places = [i if each.column is None else each.column for i, each in enumerate(formula.variables)]
    if formula.y_transform or formula.response.column not in (None, len(columns)):
        raise FormulaError(f"{SAME_Y}, so solve it for y.")
    if max(places) >= len(columns):
        raise FormulaError("Its variables must be the columns that are chosen as x.")
    if any(columns[place].levels for place in places):
        raise FormulaError("Only a linear model, such as y ~ a + b, can use a category.")
    expression = substitute(formula.expression, {}, [*map(Variable, places)])
    return data.with_formula(replace(formula, expression=expression))
