"""What the page shows of the form, and what its script must change in the one that it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from zlib import crc32

from ...analysis.inputs import FIELDS, FieldSpec, is_field
from ...formula.tokens import FormulaError
from ...formula.variables import WhichVariableError
from ...messages import Note, Remedy
from ...models.declaration import Calculator
from ...plotting.choices import default_drawn
from ..forms.base_controls import base_specs, list_spec
from ..forms.conditional_controls import SHARE_ID
from ..forms.controls import COLUMN_FIELDS
from ..forms.draft import Draft
from ..forms.lists import predictor_names, rename_first_list
from ..forms.unknowns import ROLE_FIELDS
from ..serving.job import Job
from .grid_view import GridView, UnknownsGrid, data_grid, unknowns_grid
from .layout import Controls, controls_for, laid_out
from .outcome import Outcome
from .remembering import remember
from .situation import names_understood, situation_of
from .source_view import SourceView, part_specs, source_view


@dataclass(frozen=True)
class PlacedError:
    message: str
    control: str
    """The id of the place where it can be mended, if there is one."""
    label: str


@dataclass(frozen=True)
class FormView:
    controls: Controls | None
    """None where the script's form has the right ones already."""
    is_from_workbook: bool
    changes: Mapping[str, list[str]]
    """The values that the script must put in the form, by field."""
    problems: Sequence[PlacedError]
    remedies: Sequence[Remedy]
    questions: Sequence[Note]
    """The doubts about how the data were read, each with a remedy for every other reading."""
    notices: Sequence[Note]
    """What the form did to the user's choices."""
    repeated: Sequence[tuple[str, str]]
    """The controls and sections that were asked for, which the next request must name again."""
    errors: Mapping[str, str]
    """The messages, by the id of the place where they are shown."""
    uses_table: bool
    source: SourceView
    grid: GridView | None
    unknowns: UnknownsGrid | None
    formula_fault: tuple[str, str, str] | None
    """The formula before, at and after the character at fault."""
    variables: Sequence[str]
    """The names in the formula of which the user must say which is x."""
    understood: Sequence[tuple[str, str]]
    memory: str
    most_megabytes: int


def form_view(job: Job, draft: Draft, outcome: Outcome) -> FormView:
    """Return all that the templates need to show the form, and bring its memory up to date."""
    calculator, fields, memory = draft.calculator, draft.fields, draft.memory
    limits, situation = job.settings.limits, situation_of(draft, outcome)
    lists = predictor_names(calculator, fields, situation.predictors, limits.predictors)
    rename_first_list(fields, lists[0])
    placed = controls_for(situation)
    specs = {key: spec for place in placed.values() for key, spec in place.items()}
    specs |= {name: base_specs(calculator.name)[name] for name in ("n", "table")}
    specs |= {name: list_spec(calculator.name, name) for name in (*lists, "y")}

    grid, unknowns = data_grid(draft, outcome, limits), unknowns_grid(draft, outcome)
    remember(draft, outcome, grid.roles if grid else {})
    controls_before, memory.controls = memory.controls, _checksum(calculator, specs)
    memory.predictors = situation.predictors
    parts = part_specs(draft, outcome)
    problems = _problems(outcome, specs | parts, lists[0])
    errors: dict[str, str] = {}
    for problem in problems:
        errors[problem.control] = f"{errors.get(problem.control, '')} {problem.message}".lstrip()

    controls = None
    if not job.is_in_place or "whole_form" in fields or memory.controls != controls_before:
        controls = laid_out(situation, placed, specs, lists, errors, job)
    repeated = ("open",) if outcome.result else ("open", "show")  # A result repeats its own.
    notes = outcome.result.notes if outcome.result else ()
    return FormView(
        controls=controls,
        is_from_workbook=draft.is_from_workbook,
        changes=_changes(draft) if job.is_in_place else {},
        problems=problems,
        remedies=outcome.error.remedies if outcome.error else (),
        questions=[note for note in notes if note.code == "question"],
        notices=draft.notes,
        repeated=[(name, value) for name in repeated for value in fields.getlist(name)],
        errors=errors,
        uses_table=draft.uses_table,
        source=source_view(job, draft, outcome, parts, errors),
        grid=grid,
        unknowns=unknowns,
        formula_fault=_formula_fault(draft, outcome),
        variables=outcome.error.choices if isinstance(outcome.error, WhichVariableError) else (),
        understood=names_understood(outcome),
        memory=memory.as_text(),
        most_megabytes=job.settings.max_request_mb,
    )


def _checksum(calculator: Calculator, specs: Mapping[str, FieldSpec]) -> int:
    """Return a number that changes whenever the form needs other controls."""
    base = base_specs(calculator.name)
    looks = [
        key if spec == base.get(key) else (key, spec.label, spec.hint, spec.choices)
        for key, spec in specs.items()
    ]
    return crc32(ascii((calculator.name, looks)).encode())


def _problems(
    outcome: Outcome, specs: Mapping[str, FieldSpec], first_list: str
) -> list[PlacedError]:
    """Return each error with the control at which it can be mended."""

    def place(field: str) -> tuple[str, str]:
        field = {"x": first_list, "x1": first_list, "share": SHARE_ID}.get(field, field)
        if field in ROLE_FIELDS.values():
            field = "unknowns"
        if field in COLUMN_FIELDS and field not in specs:
            return "columns", FIELDS[field].label
        if field == "file":
            return "file", "File"
        return (field, specs[field].label) if field in specs else ("", "")

    by_field = outcome.error.by_field() if outcome.error else {}
    return [PlacedError(each, *place(field)) for field, texts in by_field.items() for each in texts]


def _changes(draft: Draft) -> dict[str, list[str]]:
    """Return the fields that differ from those that were sent."""
    fields, sent = draft.fields, draft.sent
    changes = {
        name: fields.getlist(name)
        for name in {*fields, *sent}
        if fields.getlist(name) != sent.getlist(name) and is_field(name)
    }
    return changes | {"draw": fields.getlist("draw") or [*default_drawn(draft.calculator.name)]}


def _formula_fault(draft: Draft, outcome: Outcome) -> tuple[str, str, str] | None:
    error = outcome.error
    if not isinstance(error, FormulaError) or error.position is None or error.field != "formula":
        return None
    text, place = draft.fields.get("formula", "").replace("\r\n", "\n"), error.position
    return text[:place], text[place : place + 1] or " ", text[place + 1 :]
