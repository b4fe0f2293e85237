"""What the page shows of the form, and what its script must change in the one that it has."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from zlib import crc32

from markupsafe import Markup

from ...analysis.decoding import is_field
from ...analysis.fields import FIELDS, FieldSpec
from ...formula.tokens import FormulaError
from ...models.declaration import Calculator
from ...plotting.choices import DEFAULT_DRAWN
from ..forms.belonging import COLUMN_FIELDS
from ..forms.called_for import controls_for
from ..forms.controls import rendered
from ..forms.draft import Draft
from ..forms.files import as_carried
from ..forms.lists import is_filled, predictor_names, rename_first_list
from ..forms.memory import Memory
from ..forms.standing import SHARING, list_spec, standing_specs
from ..serving.job import Job
from .grid_view import GridView, grid_view
from .layout import Controls, laid_out
from .outcome import Outcome
from .remembering import remembered
from .situation import names_understood, situation_of


@dataclass(frozen=True)
class Problem:
    message: str
    control: str
    """The id of the place where it can be mended, if there is one."""
    label: str


@dataclass(frozen=True)
class FormView:
    controls: Controls | None
    """None where the script's form has the right ones already."""
    changes: Mapping[str, list[str]]
    """For the script, by field."""
    problems: Sequence[Problem]
    errors: Mapping[str, str]
    """By the id of their place."""
    uses_table: bool
    parts: Sequence[Markup]
    """The choices of a sheet and of a table in it."""
    grid: GridView | None
    is_from_file: bool
    carried_file: str
    has_lost_file: bool
    formula_fault: tuple[str, str, str] | None
    """The formula before, at and after the character at fault."""
    understood: Sequence[tuple[str, str]]
    memory: str
    most_megabytes: int


def form_view(job: Job, calculator: Calculator, draft: Draft, outcome: Outcome) -> FormView:
    fields, limits = draft.fields, job.settings.limits
    situation = situation_of(calculator, draft, outcome)
    lists = predictor_names(calculator, fields, situation.predictors, limits.predictors)
    rename_first_list(fields, lists[0])
    specs = controls_for(situation)
    specs |= {name: list_spec(calculator.name, name) for name in (*lists, "y")}

    grid = None
    if table := outcome.table:
        start = fields.get("first_column", "")
        grid = grid_view(calculator, table, outcome.choices, situation.dataset, start, limits)
    roles = grid.roles if grid else {}
    memory = remembered(draft, outcome, roles, _checksum(calculator, specs), limits)
    parts = _part_specs(memory, outcome)
    problems = _problems(outcome, specs | parts, lists[0])
    errors: dict[str, str] = {}
    for problem in problems:
        errors[problem.control] = f"{errors.get(problem.control, '')} {problem.message}".lstrip()

    controls = None
    if not job.is_in_place or "whole_form" in fields or memory.controls != draft.memory.controls:
        controls = laid_out(situation, specs, lists, errors, job)
    needs_carrying = not job.is_in_place and (memory.sheets or not is_filled(fields, "table"))
    carried = as_carried(draft.file, job.settings) if needs_carrying and draft.file else ""
    return FormView(
        controls,
        _changes(draft) if job.is_in_place else {},
        problems,
        errors,
        draft.uses_table,
        [*rendered(parts, fields, errors).values()],
        grid,
        bool(memory.file),
        carried,
        bool(needs_carrying and draft.file and not carried),
        _formula_fault(draft, outcome),
        names_understood(outcome),
        memory.as_text(),
        job.settings.max_request_mb,
    )


def _checksum(calculator: Calculator, specs: Mapping[str, FieldSpec]) -> int:
    standing = standing_specs(calculator.name)
    looks = [
        key
        if spec is standing.get(key)
        else (key, spec.label, spec.hint, spec.choices, spec.extra.get("menu"))
        for key, spec in specs.items()
    ]
    return crc32(ascii((calculator.name, looks)).encode())


def _part_specs(memory: Memory, outcome: Outcome) -> dict[str, FieldSpec]:
    specs = {}
    if memory.sheets:
        sheets = {"": "The first with data"} | {name: name for name in memory.sheets}
        specs["sheet"] = replace(FIELDS["sheet"], choices=sheets)
    if outcome.table and len(outcome.table.blocks) > 1:
        blocks = {"": "Automatic"} | {
            str(number): f"{number}. {block.title} ({block.rows:,} × {block.columns:,})"
            for number, block in enumerate(outcome.table.blocks[:500], 1)
        }
        specs["block"] = replace(FIELDS["block"], hint="", choices=blocks)
    return specs


def _problems(outcome: Outcome, specs: Mapping[str, FieldSpec], first_list: str) -> list[Problem]:
    def place(field: str) -> tuple[str, str]:
        field = {"x": first_list, "x1": first_list, "share": SHARING}.get(field, field)
        if field in COLUMN_FIELDS and field not in specs:
            return "columns", FIELDS[field].label
        if field == "file":
            return "file", "File"
        return (field, specs[field].label) if field in specs else ("", "")

    by_field = outcome.error.by_field() if outcome.error else {}
    return [Problem(each, *place(field)) for field, texts in by_field.items() for each in texts]


def _changes(draft: Draft) -> dict[str, list[str]]:
    fields, sent = draft.fields, draft.sent
    changes = {
        name: fields.getlist(name)
        for name in {*fields, *sent}
        if fields.getlist(name) != sent.getlist(name) and is_field(name)
    }
    return changes | {"draw": fields.getlist("draw") or [*DEFAULT_DRAWN]}


def _formula_fault(draft: Draft, outcome: Outcome) -> tuple[str, str, str] | None:
    error = outcome.error
    if not isinstance(error, FormulaError) or error.position is None or error.field != "formula":
        return None
    text, place = draft.fields.get("formula", "").replace("\r\n", "\n"), error.position
    return text[:place], text[place : place + 1] or " ", text[place + 1 :]
