"""What an outcome tells the form about the data and the model."""

from ...analysis.grouped import GroupedFit
from ...analysis.single import SingleFit
from ...formula.pasted import formula_shape
from ...models.declaration import Predictors
from ..forms.draft import Draft
from ..forms.lists import predictor_lists, usual_count
from ..forms.situation import Situation
from .outcome import Outcome

_ROLES = {
    "response": "Response",
    "variable": "From the data",
    "parameter": "To fit",
    "definition": "Defined",
    "unused": "Not used",
}


def situation_of(draft: Draft, outcome: Outcome) -> Situation:
    """Return what is known of the data and the model, which is less if there is no fit."""
    calculator, dataset = draft.calculator, outcome.dataset
    fields, table, result = draft.fields, outcome.table, outcome.result
    predictors = calculator.predictors.count or max(
        usual_count(calculator), *predictor_lists(fields).values(), 0
    )
    parameters = {parameter.name: parameter.symbol for parameter in calculator.parameters}
    if calculator.predictors is Predictors.AS_IN_FORMULA:
        predictors, names = formula_shape(
            fields.get("formula", ""), table.headings if table else (), fields.get("variable", "")
        )
        parameters = {name: name for name in names}
    if dataset:
        predictors = len(dataset.predictors)
    if isinstance(result, GroupedFit) and result.fitted:
        result = result.fitted[0].result
    if isinstance(result, SingleFit):
        labels = result.data.design.labels
        parameters = {
            name: f"the coefficient of {labels[name]}"
            if name in labels and table
            else result.model.symbol(name)
            for name in result.fit.values
        }
    return Situation(
        calculator=calculator,
        fields=fields,
        uses_table=draft.uses_table,
        predictors=predictors,
        parameters=parameters,
        table=table,
        result=outcome.result,
        faulty=outcome.error.by_field() if outcome.error else (),
    )


def names_understood(outcome: Outcome) -> list[tuple[str, str]]:
    """Return what each name in a typed formula was taken for."""
    formula, table = outcome.result and outcome.result.data.formula, outcome.table
    names: dict[str, list[str]] = {}
    for meaning in formula.meanings if formula else ():
        heading = table.names.label(meaning.column) if table and meaning.column is not None else ""
        name = meaning.name if heading in ("", meaning.name) else f"{meaning.name} = “{heading}”"
        names.setdefault(_ROLES[meaning.role], []).append(name)
    return [(role, ", ".join(each)) for role, each in names.items()]
